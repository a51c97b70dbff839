//! Calls: of the program's functions, through pointers, and of the few others that are modelled.

use lang_c::ast::{BinaryOperator, CallExpression, Expression};
use lang_c::span::Node;

use super::constants::number;
use super::expressions::NOTHING;
use super::order::Part;
use super::types::{Type, promoted};
use super::{Binding, Lowered, Lowering, Refusal, Typed, Wanted, span_of, unsupported};
use crate::program::{Instruction, Operand, Operator};
use crate::rewrite::{ERROR, GOAL, IF_KNOWN, INPUTS};
use crate::{Ending, Property, Scalar};

const HALTING: [&str; 10] = [
    "abort",
    "__builtin_abort",
    "exit",
    "_exit",
    "_Exit",
    "__assert_fail",
    "__assert_rtn",
    "__assert",
    "reach_error",
    "__VERIFIER_error",
];
/// These do nothing that the program could see, if their result is not used.
const PRINTING: [&str; 4] = ["printf", "fprintf", "puts", "putchar"];
const HEAP: [&str; 6] = ["malloc", "calloc", "realloc", "free", "alloca", "__builtin_alloca"];

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: &Node<CallExpression>) -> Lowered<Typed> {
        let (CallExpression { callee, arguments }, input_name) =
            (&call.node, self.input_name.take());
        let name = match &callee.node {
            Expression::Identifier(it)
                if matches!(self.binding(&it.node.name), None | Some(Binding::Function(_))) =>
            {
                &*it.node.name
            }
            _ => return self.call_through_pointer(call),
        };
        let declared = match self.binding(name) {
            Some(Binding::Function(Type::Function(result, _))) => Some((**result).clone()),
            _ => None,
        };
        let unused = Typed { operand: Operand::Unset, ty: declared.clone().unwrap_or(Type::INT) };
        if name == ERROR || self.property.forbids(name) {
            let how = match arguments.first().map(|it| &it.node) {
                Some(Expression::StringLiteral(why)) if name == ERROR => {
                    why.node.concat().replace('"', "")
                }
                _ if name == ERROR => "the line is reached".into(),
                _ if name.starts_with("__assert") => "an assertion fails".into(),
                _ => format!("`{name}` is called"),
            };
            self.code.span = span_of(call);
            self.code.emit(Instruction::End(Ending::Violated(how)));
            return Ok(unused);
        }
        match (name, &arguments[..]) {
            (GOAL, [goal, value]) => {
                let goal = self.required_integer(goal)?;
                self.code.emit(Instruction::Goal(goal as u32));
                self.value(value)
            }
            (IF_KNOWN, [condition]) => self.if_known(condition, span_of(call)),
            _ if self.definitions.contains_key(name) => {
                let (ty, function) = (
                    self.definition_type(name)?,
                    self.wanted.insert_full(Wanted::Defined(name.into())).0,
                );
                let has_prototype =
                    self.prototypes.get(name).is_some_and(|&first| first <= call.span.start);
                self.invoke(call, &ty, function, None, has_prototype)
            }
            _ if let Some(kind) = INPUTS.iter().find_map(|it| name.strip_prefix(it)) => {
                let own = self.input_type(kind)?;
                let ty = declared.map_or(Ok(own), |ty| self.scalar(&ty))?;
                if matches!(ty, Scalar::Pointer(_)) {
                    return unsupported("an arbitrary pointer");
                }
                self.program.inputs.push((input_name.unwrap_or(format!("{name}()")), name.into()));
                let name = self.program.inputs.len() as u32 - 1;
                self.code.span = span_of(call);
                let input = self.code.computed(|to| Instruction::Input { to, ty: own, name });
                Ok(Typed { operand: self.code.convert(input, own, ty), ty: Type::Number(ty) })
            }
            ("__VERIFIER_assume" | "assert", [condition]) => {
                let (fails, holds) = (self.code.label(), self.code.label());
                let mut value = self.value(condition)?;
                if let Some(Binding::Function(Type::Function(_, Some(all)))) =
                    self.binding(name).cloned()
                    && let [ty] = &all[..]
                {
                    value = self.converted(value, ty)?;
                }
                let truth = self.truth(value)?;
                self.code.branch(truth, holds, fails);
                self.code.place(fails);
                self.code.span = span_of(call);
                let is_violation = name == "assert"
                    && matches!(self.property, Property::Errors | Property::Assertions);
                self.code.emit(Instruction::End(if is_violation {
                    Ending::Violated("an assertion fails".into())
                } else {
                    Ending::Halted
                }));
                self.code.place(holds);
                Ok(NOTHING)
            }
            _ if HALTING.contains(&name) || PRINTING.contains(&name) => {
                let is_text = |it: &&Node<Expression>| match &it.node {
                    Expression::Identifier(stream) => {
                        ["stdout", "stderr"].contains(&&*stream.node.name)
                    }
                    other => matches!(other, Expression::StringLiteral(_)),
                };
                let mut parts = Vec::new();
                for argument in arguments
                    .iter()
                    .rev()
                    .filter(|it| !is_text(it) && !name.starts_with("__assert"))
                {
                    let (start, value) = (self.code.length(), self.value(argument)?);
                    if matches!(value.ty, Type::Pointer(_)) {
                        return unsupported(format!("a pointer that is passed to `{name}`"));
                    }
                    self.code.kept(value.operand);
                    parts.push(self.code.part(start, &value));
                }
                self.code.span = span_of(call);
                self.code.in_any_order(parts, false);
                if HALTING.contains(&name) {
                    self.code.emit(Instruction::End(Ending::Halted));
                }
                Ok(Typed {
                    ty: Type::Unsupported("the result of a function that prints"),
                    ..unused
                })
            }
            _ if HEAP.contains(&name) => unsupported(format!("the heap (`{name}`)")),
            _ if name.starts_with("pthread_") || name.starts_with("thrd_") => {
                unsupported(format!("a thread (`{name}`)"))
            }
            _ => self.built_in(name, arguments),
        }
    }

    fn input_type(&self, kind: &str) -> Lowered<Scalar> {
        let long = self.unit.model().bits();
        Ok(match kind {
            "bool" | "_Bool" => Scalar::Bool,
            "char" => Scalar::Signed(8),
            "uchar" | "u8" => Scalar::Unsigned(8),
            "short" => Scalar::Signed(16),
            "ushort" | "u16" => Scalar::Unsigned(16),
            "int" => Scalar::INT,
            "uint" | "unsigned" | "u32" => Scalar::Unsigned(32),
            "long" => Scalar::Signed(long),
            "ulong" | "size_t" => Scalar::Unsigned(long),
            "longlong" | "loff_t" => Scalar::Signed(64),
            "ulonglong" => Scalar::Unsigned(64),
            "float" => Scalar::Float(32),
            "double" => Scalar::Float(64),
            _ => return unsupported(format!("`{}{kind}`", INPUTS[0])),
        })
    }

    /// The truth of a condition from a witness, or 1 if it cannot be stated here.
    fn if_known(&mut self, condition: &Node<Expression>, whole: crate::Span) -> Lowered<Typed> {
        let length = self.code.length();
        match self.value(condition).and_then(|it| self.truth(it)) {
            Err(Refusal::Invalid(..) | Refusal::Unsupported(_)) => {
                self.code.truncate(length);
                self.program.unstated.push(whole);
                Ok(number(1, Scalar::INT))
            }
            truth => Ok(Typed { operand: truth?, ty: Type::INT }),
        }
    }

    fn built_in(&mut self, name: &str, arguments: &[Node<Expression>]) -> Lowered<Typed> {
        let plain = name.trim_start_matches("__builtin_").trim_start_matches("__");
        let ty = Scalar::Float(if ["fabsf", "inff", "huge_valf", "nanf"].contains(&plain) {
            32
        } else {
            64
        });
        let special = |text| Ok::<_, Refusal>(number(ty.parse(text).unwrap_or_default(), ty));
        match (plain, arguments) {
            ("expect", [value, _]) => {
                let long = Type::Number(Scalar::Signed(self.unit.model().bits()));
                self.value(value).and_then(|it| self.converted(it, &long))
            }
            ("abs", [value]) => {
                let value = self.value(value).and_then(|it| self.converted(it, &Type::INT))?;
                let sign = self.operate(
                    &BinaryOperator::ShiftRight,
                    value.clone(),
                    number(31, Scalar::INT),
                )?;
                let flipped = self.operate(&BinaryOperator::BitwiseXor, value, sign.clone())?;
                self.operate(&BinaryOperator::Minus, flipped, sign)
            }
            ("isinf_sign", [value]) => {
                let value = self.value(value)?;
                let above =
                    self.operate(&BinaryOperator::Equals, value.clone(), special("inf")?)?;
                let below = self.operate(&BinaryOperator::Equals, value, special("-inf")?)?;
                self.operate(&BinaryOperator::Minus, above, below)
            }
            ("inf" | "inff" | "huge_val" | "huge_valf", []) => special("inf"),
            ("nan" | "nanf", [_]) if name.starts_with("__builtin_") => special("nan"),
            ("fabs" | "fabsf", [value]) => {
                let value =
                    self.value(value).and_then(|it| self.converted(it, &Type::Number(ty)))?;
                Ok(self.with_sign(Operator::And, value.operand, ty))
            }
            ("isnan" | "isnanf", [value]) => {
                let value = self.value(value)?;
                self.operate(&BinaryOperator::NotEquals, value.clone(), value)
            }
            _ => unsupported(format!("a call of `{name}`, which is defined elsewhere,")),
        }
    }

    pub(super) fn function_address(&mut self, name: &str) -> Lowered<Operand> {
        if !self.definitions.contains_key(name) || self.property.forbids(name) {
            return unsupported(format!("the address of `{name}`"));
        }
        self.pointed_to.insert(name.into());
        Ok(Operand::Function(self.wanted.insert_full(Wanted::Defined(name.into())).0 as u32 + 1))
    }

    fn call_through_pointer(&mut self, call: &Node<CallExpression>) -> Lowered<Typed> {
        let (start, pointer) = (self.code.length(), self.value(&call.node.callee)?);
        let ty = match &pointer.ty {
            Type::Pointer(it) if let Type::Function(result, parameters) = &**it => match parameters
            {
                None if !call.node.arguments.is_empty() => {
                    return unsupported("a call through a pointer with no prototype");
                }
                _ => Type::Function(result.clone(), Some(parameters.clone().unwrap_or_default())),
            },
            _ => return self.invalid("this is no function"),
        };
        let function = self.wanted.insert_full(Wanted::Dispatcher(ty.clone())).0;
        self.invoke(call, &ty, function, Some(self.code.part(start, &pointer)), true)
    }

    /// As in gcc, the arguments go from right to left.
    fn invoke(
        &mut self,
        call: &Node<CallExpression>,
        ty: &Type,
        wanted: usize,
        pointer: Option<Part>,
        has_prototype: bool,
    ) -> Lowered<Typed> {
        let (Type::Function(result, Some(parameters)), given) = (ty, &call.node.arguments) else {
            return self.invalid("this is no function");
        };
        if given.len() < parameters.len() {
            return unsupported("a call with too few arguments");
        }
        let callee = pointer.as_ref().map(|it| it.value.operand);
        let (mut arguments, mut parts) = (Vec::new(), Vec::from_iter(pointer));
        for (at, argument) in given.iter().enumerate().rev() {
            let (start, value) = (self.code.length(), self.value(argument)?);
            parts.push(self.code.part(start, &value));
            let Some(ty) = parameters.get(at) else { continue };
            if !has_prototype && !fits_unconverted(&value.ty, ty) {
                return unsupported("an argument of another type, in a call with no prototype");
            }
            arguments.push(self.converted(value, ty)?.operand);
        }
        arguments.extend(callee);
        arguments.reverse();
        if let Type::Record(_) = **result {
            arguments.push(self.frame_object(self.layout(result)?.0));
        }
        self.code.span = span_of(call);
        self.code.in_any_order(parts, false);
        let operand = self.code.computed(|to| Instruction::Call {
            to,
            function: wanted as u32 + 1,
            arguments,
        });
        Ok(Typed { operand, ty: (**result).clone() })
    }
}

/// Whether an argument that no prototype converts is passed as its parameter is.
fn fits_unconverted(argument: &Type, parameter: &Type) -> bool {
    let Type::Number(wanted) = *parameter else { return true };
    match (argument, promoted(wanted)) {
        (Type::Number(Scalar::Float(_)), wanted) => wanted == Scalar::Float(64),
        (_, Scalar::Float(_)) => false,
        (Type::Number(own), wanted) => promoted(*own).bits() == wanted.bits(),
        _ => false,
    }
}
