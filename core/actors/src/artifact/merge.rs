//! How the built-in artifacts are merged. Merging in what is already there changes nothing, so a
//! loop that accumulates comes to rest.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Artifact, ArtifactType};
use crate::{Failure, Step, files};

type Merged = Result<Artifact, Failure>;

/// The lines of both, each once.
pub(super) fn lines(ty: ArtifactType, both: [&Artifact; 2], step: &Step) -> Merged {
    let texts = texts(both)?;
    let lines: IndexSet<&str> = texts.iter().flat_map(|text| text.lines()).collect();
    let lines = lines.into_iter().filter(|line| !line.trim().is_empty());
    step.keep(ty, "joined.txt", lines.flat_map(|line| [line, "\n"]).collect::<String>())
}

/// Predicate maps have declarations, then each location's name above its assertions.
pub(super) fn sections(ty: ArtifactType, both: [&Artifact; 2], step: &Step) -> Merged {
    let texts = texts(both)?;
    let mut sections: IndexMap<&str, IndexSet<&str>> = IndexMap::from([("", IndexSet::new())]);
    for text in &texts {
        let mut location = "";
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with('(') {
                sections.entry(location).or_default().insert(line);
            } else {
                location = line;
            }
        }
    }
    let sections = sections.into_iter().map(|(location, lines)| {
        let lines = [location].into_iter().filter(|it| !it.is_empty()).chain(lines);
        lines.flat_map(|line| [line, "\n"]).collect::<String>()
    });
    step.keep(ty, "predmap.txt", sections.collect::<Vec<_>>().join("\n"))
}

/// The files of both suites, with the first one's metadata. Tests that share a name are renamed.
pub(super) fn folders(ty: ArtifactType, both: [&Artifact; 2], step: &Step) -> Merged {
    let joined = step.new_path("test-suite")?;
    std::fs::create_dir(&joined)?;
    let mut seen = IndexSet::new();
    for suite in both {
        let folder = suite.path().filter(|path| path.is_dir());
        let folder = folder.ok_or_else(|| Failure::error("a test suite must be a folder"))?;
        for name in files::regular(folder)? {
            step.budget().check()?;
            let mut target = joined.join(&name);
            let is_metadata = name == Path::new("metadata.xml");
            if !seen.insert(std::fs::read(folder.join(&name))?) || is_metadata && target.exists() {
                continue;
            }
            for number in 2.. {
                if !target.exists() {
                    break;
                }
                target.set_file_name(format!(
                    "{number}-{}",
                    name.file_name().unwrap_or_default().display()
                ));
            }
            std::fs::create_dir_all(target.parent().unwrap_or(&joined))?;
            std::fs::copy(folder.join(&name), target)
                .inspect_err(|_| _ = std::fs::remove_dir_all(&joined))?;
        }
    }
    Ok(Artifact::from_path(ty, joined)?)
}

/// Cavil's witnesses about one problem have, for each conjecture, the claim that says the most.
pub(super) fn witnesses(ty: ArtifactType, both: [&Artifact; 2], step: &Step) -> Merged {
    let split = |text: String| {
        let mut witness: Value = serde_json::from_str(&text).ok()?;
        let claims = std::mem::take(witness.get_mut("claims")?.as_array_mut()?);
        Some((witness, claims))
    };
    let [Some((mut joined, first)), Some((other, second))] = texts(both)?.map(split) else {
        return Err(Failure::error("only witnesses in Cavil's own format can be joined"));
    };
    if ["/format", "/problem/sha256", "/problem/with"]
        .iter()
        .any(|key| joined.pointer(key) != other.pointer(key))
    {
        return Err(Failure::error("the witnesses are for different problems"));
    }
    let strength = |claim: &Value| {
        ["potential", "proved", "counterexample"].iter().position(|it| claim["outcome"] == *it)
    };
    // Conjectures of the same name are told apart by their order.
    let mut claims: IndexMap<(String, usize), Value> = IndexMap::new();
    for own in [first, second] {
        let mut namesakes: IndexMap<String, usize> = IndexMap::new();
        for claim in own {
            let name = claim["conjecture"].to_string();
            let number = *namesakes.entry(name.clone()).and_modify(|it| *it += 1).or_default();
            let kept = claims.entry((name, number)).or_default();
            if kept.is_null() || strength(&claim) > strength(kept) {
                *kept = claim;
            }
        }
    }
    joined["claims"] = claims.into_values().collect();
    step.keep(ty, "witness.json", format!("{joined:#}\n"))
}

fn texts(both: [&Artifact; 2]) -> std::io::Result<[String; 2]> {
    let [first, second] = both.map(|it| it.read().map(|it| String::from_utf8_lossy(&it).into()));
    Ok([first?, second?])
}
