//! The tools of one run. A profile lists each as `GROUP`, for all of it, or as `GROUP.ONE`.

use super::built_in::BuiltIn;
use super::servers::ToolServer;
use super::{ToolServers, ToolSpec};
use crate::runs::Tenure;
use anyhow::Context;
use serde_json::Value;
use synapse_core::accounts::MemberKind;
use synapse_core::reaction::{ToolCall, quote};
use synapse_core::{Error, Result, Workspace, name, text};

const RESULT_BYTES: usize = 64 << 10;
/// What every model's API allows of a tool's name.
const NAME_CHARS: usize = 64;

#[derive(Default)]
pub(crate) struct Toolbox<'a> {
    pub specs: Vec<ToolSpec>,
    /// One for each of `specs`.
    tools: Vec<Tool<'a>>,
    minds: Vec<String>,
}

enum Tool<'a> {
    BuiltIn(BuiltIn),
    Remote(&'a ToolServer, String),
}

fn parts(listed: &str) -> (String, Option<&str>) {
    let (group, one) = listed.split_once('.').map_or((listed, None), |(group, one)| (group, Some(one.trim())));
    (name::fold(group.trim()).into(), one)
}

pub(crate) fn listable(servers: &ToolServers) -> Vec<String> {
    BuiltIn::ALL.iter().map(|tool| tool.as_str()).chain(servers.names()).map(Into::into).collect()
}

pub(crate) fn is_built_in(listed: &str) -> bool {
    BuiltIn::from_word(&parts(listed).0).is_some()
}

pub(crate) fn check_listed(listed: &str, servers: &ToolServers, workspace: &Workspace) -> Result<()> {
    let (group, one) = parts(listed);
    let is_known = match (BuiltIn::from_word(&group), one) {
        (Some(BuiltIn::Delegate), Some(mind)) => workspace.roster.named(mind).is_some_and(|member| member.is_mind()),
        (Some(_), one) => one.is_none(),
        (None, _) => servers.get(&group).is_some(),
    };
    let unknown =
        || format!("there is no tool {listed:?}; list any of {}, or delegate.MIND", listable(servers).join(", "));
    is_known.then_some(()).ok_or_else(|| Error::bad_request(unknown()))
}

impl<'a> Toolbox<'a> {
    /// Fails if a server that is listed cannot be used.
    pub async fn open(listed: &[String], servers: &'a ToolServers, workspace: &Workspace) -> anyhow::Result<Self> {
        let listed: Vec<_> = listed.iter().map(|listed| parts(listed)).collect();
        let allows = |wanted: &str, name: &str| {
            listed
                .iter()
                .any(|(group, one)| group == wanted && one.is_none_or(|one| name::fold(one) == name::fold(name)))
        };
        let minds = workspace.roster.of_kind(MemberKind::Mind).map(|mind| mind.name.clone());
        let minds = minds.filter(|mind| allows(BuiltIn::Delegate.as_str(), mind)).collect();
        let mut toolbox = Self { minds, ..Self::default() };
        let mut groups: Vec<&String> = listed.iter().map(|(group, _)| group).collect();
        groups.sort();
        groups.dedup();
        for group in groups {
            match BuiltIn::from_word(group) {
                Some(BuiltIn::Delegate) if toolbox.minds.is_empty() => {}
                Some(tool) => toolbox.add(tool.spec(&toolbox.minds), Tool::BuiltIn(tool)),
                None => {
                    let server =
                        servers.get(group).with_context(|| format!("the hub's settings have no [tools.{group}]"))?;
                    let offered = server
                        .tools()
                        .await
                        .map_err(|error| anyhow::anyhow!("the tool server {group:?} failed: {error}"))?;
                    for tool in offered.into_iter().filter(|tool| allows(group, &tool.name)) {
                        let spec = ToolSpec {
                            name: callable_name(&format!("{group}__{}", tool.name)),
                            description: tool.description.unwrap_or_default().into(),
                            schema: Value::Object((*tool.input_schema).clone()),
                        };
                        toolbox.add(spec, Tool::Remote(server, tool.name.into()));
                    }
                }
            }
        }
        Ok(toolbox)
    }

    fn add(&mut self, spec: ToolSpec, tool: Tool<'a>) {
        self.specs.push(spec);
        self.tools.push(tool);
    }

    /// The result, or the failure in words for the model.
    pub async fn call(&self, tenure: &Tenure, call: &ToolCall, room: usize) -> String {
        // A call without arguments comes as empty text from some servers.
        let none = call.arguments.is_null() || call.arguments == "";
        let arguments = if none { Some(Default::default()) } else { call.arguments.as_object().cloned() };
        let tool = self.specs.iter().position(|spec| spec.name == call.name).map(|at| &self.tools[at]);
        let outcome = match (tool, arguments) {
            (None, _) => Err("you have no tool of that name".into()),
            (_, None) => Err("the arguments must be one JSON object".into()),
            (Some(Tool::BuiltIn(tool)), Some(arguments)) => {
                tool.call(tenure, &self.minds, &arguments.into(), room).await.map_err(|error| error.detail)
            }
            (Some(Tool::Remote(server, tool)), Some(arguments)) => {
                server.call(tool, arguments).await.map_err(|error| error.to_string())
            }
        };
        let result = outcome.unwrap_or_else(|cause| format!("Error: {cause}"));
        // A result is outside text too, and `<|` begins a role in many chat templates.
        quote::cut(&result.replace("<|", "&lt;|"), RESULT_BYTES)
    }
}

/// A name that had to be changed ends in a digest, so that it stays distinct.
fn callable_name(name: &str) -> String {
    let plain = name.replace(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_' && sign != '-', "_");
    if plain == name && name.len() <= NAME_CHARS {
        return plain;
    }
    format!("{}_{}", text::first_chars(&plain, NAME_CHARS - 7), &text::digest(name)[..6])
}
