//! What the machine needs to know of types, worked out when it is first needed.

use std::ops::RangeInclusive;
use std::rc::Rc;

use cavil_logic::{Cardinalities, Cardinality, Settings, SymbolId, Theory, Type, TypeKind};
use cavil_sat::deep;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// A type that reaches more types than this is taken to reach functions too.
const MOST_REACHED: usize = 200;

/// A type, by its position in [`Shapes`].
pub(in crate::random) type ShapeId = u32;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::random) enum Kind {
    Bool,
    Natural,
    Integer,
    Rational,
    /// A type variable or an uninterpreted type.
    Sort,
    Function(ShapeId, ShapeId),
    /// A type with constructors, whose tags count up from this one.
    Data(u16),
    /// A type with constructors for which no tags are left.
    TooLarge,
}

/// A constructor of a monomorphic type.
#[derive(Clone, Copy)]
pub(in crate::random) struct Tag {
    pub symbol: SymbolId,
    pub shape: ShapeId,
    pub arity: u32,
    pub is_quotient: bool,
}

/// A constructor, as a way to refine an input.
pub(in crate::random) struct Variant {
    pub tag: u16,
    pub fields: Vec<ShapeId>,
    /// Whether a field is a datatype with infinitely many values.
    pub grows: bool,
    /// What it adds to the size of an input. Every cycle of constructors adds something.
    pub cost: u32,
}

struct Shape {
    kind: Kind,
    sizes: Option<RangeInclusive<usize>>,
    variants: Option<Rc<[Variant]>>,
    is_finite: Option<bool>,
    is_plain: Option<bool>,
}

pub(in crate::random) struct Shapes<'a> {
    theory: &'a Theory,
    settings: &'a Settings,
    shapes: IndexMap<Type, Shape, FxBuildHasher>,
    tags: Vec<Tag>,
    cardinalities: Cardinalities,
}

impl<'a> Shapes<'a> {
    pub fn new(theory: &'a Theory, settings: &'a Settings) -> Self {
        Self {
            theory,
            settings,
            shapes: IndexMap::default(),
            tags: Vec::new(),
            cardinalities: Cardinalities::default(),
        }
    }

    pub fn of(&mut self, ty: &Type) -> ShapeId {
        if let Some(known) = self.shapes.get_index_of(ty) {
            return known as ShapeId;
        }
        let kind = match ty.kind() {
            TypeKind::Bool => Kind::Bool,
            TypeKind::Nat => Kind::Natural,
            TypeKind::Int => Kind::Integer,
            TypeKind::Rat => Kind::Rational,
            TypeKind::Function(from, to) => deep(|| Kind::Function(self.of(from), self.of(to))),
            _ if self.theory.is_uninterpreted(ty) => Kind::Sort,
            _ => self.add_tags(ty),
        };
        let sizes = self.settings.sizes.for_type(self.theory, ty).cloned();
        let shape = Shape { kind, sizes, variants: None, is_finite: None, is_plain: None };
        self.shapes.insert_full(ty.clone(), shape).0 as ShapeId
    }

    fn add_tags(&mut self, ty: &Type) -> Kind {
        let (first, constructors) = (self.tags.len(), self.theory.constructors(ty));
        if first + constructors.len() > usize::from(u16::MAX) {
            return Kind::TooLarge;
        }
        let shape = self.shapes.len() as ShapeId;
        let is_quotient = self.theory.quotient_relation(ty).is_some();
        self.tags.extend(constructors.iter().map(|&symbol| {
            let arity = self.theory[symbol].constructor().map_or(0, |it| it.fields.len() as u32);
            Tag { symbol, shape, arity, is_quotient }
        }));
        Kind::Data(first as u16)
    }

    pub fn ty(&self, shape: ShapeId) -> &Type {
        self.shapes.get_index(shape as usize).expect("a shape is made by `of`").0
    }

    pub fn kind(&self, shape: ShapeId) -> Kind {
        self.shapes[shape as usize].kind
    }

    pub fn tag(&self, tag: u16) -> Tag {
        self.tags[usize::from(tag)]
    }

    /// The least and the greatest size that the settings allow the type.
    pub fn sizes(&self, shape: ShapeId) -> (usize, usize) {
        let sizes = self.shapes[shape as usize].sizes.as_ref();
        sizes.map_or((1, usize::MAX), |it| (1.max(*it.start()), 1.max(*it.end())))
    }

    /// Whether the type has finitely many values in a finite model.
    pub fn is_finite(&mut self, shape: ShapeId) -> bool {
        if let Some(known) = self.shapes[shape as usize].is_finite {
            return known;
        }
        let ty = self.ty(shape).clone();
        let finite =
            matches!(self.cardinalities.of(self.theory, &ty, &|_| 2), Cardinality::Finite(_));
        *self.shapes[shape as usize].is_finite.insert(finite)
    }

    /// Whether the type's values are finite trees with no functions in them.
    pub fn is_plain(&mut self, shape: ShapeId) -> bool {
        if let Some(known) = self.shapes[shape as usize].is_plain {
            return known;
        }
        let mut reached: IndexSet<Type> = [self.ty(shape).clone()].into();
        let mut done = 0;
        while let Some(ty) = reached.get_index(done)
            && done < MOST_REACHED
            && ty.as_function().is_none()
            && !self.theory.is_codata(ty)
        {
            reached.extend(self.theory.components(ty));
            done += 1;
        }
        *self.shapes[shape as usize].is_plain.insert(done == reached.len())
    }

    /// The constructors of a type, in their order of declaration.
    pub fn variants(&mut self, shape: ShapeId) -> Rc<[Variant]> {
        if let Some(known) = &self.shapes[shape as usize].variants {
            return known.clone();
        }
        let Kind::Data(first) = self.kind(shape) else { return Rc::new([]) };
        let (theory, ty) = (self.theory, self.ty(shape).clone());
        let constructors = theory.constructors(&ty);
        let is_record = constructors.len() == 1 && !theory.is_codata(&ty);
        let has_constant = constructors.iter().any(|&it| theory.fields(it, &ty).is_empty());
        let variants = std::iter::zip(constructors, first..).map(|(&constructor, tag)| {
            let fields: Vec<ShapeId> =
                theory.fields(constructor, &ty).iter().map(|it| self.of(it)).collect();
            let growing = fields.iter().filter(|&&field| self.can_grow(field)).count() as u32;
            let cost = if is_record {
                0
            } else {
                growing.max(u32::from(has_constant && !fields.is_empty()))
            };
            Variant { tag, fields, grows: growing > 0, cost }
        });
        let variants: Rc<[Variant]> = variants.collect();
        self.shapes[shape as usize].variants = Some(variants.clone());
        variants
    }

    /// Whether the type has constructors and values of any size.
    pub fn can_grow(&mut self, shape: ShapeId) -> bool {
        matches!(self.kind(shape), Kind::Data(_)) && !self.is_finite(shape)
    }
}
