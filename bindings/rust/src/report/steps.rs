//! Values as flat lists of steps for a stack machine, which Python and the drawing run. Nothing
//! then recurses on their side, however deep the value.

use cavil_formats::cav::Printer;
use cavil_logic::{Notation, SymbolId, Theory, Type, Value};
use cavil_sat::deep;
use num_bigint::BigInt;
use serde_json::{Value as Json, json};

struct Writer<'a> {
    theory: &'a Theory,
    printer: &'a Printer<'a>,
    steps: Vec<Json>,
}

/// The steps that make a value.
pub fn steps(theory: &Theory, printer: &Printer, value: &Value, ty: &Type) -> Json {
    let mut writer = Writer { theory, printer, steps: Vec::new() };
    writer.value(value, ty);
    writer.steps.into()
}

/// Whether a set inside the value is given by what it lacks.
pub(super) fn has_cofinite_set(value: &Value) -> bool {
    deep(|| match value {
        Value::Data(_, fields) | Value::Loop(_, fields) => fields.iter().any(has_cofinite_set),
        Value::Function(table) => {
            let mut parts =
                table.entries.iter().flat_map(|it| [&it.0, &it.1]).chain([&table.default]);
            table.default == Value::Bool(true) || parts.any(has_cofinite_set)
        }
        _ => false,
    })
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) {
        let step = deep(|| match value {
            Value::Bool(truth) => json!(truth),
            Value::Int(number) => integer(number),
            Value::Rat(number) => {
                self.steps.extend([number.numer(), number.denom()].map(integer));
                json!(["fraction"])
            }
            Value::Element(index) => {
                json!([
                    "element",
                    self.theory.show_type(ty),
                    index,
                    self.printer.element(ty, *index)
                ])
            }
            Value::Data(constructor, fields) => self.data(*constructor, fields, ty),
            Value::Loop(constructor, fields) => {
                self.steps.push(json!(["open", &*self.theory[*constructor].name]));
                self.fields(*constructor, fields, ty);
                json!(["close", fields.len()])
            }
            Value::Back(outer) => json!(["back", outer]),
            Value::Function(table) => {
                let (from, to) = ty.as_function().unwrap_or((ty, ty));
                for (argument, result) in &table.entries {
                    self.value(argument, from);
                    self.value(result, to);
                }
                self.value(&table.default, to);
                json!(["function", 2 * table.entries.len() + 1])
            }
        });
        self.steps.push(step);
    }

    fn fields(&mut self, constructor: SymbolId, fields: &[Value], ty: &Type) {
        let types = self.theory.fields(constructor, ty);
        std::iter::zip(fields, &types).for_each(|(field, ty)| self.value(field, ty));
    }

    fn data(&mut self, constructor: SymbolId, mut fields: &[Value], ty: &Type) -> Json {
        let (theory, mut ty, mut count) = (self.theory, ty.clone(), 0);
        let declaration =
            &theory[theory[constructor].constructor().expect("it builds data").datatype];
        let name = match declaration.notation {
            Notation::List => "list",
            Notation::Tuple => "tuple",
            _ => {
                self.fields(constructor, fields, &ty);
                let labels = Vec::from_iter(declaration.labels.iter().map(|it| &**it));
                return json!(["data", fields.len(), &*theory[constructor].name, labels]);
            }
        };
        // The last field continues a list, and a tuple too if it is one.
        while let Some((last, earlier)) = fields.split_last() {
            let mut types = theory.fields(constructor, &ty);
            std::iter::zip(earlier, &types).for_each(|(field, ty)| self.value(field, ty));
            (count, ty) = (count + earlier.len(), types.remove(earlier.len()));
            fields = match last {
                Value::Data(inner, more) if declaration.constructors.contains(inner) => more,
                _ => {
                    self.value(last, &ty);
                    count += 1;
                    &[]
                }
            };
        }
        json!([name, count])
    }
}

/// Python refuses to read a very long decimal numeral.
fn integer(number: &BigInt) -> Json {
    i64::try_from(number).map_or_else(|_| json!(["integer", number.to_str_radix(16)]), Json::from)
}
