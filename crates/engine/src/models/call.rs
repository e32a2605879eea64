//! One streamed call to a model.

use super::settings::{Api, ModelSettings};
use super::{Failure, Remedy};
use crate::tools::ToolSpec;
use anyhow::Context as _;
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{
    self, Binary, ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, ContentPart, JsonSpec, MessageContent,
    ReasoningEffort, StopReason, StreamEnd, ToolResponse,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use parking_lot::Mutex;
use serde_json::{Value, json};
use synapse_core::FileId;
use synapse_core::reaction::{BYTES_PER_TOKEN, Context, TokenUse, ToolCall, Turn};

/// Options that make a reply in JSON steadier. Some models refuse one, and nothing but trying tells which.
const DISPENSABLE: [&str; 2] = [TEMPERATURE, RESPONSE_FORMAT];
const TEMPERATURE: &str = "temperature";
const RESPONSE_FORMAT: &str = "response_format";
/// Some servers demand this field of a model's earlier turns, and others refuse it.
const REASONING: &str = "reasoning_content";

pub(crate) struct Model {
    /// Of its table in the settings.
    pub name: String,
    settings: ModelSettings,
    key: Option<String>,
    client: Client,
    /// What its server has refused a request over: options of `DISPENSABLE`, and the lack of `REASONING`.
    refused: Mutex<Vec<&'static str>>,
}

pub(crate) struct Prompt<'a> {
    pub context: &'a Context,
    /// The bytes of the context's images.
    pub images: HashMap<FileId, Bytes>,
    pub tools: &'a [ToolSpec],
    /// The reply is to be JSON of this schema.
    pub schema: Option<Value>,
    pub most_bytes: usize,
}

pub(crate) struct Reply {
    pub text: String,
    /// Still without results.
    pub calls: Vec<ToolCall>,
    /// The model ran out of tokens.
    pub is_cut: bool,
}

impl Model {
    pub(super) fn new(name: String, settings: ModelSettings) -> anyhow::Result<Self> {
        // A key that is missing fails each run with that cause, and does not keep the rest of the hub down.
        let key = settings.api_key_env.as_deref().and_then(|variable| std::env::var(variable.trim()).ok());
        let client = Client::builder().build().with_context(|| format!("cannot set up the model {name}"))?;
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Ok(Self { name, key, settings, client, refused: Mutex::default() })
    }

    /// What a prompt may take of the window. The rest is for the reply.
    pub fn prompt_tokens(&self) -> usize {
        let window = self.settings.context_tokens();
        window.saturating_sub(self.settings.max_output_tokens.map_or(window / 4, |most| most as usize))
    }

    pub fn sees_images(&self) -> bool {
        self.settings.sees_images()
    }

    /// `on_text` gets the reply as it comes. A reply that breaks off is a failure.
    ///
    /// `spent` is kept up to date, so it holds the cost of a call that fails or is dropped too. It is an estimate
    /// until the server has given its count.
    pub async fn call(
        &self,
        prompt: Prompt<'_>,
        spent: &mut TokenUse,
        mut on_text: impl FnMut(&str),
    ) -> Result<Reply, Failure> {
        let adjustable: &[_] = if prompt.schema.is_some() { &DISPENSABLE } else { &[REASONING] };
        loop {
            let refused = self.refused.lock().clone();
            let Failure { cause, remedy } = match self.stream(&prompt, &refused, spent, &mut on_text).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let blamed = adjustable.iter().find(|field| cause.contains(*field) && !refused.contains(field));
            if let Some(field) = blamed.filter(|_| remedy == Remedy::None) {
                self.refused.lock().push(field);
                continue;
            }
            let cause = self.key.as_ref().map_or(cause.clone(), |key| cause.replace(key, "[the key]"));
            return Err(Failure { cause: format!("the model {:?} failed: {cause}", self.name), remedy });
        }
    }

    async fn stream(
        &self,
        prompt: &Prompt<'_>,
        refused: &[&str],
        spent: &mut TokenUse,
        mut on_text: impl FnMut(&str),
    ) -> Result<Reply, Failure> {
        let (target, options) = (self.target()?, self.options(prompt, refused));
        let request = request(prompt, refused.contains(&REASONING));
        let response = self.client.exec_chat_stream(target, request, Some(&options)).await;
        let (mut events, mut text) = (response.map_err(|error| Failure::of(&error))?.stream, String::new());
        let (mut bytes, mut reasoned) = (0, 0);
        spent.input_tokens = prompt.context.tokens() as u64;
        while let Some(event) = events.next().await {
            match event {
                Ok(ChatStreamEvent::Chunk(chunk)) => {
                    on_text(&chunk.content);
                    text += &chunk.content;
                    bytes += chunk.content.len();
                }
                Ok(ChatStreamEvent::ReasoningChunk(chunk)) => reasoned += chunk.content.len(),
                Ok(ChatStreamEvent::ToolCallChunk(_)) => bytes += BYTES_PER_TOKEN,
                Ok(ChatStreamEvent::End(end)) => return reply(text, end, spent),
                Ok(_) => {}
                Err(error) => {
                    // A server that refuses a call, or is not reached, charges nothing.
                    if spent.output_tokens == 0 {
                        spent.input_tokens = 0;
                    }
                    return Err(Failure::of(&error));
                }
            }
            spent.output_tokens = (bytes + reasoned).div_ceil(BYTES_PER_TOKEN) as u64;
            if bytes > prompt.most_bytes {
                return Err(Failure {
                    cause: format!("its answer went past {} bytes", prompt.most_bytes),
                    remedy: Remedy::None,
                });
            }
        }
        Err(Failure::passing("its answer broke off"))
    }

    fn target(&self) -> Result<ServiceTarget, Failure> {
        if let (Some(variable), None) = (&self.settings.api_key_env, &self.key) {
            return Err(Failure {
                cause: format!("the hub has no API key in the variable {variable}"),
                remedy: Remedy::None,
            });
        }
        let adapter = if self.settings.api == Api::Anthropic { AdapterKind::Anthropic } else { AdapterKind::OpenAI };
        Ok(ServiceTarget {
            endpoint: Endpoint::from_owned(self.settings.base_url()),
            auth: AuthData::from_single(self.key.as_deref().unwrap_or("none")),
            model: ModelIden::new(adapter, ReasoningEffort::from_model_name(self.settings.model.trim()).1),
        })
    }

    fn options(&self, prompt: &Prompt, refused: &[&str]) -> ChatOptions {
        const JSON_TOKENS: u32 = 2048;
        let mut options = ChatOptions::default().with_capture_usage(true).with_capture_tool_calls(true);
        // The library reads the end of a name like `qwen3-max` as an option. So it is given the name without that
        // end, and the whole name is put back here.
        options.extra_body = Some(json!({"model": self.settings.model.trim()}));
        options.max_tokens = self.settings.max_output_tokens.or(prompt.schema.as_ref().map(|_| JSON_TOKENS));
        // Or one payload would get one key now, and another later.
        options.temperature = (prompt.schema.is_some() && !refused.contains(&TEMPERATURE)).then_some(0.0);
        // Only some Anthropic models take a schema, and all of them follow examples.
        match &prompt.schema {
            Some(schema) if self.settings.api == Api::OpenAi && !refused.contains(&RESPONSE_FORMAT) => {
                options.with_response_format(JsonSpec::new("reply", schema.clone()))
            }
            _ => options,
        }
    }
}

fn request(prompt: &Prompt, needs_reasoning: bool) -> ChatRequest {
    // Reasoning is not kept, so the field is blank.
    let assistant =
        |content| ChatMessage::assistant(content).with_reasoning_content(needs_reasoning.then(|| " ".into()));
    let mut messages = Vec::new();
    for turn in &prompt.context.turns {
        match turn {
            Turn::User { text, images } => {
                let images = images.iter().filter_map(|file| {
                    Some(Binary::from_base64(
                        &file.content_type,
                        BASE64_STANDARD.encode(prompt.images.get(&file.id)?),
                        None,
                    ))
                });
                messages
                    .push(ChatMessage::user(MessageContent::from_text(text).extended(images.map(ContentPart::Binary))));
            }
            Turn::Assistant(text) => messages.push(assistant(MessageContent::from_text(text))),
            Turn::Tools(round) => {
                let said = (!round.text.trim().is_empty()).then(|| ContentPart::Text(round.text.clone()));
                let calls = round.calls.iter().map(|call| {
                    ContentPart::ToolCall(chat::ToolCall {
                        call_id: call.id.clone(),
                        fn_name: call.name.clone(),
                        fn_arguments: Value::Object(call.arguments.as_object().cloned().unwrap_or_default()),
                        thought_signatures: None,
                    })
                });
                messages.push(assistant(MessageContent::from_iter(said.into_iter().chain(calls))));
                messages.push(
                    round.calls.iter().map(|call| ToolResponse::new(&call.id, &call.result)).collect::<Vec<_>>().into(),
                );
            }
        }
    }
    let request = ChatRequest::new(messages).with_system(&prompt.context.system);
    let tools = prompt
        .tools
        .iter()
        .map(|tool| chat::Tool::new(&*tool.name).with_description(&tool.description).with_schema(tool.schema.clone()));
    if prompt.tools.is_empty() { request } else { request.with_tools(tools) }
}

fn reply(text: String, end: StreamEnd, spent: &mut TokenUse) -> Result<Reply, Failure> {
    let counted = end.captured_usage.clone().unwrap_or_default();
    let or_estimate = |count: Option<i32>, estimate| count.and_then(|count| count.try_into().ok()).unwrap_or(estimate);
    spent.input_tokens = or_estimate(counted.prompt_tokens, spent.input_tokens);
    spent.output_tokens = or_estimate(counted.completion_tokens, spent.output_tokens);
    if let Some(StopReason::ContentFilter(reason)) = &end.captured_stop_reason {
        return Err(Failure { cause: format!("its server withheld the answer ({reason})"), remedy: Remedy::None });
    }
    let is_cut = matches!(end.captured_stop_reason, Some(StopReason::MaxTokens(_)));
    let calls = end.captured_into_tool_calls().unwrap_or_default().into_iter();
    let calls = calls.map(|call| ToolCall {
        id: call.call_id,
        name: call.fn_name,
        arguments: call.fn_arguments,
        result: String::new(),
    });
    Ok(Reply { text, calls: calls.collect(), is_cut })
}
