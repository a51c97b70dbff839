//! JSON in and out, and errors.

use std::fmt::Display;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use cavil::internal::status::Status;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use utoipa::ToSchema;

use crate::jobs::Refusal;
use crate::protocol::{JobState, Notice, State};

pub type Reply<T> = Result<T, Problem>;

/// A body in JSON, whatever type the request claims for it.
pub struct Json<T>(pub T);

/// A zip file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Zip(pub Vec<u8>);

/// Why a request was not met.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    pub status: StatusCode,
    pub message: String,
    /// The first error in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnostic: Option<Box<Notice>>,
    /// What a check had found by then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Option<Vec<Object>>)]
    results: Vec<Value>,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), diagnostic: None, results: Vec::new() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn internal(error: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }

    /// Fails if a job did, or if its input was bad.
    pub fn of(job: &JobState) -> Reply<()> {
        let error = job.notices().find(|notice| notice.is_error());
        let (status, message) = match (job.state, error) {
            (State::Done, Some(error)) if job.status == Some(Status::BadInput.code()) => {
                (StatusCode::UNPROCESSABLE_ENTITY, Some(error.rendered.clone()))
            }
            (State::Done, _) => return Ok(()),
            _ if job.is_overdue => (StatusCode::GATEWAY_TIMEOUT, job.message.clone()),
            _ => (StatusCode::INTERNAL_SERVER_ERROR, job.message.clone()),
        };
        Err(Self {
            status,
            message: message.unwrap_or_else(|| "the job was cancelled".into()),
            diagnostic: error.cloned().map(Box::new),
            results: job.results().cloned().collect(),
        })
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Full => Self::new(StatusCode::TOO_MANY_REQUESTS, "the queue is full"),
            Refusal::Fault(message) => Self::new(StatusCode::SERVICE_UNAVAILABLE, message),
        }
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        Self::internal(format!("the store failed: {error}"))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::TOO_MANY_REQUESTS => Some([(RETRY_AFTER, "1")]),
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            _ => None,
        };
        (self.status, advice, Json(self)).into_response()
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let text = serde_json::to_string(&self.0).unwrap_or_default() + "\n";
        ([(CONTENT_TYPE, "application/json")], text).into_response()
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        let body = Bytes::from_request(request, state).await;
        parse("the body", &body.map_err(|it| Problem::bad_request(it.body_text()))?).map(Self)
    }
}

impl IntoResponse for Zip {
    fn into_response(self) -> Response {
        let name = (CONTENT_DISPOSITION, "attachment; filename=\"artifacts.zip\"");
        ([(CONTENT_TYPE, "application/zip"), name], self.0).into_response()
    }
}

/// The error names the field that is at fault.
pub fn parse<T: DeserializeOwned>(what: &str, text: &[u8]) -> Reply<T> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let not_json = |error: &serde_json::Error| format!("{what} is not JSON: {error}");
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err(Problem::bad_request(format!("{what} is not a JSON object")));
    }
    let mut reader = serde_json::Deserializer::from_slice(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        Problem::bad_request(match (error.inner(), error.path().to_string()) {
            (inner, _) if !inner.is_data() => not_json(inner),
            (inner, path) if path == "." => format!("{what}: {inner}"),
            (inner, path) => format!("`{path}`: {inner}"),
        })
    })?;
    reader.end().map(|()| value).map_err(|error| Problem::bad_request(not_json(&error)))
}
