//! What a witness calls a problem's types and unknowns. None of this may change.

use cavil_logic::{Footprint, Instance, Meaning, Model, Problem, Theory, Type, TypeKind};
use cavil_sat::deep;
use indexmap::IndexSet;

/// The types and symbols that a witness may mention. Namesakes are told apart by their order here.
pub(super) struct Vocabulary {
    pub types: IndexSet<Type>,
    pub constants: Vec<Instance>,
    pub unspecified: Vec<Instance>,
}

impl Vocabulary {
    /// What the problem uses, and then if asked for what it only declares.
    pub fn new(problem: &Problem, footprint: &Footprint, has_unused: bool) -> Self {
        let theory = &*problem.theory;
        let mut used: IndexSet<Instance> = footprint.unknowns(theory).cloned().collect();
        used.sort_by_key(|it| it.symbol);
        let declared = theory.symbols().take_while(|_| has_unused).filter(|&it| {
            matches!(theory[it].meaning, Meaning::Uninterpreted)
                && theory[it].type_parameters.is_empty()
        });
        used.extend(declared.map(|symbol| Instance { symbol, types: Vec::new() }));
        let (constants, unspecified) = used
            .into_iter()
            .partition(|it| matches!(theory[it.symbol].meaning, Meaning::Uninterpreted));

        let mut types = footprint.types.clone();
        types.sort_by_key(|ty| match ty.kind() {
            TypeKind::Named(id, _) => Some(*id),
            _ => None,
        });
        let declared = theory
            .types()
            .take_while(|_| has_unused)
            .filter(|&it| theory[it].parameters.is_empty());
        types.extend(declared.map(|id| Type::named(id, Vec::new())));
        Self { types: types.into_iter().collect(), constants, unspecified }
    }

    /// The sizes in `model` of the types that the problem uses.
    pub fn domains<'a>(
        &'a self,
        theory: &'a Theory,
        footprint: &'a Footprint,
        model: &'a Model,
    ) -> impl Iterator<Item = (&'a Type, usize)> {
        let used = self.types.iter().filter(|ty| footprint.types.contains(*ty));
        used.filter(|ty| theory.is_uninterpreted(ty)).map(|ty| (ty, model.size_of(ty)))
    }
}

/// The type with brackets around every part that has parts, as in `(List a) -> (Nat -> Bool)`.
pub(super) fn type_name(theory: &Theory, ty: &Type) -> String {
    let mut name = String::new();
    write_type(theory, ty, &mut name);
    name
}

fn write_type(theory: &Theory, ty: &Type, name: &mut String) {
    name.push_str(match ty.kind() {
        TypeKind::Bool => "Bool",
        TypeKind::Nat => "Nat",
        TypeKind::Int => "Int",
        TypeKind::Rat => "Rat",
        TypeKind::Variable(name) => name,
        TypeKind::Function(..) => "",
        TypeKind::Named(id, _) => &theory[*id].name,
    });
    for (at, part) in ty.parts().enumerate() {
        let before = if ty.as_function().is_some() { ["", " -> "][at] } else { " " };
        let [open, close] = if part.parts().next().is_some() { ["(", ")"] } else { ["", ""] };
        name.extend([before, open]);
        deep(|| write_type(theory, part, name));
        name.push_str(close);
    }
}

/// The name and the type arguments of a symbol.
pub(super) fn symbol_name(theory: &Theory, instance: &Instance) -> (String, Vec<String>) {
    let types = instance.types.iter().map(|ty| type_name(theory, ty));
    (theory[instance.symbol].name.to_string(), types.collect())
}
