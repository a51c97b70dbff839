//! Declarations of variables, types and functions.

use lang_c::ast::{
    Declaration, DeclarationSpecifier, InitDeclarator, Initializer,
    StorageClassSpecifier as Storage,
};
use lang_c::span::Node;

use super::specifiers::{Declared, Specified, has_attribute};
use super::types::{LARGEST_OBJECT, Type};
use super::{Binding, Lowered, Lowering, Place, Refusal, declared_name, span_of};
use crate::program::{Instruction, Operand, Operator};
use crate::{Ending, Scalar};

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, declaration: &Node<Declaration>) -> Lowered<()> {
        let Declaration { specifiers, declarators } = &declaration.node;
        self.budget.spend(40)?;
        match self.scopes.len() {
            1 => self.code.span = span_of(declaration),
            _ => self.code.start_statement(span_of(declaration)),
        }
        if let ([Node { node: DeclarationSpecifier::TypeSpecifier(only), .. }], []) =
            (&specifiers[..], &declarators[..])
        {
            self.declare_tag(&only.node);
        }
        let specified = match self.specified(specifiers) {
            Err(Refusal::Unsupported(_)) => {
                Specified { ty: Type::Unsupported("this type"), storage: None, is_const: false }
            }
            other => other?,
        };
        for declarator in declarators {
            let (length, name) =
                (self.code.length(), declared_name(&declarator.node.declarator.node));
            // Its address may have been taken by now.
            let was_usable =
                self.scopes.len() == 1 && matches!(self.binding(name), Some(Binding::Variable(_)));
            let Err(refusal) = self.declarator(&specified, declarator) else { continue };
            let Refusal::Unsupported(what) = refusal else { return Err(refusal) };
            // A variable that is never used does no harm, unless working out its value does something.
            let lasts = self.scopes.len() == 1 || specified.storage == Some(Storage::Static);
            let computes = declarator.node.initializer.is_some() || self.code.length() > length;
            self.code.truncate(length);
            if (was_usable || !lasts) && computes {
                self.code.emit(Instruction::End(Ending::Unsupported(what.clone())));
            }
            self.bind(name, Binding::Unusable(what));
        }
        Ok(())
    }

    fn declarator(
        &mut self,
        specified: &Specified,
        declarator: &Node<InitDeclarator>,
    ) -> Lowered<()> {
        let InitDeclarator { declarator: own, initializer } = &declarator.node;
        self.code.span = span_of(declarator);
        let Declared { name: Some(name), mut ty, .. } =
            self.declared(specified.ty.clone(), Some(own))?
        else {
            return Ok(());
        };
        let (name, initializer) = (&*name.node.name, initializer.as_ref());
        if let (Type::Array(element, None), Some(initializer)) = (&ty, initializer) {
            ty = Type::Array(
                element.clone(),
                Some(Operand::Constant(self.counted(&ty, initializer)?)),
            );
        }
        let is_const = specified.is_const && !holds_pointers(&ty);
        match (&specified.storage, &ty) {
            _ if has_attribute(&own.node.extensions, &["alias"]) => {
                self.code
                    .emit(Instruction::End(Ending::Unsupported("the attribute `alias`".into())));
            }
            (Some(Storage::Typedef), _) => self.bind(name, Binding::Type { ty, is_const }),
            (_, Type::Function(_, parameters)) => {
                if parameters.is_some() {
                    self.note_prototype(name);
                }
                self.bind(name, Binding::Function(ty))
            }
            (Some(Storage::Extern), _)
                if initializer.is_none()
                    && (self.scopes.len() > 1 || !self.can_define(name, &ty)) =>
            {
                let known = self.scopes[0].names.get(name).cloned();
                self.bind(
                    name,
                    known.unwrap_or(Binding::Unusable(format!(
                        "`{name}`, which is defined elsewhere,"
                    ))),
                );
            }
            (Some(Storage::Static), _) => self.lasting(name, ty, is_const, initializer)?,
            _ if self.scopes.len() == 1 => self.lasting(name, ty, is_const, initializer)?,
            _ => self.automatic(name, ty, initializer)?,
        }
        Ok(())
    }

    /// Whether this file goes on to define a global that is declared with this type.
    fn can_define(&self, name: &str, ty: &Type) -> bool {
        self.globals.contains_key(name) && self.layout(ty).is_ok()
    }

    /// What is being lowered declares the parameters of this function.
    pub(super) fn note_prototype(&mut self, name: &str) {
        let first = self.prototypes.entry(name.into()).or_insert(usize::MAX);
        *first = self.code.span.start.min(*first);
    }

    fn is_in_memory(&self, name: &str, ty: &Type) -> bool {
        let survey = if self.scopes.len() == 1 { &self.survey } else { &self.code.survey };
        matches!(ty, Type::Array(..) | Type::Record(_)) || survey.addressed.contains(name)
    }

    fn lasting(
        &mut self,
        name: &str,
        ty: Type,
        is_const: bool,
        initializer: Option<&Node<Initializer>>,
    ) -> Lowered<()> {
        let is_global = self.scopes.len() == 1;
        let place = match self.scopes[0].names.get(name).filter(|_| is_global) {
            Some(Binding::Variable(declared)) => declared.clone(),
            _ if self.is_in_memory(name, &ty) => {
                self.program.objects.push((self.layout(&ty)?.0, is_const));
                Place {
                    operand: Operand::Object(self.program.objects.len() as u32 - 1),
                    is_address: true,
                    ty,
                }
            }
            _ => {
                self.program.globals.push(self.scalar(&ty)?);
                Place {
                    operand: Operand::Global(self.program.globals.len() as u32 - 1),
                    is_address: false,
                    ty,
                }
            }
        };
        self.globals
            .get_mut(name)
            .into_iter()
            .filter(|_| is_global)
            .for_each(|may_change| *may_change = !is_const);
        self.bind(name, Binding::Variable(place.clone()));
        let span = self.code.span.clone();
        initializer.map_or(Ok(()), |initializer| {
            self.at_start(|it| {
                it.code.span = span;
                it.initialise(&place, initializer)
            })
        })
    }

    fn automatic(
        &mut self,
        name: &str,
        ty: Type,
        initializer: Option<&Node<Initializer>>,
    ) -> Lowered<()> {
        let place = self.new_place(name, ty)?;
        self.bind(name, Binding::Variable(place.clone()));
        let is_aggregate = matches!(place.ty, Type::Array(..) | Type::Record(_));
        self.code.emit(match is_aggregate && initializer.is_some() {
            true => Instruction::Clear { object: place.operand, is_zero: true },
            false => place.unsetting(),
        });
        self.input_name = Some(name.into());
        let initialised =
            initializer.map_or(Ok(()), |initializer| self.initialise(&place, initializer));
        self.input_name = None;
        initialised
    }

    /// Room for a local variable.
    pub(super) fn new_place(&mut self, name: &str, ty: Type) -> Lowered<Place> {
        let is_address = self.is_in_memory(name, &ty);
        let operand = match is_address.then(|| self.size(&ty)).transpose()? {
            None => self.code.local(self.scalar(&ty)?),
            Some(Operand::Constant(size)) => self.frame_object(size as u64),
            Some(size) => {
                let to = self.code.local(self.address_type());
                self.code.emit(Instruction::Allocate { to, size });
                to
            }
        };
        let place = Place { operand, is_address, ty };
        self.scope().places.push(place.clone());
        Ok(place)
    }

    /// The size of any type.
    pub(super) fn size(&mut self, ty: &Type) -> Lowered<Operand> {
        let Type::Array(element, Some(length)) = ty else {
            return Ok(Operand::Constant(self.layout(ty)?.0.into()));
        };
        let (each, wide) = (self.size(element)?, Scalar::Unsigned(64));
        if let (Operand::Constant(_), Operand::Constant(_)) = (each, length) {
            return Ok(Operand::Constant(self.layout(ty)?.0.into()));
        }
        let size = self.code.binary(Operator::Multiply, wide, each, *length);
        for operand in [*length, size] {
            let fits = self.code.binary(
                Operator::LessOrEqual,
                wide,
                operand,
                Operand::Constant(LARGEST_OBJECT.into()),
            );
            self.code.emit(Instruction::Require(fits, "an array that is too large for any stack"));
        }
        Ok(size)
    }
}

/// A `const` among the specifiers of such a type may be about what they point to.
fn holds_pointers(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => holds_pointers(element),
        other => matches!(other, Type::Pointer(_)),
    }
}
