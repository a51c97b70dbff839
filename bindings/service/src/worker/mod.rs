//! The process of one job. It finds its order in its working directory, and prints a line of JSON
//! for each thing that it has to tell.

mod check;
mod run;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cavil::actors::Runner;
use cavil::internal::status::Status;
use cavil::plugin::Loader;
use cavil::{Checker, Diagnostic, Options, Source};
use cavil_actors::hosting::{self, Enclosure};
use serde::{Deserialize, Serialize};

use crate::Registration;
use crate::data::{Data, JobFolder};
use crate::protocol::{Event, Extra, Progress, Submission, Uploads};

/// What the service asks of a worker.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub submission: Submission,
    pub memory: u64,
    pub cache_size: u64,
    pub actors: Vec<Registration>,
    pub data: Data,
    pub keeps_witness: bool,
}

/// What a worker tells the service.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Event(Box<Event>),
    Progress(Progress),
    /// For the operator.
    Warning(String),
    /// The exit status of the same work on the command line.
    End(u8),
}

struct Worker {
    order: Order,
    folder: JobFolder,
}

/// Finds imports in the job's folder alone.
struct Enclosed(Enclosure);

/// Does the job whose folder is the working directory. The error is about the folder itself.
pub fn work() -> io::Result<()> {
    std::thread::Builder::new().spawn(end_with_the_service)?;
    let folder = JobFolder(std::env::current_dir()?);
    let order = serde_json::from_slice(&std::fs::read(folder.order())?)?;
    let worker = Worker { order, folder };
    let status = match &worker.order.submission {
        Submission { check: Some(check), .. } => worker.check(check),
        Submission { run: Some(run), .. } => worker.run(run),
        _ => return Err(io::Error::other("the order has no work")),
    };
    tell(&Message::End(status.unwrap_or_else(|error| refuse(&error)).code()));
    Ok(())
}

/// A runner for programs that may read only `root`, with the operator's actors.
pub fn guest_runner(
    checker: &Checker,
    actors: &[Registration],
    data: &Data,
    root: PathBuf,
) -> Result<Runner, Diagnostic> {
    let mut runner = checker.runner().with_cache(data.archives());
    for actor in actors {
        hosting::register(&mut runner, &actor.ty, &actor.definition)?;
    }
    Ok(hosting::for_guest(runner, Enclosure { root, private: data.0.clone() }))
}

impl Worker {
    fn wants(&self, extra: Extra) -> bool {
        self.order.submission.with.contains(&extra)
    }

    /// Writes the uploads, and goes to the folder `here` among them.
    fn unpack(&self, uploads: &Uploads, here: &Path) -> Result<(), Diagnostic> {
        for (path, content) in uploads.decoded().map_err(Diagnostic::error)? {
            self.write(&path, &content)?;
        }
        let folder = self.folder.files().join(here);
        let entered =
            std::fs::create_dir_all(&folder).and_then(|()| std::env::set_current_dir(folder));
        entered.map_err(|error| unwritable(here, &error))
    }

    fn write(&self, name: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        let path = self.folder.files().join(name);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| std::fs::write(path, content)).map_err(|error| unwritable(name, &error))
    }

    fn enclosure(&self) -> Enclosure {
        Enclosure { root: self.folder.files(), private: self.order.data.0.clone() }
    }

    fn checker(&self, options: Options) -> Checker {
        let options = cavil::internal::capped(options, self.order.memory);
        Checker::new(options).with_loader(Enclosed(self.enclosure()))
    }
}

impl Loader for Enclosed {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        Source::from_file(
            &self.0.resolve(from.folder().unwrap_or(Path::new("")), path)?,
            size_limit,
        )
    }
}

fn unwritable(name: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot put `{}` in the job's folder: {error}", name.display()))
}

fn refuse(error: &Diagnostic) -> Status {
    announce(error.into());
    Status::BadInput
}

fn announce(event: Event) {
    tell(&Message::Event(Box::new(event)));
}

fn tell(message: &Message) {
    let line = serde_json::to_string(message).unwrap_or_default() + "\n";
    let _ = io::stdout().lock().write_all(line.as_bytes());
}

/// The service never writes to a worker's input, so that ends only when the service does.
#[allow(unsafe_code)]
fn end_with_the_service() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    // SAFETY: `killpg` touches no memory. The worker leads a group of its own, with its provers.
    #[cfg(unix)]
    unsafe {
        libc::killpg(std::process::id() as libc::pid_t, libc::SIGKILL)
    };
    std::process::exit(Status::Interrupted.code().into());
}
