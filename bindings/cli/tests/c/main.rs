//! C programs through the command: checks, tests, witnesses and pipelines.

#![cfg(unix)]

mod checking;
#[path = "../common/mod.rs"]
mod common;
mod pipelines;
mod testing;
mod witnesses;

use std::process::{Command, Output};

use common::{Folder, root};

/// A folder with the examples, and these files.
fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    for entry in root().join("examples/c").read_dir().unwrap().flatten() {
        std::fs::copy(entry.path(), folder.0.join(entry.file_name())).unwrap();
    }
    folder
}

fn shell(folder: &Folder, script: &str) -> Output {
    Command::new("sh").args(["-c", script]).current_dir(&folder.0).output().unwrap()
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.0.join(name)).unwrap()
}
