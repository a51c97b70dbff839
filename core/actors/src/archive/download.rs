//! Downloads through `curl`, which knows the system's certificates and proxies.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use super::{Origin, checksum};
use crate::process::{self, Limits};
use crate::{Event, Failure, Location, Runner};

const ZENODO: &str = "https://zenodo.org";
const REDIRECT_LIMIT: usize = 10;
/// `--disable` comes first, or a user's settings could have it follow redirects unseen.
const FLAGS: &str = "--disable --silent --show-error --globoff --proto =http,https \
    --connect-timeout 30 --speed-time 60 --max-filesize 16000000000";
const LONGEST: Duration = Duration::from_secs(4 * 3600);

/// A place to download one file to.
pub(super) struct Download<'a> {
    runner: &'a Runner,
    place: &'a Location,
    folder: TempDir,
}

impl<'a> Download<'a> {
    pub fn new(runner: &'a Runner, inside: &Path, place: &'a Location) -> Result<Self, Failure> {
        Ok(Self { runner, place, folder: tempfile::tempdir_in(inside)? })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("body")
    }

    /// Gives the new ETag, which may be empty, or `None` if the `known` one still holds. Each URL
    /// that it is sent on to must pass the policy.
    pub fn url(&self, url: &str, known: Option<&str>) -> Result<Option<String>, Failure> {
        self.follow(url, known, |url| {
            Ok(self.runner.policy.admit(&Origin::Url(url.into()), self.place)?)
        })
    }

    /// Fetches the one file of a Zenodo record, and compares it with the record's checksum.
    pub fn record(&self, doi: &str) -> Result<(), Failure> {
        let server = std::env::var("CAVIL_ZENODO").unwrap_or(ZENODO.into());
        let number = doi.rsplit('.').next().unwrap_or_default();
        self.follow(
            &format!("{}/api/records/{number}", server.trim_end_matches('/')),
            None,
            |_| Ok(()),
        )?;
        let record: Value =
            serde_json::from_slice(&std::fs::read(self.path())?).unwrap_or_default();
        let unreadable = || Failure::error("the answer is not a Zenodo record");
        let files = record["files"].as_array().ok_or_else(unreadable)?;
        let [file] = &files[..] else {
            return Err(Failure::error(format!("the record has {} files, not one", files.len())));
        };
        self.follow(file["links"]["self"].as_str().ok_or_else(unreadable)?, None, |_| Ok(()))?;
        match file["checksum"].as_str().and_then(|it| it.strip_prefix("md5:")) {
            Some(wanted) if wanted != checksum::<md5::Md5>(&self.path())? => {
                Err(Failure::error("the file does not have the checksum that the record gives"))
            }
            _ => Ok(()),
        }
    }

    fn follow(
        &self,
        url: &str,
        known: Option<&str>,
        admit: impl Fn(&str) -> Result<(), Failure>,
    ) -> Result<Option<String>, Failure> {
        self.runner.tell(Event::Fetching(url));
        let mut url = url.to_owned();
        for _ in 0..REDIRECT_LIMIT {
            admit(&url).map_err(|_| {
                Failure::error(format!("the policy does not allow `{url}`, where it leads"))
            })?;
            let answer = self.request(&url, known)?;
            match answer.split_once(' ').unwrap_or((&answer, "")) {
                ("200", _) => return Ok(Some(self.tag())),
                ("304", _) => return Ok(None),
                (status, "") => {
                    return Err(Failure::error(format!("the server answered {status}")));
                }
                (_, next) if url.starts_with("https:") && !next.starts_with("https:") => {
                    return Err(Failure::error(format!(
                        "it leads to `{next}`, which is not secure"
                    )));
                }
                (_, next) => url = next.to_owned(),
            }
        }
        Err(Failure::error("there are too many redirects"))
    }

    /// The status, and the URL of a redirect.
    fn request(&self, url: &str, known: Option<&str>) -> Result<String, Failure> {
        let curl = process::find_program("curl");
        let mut command =
            Command::new(curl.ok_or_else(|| Failure::error("`curl` is not on the PATH"))?);
        command
            .args(FLAGS.split_whitespace())
            .args(["--write-out", "%{http_code} %{redirect_url}"]);
        command
            .arg("--output")
            .arg(self.path())
            .arg("--dump-header")
            .arg(self.folder.path().join("head"));
        if let Some(tag) = known.filter(|tag| !tag.is_empty()) {
            command.arg("--header").arg(format!("If-None-Match: {tag}"));
        }
        command.arg("--url").arg(url);
        // An empty body leaves the file as it is.
        std::fs::write(self.path(), "")?;
        let limits = Limits { wall: Some(LONGEST), ..Limits::default() };
        match process::helper(command, &limits, &self.runner.budget)? {
            (0, answer) => Ok(answer),
            (_, output) => Err(Failure::error(output.lines().next().unwrap_or("curl failed"))),
        }
    }

    fn tag(&self) -> String {
        let head = std::fs::read_to_string(self.folder.path().join("head")).unwrap_or_default();
        let mut headers = head.lines().filter_map(|line| line.split_once(':'));
        let found = headers.rfind(|(name, _)| name.eq_ignore_ascii_case("etag"));
        found.map(|(_, tag)| tag.trim().replace(char::is_control, "")).unwrap_or_default()
    }
}
