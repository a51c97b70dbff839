//! The files that come with a job.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cavil_actors::hosting::normalised;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const MOST_FILES: usize = 10_000;
const LONGEST_PATH: usize = 2000;

/// Files by their paths in the job's folder.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Uploads(pub BTreeMap<String, Content>);

/// A text, or any bytes.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a text, or an object with `base64`")]
pub enum Content {
    /// In UTF-8.
    Text(String),
    /// Anything else.
    Bytes {
        /// With the standard alphabet, and padded.
        base64: String,
    },
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        let encoded = |bytes: &[u8]| Self::Bytes { base64: STANDARD.encode(bytes) };
        String::from_utf8(bytes).map_or_else(|error| encoded(error.as_bytes()), Self::Text)
    }
}

impl Uploads {
    /// The bytes of each file, by a path that stays inside the job's folder.
    pub fn decoded(&self) -> Result<BTreeMap<PathBuf, Cow<'_, [u8]>>, String> {
        if self.0.len() > MOST_FILES {
            return Err(format!("a job may have {MOST_FILES} files"));
        }
        let mut files = BTreeMap::new();
        for (name, content) in &self.0 {
            let bytes: Cow<[u8]> = match content {
                Content::Text(text) => text.as_bytes().into(),
                Content::Bytes { base64 } => STANDARD
                    .decode(base64)
                    .map_err(|error| format!("`{name}` is not in base64: {error}"))?
                    .into(),
            };
            let path = inside(name)?;
            if path == *"" {
                return Err(format!("`{name}` is not the name of a file"));
            }
            if *files.entry(path).or_insert_with(|| bytes.clone()) != bytes {
                return Err(format!("`{name}` is given twice, with different contents"));
            }
        }
        Ok(files)
    }
}

/// The plain form of a path, unless it leaves the job's folder.
pub fn inside(name: &str) -> Result<PathBuf, String> {
    if name.len() > LONGEST_PATH || name.contains('\0') {
        return Err(format!("a path has at most {LONGEST_PATH} bytes, and none of them is NUL"));
    }
    normalised(Path::new(name)).ok_or_else(|| format!("`{name}` is outside the job's folder"))
}
