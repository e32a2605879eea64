use std::path::{Path, PathBuf};
use tokio_postgres::NoTls;
use url::Url;

/// Where one hub stores.
pub enum Database {
    Sqlite(PathBuf),
    Postgres { server: Url, name: String },
}

impl Database {
    /// `folder` is the test's own, so its name is unique.
    pub async fn create(folder: &Path) -> Self {
        let Ok(server) = std::env::var("SYNAPSE_TEST_POSTGRES") else {
            return Self::Sqlite(folder.join("data/hub.db"));
        };
        let (server, name) = (server.parse().unwrap(), folder.file_name().unwrap().display().to_string());
        execute(&server, &format!("CREATE DATABASE \"{name}\"")).await;
        Self::Postgres { server, name }
    }

    pub fn url(&self) -> Option<Url> {
        match self {
            Self::Sqlite(_) => None,
            Self::Postgres { server, name } => Some(address(server, name)),
        }
    }

    /// The line of the settings file that selects it.
    pub fn setting(&self) -> String {
        self.url().map(|url| format!("database_url = '{url}'")).unwrap_or_default()
    }

    pub async fn execute(&self, sql: &str) {
        match self {
            Self::Sqlite(file) => rusqlite::Connection::open(file).unwrap().execute_batch(sql).unwrap(),
            Self::Postgres { server, name } => execute(&address(server, name), sql).await,
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Self::Postgres { server, name } = self {
            let sql = format!("DROP DATABASE \"{name}\" WITH (FORCE)");
            // A destructor cannot await, nor block on the test's own runtime.
            let remove = || tokio::runtime::Runtime::new().unwrap().block_on(execute(server, &sql));
            _ = std::thread::scope(|scope| scope.spawn(remove).join());
        }
    }
}

fn address(server: &Url, database: &str) -> Url {
    let mut address = server.clone();
    address.set_path(database);
    address
}

async fn execute(address: &Url, sql: &str) {
    let (client, connection) = tokio_postgres::connect(address.as_str(), NoTls).await.unwrap();
    tokio::spawn(connection);
    client.batch_execute(sql).await.unwrap();
}
