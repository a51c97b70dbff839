//! The formats of problems. An input is a text, and then the text that all its imports give.

use std::hint::black_box;
use std::time::Duration;

use cavil::Checker;
use cavil::internal::within;
use cavil_formats::cav::{self, Cav};
use cavil_formats::nun::Nun;
use cavil_formats::smtlib::{self, Answer, Commands, Engine, Session, Smtlib};
use cavil_formats::tptp::Tptp;
use cavil_formats::{Context, Document, Format, Goal, Source, kki};
use cavil_sat::{Budget, Stop};

use super::{Only, accepted, context, joined, marked, render, source, split};
use crate::Target;

pub const CAV: Target = Target {
    name: "cav",
    read: read_cav,
    seeds_from: |text| match marked(text, &["conjecture ", "datatype ", "def ", "fun ", "axiom "]) {
        _ if text.contains("(declare-") || text.contains(" := ") && text.ends_with('.') => vec![],
        none if none.is_empty() && text.contains(" = ") => vec![format!("conjecture c: {text}")],
        seeds => importing(seeds, "import "),
    },
    sources: &["encodings/formats/src/cav/**/*", "bindings/rust/src/options/*"],
};

pub const SMTLIB: Target = Target {
    name: "smtlib",
    read: read_smtlib,
    seeds_from: |text| match marked(text, &["(declare-", "(define-", "(assert", "(prove", "(get-"])
    {
        none if none.is_empty() && text.starts_with('(') => vec![format!("(assert {text})")],
        seeds => seeds,
    },
    sources: &["encodings/formats/src/smtlib/**/*"],
};

pub const TPTP: Target = Target {
    name: "tptp",
    read: |input, budget| read(&Tptp, input, budget).is_some(),
    seeds_from: |text| match marked(text, &["cnf(", "fof(", "tff(", "thf(", "tcf(", "include("]) {
        none if none.is_empty() && text.contains('$') && !text.starts_with("$ ") => {
            ["tff", "thf"].map(|it| format!("{it}(c, conjecture, {text}).")).into()
        }
        seeds => importing(seeds, "include("),
    },
    sources: &["encodings/formats/src/tptp/**/*"],
};

pub const NUN: Target = Target {
    name: "nun",
    read: |input, budget| read(&Nun, input, budget).is_some(),
    seeds_from: |text| importing(marked(text, &["goal ", "val ", "rec ", "pred "]), "include "),
    sources: &["encodings/formats/src/nun/**/*"],
};

pub const KKI: Target = Target {
    name: "kki",
    read: read_kki,
    seeds_from: |text| match marked(text, &["univ:", "solve "]) {
        none if none.is_empty() && ["s0", "r0", "A0", "u3"].iter().any(|it| text.contains(it)) => {
            vec![format!(
                "univ: u3 bounds s0: [{{}}, u3] bounds r0: [{{}}, u3 -> u3] solve {text};"
            )]
        }
        seeds => seeds,
    },
    sources: &["encodings/formats/src/kki/*"],
};

/// Those that import get the place for a second text.
fn importing(seeds: Vec<String>, keyword: &str) -> Vec<String> {
    seeds.into_iter().map(|it| if it.contains(keyword) { joined(&it, "\n") } else { it }).collect()
}

fn read(format: &dyn Format, input: &[u8], budget: &Budget) -> Option<(Document, Context)> {
    let (main, imported) = split(input);
    let (main, context) = (source("main", main)?, context(imported, budget));
    black_box(format.recognises(main.text()));
    let document = accepted(format.read(&main, &context))?;
    document.warnings.iter().for_each(render);
    // The printers walk all of a problem, and so meet whatever is ill formed in it. They are slow.
    let last = document.goals.last().and_then(|goal| goal.problem.as_ref().ok());
    match (last, input.len() % 8) {
        (Some(problem), 0) => _ = smtlib::show_problem(problem, budget),
        (Some(problem), 1) => _ = cav::show_problems(&[(problem.clone(), vec![])], true, budget),
        _ => {}
    }
    Some((document, context))
}

/// The second text is also read as `-e` and `--eval` are.
fn read_cav(input: &[u8], budget: &Budget) -> bool {
    let Some((mut document, context)) = read(&Cav, input, budget) else { return false };
    let (main, second) = split(input);
    if document.goals.iter().any(|goal| !goal.attributes.is_empty()) {
        let checker = within(Checker::default().with_loader(Only(second.into())), budget);
        let theory = source("main.cav", main).and_then(|it| accepted(checker.read(&it)));
        theory.iter().flat_map(|it| it.warnings()).for_each(render);
    }
    if let Some(term) = source("term", second).filter(|_| !second.is_empty()) {
        accepted(document.add_conjecture(&term, &context));
        document.goals.first().map(|it| accepted(it.expressions(&[term.whole()], &context)));
    }
    true
}

/// A text with a command that only a solver answers is also read as `cavil smt` does.
fn read_smtlib(input: &[u8], budget: &Budget) -> bool {
    struct Idle;

    impl Engine for Idle {
        fn check(&self, _: &Goal, _: Option<Duration>) -> Answer {
            Answer::Unknown(Stop::Work.into(), None)
        }
    }

    let text = String::from_utf8_lossy(input);
    if ["(get-", "(echo", "(set-option", "(pop"].iter().any(|command| text.contains(command)) {
        let mut commands = Commands::new("main", input, Source::SIZE_LIMIT);
        let (mut session, context) = (Session::default(), context(&[], budget));
        while let Ok(Some(command)) = commands.read() {
            black_box(session.respond(&command, &context, &Idle));
        }
    }
    read(&Smtlib, input, budget).is_some()
}

fn read_kki(input: &[u8], budget: &Budget) -> bool {
    let Some(main) = source("main", input) else { return false };
    let context = context(&[], budget);
    kki::read(&main, &context).all(|problem| accepted(problem).map(|it| it.formula()).is_some())
}
