//! From a text to the program that the tests run.

use cavil_c::{DataModel, Program, Property, Unit, lower};
use cavil_logic::text::{Diagnostic, Source};
use cavil_sat::Budget;

pub fn lowered(text: &str, model: DataModel, budget: &Budget) -> Program {
    let no_headers = &|_: &str, _: &_| Err(Diagnostic::error("there are no headers"));
    let unit = Unit::read(&Source::new("case.c", text), model, no_headers, budget).unwrap();
    lower(&unit, "main", &Property::Errors, budget).unwrap()
}
