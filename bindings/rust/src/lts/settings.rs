//! The options for transition systems.

use cavil_lts::{Heuristic, Rule};

use crate::registry::AUTO;
use crate::{Diagnostic, OptionError, Options};

pub(super) const MONO: &str = "mono";
const RULES: [(&str, Option<Rule>); 4] = [
    (MONO, None),
    ("asym", Some(Rule::Asym)),
    ("sym", Some(Rule::Sym)),
    ("circ", Some(Rule::Circ)),
];
const HEURISTICS: [(&str, Option<Heuristic>); 4] = [
    ("backward", Some(Heuristic::Backward)),
    ("forward", Some(Heuristic::Forward)),
    ("alldiff", Some(Heuristic::AllDiff)),
    ("none", None),
];

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub target: Option<String>,
    rule: Option<Rule>,
    pub(super) heuristic: Option<Heuristic>,
    pub deadlock: bool,
    pub depth: usize,
}

/// How a system is checked.
#[derive(Clone, Copy)]
pub(super) enum Method {
    Explicit,
    Relational,
    Learning(Rule),
}

impl Default for Settings {
    fn default() -> Self {
        Self { target: None, rule: None, heuristic: HEURISTICS[0].1, deadlock: false, depth: 32 }
    }
}

impl Settings {
    pub fn set_rule(&mut self, name: &str) -> Result<(), OptionError> {
        rule_named(name)
            .map(|rule| self.rule = rule)
            .ok_or(OptionError::Expected("mono, asym, sym or circ"))
    }

    pub fn set_heuristic(&mut self, name: &str) -> Result<(), OptionError> {
        let found = HEURISTICS.into_iter().find(|it| it.0.eq_ignore_ascii_case(name));
        found
            .map(|it| self.heuristic = it.1)
            .ok_or(OptionError::Expected("backward, forward, alldiff or none"))
    }
}

impl Method {
    pub fn of(options: &Options) -> Result<Self, Diagnostic> {
        let (Options { systems, .. }, strategy) = (options, &*options.strategy);
        let refusal = |message: String, help: &str| Err(Diagnostic::error(message).with_help(help));
        match (systems.rule, strategy) {
            _ if options.satisfy => {
                refusal("`--satisfy` is only for formulas".into(), "leave it out")
            }
            (Some(_), _) if systems.deadlock => refusal(
                "`--deadlock` needs `--rule mono`".into(),
                "the other rules cover safety only",
            ),
            (Some(rule), AUTO) => Ok(Method::Learning(rule)),
            (None, AUTO) => Ok(Method::Explicit),
            (None, "relational") => Ok(Method::Relational),
            _ => refusal(
                format!(
                    "the strategy `{strategy}` does not apply to this check of a transition system"
                ),
                "leave `--strategy` out, or use `relational` with `--rule mono`",
            ),
        }
    }
}

pub(super) fn rule_named(name: &str) -> Option<Option<Rule>> {
    RULES.into_iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
}

pub(super) fn name_of(rule: Rule) -> &'static str {
    RULES.into_iter().find(|it| it.1 == Some(rule)).map_or(MONO, |it| it.0)
}
