//! `.cvt` programs. An input is a program, and then the YAML of `tool.yml`. Nothing is installed or
//! run, and every path leads into a folder of the target's own.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use cavil::Checker;
use cavil::internal::within;
use cavil_actors::{ActorType, Policy, Tool, hosting};
use cavil_formats::Source;
use cavil_sat::Budget;

use super::{accepted, joined, marked, render, source, split};
use crate::Target;

pub const CVT: Target = Target {
    name: "cvt",
    read,
    seeds_from,
    sources: &["core/actors/src/[acey]*/*", "bindings/rust/src/options/table.rs"],
};

const PROGRAM: &str = r#"pipeline = ActorFactory.create(ProgramVerifier, "tool.yml");
theory = ArtifactFactory.create(Program, problem);
result = execute(pipeline, {'program': theory, 'spec': ArtifactFactory.create(Specification)});
"#;
const HEADER: &str = "format_version: \"1.2\"\nactor_name: tool\n";
const COMMAND: &str = "command: [tool]\nverdicts: [{verdict: \"true\", pattern: \"^T\"}]\n";

/// The working directory, where a program's paths are looked for first.
static FOLDER: LazyLock<Mutex<PathBuf>> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("cavil-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("base.yml"), [HEADER, COMMAND].concat()).unwrap();
    std::fs::write(folder.join("problem.cav"), "").unwrap();
    std::env::set_current_dir(&folder).unwrap();
    folder.into()
});

fn seeds_from(text: &str) -> Vec<String> {
    let keys = ["actor_name:", "command:", "archives:", "limits:", "options:", "allowed_l"];
    if let [definition] = &marked(text, &keys)[..] {
        let starts = ["", HEADER, "imports: !include base.yml\n"];
        return starts.map(|start| joined(PROGRAM, &[start, definition].concat())).into();
    }
    let calls =
        ["Factory.", "execute(", "print(", "SEQUENCE(", "PARALLEL", "REPEAT(", "ITE(", "({'"];
    let programs = marked(text, &calls).into_iter().map(|it| match it.contains(';') {
        true => [PROGRAM, &it].concat(),
        false => format!("{PROGRAM}print({it});"),
    });
    programs.map(|program| joined(&program, &[HEADER, COMMAND].concat())).collect()
}

fn read(input: &[u8], budget: &Budget) -> bool {
    let (folder, (program, definition)) =
        (FOLDER.lock().unwrap_or_else(|it| it.into_inner()), split(input));
    let texts = [program, definition].map(|bytes| Some(confined(source("main", bytes)?.text())));
    let [Some(program), Some(definition)] = texts else { return false };
    std::fs::write(folder.join("tool.yml"), &definition).unwrap();
    if definition.contains("allowed_l") {
        accepted(Policy::read("tool.yml"));
    }
    let types = ["ProgramVerifier", "ProgramValidator", "ProgramTester", "AlgorithmSelector"];
    let ty = ActorType::named(types[definition.len() % types.len()]).unwrap();
    let tool = accepted(Tool::read(ty, "tool.yml".as_ref(), None));
    tool.iter().flat_map(Tool::warnings).for_each(render);
    let (runner, program) =
        (within(Checker::default(), budget).runner(), Source::new("main", program));
    accepted(hosting::survey(runner, &program, &[("problem".into(), "problem.cav".into())]))
        .is_some()
}

/// The text without `..`, a slash that could start a path, or an escape that could spell either.
fn confined(text: &str) -> String {
    let mut safe = String::new();
    for line in text.split_inclusive('\n') {
        let line = if line.trim_start().starts_with("//") { "\n" } else { line };
        for character in line.chars() {
            let is_unsafe = match character {
                _ if safe.ends_with('\\') => "xuU/.\n".contains(character),
                '.' => safe.ends_with('.'),
                '/' => {
                    let url = ["http:", "https:", "http:/", "https:/"];
                    !safe.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '.')
                        && !url.iter().any(|start| safe.ends_with(start))
                }
                _ => false,
            };
            safe.push(if is_unsafe { '_' } else { character });
        }
    }
    safe
}
