//! The hub's MCP tools.

use super::{Call, Client};
use crate::{Error, Result};
use reqwest::header::ACCEPT;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use synapse_core::json::Object;

impl Client {
    /// Calls a tool of `/mcp` as a mind, and returns MCP's `CallToolResult`. The endpoint needs no handshake.
    pub async fn call_tool<T: DeserializeOwned>(&self, name: &str, arguments: &Object) -> Result<T> {
        let params = json!({"name": name, "arguments": arguments});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let request = self.post("/mcp").header(ACCEPT, "application/json, text/event-stream").json(&call);
        let mut answer: Object = request.answer().await?;
        match answer.remove("result") {
            Some(result) => Ok(serde_json::from_value(result)?),
            None => Err(Error::Unreadable(Value::from(answer).to_string())),
        }
    }
}
