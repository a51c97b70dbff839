//! Requests to one server, and what to tell users when they fail.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use serde_json::Value as Json;
use ureq::http::{HeaderValue, Method, Request, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Proxy};

use crate::{Diagnostic, Interrupter};

const TOKEN: &str = "CAVIL_TOKEN";
const SUBJECT: &str = "the server at";
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(10);
const LARGEST_ANSWER: u64 = 4 << 30;

/// A server, and the token for it from `$CAVIL_TOKEN`. Cheap to clone.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: Arc<str>,
    authorization: Option<HeaderValue>,
    /// Whether it has accepted a job, so that its absence may be a restart.
    pub(super) is_known: Arc<AtomicBool>,
}

pub(super) struct Answer {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

pub(super) enum Silence {
    Interrupted,
    Failed(ureq::Error),
}

impl Client {
    /// Nothing is sent yet. The error is about the form of the URL or the token.
    pub fn new(url: &str) -> Result<Self, Diagnostic> {
        let is_plain = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains(['@', '?', '#'])
        };
        let uri = url.parse().ok().filter(is_plain).ok_or_else(|| {
            Diagnostic::error("the server's URL must be `http://HOST[:PORT][/PATH]`, or `https`")
                .with_help(format!("write it as `http://localhost:8642`; a token goes in ${TOKEN}"))
        })?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_here = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // The token must go nowhere else.
            .max_redirects(0)
            .proxy(if is_here { None } else { Proxy::try_from_env() })
            .tls_config(tls(uri.scheme_str() == Some("https")))
            .user_agent(concat!("cavil/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_per_read(Some(Duration::from_secs(60)))
            .timeout_per_write(Some(Duration::from_secs(60)));
        Ok(Self {
            agent: config.build().new_agent(),
            url: url.trim_end_matches('/').into(),
            authorization: authorization()?,
            is_known: Arc::default(),
        })
    }

    /// Sends a request, and waits for the answer until `grace` after an interruption.
    pub(super) fn send(
        &self,
        (method, path, body): (Method, &str, Arc<str>),
        interrupter: &Interrupter,
        grace: Duration,
    ) -> Result<Answer, Silence> {
        let (client, url) = (self.clone(), format!("{}{path}", self.url));
        let (sender, receiver) = channel();
        let exchange = move || _ = sender.send(client.exchange(method, &url, &body));
        std::thread::Builder::new().spawn(exchange).map_err(|it| Silence::Failed(it.into()))?;
        let mut interrupted: Option<Instant> = None;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(answer) => return answer.map_err(Silence::Failed),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Silence::Failed(ureq::Error::ConnectionFailed));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if interrupter.is_interrupted()
                && interrupted.get_or_insert_with(Instant::now).elapsed() >= grace
            {
                return Err(Silence::Interrupted);
            }
        }
    }

    fn exchange(&self, method: Method, url: &str, body: &str) -> Result<Answer, ureq::Error> {
        let has_body = method == Method::POST;
        let mut request = Request::builder().method(method).uri(url);
        if let Some(value) = &self.authorization {
            request = request.header(header::AUTHORIZATION, value);
        }
        let mut response = match has_body {
            true => {
                self.agent.run(request.header(header::CONTENT_TYPE, "application/json").body(body)?)
            }
            false => self.agent.run(request.body(())?),
        }?;
        let wait = response.headers().get(header::RETRY_AFTER);
        let retry_after =
            wait.and_then(|it| it.to_str().ok()?.parse().ok()).map(Duration::from_secs);
        let body = response.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec()?;
        Ok(Answer { status: response.status().as_u16(), retry_after, body })
    }

    pub(super) fn was_heard(&self) -> bool {
        self.is_known.load(Relaxed)
    }

    /// An error that starts by naming the server. The text may be the server's own.
    pub fn error(&self, predicate: &str) -> Diagnostic {
        let predicate: String =
            predicate.replace(char::is_control, " ").chars().take(1000).collect();
        Diagnostic::error(format!("{SUBJECT} {} {predicate}", self.url))
    }

    pub(super) fn unreachable(&self, error: &ureq::Error) -> Diagnostic {
        match error {
            ureq::Error::Protocol(_) | ureq::Error::LargeResponseHeader(..) => self.foreign(),
            ureq::Error::Io(error) => self.error(&format!("cannot be reached: {error}")),
            error => self.error(&format!("cannot be reached: {error}")),
        }
    }

    pub(super) fn foreign(&self) -> Diagnostic {
        self.error("does not answer as Cavil does")
            .with_help("give the URL that `cavil serve` prints")
    }

    pub(super) fn refusal(&self, Answer { status, body, .. }: &Answer) -> Diagnostic {
        let body: Json = serde_json::from_slice(body).unwrap_or_default();
        match (status, body["message"].as_str()) {
            (401, _) if self.authorization.is_some() => {
                self.error("refused the token").with_help(format!("it is taken from ${TOKEN}"))
            }
            (401, _) => self.error("needs a token").with_help(format!("put it in ${TOKEN}")),
            (300..400, _) => self
                .error("redirects elsewhere")
                .with_help("no redirect is followed, so give the final URL"),
            (400.., Some(message)) => self.error(&format!("refused the request: {message}")),
            (413, None) => self.error("refused the request: it is too large"),
            (429 | 500..=599, None) => self.error(&format!("answered with status {status}")),
            _ => self.foreign(),
        }
    }
}

/// Whether [`Client::error`] made this error, so that the input is not at fault.
pub fn is_about_the_server(error: &Diagnostic) -> bool {
    error.location().is_none() && error.message().starts_with(SUBJECT)
}

fn authorization() -> Result<Option<HeaderValue>, Diagnostic> {
    let token = std::env::var_os(TOKEN).unwrap_or_default();
    let token = token.to_string_lossy();
    if token.trim().is_empty() {
        return Ok(None);
    }
    let mut value = HeaderValue::try_from(format!("Bearer {}", token.trim()))
        .map_err(|_| Diagnostic::error(format!("${TOKEN} has characters that no token has")))?;
    value.set_sensitive(true);
    Ok(Some(value))
}

/// Trusts the certificates in `$SSL_CERT_FILE`, as curl does, or else Mozilla's.
fn tls(is_needed: bool) -> TlsConfig {
    #[allow(deprecated, reason = "the other provider needs a larger C library")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    let file = std::env::var_os("SSL_CERT_FILE").filter(|_| is_needed);
    let Some(pem) = file.and_then(|path| std::fs::read(path).ok()) else { return config.build() };
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    config.root_certs(RootCerts::from(certificates)).build()
}
