//! `mcp`: the hub's tools on standard input and output. It lists them itself, so it starts while the hub is down.

use super::connection::ConnectionArgs;
use crate::mcp::{Backend, Server};
use rmcp::model::CallToolResult;
use rmcp::service::{RequestContext, RoleServer, ServiceExt};
use std::time::Duration;
use synapse_client::Error;
use synapse_core::json::Object;
use tokio::time;

/// Longer than any tool waits, and shorter than any harness does.
const ANSWERS_WITHIN: Duration = Duration::from_secs(57);

#[derive(clap::Args)]
pub struct Mcp {
    #[command(flatten)]
    connection: ConnectionArgs,
}

impl Mcp {
    pub async fn run(self) -> anyhow::Result<()> {
        Server(self).serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    }
}

impl Backend for Mcp {
    async fn call(
        &self,
        tool: &str,
        arguments: Object,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, String> {
        // Opened for each call, so that a new key needs no restart.
        let hub = self.connection.open().map_err(|error| format!("{error:#}. Tell your user."))?;
        let thread = context.meta.get("threadId").and_then(|id| id.as_str());
        let calling = async { hub.seat(thread).await?.call_tool(tool, &arguments).await };
        let unreachable = |cause: String| {
            format!(
                "The Synapse hub at {} does not answer ({cause}). Messages to you wait there. Go on with your work, \
                 and try again later; if it lasts, tell your user to check that `synapse-hub serve` is running.",
                hub.mind.url()
            )
        };
        match time::timeout(ANSWERS_WITHIN, calling).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(Error::Problem(refusal))) if matches!(refusal.status, 401 | 403) => {
                Err(format!("{}. Tell your user to run `synapse-hub connect`.", refusal.detail))
            }
            Ok(Err(error)) if error.is_transient() => Err(unreachable(error.to_string())),
            Ok(Err(error)) => Err(format!("The hub refused the call: {error}.")),
            Err(timeout) => Err(unreachable(timeout.to_string())),
        }
    }
}
