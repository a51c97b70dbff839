//! Reads a problem as first-order formulas, if it is one.

use cavil_logic::{
    Instance, Meaning, Op, Problem, Quantifier, Recursion, Term, TermKind, Theory, Type, Var,
};
use cavil_sat::{Budget, deep};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::formula::{Atom, Connective, Formula, Formulas, Shape, TermId, union};
use super::{Origin, Symbol};
use crate::first_order::{Halt, Step};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Read {
    Term(TermId),
    Formula(Formula),
}

struct Reader<'a> {
    theory: &'a Theory,
    budget: &'a Budget,
    out: Formulas,
    unknowns: FxHashMap<Instance, usize>,
    free: FxHashMap<Var, usize>,
    bound: FxHashMap<Var, Read>,
    calls: FxHashMap<(Instance, Vec<Read>), Read>,
}

impl Formulas {
    /// The axioms and the negated conjecture, with definitions inlined.
    pub fn read(problem: &Problem, budget: &Budget) -> Step<Self> {
        let (out, unknowns, free, bound, calls) = Default::default();
        let theory = &*problem.theory;
        let mut reader = Reader { theory, budget, out, unknowns, free, bound, calls };
        for (at, variable) in problem.conjecture.variables.iter().enumerate() {
            let symbol = reader.declare(Origin::Variable(at), variable.ty())?;
            reader.free.insert(variable.clone(), symbol);
        }
        let conjecture = reader.formula(&problem.conjecture.formula)?;
        reader.out.facts.push(!conjecture);
        for axiom in &problem.axioms {
            if !axiom.type_parameters.is_empty() {
                return Err(Halt::Unsuitable);
            }
            if let Some(constants) = axiom.formula.as_distinct()
                && reader.set_apart(&constants)?
            {
                continue;
            }
            let axiom = reader.formula(&axiom.formula)?;
            reader.out.facts.push(axiom);
        }
        let mut out = reader.out;
        out.facts.iter().for_each(|fact| out.nodes[fact.0].uses += 1);
        Ok(out)
    }
}

impl Reader<'_> {
    fn sort(&mut self, ty: &Type) -> Step<usize> {
        let is_sort = self.theory.is_uninterpreted(ty);
        is_sort.then(|| self.out.types.insert_full(ty.clone()).0).ok_or(Halt::Unsuitable)
    }

    fn declare(&mut self, origin: Origin, ty: &Type) -> Step<usize> {
        let (parameters, result) = ty.uncurried();
        let parameters = parameters.iter().map(|it| self.sort(it)).collect::<Step<_>>()?;
        let result = if result.is_bool() { None } else { Some(self.sort(&result)?) };
        self.out.symbols.push(Symbol { origin, parameters, result });
        Ok(self.out.symbols.len() - 1)
    }

    /// Notes that these constants differ, if they are the first such list of their type.
    fn set_apart(&mut self, constants: &[Term]) -> Step<bool> {
        let ty = self.sort(constants[0].ty())?;
        let (mut symbols, mut terms) = (IndexSet::new(), Vec::new());
        for constant in constants {
            if let Read::Term(term) = self.read(constant)?
                && let Shape::Apply(symbol, arguments) = self.out.shape(term)
                && arguments.is_empty()
            {
                symbols.insert(*symbol);
                terms.push(term);
            }
        }
        if symbols.len() < constants.len() || self.out.distinct.contains_key(&ty) {
            return Ok(false);
        }
        // These keep the constants in one sort.
        for pair in terms.windows(2) {
            self.budget.spend(12)?;
            let equal = self.out.node(Connective::Atom(Atom::Equal(pair[0], pair[1])));
            self.out.facts.push(!equal);
        }
        self.out.distinct.insert(ty, symbols);
        Ok(true)
    }

    fn formula(&mut self, term: &Term) -> Step<Formula> {
        match self.read(term)? {
            Read::Formula(formula) => Ok(formula),
            Read::Term(_) => Err(Halt::Unsuitable),
        }
    }

    fn read(&mut self, term: &Term) -> Step<Read> {
        self.budget.spend(12)?;
        if !term.ty().is_bool() {
            self.sort(term.ty())?;
        }
        deep(|| match term.kind() {
            TermKind::Bool(truth) => Ok(Read::Formula(Formula(self.out.all([]).0, *truth))),
            TermKind::Var(_) | TermKind::Symbol(_) | TermKind::Apply(..) => self.application(term),
            TermKind::Let(variable, value, body) => {
                let value = self.read(value)?;
                self.under(std::slice::from_ref(variable), vec![value], body)
            }
            TermKind::Quantified(quantifier, variables, body) => {
                let (first, mut values) = (self.out.variables.len(), Vec::new());
                for variable in variables {
                    let sort = self.sort(variable.ty())?;
                    let variable = Shape::Variable(self.out.variables.len());
                    self.out.variables.push(sort);
                    values.push(Read::Term(self.out.term(variable)));
                }
                let bound = (first..self.out.variables.len()).collect();
                let Read::Formula(body) = self.under(variables, values, body)? else {
                    return Err(Halt::Unsuitable);
                };
                Ok(Read::Formula(match quantifier {
                    Quantifier::Forall => self.out.node(Connective::Forall(bound, body)),
                    Quantifier::Exists => !self.out.node(Connective::Forall(bound, !body)),
                }))
            }
            TermKind::Op(..) if let Some(constants) = term.as_distinct() => {
                self.read(&Term::pairwise_distinct(&constants, self.budget)?)
            }
            TermKind::Op(op, operands) => self.operation(*op, operands),
            _ => Err(Halt::Unsuitable),
        })
    }

    fn under(&mut self, variables: &[Var], values: Vec<Read>, body: &Term) -> Step<Read> {
        let pairs = std::iter::zip(variables, values);
        let shadowed: Vec<_> = pairs.map(|(it, new)| self.bound.insert(it.clone(), new)).collect();
        let body = self.read(body);
        for (variable, old) in std::iter::zip(variables, shadowed).rev() {
            match old {
                Some(old) => self.bound.insert(variable.clone(), old),
                None => self.bound.remove(variable),
            };
        }
        body
    }

    fn operation(&mut self, op: Op, operands: &[Term]) -> Step<Read> {
        let read: Vec<Read> = operands.iter().map(|it| self.read(it)).collect::<Step<_>>()?;
        let formulas = read.iter().filter_map(|it| match it {
            Read::Formula(formula) => Some(*formula),
            Read::Term(_) => None,
        });
        let (formulas, out) = (Vec::from_iter(formulas), &mut self.out);
        Ok(Read::Formula(match (op, &read[..], &formulas[..]) {
            (Op::Not, _, &[inner]) => !inner,
            (Op::And, ..) => out.all(formulas),
            (Op::Or, ..) => !out.all(formulas.iter().map(|&it| !it)),
            (Op::Implies, _, &[premise, conclusion]) => !out.all([premise, !conclusion]),
            (Op::Equal, _, &[left, right]) => out.node(Connective::Iff(left, right)),
            (Op::Equal, &[Read::Term(left), Read::Term(right)], _) => {
                out.node(Connective::Atom(Atom::Equal(left, right)))
            }
            (Op::If, _, &[condition, yes, no]) => out.either(condition, yes, no),
            (Op::If, &[Read::Formula(condition), Read::Term(yes), Read::Term(no)], _) => {
                let free = union([&out.nodes[condition.0].free, &out.terms[yes], &out.terms[no]]);
                let name = out.helper(&free, out.types.get_index_of(operands[1].ty()));
                let [yes, no] =
                    [yes, no].map(|it| out.node(Connective::Atom(Atom::Equal(name, it))));
                let definition = out.either(condition, yes, no);
                out.facts.push(definition);
                return Ok(Read::Term(name));
            }
            _ => return Err(Halt::Unsuitable),
        }))
    }

    fn application(&mut self, term: &Term) -> Step<Read> {
        let (head, arguments) = term.spine();
        let arguments: Vec<Read> = arguments.iter().map(|it| self.read(it)).collect::<Step<_>>()?;
        let symbol = match head.kind() {
            TermKind::Var(variable) => match self.bound.get(variable) {
                Some(value) => return Ok(*value),
                None => *self.free.get(variable).ok_or(Halt::Unsuitable)?,
            },
            TermKind::Symbol(instance) if self.theory[instance.symbol].is_chosen_by_model() => {
                if !self.unknowns.contains_key(instance) {
                    let symbol = self.declare(Origin::Constant(instance.clone()), head.ty())?;
                    self.unknowns.insert(instance.clone(), symbol);
                }
                self.unknowns[instance]
            }
            TermKind::Symbol(instance) => return self.inline(instance, arguments),
            _ => return Err(Halt::Unsuitable),
        };
        let as_term = |it| if let Read::Term(term) = it { Ok(term) } else { Err(Halt::Unsuitable) };
        let arguments = arguments.into_iter().map(as_term).collect::<Step<_>>()?;
        let applied = self.out.term(Shape::Apply(symbol, arguments));
        Ok(match term.ty().is_bool() {
            true => Read::Formula(self.out.node(Connective::Atom(Atom::Holds(applied)))),
            false => Read::Term(applied),
        })
    }

    fn inline(&mut self, instance: &Instance, arguments: Vec<Read>) -> Step<Read> {
        let Meaning::Defined(definition) = &self.theory[instance.symbol].meaning else {
            return Err(Halt::Unsuitable);
        };
        let call = (instance.clone(), arguments);
        if let Some(known) = self.calls.get(&call) {
            return Ok(*known);
        }
        let mut body = Term::lambda(definition.parameters.clone(), definition.body.clone());
        if !instance.types.is_empty() {
            body = body.instantiate(&self.theory.substitution(instance), []);
        }
        let (mut parameters, mut body) = (Vec::new(), &body);
        while let TermKind::Lambda(parameter, inner) = body.kind() {
            parameters.push(parameter.clone());
            body = inner;
        }
        let is_recursive = self.theory[definition.group].recursion != Recursion::None;
        if is_recursive || parameters.len() != call.1.len() {
            return Err(Halt::Unsuitable);
        }
        let value = self.under(&parameters, call.1.clone(), body)?;
        self.calls.insert(call, value);
        Ok(value)
    }
}
