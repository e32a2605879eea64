use super::postgres::Database;
use super::process::{Process, Site};
use crate::client::{Bus, Http};
use crate::{options::Options, wire::bus};
use anyhow::{Context, Result};
use serde_json::{Value, json};

const SETUP_CODE: &str = "benchmark";

/// A hub with its default settings, one person and one bus token.
pub struct Hub {
    pub process: Process,
    pub owner_token: String,
    pub bus_token: String,
    settings: String,
    _database: Option<Database>,
}

/// Where a source takes its webhooks.
pub struct Hook {
    /// The method and the path.
    pub line: String,
    pub secret: String,
}

impl Hub {
    pub fn start(options: &Options) -> Result<Self> {
        Self::with(options, "")
    }

    /// `more` is TOML.
    pub fn with(options: &Options, more: &str) -> Result<Self> {
        let database = options.postgres.as_ref().map(Database::create).transpose()?;
        let mut settings = format!("setup_code = '{SETUP_CODE}'\n{more}\n");
        settings.extend(database.iter().map(|database| format!("database_url = {}\n", json!(database.url()))));
        let process = serve(options, &settings)?;

        let mut registration = Self::owner_login();
        (registration["name"], registration["code"]) = ("owner".into(), SETUP_CODE.into());
        let owner_token = text(&Http::connect(process.address(), "")?.post("/register", registration)?, "token")?;
        let bus_token =
            text(&Http::connect(process.address(), &owner_token)?.post("/bus-tokens", json!({}))?, "token")?;
        Ok(Self { process, owner_token, bus_token, settings, _database: database })
    }

    /// One more process with the same settings.
    pub fn add_node(&self, options: &Options) -> Result<Process> {
        serve(options, &self.settings)
    }

    pub fn owner_login() -> Value {
        json!({"email": "owner@example.org", "password": "a benchmark's passphrase"})
    }

    pub fn http(&self, token: &str) -> Result<Http> {
        Http::connect(self.process.address(), token)
    }

    pub fn owner(&self) -> Result<Http> {
        self.http(&self.owner_token)
    }

    pub fn join(&self, name: &str, token: &str) -> Result<Bus> {
        Bus::join(self.process.address(), &bus::greeting(name, token))
    }

    pub fn guest(&self, name: &str) -> Result<Bus> {
        self.join(name, &self.bus_token)
    }

    /// Returns its key.
    pub fn add_mind(&self, name: &str) -> Result<String> {
        text(&self.owner()?.post("/minds", json!({"name": name}))?, "key")
    }

    pub fn add_source(&self, name: &str, profile: Option<&str>) -> Result<Hook> {
        let source = self.owner()?.post("/sources", json!({"name": name, "kind": "generic", "profile": profile}))?;
        Ok(Hook { line: format!("POST {}", text(&source, "path")?), secret: text(&source, "secret")? })
    }

    pub fn unread(&self, key: &str) -> Result<u64> {
        self.http(key)?.get("/chat/unread")?["count"].as_u64().context("the hub sent no count")
    }
}

fn serve(options: &Options, settings: &str) -> Result<Process> {
    let site = Site::new(&options.scratch)?;
    site.write("hub.toml", settings)?;
    let arguments = format!("serve --data data --config hub.toml --listen {}", site.address);
    Process::start(&options.hub, &arguments, site)
}

fn text(answer: &Value, field: &str) -> Result<String> {
    answer[field].as_str().map(Into::into).with_context(|| format!("the hub sent no {field}"))
}
