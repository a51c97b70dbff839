//! `cavil run --remote`.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use cavil::internal::hosting;
use cavil::internal::remote::{Client, Ending, Job, Update};
use cavil::{Checker, Diagnostic, Source};
use serde_json::{Value, json};
use zip::ZipArchive;

use super::{Arguments, parcel, say};
use crate::console;
use crate::status::Status;

/// Shows what a job tells, as if it ran here.
struct Relay<'a> {
    arguments: &'a Arguments,
    /// What the service calls the run's folder.
    remote_folder: String,
    /// Made when it is first needed, since a program that runs nothing has none.
    folder: Option<PathBuf>,
    /// How often the program has printed, and how much of that a restart will repeat.
    printed: usize,
    repeated: usize,
}

pub fn run(
    url: &str,
    checker: &Checker,
    program: &Source,
    inputs: &[(String, String)],
    arguments: &Arguments,
) -> Result<Status, Diagnostic> {
    let client = Client::new(url)?;
    let request = request(checker, program, inputs, arguments)?;
    let mut job = client.submit(&request, &checker.interrupter())?;
    let remote_folder = format!("cvt-output/{}", job.id());
    let mut relay = Relay { arguments, remote_folder, folder: None, printed: 0, repeated: 0 };
    let ending = loop {
        match job.follow()? {
            Update::Event(event) => relay.show(&event)?,
            Update::Progress(progress) if console::is_screen(&io::stderr()) => {
                console::progress(&format!("running {}", text(&progress["subject"])));
            }
            Update::Progress(_) => {}
            Update::Restarted => relay.repeated = relay.printed,
            Update::Ended(ending) => break ending,
        }
    };
    console::clear_progress();
    if checker.interrupter().is_interrupted() {
        return Ok(Status::Interrupted);
    }
    relay.unpack(&job, &client)?;
    match ending {
        Ending::Done(code) => Ok(Status::from_code(code)),
        Ending::Failed(error) => Err(error),
        Ending::Cancelled => Err(client.error("cancelled the job")),
    }
}

/// The program is checked here, so that its errors are those of a local run.
fn request(
    checker: &Checker,
    program: &Source,
    inputs: &[(String, String)],
    arguments: &Arguments,
) -> Result<Value, Diagnostic> {
    let mut files = parcel::gather(checker, &hosting::survey(checker.runner(), program, inputs)?)?;
    files.insert(parcel::name(&arguments.program), program.text().as_bytes().to_vec().into());
    let mut lists = BTreeMap::<&str, Vec<&str>>::new();
    inputs.iter().for_each(|(name, value)| lists.entry(name).or_default().push(value));
    Ok(json!({"run": {
        "program": program.name(),
        "files": files,
        "working_directory": parcel::name(Path::new("")),
        "inputs": lists,
        "timeout": arguments.timeout.map(|time| time.as_secs_f64()),
        "max_rounds": arguments.max_rounds,
    }}))
}

impl Relay<'_> {
    fn show(&mut self, event: &Value) -> Result<(), Diagnostic> {
        match text(&event["event"]) {
            "printed" if self.repeated > 0 => self.repeated -= 1,
            "printed" => {
                console::result(&self.localised(&event["text"])?);
                self.printed += 1;
            }
            "note" => say(&self.localised(&event["text"])?),
            "trace" if self.arguments.verbose => say(&self.localised(&event["text"])?),
            "diagnostic" => say(&self.localised(&event["diagnostic"]["rendered"])?),
            _ => {}
        }
        Ok(())
    }

    fn localised(&mut self, remote: &Value) -> Result<String, Diagnostic> {
        if !text(remote).contains(&self.remote_folder) {
            return Ok(text(remote).into());
        }
        let folder = hosting::shown(&self.folder()?);
        Ok(text(remote).replace(&self.remote_folder, &folder))
    }

    fn folder(&mut self) -> Result<PathBuf, Diagnostic> {
        let new = || hosting::new_folder(&self.arguments.output_dir);
        let folder = self.folder.take().map_or_else(new, Ok)?;
        Ok(self.folder.insert(folder).clone())
    }

    /// Writes the files of the service's run folder to ours, and nowhere else.
    fn unpack(&mut self, job: &Job, client: &Client) -> Result<(), Diagnostic> {
        let damaged = |error| client.error(&format!("sent artifacts that cannot be read: {error}"));
        let mut zip = ZipArchive::new(Cursor::new(job.artifacts()?)).map_err(damaged)?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(damaged)?;
            let name = hosting::normalised(Path::new(&*entry.name().map_err(damaged)?));
            let Some(inner) = name.as_ref().and_then(|it| it.strip_prefix(job.id()).ok()) else {
                continue;
            };
            let path = self.folder()?.join(inner);
            let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let written =
                made.and_then(|()| io::copy(&mut entry, &mut std::fs::File::create(&path)?));
            written.map_err(|error| {
                let _ = std::fs::remove_file(&path);
                Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
            })?;
        }
        Ok(())
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
