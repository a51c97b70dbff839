//! The type that specifiers and a declarator spell.

use lang_c::ast::*;
use lang_c::span::Node;

use super::types::{Field, Record, Type, promoted};
use super::{Binding, Lowered, Lowering, Refusal, span_of, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand, Operator};

/// These change a size or a layout.
const RESHAPING: [&str; 4] = ["mode", "vector_size", "aligned", "packed"];
const RESHAPED: Type = Type::Unsupported("a type with a layout of its own");

pub(super) struct Specified {
    pub ty: Type,
    pub storage: Option<StorageClassSpecifier>,
    pub is_const: bool,
}

pub(super) struct Declared<'t> {
    pub name: Option<&'t Node<Identifier>>,
    pub ty: Type,
    /// The names of the parameters, if it is a function.
    pub parameters: Vec<Option<&'t str>>,
}

pub(super) fn has_attribute(extensions: &[Node<Extension>], names: &[&str]) -> bool {
    extensions.iter().any(|it| matches!(&it.node, Extension::Attribute(it) if names.contains(&it.name.node.trim_matches('_'))))
}

/// An integer type with the width of its only attribute, as older system headers have `int8_t`.
fn with_mode(ty: &Type, extensions: &[Node<Extension>], word: u8) -> Option<Type> {
    let [Node { node: Extension::Attribute(Attribute { name, arguments }), .. }] = extensions
    else {
        return None;
    };
    let ("mode", [Node { node: Expression::Identifier(mode), .. }]) =
        (name.node.trim_matches('_'), &arguments[..])
    else {
        return None;
    };
    let modes = [("QI", 8), ("HI", 16), ("SI", 32), ("DI", 64), ("word", word)];
    let bits = modes.into_iter().find(|it| it.0 == mode.node.name.trim_matches('_'))?.1;
    match ty {
        Type::Number(Scalar::Signed(_)) => Some(Type::Number(Scalar::Signed(bits))),
        Type::Number(Scalar::Unsigned(_)) => Some(Type::Number(Scalar::Unsigned(bits))),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn specified(
        &mut self,
        specifiers: &[Node<DeclarationSpecifier>],
    ) -> Lowered<Specified> {
        let (mut types, mut storage, mut is_const, mut is_reshaped) =
            (Vec::new(), None, false, false);
        for specifier in specifiers {
            match &specifier.node {
                DeclarationSpecifier::TypeSpecifier(ty) => types.push(ty),
                DeclarationSpecifier::StorageClass(class)
                    if class.node != StorageClassSpecifier::ThreadLocal =>
                {
                    storage = Some(class.node.clone());
                }
                DeclarationSpecifier::TypeQualifier(it) => {
                    is_const |= it.node == TypeQualifier::Const
                }
                DeclarationSpecifier::Extension(all) => {
                    is_reshaped |= has_attribute(all, &RESHAPING)
                }
                _ => {}
            }
        }
        is_const |= types.iter().any(|it| self.names_constant_type(&it.node));
        Ok(Specified { ty: self.base(&types, is_reshaped)?, storage, is_const })
    }

    fn names_constant_type(&self, specifier: &TypeSpecifier) -> bool {
        matches!(specifier, TypeSpecifier::TypedefName(name)
            if matches!(self.binding(&name.node.name), Some(Binding::Type { is_const: true, .. })))
    }

    fn qualified(&mut self, specifiers: &[Node<SpecifierQualifier>]) -> Lowered<Type> {
        let (mut types, mut is_reshaped) = (Vec::new(), false);
        for specifier in specifiers {
            match &specifier.node {
                SpecifierQualifier::TypeSpecifier(ty) => types.push(ty),
                SpecifierQualifier::Extension(all) => is_reshaped |= has_attribute(all, &RESHAPING),
                SpecifierQualifier::TypeQualifier(_) => {}
            }
        }
        self.base(&types, is_reshaped)
    }

    pub(super) fn type_name(&mut self, name: &TypeName) -> Lowered<Type> {
        let base = self.qualified(&name.specifiers)?;
        Ok(self.declared(base, name.declarator.as_ref())?.ty)
    }

    fn base(&mut self, specifiers: &[&Node<TypeSpecifier>], is_reshaped: bool) -> Lowered<Type> {
        let count =
            |wanted: TypeSpecifier| specifiers.iter().filter(|it| it.node == wanted).count();
        let (longs, mut ty) = (count(TypeSpecifier::Long), None);
        let mut bits = [32, self.unit.model().bits(), 64][longs.min(2)];
        for specifier in specifiers {
            match &specifier.node {
                TypeSpecifier::Char => bits = 8,
                TypeSpecifier::Short => bits = 16,
                TypeSpecifier::Int
                | TypeSpecifier::Long
                | TypeSpecifier::Signed
                | TypeSpecifier::Unsigned => {}
                _ if count(TypeSpecifier::Complex) > 0 => {
                    ty = Some(Type::Unsupported("a complex number"))
                }
                TypeSpecifier::Void => ty = Some(Type::Void),
                TypeSpecifier::Bool => ty = Some(Type::Number(Scalar::Bool)),
                TypeSpecifier::Float => ty = Some(Type::Number(Scalar::Float(32))),
                TypeSpecifier::Double if longs == 0 => ty = Some(Type::Number(Scalar::Float(64))),
                TypeSpecifier::Double => ty = Some(Type::Unsupported("`long double`")),
                TypeSpecifier::Struct(record) => ty = Some(self.record(record, is_reshaped)?),
                TypeSpecifier::Enum(it) => ty = Some(self.enumeration(&it.node, is_reshaped)?),
                TypeSpecifier::TypedefName(name) => {
                    let known =
                        if let Some(Binding::Type { ty: it, .. }) = self.binding(&name.node.name) {
                            Some(it.clone())
                        } else {
                            None
                        };
                    ty = known.or(Some(Type::Unsupported("a list of arguments")));
                }
                TypeSpecifier::TypeOf(it) => {
                    ty = Some(match &it.node {
                        TypeOf::Type(name) => self.type_name(&name.node)?,
                        TypeOf::Expression(expression) => self.type_of(expression)?,
                    });
                }
                _ => ty = Some(Type::Unsupported("an atomic or extended type")),
            }
        }
        let integer = if count(TypeSpecifier::Unsigned) > 0 {
            Scalar::Unsigned(bits)
        } else {
            Scalar::Signed(bits)
        };
        Ok(if is_reshaped { RESHAPED } else { ty.unwrap_or(Type::Number(integer)) })
    }

    fn tagged(&self, tag: Option<&Node<Identifier>>, is_definition: bool) -> Option<Type> {
        let mut scopes = self.scopes.iter().rev().take(if is_definition { 1 } else { usize::MAX });
        scopes.find_map(|scope| scope.tags.get(&tag?.node.name)).cloned()
    }

    /// `struct S;` hides any such tag of an outer scope.
    pub(super) fn declare_tag(&mut self, specifier: &TypeSpecifier) {
        if let TypeSpecifier::Struct(Node {
            node: StructType { kind, identifier: Some(tag), declarations: None },
            ..
        }) = specifier
            && self.tagged(Some(tag), true).is_none()
        {
            self.records
                .push(Record { is_union: kind.node == StructKind::Union, ..Record::default() });
            let record = Type::Record(self.records.len() - 1);
            self.scope().tags.insert(tag.node.name.clone(), record);
        }
    }

    fn record(&mut self, written: &Node<StructType>, is_reshaped: bool) -> Lowered<Type> {
        let StructType { kind, identifier, declarations } = &written.node;
        let is_union = kind.node == StructKind::Union;
        let record = match self.tagged(identifier.as_ref(), declarations.is_some()) {
            // A function's result, for one, is lowered more than once.
            Some(Type::Record(known)) if self.records[known].span == span_of(written) => {
                return Ok(Type::Record(known));
            }
            Some(Type::Record(known))
                if declarations.is_none() || self.records[known].layout.is_none() =>
            {
                known
            }
            _ => {
                self.records.push(Record { is_union, ..Record::default() });
                let record = self.records.len() - 1;
                self.scope().tags.extend(
                    identifier.iter().map(|it| (it.node.name.clone(), Type::Record(record))),
                );
                record
            }
        };
        if let Some(declarations) = declarations {
            self.records[record].span = span_of(written);
            let laid_out =
                self.fields(declarations).and_then(|mut fields| match is_reshaped || self.packs {
                    true => unsupported("a packed or aligned struct"),
                    false => Ok((self.lay_out(&mut fields, is_union)?, fields)),
                });
            (self.records[record].layout, self.records[record].fields) = match laid_out {
                Ok((layout, fields)) => (Some(Ok(layout)), fields),
                Err(Refusal::Unsupported(what)) => (Some(Err(what)), Vec::new()),
                Err(other) => return Err(other),
            };
        }
        Ok(Type::Record(record))
    }

    fn fields(&mut self, declarations: &[Node<StructDeclaration>]) -> Lowered<Vec<Field>> {
        let (mut fields, mut has_bits) = (Vec::new(), false);
        for declaration in declarations {
            let StructDeclaration::Field(Node { node: field, .. }) = &declaration.node else {
                continue;
            };
            let base = self.qualified(&field.specifiers)?;
            let is_untagged = |it: &Node<SpecifierQualifier>| matches!(&it.node, SpecifierQualifier::TypeSpecifier(Node { node: TypeSpecifier::Struct(it), .. }) if it.node.identifier.is_none());
            let is_const = field.specifiers.iter().any(|it| match &it.node {
                SpecifierQualifier::TypeQualifier(it) => it.node == TypeQualifier::Const,
                SpecifierQualifier::TypeSpecifier(it) => self.names_constant_type(&it.node),
                SpecifierQualifier::Extension(_) => false,
            });
            if field.declarators.is_empty() && field.specifiers.iter().any(is_untagged) {
                fields.push(Field { name: None, ty: base.clone(), offset: 0, is_const });
            }
            for Node { node: it, .. } in &field.declarators {
                let Declared { name, ty, .. } =
                    self.declared(base.clone(), it.declarator.as_ref())?;
                has_bits |= it.bit_width.is_some();
                let name = name.map(|it| it.node.name.clone());
                fields.push(Field { name, ty, offset: 0, is_const });
            }
        }
        if has_bits { unsupported("a bit-field") } else { Ok(fields) }
    }

    /// As in gcc, an enumeration with no negative constant is unsigned.
    fn enumeration(
        &mut self,
        EnumType { identifier, enumerators }: &EnumType,
        is_reshaped: bool,
    ) -> Lowered<Type> {
        if enumerators.is_empty() {
            return Ok(self
                .tagged(identifier.as_ref(), false)
                .unwrap_or(Type::Number(Scalar::Unsigned(32))));
        }
        let (mut next, mut ty) =
            (Some(0), if is_reshaped { RESHAPED } else { Type::Number(Scalar::Unsigned(32)) });
        for Node { node: it, .. } in enumerators {
            let value = it.expression.as_ref().map_or(Ok(next), |it| self.known_integer(it));
            let value = value
                .or_else(|it| if let Refusal::Unsupported(_) = it { Ok(None) } else { Err(it) })?;
            let value = value.filter(|&it| Scalar::INT.wrap(it) == it);
            match (value, &ty) {
                (None, _) => ty = Type::Unsupported("an enumeration that does not fit an `int`"),
                (Some(..0), Type::Number(_)) => ty = Type::INT,
                _ => {}
            }
            self.bind(
                &it.identifier.node.name,
                value.map_or(Binding::Unusable("this constant".into()), Binding::Constant),
            );
            next = value.map(|it| it + 1);
        }
        self.scope().tags.extend(identifier.iter().map(|it| (it.node.name.clone(), ty.clone())));
        Ok(ty)
    }

    pub(super) fn declared<'t>(
        &mut self,
        mut ty: Type,
        declarator: Option<&'t Node<Declarator>>,
    ) -> Lowered<Declared<'t>> {
        let (mut next, mut name, mut parameters) = (declarator, None, Vec::new());
        while let Some(Node { node: declarator, .. }) = next.take() {
            let is_pointer = |it: &&Node<DerivedDeclarator>| {
                matches!(it.node, DerivedDeclarator::Pointer(_) | DerivedDeclarator::Block(_))
            };
            let (pointers, others): (Vec<_>, Vec<_>) =
                declarator.derived.iter().partition(is_pointer);
            for derived in pointers.into_iter().chain(others.into_iter().rev()) {
                ty = match &derived.node {
                    DerivedDeclarator::Array(array) => {
                        Type::Array(ty.into(), self.length(&array.node.size)?)
                    }
                    DerivedDeclarator::Function(function) => {
                        let (names, types) = self.parameters(&function.node)?;
                        parameters = names;
                        Type::Function(ty.into(), Some(types.into()))
                    }
                    DerivedDeclarator::KRFunction(names) => {
                        parameters = names.iter().map(|it| Some(&*it.node.name)).collect();
                        Type::Function(ty.into(), None)
                    }
                    DerivedDeclarator::Pointer(all) if all.iter().any(|it| matches!(&it.node, PointerQualifier::Extension(it) if has_attribute(it, &RESHAPING))) => RESHAPED,
                    _ => ty.pointer(),
                };
            }
            if has_attribute(&declarator.extensions, &RESHAPING)
                && !matches!(ty, Type::Function(..))
            {
                ty = with_mode(&ty, &declarator.extensions, self.unit.model().bits())
                    .unwrap_or(RESHAPED);
            }
            match &declarator.kind.node {
                DeclaratorKind::Identifier(identifier) => name = Some(identifier),
                DeclaratorKind::Declarator(inner) => next = Some(inner),
                DeclaratorKind::Abstract => {}
            }
        }
        Ok(Declared { name, ty, parameters })
    }

    fn parameters<'t>(
        &mut self,
        function: &'t FunctionDeclarator,
    ) -> Lowered<(Vec<Option<&'t str>>, Vec<Type>)> {
        let was_within = std::mem::replace(&mut self.is_in_prototype, true);
        let all = function.parameters.iter().map(|Node { node: it, .. }| {
            let base = self.specified(&it.specifiers)?.ty;
            let Declared { name, ty, .. } = self.declared(base, it.declarator.as_ref())?;
            Ok((name.map(|it| &*it.node.name), ty.decayed()))
        });
        let all = all.filter(|it| !matches!(it, Ok((None, Type::Void)))).collect();
        self.is_in_prototype = was_within;
        all
    }

    /// A length that is no constant is worked out here, and kept in a local.
    fn length(&mut self, size: &ArraySize) -> Lowered<Option<Operand>> {
        let (ArraySize::VariableExpression(length) | ArraySize::StaticExpression(length)) = size
        else {
            return Ok(None);
        };
        match self.known_integer(length) {
            Ok(Some(..0)) => {
                return Err(Refusal::Invalid(span_of(length), "this length is negative".into()));
            }
            Ok(Some(known)) => return Ok(Some(Operand::Constant(known))),
            Err(Refusal::Stopped(stop)) => return Err(stop.into()),
            _ if self.is_in_prototype
                && ["++", "--", "=", "("]
                    .iter()
                    .any(|it| self.unit.text()[span_of(length)].contains(it)) =>
            {
                return unsupported("a parameter whose length may have an effect");
            }
            _ if self.is_in_prototype || self.code.result.is_none() => return Ok(None),
            other => other?,
        };
        let value = self.value(length)?;
        let (own, size) = (promoted(self.scalar(&value.ty)?), self.size_type());
        let is_positive =
            self.code.binary(Operator::Less, own, Operand::Constant(0), value.operand);
        self.code.emit(Instruction::Require(is_positive, "an array whose length is not positive"));
        let (to, from) = (self.code.local(size), self.code.convert(value.operand, own, size));
        self.code.emit(Instruction::Move { to, from });
        Ok(Some(to))
    }
}
