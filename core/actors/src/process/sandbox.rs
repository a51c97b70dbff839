//! Isolation with bubblewrap.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cavil_sat::Budget;
use indexmap::IndexSet;

use super::{Limits, find_program, helper};
use crate::Diagnostic;

/// Where users' files and the sockets of services are.
const HIDDEN: [&str; 5] = ["/home", "/root", "/run", "/sys", "/var/tmp"];
/// All that a guest's tool sees of the root. Its input may make it read any file, as z3's `include` does.
const SYSTEM: [&str; 11] =
    ["usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32", "nix", "gnu", "dev", "proc"];
/// How the names in `/etc` start that programs need in order to start.
const SETTINGS: [&str; 3] = ["alternatives", "ld.so.", "java"];
/// The folders that are the tool's own scratch space.
const SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LANG", "LC_ALL", "JAVA_HOME", "LD_LIBRARY_PATH"];
const FLAGS: &str = "--unshare-all --die-with-parent --new-session --as-pid-1 --cap-drop ALL \
    --ro-bind / / --dev /dev --proc /proc";
/// The first process, which reaps orphans and leaves the tool an ordinary one that signals can end.
/// With it as process 1, bubblewrap waits until all others are gone. The words reach it as
/// arguments, so none is ever parsed.
const SHELL: [&str; 4] = ["/bin/sh", "-c", r#"ulimit -c 0; "$@" </dev/null; exit $?"#, "sh"];
/// Without bubblewrap, a child of that shell kills the group when the runner's pipe is closed.
const UNTIL_THE_RUNNER_ENDS: &str =
    "exec 3<&0; (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&-";

/// A bubblewrap that works.
#[derive(Clone, Debug)]
pub(crate) struct Sandbox {
    program: PathBuf,
    hidden: Vec<PathBuf>,
    /// What every tool sees of the hidden folders.
    shown: Vec<PathBuf>,
}

/// A command, and the places that it may use. All paths are absolute, and the same inside.
pub(crate) struct Cell<'a> {
    pub words: &'a [OsString],
    pub environment: &'a [(String, String)],
    pub work: &'a Path,
    pub scratch: &'a Path,
    /// Files and folders that stay in sight, read-only, even inside a hidden folder.
    pub readable: &'a [PathBuf],
}

impl Sandbox {
    pub fn find() -> Result<Self, Diagnostic> {
        Self::hiding(Vec::new(), Vec::new()).map_err(|error| {
            error.with_help(
                "install bubblewrap and allow user namespaces, or pass `--no-isolation` to run \
                 tools with all your rights",
            )
        })
    }

    /// One that shows only the system's programs, and never the folder `private`.
    pub fn for_guests(private: &Path) -> Result<Self, Diagnostic> {
        let entries = |folder: &str, is_wanted: fn(&str) -> bool| {
            let entries = Path::new(folder).read_dir().into_iter().flatten().flatten();
            let wanted = entries.filter(move |it| is_wanted(&it.file_name().to_string_lossy()));
            wanted.map(|entry| entry.path())
        };
        let hidden = entries("/", |name| !SYSTEM.contains(&name)).filter(|it| !it.is_symlink());
        let shown = entries("/etc", |name| SETTINGS.iter().any(|start| name.starts_with(start)));
        Self::hiding(hidden.chain([private.into()]).collect(), shown.collect()).map_err(|error| {
            error.with_help("the service's machine needs bubblewrap, and user namespaces")
        })
    }

    fn hiding(more: Vec<PathBuf>, shown: Vec<PathBuf>) -> Result<Self, Diagnostic> {
        let unavailable =
            |why: &str| Diagnostic::error(format!("tools cannot be isolated here: {why}"));
        let program =
            find_program("bwrap").ok_or_else(|| unavailable("`bwrap` is not on the PATH"))?;
        let home = std::env::home_dir().filter(|home| home.parent().is_some() && !is_system(home));
        let hidden = HIDDEN.iter().map(PathBuf::from).chain(home).chain(more);
        let mut hidden: Vec<PathBuf> = hidden.filter_map(|it| it.canonicalize().ok()).collect();
        hidden.sort();
        hidden.dedup_by(|inner, outer| inner.starts_with(outer));
        hidden.retain(|folder| folder.is_dir() && !folder.starts_with(SCRATCH[0]));
        let sandbox = Self { program, hidden, shown };
        let mut trial = sandbox.start();
        trial.arg("--").args(SHELL).arg(":");
        let limits = Limits { cpu: Duration::from_secs(10), ..Limits::default() };
        match helper(trial, &limits, &Budget::unlimited()) {
            Ok((0, _)) => Ok(sandbox),
            Ok((_, output)) => Err(unavailable(&output)),
            Err(failure) => Err(unavailable(&failure.message)),
        }
    }

    fn start(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(FLAGS.split_whitespace());
        self.hidden.iter().for_each(|folder| _ = command.arg("--tmpfs").arg(folder));
        command
    }

    /// The command that runs `cell` inside.
    fn enclose(&self, cell: &Cell) -> Command {
        let mut command = self.start();
        SCRATCH.iter().for_each(|inside| _ = command.arg("--bind").arg(cell.scratch).arg(inside));
        for path in self.to_reveal(&[cell.readable, &self.shown].concat()) {
            command.arg("--ro-bind").arg(&path).arg(&path);
        }
        command.arg("--bind").arg(cell.work).arg(cell.work).arg("--chdir").arg(cell.work);
        // What is written to a folder in memory would count against no limit.
        for folder in self.hidden.iter().map(|it| &**it).chain([Path::new("/dev")]) {
            command.arg("--remount-ro").arg(folder);
        }
        command.arg("--").args(SHELL);
        command
    }

    /// Those of the paths, and of what they link to, that are inside a hidden folder. Such a folder
    /// itself is never revealed.
    fn to_reveal(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let covers = || self.hidden.iter().map(|it| &**it).chain(SCRATCH.map(Path::new));
        let home = std::env::home_dir();
        let is_covered = |path: &PathBuf| {
            covers().any(|cover| path.starts_with(cover) && path != cover)
                && Some(path) != home.as_ref()
        };
        let real = paths.iter().filter_map(|path| Some([path.clone(), path.canonicalize().ok()?]));
        let mut found: Vec<PathBuf> =
            real.flatten().filter(is_covered).collect::<IndexSet<_>>().into_iter().collect();
        found.sort();
        found.dedup_by(|inner, outer| inner.starts_with(outer));
        found
    }
}

/// Service accounts have homes such as `/usr/sbin` or `/bin`, without which nothing would run.
fn is_system(folder: &Path) -> bool {
    ["/usr", "/bin", "/sbin", "/dev", "/proc"].iter().any(|system| folder.starts_with(system))
}

impl Cell<'_> {
    /// The command that runs these words, isolated or not, with few of the user's variables.
    pub fn command(&self, sandbox: Option<&Sandbox>) -> Command {
        let mut command = sandbox.map_or_else(|| Command::new(SHELL[0]), |it| it.enclose(self));
        if sandbox.is_none() {
            let script = format!("{UNTIL_THE_RUNNER_ENDS}; {}", SHELL[2]);
            command.args([SHELL[1], &script, SHELL[3]]).current_dir(self.work);
        }
        let kept = KEPT_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let scratch = if sandbox.is_some() { Path::new(SCRATCH[0]) } else { self.scratch };
        command.env_clear().envs(kept).env("HOME", scratch).env("TMPDIR", scratch);
        if !self.environment.is_empty() {
            // Set by a program inside, so that a variable such as LD_PRELOAD cannot reach bubblewrap.
            let settings = self.environment.iter().map(|(name, value)| format!("{name}={value}"));
            command.args(["/usr/bin/env", "--"]).args(settings).args([
                "/bin/sh",
                "-c",
                r#"exec "$@""#,
                "sh",
            ]);
        }
        command.args(self.words);
        command
    }
}
