//! Typedefs and quotients, each with a function into it and one back.

use cavil_logic::{Axiom, Instance, Meaning, Term, Type, Var, is_inhabited};

use super::{Elaborator, Global, variables_of};
use crate::cav::Read;
use crate::cav::infer::{Inference, Unbound};
use crate::cav::syntax::{Expr, Ident, TypeExpr, TypeHead};
use crate::restricted::{Bijection, Restriction};

impl Elaborator<'_> {
    /// A typedef of the set `condition`, or with a `base` its quotient by that relation.
    pub(super) fn restricted_type(
        &mut self,
        head: &TypeHead,
        base: Option<&TypeExpr>,
        written: &Expr,
    ) -> Read<()> {
        let (is_quotient, name) = (base.is_some(), &head.name);
        let condition = self.condition(head, base, written)?;
        let (id, ty) = self.new_type(head)?;
        let back = Ident { text: format!("rep_{}", name.text).into(), span: name.span };
        let restriction = Restriction { condition: &condition, is_quotient };
        let Bijection { constructor, function, selector } =
            restriction.define(self.theory_mut(), id, &name.text, &back.text);
        self.environment.fields.entry("rep".into()).or_default().push((id, selector));
        self.bind(name, Global::Abstraction { function, constructor })?;
        self.bind(&back, Global::Symbol(selector))?;

        // What the model chooses may make the type empty in one model and not in another.
        let footprint =
            cavil_logic::Footprint::of(self.theory(), [&condition], &self.context.budget)?;
        let is_fixed = footprint.unknowns(self.theory()).next().is_none()
            && footprint.sorts(self.theory()).next().is_none();
        if is_inhabited(self.theory(), &ty, &self.context.budget) == Some(false)
            && (is_fixed || is_always_false(&condition))
        {
            let help = if is_quotient {
                "relate at least one value to itself"
            } else {
                "widen the set: every type needs a value"
            };
            return Err(self
                .error(written.span, format!("the type `{}` has no values", name.text))
                .with_help(help));
        }
        // A type with parameters is checked where it is used, unless it constrains a constant.
        let (theory, type_parameters) = (self.theory(), self.theory()[id].parameters.clone());
        let is_constant =
            |it: &Instance| matches!(theory[it.symbol].meaning, Meaning::Uninterpreted);
        if !is_fixed && (type_parameters.is_empty() || footprint.symbols.iter().any(is_constant)) {
            let member = Var::new("x", condition.ty().uncurried().0.remove(0));
            let belongs = condition.reduce(&vec![member.term(); 1 + usize::from(is_quotient)]);
            let (name, formula) =
                (format!("{}_has_a_value", name.text), Term::exists(vec![member], belongs));
            self.environment.implied.push(self.environment.axioms.len());
            self.environment.axioms.push(Axiom { name: name.into(), type_parameters, formula });
        }
        Ok(())
    }

    /// The set or the relation.
    fn condition(
        &mut self,
        head: &TypeHead,
        base: Option<&TypeExpr>,
        written: &Expr,
    ) -> Read<Term> {
        let parameters = self.parameters_of(head)?;
        let expected = match base {
            Some(base) => Type::curried(vec![self.type_over(base, head)?; 2], Type::bool()),
            None => Type::set(Type::variable(super::HOLE)),
        };
        let mut inference = Inference::new(self, Unbound::Error);
        let expected = inference.written(&expected);
        let node = inference.check(written, expected)?;
        inference.generalise(&[expected], &parameters)?;
        let condition = inference.lower(node)?;
        let base = condition.ty().uncurried().0.remove(0);
        if let Some(stray) = variables_of([&base]).into_iter().find(|it| !parameters.contains(it)) {
            let error = self.error(
                written.span,
                format!("the members' type has the variable `{stray}`, which is no parameter"),
            );
            return Err(error.with_help(format!(
                "give their type, as in `{{n : Nat | n < 3}}`, or write `{} {stray}`",
                head.name.text
            )));
        }
        Ok(condition)
    }
}

fn is_always_false(condition: &Term) -> bool {
    let mut body = condition;
    while let cavil_logic::TermKind::Lambda(_, inner) = body.kind() {
        body = inner;
    }
    *body == Term::bool(false)
}
