//! From the solver's assignment to a model.

use cavil_logic::{Hint, Model, Type, TypeKind, Value};
use cavil_sat::{Lit, deep};
use indexmap::IndexMap;

use super::Machine;
use super::arithmetic::integer_of;
use super::functions::Row;
use super::nodes::{Kind, Node};
use super::quantifiers::Witness;

/// An empty default at each argument of a deeper predicate would make its value quadratic.
const DEEPEST_SET: usize = 64;

const MOST_HINTS: usize = 256;
const MOST_DOUBTFUL_HINTS: usize = 48;

struct Decoder<'d, 'a> {
    machine: &'d Machine<'a>,
    /// The true literals that the values read so far rest on.
    read: Vec<Lit>,
    /// The size of each uninterpreted type. It grows to fit unless it is quantified over.
    domains: IndexMap<Type, usize>,
}

impl Machine<'_> {
    /// The latest model, and a clause that only other models satisfy.
    pub fn decode(&self, sorts: &[Type]) -> Option<(Model, Vec<Lit>)> {
        let mut domains: IndexMap<Type, usize> =
            sorts.iter().map(|ty| (ty.clone(), self.limits.least_size(ty))).collect();
        let mut read = Vec::new();
        for (ty, sort) in self.sorts.iter().filter(|(_, sort)| sort.quantified) {
            domains
                .insert(ty.clone(), sort.present.iter().filter(|&&it| self.sat.value(it)).count());
            read.extend(sort.present.iter().map(|&it| it.negate_if(!self.sat.value(it))));
        }
        let mut decoder = Decoder { machine: self, read, domains };
        let mut model = Model::default();
        for (node, ty) in &self.variables {
            model.variables.push(decoder.value(*node, ty)?);
        }
        for (instance, node) in &self.chosen {
            let value = decoder.value(*node, &self.theory.type_of(instance))?;
            model.constants.insert(instance.clone(), value);
        }
        let clause = decoder.read.iter().map(|&lit| !lit).collect();
        // The evaluator may be able to settle what a witness leaves in doubt.
        let in_doubt = |it: &&Witness| self.sat.value(it.succeeds.doubt);
        let sure =
            self.witnesses.iter().filter(|it| !in_doubt(it) && self.sat.value(it.succeeds.value));
        for witness in sure.chain(self.witnesses.iter().filter(in_doubt).take(MOST_DOUBTFUL_HINTS))
        {
            let (variable, ty) = (Some(witness.name.clone()), witness.ty.clone());
            let Some(value) = decoder.value(witness.node, &ty) else { continue };
            let hint = Hint { variable, value, ty };
            if model.hints.len() < MOST_HINTS && !model.hints.contains(&hint) {
                model.hints.push(hint);
            }
        }
        model.domains = decoder.domains;
        Some((model, clause))
    }
}

impl Decoder<'_, '_> {
    /// `None` if the node describes no value of this model, as may be where it does not matter.
    fn value(&mut self, node: Node, ty: &Type) -> Option<Value> {
        let machine = self.machine;
        let theory = machine.theory;
        let Some(value) = machine.nodes.value(node) else {
            return theory.first_value(ty, &mut |_| None);
        };
        deep(|| match machine.nodes.kind(value) {
            Kind::Bool(lit) => Some(Value::Bool(self.holds(*lit))),
            Kind::Bits(bits) => {
                let bits: Vec<bool> = bits.lits().iter().map(|&bit| self.holds(bit)).collect();
                let number = integer_of(&bits);
                if ty.is_integral() {
                    Some(Value::Int(number))
                } else {
                    self.element(number.try_into().ok()?, ty)
                }
            }
            Kind::Cases(cases) => {
                let number = cases.iter().find(|it| self.holds(it.0))?.1;
                if ty.is_integral() {
                    Some(Value::int(number))
                } else {
                    self.element(number as usize, ty)
                }
            }
            Kind::Data(alternatives) => {
                let alternative = alternatives.iter().find(|it| self.holds(it.guard))?;
                let constructor = theory.constructors(ty)[alternative.index as usize];
                let fields = std::iter::zip(&alternative.fields, theory.fields(constructor, ty));
                let fields = fields.map(|(&field, ty)| self.value(field, &ty));
                Some(Value::data(constructor, fields.collect::<Option<_>>()?))
            }
            Kind::Table(table) => self.table(*table, ty),
            _ => self.table(*machine.tabulated.get(&value)?, ty),
        })
        .filter(|it| !matches!((it, ty.kind()), (Value::Int(n), TypeKind::Nat) if *n < 0.into()))
    }

    fn element(&mut self, index: usize, ty: &Type) -> Option<Value> {
        let present = self.machine.sorts.get(ty)?.present.get(index)?;
        self.machine.sat.value(*present).then(|| {
            let size = self.domains.entry(ty.clone()).or_insert(1);
            *size = (*size).max(index + 1);
            Value::Element(index)
        })
    }

    fn table(&mut self, table: usize, ty: &Type) -> Option<Value> {
        let (machine, (from, to)) = (self.machine, ty.as_function()?);
        let mut entries = IndexMap::new();
        let counts = |row: &&Row| machine.sat.value(row.live) && machine.sat.value(row.is_first);
        for row in machine.inputs[table].rows.iter().filter(counts) {
            if let Some(argument) = self.value(row.argument, from)
                && !entries.contains_key(&argument)
            {
                entries.insert(argument, self.value(row.result, to)?);
            }
        }
        // Sets read best when they are finite. Elsewhere a result in use is the likeliest to fit.
        let default = match (machine.inputs[table].default, entries.last()) {
            (Some(default), _) => self.value(default, to)?,
            (_, Some((_, result))) if to.depth() > DEEPEST_SET || !to.uncurried().1.is_bool() => {
                result.clone()
            }
            _ => machine.theory.first_value(to, &mut |_| None)?,
        };
        Some(Value::function(entries.into_iter().filter(|it| it.1 != default).collect(), default))
    }

    fn holds(&mut self, lit: Lit) -> bool {
        let holds = self.machine.sat.value(lit);
        self.read.push(lit.negate_if(!holds));
        holds
    }
}
