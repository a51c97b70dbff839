//! Writes a model in FOF if it speaks only of individuals, and otherwise in TFF or THF.

use cavil_logic::{
    Cardinalities, Cardinality, Flavour, Instance, Meaning, Model, Notation, Problem, Substitution,
    SymbolId, Theory, Type, TypeKind, Value,
};
use indexmap::{IndexMap, IndexSet};

use super::names::{Names, generic, is_individual, untyped_shape};
use crate::tptp::spelling::{self, is_literal};
use crate::tptp::syntax::Language;

/// A model as annotated formulas.
pub struct Shown {
    /// The formulas, each with its line ending.
    pub text: String,
    /// Whether every type that they speak of has finitely many values.
    pub is_finite: bool,
}

pub(super) struct Writer<'a> {
    pub theory: &'a Theory,
    pub names: Names,
    pub language: Language,
    pub elements: IndexMap<Type, Vec<String>>,
    pub text: String,
    formulas: usize,
}

/// The model, unless it has a value that TPTP cannot write: cyclic, or of a typedef or quotient.
pub fn show_model(problem: &Problem, model: &Model) -> Option<Shown> {
    let (theory, variables) = (&*problem.theory, &problem.conjecture.variables);
    let (mut constants, mut choices) = (Vec::new(), Vec::new());
    for (instance, value) in &model.constants {
        let is_declared = matches!(theory[instance.symbol].meaning, Meaning::Uninterpreted);
        if is_declared { &mut constants } else { &mut choices }.push((instance, value));
    }
    let own = constants.iter().map(|(it, _)| theory.type_of(it));
    let own: Vec<Type> = own.chain(variables.iter().map(|it| it.ty().clone())).collect();
    let given = constants.iter().flat_map(|(it, _)| &it.types);
    let types = reached(theory, model.domains.keys().chain(given).chain(&own))?;
    let is_untyped = own.iter().all(|ty| untyped_shape(theory, ty).is_some())
        && model.domains.keys().all(|ty| is_individual(theory, ty))
        && constants.iter().all(|(it, _)| it.types.is_empty());
    let is_higher = |ty: &Type| match ty.as_function() {
        Some((from, _)) => from.as_function().is_some(),
        None => ty.parts().chain(&theory.components(ty)).any(|it| it.as_function().is_some()),
    };
    let language = match types.iter().any(is_higher) {
        _ if is_untyped => Language::Fof,
        false => Language::Tff,
        true => Language::Thf,
    };
    let (names, elements, text) = (Names::new(problem), IndexMap::new(), String::new());
    let mut writer = Writer { theory, names, language, elements, text, formulas: 0 };
    writer.declare_types(&types);
    for ty in types.iter().filter(|ty| theory.is_uninterpreted(ty)) {
        writer.domain(ty, model);
    }
    let mut declared = IndexSet::new();
    for (instance, value) in
        constants.into_iter().filter(|(it, _)| !is_literal(&theory[it.symbol].name))
    {
        if declared.insert(instance.symbol) {
            writer.declare_symbol(instance.symbol, "type");
        }
        let name = writer.names.symbols[&instance.symbol].clone();
        writer.mapping(&name, &instance.types, &theory.type_of(instance), value)?;
    }
    for ((variable, value), name) in
        variables.iter().zip(&model.variables).zip(writer.names.variables.clone())
    {
        writer.declare("type", &name, &writer.ty(variable.ty()));
        writer.mapping(&name, &[], variable.ty(), value)?;
    }
    choices.into_iter().for_each(|(instance, value)| writer.choice(instance, value));
    // A function type is finite if its parts are, and they are among the types.
    let mut basic = types.iter().filter(|ty| ty.as_function().is_none());
    let mut cardinalities = Cardinalities::default();
    let is_finite =
        basic.all(|ty| matches!(cardinalities.of(theory, ty, &|_| 2), Cardinality::Finite(_)));
    Some(Shown { text: writer.text, is_finite })
}

/// The types and all those inside them, if TPTP can write them.
fn reached<'t>(theory: &Theory, types: impl Iterator<Item = &'t Type>) -> Option<IndexSet<Type>> {
    const DEEPEST: usize = 64;
    let (mut found, mut next): (IndexSet<Type>, _) = (types.cloned().collect(), 0);
    let deepest = found.iter().map(Type::depth).max().unwrap_or(0) + DEEPEST;
    while let Some(ty) = found.get_index(next).cloned() {
        if theory.is_restricted(&ty) || ty.depth() > deepest {
            return None;
        }
        found.extend(ty.parts().cloned().chain(theory.components(&ty)));
        next += 1;
    }
    Some(found)
}

impl Writer<'_> {
    fn statement(&mut self, stem: &str, role: &str, formula: &str) {
        let keyword = match self.language {
            Language::Fof => "fof",
            Language::Thf => "thf",
            _ => "tff",
        };
        self.formulas += 1;
        let gap = if formula.contains('\n') { "\n    " } else { " " };
        self.text += &format!("{keyword}({stem}_{}, {role},{gap}{formula}).\n", self.formulas);
    }

    fn declare(&mut self, role: &str, name: &str, ty: &str) {
        if self.language != Language::Fof {
            self.statement("type", role, &format!("{name}: {ty}"));
        }
    }

    pub fn ty(&self, ty: &Type) -> String {
        let name = |ty: &Type| match (self.names.of_type(self.theory, ty), ty.kind()) {
            (Some(name), _) => name.clone(),
            (None, _) => self.theory.show_type(ty).replace('\0', ""),
        };
        spelling::ty(self.theory, ty, self.language == Language::Thf, &name)
    }

    fn declare_types(&mut self, types: &IndexSet<Type>) {
        let (theory, mut constructors) = (self.theory, Vec::new());
        let heads =
            types.iter().filter(|ty| !is_individual(theory, ty)).filter_map(|ty| match ty.kind() {
                TypeKind::Named(id, _) if theory[*id].notation != Notation::Tuple => {
                    Some(generic(theory, *id))
                }
                TypeKind::Variable(_) => Some(ty.clone()),
                _ => None,
            });
        for ty in heads.collect::<IndexSet<Type>>() {
            let role = match theory.declaration(&ty).map(|it| &it.flavour) {
                Some(Flavour::Data) => "type-datatype",
                Some(Flavour::Codata) => "type-codatatype",
                _ => "type",
            };
            let kind = Type::curried(ty.parts().map(|_| Type::bool()), Type::bool());
            let (name, kind) =
                (self.names.types.get(&ty).cloned(), self.ty(&kind).replace("$o", "$tType"));
            self.declare(role, &name.unwrap_or_else(|| self.ty(&ty)), &kind);
            constructors.extend(theory.constructors(&ty).iter().map(|&it| (it, role)));
        }
        for (constructor, role) in constructors {
            self.declare_symbol(constructor, &format!("{role}_constructor"));
        }
    }

    fn declare_symbol(&mut self, id: SymbolId, role: &str) {
        let (symbol, name) = (&self.theory[id], self.names.symbols[&id].clone());
        let written: Vec<String> =
            (1..=symbol.type_parameters.len()).map(|at| format!("T{at}")).collect();
        // The mark keeps a parameter apart from a type variable of the conjecture.
        let marked: Vec<Type> =
            written.iter().map(|it| Type::variable(format!("\0{it}"))).collect();
        let mut ty =
            self.ty(&symbol.ty.substitute(&Substitution::new(&symbol.type_parameters, &marked)));
        if !written.is_empty() {
            ty = format!("!>[{}: $tType]: ({ty})", written.join(": $tType, "));
        }
        self.declare(role, &name, &ty);
    }

    /// Names the elements of a type, and says that it has no others. A distinct object of the
    /// problem is its own element.
    fn domain(&mut self, ty: &Type, model: &Model) {
        let (theory, shown) = (self.theory, self.ty(ty));
        let mut objects = vec![None; model.size_of(ty)];
        for (instance, value) in &model.constants {
            let symbol = &theory[instance.symbol];
            if let Value::Element(index) = value
                && symbol.ty == *ty
                && is_literal(&symbol.name)
                && let Some(object) = objects.get_mut(*index)
            {
                *object = self.names.symbols.get(&instance.symbol).cloned();
            }
        }
        let stem: String = shown.chars().filter(char::is_ascii_alphanumeric).collect();
        let mut elements = Vec::new();
        for (number, object) in (1..).zip(objects) {
            let name = object.unwrap_or_else(|| match self.language {
                Language::Fof => self.names.fresh(&format!("\"{number}\"")),
                _ => self.names.fresh(&format!("d_{stem}_{number}")),
            });
            self.declare("type", &name, &shown);
            elements.push(name);
        }
        let cases: Vec<String> = elements.iter().map(|it| self.equation("X", "=", it)).collect();
        let mut parts = vec![format!("! [{}] : ({})", self.binding("X", ty), cases.join(" | "))];
        if self.language != Language::Fof && elements.len() > 1 {
            parts.push(self.applied("$distinct", &elements));
        }
        self.conjunction("domain", "fi_domain", &parts);
        self.elements.insert(ty.clone(), elements);
    }

    fn mapping(&mut self, name: &str, types: &[Type], ty: &Type, value: &Value) -> Option<()> {
        let rows = self.rows(name, types, ty, value)?;
        match ty.uncurried().1.is_bool() {
            true => self.conjunction("predicate", "fi_predicates", &rows),
            false => self.conjunction("function", "fi_functors", &rows),
        }
        Some(())
    }

    /// A comment with the values that the model has chosen where a definition gives none.
    fn choice(&mut self, instance: &Instance, value: &Value) {
        let name = self.theory[instance.symbol].name.replace(char::is_control, " ");
        let rows = self.rows(&name, &instance.types, &self.theory.type_of(instance), value);
        for row in rows.into_iter().flatten() {
            self.text += &format!("% Where it is unspecified: {row}\n");
        }
    }

    fn conjunction(&mut self, stem: &str, untyped_role: &str, parts: &[String]) {
        let role = if self.language == Language::Fof { untyped_role } else { "interpretation" };
        match parts {
            [only] => self.statement(stem, role, only),
            _ => self.statement(stem, role, &format!("( {} )", parts.join("\n    & "))),
        }
    }
}
