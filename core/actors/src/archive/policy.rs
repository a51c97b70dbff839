//! Which tools may be installed and run.

use std::path::{Path, PathBuf};

use super::Origin;
use crate::access::Access;
use crate::{Diagnostic, Location, Source, listed, yaml};

/// The places that tools may come from, and the licences that they may have. The default allows all.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Prefixes of URLs and of DOIs.
    prefixes: Vec<String>,
    folders: Vec<PathBuf>,
    licences: Vec<String>,
}

impl Policy {
    /// Reads a YAML file with the lists `allowed_locations` and `allowed_licenses`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::parse(&yaml::load(path.as_ref())?)
    }

    fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let (root, mut policy) = (yaml::read(source, &Access::Own)?, Self::default());
        if root.is_null() {
            return Ok(policy);
        }
        // A misspelt key must not come to allow everything.
        root.only(&["allowed_locations", "allowed_licenses"])?;
        for entry in root.get("allowed_locations").iter().flat_map(|list| list.items()) {
            let text = entry.text()?;
            match Origin::at(text, &entry.place) {
                Origin::Path(path) if !text.starts_with("10.") => {
                    policy.folders.push(path.canonicalize().unwrap_or(path));
                }
                _ => policy.prefixes.push(text.trim_start_matches("https://doi.org/").to_owned()),
            }
        }
        policy.licences = root.get("allowed_licenses").map_or(Ok(Vec::new()), yaml::Node::texts)?;
        Ok(policy)
    }

    pub(crate) fn admit(&self, origin: &Origin, place: &Location) -> Result<(), Diagnostic> {
        let is_allowed = match origin {
            _ if self.prefixes.is_empty() && self.folders.is_empty() => true,
            Origin::Url(name) | Origin::Doi(name) => {
                self.prefixes.iter().any(|it| covers(it, name))
            }
            Origin::Path(path) => path
                .canonicalize()
                .is_ok_and(|path| self.folders.iter().any(|it| path.starts_with(it))),
        };
        if is_allowed {
            return Ok(());
        }
        let folders = self.folders.iter().map(|folder| folder.display().to_string());
        let allowed = listed(self.prefixes.iter().cloned().chain(folders));
        Err(place
            .error(format!("the policy does not allow `{origin}`"))
            .with_help(format!("it allows {allowed}")))
    }

    /// `licence` is an SPDX expression. One with parentheses is allowed only if all its licences are.
    pub(crate) fn admit_licence(
        &self,
        licence: Option<&str>,
        place: &Location,
    ) -> Result<(), Diagnostic> {
        let is_listed = |name: &str| self.licences.iter().any(|it| it.eq_ignore_ascii_case(name));
        let all = |terms: &str| {
            terms.split(" AND ").all(|term| is_listed(term.trim_matches([' ', '(', ')'])))
        };
        let message = match licence {
            _ if self.licences.is_empty() => return Ok(()),
            Some(text) if is_listed(text) || text.split(" OR ").all(all) => return Ok(()),
            Some(text) if !text.contains('(') && text.split(" OR ").any(all) => return Ok(()),
            Some(text) => format!("the policy does not allow the licence `{text}`"),
            None => "the policy does not allow a tool with no `spdx_license_identifier`".into(),
        };
        Err(place.error(message).with_help(format!("it allows {}", listed(&self.licences))))
    }
}

/// A prefix ends where a part of the name does, so that `https://a.org` is not `https://a.org.b.com`.
fn covers(prefix: &str, name: &str) -> bool {
    let plain =
        name.to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/").replace("%5c", "/");
    let climbs = plain.split(['/', '\\', '?', '#', ';']).any(|part| part == "..");
    let rest = name.strip_prefix(prefix).filter(|_| !climbs);
    rest.is_some_and(|rest| {
        rest.is_empty() || prefix.ends_with('/') || rest.starts_with(['/', '?'])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_covers_whole_parts() {
        assert!(covers("https://a.example", "https://a.example/x.zip"));
        assert!(covers("https://a.example/tools/", "https://a.example/tools/x.zip"));
        assert!(covers("10.5281/", "10.5281/zenodo.1"));
        assert!(!covers("10.5281/zenodo.1", "10.5281/zenodo.12"));
        for name in [".b.example/x.zip", "@b.example/x.zip", ":81/x.zip", "/../x", "/%2E%2e/x"] {
            assert!(!covers("https://a.example", &format!("https://a.example{name}")), "{name}");
        }
    }

    #[test]
    fn a_licence_expression_needs_one_choice_that_is_all_allowed() {
        let source = Source::new("policy", "allowed_licenses: [MIT, Apache-2.0]");
        let policy = Policy::parse(&source).unwrap();
        let allows = |licence| policy.admit_licence(licence, &source.whole()).is_ok();
        assert!(
            ["mit", "GPL-3.0 OR MIT", "MIT AND Apache-2.0", "(MIT OR Apache-2.0)"]
                .map(Some)
                .into_iter()
                .all(allows)
        );
        let refused = ["GPL-3.0", "MIT AND GPL-3.0", "GPL-3.0 AND (Zlib OR MIT)", ""];
        assert!(!refused.map(Some).into_iter().chain([None]).any(allows));
    }
}
