//! Sorts what a solver prints for `get-model`, `get-value` and `get-assignment` by what it says.

use cavil_logic::{Name, Term, Type, Var};
use cavil_sat::deep;
use indexmap::IndexMap;

use super::parser::Parser;
use super::reader::Reader;
use super::refusal::{Read, Refusal};
use super::sexpr::Sexpr;
use crate::{Context, Interpretation, Source};

/// What the items of a model start with, unless they are terms with their values.
const COMMANDS: [&str; 7] = [
    "define-fun",
    "declare-fun",
    "forall",
    "declare-sort",
    "declare-datatypes",
    "define-fun-rec",
    "define-funs-rec",
];

/// One `define-fun` of a model.
pub struct Entry<'s> {
    pub name: &'s Sexpr<'s>,
    /// Stands for it in the others, which may come before it.
    pub variable: Var,
    pub parameters: Vec<Var>,
    pub result: Type,
    pub body: &'s Sexpr<'s>,
}

#[derive(Default)]
pub struct Parts<'s> {
    pub entries: Vec<Entry<'s>>,
    /// Terms with their values.
    pub pairs: Vec<(&'s Sexpr<'s>, &'s Sexpr<'s>)>,
    /// The formulas that are no cardinality constraints.
    pub formulas: Vec<&'s Sexpr<'s>>,
    /// The sorts that have no other elements than those named.
    pub closed: Vec<Type>,
}

impl Reader<'_> {
    /// Each form is an item of a model, or a list of them.
    pub(super) fn parts<'s>(&mut self, forms: &'s [Sexpr<'s>]) -> Read<Parts<'s>> {
        let mut parts = Parts::default();
        for form in forms {
            let items = match form.list("a list of definitions")? {
                [head, items @ ..] if head.is("model") => items,
                [head, ..] if head.as_list().is_none() => std::slice::from_ref(form),
                items => items,
            };
            items.iter().try_for_each(|item| self.add_item(item, &mut parts))?;
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for Entry { name, variable, .. } in &parts.entries {
            if !seen.insert((variable.name().clone(), variable.ty().clone())) {
                return Err(defined_twice(name, variable.name()));
            }
        }
        Ok(parts)
    }

    fn add_item<'s>(&mut self, item: &'s Sexpr<'s>, parts: &mut Parts<'s>) -> Read<()> {
        let items = item.list("a `define-fun`")?;
        match (COMMANDS.into_iter().find(|word| item.after(word).is_some()), items) {
            (Some("define-fun"), [_, name, parameters, sort, body]) => {
                let (parameters, result) = (self.sorted_variables(parameters)?, self.sort(sort)?);
                let ty = Type::curried(parameters.iter().map(|it| it.ty().clone()), result.clone());
                let variable = Var::new(name.symbol()?, ty);
                parts.entries.push(Entry { name, variable, parameters, result, body });
            }
            (Some("declare-fun"), [_, name, parameters, sort]) => {
                let (ty, word) = (self.sort(sort)?, name.symbol()?);
                if !parameters.list("a list")?.is_empty() || !self.theory().is_uninterpreted(&ty) {
                    return Err(item.error("a model can declare only the elements of a sort"));
                }
                if self.elements.iter().any(|(it, _)| **it.name() == *word && *it.ty() == ty) {
                    return Err(defined_twice(name, word));
                }
                self.new_element(word, ty);
            }
            (Some("forall"), [_, variables, body]) => match self.closed_sort(variables, body)? {
                Some(ty) => parts.closed.push(ty),
                None => parts.formulas.push(item),
            },
            // These repeat the script.
            (Some("declare-sort" | "declare-datatypes"), _) => {}
            (Some("define-fun-rec"), [_, name, ..]) => self.require_repeated(name)?,
            (Some("define-funs-rec"), [_, heads, ..]) => {
                let heads = heads.list("a list")?.iter();
                let mut names = heads.filter_map(|head| head.as_list()?.first());
                names.try_for_each(|name| self.require_repeated(name))?;
            }
            (None, [term, value]) => parts.pairs.push((term, value)),
            _ => return Err(item.expected("a `define-fun`, or a term and its value")),
        }
        Ok(())
    }

    fn require_repeated(&self, name: &Sexpr) -> Read<()> {
        match self.functions(name.symbol()?) {
            [] => Err(name.error("a model cannot add a recursive function")),
            symbols if symbols.iter().any(|&it| self.theory()[it].is_chosen_by_model()) => {
                Err(name.error("a model cannot give a recursive definition; use `define-fun`"))
            }
            _ => Ok(()),
        }
    }

    /// The sort of `(forall ((x U)) (or (= x e1) ...))`, if that lists just its declared elements.
    fn closed_sort(&mut self, variables: &Sexpr, body: &Sexpr) -> Read<Option<Type>> {
        let [variable] = &self.sorted_variables(variables)?[..] else { return Ok(None) };
        let cases = body.after("or").unwrap_or(std::slice::from_ref(body));
        let listed = cases.iter().map(|case| match case.after("=")? {
            [left, right] if left.as_symbol() == Some(&**variable.name()) => right.as_symbol(),
            _ => None,
        });
        let listed = listed.collect::<Option<rustc_hash::FxHashSet<&str>>>();
        let own = self.elements.iter().filter(|(it, _)| it.ty() == variable.ty());
        let own: rustc_hash::FxHashSet<&str> = own.map(|(it, _)| &**it.name()).collect();
        Ok((!own.is_empty() && listed == Some(own)).then(|| variable.ty().clone()))
    }

    /// Whether a value is codata that contains itself, as cvc5 or Cavil writes that. There is no
    /// standard for it, so such a value is not read.
    pub(super) fn is_cyclic(&self, form: &Sexpr) -> bool {
        match (form.as_symbol(), form.as_list()) {
            (Some(name), _) => name.starts_with("cbv_") && !self.is_bound(name),
            _ if matches!(form.after("mu"), Some([_, _])) && !self.is_bound("mu") => true,
            (_, items) => items.into_iter().flatten().any(|item| deep(|| self.is_cyclic(item))),
        }
    }

    /// The terms and their values. Those whose values are not read are added to `unread`.
    pub(super) fn pairs(
        &mut self,
        parts: &Parts,
        unread: &mut Vec<Name>,
    ) -> Read<Vec<(Term, Term)>> {
        let mut pairs = Vec::new();
        for &(written, value) in &parts.pairs {
            let term = self.term(written, None)?;
            if self.is_cyclic(value) {
                unread.push(written.as_symbol().unwrap_or("get-value").into());
            } else {
                let value = self.term_of(value, term.ty())?;
                pairs.push((term, value));
            }
        }
        for formula in &parts.formulas {
            pairs.push((self.term_of(formula, &Type::bool())?, Term::bool(true)));
        }
        Ok(pairs)
    }

    /// The number of elements of each sort that have names so far.
    pub(super) fn named_sizes(&self) -> IndexMap<Type, usize> {
        self.elements.iter().map(|(element, index)| (element.ty().clone(), index + 1)).collect()
    }

    /// The sizes that a constraint or a comment states.
    pub(super) fn stated_sizes(
        &mut self,
        parts: &Parts,
        text: &Source,
        context: &Context,
    ) -> Read<IndexMap<Type, usize>> {
        let named = self.named_sizes();
        let mut domains = named.clone();
        domains.retain(|ty, _| parts.closed.contains(ty));
        let comments = text.text().lines().filter_map(|line| line.split_once(';'));
        let claims =
            comments.filter_map(|it| it.1.split_once("cardinality of ")?.1.rsplit_once(" is "));
        for (sort, written) in claims {
            let ty = Parser::new(sort, context)
                .next()
                .and_then(|it| it.map(|it| self.sort(&it)).transpose());
            match (ty, written.trim().parse::<usize>()) {
                (Ok(Some(ty)), Ok(size @ 1..)) if self.theory().is_uninterpreted(&ty) => {
                    let most = Interpretation::LARGEST_DOMAIN;
                    if size > most {
                        let at = written.as_ptr() as usize - text.text().as_ptr() as usize;
                        let message = format!("the size of `{sort}` must be from 1 to {most}");
                        return Err(Refusal::invalid((at..at + written.len()).into(), message));
                    }
                    let size = size.max(named.get(&ty).copied().unwrap_or(0));
                    domains.insert(ty, size);
                }
                (Err(stopped @ Refusal::Stopped(_)), _) => return Err(stopped),
                _ => {}
            }
        }
        Ok(domains)
    }
}

pub fn defined_twice(place: &Sexpr, name: &str) -> Refusal {
    place.error(format!("the model defines `{name}` twice"))
}
