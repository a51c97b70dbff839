//! Instances of the statements in `laws.txt`.

use super::Generator;
use crate::syntax::{Expansion, Sexp, Substitution, Term, Ty};

const ATTEMPTS: usize = 40;

impl Generator<'_> {
    pub(super) fn law(&mut self) -> Term {
        let catalogue = self.catalogue;
        for _ in 0..ATTEMPTS {
            let law = &catalogue.laws[self.below(catalogue.laws.len())];
            let words = law.words();
            let conventions: Vec<&Ty> =
                words.iter().filter_map(|it| catalogue.convention(it)).collect();
            let mut types = Substitution::default();
            if words.iter().filter_map(|it| catalogue.symbol(it)).all(|it| self.allows(it))
                && conventions.iter().all(|it| self.allows_type(it))
                && conventions.iter().all(|it| self.complete(&mut types, it).is_some())
            {
                return self.instance_of(law, types);
            }
        }
        self.formula(2)
    }

    fn instance_of(&mut self, law: &Sexp, types: Substitution) -> Term {
        let (catalogue, mut scope) = (self.catalogue, Vec::new());
        let mut names = free_names(law);
        names.sort_unstable();
        names.dedup();
        for name in names {
            if let Some(ty) = catalogue.convention(name).map(|it| types.apply(it)) {
                scope.push((
                    name,
                    if self.atoms.is_empty() && self.chance(45) {
                        self.unknown(&ty)
                    } else {
                        self.term(&ty, 1)
                    },
                ));
            }
        }
        let mut expansion = Expansion { catalogue, types, scope, latest: self.latest };
        let instance = expansion.term(law, Some(&Ty::bool()));
        self.latest = expansion.latest;
        instance
    }
}

fn free_names(sexp: &Sexp) -> Vec<&'static str> {
    match (sexp.head, &sexp.rest[..]) {
        ("forall" | "exists" | "some" | "the", [bound, body]) => {
            free_names(body).into_iter().filter(|it| *it != bound.head).collect()
        }
        (head, rest) => [head].into_iter().chain(rest.iter().flat_map(free_names)).collect(),
    }
}
