//! `/v1/check`.

use axum::extract::State;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Service;
use super::reply::{Json, Problem, Reply};
use crate::jobs::Keeping;
use crate::protocol::{Check, Notice, Submission};

#[derive(Serialize, ToSchema)]
pub struct Checked {
    /// One for each conjecture, as `cavil check --output json` prints it.
    #[schema(value_type = Vec<Object>)]
    results: Vec<Value>,
    warnings: Vec<Notice>,
}

/// Check a problem, and wait for the answers
#[utoipa::path(post, path = "/v1/check", request_body = Check, responses(
    (status = 200, description = "Every conjecture has an outcome", body = Checked),
    (status = 422, description = "The problem has an error", body = Problem),
    (status = 429, description = "The queue is full", body = Problem),
    (status = 504, description = "The job passed the service's time limit", body = Problem),
    (status = "default", description = "The request is refused, or the job failed", body = Problem),
))]
pub async fn check(
    State(service): State<Service>,
    Json(check): Json<Check>,
) -> Reply<Json<Checked>> {
    let submission = Submission { check: Some(check), ..Submission::default() };
    let (job, _) = service.complete(submission, Keeping::Events).await?;
    Problem::of(&job)?;
    let (results, warnings) = (job.results().cloned().collect(), job.notices().cloned().collect());
    Ok(Json(Checked { results, warnings }))
}
