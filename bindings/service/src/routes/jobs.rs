//! `/v1/jobs`.

use std::time::Duration;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Service;
use super::reply::{Json, Problem, Reply, Zip};
use crate::jobs::Keeping;
use crate::protocol::{JobState, Submission};

/// Proxies give up on a quiet connection after a minute.
const LONGEST_WAIT: f64 = 50.0;

type Id = Result<Path<String>, PathRejection>;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Following {
    /// Leave out this many events.
    after: Option<usize>,
    /// Wait up to this many seconds, and at most 50, for an event, for progress or for the end.
    wait: Option<f64>,
}

/// Submit a job
///
/// It is stored before it is accepted, and is run again if the service stops before it has ended.
#[utoipa::path(post, path = "/v1/jobs", request_body = Submission, responses(
    (status = 202, description = "Accepted", body = JobState),
    (status = 429, description = "The queue is full", body = Problem),
    (status = "default", description = "The request is refused", body = Problem),
))]
pub async fn submit(
    State(service): State<Service>,
    Json(submission): Json<Submission>,
) -> Reply<impl IntoResponse> {
    let accepted = service.aside(|jobs| {
        submission.validate().map_err(Problem::bad_request)?;
        Ok(jobs.submit(submission, Keeping::Stored)?)
    });
    let job = accepted.await?.state.borrow().clone();
    Ok((StatusCode::ACCEPTED, [(LOCATION, format!("/v1/jobs/{}", job.id))], Json(job)))
}

/// Follow a job
#[utoipa::path(get, path = "/v1/jobs/{id}", params(("id" = String, Path), Following), responses(
    (status = 200, description = "The job as it is now", body = JobState),
    (status = "default", description = "There is no such job, or the request is refused", body = Problem),
))]
pub async fn follow(
    State(service): State<Service>,
    id: Id,
    query: Result<Query<Following>, QueryRejection>,
) -> Reply<Json<JobState>> {
    let (id, query) = (name(id)?, query.map_err(|it| Problem::bad_request(it.body_text()))?);
    let (after, wait) = (query.after.unwrap_or(0), query.wait.unwrap_or(0.0));
    let wait = Duration::try_from_secs_f64(wait.clamp(0.0, LONGEST_WAIT)).unwrap_or_default();
    let Some(job) = service.jobs.current(&id) else {
        return Ok(Json(stored(&service, id).await?.after(after)));
    };
    let mut changes = job.state.subscribe();
    let is_news = |job: &JobState| job.state.has_ended() || job.events.len() > after;
    if !is_news(&changes.borrow_and_update()) {
        let _ = tokio::time::timeout(wait, changes.changed()).await;
    }
    Ok(Json(changes.borrow().after(after)))
}

/// Cancel a job
///
/// What it has found so far is kept. A job that has ended stays as it is.
#[utoipa::path(post, path = "/v1/jobs/{id}/cancel", params(("id" = String, Path)), responses(
    (status = 200, description = "The job has ended", body = JobState),
    (status = "default", description = "There is no such job, or the request is refused", body = Problem),
))]
pub async fn cancel(State(service): State<Service>, id: Id) -> Reply<Json<JobState>> {
    let id = name(id)?;
    match stop(&service, &id).await? {
        Some(job) => Ok(Json(job)),
        None => stored(&service, id).await.map(Json),
    }
}

/// Forget a job
///
/// It is cancelled first, if it has not ended.
#[utoipa::path(delete, path = "/v1/jobs/{id}", params(("id" = String, Path)), responses(
    (status = 204, description = "The job is gone"),
    (status = "default", description = "There is no such job, or the request is refused", body = Problem),
))]
pub async fn delete(State(service): State<Service>, id: Id) -> Reply<StatusCode> {
    let id = name(id)?;
    stop(&service, &id).await?;
    let deleted = service.aside(move |jobs| Ok(jobs.delete(&id)?)).await?;
    deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(no_such_job)
}

/// Download what a job made
///
/// A check has `results.jsonl` and `witness.json`. A run has `LOG`, and its folder.
#[utoipa::path(get, path = "/v1/jobs/{id}/artifacts", params(("id" = String, Path)), responses(
    (status = 200, description = "A zip file", body = Zip, content_type = "application/zip"),
    (status = 409, description = "The job has not ended", body = Problem),
    (status = "default", description = "There is no such job, or the request is refused", body = Problem),
))]
pub async fn artifacts(State(service): State<Service>, id: Id) -> Reply<Zip> {
    let id = name(id)?;
    let current = service.jobs.current(&id);
    if current.as_ref().is_some_and(|job| !job.state.borrow().state.has_ended()) {
        return Err(Problem::new(StatusCode::CONFLICT, "the job has not ended"));
    }
    let stored = service.aside(move |jobs| Ok(jobs.store.artifacts(&id)?)).await?;
    stored.or_else(|| Some(current?.artifacts())).map(Zip).ok_or_else(no_such_job)
}

/// Ends a job, unless only the store knows it.
async fn stop(service: &Service, id: &str) -> Reply<Option<JobState>> {
    let Some(job) = service.jobs.current(id) else { return Ok(None) };
    let job = service.aside(|jobs| {
        jobs.cancel(&job);
        Ok(job)
    });
    Ok(Some(job.await?.ended().await))
}

async fn stored(service: &Service, id: String) -> Reply<JobState> {
    service.aside(move |jobs| jobs.store.job(&id)?.ok_or_else(no_such_job)).await
}

fn name(id: Id) -> Reply<String> {
    id.map(|Path(id)| id).map_err(|_| no_such_job())
}

fn no_such_job() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "there is no such job; an old one may have been forgotten")
}
