//! The keys of a witness file. A reader ignores those that it does not know.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Raised only by a change that would make an older reader misunderstand a file.
pub const FORMAT: u64 = 1;

/// What every format has.
#[derive(Deserialize)]
pub struct Header {
    pub format: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub format: u64,
    #[serde(default)]
    pub producer: String,
    pub problem: Identity,
    pub claims: Vec<StoredClaim>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Identity {
    #[serde(default)]
    pub file: String,
    pub sha256: String,
    /// The digests of the other texts that the problem is read from, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredClaim {
    pub conjecture: String,
    pub outcome: String,
    /// Whether the option `satisfy` was set, so that the conjecture was negated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub satisfy: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<StoredModel>,
    /// What backs a claim about a problem that is no formula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Json>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredModel {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub domains: Vec<StoredDomain>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unspecified: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<StoredHint>,
    /// Pieces of deep values, which keep a file within the depth that JSON parsers allow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Json>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredDomain {
    #[serde(rename = "type")]
    pub ty: String,
    pub size: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// The type arguments of a polymorphic symbol.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    pub value: Json,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredHint {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub value: Json,
}
