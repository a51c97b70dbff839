//! Models as Nunchaku prints them, in the part of its notation that Isabelle and Chako parse.

use cavil_logic::{
    Choice, Instance, Meaning, Model, Problem, SymbolId, Theory, Type, TypeKind, Value, Var,
};
use cavil_sat::deep;
use rustc_hash::FxHashMap;

use super::elaborate::Builtin;

/// One of Nunchaku's output formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The default, which Isabelle reads.
    Plain,
    /// `-o sexp`, which Chako reads.
    Sexp,
}

/// A model, with what was learnt while it was confirmed.
pub struct Findings<'a> {
    /// The model.
    pub model: &'a Model,
    /// The values that settle the goal's quantifiers, outermost first.
    pub skolems: Vec<(&'a Var, &'a Value)>,
    /// The values chosen where a definition gives none.
    pub choices: &'a [Choice],
}

/// The whole answer `SAT`, but for the line that names the back end.
pub fn show_model(problem: &Problem, findings: &Findings, style: Style) -> String {
    let (theory, Findings { model, skolems, choices }) = (&*problem.theory, findings);
    let latest = theory.symbols().filter(|&it| !matches!(theory[it].meaning, Meaning::Unspecified));
    let latest: FxHashMap<&str, SymbolId> = latest.map(|it| (&*theory[it].name, it)).collect();
    let mut printer =
        Printer { theory, style, latest, text: String::new(), bound: Vec::new(), count: 0 };
    printer.write("SAT: {", "(SAT\n (");
    for (ty, &size) in &model.domains {
        let elements: Vec<String> = (0..size).map(|index| printer.element(ty, index)).collect();
        let (name, listed) = (printer.ty(ty), [", ", " "].map(|it| elements.join(it)));
        printer.start_entry();
        printer.write(
            &format!("type {name} := {{{}}}.", listed[0]),
            &format!("(type {name} ({}))", listed[1]),
        );
    }
    for (instance, value) in &model.constants {
        // A later definition may hide a `val`.
        if printer.latest.get(&*theory[instance.symbol].name) == Some(&instance.symbol) {
            printer.val(&theory.type_of(instance), value, |it| it.constant(instance));
        }
    }
    for (variable, value) in skolems {
        let (name, ty) =
            (printer.name(variable.name().trim_end_matches('\'')), printer.ty(variable.ty()));
        printer.val(variable.ty(), value, |it| {
            let plain = format!("_witness_of (exists ({name}:{ty}). ?__0)");
            it.write(&plain, &format!("(_witness_of (exists (({name} {ty})) ?__))"));
        });
    }
    // Only Isabelle takes an application here, and it has other notations for the predefined names.
    for choice in choices.iter().filter(|_| style == Style::Plain) {
        let (Choice { function, arguments, result }, (types, ty)) = (choice, choice.types(theory));
        if !Builtin::is_predefined(&theory[function.symbol].name) {
            printer.val(&ty, result, |it| {
                it.constant(function);
                it.arguments(&types, arguments);
            });
        }
    }
    printer.write("\n}", "))");
    printer.text
}

/// The type as it is written in `.nun`.
pub(super) fn show_type(theory: &Theory, ty: &Type) -> String {
    let (latest, text, bound) = Default::default();
    Printer { theory, style: Style::Plain, latest, text, bound, count: 0 }.ty(ty)
}

struct Printer<'a> {
    theory: &'a Theory,
    style: Style,
    /// What each name stands for at the end of the input.
    latest: FxHashMap<&'a str, SymbolId>,
    text: String,
    /// The variable of each enclosing cyclic value.
    bound: Vec<String>,
    /// How many variables the current entry has bound.
    count: usize,
}

impl Printer<'_> {
    fn write(&mut self, plain: &str, sexp: &str) {
        self.text += if self.style == Style::Plain { plain } else { sexp };
    }

    /// Chako allows no blank after an opening bracket.
    fn start_entry(&mut self) {
        self.text += if self.text.ends_with('(') { "" } else { "\n  " };
        self.count = 0;
    }

    fn val(&mut self, ty: &Type, value: &Value, subject: impl FnOnce(&mut Self)) {
        self.start_entry();
        self.write("val ", "(val ");
        subject(self);
        self.write(" := ", " ");
        self.value(ty, value, false);
        self.write(".", ")");
    }

    /// Only names from other formats than `.nun` need quotes.
    fn name(&self, name: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
        match self.style == Style::Plain || name.chars().all(is_plain) {
            true => name.replace(char::is_control, " "),
            false => format!("|{}|", name.replace(|c: char| c == '|' || c.is_control(), " ")),
        }
    }

    fn element(&self, ty: &Type, index: impl std::fmt::Display) -> String {
        let name = show_type(self.theory, ty).replace("->", "to").replace(['(', ')'], "");
        self.name(&format!("${}_{index}", name.replace(' ', "_")))
    }

    fn ty(&self, ty: &Type) -> String {
        let parts = ty.parts().map(|part| deep(|| self.ty(part)));
        let operands = ty.parts().map(|part| deep(|| self.operand_type(part)));
        match (ty.kind(), self.style) {
            (TypeKind::Bool, _) => "prop".into(),
            (TypeKind::Function(from, to), Style::Plain) => {
                let from = deep(|| {
                    if from.as_function().is_some() {
                        self.operand_type(from)
                    } else {
                        self.ty(from)
                    }
                });
                format!("{from} -> {}", deep(|| self.ty(to)))
            }
            (TypeKind::Function(..), Style::Sexp) => {
                format!("(-> {})", parts.collect::<Vec<_>>().join(" "))
            }
            (TypeKind::Named(id, arguments), _) => {
                let words: Vec<String> =
                    [self.name(&self.theory[*id].name)].into_iter().chain(operands).collect();
                match self.style == Style::Sexp && !arguments.is_empty() {
                    true => format!("({})", words.join(" ")),
                    false => words.join(" "),
                }
            }
            _ => self.name(&self.theory.show_type(ty)),
        }
    }

    fn operand_type(&self, ty: &Type) -> String {
        match self.style == Style::Plain && ty.parts().next().is_some() {
            true => format!("({})", self.ty(ty)),
            false => self.ty(ty),
        }
    }

    fn constant(&mut self, instance: &Instance) {
        let is_polymorphic = !instance.types.is_empty();
        self.write("", if is_polymorphic { "(" } else { "" });
        self.head(instance.symbol, &instance.types);
        self.write("", if is_polymorphic { ")" } else { "" });
    }

    fn head(&mut self, symbol: SymbolId, types: &[Type]) {
        self.write(if types.is_empty() { "" } else { "@" }, "");
        self.text += &self.name(&self.theory[symbol].name);
        for ty in types {
            self.text += &format!(" {}", self.operand_type(ty));
        }
    }

    fn arguments(&mut self, types: &[Type], values: &[Value]) {
        for (ty, value) in types.iter().zip(values) {
            self.text.push(' ');
            self.value(ty, value, true);
        }
    }

    /// A name that the input does not have. Nunchaku's own have a `/`, which Chako cannot read.
    fn fresh(&mut self) -> String {
        let mut name = format!("v_{}", self.count);
        self.count += 1;
        while self.latest.contains_key(&*name) {
            name.push('_');
        }
        if self.style == Style::Plain { format!("{name}/{}", self.count) } else { name }
    }

    fn value(&mut self, ty: &Type, value: &Value, is_operand: bool) {
        let atom = match value {
            Value::Bool(truth) => truth.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Rat(number) => self.name(&number.to_string()),
            Value::Element(index) => self.element(ty, index),
            Value::Back(loops) => self.bound.iter().rev().nth(*loops).cloned().unwrap_or_default(),
            // An `[infinite]` type is a copy of the numbers, under its own name.
            Value::Data(constructor, fields)
                if let [Value::Int(index)] = &fields[..]
                    && self
                        .theory
                        .declaration(ty)
                        .is_some_and(|it| it.name == self.theory[*constructor].name) =>
            {
                self.element(ty, index)
            }
            Value::Data(constructor, fields)
                if fields.is_empty() && ty.parts().next().is_none() =>
            {
                self.name(&self.theory[*constructor].name)
            }
            _ => {
                self.write(if is_operand { "(" } else { "" }, "(");
                deep(|| self.compound(ty, value));
                return self.write(if is_operand { ")" } else { "" }, ")");
            }
        };
        self.text += &atom;
    }

    /// A value with parts, without the brackets around it.
    fn compound(&mut self, ty: &Type, value: &Value) {
        match (value, ty.as_function()) {
            (Value::Data(constructor, fields), _) => {
                self.head(*constructor, &ty.parts().cloned().collect::<Vec<_>>());
                self.arguments(&self.theory.fields(*constructor, ty), fields);
            }
            (Value::Loop(constructor, fields), _) => {
                let itself = self.binder("mu", ty);
                self.bound.push(itself);
                self.value(ty, &Value::Data(*constructor, fields.clone()), false);
                self.bound.pop();
            }
            (Value::Function(table), Some((from, to))) => {
                let parameter = self.binder("fun", from);
                let entries = table.entries.iter();
                for (argument, result) in entries.clone() {
                    self.write(&format!("if {parameter} = "), &format!("(if (= {parameter} "));
                    self.value(from, argument, true);
                    self.write(" then ", ") ");
                    self.value(to, result, true);
                    self.write(" else ", " ");
                }
                self.value(to, &table.default, false);
                entries.for_each(|_| self.write("", ")"));
            }
            _ => {}
        }
    }

    fn binder(&mut self, keyword: &str, ty: &Type) -> String {
        let (name, ty) = (self.fresh(), self.ty(ty));
        self.write(&format!("{keyword} ({name}:{ty}). "), &format!("{keyword} (({name} {ty})) "));
        name
    }
}
