//! Writes an automaton into a program, which then halts on any run that the automaton gives up.
//!
//! An edge that no site of the program takes is passed over, and so asks nothing of a run.

use std::collections::BTreeMap;

use cavil_logic::text::Diagnostic;
use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use lang_c::ast::{BinaryOperator, BinaryOperatorExpression, Expression, UnaryOperator};
use lang_c::driver::{Config, parse_preprocessed};
use lang_c::span::Span as Extent;
use lang_c::visit::{self, Visit};

use super::{Automaton, Edge, Trigger, place};
use crate::rewrite::{
    Edits, Form, GOAL, HALT, IF_KNOWN, Kind, RESULT, Site, Sites, standing_alone,
};
use crate::text::tokens::tokens;
use crate::{Program, Property, Run, Unit, lower};

const STATE: &str = "__cavil_state";
/// In tokens. A longer assumption is passed over, as the parser recurses.
const LONGEST_ASSUMPTION: usize = 200;

/// A program that follows a witness.
pub struct Monitored {
    /// Its text.
    pub unit: Unit,
    /// What it is lowered to.
    pub program: Program,
    /// Whether it has every run that the witness means, so that a proof of it refutes the witness.
    pub is_complete: bool,
    /// For a fault that is no call, the states in which it counts, each on any line or on one.
    ends: Option<Vec<(usize, Option<usize>)>>,
}

/// By a site and a moment, and then by a state, the edges that may be taken.
type Reactions<'a> = BTreeMap<(usize, Moment), BTreeMap<usize, Vec<Choice<'a>>>>;

/// An edge, and whether a run that fails its assumptions here is given up.
type Choice<'a> = (&'a Edge, bool);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Moment {
    Start,
    End,
    Holds,
    Fails,
    Error,
}

impl Automaton {
    /// Whether a validator may have stayed behind, where the witness's producer saw another step. Then
    /// only a program that is not `is_strict` can refute it.
    pub fn may_lag(&self) -> bool {
        let is_vague = |it: &Edge| {
            !matches!(it.trigger, Trigger::Branch(_) | Trigger::Return(_))
                && !self.states[it.target].is_violation
        };
        self.is_of_steps && self.states.iter().flat_map(|it| &it.edges).any(is_vague)
    }

    /// The program that follows it. If that `is_strict`, an error counts only at the automaton's end.
    pub fn monitored(
        &self,
        unit: &Unit,
        property: &Property,
        is_strict: bool,
        budget: &Budget,
    ) -> Result<Monitored, Diagnostic> {
        let (sites, mut edits) = (Sites::of(unit).all, Edits::default());
        let (reactions, finals) = self.reactions(unit, &sites, property, budget)?;
        let step = |at: usize, moment| reactions.get(&(at, moment)).map(|it| self.step(it));
        for (at, site) in sites.iter().enumerate() {
            budget.spend(20)?;
            let (span, end) = (site.span.clone(), step(at, Moment::End));
            step(at, Moment::Start).into_iter().for_each(|step| edits.before(site, &step));
            match (&site.kind, end) {
                (Kind::Decision { .. }, _) => {
                    match [Moment::Holds, Moment::Fails].map(|it| step(at, it)) {
                        [None, None] => {}
                        steps => edits.on_either(span, steps.map(|it| it.unwrap_or("0".into()))),
                    }
                }
                (Kind::Call { callee, .. }, _) if is_strict && property.forbids(callee) => {
                    let ready =
                        reactions.get(&(at, Moment::Error)).into_iter().flat_map(BTreeMap::keys);
                    let cases = String::from_iter(
                        IndexSet::<usize>::from_iter(ready.chain(&finals).copied())
                            .iter()
                            .map(|it| format!("case {it}: ")),
                    );
                    edits.before(
                        site,
                        &format!(
                            "({{ switch ({STATE}) {{ {cases}break; default: {HALT}; }} 0; }})"
                        ),
                    );
                }
                (Kind::Call { is_void: true, .. }, Some(end)) => {
                    edits.around(span, "(", format!(", {end})"))
                }
                (Kind::Call { .. }, Some(end)) => {
                    let text = standing_alone(&unit.text()[span.clone()]).replace('\n', " ");
                    edits.around(
                        span,
                        format!("({{ __typeof__({text}) {RESULT} = "),
                        format!("; {end}; {RESULT}; }})"),
                    );
                }
                (Kind::Statement { is_item: true, .. }, Some(end)) => {
                    edits.around(span, "", format!(" {end};"))
                }
                (_, Some(end)) => edits.around(span, "{ ", format!(" {end}; }}")),
                (_, None) => {}
            }
        }
        let unit = unit.rewritten(
            edits.apply(unit, &format!("static int {STATE} = {}; ", self.entry)),
            &[],
            budget,
        )?;
        let is_sure = |edges: &Vec<Choice>| {
            edges.iter().filter(|it| !self.states[it.0.target].is_sink).count() <= 1
        };
        // Nothing halts a run at an overflow that is not the target, so waypoints are made to bind.
        let is_narrowed =
            *property == Property::Overflow && !self.is_of_steps && !reactions.is_empty();
        let is_complete =
            !is_narrowed && reactions.values().flat_map(BTreeMap::values).all(is_sure);
        let last = self
            .states
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.edges.iter().map(move |it| (at, it)));
        let last = last
            .filter(|it| self.states[it.1.target].is_violation && it.1.assumptions.is_empty())
            .map(|it| (it.0, it.1.line));
        let ends = (*property == Property::Overflow)
            .then(|| last.chain(finals.iter().map(|&it| (it, None))).collect());
        Ok(Monitored { program: lower(&unit, "main", property, budget)?, unit, is_complete, ends })
    }

    /// Also gives the states that are as good as a violation.
    fn reactions(
        &self,
        unit: &Unit,
        sites: &[Site],
        property: &Property,
        budget: &Budget,
    ) -> Result<(Reactions<'_>, Vec<usize>), Stop> {
        let place = |edge| {
            budget
                .spend(1 + sites.len() as u64 / 4)
                .map(|()| self.takers(edge, unit, sites, property))
        };
        let takers = self
            .states
            .iter()
            .map(|it| it.edges.iter().map(place).collect())
            .collect::<Result<Vec<Vec<_>>, Stop>>()?;
        let (mut reactions, mut finals) = (Reactions::new(), Vec::new());
        for state in 0..self.states.len() {
            let (mut passed, mut done) = (IndexSet::from([state]), 0);
            while let Some(&from) = passed.get_index(done) {
                done += 1;
                for (edge, takers) in self.states[from]
                    .edges
                    .iter()
                    .zip(&takers[from])
                    .filter(|_| !self.states[from].is_violation)
                {
                    budget.spend(10 + 10 * takers.len() as u64)?;
                    // Which of a line's statements is meant is not known.
                    let is_binding = (self.is_of_steps || *property == Property::Overflow)
                        && !self.states[edge.target].is_sink
                        && (edge.trigger != Trigger::After || takers.len() == 1);
                    takers.iter().for_each(|&it| {
                        reactions
                            .entry(it)
                            .or_default()
                            .entry(state)
                            .or_default()
                            .push((edge, is_binding))
                    });
                    passed.extend(
                        (takers.is_empty() && edge.trigger != Trigger::Error)
                            .then_some(edge.target),
                    );
                }
            }
            finals.extend(passed.iter().any(|&it| self.states[it].is_violation).then_some(state));
        }
        Ok((reactions, finals))
    }

    /// The events that take an edge.
    fn takers(
        &self,
        edge: &Edge,
        unit: &Unit,
        sites: &[Site],
        property: &Property,
    ) -> Vec<(usize, Moment)> {
        let is_last = self.states[edge.target].is_violation;
        let moment = |site: &Site| {
            let is_named = |name: &Option<String>, callee: &String| {
                name.as_ref().is_none_or(|it| it == callee)
            };
            let lines = unit.line(site.span.start).unwrap_or(site.line).min(site.line)
                ..=unit.line(site.span.end - 1).unwrap_or(site.line);
            let is_there = match (edge.line, &site.kind) {
                (None, _) => edge.trigger != Trigger::After,
                (Some(line), Kind::Statement { .. }) => line == site.line,
                (Some(line), _) => lines.contains(&line),
            };
            match (&edge.trigger, &site.kind) {
                _ if !is_there => None,
                (
                    Trigger::Error | Trigger::After | Trigger::Enter(_),
                    Kind::Call { callee, .. },
                ) if is_last && property.forbids(callee) => Some(Moment::Error),
                (Trigger::Before, Kind::Statement { .. })
                | (Trigger::After, Kind::Statement { form: Form::Jump, .. }) => Some(Moment::Start),
                (Trigger::After, Kind::Statement { form: Form::Simple, .. }) => Some(Moment::End),
                // Tools differ on whether the parts of a decision are steps.
                (Trigger::Branch(holds), Kind::Decision { is_compound })
                    if !(*is_compound && self.is_of_steps) =>
                {
                    Some(if *holds { Moment::Holds } else { Moment::Fails })
                }
                (Trigger::Enter(name), Kind::Call { callee, .. }) if is_named(name, callee) => {
                    Some(Moment::Start)
                }
                (Trigger::Return(_), Kind::Call { is_void: true, .. })
                    if edge.assumptions.iter().any(|it| it.contains("\\result")) =>
                {
                    None
                }
                (Trigger::Return(name), Kind::Call { callee, .. }) if is_named(name, callee) => {
                    Some(Moment::End)
                }
                _ => None,
            }
        };
        let mut takers = Vec::from_iter(
            sites.iter().enumerate().filter_map(|(at, site)| Some((at, moment(site)?))),
        );
        let column = |at: usize| place(unit, sites[at].anchor).and_then(|it| it.1);
        if edge.column.is_some() && takers.iter().any(|it| column(it.0) == edge.column) {
            takers.retain(|it| column(it.0) == edge.column);
        }
        takers
    }

    /// An expression that takes the first edge whose assumptions hold.
    fn step(&self, edges: &BTreeMap<usize, Vec<Choice>>) -> String {
        let mut cases = String::new();
        for (state, edges) in edges {
            let mut edges = edges.clone();
            // What is to be avoided comes first, but a sink is only for what no other edge takes.
            edges.sort_by_key(|it| self.states[it.0.target].is_sink == self.is_of_steps);
            cases += &format!("case {state}: ");
            for (edge, _) in &edges {
                let is_sink = self.states[edge.target].is_sink;
                // What cannot be stated is taken to hold, unless that would give up the run.
                let known = |it: &str| {
                    if is_sink {
                        format!("!{IF_KNOWN}(!({it}))")
                    } else {
                        format!("{IF_KNOWN}(({it}))")
                    }
                };
                let stated = |it: &String| {
                    expression(it, matches!(edge.trigger, Trigger::Return(_)))
                        .map_or(u8::from(!is_sink).to_string(), |it| known(&it))
                };
                let holds = Vec::from_iter(edge.assumptions.iter().map(stated).chain(["1".into()]))
                    .join(" && ");
                cases += &if is_sink {
                    format!("if ({holds}) {HALT}; ")
                } else {
                    format!("if ({holds}) {{ {STATE} = {GOAL}({0}, {0}); break; }} ", edge.target)
                };
            }
            cases +=
                &if edges.iter().any(|it| it.1) { format!("{HALT}; ") } else { "break; ".into() };
        }
        format!("({{ switch ({STATE}) {{ {cases}}} 0; }})")
    }
}

impl Monitored {
    /// Whether a run that breaks the property does so where the automaton says.
    pub fn accepts(&self, automaton: &Automaton, run: &Run) -> bool {
        let has_reached =
            |state: usize| state == automaton.entry || run.goals.contains(&(state as u32));
        let sites = Sites::of(&self.unit).all;
        let around = sites.iter().filter(|it| {
            matches!(it.kind, Kind::Statement { .. }) && it.span.contains(&run.span.start)
        });
        let lines = [self.unit.line(run.span.start), around.map(|it| it.line).next_back()];
        let is_end = |&(state, line): &(usize, Option<usize>)| {
            has_reached(state) && (line.is_none() || lines.contains(&line))
        };
        self.ends.as_ref().is_none_or(|it| it.iter().any(is_end))
    }

    /// Its text, for another verifier.
    pub fn text(&self) -> String {
        let mut text = self.unit.text().to_owned();
        for span in &self.program.unstated {
            text.replace_range(span.clone(), &format!("{:1$}", 1, span.len()));
        }
        standing_alone(
            &text
                .replace(IF_KNOWN, "")
                .replace(&format!("{STATE} = {GOAL}"), &format!("{STATE} = ")),
        )
    }
}

/// An assumption as C, if it is one expression that changes nothing.
fn expression(assumption: &str, has_result: bool) -> Option<String> {
    let text = assumption.replace(['\n', '\r'], " ").replace("\\result", RESULT);
    let mut depth = 0;
    let is_enclosed = tokens(&text, false).enumerate().all(|(count, (kind, span))| {
        depth += i32::from(&text[span.clone()] == "(") - i32::from(&text[span.clone()] == ")");
        count < LONGEST_ASSUMPTION
            && depth >= 0
            && kind != crate::text::tokens::Kind::Comment
            && !["#", ";", "{"].contains(&&text[span])
    });
    (is_enclosed && (has_result || !text.contains(RESULT))).then_some(())?;
    let mut purity = Purity(true);
    stacker::maybe_grow(8 << 20, 8 << 20, || {
        parse_preprocessed(&Config::with_gcc(), format!("int it = ({text});"))
            .map(|it| purity.visit_translation_unit(&it.unit))
            .ok()
    })?;
    purity.0.then_some(text)
}

struct Purity(bool);

impl<'a> Visit<'a> for Purity {
    fn visit_expression(&mut self, it: &'a Expression, span: &'a Extent) {
        self.0 &= !matches!(it, Expression::Call(_));
        visit::visit_expression(self, it, span);
    }

    fn visit_binary_operator_expression(
        &mut self,
        it: &'a BinaryOperatorExpression,
        span: &'a Extent,
    ) {
        self.0 &= it.operator.node != BinaryOperator::Assign
            && crate::lower::of_assignment(&it.operator.node).is_none();
        visit::visit_binary_operator_expression(self, it, span);
    }

    fn visit_unary_operator(&mut self, it: &'a UnaryOperator, _: &'a Extent) {
        self.0 &= !matches!(
            it,
            UnaryOperator::PostIncrement
                | UnaryOperator::PostDecrement
                | UnaryOperator::PreIncrement
                | UnaryOperator::PreDecrement
        );
    }
}
