//! What a witness or a suite says of its task and of itself.

use std::path::Path;
use std::time::SystemTime;

use cavil_logic::text::Source;
use sha2::{Digest, Sha256};

use crate::{DataModel, Unit};

/// The same in every format.
pub struct Header {
    pub(crate) file: String,
    pub(crate) hash: String,
    pub(crate) specification: String,
    pub(crate) model: DataModel,
    pub(crate) time: String,
}

impl Header {
    /// That of something which is made now. `specification` is as in a property file.
    pub fn new(unit: &Unit, specification: String) -> Self {
        let source = unit.source();
        // The hash is of the file as it is saved, whatever its encoding.
        let is_its_file = Path::new(source.name())
            .metadata()
            .is_ok_and(|it| it.is_file() && it.len() <= 4 + 2 * source.text().len() as u64);
        let saved = is_its_file.then(|| std::fs::read(source.name()).ok()).flatten();
        let saved = saved.filter(|it| Source::from_bytes("", it.clone()).text() == source.text());
        let hash = hex(&Sha256::digest(saved.as_deref().unwrap_or(source.text().as_bytes())));
        let time = humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
            .to_string();
        Self { file: source.name().into(), hash, specification, model: unit.model(), time }
    }

    /// A UUID of version 8, which is made from the header and the content.
    pub(crate) fn uuid(&self, content: &str) -> String {
        let mut bytes = Sha256::digest(format!("{}{}{content}", self.hash, self.time));
        (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x80, bytes[8] & 0x3f | 0x80);
        [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-")
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
