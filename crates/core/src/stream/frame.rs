use super::{DeclaredBounds, StreamError};
use crate::keywords;
use serde::{Deserialize, Serialize};

keywords! {
    FrameType { Open = "open", Chunk = "chunk", Done = "done", Abort = "abort" }
}

impl FrameType {
    pub fn ends_the_stream(self) -> bool {
        matches!(self, Self::Done | Self::Abort)
    }
}

/// The fields that make a chat frame part of a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "stream")]
pub struct StreamFrame {
    pub stream_id: String,
    /// 0 on `open`, and one more on each frame after it.
    pub seq: u64,
    pub frame_type: FrameType,
    /// A chunk's text, or the reason of an `abort`.
    #[serde(default)]
    pub text: String,
    /// On `open`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<DeclaredBounds>,
}

/// The stream frame that a chat frame carries, or `None` for an ordinary chat.
pub fn parse_stream_frame(message: &serde_json::Value) -> Result<Option<StreamFrame>, StreamError> {
    if message["kind"] != "stream" {
        return Ok(None);
    }
    StreamFrame::deserialize(message).map(Some).map_err(|error| StreamError::Malformed(error.to_string()))
}
