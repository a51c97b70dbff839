//! Runs a program on given inputs. It confirms every counterexample, and shares nothing with the
//! circuits but the instructions.

pub(crate) mod arithmetic;
mod leap;
mod memory;

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;

use crate::program::{Function, Instruction, Operand, Operator, PLAIN, UNSET};
use crate::{Ending, Program, Scalar, Span};
use leap::Schedule;
use memory::Memory;

const DEEPEST_CALL: usize = 100_000;
const MOST_INPUTS: usize = 1 << 20;
const LONGEST_PATH: usize = 10_000;

/// Gives each input. None ends the run.
type Input<'a> = &'a mut dyn FnMut(Scalar) -> Option<i128>;

/// What a program did.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Where.
    pub span: Span,
    /// What it read.
    pub inputs: Vec<Consumed>,
    /// The goals that it reached.
    pub goals: IndexSet<u32>,
    /// Where each of its first statements starts.
    pub path: Vec<usize>,
    /// How many statements it ran.
    pub statements: u64,
    /// What it cost, in instructions. The passes of a loop that were skipped cost nothing.
    pub steps: u64,
}

/// One input.
#[derive(Clone, Debug)]
pub struct Consumed {
    /// Its type.
    pub ty: Scalar,
    /// Its value.
    pub value: i128,
    /// The call that read it.
    pub span: Span,
    name: u32,
}

#[derive(Clone, Copy)]
struct Value {
    number: i128,
    tag: u32,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    function: &'a Function,
    next: usize,
    /// Where its locals, its temporaries and its objects start.
    locals: usize,
    temporaries: usize,
    objects: usize,
    result: u32,
}

struct Machine<'a> {
    program: &'a Program,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    /// The globals, and then the locals and the temporaries of each call.
    values: Vec<Value>,
    memory: Memory,
    /// The tags of the objects that the calls have made.
    objects: Vec<u32>,
    run: Run,
}

/// Runs at most so many `steps`. `input` gives each input, and none ends the run.
pub fn run(
    program: &Program,
    input: &mut dyn FnMut(Scalar) -> Option<i128>,
    steps: u64,
    budget: &Budget,
) -> Result<Run, Stop> {
    let (inputs, goals, path) = Default::default();
    let run = Run {
        ending: Ending::Unfinished,
        span: 0..0,
        inputs,
        goals,
        path,
        statements: 0,
        steps: 0,
    };
    let frame = Frame {
        function: &program.functions[0],
        next: 0,
        locals: 0,
        temporaries: 0,
        objects: 0,
        result: 0,
    };
    let values = vec![Value::plain(0); program.globals.len()];
    let (callers, objects, memory) = (Vec::new(), Vec::new(), Memory::new(program));
    let (mut machine, mut paid) =
        (Machine { program, frame, callers, values, memory, objects, run }, 0);
    let (mut going, mut schedule) = (machine.start(), Schedule::FIRST);
    while going.is_ok() && machine.run.steps < steps {
        going = (0..256)
            .try_for_each(|_| machine.step(input))
            .and_then(|()| machine.leap_if_due(&mut schedule, input));
        budget
            .spend(8 + (machine.run.steps - std::mem::replace(&mut paid, machine.run.steps)) / 2)?;
    }
    let Frame { function, next, .. } = machine.frame;
    let span = function.spans.get(next.wrapping_sub(1)).cloned().unwrap_or_default();
    Ok(Run {
        ending: program.judged(going.err().unwrap_or(Ending::Unfinished)),
        span,
        ..machine.run
    })
}

impl Run {
    /// The values of its inputs.
    pub fn values(&self) -> Vec<i128> {
        self.inputs.iter().map(|it| it.value).collect()
    }
}

impl Consumed {
    /// What the program calls it, or else the function that gave it.
    pub fn name<'a>(&self, program: &'a Program) -> &'a str {
        &program.inputs[self.name as usize].0
    }

    /// The function that gave it.
    pub fn function<'a>(&self, program: &'a Program) -> &'a str {
        &program.inputs[self.name as usize].1
    }
}

impl Value {
    const UNSET: Self = Self { number: 0, tag: UNSET };

    fn plain(number: i128) -> Self {
        Self { number, tag: PLAIN }
    }
}

impl<'a> Machine<'a> {
    fn start(&mut self) -> Result<(), Ending> {
        for &(size, _) in &self.program.objects {
            self.run.steps += size / 8;
            self.memory.allocate(size.into(), PLAIN)?;
        }
        self.enter(0, self.values.len(), 0)
    }

    /// Starts a call whose arguments are the values from `locals` on.
    fn enter(&mut self, function: u32, locals: usize, result: u32) -> Result<(), Ending> {
        let function = &self.program.functions[function as usize];
        let (temporaries, objects) = (locals + function.locals.len(), self.objects.len());
        self.values.resize(temporaries + function.temporaries, Value::UNSET);
        self.run.steps += (self.values.len() - locals) as u64 / 4;
        self.frame = Frame { function, next: 0, locals, temporaries, objects, result };
        function
            .objects
            .iter()
            .try_for_each(|&(local, size)| self.allocate(Operand::Local(local), size.into()))
    }

    fn allocate(&mut self, to: Operand, size: i128) -> Result<(), Ending> {
        let pointer = self.memory.allocate(size, UNSET)?;
        self.run.steps += size as u64 / 8;
        self.objects.push(pointer.tag);
        self.set(to, pointer);
        Ok(())
    }

    /// Where a variable is among the values.
    #[inline]
    fn position(&self, operand: Operand) -> Option<usize> {
        match operand {
            Operand::Local(at) => Some(self.frame.locals + at as usize),
            Operand::Temporary(at) => Some(self.frame.temporaries + at as usize),
            Operand::Global(at) => Some(at as usize),
            _ => None,
        }
    }

    #[inline]
    fn get(&self, operand: Operand) -> Result<Value, Ending> {
        let value = match operand {
            Operand::Constant(number) => Value::plain(number),
            _ if let Some(at) = self.position(operand) => self.values[at],
            Operand::Object(at) => Value { number: 0, tag: self.program.first_object_tag() + at },
            Operand::Function(at) => Value { number: 0, tag: Program::function_tag(at) },
            _ => return Ok(Value::UNSET),
        };
        if value.tag == UNSET { Err(Ending::UNSET_READ) } else { Ok(value) }
    }

    #[inline]
    fn set(&mut self, to: Operand, value: Value) {
        let at = self.position(to).expect("only a variable is assigned to");
        self.values[at] = value;
    }

    fn step(&mut self, input: Input) -> Result<(), Ending> {
        let Frame { function, next, .. } = self.frame;
        self.frame.next += 1;
        self.run.steps += 1;
        let (to, value) = match function.code[next] {
            Instruction::Binary { to, operator, ty, left, right } => {
                (to, Value::plain(binary(operator, ty, self.get(left)?, self.get(right)?)?))
            }
            Instruction::Convert { to, value, from, into } => {
                (to, Value::plain(arithmetic::convert(self.get(value)?.number, from, into)?))
            }
            Instruction::Offset { to, pointer, index, scale, is_checked } => {
                let (mut pointer, distance) = (
                    self.get(pointer)?,
                    self.get(index)?.number.saturating_mul(self.get(scale)?.number),
                );
                pointer.number = pointer.number.saturating_add(distance);
                is_checked.then(|| self.memory.admit(pointer)).transpose()?;
                (to, pointer)
            }
            Instruction::Load { to, ty, address } => {
                (to, self.memory.load(ty, self.get(address)?)?)
            }
            Instruction::Input { to, ty, name } => {
                let given = input(ty).filter(|_| self.run.inputs.len() < MOST_INPUTS);
                let value = ty.wrap(given.ok_or(Ending::Unfinished)?);
                self.run.inputs.push(Consumed {
                    ty,
                    value,
                    span: function.spans[next].clone(),
                    name,
                });
                (to, Value::plain(value))
            }
            ref other => return self.act(other),
        };
        self.set(Operand::Temporary(to), value);
        Ok(())
    }

    /// An instruction that gives no value.
    #[inline]
    fn act(&mut self, instruction: &Instruction) -> Result<(), Ending> {
        match *instruction {
            Instruction::Statement(_) => {
                self.run.statements += 1;
                if self.run.path.len() < LONGEST_PATH {
                    self.run.path.push(self.frame.function.spans[self.frame.next - 1].start);
                }
            }
            Instruction::Move { to, from } => self.set(to, self.get(from)?),
            Instruction::Store { ty, address, value } => {
                self.memory.store(ty, self.get(address)?, self.get(value)?)?
            }
            Instruction::Copy { to, from, size } => {
                self.run.steps += size / 8;
                self.memory.copy(self.get(to)?, self.get(from)?, size as usize)?;
            }
            Instruction::Clear { object, is_zero } => {
                self.run.steps +=
                    self.memory.clear(self.get(object)?, if is_zero { PLAIN } else { UNSET })?
                        as u64
                        / 8;
            }
            Instruction::Allocate { to, size } => self.allocate(to, self.get(size)?.number)?,
            Instruction::Require(condition, what) if self.get(condition)?.number == 0 => {
                return Err(Ending::Undefined(what));
            }
            Instruction::Jump(target) => self.frame.next = target,
            Instruction::Branch { condition, yes, no } => {
                self.frame.next = if self.get(condition)?.number == 0 { no } else { yes };
            }
            Instruction::Call { .. } if self.callers.len() == DEEPEST_CALL => {
                return Err(Ending::Unfinished);
            }
            Instruction::Call { to, function, ref arguments } => {
                let locals = self.values.len();
                for &argument in arguments {
                    self.values.push(self.get(argument)?);
                }
                self.callers.push(self.frame);
                self.enter(function, locals, to)?;
            }
            Instruction::Return(result) => {
                let callee = self.frame;
                let value = match result {
                    Operand::Temporary(at) => self.values[callee.temporaries + at as usize],
                    _ => self.get(result)?,
                };
                self.frame = self.callers.pop().ok_or(Ending::Halted)?;
                self.objects.drain(callee.objects..).for_each(|tag| self.memory.free(tag));
                self.values.truncate(callee.locals);
                self.set(Operand::Temporary(callee.result), value);
            }
            Instruction::Goal(goal) => _ = self.run.goals.insert(goal),
            Instruction::Seal => {
                let constants = self.program.objects.iter().enumerate().filter(|it| it.1.1);
                constants.for_each(|(at, _)| self.memory.seal(at));
            }
            Instruction::End(ref ending) => return Err(ending.clone()),
            _ => {}
        }
        Ok(())
    }
}

#[inline]
fn binary(operator: Operator, ty: Scalar, left: Value, right: Value) -> Result<i128, Ending> {
    match (left.tag == right.tag, operator) {
        (true, _) => arithmetic::binary(operator, ty, left.number, right.number),
        (false, Operator::Equal) => Ok(0),
        (false, _) => Err(Ending::Undefined("a comparison of pointers into different objects")),
    }
}
