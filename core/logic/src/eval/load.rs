//! From a model's values to lazy ones, checking that each belongs to its type.

use std::rc::Rc;

use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::Evaluator;
use super::runtime::{Answer, Code, Doubt, Env, Live, Thunk};
use crate::{Instance, SymbolId, Type, TypeKind, Value};

/// A longer table on an uninterpreted type gets an index.
const LONGEST_SCANNED: usize = 8;

/// The types on the way down to a value, outermost first, each with its knot if it is a loop.
type Path = Vec<(Type, Option<Thunk>)>;

impl Evaluator<'_> {
    /// What the model makes of an uninterpreted or unspecified symbol.
    pub(super) fn constant(&mut self, instance: &Instance) -> Answer<Live> {
        let key = (instance.clone(), Vec::new());
        if let Some(known) = self.shared.get(&key).cloned() {
            return self.force(&known);
        }
        if let Some(guess) = self.guessed(instance) {
            return guess;
        }
        let ty = self.theory.type_of(instance);
        let value = match self.model.constants.get(instance) {
            Some(value) => self.load(value, &ty)?,
            None => {
                let value = self.first_value(&ty)?;
                self.load(&value, &ty)?
            }
        };
        self.shared.insert(key, value.clone().into());
        Ok(value)
    }

    /// [`crate::Theory::first_value`], with subsets and quotients searched for a value.
    pub(super) fn first_value(&mut self, ty: &Type) -> Answer<Value> {
        let mut doubt = Doubt::TooMany(ty.clone());
        let theory = self.theory;
        let value = theory.first_value(ty, &mut |restricted| {
            let found = self.first(restricted, &mut |_, _| Ok(true));
            found.map_err(|why| doubt = why).ok().flatten()
        });
        value.ok_or(doubt)
    }

    pub(super) fn load(&mut self, value: &Value, ty: &Type) -> Answer<Live> {
        self.load_within(value, ty, &mut Path::new())
    }

    fn load_within(&mut self, value: &Value, ty: &Type, path: &mut Path) -> Answer<Live> {
        self.descend(|this| match (value, ty.kind()) {
            (Value::Bool(truth), TypeKind::Bool) => Ok(Live::Bool(*truth)),
            (Value::Int(number), TypeKind::Int) => Ok(Live::int(number.clone())),
            (Value::Int(number), TypeKind::Nat) if !number.is_negative() => {
                Ok(Live::int(number.clone()))
            }
            (Value::Rat(number), TypeKind::Rat) if !number.denom().is_zero() => {
                Ok(Live::Rat(Rc::new(number.reduced())))
            }
            (Value::Element(index), _)
                if this.theory.is_uninterpreted(ty) && *index < this.model.size_of(ty) =>
            {
                Ok(Live::Element(*index))
            }
            (Value::Data(constructor, fields), _) => {
                this.load_data(*constructor, fields, ty, None, path)
            }
            (Value::Loop(constructor, fields), _) => {
                let knot = Thunk::pending();
                this.knots.push(knot.clone());
                let data = this.load_data(*constructor, fields, ty, Some(knot.clone()), path);
                knot.set(data.clone());
                data
            }
            (Value::Function(table), TypeKind::Function(from, to)) => {
                let mut entries = Vec::with_capacity(table.entries.len());
                for (argument, result) in &table.entries {
                    entries.push((
                        this.load(argument, from)?.into(),
                        this.load_part(result, to, path)?,
                    ));
                }
                let default = this.load_part(&table.default, to, path)?;
                let closed = path.iter().all(|(_, knot)| knot.is_none());
                let stored = closed.then(|| value.clone());
                let mut by_element = FxHashMap::default();
                if entries.len() > LONGEST_SCANNED {
                    for ((argument, _), (_, result)) in table.entries.iter().zip(&entries) {
                        if let Value::Element(element) = argument {
                            by_element.entry(*element).or_insert_with(|| Thunk::clone(result));
                        }
                    }
                }
                Ok(Live::function(ty.clone(), Code::Table { entries, default, by_element, stored }))
            }
            _ => Err(this.not_of_type(ty)),
        })
    }

    fn load_data(
        &mut self,
        constructor: SymbolId,
        fields: &[Value],
        ty: &Type,
        knot: Option<Thunk>,
        path: &mut Path,
    ) -> Answer<Live> {
        if !self.theory.constructors(ty).contains(&constructor) {
            return Err(self.not_of_type(ty));
        }
        let types = self.theory.fields(constructor, ty);
        if types.len() != fields.len() {
            return Err(self.not_of_type(ty));
        }
        path.push((ty.clone(), knot));
        let fields =
            std::iter::zip(fields, &types).map(|(field, ty)| self.load_part(field, ty, path));
        let data = Live::data(constructor, ty.clone(), fields.collect::<Answer<_>>()?);
        path.pop();
        if self.is_admissible(&data)? { Ok(data) } else { Err(self.not_of_type(ty)) }
    }

    /// A field or a function's result, which may point back to an enclosing loop.
    fn load_part(&mut self, value: &Value, ty: &Type, path: &mut Path) -> Answer<Thunk> {
        let Value::Back(loops) = value else {
            return self.load_within(value, ty, path).map(Thunk::from);
        };
        let knots = path.iter().enumerate().rev().filter_map(|(at, it)| Some((at, it.1.as_ref()?)));
        let (start, knot) = { knots }.nth(*loops).ok_or_else(|| self.not_of_type(ty))?;
        let cycle: Vec<Type> = path[start..].iter().map(|(ty, _)| ty.clone()).collect();
        if cycle[0] == *ty && self.theory.may_cycle(&cycle) {
            Ok(knot.clone())
        } else {
            Err(self.not_of_type(ty))
        }
    }

    /// Whether a constructed value exists: a subset or quotient type does not take every field.
    pub(super) fn is_admissible(&mut self, value: &Live) -> Answer<bool> {
        let Live::Data(data) = value else { return Ok(true) };
        if let Some(members) = self.theory.subset_members(&data.ty) {
            self.holds(&Env::default().delay(&members), &data.fields)
        } else if let Some(same) = self.theory.quotient_relation(&data.ty) {
            self.holds(
                &Env::default().delay(&same),
                &[data.fields[0].clone(), data.fields[0].clone()],
            )
        } else {
            Ok(true)
        }
    }

    fn not_of_type(&self, ty: &Type) -> Doubt {
        let name = self.theory.show_type(ty);
        Doubt::Malformed(format!("a value in the model does not belong to {name}").into())
    }
}
