//! Reading JSON that users keep, with errors at their place.

use cavil_logic::text::Oddity;
use serde::de::DeserializeOwned;

use crate::{Diagnostic, Source};

/// `what` the text should be is said with its article.
pub(crate) fn parse<T: DeserializeOwned>(source: &Source, what: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(source.text()).map_err(|error| {
        let lines = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let place = source.at(at..at + 1);
        if let Some(oddity) = Oddity::among(place.text(), place.range().start) {
            return oddity.error(source);
        }
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
        source.error(at..at + 1, format!("this is not {what}: {message}"))
    })
}
