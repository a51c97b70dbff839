//! Writes SMT-LIB.

mod model;
mod script;
mod value;

use std::borrow::Cow;

use cavil_logic::{Family, Theory, Type, TypeKind};
use cavil_sat::deep;
use num_bigint::BigInt;
use num_traits::Signed;

use super::Dialect;
use super::sexpr::RESERVED;
pub use model::show_model;
pub use script::{show_claim, show_problem, show_problem_for_cores};
pub(super) use value::{element_name, show_value};

/// A name as a symbol, between bars if need be.
pub(super) fn symbol(name: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "~!@$%^&*_-+=<>.?/".contains(c);
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if starts_well && name.chars().all(plain) && !RESERVED.contains(&name) {
        return name.into();
    }
    // No symbol can hold a bar or a backslash.
    format!("|{}|", name.replace('|', "¦").replace('\\', "∖")).into()
}

fn integer(value: &BigInt) -> String {
    if value.is_negative() { format!("(- {})", value.magnitude()) } else { value.to_string() }
}

/// A type as a sort. `Nat` is written `Int`, and `Rat` is written `Real`.
pub(super) fn sort(theory: &Theory, ty: &Type, dialect: Dialect) -> String {
    let mut text = String::new();
    write_sort(theory, ty, dialect, &mut text);
    text
}

fn write_sort(theory: &Theory, ty: &Type, dialect: Dialect, text: &mut String) {
    let head = match ty.kind() {
        TypeKind::Bool => "Bool".into(),
        TypeKind::Nat | TypeKind::Int => "Int".into(),
        TypeKind::Rat => "Real".into(),
        TypeKind::Variable(name) => symbol(name),
        TypeKind::Named(id, _) => match theory[*id].family {
            Some(Family::Words(width)) => format!("(_ BitVec {width})").into(),
            Some(Family::FiniteSets) => "Set".into(),
            Some(Family::Tuples(0)) => "UnitTuple".into(),
            Some(Family::Tuples(_)) => "Tuple".into(),
            Some(Family::Arrays) | None => symbol(&theory[*id].name),
        },
        TypeKind::Function(..) if dialect == Dialect::Tip => "=>".into(),
        TypeKind::Function(..) => "->".into(),
    };
    if ty.parts().next().is_none() {
        return text.push_str(&head);
    }
    text.extend(["(", &head]);
    for part in ty.parts() {
        text.push(' ');
        deep(|| write_sort(theory, part, dialect, text));
    }
    text.push(')');
}
