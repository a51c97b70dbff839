//! The routes, and the OpenAPI document that is made from them.

mod about;
mod check;
mod execute;
mod gate;
mod jobs;
mod page;
mod reply;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{Method, StatusCode, Uri};
use axum::routing::get;
use axum::{Router, middleware};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::jobs::{Job, Jobs, Keeping};
use crate::protocol::{JobState, Submission};
pub use about::ActorName;
use reply::{Json, Problem, Reply};

/// What every route can use.
#[derive(Clone)]
pub struct Service {
    jobs: Arc<Jobs>,
    actors: Arc<[ActorName]>,
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Cavil", description = "Finds counterexamples to putative theorems."),
    security((), ("token" = []))
)]
struct Document;

/// Cancels a job when the client that waits for it goes away.
struct Waiter(Arc<Jobs>, Arc<Job>);

pub fn all(jobs: Arc<Jobs>, actors: Vec<ActorName>) -> Router {
    let service = Service { jobs, actors: actors.into() };
    let (guarded, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(check::check))
        .routes(routes!(jobs::submit))
        .routes(routes!(jobs::follow, jobs::delete))
        .routes(routes!(jobs::cancel))
        .routes(routes!(jobs::artifacts))
        .routes(routes!(execute::execute))
        .routes(routes!(about::actors))
        .routes(routes!(about::metrics))
        .split_for_parts();
    let (open, more) = OpenApiRouter::new().routes(routes!(about::health)).split_for_parts();
    document.merge(more);
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    guarded
        .route("/openapi.json", get(async move || Json(document)))
        .route_layer(middleware::from_fn_with_state(service.clone(), gate::admit))
        .merge(open)
        .merge(page::routes())
        .fallback(async |uri: Uri| {
            Problem::new(StatusCode::NOT_FOUND, format!("there is no route `{}`", uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            let message = format!("`{}` does not take {method}", uri.path());
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, message)
        })
        // `gate::admit` has the limit.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(service.clone(), gate::surround))
        .with_state(service)
}

impl Service {
    /// Does what may wait for the disk or take long, away from the threads that answer requests.
    async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Jobs) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let jobs = self.jobs.clone();
        tokio::task::spawn_blocking(move || work(&jobs)).await.map_err(Problem::internal)?
    }

    /// Runs a job for a client that waits.
    async fn complete(
        &self,
        submission: Submission,
        keeping: Keeping,
    ) -> Reply<(JobState, Arc<Job>)> {
        submission.validate().map_err(Problem::bad_request)?;
        let waiter = Waiter(self.jobs.clone(), self.jobs.submit(submission, keeping)?);
        Ok((waiter.1.ended().await, waiter.1.clone()))
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.cancel(&self.1);
    }
}
