//! The searches that between them find all the models of a formula.

use cavil_logic::{Cardinality, Footprint, Meaning, Problem, Settings, Term, Type};

/// The problem whose counterexamples are the formula's models, with a value for every constant.
pub fn satisfying(problem: &Problem) -> Problem {
    let (theory, mut conjecture) = (&problem.theory, problem.conjecture.negated());
    let is_constant = |&it: &_| {
        let symbol: &cavil_logic::Symbol = &theory[it];
        matches!(symbol.meaning, Meaning::Uninterpreted) && symbol.type_parameters.is_empty()
    };
    let constants = theory.symbols().filter(is_constant).map(|it| theory.term(it, Vec::new()));
    let mentions = Term::all(constants.map(|it| it.clone().equals(it)).collect());
    conjecture.formula = mentions.implies(conjecture.formula);
    Problem { conjecture, ..problem.clone() }
}

/// One search for each choice of sizes, smallest first. Where such a search would never end, it is
/// limited instead, and made again with more room each time that another choice joins.
pub fn searches(
    problem: &Problem,
    footprint: &Footprint,
    settings: Settings,
) -> Box<dyn Iterator<Item = Settings>> {
    let theory = &*problem.theory;
    let variables = problem.conjecture.variables.iter().map(|it| it.ty().clone());
    let mut types = variables.chain(footprint.unknowns(theory).map(|it| theory.type_of(it)));
    let is_finite = |ty: Type| matches!(theory.cardinality(&ty, &|_| 2), Cardinality::Finite(_));
    let is_open =
        settings.sizes.general().map_or(settings.sizes.is_empty(), |it| *it.end() == usize::MAX);
    let is_endless = is_open && !types.all(is_finite);
    let range = |ty| settings.sizes.for_type(theory, ty).cloned().unwrap_or(1..=usize::MAX);
    let sorts: Vec<_> =
        footprint.sorts(theory).map(|ty| (theory.show_type(ty), range(ty))).collect();
    if sorts.is_empty() {
        return Box::new(std::iter::once(settings));
    }
    let room = sorts.iter().map(|(_, range)| range.end() - range.start()).collect();
    let mut choices = cavil_hol::combinations(room).map(move |steps| {
        let mut settings = settings.clone();
        for ((name, range), step) in std::iter::zip(&sorts, steps) {
            settings.sizes.set(Some(name), range.start() + step..=range.start() + step);
        }
        settings
    });
    if !is_endless {
        return Box::new(choices);
    }
    let mut joined = Vec::new();
    Box::new((1..).flat_map(move |room| {
        joined.extend(choices.next());
        joined.iter_mut().for_each(|it: &mut Settings| it.sizes.set(None, 1..=room));
        joined.clone()
    }))
}
