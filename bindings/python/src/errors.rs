//! The package's exceptions, which are defined in Python.

use cavil::{Diagnostic, Reason, ReasonKind};
use cavil_sat::Stop;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

fn raised(class: &str, arguments: impl for<'py> PyCallArgs<'py>) -> PyErr {
    Python::attach(|py| {
        let made = py.import("cavil._errors").and_then(|it| it.call_method1(class, arguments));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// Bad input, the limit that kept it from being read, or a server that failed.
pub fn input(diagnostic: Diagnostic) -> PyErr {
    if let Some(stop) = diagnostic.stop() {
        return stopped(stop);
    }
    if cavil::internal::remote::is_about_the_server(&diagnostic) {
        let help = diagnostic.help().map(|help| format!("; {help}")).unwrap_or_default();
        return raised("RemoteError", (format!("{}{help}", diagnostic.message()),));
    }
    let place = diagnostic.location();
    let place = place.map(|it| (it.source.name().to_owned(), it.line(), it.column()));
    let (message, help) = (diagnostic.message().to_owned(), diagnostic.help().map(str::to_owned));
    raised("InputError", (message, help, place, diagnostic.render(false)))
}

pub fn misuse(message: impl ToString) -> PyErr {
    raised("InputError", (message.to_string(),))
}

pub fn undecided(reason: &Reason) -> PyErr {
    match reason.kind {
        ReasonKind::Internal => internal(&reason.message),
        kind => raised("UndecidedError", (reason.message.clone(), kind.as_str())),
    }
}

pub fn stopped(stop: Stop) -> PyErr {
    undecided(&stop.into())
}

pub fn internal(message: &str) -> PyErr {
    raised("InternalError", (message.to_owned(),))
}
