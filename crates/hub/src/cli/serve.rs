use crate::server::{self, Site};
use crate::settings::{Location, LogFormat, Settings};
use crate::tls::TlsFiles;
use anyhow::Context;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::io::{self, IsTerminal, Write};
use synapse_core::reaction::DEFAULT_MODEL;
use synapse_engine::{Hub, ModelSettings};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::{Layer, fmt, layer::SubscriberExt, util::SubscriberInitExt};

pub const USUAL_ADDRESS: &str = "127.0.0.1:8876";

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    location: Location,
    /// The address to listen on [default: 127.0.0.1:8876]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The default model: ollama/NAME, openai/NAME or anthropic/NAME
    #[arg(long, value_name = "PROVIDER/NAME")]
    model: Option<ModelSettings>,
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::load(&self.location)?;
        settings.models.extend(self.model.map(|model| (DEFAULT_MODEL.into(), model)));
        start_logging(&settings)?;
        let stop = stop_signal()?;
        let tls = settings.tls.as_ref().map(TlsFiles::load).transpose()?;
        let hub = Hub::open(settings.for_engine()?).await?;
        rlimit::increase_nofile_limit(u64::MAX)?;
        let address = self.listen.or(settings.listen).unwrap_or(USUAL_ADDRESS.into());
        let listener = server::listen(address.trim()).await.with_context(|| format!("cannot listen on {address}"))?;
        let own_url = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr()?);
        let mut greeting = format!("Listening on {own_url}\n");
        if let Some(code) = hub.unused_setup_code() {
            let url = settings.public_url.as_ref().map_or(&*own_url, |url| url.as_str().trim_end_matches('/'));
            let code = utf8_percent_encode(code, NON_ALPHANUMERIC).to_string().replace("%2D", "-");
            greeting += &format!("Register the first account at {url}/#/register?code={code}\n");
        }
        io::stdout().write_all(greeting.as_bytes())?;
        tracing::info!(address = own_url, version = env!("CARGO_PKG_VERSION"), "serving");
        let Settings { public_url, trusted_proxies: proxies, metrics_token, .. } = settings;
        server::serve(listener, tls, Site { hub: hub.clone(), public_url, proxies, metrics_token }, stop).await;
        hub.finish_shutdown().await?;
        tracing::info!("stopped");
        Ok(())
    }
}

fn start_logging(settings: &Settings) -> anyhow::Result<()> {
    let level = settings.log.as_deref().unwrap_or("info").trim().parse::<tracing::Level>();
    let level = level.context("log must be error, warn, info, debug or trace")?;
    // At their finer levels, libraries log the parameters of queries and requests.
    let filter = Targets::new().with_default(level.min(tracing::Level::WARN)).with_target("synapse", level);
    // These two quote what other servers sent them, even in their errors.
    let filter = filter.with_target("genai", LevelFilter::OFF).with_target("rmcp", LevelFilter::OFF);
    let lines = fmt::layer().with_writer(io::stderr);
    let lines = match settings.log_format {
        LogFormat::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Once it is caught, a file that reaches its size limit fails a write, as a full disk does, and ends no process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
