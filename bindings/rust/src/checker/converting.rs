//! From theories to the text of another format.

use cavil_formats::cav::{self, Cav};
use cavil_formats::smtlib::{self, Dialect};
use cavil_formats::{Attribute, Context, Diagnostic, Format, Source};
use cavil_logic::{Footprint, Problem, Reason, ReasonKind, Recursion};
use cavil_sat::Budget;

use super::Checker;
use crate::supervise::supervise_strictly;
use crate::{Conjecture, Theory};

/// The problems of an input, in another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The whole text.
    pub text: String,
    /// Where the text says less or more than the input. It starts with the same, as comments.
    pub warnings: Vec<Diagnostic>,
}

/// A problem, and the options on it that mean the same after conversion.
type Stated = (Problem, Vec<String>);

const LOOSE: &str = "a `pred`, `copred`, `asserting` or `rec` became equations that may have \
    unintended solutions, so a model may be spurious";

impl Checker {
    /// Writes all the conjectures of `theory` in the format `cav` or `smtlib`.
    pub fn convert(&self, theory: &Theory, format: &str) -> Result<Conversion, Diagnostic> {
        let (origin, context) =
            (&theory.origin, self.context(self.options.timeout().saturating_sub(theory.reading())));
        let (to_cav, comment) = match format {
            "cav" => (true, "--"),
            "smtlib" if origin.format == format && origin.dialect == Dialect::Smtlib => {
                return Ok(Conversion { text: origin.source.text().into(), warnings: Vec::new() });
            }
            "smtlib" => (false, ";"),
            _ => {
                let error = Diagnostic::error(format!("there is no conversion to `{format}`"));
                return Err(error.with_help("choose from cav, smtlib"));
            }
        };
        let problems =
            theory.conjectures().iter().map(|it| self.stated(it)).collect::<Result<Vec<_>, _>>()?;
        let mut caveats = caveats(&problems, to_cav, &context.budget);
        let is_loose = |(problem, _): &Stated| has_loose_equations(problem, &context.budget);
        caveats.extend((origin.format == "nun" && problems.iter().any(is_loose)).then_some(LOOSE));
        let (budget, trusts) = (context.budget.clone(), self.options.settings.assume_termination);
        let write = move || match to_cav {
            true => as_cav(&problems, trusts, &context),
            false => as_smtlib(&problems, &context),
        };
        let text =
            supervise_strictly("the conversion", &budget, write).flatten().map_err(|reason| {
                Diagnostic::error(format!("cannot convert `{}`: {reason}", origin.source.name()))
            })?;
        let comments: String =
            caveats.iter().map(|caveat| format!("{comment} Note: {caveat}.\n")).collect();
        Ok(Conversion {
            text: comments + &text,
            warnings: caveats.into_iter().map(Diagnostic::warning).collect(),
        })
    }

    fn stated(&self, conjecture: &Conjecture) -> Result<Stated, Diagnostic> {
        let goal = &conjecture.goal;
        let refusal =
            |reason: &Reason| goal.location.error(format!("cannot convert this: {reason}"));
        let mut problem = goal.problem.as_ref().map_err(refusal)?.clone();
        if self.prepare(goal, &conjecture.origin)?.0.satisfy {
            problem.conjecture = problem.conjecture.negated();
        }
        let kept = goal.attributes.iter().filter(|it| !matches!(it.key.text(), "eval" | "satisfy"));
        let written = kept.map(|Attribute { key, subject, value }| {
            let subject = subject.as_ref().map(|it| format!(" {}", it.text())).unwrap_or_default();
            let value = value.as_ref().map(|it| format!(" = {}", it.text())).unwrap_or_default();
            format!("{}{subject}{value}", key.text())
        });
        Ok((problem, written.collect()))
    }
}

fn caveats(problems: &[Stated], to_cav: bool, budget: &Budget) -> Vec<&'static str> {
    let mut axioms = problems.iter().flat_map(|(problem, _)| &problem.axioms);
    let is_weaker = !to_cav && axioms.any(|axiom| !axiom.type_parameters.is_empty());
    let is_stronger =
        problems.iter().any(|(problem, _)| problem.needs_standard_models(budget) != Ok(false));
    let is_doubted = problems.iter().any(|it| it.0.theory.doubt_about_axioms().is_some());
    let caveats = [
        (is_doubted, "the axioms may ask more than the input does, so a proof may be spurious"),
        (
            is_weaker,
            "polymorphic axioms are stated only at the types in use, so a model may be spurious",
        ),
        (
            is_stronger,
            "this has the standard semantics, so a proof may not hold in TPTP's general models",
        ),
    ];
    caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
}

/// Whether the problem may use a recursion with several solutions. The `.nun` reader lets one stand
/// in for a failed `asserting`, and for a predicate that is not evidently monotone. That is sound
/// for Cavil, which confirms no model that depends on the solution, but a solver may pick any.
fn has_loose_equations(problem: &Problem, budget: &Budget) -> bool {
    let theory = &*problem.theory;
    let conjecture = problem.conjecture.variables.iter().map(|it| it.term());
    let axioms = problem.axioms.iter().map(|it| it.formula.clone());
    let terms: Vec<_> =
        conjecture.chain(axioms).chain([problem.conjecture.formula.clone()]).collect();
    let Ok(footprint) = Footprint::of(theory, &terms, budget) else { return true };
    footprint.symbols.iter().filter_map(|it| theory[it.symbol].definition()).any(|it| {
        matches!(theory[it.group].recursion, Recursion::Recursive | Recursion::Corecursive)
            && !theory.is_well_founded(it.group, budget)
    })
}

/// `.cav` is stricter than the logic about recursion, so the text is read back to see that it may be.
fn as_cav(
    problems: &[Stated],
    assume_termination: bool,
    context: &Context,
) -> Result<String, Reason> {
    let text = cav::show_problems(problems, assume_termination, &context.budget)?;
    match Cav.read(&Source::new("converted", text.clone()), context) {
        Ok(_) => Ok(text),
        Err(error) if let Some(stop) = error.stop() => Err(stop.into()),
        Err(error) => {
            let line = error.location().map(|it| it.source_line().trim()).unwrap_or_default();
            let line: String = line.chars().take(100).collect();
            let message = format!(".cav does not allow `{line}`: {}", error.message());
            Err(Reason::new(ReasonKind::Unsupported, message))
        }
    }
}

fn as_smtlib(problems: &[Stated], context: &Context) -> Result<String, Reason> {
    let script = |(problem, _): &Stated| {
        let name = problem.conjecture.name.replace(char::is_control, " ");
        let script = smtlib::show_problem(problem, &context.budget);
        let script = script.map_err(|it| Reason::new(it.kind, format!("in {name}, {it}")))?;
        Ok(format!("; {name}\n{script}"))
    };
    Ok(problems.iter().map(script).collect::<Result<Vec<_>, Reason>>()?.join("(reset)\n\n"))
}
