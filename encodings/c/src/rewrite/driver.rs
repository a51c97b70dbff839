//! An entry that calls one function with any arguments and globals, and judges what it gives.

use cavil_logic::text::{Diagnostic, Source};
use cavil_sat::Budget;
use lang_c::ast::{CallExpression, Expression, Identifier};
use lang_c::span::Span as Extent;
use lang_c::visit::{self, Visit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ERROR, Edits, INPUTS, Sites};
use crate::lower::{Interface, interface};
use crate::text::tokens::{blanked, tokens};
use crate::{Property, Scalar, Unit};

/// The driver's name.
pub const ENTRY: &str = "__cavil_main";
pub(crate) const RESULT: &str = "__cavil_result";
/// What the names of the program that is compared with start with.
pub(crate) const OTHER: &str = "__cavil_other_";

/// What is asked of one function.
#[derive(Clone, Default)]
pub struct Contract {
    /// Its name.
    pub function: String,
    /// A function to call first, once the globals have any values.
    pub setup: Option<String>,
    /// What may be assumed then.
    pub pre: Option<Source>,
    /// What must hold after the call. It may have `\result` and `\old(..)`.
    pub post: Option<Source>,
    /// Another version of the program, whose function must give the same result.
    pub against: Option<Unit>,
}

/// A program with a driver.
pub struct Driven {
    /// All of it.
    pub unit: Unit,
    /// The driver's own text.
    pub driver: String,
}

/// Adds the function [`ENTRY`].
pub fn drive(unit: &Unit, contract: &Contract, budget: &Budget) -> Result<Driven, Diagnostic> {
    let Contract { function, setup, pre, post, against } = contract;
    let own = interface(unit, function, budget)?;
    let (mut sources, mut text) = (Vec::new(), format!("{}\n", unit.text()));
    let mut prefixes = vec![""];
    let mut driver = format!("int {ENTRY}(void) {{\n");
    for (name, ty) in &own.parameters {
        driver += &format!("  {} {name} = {}{}();\n", spelled(*ty).0, INPUTS[1], spelled(*ty).1);
    }
    let is_hidden =
        |path: &str| own.parameters.iter().any(|it| path.split(['.', '[']).next() == Some(&it.0));
    if let Some((path, _)) = own.globals.iter().find(|it| is_hidden(&it.0)) {
        return Err(Diagnostic::error(format!(
            "`{path}` is both a global and a parameter of `{function}`"
        ))
        .with_help("rename one"));
    }
    for (path, ty) in &own.globals {
        driver += &format!("  {path} = {}{}();\n", INPUTS[1], spelled(*ty).1);
    }
    if let Some(other) = against {
        driver += &copies(&own, &interface(other, function, budget)?, function)?;
        text += &unit.following(&renamed(other));
        sources.extend(other.sources());
        prefixes.push(OTHER);
    }
    if let Some(setup) = setup {
        [unit]
            .into_iter()
            .chain(against)
            .try_for_each(|it| interface(it, setup, budget).map(drop))?;
        driver.extend(prefixes.iter().map(|prefix| format!("  {prefix}{setup}();\n")));
    }
    // A condition is a file of its own, so that an error in it is shown there.
    let mut placed = |source: &Source, text: &str| {
        sources.push(source.clone());
        format!(
            "(\n# 1 \"{}.c\"\n{text}\n# 1 \"driver\"\n)",
            unit.sources().count() + sources.len() - 1
        )
    };
    if let Some(pre) = pre {
        driver += &format!("  if (!{}) return 0;\n", placed(pre, &balanced(pre)?));
    }
    let (claim, olds) = post
        .as_ref()
        .map(|it| balanced(it).map(|text| without_old(&text)))
        .transpose()?
        .unwrap_or_default();
    for (old, at) in olds.iter().zip(0..) {
        let old = post.as_ref().map(|post| placed(post, old)).unwrap_or_default();
        driver += &format!("  __typeof__{old} __cavil_old_{at} = {old};\n");
    }
    let call = format!(
        "{function}({})",
        Vec::from_iter(own.parameters.iter().map(|it| &*it.0)).join(", ")
    );
    driver += &if own.result.is_some() {
        format!("  __typeof__({call}) {RESULT} = {call};\n")
    } else {
        format!("  {call};\n")
    };
    if against.is_some() {
        let (a, b) = (RESULT, "__cavil_other");
        let differ = match own.result {
            Some(Scalar::Float(_)) => format!("{a} != {b} && ({a} == {a} || {b} == {b})"),
            // C finds -1 equal to the largest unsigned number.
            _ => format!("{a} != {b} || ({a} < 0) != ({b} < 0)"),
        };
        driver += &format!(
            "  __typeof__({OTHER}{call}) {b} = {OTHER}{call};\n  if ({differ}) {ERROR}(\"the results differ\");\n"
        );
    }
    if let Some(post) = post {
        driver += &format!(
            "  if (!{}) {ERROR}(\"the postcondition fails\");\n",
            placed(post, &claim.replace("\\result", RESULT))
        );
    }
    driver += "  return 0;\n}\n";
    text += &format!("\n# 1 \"driver\"\n{driver}");
    Ok(Driven {
        unit: unit.rewritten(text, &sources, budget)?,
        driver: super::standing_alone(&driver),
    })
}

/// A type in C, and what the function that gives one is called.
pub(crate) fn spelled(ty: Scalar) -> (&'static str, &'static str) {
    match ty {
        Scalar::Bool => ("_Bool", "bool"),
        Scalar::Signed(8) => ("signed char", "char"),
        Scalar::Signed(16) => ("short", "short"),
        Scalar::Signed(32) => ("int", "int"),
        Scalar::Signed(_) => ("long long", "longlong"),
        Scalar::Unsigned(8) => ("unsigned char", "uchar"),
        Scalar::Unsigned(16) => ("unsigned short", "ushort"),
        Scalar::Unsigned(32) => ("unsigned", "uint"),
        Scalar::Unsigned(_) | Scalar::Pointer(_) => ("unsigned long long", "ulonglong"),
        Scalar::Float(32) => ("float", "float"),
        Scalar::Float(_) => ("double", "double"),
    }
}

/// Gives the other program's globals the same values, and any to those that only it has.
fn copies(own: &Interface, other: &Interface, function: &str) -> Result<String, Diagnostic> {
    let is_real = |it: &Interface| match it.result? {
        Scalar::Pointer(_) => None,
        number => Some(matches!(number, Scalar::Float(_))),
    };
    let is_alike = is_real(own) == is_real(other) && own.parameters.len() == other.parameters.len();
    if is_real(own).is_none() || !is_alike {
        return Err(Diagnostic::error(format!(
            "`{function}` must give a number of the same kind, and have as many parameters, in both programs"
        )));
    }
    let types = FxHashMap::from_iter(own.globals.iter().map(|(path, ty)| (path, ty)));
    let copy = |(path, ty): &(String, Scalar)| {
        let value = match types.get(path) {
            Some(&own) if own == ty => path.clone(),
            Some(_) => {
                return Err(Diagnostic::error(format!(
                    "the global `{path}` must have the same type in both programs"
                )));
            }
            None => format!("{}{}()", INPUTS[1], spelled(*ty).1),
        };
        Ok(format!("  {OTHER}{} = {value};\n", path.replace('.', &format!(".{OTHER}"))))
    };
    other.globals.iter().map(copy).collect()
}

/// The text of a condition, which must not reach outside of the brackets that go around it.
fn balanced(condition: &Source) -> Result<String, Diagnostic> {
    let (text, mut depth) = (blanked(condition.text()), 0);
    for (_, span) in tokens(&text, false) {
        depth += i32::from(&text[span.clone()] == "(") - i32::from(&text[span.clone()] == ")");
        if depth < 0 || ["#", ";", "{", "}"].contains(&&text[span.clone()]) {
            return Err(condition.error(span, "expected one C expression"));
        }
    }
    if depth > 0 || text.trim().is_empty() {
        Err(condition.error(text.len()..text.len(), "this expression is not complete"))
    } else {
        Ok(text)
    }
}

/// A condition with a variable for each `\old(..)`, and what those have.
fn without_old(text: &str) -> (String, Vec<String>) {
    let (mut whole, mut olds, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, after)) = rest.split_once("\\old") {
        let mut depth = 0;
        let last = tokens(after, false).find(|(_, span)| {
            depth +=
                i32::from(&after[span.clone()] == "(") - i32::from(&after[span.clone()] == ")");
            depth == 0
        });
        let end = last.map_or(after.len(), |it| it.1.end);
        whole += &format!("{before}__cavil_old_{}", olds.len());
        olds.push(after[..end].to_owned());
        rest = &after[end..];
    }
    (whole + rest, olds)
}

#[derive(Default)]
struct Names<'a> {
    all: Vec<(&'a str, usize)>,
    called: FxHashSet<&'a str>,
    /// The variables, which a call may go through.
    pointers: FxHashSet<&'a str>,
}

impl<'a> Visit<'a> for Names<'a> {
    fn visit_identifier(&mut self, it: &'a Identifier, span: &'a Extent) {
        self.all.push((&it.name, span.start));
    }

    fn visit_call_expression(&mut self, it: &'a CallExpression, span: &'a Extent) {
        if let Expression::Identifier(name) = &it.callee.node {
            self.called.insert(&name.node.name);
        }
        visit::visit_call_expression(self, it, span);
    }

    fn visit_init_declarator(&mut self, it: &'a lang_c::ast::InitDeclarator, span: &'a Extent) {
        let declarator = &it.declarator.node;
        let is_function =
            matches!(declarator.kind.node, lang_c::ast::DeclaratorKind::Identifier(_))
                && declarator.derived.iter().any(|it| {
                    matches!(
                        it.node,
                        lang_c::ast::DerivedDeclarator::Function(_)
                            | lang_c::ast::DerivedDeclarator::KRFunction(_)
                    )
                });
        self.pointers.extend((!is_function).then(|| crate::lower::declared_name(declarator)));
        visit::visit_init_declarator(self, it, span);
    }
}

/// The text with new names for all that it does not leave to a library.
fn renamed(unit: &Unit) -> String {
    let (mut names, mut edits, defined) =
        (Names::default(), Edits::default(), Sites::of(unit).defined);
    unit.walk(|tree| names.visit_translation_unit(tree));
    let is_outside = |name: &str| {
        names.called.contains(name) && !defined.contains(name) && !names.pointers.contains(name)
    };
    for &(name, at) in &names.all {
        if !(is_outside(name)
            || Property::Errors.forbids(name)
            || name.starts_with("__builtin")
            || name.ends_with("__"))
        {
            edits.around(at..at + name.len(), OTHER, "");
        }
    }
    edits.apply(unit, "")
}
