//! Actor definitions in CoVeriTeam's YAML format, and what Cavil adds to it.

use std::path::{Path, PathBuf};

use glob::Pattern;

use super::answer::Rule;
use super::template::Template;
use crate::access::Access;
use crate::archive::{Origin, Resource, is_sha256};
use crate::process::{Limits, parse_size, parse_time};
use crate::yaml::{self, Node};
use crate::{ActorType, ArtifactType, Diagnostic, Location, Source, listed};

const VERSION: &str = "1.2";
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "format_version", "actor_name", "imports", "archives", "options", "resourcelimits",
    "spdx_license_identifier", "toolinfo_module", "command", "verdicts", "outputs", "environment",
    "readable",
];
const ARCHIVE_KEYS: &[&str] = &[
    "version",
    "location",
    "doi",
    "sha256",
    "spdx_license_identifier",
    "options",
    "resourcelimits",
];
#[rustfmt::skip]
const LIMIT_KEYS: &[&str] = &[
    "timelimit", "walltimelimit", "hardtimelimit", "memlimit", "outputlimit", "disklimit",
    "processlimit", "cpuCores",
];
pub(super) const TIME: &str = "a time such as `90 s` or `2 min`";
pub(super) const SIZE: &str = "a size such as `500 MB` or `8 GB`";

type Read<T> = Result<T, Diagnostic>;

/// One version of a tool.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub name: String,
    pub version: Option<String>,
    pub place: Location,
    /// The folder of the definition, unless it came from no file.
    pub folder: Option<PathBuf>,
    pub archive: Option<Resource>,
    pub licence: Option<String>,
    pub driver: Driver,
    pub options: Vec<String>,
    pub limits: Limits,
    /// By port, the pattern of the file that has it, or `None` for what the tool prints.
    pub outputs: Vec<(String, Option<Pattern>)>,
    pub environment: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// What knows how to call the tool, and how to read its answer.
#[derive(Clone, Debug)]
pub(super) enum Driver {
    Command(Template, Vec<Rule>),
    /// A tool-info module that Python can import by this name.
    Module(String),
    /// A tool-info module in a file.
    File(Resource),
}

impl Definition {
    pub fn read(ty: &ActorType, source: &Source, version: Option<&str>) -> Read<Self> {
        let root = &yaml::read(source, &Access::Own)?;
        let mut warnings = root.strangers(KEYS, Diagnostic::warning)?;
        root.required("format_version")?
            .parsed("the format \"1.2\"", |it| (it == VERSION).then_some(()))?;
        let name = root.required("actor_name")?;
        let entry = chosen_archive(root, name, version)?;
        if let Some(entry) = entry {
            warnings.extend(entry.strangers(ARCHIVE_KEYS, Diagnostic::warning)?);
        }
        let setting = |key| entry.and_then(|entry| entry.get(key)).or(root.get(key));
        let owned = |node: Option<&Node>| node.map(|it| it.text().map(str::to_owned)).transpose();
        let path = |node: &Node| {
            Ok(std::path::absolute(yaml::beside(&node.place, node.text()?)).unwrap_or_default())
        };
        Ok(Self {
            name: name.text()?.into(),
            version: owned(entry.and_then(|entry| entry.get("version")))?,
            place: entry.unwrap_or(name).place.clone(),
            folder: source.folder().and_then(|it| Path::new(".").join(it).canonicalize().ok()),
            archive: entry.map(archive).transpose()?.flatten(),
            licence: owned(setting("spdx_license_identifier"))?,
            driver: driver(ty, root)?,
            options: setting("options").map_or(Ok(Vec::new()), Node::texts)?,
            limits: setting("resourcelimits").map_or(Ok(Limits::default()), limits)?,
            outputs: root.get("outputs").map_or(Ok(Vec::new()), |node| outputs(ty, node))?,
            environment: root.get("environment").map_or(Ok(Vec::new()), environment)?,
            readable: root
                .get("readable")
                .iter()
                .flat_map(|it| it.items())
                .map(path)
                .collect::<Read<_>>()?,
            warnings,
        })
    }
}

/// The name and the versions in a definition. Nothing else of it is looked at.
pub(crate) fn selection(path: &Path, access: &Access) -> Read<(String, Vec<String>)> {
    access.note(path, ArtifactType::ACTOR_DEFINITION);
    let root = yaml::read(&yaml::load(path)?, access)?;
    let entries = root.get("archives").map_or(&[][..], Node::items).iter();
    let versions = entries.map(|entry| Ok(entry.required("version")?.text()?.to_owned()));
    Ok((root.required("actor_name")?.text()?.into(), versions.collect::<Read<_>>()?))
}

/// The entry for this version, or else the first.
fn chosen_archive<'a>(
    root: &'a Node,
    name: &Node,
    version: Option<&str>,
) -> Read<Option<&'a Node>> {
    let entries = root.get("archives").map_or(&[][..], Node::items);
    let mut versions: Vec<&str> = Vec::new();
    for entry in entries {
        let node = entry.required("version")?;
        if versions.contains(&node.text()?) {
            return Err(node.error("an earlier archive has the same version"));
        }
        versions.push(node.text()?);
    }
    let Some(version) = version.filter(|it| !it.is_empty()) else { return Ok(entries.first()) };
    match versions.iter().position(|it| *it == version) {
        Some(at) => Ok(Some(&entries[at])),
        None => Err(Diagnostic::error(format!("`{}` has no version `{version}`", name.text()?))
            .with_help(format!("its versions are: {}", listed(versions)))),
    }
}

/// An entry with neither a location nor a DOI is a version of a tool that is installed already.
fn archive(entry: &Node) -> Read<Option<Resource>> {
    let (origin, node) = match (entry.get("location"), entry.get("doi")) {
        (Some(_), Some(doi)) => return Err(doi.error("give `location` or `doi`, not both")),
        (Some(node), None) => (origin(node)?, node),
        (None, Some(node)) => {
            let is_number =
                |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
            let zenodo = |it: &str| {
                it.strip_prefix("10.5281/zenodo.").is_some_and(is_number).then(|| it.into())
            };
            (
                Origin::Doi(node.parsed("a DOI of Zenodo, such as `10.5281/zenodo.123`", zenodo)?),
                node,
            )
        }
        (None, None) => return Ok(None),
    };
    let checksum = |it: &Node| {
        it.parsed("64 hexadecimal digits", |it| is_sha256(it).then(|| it.to_lowercase()))
    };
    Ok(Some(Resource {
        origin,
        sha256: entry.get("sha256").map(checksum).transpose()?,
        place: node.place.clone(),
    }))
}

fn origin(node: &Node) -> Read<Origin> {
    match Origin::at(node.text()?, &node.place) {
        Origin::Url(url) if !url.starts_with("http://") && !url.starts_with("https://") => {
            Err(node.error("expected a path, or a URL that starts with `https://` or `http://`"))
        }
        origin => Ok(origin),
    }
}

fn driver(ty: &ActorType, root: &Node) -> Read<Driver> {
    match (root.get("command"), root.get("toolinfo_module")) {
        (Some(_), Some(module)) => {
            Err(module.error("give `command` or `toolinfo_module`, not both"))
        }
        (None, None) => Err(root.error("`toolinfo_module` or `command` is missing")),
        (Some(command), None) => {
            let judges = ty.signature().outputs().any(|(_, ty)| ty.is_a(ArtifactType::VERDICT));
            let rules = if judges { root.required("verdicts")?.items() } else { &[] };
            let rules = rules.iter().map(Rule::read).collect::<Read<_>>()?;
            Ok(Driver::Command(Template::read(ty, command)?, rules))
        }
        (None, Some(node)) => Ok(match (node.text()?, origin(node)?) {
            (name, Origin::Path(path))
                if !(name.contains('/') || name.ends_with(".py") && path.is_file()) =>
            {
                let name = name.strip_suffix(".py").unwrap_or(name);
                Driver::Module(if name.contains('.') {
                    name.into()
                } else {
                    format!("benchexec.tools.{name}")
                })
            }
            (_, origin) => {
                Driver::File(Resource { origin, sha256: None, place: node.place.clone() })
            }
        }),
    }
}

fn limits(node: &Node) -> Read<Limits> {
    // A misspelt limit would be no limit.
    node.only(LIMIT_KEYS)?;
    let time = |key| node.get(key).map(|it| it.parsed(TIME, parse_time)).transpose();
    let size = |key| node.get(key).map(|it| it.parsed(SIZE, parse_size)).transpose();
    let positive = |text: &str| text.parse().ok().filter(|&count: &usize| count > 0);
    let count =
        |key| node.get(key).map(|it| it.parsed("a whole number above 0", positive)).transpose();
    let usual = Limits::default();
    Ok(Limits {
        cpu: time("timelimit")?.or(time("hardtimelimit")?).unwrap_or(usual.cpu),
        wall: time("walltimelimit")?,
        memory: size("memlimit")?.unwrap_or(usual.memory),
        output: size("outputlimit")?.unwrap_or(usual.output),
        disk: size("disklimit")?.unwrap_or(usual.disk),
        processes: count("processlimit")?.unwrap_or(usual.processes),
        cores: count("cpuCores")?,
    })
}

fn outputs(ty: &ActorType, node: &Node) -> Read<Vec<(String, Option<Pattern>)>> {
    let files = ty.signature().outputs().filter(|(_, ty)| !ty.is_a(ArtifactType::VERDICT));
    node.only(&files.map(|(port, _)| port).collect::<Vec<_>>())?;
    let pattern =
        |text: &str| if text == "stdout" { Some(None) } else { Pattern::new(text).ok().map(Some) };
    let entries = node.entries()?.iter();
    entries
        .map(|(port, (_, node))| {
            Ok((port.clone(), node.parsed("`stdout`, or a pattern such as `*.model`", pattern)?))
        })
        .collect()
}

fn environment(node: &Node) -> Read<Vec<(String, String)>> {
    let entries = node.entries()?.iter().map(|(name, (place, value))| {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(place.error("expected the name of a variable"));
        }
        Ok((name.clone(), value.text()?.to_owned()))
    });
    entries.collect()
}
