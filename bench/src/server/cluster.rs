use super::Hub;
use super::process::{Process, Site, free_address};
use crate::{client::Http, options::Options};
use anyhow::{Result, ensure};
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

const LONGEST_JOINING: Duration = Duration::from_secs(10);

/// Three nodes of one hub, with a NATS of their own.
pub struct Cluster {
    others: [Process; 2],
    pub first: Hub,
    _nats: Process,
}

impl Cluster {
    pub fn start(options: &Options) -> Result<Self> {
        ensure!(options.postgres.is_some(), "several nodes need a PostgreSQL server; name one with --postgres");
        let (site, clients) = (Site::new(&options.scratch)?, free_address()?);
        // Its monitoring port tells when it is up.
        site.write("nats.conf", &format!("listen: '{clients}'\nhttp: '{}'\n", site.address))?;
        let nats = Process::start(&options.nats, "--config nats.conf", site)?;
        let first = Hub::with(options, &format!("nats_url = 'nats://{clients}'"))?;
        let cluster = Self { others: [first.add_node(options)?, first.add_node(options)?], first, _nats: nats };
        cluster.addresses().into_iter().try_for_each(await_nats).map(|()| cluster)
    }

    pub fn addresses(&self) -> Vec<SocketAddr> {
        [&self.first.process].into_iter().chain(&self.others).map(Process::address).collect()
    }
}

fn await_nats(node: SocketAddr) -> Result<()> {
    let started = Instant::now();
    while Http::connect(node, "")?.get("/ready")?["status"] != "ok" {
        ensure!(started.elapsed() < LONGEST_JOINING, "a node did not connect to NATS");
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
