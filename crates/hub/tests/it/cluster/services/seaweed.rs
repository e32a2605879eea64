use super::Authority;
use super::process::{Process, command, folder, free_port};
use crate::support::*;
use rustix::process::Signal;

const KEYS: [(&str, &str); 2] = [("AWS_ACCESS_KEY_ID", "hub"), ("AWS_SECRET_ACCESS_KEY", "a-secret-for-tests")];

/// SeaweedFS, as an S3 server. It makes a bucket when it is first written to.
pub struct Seaweed {
    endpoint: String,
    filer_port: u16,
    process: Process,
}

impl Seaweed {
    /// With an `authority`, it speaks only TLS.
    pub async fn start(authority: Option<&Authority>) -> Self {
        let (folder, [master, volume, filer_port, s3]) = (folder(), [(); 4].map(|()| free_port()));
        authority.inspect(|authority| authority.equip(folder.path()));
        let (scheme, tls) = if authority.is_some() {
            ("https", "-s3.cert.file=server.crt -s3.key.file=server.key")
        } else {
            ("http", "")
        };
        let ports = [("master", master), ("volume", volume), ("filer", filer_port), ("s3", s3)]
            .map(|(part, port)| format!("-{part}.port={port} -{part}.port.grpc={}", free_port()))
            .join(" ");
        let line = format!(
            "weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 {ports} -master.telemetry=false \
             -master.raftHashicorp -master.electionTimeout=1s -master.volumeSizeLimitMB=64 -volume.max=20 \
             -volume.minFreeSpace=0 -filer.localSocket=filer.sock -s3 -s3.localSocket=s3.sock -s3.port.iceberg=0 {tls}"
        );
        let mut serve = command(folder.path(), &line);
        serve.envs(KEYS);
        let mut process = Process::new(serve, Signal::KILL, folder);
        process.start("Start Seaweed S3 API Server").await;
        Self { endpoint: format!("{scheme}://127.0.0.1:{s3}"), filer_port, process }
    }

    /// What a hub needs, to keep its files here.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let url = ("SYNAPSE_HUB_FILES_URL", format!("s3://bucket/hub?endpoint={}", self.endpoint));
        KEYS.map(|(name, value)| (name, value.into())).into_iter().chain([url]).collect()
    }

    /// How many files the first workspace has here.
    pub async fn objects(&self) -> usize {
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let listing = http.get(format!("http://127.0.0.1:{}/buckets/bucket/hub/1/", self.filer_port));
        let listing: Value =
            listing.header("accept", "application/json").send().await.unwrap().json().await.unwrap_or_default();
        listing["Entries"].as_array().map_or(0, Vec::len)
    }

    pub fn crash(&mut self) {
        self.process.crash();
    }
}
