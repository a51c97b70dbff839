//! What a job leaves, as a zip file.

use std::io::{self, Cursor, Write};

use cavil_actors::hosting::regular;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::data::JobFolder;
use crate::protocol::{Event, JobState};

/// A run has its log and its folder, as CoVeriTeam's service gives them. A check has its results
/// and its witness. Links that a tool made are left out.
pub fn pack(job: &JobState, folder: &JobFolder, is_run: bool) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8]| -> io::Result<()> {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(content)
    };
    let (made, prefix) = if is_run {
        add("LOG", log(job).as_bytes())?;
        (folder.run(), format!("{}/", job.id))
    } else {
        let lines: String = job.results().map(|result| result.to_string() + "\n").collect();
        add("results.jsonl", lines.as_bytes())?;
        (folder.output(), String::new())
    };
    for path in if made.is_dir() { regular(&made)? } else { Vec::new() } {
        let content = String::from_utf8(std::fs::read(made.join(&path))?);
        let content = content.map_or_else(|it| it.into_bytes(), |it| folder.disguise(&it).into());
        add(&format!("{prefix}{}", path.display()), &content)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// What `cavil run` prints on both of its streams.
fn log(job: &JobState) -> String {
    let lines = job.events.iter().filter_map(|event| match event {
        Event::Printed { text } | Event::Note { text } => Some(text),
        Event::Diagnostic { diagnostic } => Some(&diagnostic.rendered),
        Event::Result { .. } | Event::Trace { .. } => None,
    });
    lines.chain(&job.message).flat_map(|line| [line, "\n"]).collect()
}
