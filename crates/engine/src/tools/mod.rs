//! What a model may call. A profile has only the tools that it lists.

mod built_in;
mod servers;
mod toolbox;

pub use servers::ToolServerSettings;
pub(crate) use servers::ToolServers;
pub(crate) use toolbox::{Toolbox, check_listed, is_built_in, listable};

/// A tool, as a model is told of it.
#[derive(Clone, serde::Serialize)]
pub(crate) struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: serde_json::Value,
}
