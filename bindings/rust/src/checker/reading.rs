//! From texts to theories.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cavil_formats::smtlib::Dialect;
use cavil_formats::{Context, Diagnostic, Document, Goal, Source};
use cavil_logic::Reason;
use cavil_logic::text::lookalikes;

use super::{Checker, Fetched};
use crate::supervise::supervise_strictly;
use crate::theory::Origin;
use crate::witness::Imports;
use crate::{Options, Theory};

/// The format of an input that a limit kept from being read.
pub(super) const UNKNOWN_FORMAT: &str = "";

impl Checker {
    /// Reads a file.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Theory, Diagnostic> {
        let path = path.as_ref();
        self.read_fetched(&path.display().to_string(), self.fetch_file(path))
    }

    /// Reads a stream to its end, on another thread. `name` is what messages call it. The wait for it
    /// counts against the option `timeout`, if that is set.
    pub fn read_stream(
        &self,
        name: &str,
        stream: impl Read + Send + 'static,
    ) -> Result<Theory, Diagnostic> {
        self.read_fetched(name, self.fetch_stream(name, stream))
    }

    /// Reads a text. If a limit ends the reading, the theory has one conjecture that says so.
    pub fn read(&self, source: &Source) -> Result<Theory, Diagnostic> {
        self.read_after(Duration::ZERO, source, false)
    }

    /// The same theory, read so that any of its named axioms can be left out.
    pub(super) fn with_axioms_kept(&self, theory: &Theory) -> Result<Theory, Diagnostic> {
        let origin = &theory.origin;
        if origin.is_cav() || origin.task.is_some() || origin.format == UNKNOWN_FORMAT {
            return Ok(theory.clone());
        }
        let options = Options { input_format: Some(origin.format.into()), ..self.options.clone() };
        let reader = Self { options, loader: origin.imports.loader(), ..self.clone() };
        reader.read_after(Duration::ZERO, &origin.source, true)
    }

    pub(crate) fn read_fetched(
        &self,
        name: &str,
        fetched: Result<Fetched, Diagnostic>,
    ) -> Result<Theory, Diagnostic> {
        let error = match fetched {
            Ok(Fetched { source, wait }) => return self.read_after(wait, &source, false),
            Err(error) => error,
        };
        let (source, imports) = (Source::new(name, ""), Imports::through(self.loader.clone()));
        let document = unread(&source, error.stop().ok_or(error)?.into());
        let origin = Origin::new(source, UNKNOWN_FORMAT, imports);
        Ok(Theory::new(Arc::new(origin), document, self.options.timeout.unwrap_or_default()))
    }

    fn read_after(
        &self,
        wait: Duration,
        source: &Source,
        keeps_axioms: bool,
    ) -> Result<Theory, Diagnostic> {
        if let Some(language) = self.registry.language(self.options.input_format.as_deref(), source)
        {
            return self.read_task(language, std::slice::from_ref(source), wait);
        }
        let start = Instant::now().checked_sub(wait).unwrap_or_else(Instant::now);
        let mut context = self.context(self.options.timeout().saturating_sub(wait));
        let imports = Imports::through(context.loader);
        (context.loader, context.keeps_axioms) = (imports.clone(), keeps_axioms);
        let (registry, asked) = (self.registry.clone(), self.options.input_format.clone());
        // Telling the format may take a pass over the whole text.
        let read = supervised(source, &context, move |text, context| {
            let format = registry.format(asked.as_deref(), text)?;
            let dialect = match format.name() {
                "tip" => Dialect::Tip,
                "smtlib" => Dialect::of(text.text(), context),
                _ => Dialect::Smtlib,
            };
            Ok((with_lookalikes(text, format.read(text, context))?, format.name(), dialect))
        })?;
        let (document, format, dialect) =
            read.unwrap_or_else(|reason| (unread(source, reason), UNKNOWN_FORMAT, Dialect::Smtlib));
        let origin = Origin { dialect, ..Origin::new(source.clone(), format, imports) };
        self.theory(Arc::new(origin), document, &context, start)
    }

    /// Reads the text of one formula. The result declares all that `theory` does, and has that
    /// formula as its only conjecture.
    pub fn read_conjecture(&self, theory: &Theory, source: &Source) -> Result<Theory, Diagnostic> {
        let (start, context) = (Instant::now(), self.context(self.options.timeout()));
        let mut document = Document { scope: theory.scope.clone(), ..Document::default() };
        let document = supervised(source, &context, move |text, context| {
            document.add_conjecture(text, context).map(|()| document)
        });
        let document = document?.unwrap_or_else(|reason| unread(source, reason));
        Ok(self.theory(theory.origin.clone(), document, &context, start)?.stated_by(source))
    }

    /// Also goes over the options, so that a bad one is reported before any search.
    pub(super) fn theory(
        &self,
        origin: Arc<Origin>,
        mut document: Document,
        context: &Context,
        start: Instant,
    ) -> Result<Theory, Diagnostic> {
        let (flags, budget) = (&self.options.subjects, &context.budget);
        for goal in &document.goals {
            let (options, _) = self.prepare(goal, &origin)?;
            let problem: Vec<_> = goal.problem.iter().collect();
            let written = options.subjects[flags.len()..].iter();
            document.warnings.extend(written.filter_map(|it| it.warning(&problem, budget)));
        }
        let problems: Vec<_> = document.goals.iter().flat_map(|goal| &goal.problem).collect();
        document.warnings.extend(flags.iter().filter_map(|it| it.warning(&problems, budget)));
        let is_read = origin.format != UNKNOWN_FORMAT;
        document.warnings.extend(self.options.for_other_inputs(origin.format).filter(|_| is_read));
        Ok(Theory::new(origin, document, start.elapsed()))
    }
}

/// Tells of two quoted names that look like one, in a warning or with the error.
fn with_lookalikes(
    source: &Source,
    read: Result<Document, Diagnostic>,
) -> Result<Document, Diagnostic> {
    const HOW: &str = "has a decomposed letter or an invisible character";
    let Some((odd, plain)) = lookalikes(source) else { return read };
    let message = format!("this `{}` {HOW}, so it is another name", source.at(plain).text());
    let mut document = read.map_err(|error| error.with_note(source.at(odd), &message))?;
    document.warnings.push(source.warning(odd, message).with_note(source.at(plain), "than this"));
    Ok(document)
}

/// What `read` gives, or the limit or the panic that ended it, which is no fault of the input.
pub(super) fn supervised<T: Send + 'static>(
    source: &Source,
    context: &Context,
    read: impl FnOnce(&Source, &Context) -> Result<T, Diagnostic> + Send + 'static,
) -> Result<Result<T, Reason>, Diagnostic> {
    let (text, own) = (source.clone(), context.clone());
    Ok(match supervise_strictly("the reader", &context.budget, move || read(&text, &own)) {
        Ok(Ok(read)) => Ok(read),
        Ok(Err(error)) => Err(error.stop().ok_or(error)?.into()),
        Err(reason) => Err(reason),
    })
}

/// The document whose one goal says why the input was not read.
pub(super) fn unread(source: &Source, mut reason: Reason) -> Document {
    reason.message += " while reading the input";
    Document::new(vec![Goal::new("input", source.at(0..0), Err(reason))])
}
