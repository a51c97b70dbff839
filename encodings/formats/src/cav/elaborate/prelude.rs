//! The prelude. Its types are always declared; a function is parsed and defined when it is used.

use std::sync::LazyLock;

use cavil_logic::{Notation, SymbolId, Type, TypeKind};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Elaborator, Global, TypeName};
use crate::cav::Read;
use crate::cav::infer::{Builtin, Numbers};
use crate::cav::syntax::{Declaration, Ident, Operators, Parser};
use crate::{Context, Source, Span};

/// Where each declaration is. One starts at each line that starts with a letter.
struct Prelude {
    source: Source,
    types: Vec<Span>,
    /// The functions, predicates and constants.
    terms: IndexMap<&'static str, Span, FxBuildHasher>,
}

static PRELUDE: LazyLock<Prelude> = LazyLock::new(|| {
    const TEXT: &str = include_str!("../prelude.cav");
    let source = Source::new("<prelude>", TEXT);
    let starts = source.text().match_indices('\n').map(|(at, _)| at + 1);
    let starts: Vec<usize> =
        starts.filter(|&at| source.text()[at..].starts_with(char::is_alphabetic)).collect();
    let ends = starts.iter().copied().skip(1).chain([source.text().len()]);
    let first_lines = TEXT.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let (mut types, mut terms) = (Vec::new(), IndexMap::default());
    for ((&start, end), line) in starts.iter().zip(ends).zip(first_lines) {
        let mut words = line.split(' ');
        match (words.next(), words.next()) {
            (Some(keyword), Some(name)) if !keyword.ends_with("type") => {
                terms.insert(name.trim_matches(['(', ')', '«', '»']), (start..end).into());
            }
            _ => types.push((start..end).into()),
        }
    }
    Prelude { source, types, terms }
});

/// The names of the prelude's functions, predicates and constants.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PRELUDE.terms.keys().copied()
}

impl Elaborator<'_> {
    pub(super) fn load_prelude_types(&mut self) -> Read<()> {
        let ident = |name: &str| Ident { text: name.into(), span: Span::default() };
        self.inside_prelude(None, |this| {
            let basic = [
                ("Bool", Type::bool()),
                ("Nat", Type::nat()),
                ("Int", Type::int()),
                ("Rat", Type::rat()),
            ];
            for (name, ty) in basic {
                this.bind_type(&ident(name), TypeName { parameters: Vec::new(), ty })?;
            }
            for &span in &PRELUDE.types {
                let declaration = this.parse_prelude(span)?;
                this.declare(&declaration)?;
            }
            for (name, notation) in
                [("List", Notation::List), ("Pair", Notation::Tuple), ("Unit", Notation::Tuple)]
            {
                if let &TypeKind::Named(id, _) = this.prelude_type(name, Vec::new()).kind() {
                    this.theory_mut().set_notation(id, notation);
                }
            }
            let cons = this.constructor("Cons", true);
            cons.map_or(Ok(()), |cons| this.bind(&ident("::"), Global::Symbol(cons)))
        })
    }

    /// A datatype of the prelude, at these arguments.
    pub fn prelude_type(&self, name: &str, arguments: Vec<Type>) -> Type {
        self.environment.prelude.types[name].meaning.applied(&arguments)
    }

    /// What a name means in the prelude.
    pub fn prelude_global(&mut self, name: &str) -> Read<Option<Global>> {
        if !self.environment.prelude.terms.contains_key(name)
            && let Some(position) = PRELUDE.terms.get_index_of(name)
        {
            self.add_from_prelude((position, None), |this| {
                this.inside_prelude(None, |this| this.declare_lazily(position))
            })?;
        }
        let defined = self.environment.prelude.terms.get(name).map(|entry| entry.meaning.clone());
        Ok(defined.or_else(|| Builtin::named(name).map(Global::Builtin)))
    }

    fn parse_prelude(&self, span: Span) -> Read<Declaration> {
        let text = PRELUDE.source.at(span);
        let declaration =
            Parser::new(&text, Operators::default(), &Context::default())?.declaration()?;
        declaration.ok_or_else(|| text.error("expected a declaration"))
    }

    fn declare_lazily(&mut self, position: usize) -> Read<()> {
        let declaration = &self.parse_prelude(PRELUDE.terms[position])?;
        if let Declaration::Functions(group) = declaration
            && let Some(written) = &group[0].signature.ty
            && let ty = self.ty(written)?
            && super::variables_of([&ty]).iter().any(|name| Numbers::named(name).is_some())
        {
            return self.bind(&group[0].signature.name, Global::Numeric(position, ty));
        }
        self.declare(declaration)
    }

    /// The definition of a [`Global::Numeric`] for one numeric type.
    pub fn numeric_instance(&mut self, position: usize, number: Type) -> Read<SymbolId> {
        let key = (position, number.clone());
        if !self.environment.numeric_instances.contains_key(&key) {
            self.add_from_prelude((position, Some(number.clone())), |this| {
                let declaration = this.parse_prelude(PRELUDE.terms[position])?;
                if let Declaration::Functions(group) = &declaration {
                    let symbols = this.inside_prelude(Some(number), |it| it.functions(group))?;
                    this.environment.numeric_instances.insert(key.clone(), symbols[0]);
                }
                Ok(())
            })?;
        }
        Ok(self.environment.numeric_instances[&key])
    }

    fn inside_prelude<T>(
        &mut self,
        number: Option<Type>,
        step: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        let source = std::mem::replace(&mut self.source, PRELUDE.source.clone());
        let in_prelude = std::mem::replace(&mut self.in_prelude, true);
        let number = std::mem::replace(&mut self.number, number);
        let result = cavil_sat::deep(|| step(self));
        (self.source, self.in_prelude, self.number) = (source, in_prelude, number);
        result
    }
}

#[cfg(test)]
mod tests {
    use cavil_logic::{Name, Recursion};

    use super::*;

    #[test]
    fn every_name_is_in_the_manual() {
        let pages = [
            include_str!("../../../../../docs/prelude.md"),
            include_str!("../../../../../docs/language.md"),
        ];
        let code = pages.iter().flat_map(|page| page.split('`').skip(1).step_by(2));
        let shown: Vec<&str> = code.flat_map(str::split_whitespace).collect();
        let words = names().chain(Builtin::names()).filter(|it| crate::cav::syntax::is_word(it));
        let missing: Vec<&str> =
            words.filter(|it| !shown.contains(it) && !Builtin::is_internal(it)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }

    #[test]
    fn every_definition_is_well_typed_and_proved_consistent() {
        let context = Context::default();
        let mut elaborator = Elaborator::new(&Source::new("empty", ""), &context).unwrap();
        for name in names() {
            let global = elaborator.prelude_global(name).unwrap_or_else(|error| panic!("{error}"));
            if let Global::Numeric(position, ty) = global.unwrap() {
                let numbers =
                    super::super::variables_of([&ty]).iter().find_map(|it| Numbers::named(it));
                for number in numbers.unwrap().types() {
                    elaborator
                        .numeric_instance(position, number)
                        .unwrap_or_else(|error| panic!("{error}"));
                }
            }
        }
        let theory = elaborator.theory();
        let recursive = |group: &cavil_logic::GroupId| {
            matches!(theory[*group].recursion, Recursion::Recursive | Recursion::Corecursive)
        };
        let unproved = theory
            .groups()
            .filter(recursive)
            .filter(|&it| !theory.is_well_founded(it, &context.budget));
        let unproved: Vec<&Name> =
            unproved.map(|group| &theory[theory[group].members[0]].name).collect();
        assert!(unproved.is_empty(), "{unproved:?}");
    }
}
