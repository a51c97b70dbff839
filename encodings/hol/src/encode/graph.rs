//! Functions as relations: from arguments to the result, or for two results, a set of arguments.

use cavil_logic::Type;
use cavil_relational::{Error, Expr, Formula, TupleSet, Variable};

use super::carrier::Carrier;
use super::{Atom, Encoded, Encoder, Truth, Val, meets, only_if};

/// A product of more columns takes quadratic time and memory to build.
const MOST_PARAMETERS: usize = 1_000;

/// A total function whose results are exact atoms. Each column of an incomplete type has one row
/// for all its vague atoms, so the function is a finite table with a default.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Graph {
    pub relation: Expr,
    /// Whether it holds just the arguments whose result is the second of two atoms.
    pub is_set: bool,
}

/// What remains of `relation` after the leading columns are given these atoms.
pub(super) fn select(relation: &Expr, row: &[Atom]) -> Expr {
    let (relation, row) = cheapest_first(relation, row);
    row.iter().fold(relation, |rest, atom| atom.expr.join(&rest))
}

/// Whether `relation` holds the tuple of these atoms, of which there is at least one.
pub(super) fn contains(relation: &Expr, row: &[Atom]) -> Formula {
    let (relation, row) = cheapest_first(relation, row);
    let Some((last, leading)) = row.split_last() else { return relation.some() };
    meets(&last.expr, &leading.iter().fold(relation, |rest, atom| atom.expr.join(&rest)))
}

/// Reorders the columns so that the joins that only take a slice come first.
fn cheapest_first<'r>(relation: &Expr, row: &'r [Atom]) -> (Expr, Vec<&'r Atom>) {
    let mut order: Vec<usize> = (0..relation.arity()).collect();
    order[..row.len()].sort_by_key(|&at| !row[at].is_free_to_join);
    (relation.project(&order), order[..row.len()].iter().map(|&at| &row[at]).collect())
}

impl Encoder<'_> {
    fn has_two_results(&mut self, result: &Type) -> Encoded<bool> {
        let carrier = self.carrier(result)?;
        Ok(carrier.is_complete() && carrier.exact.len() == 2)
    }

    /// A function of type `ty` for the solver to choose, or one for each atom of a sample.
    pub(super) fn chosen_graph(
        &mut self,
        name: &str,
        ty: &Type,
        sample: Option<&Carrier>,
    ) -> Encoded<Graph> {
        let (parameters, result) = ty.uncurried();
        if parameters.len() > MOST_PARAMETERS {
            return Err(Error::TooLarge(format!(
                "{name} has more than {MOST_PARAMETERS} parameters"
            )));
        }
        // Each column's possible atoms, and those in use.
        let mut columns: Vec<(TupleSet, Expr)> = Vec::new();
        columns.extend(sample.map(|it| (TupleSet::range(it.exact.clone()), it.used.clone())));
        for parameter in &parameters {
            let it = self.carrier(parameter)?;
            let possible = it.exact.start..it.vague.end.min(it.exact.end + 1);
            columns.push((TupleSet::range(possible), it.used.union(&it.outside())));
        }
        let (is_set, keys) = (self.has_two_results(&result)?, columns.len());
        if !is_set {
            let it = self.carrier(&result)?;
            columns.push((TupleSet::range(it.exact.clone()), it.used.clone()));
        }
        let upper = columns.iter().map(|it| it.0.clone()).reduce(|all, next| all.product(&next));
        let relation = self.relation(name, upper.expect("a function has a parameter"));
        let types = parameters.iter().chain([&result]);
        if sample.is_some() || types.into_iter().any(|ty| self.carriers[ty].is_sampled) {
            let used = columns.iter().map(|it| it.1.clone()).reduce(|all, next| all.product(&next));
            self.constraints.extend(used.map(|used| relation.is_in(&used)));
        }
        if !is_set {
            let variables: Vec<Variable> = (0..keys).map(|_| Variable::new("x")).collect();
            let row = variables.iter().fold(Expr::clone(&relation), |rest, it| it.join(&rest));
            let over = |domain: &dyn Fn(&(TupleSet, Expr)) -> Expr, body: Formula| {
                Formula::forall(
                    std::iter::zip(&variables, &columns)
                        .map(|(it, column)| it.one_of(&domain(column))),
                    &body,
                )
            };
            self.constraints.push(over(&|column| Expr::constant(column.0.clone()), row.lone()));
            self.constraints.push(over(&|column| column.1.clone(), row.some()));
        }
        Ok(Graph { relation: Expr::clone(&relation), is_set })
    }

    /// Every function of a listed type. The atom's number, in the base of the results, spells it.
    pub(super) fn listed_graph(&mut self, ty: &Type, carrier: &Carrier) -> Encoded<Graph> {
        let (parameters, result) = ty.uncurried();
        let (rows, results) = (self.exact_rows(&parameters)?, self.carrier(&result)?.exact.clone());
        let is_set = self.has_two_results(&result)?;
        let mut tuples = Vec::new();
        for (mut digits, atom) in carrier.exact.clone().enumerate() {
            for row in &rows {
                let digit = digits % results.len();
                digits /= results.len();
                if !is_set {
                    tuples.push([&[atom], &row[..], &[results.start + digit]].concat());
                } else if digit == 1 {
                    tuples.push([&[atom], &row[..]].concat());
                }
            }
        }
        self.budget.spend(tuples.len() as u64 * 4)?;
        let arity = parameters.len() + 1 + usize::from(!is_set);
        Ok(Graph { relation: Expr::constant(TupleSet::new(arity, tuples)?), is_set })
    }

    /// The result for all the arguments of a function of type `ty`, stored at `function` if given.
    pub(super) fn look_up(
        &mut self,
        graph: &Graph,
        function: Option<&Atom>,
        arguments: &[Val],
        ty: &Type,
    ) -> Encoded<Val> {
        let (parameters, result) = ty.uncurried();
        let (mut row, mut known) = (Vec::new(), Vec::new());
        if let Some(function) = function {
            let exact = self.carrier(ty)?.exact_set.clone();
            known.push(if function.is_exact {
                Formula::constant(true)
            } else {
                meets(&function.expr, &exact)
            });
            row.push(function.clone());
        }
        for (argument, parameter) in std::iter::zip(arguments, &parameters) {
            let (mut atom, carrier) = (self.store(argument, parameter)?, self.carrier(parameter)?);
            known.push(atom.known());
            if !atom.is_exact && carrier.vague.len() > 1 {
                let folded = carrier.exact.start..carrier.vague.end;
                atom.expr = atom.expr.join(&Expr::constant(
                    folded.map(|it| [it, it.min(carrier.vague.start)]).collect(),
                ));
            }
            row.push(atom);
        }
        let known = Formula::all(known);
        let is_exact = known.as_constant() == Some(true)
            && self.all_in_use(ty, &parameters, function.is_some());
        if !graph.is_set {
            return Ok(self.load(
                Atom { is_exact, ..Atom::computed(select(&graph.relation, &row)) },
                &result,
            ));
        }
        let second = contains(&graph.relation, &row);
        if result.is_bool() {
            return Ok(Val::Truth(Truth::where_known(&known, &second)));
        }
        let first = self.carrier(&result)?.exact.start;
        let expr =
            only_if(&known, &Expr::if_else(&second, &Expr::atom(first + 1), &Expr::atom(first)));
        Ok(Val::Atom(Atom { is_exact, ..Atom::computed(expr) }))
    }

    /// Whether every row exists. The rows of unused atoms do not, and tables of definitions visit them.
    fn all_in_use(&self, ty: &Type, parameters: &[Type], is_stored: bool) -> bool {
        !parameters.iter().chain(is_stored.then_some(ty)).any(|ty| self.carriers[ty].is_sampled)
    }
}
