//! From terms to code.

mod application;

use cavil_logic::{
    Arm, GroupId, Op, Quantifier, Recursion, Substitution, Term, TermKind, Type, TypeKind, Var,
};
use cavil_sat::deep;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{
    Binder, Case, Code, Kind, Node, Numbers, Program, Routine, ShapeId, Slot, Span, Traits, Unknown,
};
use crate::random::machine::Word;

const MOST_LANDMARKS: usize = 48;
/// Numbers up to this one are tried early anyway.
const SMALL: u32 = 3;
/// Polymorphic recursion is followed to types of this depth.
const DEEPEST_TYPE: usize = 16;

struct Compiler<'p, 'a> {
    program: &'p mut Program<'a>,
    types: Substitution,
    slots: FxHashMap<Var, Slot>,
    /// The first free slot. Only exclusive branches share slots, since thunks outlive their scope.
    free: Slot,
    /// The (co)inductive predicate being compiled, if it is one: its group and its current goal.
    predicate: Option<(GroupId, Node)>,
}

pub(super) fn formula(program: &mut Program, formula: &Term) -> Routine {
    let mut compiler = Compiler::new(program, Substitution::default());
    let body = compiler.term(formula);
    Routine { body, frame_size: compiler.free, coinductive: false }
}

#[cold]
pub(super) fn function(program: &mut Program, function: u32) -> Routine {
    let (theory, instance) = (program.theory, program.functions.keys()[function as usize].clone());
    let definition = theory[instance.symbol].definition().expect("only defined symbols are called");
    let recursion = theory[definition.group].recursion;
    let mut compiler = Compiler::new(program, theory.substitution(&instance));
    definition.parameters.iter().for_each(|parameter| _ = compiler.bind(parameter));
    if recursion.is_fixed_point() {
        compiler.predicate = Some((
            definition.group,
            Node::CurrentGoal { predicate: function, served: compiler.free },
        ));
        compiler.free += 1;
    }
    let runaway =
        recursion != Recursion::None && instance.types.iter().any(|it| it.depth() > DEEPEST_TYPE);
    let body = if runaway {
        compiler.add(Node::TooLarge, Traits::NONE, &[])
    } else {
        compiler.term(&definition.body)
    };
    let routine =
        Routine { body, frame_size: compiler.free, coinductive: recursion == Recursion::Greatest };
    *program.functions[function as usize].insert(routine)
}

impl<'p, 'a> Compiler<'p, 'a> {
    fn new(program: &'p mut Program<'a>, types: Substitution) -> Self {
        Self { program, types, slots: FxHashMap::default(), free: 1, predicate: None }
    }

    fn add(&mut self, node: Node, own: Traits, parts: &[Code]) -> Code {
        let traits = parts.iter().fold(own, |traits, &part| traits | self.program.traits(part));
        self.program.nodes.push(node);
        self.program.traits.push(traits);
        self.program.nodes.len() as Code - 1
    }

    fn add_with(
        &mut self,
        node: impl FnOnce(Span) -> Node,
        own: Traits,
        operands: &[Code],
    ) -> Code {
        let start = self.program.operands.len() as u32;
        self.program.operands.extend(operands);
        self.add(node(Span { start, end: start + operands.len() as u32 }), own, operands)
    }

    fn bind(&mut self, variable: &Var) -> Slot {
        self.slots.insert(variable.clone(), self.free);
        self.free += 1;
        self.free - 1
    }

    /// Compiles `body` with `variables` in the next free slots.
    fn under(&mut self, variables: &[Var], body: &Term) -> Code {
        let outer: Vec<Option<Slot>> =
            variables.iter().map(|it| self.slots.get(it).copied()).collect();
        variables.iter().for_each(|variable| _ = self.bind(variable));
        let body = self.term(body);
        for (variable, slot) in std::iter::zip(variables, outer) {
            match slot {
                Some(slot) => self.slots.insert(variable.clone(), slot),
                None => self.slots.remove(variable),
            };
        }
        body
    }

    fn shape(&mut self, ty: &Type) -> ShapeId {
        self.program.shapes.of(&ty.substitute(&self.types))
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<Code> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&mut self, term: &Term) -> Code {
        deep(|| match term.kind() {
            TermKind::Var(variable) => match self.slots.get(variable) {
                Some(&slot) => self.add(Node::Slot(slot), Traits::USES_FRAME, &[]),
                None => self.unknown(Unknown::Variable(variable.clone()), variable.ty()),
            },
            TermKind::Bool(truth) => {
                self.add(Node::Immediate(Word::Bool(*truth)), Traits::NONE, &[])
            }
            TermKind::Number(value) => self.numeral(value),
            TermKind::Symbol(_) | TermKind::Apply(..) => self.application(term),
            TermKind::Lambda(variable, body) => {
                let (parameter, domain) = (self.free, self.shape(variable.ty()));
                let body = self.under(std::slice::from_ref(variable), body);
                self.add(Node::Lambda { parameter, body, domain }, Traits::USES_FRAME, &[body])
            }
            TermKind::Quantified(Quantifier::Exists, variables, body) => {
                self.exists(variables, body)
            }
            TermKind::Quantified(Quantifier::Forall, variables, body) => {
                let exception = self.exists(variables, &body.clone().negated());
                self.not(exception)
            }
            TermKind::Let(variable, value, body) => {
                let (value, slot) = (self.term(value), self.free);
                let body = self.under(std::slice::from_ref(variable), body);
                self.add(Node::Let { slot, value, body }, Traits::USES_FRAME, &[value, body])
            }
            TermKind::Match(subject, arms, otherwise) => {
                self.matching(subject, arms, otherwise.as_ref())
            }
            TermKind::Op(op, operands) => self.operation(*op, operands, term.ty()),
        })
    }

    fn unknown(&mut self, unknown: Unknown, ty: &Type) -> Code {
        let shape = self.shape(ty);
        let position = self.program.unknowns.insert_full(unknown, shape).0;
        self.add(Node::Unknown(position as u32), Traits::READS_INPUT, &[])
    }

    fn numeral(&mut self, value: &BigInt) -> Code {
        let program = &mut *self.program;
        if *value.magnitude() > SMALL.into() && program.landmarks.len() < MOST_LANDMARKS {
            program.landmarks.extend([value.clone(), value + 1, value - 1].map(Into::into));
        }
        let node = value.to_i32().map(|it| Node::Immediate(Word::Int(it))).unwrap_or_else(|| {
            program.numerals.push(value.clone().into());
            Node::Numeral(program.numerals.len() as u32 - 1)
        });
        self.add(node, Traits::NONE, &[])
    }

    fn not(&mut self, code: Code) -> Code {
        match self.program[code] {
            Node::Not(inner) => inner,
            _ => self.add(Node::Not(code), Traits::NONE, &[code]),
        }
    }

    fn exists(&mut self, variables: &[Var], body: &Term) -> Code {
        let start = self.program.binders.len() as u32;
        for (variable, slot) in std::iter::zip(variables, self.free..) {
            let binder =
                Binder { name: variable.name().clone(), slot, shape: self.shape(variable.ty()) };
            self.program.binders.push(binder);
        }
        let binders = Span { start, end: start + variables.len() as u32 };
        let body = self.under(variables, body);
        self.add(Node::Exists { binders, body }, Traits::SEARCHES | Traits::USES_FRAME, &[body])
    }

    /// Compiles branches of which at most one is ever run in a frame.
    fn branches<'t>(
        &mut self,
        branches: impl IntoIterator<Item = (&'t [Var], &'t Term)>,
    ) -> Vec<Code> {
        let (first, mut most) = (self.free, self.free);
        let bodies = branches.into_iter().map(|(variables, body)| {
            self.free = first;
            let body = self.under(variables, body);
            most = most.max(self.free);
            body
        });
        let bodies = bodies.collect();
        self.free = most;
        bodies
    }

    fn matching(&mut self, subject: &Term, arms: &[Arm], otherwise: Option<&Term>) -> Code {
        let shape = self.shape(subject.ty());
        let Kind::Data(first_tag) = self.program.shapes.kind(shape) else {
            return self.add(Node::TooLarge, Traits::NONE, &[]);
        };
        let constructors = self.program.theory.constructors(subject.ty());
        let (subject, first_field) = (self.term(subject), self.free);
        let branches = arms.iter().map(|arm| (&arm.fields[..], &arm.body));
        let mut parts = self.branches(branches.chain(otherwise.map(|body| (&[][..], body))));
        let first_case = self.program.cases.len() as u32;
        let positions: FxHashMap<_, usize> =
            arms.iter().enumerate().rev().map(|(at, arm)| (arm.constructor, at)).collect();
        self.program.cases.extend(constructors.iter().map(|constructor| {
            match positions.get(constructor) {
                Some(&at) => Case { body: parts[at], fields: arms[at].fields.len() as u32 },
                None => Case { body: parts[parts.len() - 1], fields: 0 },
            }
        }));
        parts.push(subject);
        self.add(
            Node::Match { subject, first_tag, first_field, first_case },
            Traits::USES_FRAME,
            &parts,
        )
    }

    fn operation(&mut self, op: Op, operands: &[Term], ty: &Type) -> Code {
        if op == Op::If {
            let condition = self.term(&operands[0]);
            let branches = self.branches(operands[1..].iter().map(|branch| (&[][..], branch)));
            let (yes, no) = (branches[0], branches[1]);
            return self.add(Node::If(condition, yes, no), Traits::NONE, &[condition, yes, no]);
        }
        let mut parts = self.terms(operands);
        let mut element = |set: &Term| self.shape(&set.ty().uncurried().0[0]);
        let node = match op {
            Op::Not => return self.not(parts[0]),
            Op::And | Op::Or | Op::Implies => {
                if op == Op::Implies {
                    parts[0] = self.not(parts[0]);
                }
                let junction = |operands| Node::Junction { all: op == Op::And, operands };
                return self.add_with(junction, Traits::NONE, &parts);
            }
            Op::LessEqual => {
                let greater = self.add(Node::Less(parts[1], parts[0]), Traits::NONE, &parts);
                return self.not(greater);
            }
            Op::Equal => Node::Equal(parts[0], parts[1]),
            Op::Less => Node::Less(parts[0], parts[1]),
            Op::Choose => {
                Node::Choose { set: parts[0], preferred: parts[1], element: element(&operands[0]) }
            }
            Op::Sum => {
                Node::Sum { summand: parts[0], set: parts[1], element: element(&operands[1]) }
            }
            Op::Finite => Node::Finite { set: parts[0], element: element(&operands[0]) },
            Op::Convert => Node::Convert(self.numbers(ty), parts[0]),
            _ => Node::Arithmetic(op, self.numbers(ty), parts[0], parts[1]),
        };
        let searches = matches!(op, Op::Choose | Op::Sum | Op::Finite);
        self.add(node, Traits { searches, ..Traits::NONE }, &parts)
    }

    fn numbers(&self, ty: &Type) -> Numbers {
        match ty.substitute(&self.types).kind() {
            TypeKind::Nat => Numbers::Natural,
            TypeKind::Rat => Numbers::Rational,
            _ => Numbers::Integer,
        }
    }
}
