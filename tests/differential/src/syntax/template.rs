//! The notation of the catalogue and the laws, and how it becomes typed terms.

use super::{Catalogue, Kind, Substitution, Term, Ty};

/// A name with its arguments. The outermost parentheses are left out.
pub struct Sexp {
    pub head: &'static str,
    pub rest: Vec<Sexp>,
}

impl Sexp {
    pub fn parse(text: &'static str) -> Self {
        let pieces = text.split_inclusive(['(', ')']).flat_map(|piece| {
            let (words, bracket) = piece.split_at(piece.trim_end_matches(['(', ')']).len());
            words.split_whitespace().chain(Some(bracket).filter(|it| !it.is_empty()))
        });
        Self::list(&mut { pieces })
    }

    fn list(tokens: &mut impl Iterator<Item = &'static str>) -> Self {
        let (head, mut rest) = (tokens.next().expect("a list has a head"), Vec::new());
        while let Some(token) = tokens.next().filter(|it| *it != ")") {
            let word = Self { head: token, rest: Vec::new() };
            rest.push(if token == "(" { Self::list(tokens) } else { word });
        }
        Self { head, rest }
    }

    pub fn to_type(&self) -> Ty {
        Ty::new(self.head, self.rest.iter().map(Self::to_type).collect())
    }

    pub fn words(&self) -> Vec<&'static str> {
        std::iter::once(self.head).chain(self.rest.iter().flat_map(Self::words)).collect()
    }
}

/// The making of a term from a template.
pub struct Expansion<'a> {
    pub catalogue: &'a Catalogue,
    /// What the type variables in the conventions stand for.
    pub types: Substitution,
    /// What names stand for, innermost last.
    pub scope: Vec<(&'static str, Term)>,
    /// The number of the latest bound variable.
    pub latest: usize,
}

impl Expansion<'_> {
    /// A new variable, in scope from here on.
    pub fn bind(&mut self, name: &'static str) -> Term {
        let ty = self.catalogue.convention(name).unwrap_or_else(|| panic!("{name} has no type"));
        self.latest += 1;
        self.scope.push((name, Term::variable(self.latest, self.types.apply(ty))));
        self.scope[self.scope.len() - 1].1.clone()
    }

    pub fn term(&mut self, sexp: &Sexp, expected: Option<&Ty>) -> Term {
        if let Ok(value) = sexp.head.parse() {
            return Term::numeral(value, expected.cloned().unwrap_or_else(|| Ty::plain("Nat")));
        }
        if let Some(function) = self.scope.iter().rfind(|it| it.0 == sexp.head) {
            return sexp.rest.iter().fold(function.1.clone(), |function, argument| {
                let argument = self.term(argument, Some(&function.ty.arguments()[0]));
                self.catalogue.apply("app", [function, argument])
            });
        }
        match (sexp.head, &sexp.rest[..]) {
            ("lambda", [name, body]) => self.lambda(name.head, body, expected),
            ("forall" | "exists" | "some" | "the" | "unique", [name, body]) => {
                let predicate = self.lambda(name.head, body, None);
                self.catalogue.apply(sexp.head, [predicate])
            }
            ("match", [subject, arms @ ..]) => self.cases(subject, arms, expected),
            _ => self.application(sexp, expected),
        }
    }

    fn lambda(&mut self, name: &'static str, body: &Sexp, expected: Option<&Ty>) -> Term {
        let variable = self.bind(name);
        let body = self.term(body, expected.and_then(Ty::as_function).map(|it| it.1).as_ref());
        self.scope.pop();
        Term::lambda(variable, body)
    }

    fn cases(&mut self, subject: &Sexp, arms: &[Sexp], expected: Option<&Ty>) -> Term {
        let (mut parts, mut ty) = (vec![self.term(subject, None)], expected.cloned());
        for arm in arms.chunks(2) {
            let outer = self.scope.len();
            arm[0].rest.iter().for_each(|field| _ = self.bind(field.head));
            let pattern = self.term(&arm[0], Some(&parts[0].ty));
            let result = self.term(&arm[1], ty.as_ref());
            ty.get_or_insert_with(|| result.ty.clone());
            parts.extend([pattern, result]);
            self.scope.truncate(outer);
        }
        Term::new(Kind::Match, ty.expect("a match has an arm"), parts)
    }

    fn application(&mut self, sexp: &Sexp, expected: Option<&Ty>) -> Term {
        let (catalogue, name) = (self.catalogue, sexp.head);
        let symbol = catalogue.symbol(name).unwrap_or_else(|| panic!("{name} is not known"));
        assert_eq!(symbol.parameters.len(), sexp.rest.len(), "the arguments of {name}");
        let mut types = expected.map(|ty| symbol.instance(&[], ty)).unwrap_or_default();
        // A numeral or a constant such as `Nil` takes its type from the other arguments.
        let is_flexible = |it: &Sexp| it.rest.is_empty() && catalogue.convention(it.head).is_none();
        let mut order: Vec<usize> = (0..sexp.rest.len()).collect();
        order.sort_by_key(|&at| is_flexible(&sexp.rest[at]));
        let mut arguments = vec![None; order.len()];
        for at in order {
            let parameter = &symbol.parameters[at];
            let expected = types.covers(parameter).then(|| types.apply(parameter));
            let argument = self.term(&sexp.rest[at], expected.as_ref());
            assert!(types.fit(parameter, &argument.ty), "{name} got a {:?}", argument.ty);
            arguments[at] = Some(argument);
        }
        types.0.extend(self.types.0.iter().cloned());
        Term::apply(symbol, types.apply(&symbol.result), arguments.into_iter().flatten().collect())
    }
}
