use super::Authority;
use super::process::{Process, command, folder, free_port};
use rustix::process::Signal;

pub struct Nats {
    pub url: String,
    process: Process,
}

impl Nats {
    /// With an `authority`, it speaks only TLS.
    pub async fn start(authority: Option<&Authority>) -> Self {
        let (folder, port) = (folder(), free_port());
        authority.inspect(|authority| authority.equip(folder.path()));
        let (scheme, tls) =
            if authority.is_some() { ("tls", "--tls --tlscert server.crt --tlskey server.key") } else { ("nats", "") };
        let line = format!("nats-server --addr 127.0.0.1 --port {port} --user hub --pass p@ss {tls}");
        let process = Process::new(command(folder.path(), &line), Signal::KILL, folder);
        let mut nats = Self { url: format!("{scheme}://hub:p%40ss@127.0.0.1:{port}"), process };
        nats.resume().await;
        nats
    }

    pub fn crash(&mut self) {
        self.process.crash();
    }

    pub async fn resume(&mut self) {
        self.process.start("Server is ready").await;
    }
}
