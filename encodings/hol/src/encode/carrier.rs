//! The atoms that stand for the values of each type.
//!
//! Different *exact* atoms in use stand for different values. A *vague* atom stands for any of the
//! values in some set that no exact atom covers. A small finite type is *listed* whole and has no
//! vague atom. Of another datatype or function type the solver picks a *sample*.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use cavil_logic::{Cardinality, SymbolId, Type, TypeKind};
use cavil_relational::{Error, Expr, TupleSet};
use cavil_sat::deep;

use super::graph::Graph;
use super::numbers::Span;
use super::{Atom, Chore, Encoded, Encoder, Truth, Val, only_if};

pub(super) const FALSE: usize = 0;
pub(super) const TRUE: usize = 1;

/// The most values listed of a finite datatype, of a function type, and of either on request.
const LISTED_DATA: u64 = 256;
const LISTED_FUNCTIONS: u64 = 16;
const LISTED_ON_REQUEST: u64 = 1 << 12;
const LARGEST_CARRIER: usize = 1 << 16;

pub(super) struct Carrier {
    /// The size to report, which leaves out the numerals that join a range of numbers.
    pub size: usize,
    pub exact: Range<usize>,
    /// Directly after the exact atoms.
    pub vague: Range<usize>,
    pub exact_set: Expr,
    /// The exact atoms that stand for a value.
    pub used: Expr,
    pub is_sampled: bool,
    /// What each atom of unary numbers stands for.
    pub spans: Vec<Span>,
}

/// What the exact atoms of a compound type are made of.
pub(super) enum Content {
    Data(Vec<Constructed>),
    /// The first column is the function's atom.
    Function(Graph),
    /// The atoms that have each bit set, least significant first and the sign last.
    Binary(Vec<Expr>),
}

/// The atoms built with one constructor.
pub(super) struct Constructed {
    pub constructor: SymbolId,
    pub atoms: Expr,
    /// The relation from those atoms to each of their fields.
    pub fields: Vec<(Expr, Type)>,
}

impl Carrier {
    pub fn is_complete(&self) -> bool {
        self.vague.is_empty()
    }

    pub fn all(&self) -> TupleSet {
        TupleSet::range(self.exact.start..self.vague.end)
    }

    /// The first vague atom, or nothing.
    pub fn outside(&self) -> Expr {
        Expr::constant(TupleSet::atoms(self.vague.clone().take(1)))
    }

    /// The relation from each exact atom to the next.
    pub fn successor(&self) -> Expr {
        Expr::constant(self.exact.clone().skip(1).map(|atom| [atom - 1, atom]).collect())
    }

    /// The relation from each exact atom to all later ones.
    pub fn order(&self) -> Expr {
        let pairs = self.exact.clone().flat_map(|a| (a + 1..self.exact.end).map(move |b| [a, b]));
        Expr::constant(pairs.collect())
    }
}

impl Encoder<'_> {
    pub(super) fn carrier(&mut self, ty: &Type) -> Encoded<Rc<Carrier>> {
        if let Some(carrier) = self.carriers.get(ty) {
            return Ok(carrier.clone());
        }
        let is_unary = ty.is_numeric() && !(ty.is_integral() && self.sizes.binary);
        let (mut spans, listed) = (Vec::new(), self.listed_count(ty));
        let size = match listed {
            Some(count) => count,
            None if ty.depth() > self.plan.deepest_type => 0,
            None => self.sample_size(ty),
        };
        if size > LARGEST_CARRIER {
            let name = self.theory.show_type(ty);
            return Err(Error::TooLarge(format!(
                "{name} has more than {LARGEST_CARRIER} values in scope"
            )));
        }
        self.budget.spend(size as u64 * 10)?;
        let (mut exact, mut vague) = (size, usize::from(listed.is_none()));
        if is_unary {
            spans = self.spans(ty, size);
            exact = spans.iter().filter(|span| span.as_point().is_some()).count();
            vague = spans.len() - exact;
        }
        let start = if ty.is_bool() { FALSE } else { self.universe };
        self.universe = self.universe.max(start + exact + vague);
        let (exact, vague) = (start..start + exact, start + exact..start + exact + vague);
        let exact_set = Expr::constant(TupleSet::range(exact.clone()));
        let is_sampled = listed.is_none() && !is_unary && size > 0;
        let mut used = exact_set.clone();
        if is_sampled {
            used = Expr::clone(&self.relation("used", TupleSet::range(exact.clone())));
            self.chores.push_back(Chore::Sample(ty.clone()));
        }
        let carrier = Rc::new(Carrier { size, exact, vague, exact_set, used, is_sampled, spans });
        self.carriers.insert(ty.clone(), carrier.clone());
        if listed.is_some() && !ty.is_bool() && !self.theory.is_uninterpreted(ty) {
            deep(|| self.content(ty))?;
        }
        Ok(carrier)
    }

    pub(super) fn cardinality(&mut self, ty: &Type) -> Cardinality {
        let reliance = RefCell::new(&mut self.reliance);
        self.cardinalities.of(self.theory, ty, &|sort| {
            let Some(at) = self.plan.sorts.iter().position(|it| it.ty == *sort) else { return 1 };
            reliance.borrow_mut().sorts[at] = true;
            self.sizes.sorts[at]
        })
    }

    /// The number of values, if the type is listed whole.
    pub(super) fn listed_count(&mut self, ty: &Type) -> Option<usize> {
        if let Some(carrier) = self.carriers.get(ty) {
            return carrier.is_complete().then_some(carrier.size);
        }
        let Cardinality::Finite(count) = self.cardinality(ty) else { return None };
        let components = self.theory.components(ty);
        let settings = self.plan.settings;
        let limit = match settings.boxed.for_type(self.theory, ty) {
            _ if components.is_empty() => return usize::try_from(count).ok(),
            _ if settings.sizes.own_for_type(self.theory, ty).is_some()
                || self.has_limited_constructor(ty) =>
            {
                0
            }
            Some(true) => return None,
            Some(false) => LISTED_ON_REQUEST,
            None if ty.as_function().is_some() => LISTED_FUNCTIONS,
            None => LISTED_DATA,
        };
        let is_small = count <= limit
            || (count <= self.sample_size(ty) as u64 && !self.has_limited_constructor(ty));
        let listed =
            is_small && components.iter().all(|it| deep(|| self.listed_count(it)).is_some());
        listed.then_some(count as usize)
    }

    fn has_limited_constructor(&self, ty: &Type) -> bool {
        let limit =
            |it: &SymbolId| self.plan.settings.constructor_limits.get(&self.theory[*it].name);
        self.theory.constructors(ty).iter().any(|it| limit(it).is_some())
    }

    fn sample_size(&mut self, ty: &Type) -> usize {
        let size = self.level_within(&self.plan.sizes_of(ty));
        match (self.cardinality(ty), ty.kind()) {
            (Cardinality::Finite(count), _) => {
                size.min(usize::try_from(count).unwrap_or(usize::MAX))
            }
            // As many on each side of 0 as there are naturals, so that a length fits either type.
            (_, TypeKind::Int | TypeKind::Rat)
                if !self.sizes.binary
                    && self.plan.settings.sizes.for_type(self.theory, ty).is_none() =>
            {
                size.saturating_mul(2) - 1
            }
            _ => size,
        }
    }

    pub(super) fn content(&mut self, ty: &Type) -> Encoded<Rc<Content>> {
        let carrier = self.carrier(ty)?;
        if let Some(content) = self.contents.get(ty) {
            return Ok(content.clone());
        }
        let content = Rc::new(match (ty.as_function(), carrier.is_complete()) {
            _ if ty.is_integral() => Content::Binary(self.sampled_bits(ty, &carrier)),
            (Some(_), true) => Content::Function(self.listed_graph(ty, &carrier)?),
            (Some(_), false) => {
                Content::Function(self.chosen_graph("function", ty, Some(&carrier))?)
            }
            (None, _) if carrier.exact.is_empty() => Content::Data(Vec::new()),
            (None, true) => Content::Data(self.listed_data(ty, &carrier)?),
            (None, false) => Content::Data(self.sampled_data(ty, &carrier)?),
        });
        self.contents.insert(ty.clone(), content.clone());
        Ok(content)
    }

    fn listed_data(&mut self, ty: &Type, carrier: &Carrier) -> Encoded<Vec<Constructed>> {
        let (mut all, mut start) = (Vec::new(), carrier.exact.start);
        for &constructor in self.theory.constructors(ty) {
            let types = self.theory.fields(constructor, ty);
            let rows = self.exact_rows(&types)?;
            let selector = |at: usize| {
                Expr::constant((start..).zip(&rows).map(|(atom, row)| [atom, row[at]]).collect())
            };
            let fields =
                types.iter().enumerate().map(|(at, ty)| (selector(at), ty.clone())).collect();
            let atoms = Expr::constant(TupleSet::range(start..start + rows.len()));
            all.push(Constructed { constructor, atoms, fields });
            start += rows.len();
        }
        Ok(all)
    }

    /// Every combination of exact atoms of these types, in lexicographic order.
    pub(super) fn exact_rows(&mut self, types: &[Type]) -> Encoded<Vec<Vec<usize>>> {
        let mut rows = vec![Vec::new()];
        for ty in types {
            let atoms = self.carrier(ty)?.exact.clone();
            let count = rows.len().saturating_mul(atoms.len()) as u64;
            self.budget.reserve(count.saturating_mul(64))?;
            self.budget.spend(count * 4)?;
            rows = rows
                .iter()
                .flat_map(|row| atoms.clone().map(|atom| [&row[..], &[atom]].concat()))
                .collect();
        }
        Ok(rows)
    }

    /// The value that an atom of the type's carrier stands for.
    pub(super) fn load(&self, atom: Atom, ty: &Type) -> Val {
        if atom.expr.is_none() {
            return Val::Unknown;
        } else if !ty.is_bool() {
            return Val::Atom(atom);
        }
        let [no, yes] = [FALSE, TRUE].map(|it| Expr::atom(it).is_in(&atom.expr));
        Val::Truth(if atom.is_exact { Truth::of(yes) } else { Truth { yes, no } })
    }

    /// The atom of a value in its type's carrier.
    pub(super) fn store(&mut self, value: &Val, ty: &Type) -> Encoded<Atom> {
        let key = (value.clone(), ty.clone());
        if let Some(atom) = self.memo.atoms.get(&key) {
            return Ok(atom.clone());
        }
        self.budget.spend(super::WORK_PER_TERM)?;
        let atom = match value {
            Val::Unknown => Atom::computed(Expr::none(1)),
            Val::Atom(atom) => return Ok(atom.clone()),
            Val::Truth(truth) => {
                let otherwise = if truth.is_two_valued() {
                    Expr::atom(FALSE)
                } else {
                    only_if(&truth.no, &Expr::atom(FALSE))
                };
                let expr = Expr::if_else(&truth.yes, &Expr::atom(TRUE), &otherwise);
                Atom {
                    is_exact: truth.is_two_valued(),
                    is_free_to_join: expr.as_atom().is_some(),
                    ..Atom::computed(expr)
                }
            }
            Val::Number(_) | Val::Bits(_) => self.store_number(value, ty)?,
            _ if ty.as_function().is_some() || self.theory.quotient_relation(ty).is_some() => {
                self.store_by_comparing(value, ty)?
            }
            _ => deep(|| self.store_data(value, ty))?,
        };
        self.memo.atoms.insert(key, atom.clone());
        Ok(atom)
    }
}
