//! A job that runs a `.cvt` program.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cavil::actors::{self, Trace};
use cavil::internal::status::Status;
use cavil::{Diagnostic, Options};
use cavil_actors::hosting::read_program;

use super::{Message, Worker, announce, guest_runner, tell};
use crate::protocol::{Event, Extra, Progress, Run};

/// Of the actors after this many, only each so-manieth is told as progress.
const TOLD_ACTORS: usize = 100;

impl Worker {
    pub(super) fn run(&self, run: &Run) -> Result<Status, Diagnostic> {
        self.unpack(&run.files, &run.folder().map_err(Diagnostic::error)?)?;
        let program = read_program(&self.enclosure().resolve(Path::new(""), &run.program)?)?;
        let (checker, order) = (self.checker(Options::default()), &self.order);
        let mut runner = guest_runner(&checker, &order.actors, &order.data, self.folder.files())?
            .without_cache_update()
            .with_folder(self.folder.output())
            .with_timeout(run.timeout().map_err(Diagnostic::error)?)
            .with_listener(listener());
        if let Some(rounds) = run.max_rounds {
            runner = runner.with_round_limit(rounds);
        }
        let traces = runner.run_program(&program, &run.inputs())?;
        for trace in &traces {
            let html = self.wants(Extra::Html).then(|| cavil::internal::trace_html(trace));
            announce(Event::Trace { text: trace.to_string(), html });
        }
        let is_faulty = traces.iter().any(Trace::has_internal_error);
        Ok(if is_faulty { Status::Internal } else { Status::Success })
    }
}

fn listener() -> impl Fn(actors::Event) {
    let ended = AtomicUsize::new(0);
    move |event| match event {
        actors::Event::Printed(text) => announce(Event::Printed { text: text.into() }),
        actors::Event::Warning(warning) => announce(warning.into()),
        actors::Event::Started(actor) if actor.parts().is_empty() => {
            let (subject, done) = (actor.name().into(), ended.load(Relaxed));
            if done < TOLD_ACTORS || done.is_multiple_of(TOLD_ACTORS) {
                let (total, seconds, detail) = Default::default();
                tell(&Message::Progress(Progress {
                    subject,
                    done,
                    total,
                    scopes: None,
                    seconds,
                    detail,
                }));
            }
        }
        actors::Event::Ended(trace) => {
            ended.fetch_add(trace.composition.parts().is_empty().into(), Relaxed);
            trace.remarks().into_iter().for_each(|text| announce(Event::Note { text }));
        }
        _ => {}
    }
}
