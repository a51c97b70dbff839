//! Checking equations and the cases of a `match`.

use cavil_logic::Type;

use super::{Inference, NodeId, PatternId};
use crate::Span;
use crate::cav::Read;
use crate::cav::syntax::{Clause, Expr, Form, Function};
use crate::unify::Ty;

/// A clause, checked.
#[derive(Clone)]
pub struct Row {
    pub patterns: Vec<PatternId>,
    pub guard: Option<NodeId>,
    pub body: NodeId,
    /// Where the patterns are, unless the user did not write this clause.
    pub span: Option<Span>,
}

impl Inference<'_, '_> {
    /// The equations of a function of type `ty`, with its parameters before each one's patterns.
    pub fn equations(&mut self, function: &Function, ty: Ty) -> Read<Vec<Row>> {
        let (name, mut rows) = (&function.signature.name, Vec::<Row>::new());
        for clause in &function.clauses {
            let own = match &clause.patterns[..] {
                [only] => self.side_by_side(only, &name.text),
                several => several.to_vec(),
            };
            let patterns = [&function.signature.parameters[..], &own].concat();
            let (mut types, mut result) = (Vec::new(), ty);
            for pattern in &patterns {
                let Some((parameter, rest)) = self.types.as_function(result) else {
                    let message = format!(
                        "`{}` has no argument for this pattern: its type is {}",
                        name.text,
                        self.describe(ty)
                    );
                    let help = "drop the pattern, or add its type to the function's; \
                                a constructor, such as `Cons`, starts with a capital";
                    return Err(self.elaborator.error(pattern.span, message).with_help(help));
                };
                types.push(parameter);
                result = rest;
            }
            if let Some(first) = rows.first().filter(|first| first.patterns.len() != patterns.len())
            {
                let count = |all: usize| all - function.signature.parameters.len();
                let message = format!(
                    "this equation has {} pattern{}, but the first has {}",
                    own.len(),
                    if own.len() == 1 { "" } else { "s" },
                    count(first.patterns.len())
                );
                let error = self.elaborator.error(clause.span.unwrap_or(name.span), message);
                return Err(error.with_help("give each equation one pattern for each argument, in brackets if it has parts: `(x :: xs) n`"));
            }
            rows.push(self.row(&Clause { patterns, ..clause.clone() }, &types, result)?);
        }
        Ok(rows)
    }

    /// The patterns of an equation of `function`. A constructor takes its fields even without
    /// brackets, and the function's own name may come first.
    fn side_by_side(&self, written: &Expr, function: &str) -> Vec<Expr> {
        let is_function =
            |expr: &Expr| matches!(expr.form(), Form::Name(name) if &**name == function);
        let mut rest = match written.form() {
            Form::Juxtaposed(parts) | Form::Apply(parts) if is_function(&parts[0]) => &parts[1..],
            Form::Juxtaposed(parts) => &parts[..],
            _ => return vec![written.clone()],
        };
        let mut patterns = Vec::new();
        while let Some(first) = rest.first() {
            let fields = match first.form() {
                Form::Name(name) => match self.elaborator.constructor(name, false) {
                    Some(it) => {
                        self.elaborator.theory()[it].constructor().map_or(0, |it| it.fields.len())
                    }
                    None => usize::from(&**name == "Suc"),
                },
                Form::Prelude(name) => usize::from(&**name == "some"),
                _ => 0,
            };
            let (parts, later) = rest.split_at(rest.len().min(1 + fields));
            let span = first.span.to(parts[parts.len() - 1].span);
            patterns.push(if parts.len() == 1 {
                first.clone()
            } else {
                Expr::new(Form::Juxtaposed(parts.to_vec()), span)
            });
            rest = later;
        }
        patterns
    }

    pub(super) fn row(&mut self, clause: &Clause, types: &[Ty], result: Ty) -> Read<Row> {
        let mut bound = Vec::new();
        let patterns = std::iter::zip(&clause.patterns, types)
            .map(|(it, &ty)| self.pattern(it, ty, &mut bound));
        let patterns = patterns.collect::<Read<Vec<PatternId>>>()?;
        let mut names = rustc_hash::FxHashSet::default();
        if let Some(name) =
            bound.iter().map(|it| &self.locals[it.0].name).find(|it| !names.insert(&it.text))
        {
            let error = self
                .elaborator
                .error(name.span, format!("`{}` is bound twice in these patterns", name.text));
            return Err(error.with_help(
                "rename one; to compare the two, add a guard: `| x y if x = y => ...`",
            ));
        }
        let truth = self.written(&Type::bool());
        let guard = clause
            .guard
            .as_ref()
            .map(|guard| self.check_under(&bound, guard, truth))
            .transpose()?;
        Ok(Row {
            patterns,
            guard,
            body: self.check_under(&bound, &clause.body, result)?,
            span: clause.span,
        })
    }
}
