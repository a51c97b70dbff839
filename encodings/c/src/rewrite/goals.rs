//! The goals of testing, as calls in the text. A program that has such calls keeps just those.

use cavil_logic::text::{Diagnostic, Source};
use cavil_sat::Budget;

use super::{Edits, GOAL, HALT, Kind, Sites, standing_alone};
use crate::text::tokens::tokens;
use crate::{Property, Unit};

/// Takes the place of [`GOAL`] where a goal is no longer one.
const MET: &str = "__cavil_met";
const LONGEST_TEXT: usize = 60;

/// What a suite is to cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Each way out of each condition, as gcov counts branches, and each label of a `switch`.
    Branches,
    /// Each statement.
    Statements,
    /// Any one call of this function.
    Call(String),
}

/// Something for a test to reach.
#[derive(Clone, Debug)]
pub struct Goal {
    /// It is called `GOAL_` and this.
    pub number: u32,
    /// Its line in the main file.
    pub line: usize,
    /// What happens there.
    pub text: String,
}

impl Criterion {
    /// Reads a `.prp` file. To test a property of calls is to cover the call.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let has = |word| source.text().contains(word);
        match Property::read(source)? {
            Property::Call(name) => Ok(Self::Call(name)),
            _ if has("@DECISIONEDGE") || has("@CONDITIONEDGE") => Ok(Self::Branches),
            _ if has("@BASICBLOCKENTRY") => Ok(Self::Statements),
            _ => Err(source.error(
                0..0,
                "expected a criterion: of decisions, conditions, statements or a call",
            )),
        }
    }

    /// As in a property file.
    pub fn text(&self) -> String {
        let edges = match self {
            Self::Branches => "DECISIONEDGE".into(),
            Self::Statements => "BASICBLOCKENTRY".into(),
            Self::Call(name) => format!("CALL({name})"),
        };
        format!("COVER( init(main()), FQL(COVER EDGES(@{edges})) )")
    }
}

impl Goal {
    /// What a list of goals has for it.
    pub fn name(&self) -> String {
        format!("GOAL_{}", self.number)
    }
}

/// The unit with a call for each goal, and the goals.
pub fn instrumented(
    unit: &Unit,
    criterion: &Criterion,
    budget: &Budget,
) -> Result<(Unit, Vec<Goal>), Diagnostic> {
    let (mut goals, mut edits) = (Vec::new(), Edits::default());
    if unit.text().contains(&format!("int {GOAL}(")) {
        let goal = |(at, number)| {
            Some(Goal { number, line: unit.line(at)?, text: format!("GOAL_{number}") })
        };
        return Ok((unit.clone(), calls(unit.text()).filter_map(goal).collect()));
    }
    for site in &Sites::of(unit).all {
        let mut reach = |span: crate::Span, outcome: &str| {
            let words = Vec::from_iter(
                standing_alone(&unit.text()[span])
                    .split_whitespace()
                    .take(LONGEST_TEXT)
                    .map(String::from),
            );
            let text = words.join(" ");
            let text = format!(
                "`{text:.LONGEST_TEXT$}{}`{outcome}",
                if text.chars().count() > LONGEST_TEXT { "..." } else { "" }
            );
            goals.push(Goal { number: goals.len() as u32, line: site.line, text });
            format!("{GOAL}({}, 0)", goals.len() - 1)
        };
        match (criterion, &site.kind) {
            (Criterion::Branches, Kind::Condition) => edits.on_either(
                site.span.clone(),
                [" is true", " is false"].map(|it| reach(site.span.clone(), it)),
            ),
            (Criterion::Branches, Kind::Case) => {
                edits.before(site, &reach(site.anchor..site.span.start, ""))
            }
            (Criterion::Statements, Kind::Statement { .. }) => {
                edits.before(site, &reach(site.span.clone(), ""))
            }
            (Criterion::Call(name), Kind::Call { callee, .. }) if name == callee => {
                edits.before(site, &reach(site.span.clone(), ""))
            }
            _ => {}
        }
    }
    let prologue = [GOAL, MET]
        .map(|name| format!("static int {name}(int goal, int value) {{ return value; }} "))
        .concat();
    Ok((unit.rewritten(edits.apply(unit, &prologue), &[], budget)?, goals))
}

/// Where each call for a goal starts, and its number.
fn calls(text: &str) -> impl Iterator<Item = (usize, u32)> {
    let names = tokens(text, true).filter(|it| text[it.1.clone()] == *GOAL);
    names.filter_map(|(_, name)| {
        Some((
            name.start,
            text[name.end..].strip_prefix('(')?.split_once(',')?.0.trim().parse().ok()?,
        ))
    })
}

/// An instrumented text in which each goal's call is to the function that `callee` gives.
fn with_callees(text: &str, callee: impl Fn(&str) -> &'static str) -> String {
    let (mut whole, mut copied) = (String::new(), 0);
    for (at, number) in calls(text) {
        whole.extend([&text[copied..at], callee(&format!("GOAL_{number}"))]);
        copied = at + GOAL.len();
    }
    standing_alone(&(whole + &text[copied..]))
}

/// An instrumented program without the goals that are `covered`, by their names.
pub fn pruned(unit: &Unit, covered: &[&str]) -> String {
    with_callees(unit.text(), |goal| if covered.contains(&goal) { MET } else { GOAL })
}

/// An instrumented program that calls `reach_error` at each goal that is not `covered`, and nowhere else.
pub fn annotated(unit: &Unit, covered: &[&str]) -> String {
    const FORMER: &str = "__cavil_former_error";
    let (text, mut renamed, mut copied) = (unit.text(), String::new(), 0);
    for (_, span) in tokens(text, true).filter(|it| &text[it.1.clone()] == "reach_error") {
        renamed.extend([&text[copied..span.start], FORMER]);
        copied = span.end;
    }
    renamed += &text[copied..];
    let mut whole = format!(
        "void reach_error(void) {{ {HALT}; }}\nstatic int __cavil_open(int goal, int value) {{ reach_error(); return value; }}\n"
    );
    whole +=
        &with_callees(&renamed, |goal| if covered.contains(&goal) { MET } else { "__cavil_open" });
    if !Sites::of(unit).defined.contains("reach_error") {
        whole += &format!("\nvoid {FORMER}(void) {{ {HALT}; }}\n");
    }
    whole
}
