//! The file, its functions, and the program that they make.

use lang_c::ast::*;
use lang_c::span::Node;
use lang_c::visit::Visit;

use super::code::Code;
use super::order::{Orders, refuse_open_orders};
use super::types::Type;
use super::{
    Binding, Interface, Lowered, Lowering, Refusal, Scope, Typed, Wanted, span_of, unsupported,
};
use crate::program::{Function, Instruction, Operand, Operator};
use crate::rewrite::{ADDED, OTHER};
use crate::{Ending, Program, Scalar};

/// A global with more scalars than this cannot be an input.
const MOST_SCALARS: usize = 256;

/// The name that a declarator declares, if any.
pub(crate) fn declared_name(declarator: &Declarator) -> &str {
    match &declarator.kind.node {
        DeclaratorKind::Identifier(name) => &name.node.name,
        DeclaratorKind::Declarator(inner) => declared_name(&inner.node),
        DeclaratorKind::Abstract => "",
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn file(&mut self, tree: &'a TranslationUnit) -> Lowered<()> {
        self.survey.visit_translation_unit(tree);
        if self.survey.has_constructors {
            self.code.emit(Instruction::End(Ending::Unsupported(
                "the attribute `constructor`, `destructor` or `cleanup`".into(),
            )));
        }
        for Node { node: item, .. } in &tree.0 {
            match item {
                ExternalDeclaration::FunctionDefinition(it) => {
                    _ = self.definitions.insert(declared_name(&it.node.declarator.node), it)
                }
                ExternalDeclaration::Declaration(Node { node: it, .. }) => {
                    let is_extern = it.specifiers.iter().any(|it| matches!(&it.node, DeclarationSpecifier::StorageClass(it) if it.node == StorageClassSpecifier::Extern));
                    let defined = it
                        .declarators
                        .iter()
                        .filter(|it| !is_extern || it.node.initializer.is_some());
                    self.globals.extend(
                        defined.map(|it| (declared_name(&it.node.declarator.node).into(), false)),
                    );
                }
                ExternalDeclaration::StaticAssert(_) => {}
            }
        }
        tree.0.iter().try_for_each(|item| match &item.node {
            ExternalDeclaration::Declaration(declaration) => self.declaration(declaration),
            ExternalDeclaration::FunctionDefinition(definition) => {
                let binding = match self.signature(definition) {
                    Err(Refusal::Unsupported(what)) => Binding::Unusable(what),
                    other => Binding::Function(other?.0),
                };
                self.bind(declared_name(&definition.node.declarator.node), binding);
                Ok(())
            }
            ExternalDeclaration::StaticAssert(_) => Ok(()),
        })
    }

    /// The type of a definition, always with its parameters, and their names.
    fn signature(
        &mut self,
        definition: &'a Node<FunctionDefinition>,
    ) -> Lowered<(Type, Vec<&'a str>)> {
        let FunctionDefinition { specifiers, declarator, declarations, .. } = &definition.node;
        self.code.span = span_of(declarator);
        let base = self.specified(specifiers)?.ty;
        let declared = self.declared(base, Some(declarator))?;
        let Type::Function(result, parameters) = declared.ty else {
            return self.invalid("this has a body, but is no function");
        };
        if parameters.is_some() {
            self.code.span = span_of(declarator);
            self.note_prototype(declared_name(&declarator.node));
        }
        let names = Vec::from_iter(declared.parameters.into_iter().map(Option::unwrap_or_default));
        let mut types = parameters.map_or(vec![Type::INT; names.len()], |it| it.to_vec());
        for Node { node: declaration, .. } in declarations {
            let base = self.specified(&declaration.specifiers)?.ty;
            for Node { node: it, .. } in &declaration.declarators {
                let ty = self.declared(base.clone(), Some(&it.declarator))?.ty.decayed();
                let at = names.iter().position(|name| *name == declared_name(&it.declarator.node));
                at.into_iter().for_each(|at| types[at] = ty.clone());
            }
        }
        Ok((Type::Function(result, Some(types.into())), names))
    }

    /// The type that a function is defined with, whatever it is declared with here.
    pub(super) fn definition_type(&mut self, name: &str) -> Lowered<Type> {
        match self.scopes[0].names.get(name) {
            Some(Binding::Function(ty @ Type::Function(_, Some(_)))) => Ok(ty.clone()),
            Some(Binding::Unusable(what)) => unsupported(what.clone()),
            _ => Ok(self.signature(self.definitions[name])?.0),
        }
    }

    fn entry(&mut self, name: &str) -> Lowered<(Type, Vec<(&'a str, Type)>)> {
        let Some(&definition) = self.definitions.get(name) else {
            return Err(Refusal::Invalid(
                0..0,
                format!("`{}` defines no function `{name}`", self.unit.source().name()),
            ));
        };
        match (self.definition_type(name)?, self.signature(definition)?.1) {
            (Type::Function(result, Some(types)), names) => {
                Ok(((*result).clone(), names.into_iter().zip(types.iter().cloned()).collect()))
            }
            _ => self.invalid("this is no function"),
        }
    }

    pub(super) fn whole(mut self, entry: &str) -> Lowered<Program> {
        self.entry(entry)?;
        self.wanted.insert(Wanted::Defined(entry.into()));
        self.start = std::mem::take(&mut self.code);
        let mut functions = Vec::new();
        while let Some(wanted) = self.wanted.get_index(functions.len()).cloned() {
            functions.push(match wanted {
                Wanted::Defined(name) => self.function(&name, functions.is_empty())?,
                Wanted::Dispatcher(_) => Default::default(),
            });
        }
        for (at, wanted) in self.wanted.clone().iter().enumerate() {
            if let Wanted::Dispatcher(ty) = wanted {
                functions[at] = self.dispatcher(ty)?;
            }
        }
        self.start.emit(Instruction::Seal);
        self.start.computed(|to| Instruction::Call { to, function: 1, arguments: Vec::new() });
        functions.push(std::mem::take(&mut self.start).finish());
        let mut first = self.writing_strings();
        let function = functions.len() as u32;
        first.computed(|to| Instruction::Call { to, function, arguments: Vec::new() });
        let orders: Vec<Orders>;
        (self.program.functions, orders) = [first.finish()].into_iter().chain(functions).unzip();
        let added = self.scopes[0].names.iter().filter_map(|(name, binding)| match binding {
            Binding::Variable(place) if name.starts_with(ADDED) && !name.starts_with(OTHER) => {
                Some(place.operand)
            }
            _ => None,
        });
        let (functions, text) = (&mut self.program.functions, self.unit.text());
        refuse_open_orders(functions, &orders, text, &added.collect(), self.budget)?;
        self.program.constants = self.constants.into_iter().collect();
        self.program.forbids_overflow = *self.property == crate::Property::Overflow;
        Ok(self.program)
    }

    /// The entry has no arguments, so a use of its parameters is not supported.
    fn function(&mut self, name: &str, is_entry: bool) -> Lowered<(Function, Orders)> {
        let (definition, (result, parameters)) = (self.definitions[name], self.entry(name)?);
        let count = parameters.len() + usize::from(matches!(result, Type::Record(_)));
        self.code = Code::default();
        self.code.survey.visit_function_definition(&definition.node, &definition.span);
        self.code.orders.result =
            (count > parameters.len()).then_some(Operand::Local(parameters.len() as u32));
        self.code.function.result = self.scalar(&result).ok();
        (self.code.function.parameters, self.code.result) = (count, Some(result));
        for at in 0..count {
            let ty = parameters.get(at).and_then(|it| self.scalar(&it.1).ok());
            self.code.local(ty.unwrap_or(self.address_type()));
        }
        self.scopes.push(Scope::default());
        for ((name, ty), at) in parameters.into_iter().zip(0..) {
            let unusable = Binding::Unusable(
                if is_entry { "an argument of the program" } else { "this parameter" }.into(),
            );
            self.bind(name, unusable);
            if !is_entry {
                self.or_give_up(span_of(&definition.node.declarator), |it| {
                    let place = it.new_place(name, ty.clone())?;
                    it.bind(name, Binding::Variable(place.clone()));
                    it.assign(&place, Typed { operand: Operand::Local(at), ty }).map(drop)
                })?;
            }
        }
        self.statement(&definition.node.statement)?;
        self.scopes.pop();
        let missing = self
            .code
            .named
            .iter()
            .filter(|it| !self.code.is_placed(it.1.0))
            .min_by_key(|it| it.1.1.start);
        match missing {
            Some((name, (_, span))) => {
                Err(Refusal::Invalid(span.clone(), format!("there is no label `{name}`")))
            }
            None => Ok(std::mem::take(&mut self.code).finish()),
        }
    }

    fn dispatcher(&mut self, ty: &Type) -> Lowered<(Function, Orders)> {
        let (own, mut code, address) = (self.shape(ty), Code::default(), self.address_type());
        let (pointer, (result, parameters)) =
            (code.local(address), own.clone().unwrap_or_default());
        let arguments = Vec::from_iter(parameters.into_iter().map(|it| code.local(it)));
        (code.function.parameters, code.function.result) = (1 + arguments.len(), result);
        for name in self.pointed_to.clone() {
            let ty = self.definition_type(&name)?;
            let function = self
                .wanted
                .get_index_of(&Wanted::Defined(name))
                .filter(|_| own.is_some() && self.shape(&ty) == own);
            let Some(function) = function.map(|at| at as u32 + 1) else { continue };
            let (is_it, yes, no) = (
                code.binary(Operator::Equal, address, pointer, Operand::Function(function)),
                code.label(),
                code.label(),
            );
            code.branch(is_it, yes, no);
            code.place(yes);
            let value = code.computed(|to| Instruction::Call {
                to,
                function,
                arguments: arguments.clone(),
            });
            code.emit(Instruction::Return(if result.is_some() { value } else { Operand::Unset }));
            code.place(no);
        }
        code.emit(Instruction::End(Ending::Undefined(
            "a call through a pointer to no function of its type",
        )));
        Ok(code.finish())
    }

    /// What a function's result and its arguments are held in.
    fn shape(&self, ty: &Type) -> Option<(Option<Scalar>, Vec<Scalar>)> {
        let Type::Function(result, Some(parameters)) = ty else { return None };
        let all = parameters.iter().chain(matches!(**result, Type::Record(_)).then_some(&**result));
        Some((self.scalar(result).ok(), all.map(|it| self.scalar(it).ok()).collect::<Option<_>>()?))
    }

    pub(super) fn interface(mut self, name: &str) -> Lowered<Interface> {
        let (result, parameters) = self.entry(name)?;
        let number = |(name, ty): (&str, Type)| match ty {
            Type::Number(scalar) => Ok((name.to_owned(), scalar)),
            _ => self.invalid(format!(
                "the parameter `{name}` is no number; write a `main` that makes one"
            )),
        };
        let (parameters, mut globals) =
            (parameters.into_iter().map(number).collect::<Lowered<_>>()?, Vec::new());
        for (name, _) in self.globals.iter().filter(|it| *it.1) {
            let (Some(Binding::Variable(place)), mut own) = (self.binding(name), Vec::new()) else {
                continue;
            };
            if self.scalars(name.clone(), &place.ty, &mut own).is_some() {
                globals.extend(own);
            }
        }
        let result = (result != Type::Void).then(|| self.scalar(&result)).transpose()?;
        Ok(Interface { parameters, globals, result })
    }

    /// Lists the numbers within a variable, unless they are too many.
    fn scalars(&self, path: String, ty: &Type, all: &mut Vec<(String, Scalar)>) -> Option<()> {
        match ty {
            Type::Number(scalar) => all.push((path, *scalar)),
            Type::Array(element, Some(Operand::Constant(length))) => {
                (*length <= MOST_SCALARS as i128).then_some(())?;
                (0..*length)
                    .try_for_each(|at| self.scalars(format!("{path}[{at}]"), element, all))?;
            }
            Type::Record(record) if !self.records[*record].is_union => {
                for field in self.records[*record].fields.iter().filter(|it| !it.is_const) {
                    self.scalars(
                        field.name.as_ref().map_or(path.clone(), |name| format!("{path}.{name}")),
                        &field.ty,
                        all,
                    )?;
                }
            }
            _ => {}
        }
        (all.len() <= MOST_SCALARS).then_some(())
    }
}
