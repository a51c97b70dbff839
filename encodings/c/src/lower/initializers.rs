//! Initializers, with their designators and the braces that they may leave out.

use std::collections::BTreeMap;

use lang_c::ast::{Designator, Expression, Initializer, InitializerListItem};
use lang_c::span::Node;

use super::constants::{number, string_bytes};
use super::order::Part;
use super::types::Type;
use super::{Lowered, Lowering, Place, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand};

/// An aggregate, its offset, and the position of its next part.
type Level = (Type, u64, u64);

/// The values within one initializer, which C works out in any order.
#[derive(Default)]
struct Values {
    parts: Vec<Part>,
    /// Whether a designator goes back, since gcc takes them in the order of their places.
    goes_back: bool,
}

impl Lowering<'_> {
    /// What an aggregate's initializer leaves out must be zero already.
    pub(super) fn initialise(
        &mut self,
        place: &Place,
        initializer: &Node<Initializer>,
    ) -> Lowered<()> {
        self.with_values(|it, values| it.initialise_counting(place, &initializer.node, values))
            .map(drop)
    }

    /// A jump back may fill the same object again, from its own earlier value. So it is built apart.
    pub(super) fn compound_literal(
        &mut self,
        mut ty: Type,
        items: &[Node<InitializerListItem>],
    ) -> Lowered<Place> {
        if let Type::Array(element, None) = &ty {
            let count = self.trial(&ty, |it, place, values| it.list(place, items, values))?;
            ty = Type::Array(element.clone(), Some(Operand::Constant(count)));
        }
        let size = self.layout(&ty)?.0;
        let [built, place] = [(); 2].map(|()| Place {
            operand: self.frame_object(size),
            is_address: true,
            ty: ty.clone(),
        });
        self.code.emit(Instruction::Clear { object: built.operand, is_zero: true });
        self.with_values(|it, values| it.list(&built, items, values))?;
        self.code.emit(Instruction::Copy { to: place.operand, from: built.operand, size });
        if self.code.result.is_some() {
            self.scope().places.push(place.clone());
        }
        Ok(place)
    }

    fn with_values(
        &mut self,
        lower: impl FnOnce(&mut Self, &mut Values) -> Lowered<u64>,
    ) -> Lowered<u64> {
        let mut values = Values::default();
        let count = lower(self, &mut values)?;
        if values.parts.iter().any(|it| !it.code.is_empty()) {
            self.code.in_any_order(values.parts, values.goes_back);
        }
        Ok(count)
    }

    /// The length that an initializer gives to an array that has none.
    pub(super) fn counted(&mut self, ty: &Type, initializer: &Node<Initializer>) -> Lowered<i128> {
        self.trial(ty, |it, place, values| it.initialise_counting(place, &initializer.node, values))
    }

    /// How many parts `fill` reaches, with none of its code.
    fn trial(
        &mut self,
        ty: &Type,
        fill: impl FnOnce(&mut Self, &Place, &mut Values) -> Lowered<u64>,
    ) -> Lowered<i128> {
        let place = Place { operand: Operand::Constant(0), is_address: true, ty: ty.clone() };
        self.unevaluated(|it| fill(it, &place, &mut Values::default())).map(Into::into)
    }

    fn initialise_counting(
        &mut self,
        place: &Place,
        initializer: &Initializer,
        values: &mut Values,
    ) -> Lowered<u64> {
        match initializer {
            Initializer::List(items) => self.list(place, items, values),
            Initializer::Expression(expression) => match (&expression.node, &place.ty) {
                (Expression::StringLiteral(parts), Type::Array(_, length))
                    if is_text(&place.ty) =>
                {
                    let bytes = string_bytes(&parts.node)?;
                    let room = if let Some(Operand::Constant(room)) = length {
                        *room as usize
                    } else {
                        usize::MAX
                    };
                    for (at, &byte) in bytes.iter().take(room).enumerate() {
                        let part =
                            self.part_of(place, at as u64, Type::Number(Scalar::Unsigned(8)));
                        self.assign(&part, number(byte.into(), Scalar::Unsigned(8)))?;
                    }
                    Ok(bytes.len() as u64 + 1)
                }
                _ => {
                    let start = self.code.length();
                    let value = self.value(expression)?;
                    values.parts.push(self.code.part(start, &value));
                    self.assign(place, value).map(|_| 1)
                }
            },
        }
    }

    /// Gives how many parts of the outermost aggregate are reached.
    fn list(
        &mut self,
        place: &Place,
        items: &[Node<InitializerListItem>],
        values: &mut Values,
    ) -> Lowered<u64> {
        let is_whole = |only: &InitializerListItem| match &only.initializer.node {
            Initializer::Expression(it) => {
                is_text(&place.ty) && matches!(it.node, Expression::StringLiteral(_))
            }
            Initializer::List(_) => false,
        };
        match (items, is_aggregate(&place.ty)) {
            ([], false) => return self.assign(place, number(0, Scalar::INT)).map(|_| 1),
            ([first, ..], is_aggregate) if !is_aggregate || is_whole(&first.node) => {
                return self.initialise_counting(place, &first.node.initializer.node, values);
            }
            _ => {}
        }
        let (mut levels, mut count) = (vec![(place.ty.clone(), 0, 0)], 0);
        let mut given = BTreeMap::new();
        'items: for Node { node: item, .. } in items {
            self.budget.spend(20)?;
            if !item.designation.is_empty() {
                self.designate(&mut levels, &item.designation)?;
            }
            let (ty, offset) = loop {
                match self.next_part(&levels[levels.len() - 1])? {
                    Some((ty, _)) if self.layout(&ty).is_ok_and(|it| it.0 == 0) => {
                        return unsupported("a value for an empty member");
                    }
                    Some((ty, offset)) if self.needs_braces(&ty, &item.initializer.node)? => {
                        levels.push((ty, offset, 0))
                    }
                    Some(part) => break part,
                    // gcc only warns of too many.
                    None if levels.len() == 1 => continue 'items,
                    None => self.advance(&mut levels, true),
                }
            };
            let is_flexible = |ty: &Type| matches!(ty, Type::Array(_, None));
            if is_flexible(&ty) || levels[1..].iter().any(|it| is_flexible(&it.0)) {
                return unsupported("a value for a member of unknown length");
            }
            // C would first forget all of the earlier value, which may be larger.
            let end = offset + self.layout(&ty).map_or(1, |it| it.0);
            if given.range(..end).next_back().is_some_and(|(_, &last)| last > offset) {
                return unsupported("a part that is initialised twice");
            }
            values.goes_back |= given.range(offset..).next().is_some();
            given.insert(offset, end);
            let part = self.part_of(place, offset, ty);
            self.initialise_counting(&part, &item.initializer.node, values)?;
            count = count.max(levels[0].2 + 1);
            self.advance(&mut levels, false);
        }
        Ok(count)
    }

    /// Whether an initializer is for the first part of this type, rather than for all of it.
    fn needs_braces(&mut self, ty: &Type, initializer: &Initializer) -> Lowered<bool> {
        match (initializer, ty) {
            (Initializer::Expression(it), Type::Record(_)) => Ok(self.type_of(it)? != *ty),
            (Initializer::Expression(it), Type::Array(..)) => {
                Ok(!is_text(ty) || !matches!(it.node, Expression::StringLiteral(_)))
            }
            _ => Ok(false),
        }
    }

    fn advance(&self, levels: &mut Vec<Level>, is_finished: bool) {
        levels.truncate(levels.len() - usize::from(is_finished));
        if let Some((ty, _, next)) = levels.last_mut() {
            *next = if matches!(ty, Type::Record(it) if self.records[*it].is_union) {
                u64::MAX
            } else {
                *next + 1
            };
        }
    }

    fn next_part(&self, (ty, offset, next): &Level) -> Lowered<Option<(Type, u64)>> {
        Ok(match ty {
            Type::Array(_, Some(Operand::Constant(length))) if i128::from(*next) >= *length => None,
            Type::Array(element, _) => match self.layout(element)?.0 {
                0 => return unsupported("an array of empty things"),
                size => Some(((**element).clone(), offset + next * size)),
            },
            Type::Record(record) => {
                self.layout(ty)?;
                self.records[*record]
                    .fields
                    .get(*next as usize)
                    .map(|it| (it.ty.clone(), offset + it.offset))
            }
            _ => None,
        })
    }

    fn designate(
        &mut self,
        levels: &mut Vec<Level>,
        designators: &[Node<Designator>],
    ) -> Lowered<()> {
        let (mut inner, _) = (Some((levels[0].0.clone(), 0)), levels.clear());
        for designator in designators {
            let path = match (&designator.node, &inner) {
                (Designator::Index(index), Some((Type::Array(..), _))) => {
                    u32::try_from(self.required_integer(index)?).ok().map(|it| vec![it as usize])
                }
                (Designator::Member(name), Some((ty @ Type::Record(record), _))) => {
                    self.layout(ty)?;
                    self.field_path(*record, &name.node.name)
                }
                (Designator::Range(_), _) => return unsupported("a range of indices"),
                _ => None,
            };
            let Some(path) = path else {
                return self.invalid("this initializer names a part that there is not");
            };
            for position in path {
                levels.extend(inner.map(|(ty, offset)| (ty, offset, position as u64)));
                inner = self.next_part(&levels[levels.len() - 1])?;
            }
        }
        Ok(())
    }
}

fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Array(..) | Type::Record(_))
}

fn is_text(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if matches!(**element, Type::Number(Scalar::Signed(8) | Scalar::Unsigned(8))))
}
