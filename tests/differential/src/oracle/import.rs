//! Cavil's values as the oracle's.

use cavil_logic::{Meaning, Theory, Type, TypeKind, Value as Theirs};
use num_traits::ToPrimitive;

use super::Oracle;
use super::value::{Answer, Code, Doubt, Number, Value};
use crate::syntax::{Datatype, Ty};

impl<'a> Oracle<'a> {
    /// What the given model makes of a variable or a declared constant.
    pub(super) fn given_value(&self, name: &str, ty: &Ty) -> Option<&'a Theirs> {
        let (problem, model) = self.given?;
        let theory = &*problem.theory;
        let mut variables = problem.conjecture.variables.iter().zip(&model.variables);
        let variable = variables.find(|it| &**it.0.name() == name).map(|it| it.1);
        let constant = model.constants.iter().find(|(instance, _)| {
            let symbol = &theory[instance.symbol];
            &*symbol.name == name
                && matches!(symbol.meaning, Meaning::Uninterpreted)
                && (instance.types.is_empty() || is_same(theory, &theory.type_of(instance), ty))
        });
        variable.or(constant.map(|it| it.1))
    }

    /// `loops` has the knots of the enclosing loops.
    pub(super) fn import(
        &mut self,
        value: &Theirs,
        ty: &Ty,
        loops: &mut Vec<usize>,
    ) -> Answer<Value> {
        let small = |number: Option<i128>| {
            number.filter(|it| it.unsigned_abs() < 1 << 100).ok_or(Doubt::Unknown)
        };
        self.descend(|this| match value {
            Theirs::Bool(truth) => Ok(Value::Bool(*truth)),
            Theirs::Int(number) => small(number.to_i128()).map(Value::integer),
            Theirs::Rat(it) => Ok(Value::Number(Number::new(
                small(it.numer().to_i128())?,
                small(it.denom().to_i128())?,
            ))),
            Theirs::Element(index) => Ok(Value::integer(*index as i128)),
            Theirs::Back(count) => Ok(Value::Knot(loops[loops.len() - 1 - count])),
            Theirs::Function(table) => {
                let (from, to) = ty.as_function().ok_or(Doubt::Unknown)?;
                let mut entries = Vec::new();
                for (argument, result) in &table.entries {
                    entries.push((
                        this.import(argument, &from, loops)?,
                        this.import(result, &to, loops)?,
                    ));
                }
                let otherwise = this.import(&table.default, &to, loops)?;
                Ok(Value::function(&from, Code::Table(entries, otherwise)))
            }
            Theirs::Data(..) => this.import_data(value, ty, loops),
            Theirs::Loop(..) => {
                let knot = this.new_knot();
                loops.push(knot);
                this.knots[knot] = Some(this.import_data(value, ty, loops)?);
                loops.pop();
                Ok(Value::Knot(knot))
            }
        })
    }

    fn import_data(&mut self, value: &Theirs, ty: &Ty, loops: &mut Vec<usize>) -> Answer<Value> {
        let (
            Some((problem, _)),
            Theirs::Data(constructor, fields) | Theirs::Loop(constructor, fields),
        ) = (self.given, value)
        else {
            return Err(Doubt::Unknown);
        };
        if let Some(restriction) = self.restriction(ty) {
            let base = self.import(&fields[0], restriction.base(), loops)?;
            return self.abstracted(restriction, &base)?.ok_or(Doubt::Impossible);
        }
        // An array, a finite set or a bit-vector has a constructor around it.
        let Some(datatype) = self.datatype(ty) else { return self.import(&fields[0], ty, loops) };
        let index = problem.theory[*constructor].constructor().ok_or(Doubt::Unknown)?.index;
        let constructor = &datatype.constructors[index];
        let fields = fields.iter().zip(Datatype::fields(constructor, ty));
        let fields = fields.map(|(field, ty)| self.import(field, &ty, loops));
        Ok(Value::data(constructor.name.clone(), fields.collect::<Answer<_>>()?))
    }
}

fn is_same(theory: &Theory, theirs: &Type, ours: &Ty) -> bool {
    let (name, arguments) = match theirs.kind() {
        TypeKind::Function(from, to) => ("->", vec![from.clone(), to.clone()]),
        TypeKind::Named(id, arguments) => (&*theory[*id].name, arguments.clone()),
        _ => return theory.show_type(theirs) == ours.name(),
    };
    name == ours.name()
        && arguments.iter().zip(ours.arguments()).all(|(a, b)| is_same(theory, a, b))
}
