//! Where the declarations of a text are and what they name, for those who edit a theory by parts.

use cavil_logic::Name;
use cavil_sat::deep;
use rustc_hash::FxHashSet;

use super::lexer::{Kind, Token, unescaped};
use super::{Declaration, Ident, Operators, Parser};
use crate::cav::Read;
use crate::{Context, Location, Source};

/// One declaration. `const a b : T` counts as two.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its first word, in the usual spelling.
    pub keyword: String,
    /// Where it is.
    pub location: Location,
    /// Its text, with every character in the place where it was written.
    pub text: String,
    /// Whether it starts a line, so that its column matters.
    pub starts_line: bool,
    /// The names of what it declares. Those of types and axioms follow `type ` and `axiom `.
    pub names: Vec<String>,
    /// All the names that it gives a meaning to, with those of constructors and fields.
    pub provides: Vec<String>,
    /// Its tokens.
    pub words: Vec<String>,
}

/// The declarations of `source`, which is read with the operators that `earlier` declares.
pub fn outline(earlier: &Source, source: &Source, context: &Context) -> Read<Vec<Part>> {
    let mut outliner = Outliner { context, imported: FxHashSet::default() };
    let operators = outliner.operators_after(earlier, Operators::default());
    Ok(outliner.parts(source, operators)?.0)
}

struct Outliner<'a> {
    context: &'a Context,
    imported: FxHashSet<String>,
}

impl Outliner<'_> {
    /// An error in another text is left to whoever reads the whole theory.
    fn operators_after(&mut self, source: &Source, operators: Operators) -> Operators {
        deep(|| self.parts(source, operators.clone())).map_or(operators, |it| it.1)
    }

    fn parts(&mut self, source: &Source, operators: Operators) -> Read<(Vec<Part>, Operators)> {
        let text = source.whole();
        let (mut parser, mut parts) = (Parser::new(&text, operators, self.context)?, Vec::new());
        parser.version()?;
        while parser.peek().kind != Kind::End {
            let first = parser.position;
            let declaration = if parser.notation()? { None } else { parser.declaration()? };
            if let Some(Declaration::Import(path)) = &declaration
                && let Ok(imported) = self.context.import(&path.text, &source.at(path.span))
                && self.imported.insert(imported.name().to_owned())
            {
                parser.operators = self.operators_after(&imported, parser.operators);
            }
            let tokens = &parser.tokens[first..parser.position];
            let part = Part::new(source, tokens);
            match &declaration {
                Some(Declaration::Constants(names, _)) => {
                    parts.extend(names.iter().map(|name| part.constant(name, tokens)));
                }
                Some(declaration) => parts.push(part.naming(declaration)),
                None => parts.push(Part { provides: part.words[2..].to_vec(), ..part }),
            }
        }
        Ok((parts, parser.operators))
    }
}

impl Part {
    fn new(source: &Source, tokens: &[Token]) -> Self {
        let location = source.at(tokens[0].span.to(tokens[tokens.len() - 1].span));
        let word = |it: &Token| match it.kind {
            Kind::Quoted => unescaped(it.text),
            _ => it.text.to_owned(),
        };
        Self {
            keyword: tokens[0].text.to_owned(),
            text: location.text().to_owned(),
            location,
            starts_line: tokens[0].indent.is_some(),
            names: Vec::new(),
            provides: Vec::new(),
            words: tokens.iter().map(word).collect(),
        }
    }

    fn naming(mut self, declaration: &Declaration) -> Self {
        let (mut types, mut terms, mut inner) = (Vec::new(), Vec::new(), Vec::<Name>::new());
        match declaration {
            Declaration::Type(head, _) => types.push(&head.name),
            Declaration::Typedef(head, _) | Declaration::Quotient(head, ..) => {
                types.push(&head.name);
                inner.extend([format!("rep_{}", head.name.text).into(), "rep".into()]);
            }
            Declaration::Datatypes(group) => {
                types.extend(group.iter().map(|it| &it.head.name));
                for variant in group.iter().flat_map(|it| &it.variants) {
                    let fields = variant.fields.iter().flat_map(|(name, _)| name);
                    inner.extend(fields.chain([&variant.name]).map(|it| it.text.clone()));
                }
            }
            Declaration::Constants(names, _) => terms.extend(names),
            Declaration::Functions(all) => terms.extend(all.iter().map(|it| &it.signature.name)),
            Declaration::Predicates(all) => terms.extend(all.iter().map(|it| &it.signature.name)),
            Declaration::Axiom(statement) => {
                self.names.extend(statement.name.iter().map(|it| format!("axiom {}", it.text)));
            }
            Declaration::Import(_) | Declaration::Conjecture(_) => {}
        }
        self.names.extend(types.iter().map(|it| format!("type {}", it.text)));
        self.names.extend(terms.iter().map(|it| it.text.to_string()));
        let own = types.iter().chain(&terms).map(|it| &it.text);
        self.provides = own.chain(&inner).map(Name::to_string).collect();
        self
    }

    /// This declaration of constants, with blanks in place of all their names but one.
    fn constant(&self, name: &Ident, tokens: &[Token]) -> Self {
        let at = tokens.partition_point(|it| it.span.start < name.span.start);
        let is_mark = |token: &Token, text: &str| token.kind == Kind::Mark && token.text == text;
        let brackets = usize::from(is_mark(&tokens[at - 1], "("));
        let kept = tokens[at - brackets].span.start..tokens[at + brackets].span.end;
        let colon = tokens[at..].iter().position(|it| is_mark(it, ":")).map_or(at, |it| at + it);
        let names = tokens[0].span.end..tokens[colon].span.start;
        let text = self.text.char_indices().map(|(offset, character)| {
            let place = tokens[0].span.start + offset;
            let is_blank = names.contains(&place) && !kept.contains(&place) && character != '\n';
            if is_blank { ' ' } else { character }
        });
        let own = vec![name.text.to_string()];
        Self {
            text: text.collect(),
            words: [&self.words[..1], &own, &self.words[colon..]].concat(),
            names: own.clone(),
            provides: own,
            ..self.clone()
        }
    }
}
