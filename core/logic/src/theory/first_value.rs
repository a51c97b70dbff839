//! The first value of each type, which a model uses wherever it says nothing.

use cavil_sat::deep;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::descent::Descent;
use super::{Family, Flavour, Theory, TypeId};
use crate::{Type, TypeKind, Value};

/// Finds a value of a subset or quotient type, which takes evaluation.
type Finder<'a> = dyn FnMut(&Type) -> Option<Value> + 'a;

struct Builder<'a, 'f> {
    theory: &'a Theory,
    restricted: &'a mut Finder<'f>,
    /// The types of the values around the one being built, each of which counts as a loop.
    descent: Descent,
    built: FxHashMap<Type, Value>,
    /// Set if it only matters whether the datatypes of this group have a value.
    in_question: Option<TypeId>,
}

impl Theory {
    /// A fixed small value of `ty`, if one can be found. `restricted` is asked for the values of
    /// subset and quotient types.
    #[doc(hidden)]
    pub fn first_value(&self, ty: &Type, restricted: &mut Finder) -> Option<Value> {
        Builder::new(self, restricted).value(ty)
    }

    /// A datatype of `group` that has no finite value, if there is one. Those of other groups
    /// are taken to have one.
    #[doc(hidden)]
    pub fn empty_datatype(&self, group: &[TypeId]) -> Option<TypeId> {
        let stand_in = &mut |_: &Type| Some(Value::Element(0));
        let mut builder = Builder::new(self, stand_in);
        group.iter().copied().find(|&id| {
            let parameters = self[id].parameters.iter().cloned().map(Type::variable);
            let ty = Type::named(id, parameters.collect());
            builder.in_question = Some(self[id].first_of_group);
            !self.is_codata(&ty) && builder.value(&ty).is_none()
        })
    }
}

impl<'a, 'f> Builder<'a, 'f> {
    fn new(theory: &'a Theory, restricted: &'a mut Finder<'f>) -> Self {
        let (descent, built) = Default::default();
        Self { theory, restricted, descent, built, in_question: None }
    }

    fn value(&mut self, ty: &Type) -> Option<Value> {
        let theory = self.theory;
        match ty.kind() {
            TypeKind::Bool => return Some(Value::Bool(false)),
            TypeKind::Nat | TypeKind::Int => return Some(Value::int(0)),
            TypeKind::Rat => return Some(Value::Rat(Zero::zero())),
            TypeKind::Function(_, to) => {
                return Some(Value::function(Vec::new(), deep(|| self.value(to))?));
            }
            _ if theory.is_uninterpreted(ty) || self.is_out_of_question(ty) => {
                return Some(Value::Element(0));
            }
            // The first integer is a word, and the first set is finite.
            _ if matches!(theory.family(ty), Some(Family::Words(_) | Family::FiniteSets)) => {}
            _ if theory.is_restricted(ty) => return (self.restricted)(ty),
            _ if self.descent.keeps_growing(ty) => return None,
            _ => {}
        }
        if let Some(cycle) = self.descent.cycle(ty) {
            return theory.may_cycle(cycle).then_some(Value::Back(cycle.len() - 1));
        }
        self.built.get(ty).cloned().or_else(|| deep(|| self.constructed(ty)))
    }

    fn constructed(&mut self, ty: &Type) -> Option<Value> {
        let (theory, cuts) = (self.theory, self.descent.cuts);
        let mut constructors = theory.constructors(ty).to_vec();
        constructors.sort_by_key(|&it| theory[it].constructor().map(|it| it.fields.len()));
        self.descent.enter(ty);
        let found = constructors.into_iter().find_map(|constructor| {
            let fields = theory.fields(constructor, ty).into_iter().map(|it| self.value(&it));
            Some((constructor, fields.collect::<Option<Vec<Value>>>()?))
        });
        self.descent.leave();
        let (constructor, fields) = found?;
        if cuts != self.descent.cuts {
            return Some(Value::looping(constructor, fields));
        }
        let value = Value::data(constructor, fields);
        self.built.insert(ty.clone(), value.clone());
        Some(value)
    }

    fn is_out_of_question(&self, ty: &Type) -> bool {
        self.in_question.zip(self.theory.declaration(ty)).is_some_and(|(group, it)| {
            it.first_of_group != group
                && it.parameters.is_empty()
                && matches!(it.flavour, Flavour::Data | Flavour::Codata)
        })
    }
}
