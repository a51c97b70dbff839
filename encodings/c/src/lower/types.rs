//! C's types, and their layout on i386 and x86-64.

use std::rc::Rc;

use super::{Lowered, Lowering, unsupported};
use crate::program::Operand;
use crate::{DataModel, Scalar};

/// No object is larger than this.
pub(super) const LARGEST_OBJECT: u64 = 1 << 30;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Void,
    Number(Scalar),
    Pointer(Rc<Type>),
    /// The length is a constant, a local that holds it, or unknown.
    Array(Rc<Type>, Option<Operand>),
    Record(usize),
    /// The result, and the parameters if they are declared.
    Function(Rc<Type>, Option<Rc<[Type]>>),
    Unsupported(&'static str),
}

/// A struct or a union.
#[derive(Default)]
pub(super) struct Record {
    pub is_union: bool,
    pub fields: Vec<Field>,
    /// Of its definition.
    pub span: crate::Span,
    /// Its size and alignment, or why they are not known, once it is defined.
    pub layout: Option<Result<(u64, u64), String>>,
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: Option<String>,
    pub ty: Type,
    pub offset: u64,
    /// Whether the numbers in it are constants.
    pub is_const: bool,
}

impl Type {
    pub const INT: Self = Self::Number(Scalar::INT);

    pub fn pointer(self) -> Self {
        Self::Pointer(self.into())
    }

    /// The type of a parameter or of a value that is declared with this one.
    pub fn decayed(self) -> Self {
        match self {
            Self::Array(element, _) => Self::Pointer(element),
            Self::Function(..) => self.pointer(),
            other => other,
        }
    }

    pub fn has_variable_length(&self) -> bool {
        matches!(self, Self::Array(element, length)
            if matches!(length, Some(Operand::Local(_))) || element.has_variable_length())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Number(Scalar::Bool | Scalar::Signed(_) | Scalar::Unsigned(_)))
    }
}

/// The type that an operand has in arithmetic.
pub(super) fn promoted(ty: Scalar) -> Scalar {
    if ty.bits() < 32 { Scalar::INT } else { ty }
}

/// The usual arithmetic conversions.
pub(super) fn common(left: Scalar, right: Scalar) -> Scalar {
    let rank = |ty: &Scalar| {
        (matches!(ty, Scalar::Float(_)), ty.bits(), matches!(ty, Scalar::Unsigned(_)))
    };
    std::cmp::max_by_key(promoted(left), promoted(right), rank)
}

impl Lowering<'_> {
    pub(super) fn address_type(&self) -> Scalar {
        Scalar::Pointer(self.unit.model().bits())
    }

    pub(super) fn size_type(&self) -> Scalar {
        Scalar::Unsigned(self.unit.model().bits())
    }

    /// What holds a value of this type. For a struct that is its address.
    pub(super) fn scalar(&self, ty: &Type) -> Lowered<Scalar> {
        match ty {
            Type::Number(scalar) => Ok(*scalar),
            Type::Void => self.invalid("this has no value"),
            Type::Unsupported(what) => unsupported(*what),
            _ => Ok(self.address_type()),
        }
    }

    /// The size and the alignment of a type that has no variable length.
    pub(super) fn layout(&self, ty: &Type) -> Lowered<(u64, u64)> {
        match ty {
            Type::Void | Type::Function(..) => Ok((1, 1)),
            Type::Array(element, Some(Operand::Constant(length))) => {
                let (size, alignment) = self.layout(element)?;
                match size.saturating_mul(u64::try_from(*length).unwrap_or(u64::MAX)) {
                    size @ ..=LARGEST_OBJECT => Ok((size, alignment)),
                    _ => unsupported("an array of more than a gigabyte"),
                }
            }
            Type::Array(_, Some(_)) => unsupported("this use of an array of variable length"),
            Type::Array(_, None) => unsupported("an array of unknown length"),
            Type::Record(record) => match &self.records[*record].layout {
                Some(layout) => layout.clone().or_else(unsupported),
                None => self.invalid("this struct or union is not defined"),
            },
            _ => {
                let size = self.scalar(ty)?.bytes() as u64;
                Ok((size, if self.unit.model() == DataModel::Ilp32 { size.min(4) } else { size }))
            }
        }
    }

    /// Gives each field of a record its offset.
    pub(super) fn lay_out(&self, fields: &mut [Field], is_union: bool) -> Lowered<(u64, u64)> {
        let (mut size, mut alignment) = (0u64, 1);
        for field in fields {
            let (own_size, own_alignment) = match &field.ty {
                Type::Array(element, None) => (0, self.layout(element)?.1),
                ty => self.layout(ty)?,
            };
            field.offset = if is_union { 0 } else { size.next_multiple_of(own_alignment) };
            (size, alignment) = (size.max(field.offset + own_size), alignment.max(own_alignment));
        }
        if size > LARGEST_OBJECT {
            return unsupported("a struct of more than a gigabyte");
        }
        Ok((size.next_multiple_of(alignment), alignment))
    }

    /// The positions that lead to a field, through those without a name.
    pub(super) fn field_path(&self, record: usize, name: &str) -> Option<Vec<usize>> {
        self.records[record].fields.iter().enumerate().find_map(|(at, field)| {
            match (&field.name, &field.ty) {
                (Some(own), _) => (own == name).then(|| vec![at]),
                (None, Type::Record(inner)) => {
                    Some([vec![at], self.field_path(*inner, name)?].concat())
                }
                (None, _) => None,
            }
        })
    }

    /// The offset and the type of a field.
    pub(super) fn field(&self, ty: &Type, name: &str) -> Lowered<(u64, Type)> {
        self.layout(ty)?;
        let path =
            if let Type::Record(record) = ty { self.field_path(*record, name) } else { None };
        let Some(path) = path else { return self.invalid(format!("this has no field `{name}`")) };
        Ok(path.into_iter().fold((0, ty.clone()), |(offset, ty), at| match ty {
            Type::Record(record) => {
                let field = &self.records[record].fields[at];
                (offset + field.offset, field.ty.clone())
            }
            other => (offset, other),
        }))
    }
}
