use super::Authority;
use super::process::{Process, command, folder, free_port, output};
use rustix::process::{Signal, geteuid};
use std::os::unix::process::CommandExt;
use std::{env, fs};

pub struct Postgres {
    pub url: String,
    process: Process,
}

impl Postgres {
    /// With an `authority`, it speaks only TLS.
    pub async fn start(authority: Option<&Authority>) -> Self {
        let (folder, port) = (folder(), free_port());
        let path = folder.path();
        authority.inspect(|authority| authority.equip(path));
        let (host, ssl) = if authority.is_some() { ("hostssl", "on") } else { ("host", "off") };
        fs::write(path.join("hba.conf"), format!("{host} all all 127.0.0.1/32 trust\n")).unwrap();
        let mut create = command(path, "initdb --pgdata data --username hub --encoding UTF8 --locale C --no-sync");
        // What a crashed process wrote is still with the system, so nothing here needs a sync.
        let serve = format!(
            "postgres -D data -h 127.0.0.1 -p {port} -c unix_socket_directories= -c hba_file=hba.conf -c fsync=off \
             -c ssl={ssl} -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key"
        );
        let mut serve = command(path, &serve);
        // PostgreSQL does not run as root.
        if geteuid().is_root() {
            output(command(path, "chown -R postgres .")).await;
            let user = output(command(path, "id -u postgres")).await.parse().unwrap();
            create.uid(user);
            serve.uid(user);
        }
        output(create).await;
        let url = format!("postgres://hub@127.0.0.1:{port}/postgres");
        let mut postgres = Self { url, process: Process::new(serve, Signal::QUIT, folder) };
        postgres.resume().await;
        postgres
    }

    /// It gets no time for a checkpoint, and recovers from its log.
    pub fn crash(&mut self) {
        self.process.crash();
    }

    pub async fn resume(&mut self) {
        self.process.start("ready to accept connections").await;
    }

    pub async fn query(&self, sql: &str) -> String {
        let mut psql = command(&env::temp_dir(), &format!("psql --no-psqlrc --no-align --tuples-only {}", self.url));
        psql.args(["--command", sql]);
        output(psql).await
    }
}
