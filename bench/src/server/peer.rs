use super::process::{Process, Site, free_address};
use crate::options::Options;
use anyhow::Result;
use std::path::Path;

/// A number that no limit reaches. To `synapse-channel`, 0 does not mean "off".
const PLENTY: u32 = 1_000_000_000;

/// A server to compare with. Its rate limits are lifted.
#[derive(Clone, Copy)]
pub enum Peer {
    /// JetStream syncs each message before its ack. Transient messages are core NATS, and never reach the disk.
    Nats,
    /// In WAL mode, which does not sync before it answers.
    Ntfy,
    SynapseChannel,
}

impl Peer {
    /// What `synapse-channel` asks of its clients.
    pub const BUS_TOKEN: &str = "a-token-for-the-benchmark-alone";

    pub fn name(self) -> &'static str {
        match self {
            Self::Nats => "NATS",
            Self::Ntfy => "ntfy",
            Self::SynapseChannel => "synapse-channel",
        }
    }

    /// Its name in `bench/run`.
    pub fn package(self) -> String {
        self.name().to_lowercase().replace('-', "_")
    }

    pub fn program(self, options: &Options) -> &Path {
        match self {
            Self::Nats => &options.nats,
            Self::Ntfy => &options.ntfy,
            Self::SynapseChannel => &options.synapse_channel,
        }
    }

    pub fn start(self, options: &Options) -> Result<Process> {
        let site = Site::new(&options.scratch)?;
        let address = site.address;
        let arguments = match self {
            Self::Nats => {
                let settings = format!(
                    "listen: '{}'\nwebsocket {{ listen: '{address}', no_tls: true }}\n\
                     jetstream {{ store_dir: data, sync_interval: always }}\n",
                    free_address()?
                );
                site.write("nats.conf", &settings)?;
                "--config nats.conf".into()
            }
            Self::Ntfy => {
                let settings = "cache-startup-queries: pragma journal_mode = WAL; pragma synchronous = normal;\n";
                site.write("ntfy.yml", settings)?;
                format!(
                    "serve --config ntfy.yml --listen-http {address} --cache-file cache.db --log-level WARN \
                     --visitor-request-limit-exempt-hosts 127.0.0.1 --visitor-request-limit-burst {PLENTY} \
                     --visitor-message-daily-limit {PLENTY} --visitor-subscription-limit {PLENTY}"
                )
            }
            // Without private messages it would send every chat to every socket.
            Self::SynapseChannel => format!(
                "hub --host 127.0.0.1 --port {} --db hub.db --token {} --log-level WARNING \
                 --private-directed-messages --insecure-unbound-identity --no-durable-ingress-quota \
                 --rate {PLENTY} --burst {PLENTY} --host-rate {PLENTY} --host-burst {PLENTY} \
                 --max-clients 10000 --max-connections-per-host 10000",
                address.port(),
                Self::BUS_TOKEN
            ),
        };
        Process::start(self.program(options), &arguments, site)
    }
}
