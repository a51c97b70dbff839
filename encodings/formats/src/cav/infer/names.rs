//! Resolving the names in terms.

use cavil_logic::{Flavour, Name, Type, TypeKind, Var};

use super::{Inference, LocalId, NodeKind, Unbound};
use crate::cav::Read;
use crate::cav::elaborate::{Global, is_typo_of};
use crate::cav::print::element_stem;
use crate::cav::syntax::{Expr, Form, Ident, is_operator};
use crate::unify::{Numbers, Shape, Ty};
use crate::{Diagnostic, Span};

impl Inference<'_, '_> {
    /// What a name stands for, and its type. `is_applied` says whether arguments follow it.
    pub(super) fn name(&mut self, expr: &Expr, is_applied: bool) -> Read<(NodeKind, Ty)> {
        let (name, global) = match expr.form() {
            Form::Prelude(name) => match self.elaborator.prelude_global(name)? {
                Some(global) => (name, Some(global)),
                None => {
                    return Err(self
                        .elaborator
                        .error(expr.span, format!("the prelude has no `{name}`")));
                }
            },
            Form::Name(name) | Form::Bind(name) => {
                if let Some(&local) = self.scope.get(name).and_then(|locals| locals.last()) {
                    return Ok((NodeKind::Local(local), self.locals[local.0].ty));
                }
                if let Some(member) =
                    self.members.iter().position(|member| member.name.text == *name)
                {
                    return Ok((NodeKind::Member(member), self.members[member].ty));
                }
                (name, self.elaborator.global(name)?)
            }
            _ => return Err(self.elaborator.error(expr.span, "expected a name")),
        };
        Ok(match global {
            Some(
                Global::Symbol(symbol)
                | Global::Selector(symbol)
                | Global::Abstraction { function: symbol, .. },
            ) => (
                NodeKind::Symbol(symbol),
                self.types.instantiate(&self.elaborator.theory()[symbol].ty).0,
            ),
            Some(Global::Builtin(builtin)) => {
                (NodeKind::Builtin(builtin), builtin.ty(&mut self.types))
            }
            Some(Global::Numeric(position, scheme)) => {
                let (ty, unknowns) = self.types.instantiate(&scheme);
                let numeric =
                    unknowns.iter().find_map(|(name, &it)| Some((Numbers::named(name)?, it)));
                let (numbers, unknown) = numeric.unwrap_or((Numbers::ALL, ty));
                let number = self.types.number(numbers);
                self.expect(number, unknown, expr.span)?;
                (NodeKind::Numeric(position, number), ty)
            }
            None => {
                let local = self.unbound_name(name, expr.span, is_applied)?;
                self.free.push(local);
                self.enter(&[local]);
                (NodeKind::Local(local), self.locals[local.0].ty)
            }
        })
    }

    fn unbound_name(&mut self, name: &Name, span: Span, is_applied: bool) -> Read<LocalId> {
        let is_type = name.len() > 2 && self.elaborator.type_name(name).is_some();
        let ty = match self.unbound {
            _ if is_operator(name)
                || is_type
                || matches!(&**name, "nat" | "int" | "bool" | "rat") =>
            {
                None
            }
            Unbound::Error => None,
            Unbound::Element => self.element(name),
            Unbound::Variable => {
                self.unchecked_spellings.push((LocalId(self.locals.len()), is_applied));
                Some(self.types.unknown())
            }
        };
        let ty = ty.ok_or_else(|| self.undefined_name(name, span))?;
        Ok(self.local(name.clone(), ty, span))
    }

    /// Warns of each free variable that is one typo away from a defined name.
    pub(super) fn warn_of_typos(&mut self) -> Read<()> {
        for (local, is_applied) in std::mem::take(&mut self.unchecked_spellings) {
            let Ident { text: name, span } = self.locals[local.0].name.clone();
            if self.members.iter().any(|member| member.parameters.contains(&name)) {
                continue;
            }
            let similar = self.elaborator.quickly_similar_name(&name)?;
            let member =
                self.members.iter().map(|it| &it.name.text).find(|it| is_typo_of(&name, it));
            let Some(meant) = member.map(ToString::to_string).or(similar) else {
                // A counterexample that chooses what `size` means would only mislead.
                if (is_applied && name.chars().take_while(|c| c.is_alphabetic()).count() >= 3)
                    || &*name == "Nothing"
                {
                    let warning = self.elaborator.source.warning(
                        span,
                        format!("`{name}` is not defined, so it is a free variable"),
                    );
                    let help = format!(
                        "define it above, or if it stands for any value, bind it with `forall {name}.`"
                    );
                    self.elaborator.warnings.push(warning.with_help(help));
                }
                continue;
            };
            // `key1` and `key'` are how variables are named after a function `key`.
            let is_variant = name.trim_end_matches(|c: char| c == '\'' || c.is_numeric()) == meant;
            // The prelude has so many names that `lst` or `tree` is near one by chance.
            let is_own = member.is_some() || self.elaborator.definition_of(&meant).is_some();
            if is_applied || (!is_variant && (is_own || self.could_stand_for(local, &meant)?)) {
                let warning = self.elaborator.source.warning(
                    span,
                    format!("`{name}` is a free variable, one typo away from `{meant}`"),
                );
                let help = format!("write `{meant}`, or bind the variable with `forall {name}.`");
                self.elaborator.warnings.push(warning.with_help(help));
            }
        }
        Ok(())
    }

    /// Whether the type of a name in the prelude has the same outermost form as a variable's.
    fn could_stand_for(&mut self, local: LocalId, name: &str) -> Read<bool> {
        let (_, defined) = self.name(&Expr::call(name, [], Span::default()), false)?;
        Ok(match (self.types.shape(self.locals[local.0].ty), self.types.shape(defined)) {
            (Shape::Compound(a, _), Shape::Compound(b, _)) => a == b,
            (Shape::Leaf(a), Shape::Leaf(b)) => a == b,
            (Shape::Unknown(None), defined) => !matches!(defined, Shape::Compound(None, _)),
            (_, defined) => matches!(defined, Shape::Unknown(_)),
        })
    }

    fn undefined_name(&self, name: &str, span: Span) -> Diagnostic {
        let mut variables = self
            .locals
            .iter()
            .map(|it| &it.name.text)
            .chain(self.members.iter().map(|it| &it.name.text));
        let in_scope = variables.find(|it| is_typo_of(name, it)).map(ToString::to_string);
        let help = match (name, in_scope.or_else(|| self.elaborator.similar_name(name))) {
            ("@", _) => "append lists with `++`".to_owned(),
            ("#", _) => "put an element before a list with `::`".to_owned(),
            ("&", _) => "write conjunction as `/\\`".to_owned(),
            ("<>", _) => "write `!=`".to_owned(),
            ("⁺", _) => "write `trans_closure r`".to_owned(),
("!", _) => "index a list with `!!`".to_owned(),
            ("nat" | "int" | "rat", _) => format!("convert a number with `to_{name}`; give a type as in `(x : Nat)`"),
            _ if is_operator(name) => format!("define it, as in `def x {name} y = ...`, or put spaces between operators"),
            _ if name == "bool" || self.elaborator.type_name(name).is_some() => "this is a type: give a term one as in `(x : Nat)`, and name a function without it".to_owned(),
            (_, Some(similar)) => format!("write `{similar}`"),
            _ if self.unbound == Unbound::Element => "use the conjecture's variables, definitions above it, and elements such as `a1`".to_owned(),
            _ => "make it a parameter, or define it above; definitions that use one another go between `mutual` and `end`".to_owned(),
        };
        self.elaborator.error(span, format!("`{name}` is not defined")).with_help(help)
    }

    /// The type of the element that `name` spells, if it spells one. Its index is recorded.
    fn element(&mut self, name: &str) -> Option<Ty> {
        let numbered = name.trim_end_matches('\'');
        let stem = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
        let index = numbered[stem.len()..].parse::<usize>().ok()?.checked_sub(1)?;
        let theory = self.elaborator.theory();
        let ty = if let Some(variable) =
            self.type_variables.iter().find(|it| element_stem(it) == stem)
        {
            self.written(&Type::variable(variable.clone()))
        } else {
            let declared = self.elaborator.type_names().find(|it| element_stem(it) == stem);
            let scheme = &self.elaborator.type_name(declared?)?.ty;
            matches!(scheme.kind(), TypeKind::Named(id, _) if matches!(theory[*id].flavour, Flavour::Uninterpreted)).then_some(())?;
            self.types.instantiate(scheme).0
        };
        self.elements.push(index);
        Some(ty)
    }

    /// Brings existing variables and type variables into scope.
    pub fn assume(&mut self, variables: &[Var], type_variables: Vec<Name>) {
        self.type_variables = type_variables;
        for variable in variables {
            let ty = self.written(variable.ty());
            let local = self.local(variable.name().clone(), ty, Span::default());
            self.locals[local.0].value = Some(variable.term());
            self.enter(&[local]);
        }
    }

    /// Puts the free variables in the order of the text, which a comprehension is not checked in.
    pub fn sort_free_variables(&mut self) {
        self.free.sort_by_key(|local| self.locals[local.0].name.span.start);
    }

    /// Makes the free variables, in order of first occurrence. Call it once, before lowering.
    pub fn free_variables(&mut self) -> Vec<Var> {
        self.free.clone().into_iter().map(|local| self.fresh_variable(local)).collect()
    }

    /// Like [`Self::free_variables`], with the index of the element that each stands for.
    pub fn elements(&mut self) -> Vec<(Var, usize)> {
        self.free_variables().into_iter().zip(self.elements.iter().copied()).collect()
    }
}
