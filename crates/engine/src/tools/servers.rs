//! The operator's MCP servers. Each is started or dialled when it is first needed, and again if it has gone.

use anyhow::{Context, bail, ensure};
use rmcp::model::{CallToolRequestParams, ContentBlock, EmbeddedResource, ResourceContents, Tool};
use rmcp::service::{Peer, RoleClient, RunningService, ServiceExt};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::{env, process::Stdio, time::Duration};
use synapse_core::{json::Object, name};
use tokio::{process::Command, sync::Mutex, time};
use url::Url;

const ANSWERS_WITHIN: Duration = Duration::from_secs(60);
/// All else in the hub's environment, its keys above all, stays with the hub.
const INHERITED: [&str; 8] = ["PATH", "HOME", "USER", "LANG", "TMPDIR", "SYSTEMROOT", "USERPROFILE", "APPDATA"];

/// One `[tools.*]` table. Not `Debug`: it may hold secrets.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolServerSettings {
    command: Vec<String>,
    /// Variables of the hub's that the command gets too.
    pass_env: Vec<String>,
    url: Option<Url>,
    /// The variable that holds the Bearer token for `url`.
    token_env: Option<String>,
}

pub(crate) struct ToolServers(BTreeMap<String, ToolServer>);

pub(super) struct ToolServer {
    pub name: String,
    settings: ToolServerSettings,
    service: Mutex<Option<RunningService<RoleClient, ()>>>,
}

impl ToolServers {
    pub fn new(settings: BTreeMap<String, ToolServerSettings>) -> anyhow::Result<Self> {
        let servers = settings.into_iter().map(|(name, settings)| {
            ensure!(
                settings.command.is_empty() == settings.url.is_some(),
                "[tools.{name}] needs either command or url"
            );
            let is_taken = super::built_in::BuiltIn::from_word(&name::fold(&name)).is_some();
            ensure!(!is_taken && !name.contains('.'), "[tools.{name}] has a dot or a built-in tool's name; rename it");
            Ok((name::fold(&name).into(), ToolServer { name, settings, service: Mutex::default() }))
        });
        servers.collect::<anyhow::Result<_>>().map(Self)
    }

    pub(super) fn get(&self, name: &str) -> Option<&ToolServer> {
        self.0.get(&*name::fold(name))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|server| &*server.name)
    }

    /// How many tools each offers. It leaves none running.
    pub async fn try_all(&self) -> Vec<(&str, anyhow::Result<usize>)> {
        let tried = self.0.values().map(async |server| (&*server.name, server.tools().await.map(|tools| tools.len())));
        let mut tried = futures_util::future::join_all(tried).await;
        self.close().await;
        // The library's own errors may quote the server's address, with a secret in it.
        for (_, listed) in &mut tried {
            if let Err(error) = listed {
                *error = anyhow::anyhow!("{error}");
            }
        }
        tried
    }

    /// Ends the processes that the hub started.
    pub async fn close(&self) {
        for server in self.0.values() {
            if let Some(service) = server.service.lock().await.take() {
                _ = service.cancel().await;
            }
        }
    }
}

impl ToolServer {
    pub async fn tools(&self) -> anyhow::Result<Vec<Tool>> {
        let list = async || {
            time::timeout(ANSWERS_WITHIN, async {
                self.peer().await?.list_all_tools().await.context("it did not list its tools")
            })
            .await
            .context("it did not answer")?
        };
        // Only using a connection shows that it has gone stale.
        match list().await {
            Err(_) if self.service.lock().await.take().is_some() => list().await,
            listed => listed,
        }
    }

    /// What the tool returned, as text. A failure is text too, for the model to deal with.
    pub async fn call(&self, tool: &str, arguments: Object) -> anyhow::Result<String> {
        let call = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result = match self.peer().await?.call_tool(call).await {
            Ok(result) => result,
            Err(rmcp::ServiceError::McpError(refusal)) => bail!("{}", refusal.message),
            Err(_) => bail!("the connection to the tool's server broke off"),
        };
        let text = |block: &ContentBlock| match block {
            ContentBlock::Text(text) => text.text.clone(),
            ContentBlock::Resource(EmbeddedResource {
                resource: ResourceContents::TextResourceContents { text, .. },
                ..
            }) => text.clone(),
            ContentBlock::ResourceLink(link) => format!("[link to {}: {}]", link.name, link.uri),
            _ => "[content that is not text]".into(),
        };
        let text = match (&*result.content, result.structured_content) {
            ([], Some(structured)) => structured.to_string(),
            (blocks, _) => blocks.iter().map(text).collect::<Vec<_>>().join("\n"),
        };
        ensure!(result.is_error != Some(true), "{text}");
        Ok(text)
    }

    async fn peer(&self) -> anyhow::Result<Peer<RoleClient>> {
        let mut service = self.service.lock().await;
        let running = match service.take().filter(|running| !running.is_transport_closed()) {
            Some(running) => running,
            None => self.connect().await?,
        };
        Ok(service.insert(running).peer().clone())
    }

    async fn connect(&self) -> anyhow::Result<RunningService<RoleClient, ()>> {
        let settings = &self.settings;
        if let Some(url) = &settings.url {
            let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
            if let Some(variable) = &settings.token_env {
                config = config.auth_header(
                    env::var(variable)
                        .ok()
                        .with_context(|| format!("the hub has no token in the variable {variable}"))?
                        .trim(),
                );
            }
            let transport = StreamableHttpClientTransport::from_config(config);
            return ().serve(transport).await.context("it cannot be reached, or refused the hub");
        }
        let variables = INHERITED.into_iter().chain(settings.pass_env.iter().map(String::as_str));
        let mut command = Command::new(&settings.command[0]);
        command.args(&settings.command[1..]).env_clear().kill_on_drop(true);
        command.envs(variables.filter_map(|name| Some((name, env::var_os(name)?))));
        let (process, _) = TokioChildProcess::builder(command)
            .stderr(Stdio::null())
            .spawn()
            .context("its command cannot be started")?;
        ().serve(process).await.context("its command does not speak MCP")
    }
}
