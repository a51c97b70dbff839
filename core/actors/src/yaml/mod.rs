//! YAML in which every value knows its place, with CoVeriTeam's `!include` and `imports`.

mod reader;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;

use crate::access::Access;
use crate::{Diagnostic, Location, Source, files, listed};

const SIZE_LIMIT: u64 = 1 << 20;

type Read<T> = Result<T, Diagnostic>;
type Entries = IndexMap<String, (Location, Node)>;

/// A value. All scalars are text, so the version `1.10` stays `1.10`.
#[derive(Clone)]
pub struct Node {
    /// Where it is written.
    pub place: Location,
    value: Rc<Value>,
    size: usize,
    depth: usize,
}

enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Entries),
}

pub(crate) fn load(path: &Path) -> Read<Source> {
    files::read(path, SIZE_LIMIT)
}

/// The first document, with its imports merged in.
pub(crate) fn read(source: &Source, access: &Access) -> Read<Node> {
    reader::read(source, Some(access))?.with_imports()
}

/// A document that may name no other file.
pub fn read_alone(source: &Source) -> Read<Node> {
    reader::read(source, None)
}

/// A path that is written at `place`.
pub(crate) fn beside(place: &Location, path: &str) -> PathBuf {
    let joined = place.source.folder().unwrap_or(Path::new("")).join(path);
    if joined.as_os_str().is_empty() { ".".into() } else { joined }
}

impl Node {
    fn new(place: Location, value: Value) -> Self {
        let parts: Vec<&Node> = match &value {
            Value::List(items) => items.iter().collect(),
            Value::Map(entries) => entries.values().map(|it| &it.1).collect(),
            Value::Null | Value::Text(_) => Vec::new(),
        };
        let size = 1 + parts.iter().map(|it| it.size).sum::<usize>();
        let depth = parts.iter().map(|it| it.depth + 1).max().unwrap_or(0);
        Self { place, value: Rc::new(value), size, depth }
    }

    /// An error at its place.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }

    /// Its text, unless it is a list, a map or null.
    pub fn text(&self) -> Read<&str> {
        match &*self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.error("expected text")),
        }
    }

    /// The text as `parse` reads it. `form` says what that expects.
    pub fn parsed<T>(&self, form: &str, parse: impl FnOnce(&str) -> Option<T>) -> Read<T> {
        self.text().ok().and_then(parse).ok_or_else(|| self.error(format!("expected {form}")))
    }

    /// The items of a list. A single value is a list of one.
    pub fn items(&self) -> &[Node] {
        match &*self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn texts(&self) -> Read<Vec<String>> {
        self.items().iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(*self.value, Value::Null)
    }

    pub(crate) fn entries(&self) -> Read<&Entries> {
        match &*self.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(self.error("expected lines of the form `key: value`")),
        }
    }

    /// The value for `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().ok()?.get(key).map(|it| &it.1).filter(|node| !node.is_null())
    }

    /// The same, or else an error.
    pub fn required(&self, key: &str) -> Read<&Node> {
        self.entries()?;
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// A complaint about each key of this map that is not `known`.
    pub(crate) fn strangers(
        &self,
        known: &[&str],
        complain: fn(String) -> Diagnostic,
    ) -> Read<Vec<Diagnostic>> {
        let strangers = self.entries()?.iter().filter(|(name, _)| !known.contains(&name.as_str()));
        let complaints = strangers.map(|(name, (place, _))| {
            let complaint = complain(format!("`{name}` means nothing here")).at(place.clone());
            complaint.with_help(format!("the keys are {}", listed(known)))
        });
        Ok(complaints.collect())
    }

    /// Refuses any key of this map that is not `known`.
    pub(crate) fn only(&self, known: &[&str]) -> Read<()> {
        self.strangers(known, Diagnostic::error)?.into_iter().next().map_or(Ok(()), Err)
    }

    fn with_imports(&self) -> Read<Node> {
        let Some(imports) = self.get("imports") else { return Ok(self.clone()) };
        let mut own = self.entries()?.clone();
        own.shift_remove("imports");
        let own = Node::new(self.place.clone(), Value::Map(own));
        imports.items().iter().rev().try_fold(own, |newer, import| {
            import.entries().map_err(|error| error.with_help("write `!include FILE`"))?;
            Ok(newer.over(&import.with_imports()?))
        })
    }

    /// Maps are merged, and anything else replaces what is older.
    fn over(&self, older: &Node) -> Node {
        let (Value::Map(own), Value::Map(theirs)) = (&*self.value, &*older.value) else {
            return self.clone();
        };
        let mut merged = theirs.clone();
        for (name, (place, node)) in own {
            let node = theirs.get(name).map_or_else(|| node.clone(), |older| node.over(&older.1));
            merged.insert(name.clone(), (place.clone(), node));
        }
        Node::new(self.place.clone(), Value::Map(merged))
    }
}
