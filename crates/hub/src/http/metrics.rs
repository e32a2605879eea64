//! `/metrics`, for Prometheus. It spans all workspaces, so it has a token of its own, and is off without one.

use super::Result;
use super::extract::bearer;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::{Router, extract::State, middleware::map_response_with_state, routing::get};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::{family::Family, gauge::ConstGauge};
use prometheus_client::registry::Registry;
use std::sync::Arc;
use synapse_core::{Error, text};
use synapse_engine::{Backlog, Hub, Readings};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

struct Metrics {
    hub: Arc<Hub>,
    token: String,
    responses: Family<[(&'static str, u16); 1], Counter>,
}

pub fn add_to(router: Router, hub: Arc<Hub>, token: String) -> Router {
    let metrics = Arc::new(Metrics { hub, token, responses: Family::default() });
    router.layer(map_response_with_state(metrics.clone(), count)).route("/metrics", get(scrape).with_state(metrics))
}

async fn count(State(metrics): State<Arc<Metrics>>, response: Response) -> Response {
    metrics.responses.get_or_create(&[("status", response.status().as_u16())]).inc();
    response
}

async fn scrape(State(metrics): State<Arc<Metrics>>, headers: HeaderMap) -> Result<Response> {
    if !bearer(&headers).is_some_and(|offered| text::is_same_secret(offered, &metrics.token)) {
        return Err(Error::unauthenticated("send the hub's metrics_token as a Bearer token").into());
    }
    let (mut registry, mut page) = (registry_of(metrics.hub.readings().await), String::new());
    registry.register("http_responses", "Answers over HTTP", metrics.responses.clone());
    encode(&mut page, &registry).map_err(Error::bug)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], page).into_response())
}

fn registry_of(Readings { bus_connections, unsent_bytes, writer, backlogs }: Readings) -> Registry {
    let mut registry = Registry::with_prefix("synapse");
    registry.register("writes", "Jobs that the writer has run", ConstCounter::new(writer.jobs));
    registry.register("write_batches", "The batches that they shared", ConstCounter::new(writer.batches));
    registry.register("writer_busy_seconds", "The time that they took", ConstCounter::new(writer.busy.as_secs_f64()));
    let mut gauge = |name, help, value: u64| registry.register(name, help, ConstGauge::new(value as i64));
    gauge("bus_connections", "Connections that have signed in to this node", bus_connections as u64);
    gauge("bus_unsent_bytes", "What this node's readers are behind", unsent_bytes as u64);
    gauge("database_up", "Whether the database answers", backlogs.is_some().into());
    if let Some(backlogs) = backlogs {
        let sum = |part: fn(&Backlog) -> u64| backlogs.iter().map(part).sum::<u64>();
        gauge("workspaces", "Workspaces", backlogs.len() as u64);
        gauge("messages_unread", "Messages that a mind has yet to read", sum(|it| it.unread_by_minds));
        gauge("events_pending", "Events that wait to be routed", sum(|it| it.events_pending));
        gauge("events_held", "Events whose sender is not allowed yet", sum(|it| it.events_held));
        gauge("events_failed", "Events that could not be routed", sum(|it| it.events_failed));
        gauge("runs_queued", "Runs that wait", sum(|it| it.runs_queued));
        gauge("runs_running", "Runs under way", sum(|it| it.runs_running));
        gauge("outbox_pending", "What is still to go to the outside", sum(|it| it.outbox_pending));
        gauge("outbox_failed", "What could not be sent to the outside", sum(|it| it.outbox_failed));
    }
    registry
}
