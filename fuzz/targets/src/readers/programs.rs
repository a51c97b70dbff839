//! C, and the files that go with it. No preprocessor runs.

use std::hint::black_box;
use std::sync::LazyLock;

use cavil_c::rewrite::{Criterion, instrumented};
use cavil_c::suite::Test;
use cavil_c::witness::Automaton;
use cavil_c::{DataModel, Definition, Means, Property, Unit, lower, search};
use cavil_formats::{Diagnostic, Source};
use cavil_sat::{Backend, Budget};

use super::{accepted, marked, source};
use crate::Target;

const WATCHED: &str = "int x, y;
int f(int n) { return n + 1; }
int main() { x = __VERIFIER_nondet_int();
  if (x > 5) y = f(x); else for (int i = 0; i < 3 && y; i++) y--;
  switch (x) { case 7: f(1); }
  while (y) goto end;
  end: reach_error();
}";

pub const C: Target = Target {
    name: "c",
    read: read_program,
    seeds_from: |text| {
        let parts = text.split("\n== ").flat_map(|it| marked(it, &["int main("]));
        let named = |it: String| {
            it.replace("uany", "__VERIFIER_nondet_uint")
                .replace("any", "__VERIFIER_nondet_int")
                .replace("fail", "reach_error")
        };
        parts
            .map(|it| {
                named(
                    it.split_once('\n')
                        .filter(|it| it.0.contains(": "))
                        .map_or(&*it, |it| it.1)
                        .into(),
                )
            })
            .collect()
    },
    sources: &["encodings/c/src/lower/*"],
};

pub const SV_COMP: Target = Target {
    name: "svcomp",
    read: read_exchange,
    seeds_from: |text| {
        marked(
            text,
            &["<graphml", "<testcase", "violation_sequence", "input_files", "init(main())"],
        )
    },
    sources: &["encodings/c/src/witness/*", "encodings/c/src/property.rs"],
};

fn unit(text: &str, budget: &Budget) -> Option<Unit> {
    let plain = ["#", "%:", "\\\n", "\\\r", "__LINE__", "__FILE__", "_Pragma", "_TYPE__", "_MAX__"]
        .iter()
        .fold(text.to_owned(), |text, it| text.replace(it, " "));
    accepted(Unit::read(
        &Source::new("input.c", plain),
        DataModel::Ilp32,
        &|_, _| Err(Diagnostic::error("there is none")),
        budget,
    ))
}

fn read_program(input: &[u8], budget: &Budget) -> bool {
    let read = || {
        let unit = unit(source("input.c", input)?.text(), budget)?;
        let program = accepted(lower(&unit, "main", &Property::Errors, budget))?;
        black_box(accepted(instrumented(&unit, &Criterion::Branches, budget)));
        let searched =
            search(&program, Means { backend: &Backend::default(), seed: 0, earlier: &[], budget });
        assert!(
            !matches!(searched.interruption, Some(cavil_sat::SolveError::Failed(_))),
            "{searched:?}"
        );
        Some(())
    };
    read().is_some()
}

fn read_exchange(input: &[u8], budget: &Budget) -> bool {
    static UNIT: LazyLock<Unit> =
        LazyLock::new(|| unit(WATCHED, &Budget::unlimited()).expect("it is C"));
    let Some(source) = source("input", input) else { return false };
    let others = [
        accepted(Test::read(&source)).is_some(),
        accepted(Definition::read(&source)).is_some(),
        accepted(Criterion::read(&source)).is_some(),
    ];
    let monitored = accepted(Automaton::read(&source))
        .and_then(|it| accepted(it.monitored(&UNIT, &Property::Errors, true, budget)));
    monitored.map(|it| black_box(it.text())).is_some() || others.contains(&true)
}
