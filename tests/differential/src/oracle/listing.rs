//! The values of each type: all of them where they are few, and otherwise a sample.

use std::rc::Rc;

use super::value::{Answer, Code, Doubt, Env, Number, Value};
use super::{Oracle, Size};
use crate::syntax::{Datatype, Restriction, Ty};

const MOST_VALUES: usize = 512;
const SAMPLE: usize = 14;
/// How often a value in a sample may recur into a type that it is already inside.
const MOST_RECURRENCES: usize = 2;
const NATURALS: [i128; 9] = [0, 1, 2, 3, 4, 5, 8, 17, 100];
const NEGATIVES: [i128; 4] = [-1, -2, -3, -9];
const FRACTIONS: [(i128, i128); 4] = [(1, 2), (-1, 2), (4, 3), (1, 7)];

#[derive(Default)]
pub struct Listing {
    pub values: Vec<Value>,
    pub is_complete: bool,
    /// Whether the type is known to be infinite.
    pub is_infinite: bool,
}

impl Listing {
    fn new(values: impl IntoIterator<Item = Value>, is_complete: bool) -> Self {
        let mut values: Vec<Value> = values.into_iter().collect();
        if !is_complete && values.len() > SAMPLE {
            values = (0..SAMPLE).map(|at| values[at * values.len() / SAMPLE].clone()).collect();
        }
        Self { values, is_complete, is_infinite: false }
    }
}

impl Oracle<'_> {
    pub(super) fn listing(&mut self, ty: &Ty) -> Answer<Rc<Listing>> {
        if let Some(known) = self.listings.get(ty) {
            return Ok(known.clone());
        }
        let readings = self.readings;
        let listing = self.list(ty, &mut Vec::new())?;
        let listing = Rc::new(Listing { is_infinite: self.is_infinite(ty), ..listing });
        // A typedef may depend on the picks of this run.
        if self.readings == readings {
            self.listings.insert(ty.clone(), listing.clone());
        }
        Ok(listing)
    }

    fn list(&mut self, ty: &Ty, outer: &mut Vec<Ty>) -> Answer<Listing> {
        self.spend(2)?;
        let integers =
            |values: &[i128]| values.iter().copied().map(Value::integer).collect::<Vec<_>>();
        let below = |count: i128| (0..count).map(Value::integer);
        if let Some(width) = ty.width() {
            return Ok(Listing::new(below(1 << width), true));
        }
        if let Some((from, to)) = ty.as_function() {
            return self.functions(ty, &from, &to, outer);
        }
        Ok(match (ty.name(), self.size(ty), self.datatype(ty), self.restriction(ty)) {
            ("Bool", ..) => Listing::new([false, true].map(Value::Bool), true),
            ("Nat", ..) => Listing::new(integers(&NATURALS), false),
            ("Int", ..) => {
                Listing::new([integers(&NATURALS), integers(&NEGATIVES)].concat(), false)
            }
            ("Rat", ..) => {
                let fractions = FRACTIONS.map(|it| Value::Number(Number::from(it)));
                Listing::new(integers(&[0, 1, -1, 2, 3]).into_iter().chain(fractions), false)
            }
            (_, Some(Size::Finite(size)), ..) => Listing::new(below(size as i128), true),
            (_, Some(Size::Infinite), ..) => Listing::new(below(4), false),
            (_, _, Some(datatype), _) => self.trees(ty, datatype, outer)?,
            (.., Some(restriction)) => self.restricted(restriction)?,
            _ => Listing::default(),
        })
    }

    fn size(&self, sort: &Ty) -> Option<Size> {
        let size = self.sizes.iter().find(|it| it.0 == sort.name()).map(|it| it.1);
        size.or(sort.is_sort().then_some(Size::Finite(1)))
    }

    fn functions(&mut self, ty: &Ty, from: &Ty, to: &Ty, outer: &mut Vec<Ty>) -> Answer<Listing> {
        let (domain, range) = (self.listing(from)?, self.list(to, outer)?);
        let Some(first) = range.values.first() else { return Ok(range) };
        let table = |results: Vec<Value>, otherwise: &Value| {
            let entries = domain.values.iter().cloned().zip(results).collect();
            Value::function(from, Code::Table(entries, otherwise.clone()))
        };
        if domain.is_complete {
            let (rows, is_complete) = self.product(&vec![&range; domain.values.len()])?;
            return Ok(Listing::new(rows.into_iter().map(|row| table(row, first)), is_complete));
        }
        // A finite set is false wherever its table is silent.
        let defaults = range.values.iter().take(if ty.name() == "FSet" { 1 } else { 2 });
        let (rows, _) = self.product(&vec![&range; domain.values.len().min(3)])?;
        let tables = defaults.flat_map(|it| rows.iter().map(|row| table(row.clone(), it)));
        Ok(Listing::new(tables, false))
    }

    fn trees(&mut self, ty: &Ty, datatype: &Datatype, outer: &mut Vec<Ty>) -> Answer<Listing> {
        let recurrences = (0..outer.len()).filter(|&at| outer[..at].contains(&outer[at])).count();
        let is_cut = outer.contains(ty) && recurrences >= MOST_RECURRENCES;
        // A recursion through a function has passed the cut below.
        if is_cut && recurrences > 2 * MOST_RECURRENCES {
            return Ok(Listing::default());
        }
        outer.push(ty.clone());
        let (mut values, mut is_complete) = (Vec::new(), true);
        for constructor in &datatype.constructors {
            let (knot, mut fields) = (self.new_knot(), Vec::new());
            for field in Datatype::fields(constructor, ty) {
                fields.push(
                    match is_cut && self.datatype(&field).is_some() && outer.contains(&field) {
                        true if field == *ty && datatype.is_codata => {
                            Listing::new([Value::Knot(knot)], false)
                        }
                        true => Listing::default(),
                        false => self.list(&field, outer)?,
                    },
                );
            }
            let (rows, is_whole) = self.product(&fields.iter().collect::<Vec<_>>())?;
            let built = rows.into_iter().map(|row| Value::data(constructor.name.clone(), row));
            let built: Vec<Value> = built.collect();
            self.knots[knot] = built.last().cloned();
            values.extend(built);
            is_complete &= is_whole;
        }
        outer.pop();
        Ok(Listing::new(values, is_complete))
    }

    /// The rows with a value from each column, and whether they are all that there are.
    fn product(&mut self, columns: &[&Listing]) -> Answer<(Vec<Vec<Value>>, bool)> {
        let total = columns.iter().map(|it| it.values.len()).fold(1, usize::saturating_mul);
        let is_complete = total <= MOST_VALUES && columns.iter().all(|it| it.is_complete);
        let count = if is_complete { total } else { total.min(SAMPLE) };
        self.spend((count * columns.len()) as u64 / 2)?;
        let row = |at: usize| {
            // A large prime scatters a sample over the product.
            let mut digits = if count == total { at } else { at * 2_654_435_761 };
            let cell = |column: &&Listing| {
                let digit = digits % column.values.len();
                digits /= column.values.len();
                column.values[digit].clone()
            };
            columns.iter().map(cell).collect()
        };
        Ok(((0..count).map(row).collect(), is_complete))
    }

    fn restricted(&mut self, it: &Restriction) -> Answer<Listing> {
        let members =
            self.evaluate(&it.members, &Env::default()).and_then(|set| self.members(&set));
        let (candidates, mut is_complete) = match members {
            Ok(Some(members)) => (members, true),
            Ok(None) | Err(Doubt::Unknown) => (self.listing(it.base())?.values.clone(), false),
            Err(doubt) => return Err(doubt),
        };
        let mut values = Vec::new();
        for candidate in &candidates {
            let value = self.abstracted(it, candidate);
            match value.and_then(|it| it.map_or(Ok(()), |it| self.include(&mut values, &it))) {
                Err(Doubt::Unknown) => is_complete = false,
                other => other?,
            }
        }
        Ok(Listing::new(values, is_complete))
    }

    pub(super) fn is_infinite(&self, ty: &Ty) -> bool {
        self.is_infinite_within(ty, &mut Vec::new())
    }

    /// `outer` has the datatypes on the way here, each with whether it has several constructors.
    fn is_infinite_within(&self, ty: &Ty, outer: &mut Vec<(Ty, bool)>) -> bool {
        if let Some((from, to)) = ty.as_function() {
            return self.is_infinite_within(&to, outer)
                || (to == Ty::bool() && self.is_infinite(&from));
        }
        if let Some(at) = outer.iter().position(|it| it.0 == *ty) {
            return outer[at..].iter().any(|it| it.1);
        }
        let Some(datatype) = self.datatype(ty) else {
            return ty.is_number() || self.size(ty) == Some(Size::Infinite);
        };
        outer.push((ty.clone(), datatype.constructors.len() > 1));
        let mut fields = datatype.constructors.iter().flat_map(|it| Datatype::fields(it, ty));
        let is_infinite = fields.any(|it| self.is_infinite_within(&it, outer));
        outer.pop();
        is_infinite
    }
}
