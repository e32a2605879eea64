//! The operator's settings: a TOML file, then `SYNAPSE_HUB_*` variables, then flags, each winning over the last.

use crate::{proxies::TrustedProxies, tls::TlsFiles};
use anyhow::{Context, anyhow, ensure};
use config::{Environment, File, FileFormat};
use directories::ProjectDirs;
use serde::Deserialize;
use std::{collections::BTreeMap, env, fs, path::PathBuf};
use synapse_core::Limits;
use synapse_engine::{ModelSettings, ServiceUrls, ToolServerSettings};
use url::Url;

const PREFIX: &str = "SYNAPSE_HUB";

/// The flags that say which hub is meant.
#[derive(clap::Args)]
pub struct Location {
    /// The data folder [default: the platform's]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A TOML file of settings
    #[arg(long, value_name = "FILE", env = "SYNAPSE_HUB_CONFIG")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

/// Not `Debug`: it holds secrets.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    data: Option<PathBuf>,
    pub listen: Option<String>,
    pub public_url: Option<Url>,
    pub tls: Option<TlsFiles>,
    pub trusted_proxies: TrustedProxies,
    pub metrics_token: Option<String>,
    pub log: Option<String>,
    pub log_format: LogFormat,
    setup_code: Option<String>,
    open_registration: bool,
    database_url: Option<String>,
    nats_url: Option<String>,
    files_url: Option<Url>,
    allow_private_urls: bool,
    limits: Limits,
    pub models: BTreeMap<String, ModelSettings>,
    tools: BTreeMap<String, ToolServerSettings>,
    services: ServiceUrls,
}

impl Settings {
    pub fn load(location: &Location) -> anyhow::Result<Self> {
        let mut sources = config::Config::builder();
        if let Some(path) = &location.config {
            let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
            sources = sources.add_source(File::from_str(&text, FileFormat::Toml));
        }
        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let variables = variables.filter(|(name, _)| name != "SYNAPSE_HUB_CONFIG").collect();
        let environment = Environment::with_prefix(PREFIX).prefix_separator("_").separator("__").ignore_empty(true);
        let settings =
            sources.add_source(environment.source(Some(variables))).build().and_then(|all| all.try_deserialize());
        let settings: Self =
            settings.map_err(|error| anyhow!("the settings are not as expected: {}", without_source_line(&error)))?;
        ensure!(
            settings.tls.is_none() || settings.public_url.is_some(),
            "with [tls], set public_url too: https:// and the name in the certificate"
        );
        let metrics_token = settings.metrics_token.as_deref().map(|token| token.trim().to_owned());
        ensure!(
            metrics_token.as_ref().is_none_or(|token| token.len() >= 16),
            "metrics_token needs 16 characters or more"
        );
        Ok(Self { data: location.data.clone().or(settings.data), metrics_token, ..settings })
    }

    pub fn for_engine(&self) -> anyhow::Result<synapse_engine::Config> {
        let setup_code = self.setup_code.as_deref().map(str::trim);
        ensure!(setup_code != Some(""), "setup_code is empty; leave it out to get a random one");
        let platform = || ProjectDirs::from("", "", "synapse-hub").map(|folders| folders.data_dir().into());
        Ok(synapse_engine::Config {
            data: self.data.clone().or_else(platform).context("there is no home folder; name a folder with --data")?,
            database_url: self.database_url.as_deref().map(|url| url.trim().into()),
            nats_url: self.nats_url.clone(),
            files_url: self.files_url.clone(),
            setup_code: setup_code.map(Into::into),
            open_registration: self.open_registration,
            public_url: self.public_url.clone(),
            allow_private_urls: self.allow_private_urls,
            limits: self.limits.clone(),
            models: self.models.clone(),
            tools: self.tools.clone(),
            services: self.services.clone(),
        })
    }
}

/// A TOML error quotes the line at fault, which may hold a password.
fn without_source_line(error: &config::ConfigError) -> String {
    let is_quoted =
        |line: &str| line.trim_start_matches(|sign: char| sign.is_ascii_digit() || sign == ' ').starts_with('|');
    error.to_string().lines().filter(|line| !is_quoted(line)).collect::<Vec<_>>().join(": ")
}
