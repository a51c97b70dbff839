//! Reads `catalogue.txt`, which has the built-in types and symbols, and `laws.txt`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Datatype, Dialect, Meaning, Sexp, Substitution, Symbol, Term, Ty};

#[derive(Default)]
pub struct Catalogue {
    pub symbols: Vec<Rc<Symbol>>,
    pub datatypes: Vec<Rc<Datatype>>,
    pub laws: Vec<Sexp>,
    by_name: FxHashMap<Rc<str>, Rc<Symbol>>,
    /// The type that each name of a variable has, wherever it is used.
    conventions: FxHashMap<&'static str, Ty>,
}

fn rows(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with("//"))
}

impl Catalogue {
    pub fn read() -> Self {
        let laws = rows(include_str!("laws.txt")).map(Sexp::parse).collect();
        let mut catalogue = Self { laws, ..Self::default() };
        for row in rows(include_str!("catalogue.txt")) {
            match row.split(';').map(str::trim).collect::<Vec<_>>()[..] {
                ["variables", names, ty] => {
                    let ty = Sexp::parse(ty).to_type();
                    catalogue.conventions.extend(names.split(' ').map(|it| (it, ty.clone())));
                }
                [kind @ ("data" | "codata"), ty, constructors] => {
                    catalogue.add_datatype(kind == "codata", ty, constructors);
                }
                [weight, head, result, cav, smtlib, meaning] => {
                    let weight = weight.parse().expect("a row starts with its weight");
                    catalogue.add_symbol(weight, head, result, [cav, smtlib], meaning);
                }
                _ => panic!("the catalogue has a malformed row: {row}"),
            }
        }
        catalogue.by_name =
            catalogue.symbols.iter().map(|it| (it.name.clone(), it.clone())).collect();
        catalogue
    }

    fn add_datatype(&mut self, is_codata: bool, ty: &'static str, constructors: &'static str) {
        let ty = Sexp::parse(ty).to_type();
        let constructors = constructors.split('|').map(Sexp::parse).map(|it| {
            let fields = it.rest.iter().map(Sexp::to_type).collect();
            let symbol = Symbol::new(it.head, fields, ty.clone(), 4, Meaning::Constructor);
            Rc::new(
                symbol.spelled(Dialect::Smtlib, (it.head == "Pair").then(|| "tuple $0 $1".into())),
            )
        });
        let constructors: Vec<_> = constructors.collect();
        self.symbols.extend(constructors.iter().cloned());
        self.datatypes.push(Rc::new(Datatype { ty, is_codata, constructors }));
    }

    fn add_symbol(
        &mut self,
        weight: u32,
        head: &'static str,
        result: &'static str,
        spellings: [&str; 2],
        meaning: &'static str,
    ) {
        let head = Sexp::parse(head);
        let names: Vec<_> = head.rest.iter().map(|it| it.head).collect();
        let parameters: Vec<Ty> = names.iter().map(|it| self.conventions[it].clone()).collect();
        let spellings = spellings.map(|spelling| match spelling {
            "-" => None,
            "." => Some(Symbol::prefix(head.head, parameters.len())),
            _ => Some(spelling.to_owned()),
        });
        let meaning = match meaning.strip_prefix('#') {
            Some("chosen") => Meaning::Chosen,
            Some("") => Meaning::Primitive(head.head),
            Some(name) => Meaning::Primitive(name),
            None => Meaning::Template(names, Sexp::parse(meaning)),
        };
        let (name, result) = (head.head.into(), Sexp::parse(result).to_type());
        self.symbols.push(Rc::new(Symbol { name, parameters, result, weight, spellings, meaning }));
    }

    pub fn symbol(&self, name: &str) -> Option<&Rc<Symbol>> {
        self.by_name.get(name)
    }

    pub fn convention(&self, name: &str) -> Option<&Ty> {
        self.conventions.get(name)
    }

    /// An application of a symbol whose arguments say what its type is.
    pub fn apply<const N: usize>(&self, name: &str, arguments: [Term; N]) -> Term {
        let (symbol, mut types) = (&self.by_name[name], Substitution::default());
        for (parameter, argument) in std::iter::zip(&symbol.parameters, &arguments) {
            assert!(types.fit(parameter, &argument.ty), "{name} does not take a {:?}", argument.ty);
        }
        Term::apply(symbol, types.apply(&symbol.result), arguments.into())
    }
}
