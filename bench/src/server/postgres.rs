use anyhow::{Context, Result};
use std::time::SystemTime;
use tokio_postgres::NoTls;
use url::Url;

/// A new database, which is dropped with this value.
pub struct Database {
    server: Url,
    name: String,
}

impl Database {
    pub fn create(server: &Url) -> Result<Self> {
        let name = format!("synapse_bench_{}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos());
        execute(server, &format!("CREATE DATABASE {name}")).context("cannot create a PostgreSQL database")?;
        Ok(Self { server: server.clone(), name })
    }

    pub fn url(&self) -> Url {
        let mut url = self.server.clone();
        url.set_path(&self.name);
        url
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Err(cause) = execute(&self.server, &format!("DROP DATABASE {} WITH (FORCE)", self.name)) {
            eprintln!("the database {} is left behind: {cause:#}", self.name);
        }
    }
}

fn execute(server: &Url, sql: &str) -> Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let (client, connection) = tokio_postgres::connect(server.as_str(), NoTls).await?;
        tokio::spawn(connection);
        Ok(client.batch_execute(sql).await?)
    })
}
