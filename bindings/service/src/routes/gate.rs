//! Who may ask, and how much.

use std::net::IpAddr;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{self, HeaderMap};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use sha2::{Digest, Sha256};
use tokio::time::timeout;

use super::Service;
use super::reply::{Problem, Reply};

/// How long a body may take to arrive.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// How long a refused body is read, since most clients hear no answer until they have sent all.
const DRAIN_TIME: Duration = Duration::from_secs(5);
const PROTECTIONS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
         img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// For every request: counts it, and tells browsers to trust nothing in the answer.
pub async fn surround(State(service): State<Service>, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut response = next.run(request).await;
    for (name, value) in PROTECTIONS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    service.jobs.metrics.answered(route, response.status().as_u16());
    response
}

/// For the routes that do or show something: refuses strangers, and reads the body.
pub async fn admit(State(service): State<Service>, request: Request, next: Next) -> Response {
    let (config, (parts, body)) = (&service.jobs.config, request.into_parts());
    let (headers, mut chunks) = (&parts.headers, body.into_data_stream());
    let mut has_begun = !headers.contains_key(header::EXPECT);
    let read = async {
        check_site(headers, config.token.is_some())?;
        check_token(headers, config.token.as_deref())?;
        let stated = text(headers, "content-length").and_then(|it| it.parse().ok());
        check_size(stated.unwrap_or(0), config.request_size)?;
        has_begun = true;
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.next().await {
            let cut = |error| Problem::bad_request(format!("the body did not arrive: {error}"));
            bytes.extend_from_slice(&chunk.map_err(cut)?);
            check_size(bytes.len() as u64, config.request_size)?;
        }
        Ok(bytes)
    };
    let late = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive");
    match timeout(UPLOAD_TIME, read).await.map_err(late).and_then(|read| read) {
        Ok(bytes) => next.run(Request::from_parts(parts, Body::from(bytes))).await,
        Err(problem) => {
            let drain = async { while has_begun && matches!(chunks.next().await, Some(Ok(_))) {} };
            let _ = timeout(DRAIN_TIME, drain).await;
            problem.into_response()
        }
    }
}

/// A browser says which page a request is from. A page can also reach a service on loopback
/// through a name of its own that it has pointed there, which only a token makes harmless.
fn check_site(headers: &HeaderMap, has_token: bool) -> Reply<()> {
    let host = text(headers, "host");
    let is_own = match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some(site), _) if site != "same-origin" && site != "none" => false,
        (Some("same-origin"), _) | (_, None) => true,
        (_, Some(origin)) => origin.split_once("://").is_some_and(|it| Some(it.1) == host),
    };
    if !is_own {
        return Err(Problem::new(StatusCode::FORBIDDEN, "requests from other sites are refused"));
    }
    match host {
        Some(host) if !has_token && !is_loopback(host) => Err(Problem::new(
            StatusCode::FORBIDDEN,
            format!("without a token this service answers only as localhost, not as `{host}`"),
        )),
        _ => Ok(()),
    }
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        authority.host().eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|it| it.to_canonical().is_loopback())
    })
}

fn check_token(headers: &HeaderMap, token: Option<&str>) -> Reply<()> {
    let Some(token) = token else { return Ok(()) };
    let given = text(headers, "authorization").and_then(|it| it.split_once(' '));
    let message = match given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        // The time that it takes to compare digests tells nothing about the token.
        Some((_, given)) if Sha256::digest(given.trim()) == Sha256::digest(token) => return Ok(()),
        Some(_) => "the token is wrong",
        None => "this service needs a token, as `Authorization: Bearer TOKEN`",
    };
    Err(Problem::new(StatusCode::UNAUTHORIZED, message))
}

fn check_size(size: u64, limit: u64) -> Reply<()> {
    if size <= limit {
        return Ok(());
    }
    let message =
        format!("the body is larger than the limit of {limit} bytes, which is `--max-request`");
    Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, message))
}

/// A header that is not ASCII counts as empty, and so matches nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
