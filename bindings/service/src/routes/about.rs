//! What the service tells of itself.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use cavil::actors::Actor;
use serde::Serialize;
use utoipa::ToSchema;

use super::Service;
use super::reply::{Json, Problem};

/// What a program calls an actor.
#[derive(Clone, Serialize, ToSchema)]
pub struct ActorName {
    name: String,
    r#type: String,
    version: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Actors {
    /// Of several with one name and type, the last is the default.
    actors: Vec<ActorName>,
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    status: &'static str,
    version: &'static str,
}

impl ActorName {
    pub fn of(actor: &dyn Actor) -> Self {
        let (name, version) = (actor.name().into(), actor.version().map(Into::into));
        Self { name, r#type: actor.actor_type().name().into(), version }
    }
}

/// List the actors that programs may use
#[utoipa::path(get, path = "/v1/actors", responses(
    (status = 200, description = "The registered actors", body = Actors),
    (status = "default", description = "The request is refused", body = Problem),
))]
pub async fn actors(State(service): State<Service>) -> Json<Actors> {
    Json(Actors { actors: service.actors.to_vec() })
}

/// Ask whether the service is up
#[utoipa::path(get, path = "/health", security(()), responses(
    (status = 200, description = "It is", body = Health),
))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

/// Read the metrics
#[utoipa::path(get, path = "/metrics", responses(
    (status = 200, description = "In Prometheus's text format", body = String, content_type = "text/plain"),
    (status = "default", description = "The request is refused", body = Problem),
))]
pub async fn metrics(State(Service { jobs, .. }): State<Service>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], jobs.metrics.text(jobs.load()))
}
