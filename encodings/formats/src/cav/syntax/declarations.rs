//! The syntax of declarations.

use super::lexer::Kind;
use super::{
    Associativity, Clause, Declaration, Expr, Fixity, Form, Function, Ident, Parser, Predicate,
    Signature, level,
};
use crate::Diagnostic;
use crate::cav::Read;

/// The newest version of the language.
const VERSION: &str = "1";

impl Parser<'_> {
    /// The next declaration. Those that only concern syntax take effect here.
    pub fn declaration(&mut self) -> Read<Option<Declaration>> {
        self.version()?;
        while self.notation()? {}
        match self.peek().kind {
            Kind::End => Ok(None),
            _ if self.eat("mutual") => self.mutual().map(Some),
            _ => self.single_declaration().map(Some),
        }
    }

    /// Begins a declaration, and reads it if it is one of a fixity.
    pub(super) fn notation(&mut self) -> Read<bool> {
        self.margin = self.peek().indent;
        let associativity = match () {
            _ if self.eat("infixl") => Associativity::Left,
            _ if self.eat("infixr") => Associativity::Right,
            _ if self.eat("infix") => Associativity::Neither,
            _ => return Ok(false),
        };
        self.fixity(associativity).map(|()| true)
    }

    /// Reads the version of the language, if the text starts here and states one.
    pub(super) fn version(&mut self) -> Read<()> {
        if self.position > 0 || !self.eat("cavil") {
            return Ok(());
        }
        let token = self.peek();
        if token.kind != Kind::Number {
            return Err(self.expected("the version of the language"));
        }
        if self.advance().text != VERSION {
            let error = self
                .source
                .error(token.span, format!("version {} of the language is unknown", token.text));
            return Err(error.with_help(format!("this release of Cavil reads version {VERSION}")));
        }
        Ok(())
    }

    fn fixity(&mut self, associativity: Associativity) -> Read<()> {
        let level = self
            .peek()
            .text
            .parse()
            .ok()
            .filter(|it| (level::LOOSEST..=level::TIGHTEST).contains(it));
        let Some(level) = level else {
            let help = "`=` has level 50, `++` 60, `+` 65 and `*` 70";
            return Err(self.expected("a level from 10 to 100").with_help(help));
        };
        self.advance();
        let fixity = Fixity { level, associativity };
        let names = self.separated(|this| match this.peek().kind {
            Kind::Operator | Kind::Word => Ok(this.take_ident()),
            _ => this.defined_name(),
        })?;
        for name in names {
            if Fixity::built_in(&name.text).is_some_and(|built_in| built_in != fixity) {
                let error = self
                    .source
                    .error(name.span, format!("the precedence of `{}` is fixed", name.text));
                return Err(error.with_help("drop this declaration, or choose another operator"));
            }
            self.operators.declare(name.text, fixity);
        }
        Ok(())
    }

    fn mutual(&mut self) -> Read<Declaration> {
        use Declaration::{Datatypes, Functions, Predicates};
        self.in_mutual = true;
        let mut group = None;
        while group.is_none() || !self.eat("end") {
            let keyword = self.peek();
            if keyword.kind == Kind::End {
                return Err(self.expected("`end`"));
            }
            self.margin = keyword.indent.or(self.margin);
            match (&mut group, self.single_declaration()?) {
                (None, first @ (Datatypes(_) | Functions(_) | Predicates(_))) => {
                    group = Some(first)
                }
                (Some(Datatypes(all)), Datatypes(it))
                    if all[0].coinductive == it[0].coinductive =>
                {
                    all.extend(it)
                }
                (Some(Functions(all)), Functions(it))
                    if all[0].corecursive == it[0].corecursive =>
                {
                    all.extend(it)
                }
                (Some(Predicates(all)), Predicates(it))
                    if all[0].coinductive == it[0].coinductive =>
                {
                    all.extend(it)
                }
                _ => {
                    let error = self.source.error(
                        keyword.span,
                        format!("`{}` cannot be part of this `mutual` block", keyword.text),
                    );
                    return Err(error.with_help("a block holds datatypes, functions or predicates of one kind, and closes with `end`"));
                }
            }
        }
        self.in_mutual = false;
        group.ok_or_else(|| self.expected("a declaration"))
    }

    fn single_declaration(&mut self) -> Read<Declaration> {
        let keyword = Some(self.peek()).filter(|it| it.kind == Kind::Mark).map_or("", |it| it.text);
        let read: fn(&mut Self, &str) -> Read<Declaration> = match keyword {
            "import" => |this, _| this.import(),
            "type" => |this, _| {
                let head = this.type_head()?;
                Ok(Declaration::Type(
                    head,
                    this.eat_any(&["=", ":="]).then(|| this.ty()).transpose()?,
                ))
            },
            "datatype" | "codatatype" | "record" => Self::datatype,
            "typedef" | "quotient" => Self::restricted_type,
            "const" => |this, _| this.constants(),
            "def" | "fun" | "corec" => Self::function,
            "inductive" | "coinductive" => Self::predicate,
            "axiom" => |this, _| this.statement().map(Declaration::Axiom),
            "conjecture" => |this, _| this.statement().map(Declaration::Conjecture),
            _ => return Err(self.no_declaration()),
        };
        self.advance();
        let declaration = read(self, keyword)?;
        // Stray text is reported before the type errors that its absence would cause.
        let next = self.peek();
        let starts_another = next.kind == Kind::Mark
            && next.text.starts_with(char::is_alphabetic)
            && !self.at("where");
        if starts_another || next.kind == Kind::End || self.at("end") {
            Ok(declaration)
        } else {
            Err(self.no_declaration())
        }
    }

    fn no_declaration(&self) -> Diagnostic {
        let error = self.expected("a declaration");
        error.with_help(self.advice().unwrap_or(match self.peek() {
            _ if self.at("/\\") => "put definitions that use one another between `mutual` and `end`",
            token if token.indent.is_none() => "the declaration before it is already complete",
            _ => "start one with a keyword such as `fun` or `conjecture`; indent a line that continues one",
        }))
    }

    fn import(&mut self) -> Read<Declaration> {
        if self.peek().kind != Kind::Text {
            return Err(self.expected("a path").with_help("write `import \"lists.cav\"`"));
        }
        Ok(Declaration::Import(self.take_ident()))
    }

    /// A name that is being given a meaning: a word, or an operator in brackets.
    pub(super) fn defined_name(&mut self) -> Read<Ident> {
        if self.at("(")
            && self.is(self.position + 2, ")")
            && matches!(self.token(self.position + 1).kind, Kind::Operator | Kind::Word)
        {
            self.advance();
            let name = self.take_ident();
            self.advance();
            return Ok(name);
        }
        if self.peek().kind == Kind::Word {
            let word = self.peek().text.into();
            self.operators.shadow(&word);
        }
        self.name("a name")
    }

    fn signature(&mut self) -> Read<Signature> {
        let mut name = self.defined_name()?;
        let mut parameters = Vec::new();
        if self.peek().kind == Kind::Operator && !self.at("=") && !self.at("::") {
            parameters.push(Expr::new(Form::Bind(name.text), name.span));
            name = self.take_ident();
        }
        parameters.extend(self.binders()?);
        Ok(Signature { name, parameters, ty: self.annotation()? })
    }

    fn function(&mut self, keyword: &str) -> Read<Declaration> {
        let signature = self.signature()?;
        let clauses = if self.eat_any(&["=", ":="]) {
            vec![Clause { patterns: Vec::new(), guard: None, body: self.term()?, span: None }]
        } else if self.eat("where") || self.at("|") {
            self.clauses()?
        } else {
            return Err(self.expected("`= term`, or equations `| patterns => term`"));
        };
        Ok(Declaration::Functions(vec![Function {
            signature,
            corecursive: keyword == "corec",
            clauses,
        }]))
    }

    fn predicate(&mut self, keyword: &str) -> Read<Declaration> {
        let signature = self.signature()?;
        let rule = |this: &mut Self| {
            let statement = this.statement()?;
            match statement.attributes.first() {
                Some(option) => Err(option.key.error("a rule takes no options")),
                None => Ok(statement.formula),
            }
        };
        let is_bare = signature.parameters.is_empty() && signature.ty.is_none();
        if is_bare && self.at("where") && signature.name.text.starts_with(char::is_uppercase) {
            let message = format!("`{keyword}` defines a predicate, and this one has no type");
            let error = self.source.error(signature.name.span, message);
            return Err(error.with_help(
                "for a type, write `datatype T = A | B T`; for a predicate, give its type",
            ));
        }
        let rules = if self.eat("where") || self.at("|") {
            self.alternatives(rule)?
        } else {
            return Err(self.expected("rules, each after a `|`"));
        };
        Ok(Declaration::Predicates(vec![Predicate {
            signature,
            coinductive: keyword == "coinductive",
            rules,
        }]))
    }
}
