//! FSP and `.aut`. An input is one text, or two that form one model.

use std::hint::black_box;

use cavil_formats::{Context, Source};
use cavil_lts::{Model, is_aut, is_fsp, show_fsp};
use cavil_sat::Budget;

use super::{accepted, marked, source, split};
use crate::Target;

pub const LTS: Target = Target {
    name: "lts",
    read,
    seeds_from: |text| {
        if is_fsp(text) || is_aut(text) { vec![text.into()] } else { marked(text, &["\n||"]) }
    },
    sources: &["encodings/lts/src/fsp/**/*", "encodings/lts/src/aut.rs"],
};

fn read(input: &[u8], budget: &Budget) -> bool {
    let (first, second) = split(input);
    let file = |name, bytes| source(name, bytes).map(|it| (it.clone(), is_aut(it.text())));
    let files =
        Vec::from_iter([file("first", first), file("second", second)].into_iter().flatten());
    files.iter().for_each(|(file, _)| _ = black_box(is_fsp(file.text())));
    let Some(model) = accepted(Model::read(&files, Context::NESTING_LIMIT, budget)) else {
        return false;
    };
    let system = |(target, _): &(String, _)| {
        accepted(model.system(&Source::new("target", &**target), budget))
    };
    let systems = Vec::from_iter(model.targets().iter().filter_map(system));
    systems
        .iter()
        .filter_map(|it| it.components.last())
        .for_each(|it| _ = black_box(show_fsp(&it.lts, "P")));
    !systems.is_empty()
}
