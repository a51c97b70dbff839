//! A program as lists of instructions, each of which does one thing to scalars.
//!
//! A value is a number and a tag. An integer is its mathematical value, and a floating-point number
//! its bits. A pointer is an offset, and its tag says into what.

use crate::Span;

/// The tag of a number, and of the null pointer.
pub(crate) const PLAIN: u32 = 0;
/// The tag of what has not been given a value.
pub(crate) const UNSET: u32 = 1;

/// The sizes of `long` and of pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataModel {
    /// 32 bits, as on i386.
    Ilp32,
    /// 64 bits, as on x86-64.
    Lp64,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// `_Bool`.
    Bool,
    /// A signed integer of so many bits.
    Signed(u8),
    /// An unsigned one.
    Unsigned(u8),
    /// IEEE 754, of 32 or 64 bits.
    Float(u8),
    /// A pointer of so many bits.
    Pointer(u8),
}

/// What can be run.
#[derive(Debug, Default)]
pub struct Program {
    /// The first writes the strings, and calls the last. That sets the globals, and calls the entry.
    pub(crate) functions: Vec<Function>,
    /// The types of the globals whose address is never taken. They start as zero.
    pub(crate) globals: Vec<Scalar>,
    /// The size of each other global, and whether it must not be written once the entry is called.
    pub(crate) objects: Vec<(u64, bool)>,
    /// What each input is called, and the function that gives it.
    pub(crate) inputs: Vec<(String, String)>,
    /// The integers that are written in it.
    pub(crate) constants: Vec<i128>,
    pub(crate) forbids_overflow: bool,
    /// The conditions from a witness that could not be stated.
    pub(crate) unstated: Vec<Span>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub code: Vec<Instruction>,
    pub spans: Vec<Span>,
    /// The parameters come first.
    pub locals: Vec<Scalar>,
    pub parameters: usize,
    pub temporaries: usize,
    pub result: Option<Scalar>,
    /// The locals that point to an object of each call, with its size.
    pub objects: Vec<(u32, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Constant(i128),
    Local(u32),
    Global(u32),
    Temporary(u32),
    /// A pointer to the start of a global object.
    Object(u32),
    Function(u32),
    Unset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    /// GNU C defines it even where the result does not fit, unless it `is_strict`.
    ShiftLeft {
        is_strict: bool,
    },
    ShiftRight,
    Equal,
    Less,
    LessOrEqual,
}

/// Reading an operand that is unset has undefined behaviour, but for [`Operand::Unset`] itself.
/// A `to` that is a number is a temporary.
#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    /// A statement starts. Only so many temporaries are still needed.
    Statement(u32),
    Move {
        to: Operand,
        from: Operand,
    },
    /// Pointers can be compared, and subtracted to give bytes.
    Binary {
        to: u32,
        operator: Operator,
        ty: Scalar,
        left: Operand,
        right: Operand,
    },
    Convert {
        to: u32,
        value: Operand,
        from: Scalar,
        into: Scalar,
    },
    /// `pointer + index * scale`, which must stay within its object if it `is_checked`.
    Offset {
        to: u32,
        pointer: Operand,
        index: Operand,
        scale: Operand,
        is_checked: bool,
    },
    Load {
        to: u32,
        ty: Scalar,
        address: Operand,
    },
    Store {
        ty: Scalar,
        address: Operand,
        value: Operand,
    },
    Copy {
        to: Operand,
        from: Operand,
        size: u64,
    },
    /// Makes all of an object zero, or unset.
    Clear {
        object: Operand,
        is_zero: bool,
    },
    /// A new object, which lasts until the function returns.
    Allocate {
        to: Operand,
        size: Operand,
    },
    /// The behaviour is undefined if this is zero.
    Require(Operand, &'static str),
    Jump(usize),
    Branch {
        condition: Operand,
        yes: usize,
        no: usize,
    },
    Call {
        to: u32,
        function: u32,
        arguments: Vec<Operand>,
    },
    /// A temporary may be unset here, since only a use of the result would be undefined.
    Return(Operand),
    Input {
        to: u32,
        ty: Scalar,
        name: u32,
    },
    Goal(u32),
    /// The globals have their first values.
    Seal,
    End(Ending),
}

/// How a run ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It returned, or called `exit` or `abort`.
    Halted,
    /// It broke the property in this way.
    Violated(String),
    /// A signed operation overflowed. No run ends so, since the property makes it one of the others.
    Overflowed,
    /// It has this other undefined behaviour.
    Undefined(&'static str),
    /// It came to this, which is not modelled.
    Unsupported(String),
    /// It was still going.
    Unfinished,
}

impl DataModel {
    /// The model called `ILP32` or `LP64`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Ilp32, Self::Lp64].into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// `ILP32` or `LP64`.
    pub fn name(self) -> &'static str {
        if self == Self::Ilp32 { "ILP32" } else { "LP64" }
    }

    /// The bits of a `long`.
    pub fn bits(self) -> u8 {
        if self == Self::Ilp32 { 32 } else { 64 }
    }

    /// What makes gcc compile for it, with the same floating-point arithmetic.
    pub fn flags(self) -> &'static [&'static str] {
        if self == Self::Ilp32 { &["-m32", "-msse2", "-mfpmath=sse"] } else { &[] }
    }
}

impl Scalar {
    pub(crate) const INT: Self = Self::Signed(32);

    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Bool => 8,
            Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) | Self::Pointer(bits) => {
                bits.into()
            }
        }
    }

    pub(crate) fn bytes(self) -> usize {
        self.bits() / 8
    }

    /// The value of this type that has the low bits of `number`.
    pub(crate) fn wrap(self, number: i128) -> i128 {
        let unused = 128 - if self == Self::Bool { 1 } else { self.bits() };
        match self {
            Self::Signed(_) => number << unused >> unused,
            _ => ((number as u128) << unused >> unused) as i128,
        }
    }

    /// A value as text that `strtod` or `strtoull` reads exactly.
    pub fn show(self, value: i128) -> String {
        let (sign, quiet) =
            (1 << (self.bits() - 1), if self.bits() == 32 { 1 << 22 } else { 1 << 51 });
        match self {
            Self::Float(_) if value % sign > sign - 2 * quiet => {
                let payload = Some(value % (2 * quiet))
                    .filter(|it| *it != quiet)
                    .map(|it| format!("({it:#x})"));
                format!(
                    "{}nan{}",
                    if value >= sign { "-" } else { "" },
                    payload.unwrap_or_default()
                )
            }
            Self::Float(32) => format!("{:?}", f32::from_bits(value as u32)),
            Self::Float(_) => format!("{:?}", f64::from_bits(value as u64)),
            _ => value.to_string(),
        }
    }

    /// The value that a C constant, or the text of [`Scalar::show`], converts to.
    pub fn parse(self, text: &str) -> Option<i128> {
        let text = text.trim().to_ascii_lowercase();
        let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |rest| (-1, rest));
        let whole = match digits.trim_end_matches(['u', 'l']) {
            digits if digits.starts_with("0x") => i128::from_str_radix(&digits[2..], 16),
            digits if digits.starts_with('0') => i128::from_str_radix(digits, 8),
            digits => digits.parse(),
        };
        if let (Self::Float(bits), Some(payload)) = (self, digits.strip_prefix("nan")) {
            let (top, quiet) = (1i128 << (bits - 1), if bits == 32 { 1 << 22 } else { 1 << 51 });
            let given = payload
                .strip_prefix("(0x")
                .and_then(|it| i128::from_str_radix(it.strip_suffix(')')?, 16).ok());
            let payload = given
                .filter(|it| (1..2 * quiet).contains(it))
                .or(payload.is_empty().then_some(quiet))?;
            return Some(top - 2 * quiet + payload + if sign < 0 { top } else { 0 });
        }
        let real = if text.ends_with("inf") { &text } else { text.trim_end_matches(['f', 'l']) };
        match self {
            Self::Float(32) => real.parse::<f32>().ok().map(|it| it.to_bits().into()),
            Self::Float(_) => real.parse::<f64>().ok().map(|it| it.to_bits().into()),
            Self::Bool => whole.ok().map(|it| (it != 0).into()),
            _ => whole.ok().map(|it| self.wrap(it.wrapping_mul(sign))),
        }
    }
}

impl Instruction {
    /// Those that it reads.
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Self::Move { from: only, .. }
            | Self::Convert { value: only, .. }
            | Self::Load { address: only, .. }
            | Self::Clear { object: only, .. }
            | Self::Allocate { size: only, .. }
            | Self::Require(only, _)
            | Self::Branch { condition: only, .. }
            | Self::Return(only) => vec![only],
            Self::Binary { left, right, .. } => vec![left, right],
            Self::Offset { pointer, index, scale, .. } => vec![pointer, index, scale],
            Self::Store { address, value, .. } => vec![address, value],
            Self::Copy { to, from, .. } => vec![to, from],
            Self::Call { ref arguments, .. } => arguments.clone(),
            _ => Vec::new(),
        }
    }
}

impl Ending {
    pub(crate) const UNSET_READ: Self = Self::Undefined("a read of what has no value yet");

    /// C lets a character be read from any memory, as when a struct is copied with its padding.
    pub(crate) fn unset_load(ty: Scalar) -> Self {
        match ty {
            Scalar::Signed(8) | Scalar::Unsigned(8) => {
                Self::Unsupported("reading a byte that has no value yet".into())
            }
            _ => Self::UNSET_READ,
        }
    }

    pub(crate) fn misread() -> Self {
        Self::Unsupported("reading the bytes of a value as a type that cannot have them".into())
    }
}

impl Program {
    /// What an ending is under the property.
    pub(crate) fn judged(&self, ending: Ending) -> Ending {
        match ending {
            Ending::Overflowed if self.forbids_overflow => {
                Ending::Violated("a signed operation overflows".into())
            }
            Ending::Overflowed => Ending::Undefined("a signed overflow"),
            other => other,
        }
    }

    /// The tag of a pointer to a function.
    pub(crate) fn function_tag(function: u32) -> u32 {
        UNSET + 1 + function
    }

    /// That of the first object. The others follow.
    pub(crate) fn first_object_tag(&self) -> u32 {
        Self::function_tag(self.functions.len() as u32)
    }
}
