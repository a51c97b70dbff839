//! Terms. Each stands for its value, provided that its free variables have proper values.

use cavil_logic::{Arm, Op, Quantifier, Term, TermKind, Type, TypeKind, Var};
use cavil_sat::deep;
use num_traits::Signed;

use super::symbols::parameters_of;
use super::{Script, Written, applied, unsupported};
use crate::smtlib::print::integer;

impl Script<'_> {
    pub(super) fn term(&mut self, term: &Term) -> Written {
        self.sort(term.ty())?;
        let text = deep(|| match term.kind() {
            TermKind::Bool(value) => Ok(value.to_string()),
            TermKind::Number(value) => Ok(integer(value)),
            TermKind::Var(_) | TermKind::Symbol(_) | TermKind::Apply(..) => self.application(term),
            TermKind::Lambda(variable, body) => self.array(term, variable, body),
            TermKind::Quantified(quantifier, variables, body) => {
                let (binders, body) = (self.bind(variables)?, self.term(body)?);
                Ok(match (quantifier, &binders.guard) {
                    (Quantifier::Forall, _) => binders.forall(body),
                    (_, Some(guard)) => format!("(exists {} (and {guard} {body}))", binders.list()),
                    (_, None) => format!("(exists {} {body})", binders.list()),
                })
            }
            TermKind::Let(variable, value, body) => {
                let (name, value) = (self.local(variable), self.term(value)?);
                Ok(format!("(let (({name} {value})) {})", self.term(body)?))
            }
            TermKind::Match(subject, arms, otherwise) => self.cases(subject, arms, otherwise),
            TermKind::Op(..) if let Some(constants) = term.as_distinct() => {
                Ok(applied("distinct", &self.terms(&constants)?))
            }
            TermKind::Op(op, operands) => self.operation(*op, operands, term.ty()),
        })?;
        self.budget.spend(4 + text.len() as u64 / 64)?;
        Ok(text)
    }

    fn terms(&mut self, terms: &[Term]) -> Written<Vec<String>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn application(&mut self, term: &Term) -> Written {
        let (head, arguments) = term.spine();
        let (name, arity) = match head.kind() {
            TermKind::Symbol(instance) => self.function(instance).map(|it| (it.name, it.arity))?,
            TermKind::Var(variable) => match self.globals.get(variable) {
                Some(function) if !self.locals.contains_key(variable) => {
                    (function.name.clone(), function.arity)
                }
                Some(_) => return Err(unsupported("a variable that is both free and bound")),
                None => (self.local(variable), 0),
            },
            TermKind::Lambda(variable, _) => {
                let fresh = Var::new(variable.name().clone(), variable.ty().clone());
                let rest = head.reduce(&[fresh.term()]).apply(arguments[1..].to_vec());
                return self.term(&Term::let_in(fresh, arguments[0].clone(), rest));
            }
            _ => (self.term(head)?, 0),
        };
        let Some((direct, further)) = arguments.split_at_checked(arity) else {
            let next = parameters_of(term.ty()).0.swap_remove(0);
            return self.term(&Term::lambda(vec![next.clone()], term.apply([next.term()])));
        };
        let call = applied(&name, &self.terms(direct)?);
        further.iter().try_fold(call, |array, argument| {
            let index = self.term(argument)?;
            self.select(&array, argument.ty(), &index)
        })
    }

    /// A lambda, as a new function from the variables that it captures to an array.
    fn array(&mut self, lambda: &Term, variable: &Var, body: &Term) -> Written {
        let free = lambda.free_variables().into_iter();
        let mut variables: Vec<Var> = free.filter(|it| !self.globals.contains_key(it)).collect();
        let (name, captured) = (self.fresh("lambda"), self.bind(&variables)?);
        self.declare(&name, &captured, lambda.ty())?;
        let (array, index) = (applied(&name, &captured.names), self.local(variable));
        let mut result = self.term(body)?;
        if let Some(guard) = self.guard(variable.ty(), &index)? {
            result = format!("(ite {guard} {result} {})", self.filler(body.ty())?);
        }
        variables.push(variable.clone());
        let binders = self.bind(&variables)?.list();
        let selected = self.select(&array, variable.ty(), &index)?;
        self.assert(&format!("(forall {binders} (= {selected} {result}))"));
        Ok(array)
    }

    fn cases(&mut self, subject: &Term, arms: &[Arm], otherwise: &Option<Term>) -> Written {
        if self.model.is_none() && !self.theory.is_restricted(subject.ty()) {
            return self.matching(subject, arms, otherwise);
        }
        let Some(name) = subject.as_var().and_then(|it| self.locals.get(it)).cloned() else {
            let variable = Var::new("subject", subject.ty().clone());
            let cases = Term::matching(variable.term(), arms.to_vec(), otherwise.clone());
            return self.term(&Term::let_in(variable, subject.clone(), cases));
        };
        let mut text = otherwise.as_ref().map(|term| self.term(term)).transpose()?;
        for arm in arms.iter().rev() {
            let constructor = self.constructor(arm.constructor, subject.ty())?;
            let fields = arm.fields.iter().zip(&constructor.selectors);
            let fields =
                fields.map(|(it, selector)| format!("({} ({selector} {name}))", self.local(it)));
            let fields = fields.collect::<Vec<_>>().join(" ");
            let body = self.term(&arm.body)?;
            let body = if fields.is_empty() { body } else { format!("(let ({fields}) {body})") };
            text = Some(match text {
                Some(rest) => format!("(ite ((_ is {}) {name}) {body} {rest})", constructor.name),
                None => body,
            });
        }
        Ok(text.unwrap_or_default())
    }

    /// A `match`, which reads better than tests and selectors.
    fn matching(&mut self, subject: &Term, arms: &[Arm], otherwise: &Option<Term>) -> Written {
        let (matched, mut cases) = (self.term(subject)?, Vec::new());
        for arm in arms {
            let name = self.constructor(arm.constructor, subject.ty())?.name;
            let fields: Vec<String> = arm.fields.iter().map(|it| self.local(it)).collect();
            cases.push(format!("({} {})", applied(&name, &fields), self.term(&arm.body)?));
        }
        if let Some(body) = otherwise {
            let other = self.fresh("other");
            cases.push(format!("({other} {})", self.term(body)?));
        }
        Ok(format!("(match {matched} ({}))", cases.join(" ")))
    }

    fn operation(&mut self, op: Op, operands: &[Term], ty: &Type) -> Written {
        if op == Op::Choose && self.model.is_none() {
            let chooser = self.choice(ty)?;
            return self.term(&chooser.apply(operands.to_vec()));
        }
        let is_nat = matches!(ty.kind(), TypeKind::Nat);
        let is_numeric = operands.first().is_some_and(|it| it.ty().is_numeric());
        let divisor = operands.get(1).map(Term::kind);
        let by_positive = matches!(divisor, Some(TermKind::Number(it)) if it.is_positive());
        let texts = self.terms(operands)?;
        // `a` and `b` cannot capture, since the operands are outside their scope.
        let shared = |body: &str| format!("(let ((a {}) (b {})) {body})", texts[0], texts[1]);
        let name = match op {
            Op::And | Op::Or if texts.len() == 1 => return Ok(texts[0].clone()),
            Op::And | Op::Or if texts.is_empty() => return Ok((op == Op::And).to_string()),
            Op::Not => "not",
            Op::And => "and",
            Op::Or => "or",
            Op::Implies => "=>",
            Op::Equal => "=",
            Op::If => "ite",
            Op::Less if is_numeric => "<",
            Op::LessEqual if is_numeric => "<=",
            Op::Add => "+",
            Op::Multiply => "*",
            Op::Subtract if is_nat => return Ok(shared("(ite (< a b) 0 (- a b))")),
            Op::Subtract => "-",
            Op::EuclideanDiv | Op::FloorDiv if by_positive => "div",
            Op::EuclideanMod | Op::FloorMod if by_positive => "mod",
            Op::EuclideanDiv => return Ok(shared("(ite (= b 0) 0 (div a b))")),
            Op::EuclideanMod => return Ok(shared("(ite (= b 0) a (mod a b))")),
            Op::FloorDiv => {
                return Ok(shared("(ite (= b 0) 0 (ite (< 0 b) (div a b) (div (- a) (- b))))"));
            }
            Op::FloorMod => {
                return Ok(shared("(ite (= b 0) a (ite (< 0 b) (mod a b) (- (mod (- a) (- b)))))"));
            }
            Op::Convert if is_nat => {
                return Ok(format!("(let ((a {})) (ite (< a 0) 0 a))", texts[0]));
            }
            Op::Convert => return Ok(texts[0].clone()),
            Op::Choose => return Err(unsupported("choice")),
            Op::Sum | Op::Finite => return Err(unsupported("finiteness, cardinality and sums")),
            _ => return Err(unsupported("arithmetic on other types than the integers")),
        };
        Ok(applied(name, &texts))
    }
}
