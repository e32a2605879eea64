//! On one node of several, a request waits until the node has caught up. So no client needs a sticky session.

use super::Result;
use super::extract::bearer;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use std::sync::Arc;
use synapse_core::accounts::SEAT_HEADER;
use synapse_engine::Hub;

pub async fn catch_up(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Result<Response> {
    if let Some(token) = bearer(request.headers()) {
        // These two only write, and the writer catches up anyway.
        let only_writes = matches!(request.uri().path(), "/chat/send" | "/chat/reply")
            && !request.headers().contains_key(SEAT_HEADER);
        if !only_writes || hub.authenticate(token).is_err() {
            hub.catch_up_for(token).await?;
        }
    }
    Ok(next.run(request).await)
}
