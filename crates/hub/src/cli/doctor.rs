use super::output;
use super::serve::USUAL_ADDRESS;
use crate::settings::{Location, Settings};
use anyhow::ensure;
use std::time::Duration;
use synapse_client::Client;
use synapse_engine::{Diagnosis, Verdict, for_the_operator};
use tokio::{net::TcpStream, time};

const ANSWERS_WITHIN: Duration = Duration::from_secs(10);

pub async fn run(location: Location) -> anyhow::Result<()> {
    let (settings, mut faults) = (Settings::load(&location)?, 0);
    let mut report = |Diagnosis { verdict, subject, finding, remedy }| {
        faults += usize::from(verdict == Verdict::Fault);
        let mark = match verdict {
            Verdict::Fine => "ok",
            Verdict::Warning => "warning",
            Verdict::Fault => "FAULT",
        };
        // Other servers wrote parts of a finding.
        _ = output::line(&format!("{mark:9}{subject}: {finding}").replace(char::is_control, " "));
        remedy.into_iter().for_each(|remedy| _ = output::line(&format!("{:9}{remedy}", "")));
    };
    reach(&settings).await.into_iter().for_each(&mut report);
    settings.for_engine()?.diagnose(&mut report).await.map_err(for_the_operator)?;
    ensure!(faults == 0, "faults found: {faults}");
    Ok(())
}

/// Whether callers get to the hub.
async fn reach(settings: &Settings) -> Vec<Diagnosis> {
    let address = settings.listen.as_deref().unwrap_or(USUAL_ADDRESS).trim();
    let connected = in_time(TcpStream::connect(address)).await.map(|_| "it takes connections");
    let remedy = "Start the hub. If it runs with --listen, set SYNAPSE_HUB_LISTEN for this command.";
    let mut found = vec![Diagnosis::of(format!("listen {address}"), connected, remedy)];
    if let Some(files) = &settings.tls {
        let remedy = "Name the chain of certificates and its key, both in PEM, in [tls].";
        found.push(Diagnosis::of("tls", files.load().map(|_| "the key fits the certificate"), remedy));
    }
    if let Some(url) = &settings.public_url {
        let answered = in_time(async { Client::new(url.as_str())?.health().await }).await;
        let remedy = "Check the name's DNS record, its certificate, and the proxy or tunnel.";
        found.push(Diagnosis::of("public_url", answered.map(|()| "a hub answers there"), remedy));
        if url.scheme() != "https" {
            let finding = "it is not HTTPS, so keys travel in the clear";
            found.push(Diagnosis::warning("public_url", finding, "Set [tls], or put a proxy or a tunnel in front."));
        } else if settings.tls.is_none() && settings.trusted_proxies.is_empty() {
            let finding = "there is none, so all who come through the proxy share one limit on logins";
            found.push(Diagnosis::warning("trusted_proxies", finding, "List the proxy's address there."));
        }
    }
    found
}

async fn in_time<T>(attempt: impl Future<Output = Result<T, impl Into<anyhow::Error>>>) -> anyhow::Result<T> {
    time::timeout(ANSWERS_WITHIN, attempt).await?.map_err(Into::into)
}
