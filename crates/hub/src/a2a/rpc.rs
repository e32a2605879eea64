//! A2A's methods, over JSON-RPC. A stream is server-sent events, each of them a whole response.

use super::{events, wire};
use crate::http::{Json, log_cause};
use a2a::{error_code::*, methods::*, *};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::convert::Infallible;
use synapse_core::{Code, Error, MessageId, json};
use synapse_engine::{Caller, Errand, Following};

type Result<T> = std::result::Result<T, A2AError>;

/// One agent, as one request addresses it.
pub struct Endpoint {
    pub caller: Caller,
    pub agent: String,
    pub hub_url: String,
    /// The `A2A-Version` header.
    pub version: Option<String>,
}

enum Answer {
    Once(Value),
    Stream { following: Box<Following>, history_length: Option<i32> },
}

impl Endpoint {
    pub async fn answer(self, body: &[u8], json_depth: usize) -> Response {
        let (id, answer) = match decode(body, json_depth) {
            Ok(request) => (request.id.clone(), self.perform(request).await),
            Err(error) => (JsonRpcId::Null, Err(error)),
        };
        match answer {
            Ok(Answer::Stream { following, history_length }) => {
                let events = events::of(*following, self.hub_url, history_length).map(move |event| {
                    let response = respond(id.clone(), event.map_err(about_a_task));
                    Ok::<_, Infallible>(Event::default().data(json::write(&response)))
                });
                Sse::new(events).keep_alive(KeepAlive::default()).into_response()
            }
            Ok(Answer::Once(result)) => Json(respond(id, Ok(result))).into_response(),
            Err(error) => Json(respond::<()>(id, Err(error))).into_response(),
        }
    }

    async fn perform(&self, request: JsonRpcRequest) -> Result<Answer> {
        self.check_version()?;
        let task = |errand: Errand, history_length| wire::task(&errand, &self.hub_url, history_length);
        match &*request.method {
            SEND_MESSAGE | SEND_STREAMING_MESSAGE => {
                let SendMessageRequest { message, configuration: asked, .. } = params(request.params)?;
                if asked.as_ref().is_some_and(|asked| asked.task_push_notification_config.is_some()) {
                    return Err(A2AError::push_notification_not_supported());
                }
                let (history_length, at_once) =
                    asked.map_or((None, None), |it| (it.history_length, it.return_immediately));
                let mut errand = self.send(message).await?;
                if request.method == SEND_STREAMING_MESSAGE {
                    return Ok(self.stream(errand, history_length));
                }
                if at_once != Some(true) {
                    errand = self.caller.follow_errand(errand).outcome().await.map_err(about_a_task)?;
                }
                Ok(Answer::Once(json!(SendMessageResponse::Task(task(errand, history_length)))))
            }
            GET_TASK => {
                let GetTaskRequest { id, history_length, .. } = params(request.params)?;
                Ok(Answer::Once(json!(task(self.find(&id).await?, history_length))))
            }
            CANCEL_TASK => {
                let CancelTaskRequest { id, .. } = params(request.params)?;
                match self.caller.cancel_errand(&self.agent, task_id(&id)?).await {
                    Err(error) if error.code == Code::Conflict => Err(A2AError::new(TASK_NOT_CANCELABLE, error.detail)),
                    cancelled => Ok(Answer::Once(json!(task(cancelled.map_err(about_a_task)?, None)))),
                }
            }
            SUBSCRIBE_TO_TASK => {
                let SubscribeToTaskRequest { id, .. } = params(request.params)?;
                match self.find(&id).await? {
                    errand if errand.state.is_open() => Ok(self.stream(errand, None)),
                    _ => Err(A2AError::unsupported_operation("the task has ended; read it with GetTask")),
                }
            }
            CREATE_PUSH_CONFIG | GET_PUSH_CONFIG | LIST_PUSH_CONFIGS | DELETE_PUSH_CONFIG => {
                Err(A2AError::push_notification_not_supported())
            }
            method if is_valid(method) => Err(A2AError::unsupported_operation(format!("this hub has no {method}"))),
            method => Err(A2AError::method_not_found(method)),
        }
    }

    /// A client of 0.3 names no version, but then none of its methods is found.
    fn check_version(&self) -> Result<()> {
        match self.version.as_deref().map(str::trim) {
            Some(asked) if !["", "1"].contains(&asked.split('.').next().unwrap_or_default()) => {
                Err(A2AError::new(VERSION_NOT_SUPPORTED, format!("this hub speaks A2A {VERSION}, and not {asked}")))
            }
            _ => Ok(()),
        }
    }

    async fn send(&self, message: Message) -> Result<Errand> {
        if let Some(id) = message.task_id.as_deref().filter(|id| !id.is_empty()) {
            self.find(id).await?;
            return Err(A2AError::unsupported_operation("a task takes one message; to go on, send only its contextId"));
        }
        let new = wire::errand(&self.caller, &self.agent, message).await.map_err(refusal)?;
        self.caller.give_errand(new).await.map_err(refusal)
    }

    async fn find(&self, id: &str) -> Result<Errand> {
        self.caller.errand(&self.agent, task_id(id)?).await.map_err(about_a_task)
    }

    fn stream(&self, errand: Errand, history_length: Option<i32>) -> Answer {
        Answer::Stream { following: Box::new(self.caller.follow_errand(errand)), history_length }
    }
}

fn decode(body: &[u8], json_depth: usize) -> Result<JsonRpcRequest> {
    let body = str::from_utf8(body).map_err(|_| A2AError::parse_error("the body is not UTF-8"))?;
    let body = json::admit(body.trim_start_matches('\u{FEFF}'), json_depth);
    let request =
        serde_json::from_str::<JsonRpcRequest>(&body.map_err(|error| A2AError::invalid_request(error.detail))?);
    match request {
        Ok(request) if request.jsonrpc == "2.0" => Ok(request),
        Ok(_) => Err(A2AError::invalid_request("jsonrpc must be \"2.0\"")),
        Err(error) => {
            Err(A2AError::new(if error.is_data() { INVALID_REQUEST } else { PARSE_ERROR }, error.to_string()))
        }
    }
}

fn params<T: DeserializeOwned>(params: Option<Value>) -> Result<T> {
    serde_path_to_error::deserialize(params.unwrap_or(json!({})))
        .map_err(|error| A2AError::invalid_params(error.to_string()))
}

fn task_id(id: &str) -> Result<MessageId> {
    id.parse().map_err(|_| A2AError::task_not_found(id))
}

fn respond<T: Serialize>(id: JsonRpcId, outcome: Result<T>) -> JsonRpcResponse {
    match outcome {
        Ok(result) => JsonRpcResponse::success(id, json!(result)),
        Err(error) => JsonRpcResponse::error(id, error.into()),
    }
}

fn about_a_task(error: Error) -> A2AError {
    if error.code == Code::NotFound { A2AError::new(TASK_NOT_FOUND, error.detail) } else { refusal(error) }
}

fn refusal(error: Error) -> A2AError {
    log_cause(&error);
    let code = match error.code.status() {
        401 | 403 => INVALID_REQUEST,
        400..500 => INVALID_PARAMS,
        _ => INTERNAL_ERROR,
    };
    A2AError::new(code, error.detail)
}
