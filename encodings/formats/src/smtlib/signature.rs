//! What the names of a script mean, and the theory that its declarations build.

use std::sync::Arc;

use cavil_logic::{Family, Instance, Name, Substitution, SymbolId, Term, Theory, Type, TypeId};
use rustc_hash::FxBuildHasher;

use super::refusal::Read;
use super::sexpr::Sexpr;
use super::theories;

/// A map whose copies share all that neither has changed.
type Map<K, V> = rpds::HashTrieMapSync<K, V, FxBuildHasher>;

/// The declarations in force. `push` saves a clone, which shares everything until it is changed.
#[derive(Clone, Default)]
pub(super) struct Signature(Arc<Tables>);

#[derive(Clone, Default)]
struct Tables {
    theory: Arc<Theory>,
    sorts: Map<Name, Sort>,
    /// Several functions may share a name if their sorts differ, as z3 and cvc5 allow.
    functions: Map<Name, Vec<SymbolId>>,
    /// The constructor of each selector, and the position of its field.
    selectors: Map<SymbolId, (SymbolId, usize)>,
    /// The symbols that theories define on first use.
    built_in: Map<Name, SymbolId>,
    /// The symbols that `:named` defines.
    labels: Vec<SymbolId>,
    families: Map<Family, TypeId>,
    /// What a script asserts by using one of these symbols.
    provisos: Map<SymbolId, Term>,
    /// The type parameters at which a definition orders values, as TIP allows.
    ordered: Map<SymbolId, Vec<Name>>,
}

/// A declared or defined sort: a type over its parameters.
#[derive(Clone)]
pub(super) struct Sort {
    pub parameters: Vec<Name>,
    pub body: Type,
}

impl Sort {
    pub fn at(&self, arguments: &[Type]) -> Type {
        self.body.substitute(&Substitution::new(&self.parameters, arguments))
    }
}

impl Signature {
    fn tables(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.0)
    }

    pub fn theory(&self) -> &Arc<Theory> {
        &self.0.theory
    }

    pub fn theory_mut(&mut self) -> &mut Theory {
        Arc::make_mut(&mut self.tables().theory)
    }

    pub fn sort(&self, name: &str) -> Option<&Sort> {
        self.0.sorts.get(name)
    }

    pub fn name_sort(&mut self, name: &Sexpr, sort: Sort) -> Read<()> {
        let text = name.symbol()?;
        if text == "Bool" || self.sort(text).is_some() {
            return Err(name.error(format!("the sort `{text}` is already declared")));
        }
        self.tables().sorts.insert_mut(text.into(), sort);
        Ok(())
    }

    pub fn functions(&self, name: &str) -> &[SymbolId] {
        self.0.functions.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn name_function(&mut self, name: &Sexpr, symbol: SymbolId) -> Read<()> {
        let (text, theory) = (name.symbol()?, self.theory());
        if theories::is_core(text) {
            return Err(name.error(format!("`{text}` is built in")).help("choose another name"));
        }
        if self.functions(text).iter().any(|&other| theory[other].ty == theory[symbol].ty) {
            let error = name.error(format!("`{text}` is already declared"));
            return Err(error.help("choose another name, or `pop` the earlier declaration"));
        }
        let namesakes = [self.functions(text), &[symbol]].concat();
        self.tables().functions.insert_mut(text.into(), namesakes);
        Ok(())
    }

    pub fn labels(&self) -> &[SymbolId] {
        &self.0.labels
    }

    pub fn add_label(&mut self, name: &Sexpr, symbol: SymbolId) -> Read<()> {
        self.name_function(name, symbol).map(|()| self.tables().labels.push(symbol))
    }

    /// Frees the names of all labels but the first `count`.
    pub fn keep_labels(&mut self, count: usize) {
        let tables = self.tables();
        for label in tables.labels.split_off(count) {
            if let Some(namesakes) = tables.functions.get_mut(&tables.theory[label].name) {
                namesakes.retain(|&it| it != label);
            }
        }
    }

    pub fn selector(&self, symbol: SymbolId) -> Option<(SymbolId, usize)> {
        self.0.selectors.get(&symbol).copied()
    }

    pub fn add_selector(&mut self, symbol: SymbolId, constructor: SymbolId, field: usize) {
        self.tables().selectors.insert_mut(symbol, (constructor, field));
    }

    /// A theory's own symbol, if it has been needed before.
    pub fn built_in(&self, name: &str) -> Option<SymbolId> {
        self.0.built_in.get(name).copied()
    }

    pub fn add_built_in(&mut self, name: &str, symbol: SymbolId) {
        self.tables().built_in.insert_mut(name.into(), symbol);
    }

    /// A theory's own sort.
    pub fn family(&mut self, family: Family, arguments: Vec<Type>) -> Type {
        let id = self.0.families.get(&family).copied().unwrap_or_else(|| {
            let id = self.theory_mut().define_family(family);
            self.tables().families.insert_mut(family, id);
            id
        });
        Type::named(id, arguments)
    }

    pub fn proviso(&self, symbol: SymbolId) -> Option<&Term> {
        self.0.provisos.get(&symbol)
    }

    pub fn has_provisos(&self) -> bool {
        !self.0.provisos.is_empty()
    }

    pub fn add_proviso(&mut self, symbol: SymbolId, formula: Term) {
        self.tables().provisos.insert_mut(symbol, formula);
    }

    /// The type arguments of an instance whose values its definition orders.
    pub fn ordered_arguments(&self, instance: &Instance) -> Vec<Type> {
        let Some(parameters) = self.0.ordered.get(&instance.symbol) else { return Vec::new() };
        let arguments = self.theory().substitution(instance);
        parameters.iter().filter_map(|name| arguments.get(name).cloned()).collect()
    }

    /// Records the type parameters that a definition orders, and tells whether they are news.
    pub fn set_ordered(&mut self, symbol: SymbolId, parameters: Vec<Name>) -> bool {
        let news = parameters.len() > self.0.ordered.get(&symbol).map_or(0, Vec::len);
        if news {
            self.tables().ordered.insert_mut(symbol, parameters);
        }
        news
    }
}
