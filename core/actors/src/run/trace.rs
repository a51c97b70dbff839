//! What happened in a run, and the file that says so.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Artifact, ArtifactType, Artifacts, Composition, Failure, Verdict};

const FORMAT: u32 = 1;

/// One run of an actor or a composition. It displays as a tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// What ran.
    pub composition: Composition,
    /// What it was given.
    pub inputs: Artifacts,
    /// What it gave.
    pub outputs: Artifacts,
    /// Why it has no result.
    pub failure: Option<Failure>,
    /// What it said about its result, such as why a witness is refuted or which part won.
    pub notes: Vec<String>,
    /// When it started, from the start of the run.
    pub start: Duration,
    /// How long it took.
    pub wall: Duration,
    /// The processor time of a tool's processes.
    pub cpu: Option<Duration>,
    /// The most bytes that a tool's processes were seen to hold.
    pub memory: Option<u64>,
    /// The status with which a tool ended by itself.
    pub exit_code: Option<i32>,
    /// Where its log and its files are.
    pub folder: Option<PathBuf>,
    /// The parts that ran, in order: a branch, each round of a loop, every member of a portfolio.
    pub parts: Vec<Trace>,
}

impl Trace {
    /// What a user should hear when this ends.
    #[doc(hidden)]
    pub fn remarks(&self) -> Vec<String> {
        // One that was stopped, as by the winner of a portfolio, has nothing to say.
        if self.failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Unknown) {
            return Vec::new();
        }
        let notes = self.notes.iter().filter(|_| self.composition.parts().is_empty()).cloned();
        let all = notes.chain(self.failure.iter().map(Failure::to_string));
        all.map(|text| format!("{}: {text}", self.composition.name())).collect()
    }

    /// Whether a fault of an actor's own code ended this or a part of it.
    #[doc(hidden)]
    pub fn has_internal_error(&self) -> bool {
        self.failure.as_ref().is_some_and(|it| it.is_internal)
            || self.parts.iter().any(|part| cavil_sat::deep(|| part.has_internal_error()))
    }

    /// Writes `trace.json` piece by piece, so that a long trace is never held as a whole document.
    pub(super) fn write_all(traces: &[Self], run: &Path, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{\"format\":{FORMAT},\"executions\":")?;
        Self::write_list(traces, run, out)?;
        writeln!(out, "}}")
    }

    fn write_list(traces: &[Self], run: &Path, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"[")?;
        for (at, trace) in traces.iter().enumerate() {
            let fields = trace.fields(run).to_string();
            let open = fields.strip_suffix('}').unwrap_or(&fields);
            write!(out, "{}\n{open},\"parts\":", if at == 0 { "" } else { "," })?;
            cavil_sat::deep(|| Self::write_list(&trace.parts, run, out))?;
            out.write_all(b"}")?;
        }
        out.write_all(b"]")
    }

    /// Paths inside the run's folder are relative to it, so that the folder can be moved.
    fn fields(&self, run: &Path) -> Value {
        let path = |path: &Path| path.strip_prefix(run).unwrap_or(path).display().to_string();
        let artifact = |it: &Artifact| match (it.text(), it.paths()) {
            (Some(text), _) => json!({"type": it.ty().name(), "text": text}),
            (None, []) => json!({"type": it.ty().name()}),
            (None, [one]) => json!({"type": it.ty().name(), "path": path(one)}),
            (None, all) => {
                json!({"type": it.ty().name(), "paths": all.iter().map(|it| path(it)).collect::<Value>()})
            }
        };
        let ports =
            |all: &Artifacts| all.iter().map(|it| (it.0, artifact(it.1))).collect::<Value>();
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let failure = |it: &Failure| json!({"verdict": it.verdict.as_str(), "message": it.message});
        json!({
            "actor": self.composition.name(),
            "type": self.composition.actor_type().name(),
            "condition": self.composition.condition(),
            "inputs": ports(&self.inputs),
            "outputs": ports(&self.outputs),
            "failure": self.failure.as_ref().map(failure),
            "notes": self.notes,
            "start": seconds(self.start),
            "seconds": seconds(self.wall),
            "cpu_seconds": self.cpu.map(seconds),
            "memory_bytes": self.memory,
            "exit_code": self.exit_code,
            "folder": self.folder.as_deref().map(path),
        })
    }
}

/// A tree of what ran, with its verdicts and times.
impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pending = vec![(self, 0)];
        while let Some((trace, depth)) = pending.pop() {
            let indent =
                if depth == 0 { String::new() } else { format!("\n{}", "  ".repeat(depth)) };
            let verdicts = trace.outputs.iter().filter(|it| it.1.ty().is_a(ArtifactType::VERDICT));
            let mut facts: Vec<String> =
                verdicts.map(|(port, it)| format!("{port} {it}")).collect();
            facts.extend(trace.failure.iter().map(|failure| failure.message.clone()));
            facts.extend(
                trace.notes.iter().filter(|_| !trace.composition.parts().is_empty()).cloned(),
            );
            facts.push(format!("{:.3} s", trace.wall.as_secs_f64()));
            facts.extend(trace.memory.map(|bytes| format!("{:.0} MB", bytes as f64 / 1e6)));
            write!(f, "{indent}{}: {}", trace.composition.title(), facts.join(", "))?;
            pending.extend(trace.parts.iter().rev().map(|part| (part, depth + 1)));
        }
        Ok(())
    }
}
