use crate::{ModelSettings, ToolServerSettings};
use object_store::{ObjectStore, local::LocalFileSystem};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};
use synapse_core::Limits;
use synapse_store::{Access, Store};
use url::Url;

/// The operator's settings that the engine acts on. Not `Debug`: it holds secrets.
#[derive(Clone, Default)]
pub struct Config {
    pub data: PathBuf,
    pub database_url: Option<String>,
    /// By default, `files` in the data folder.
    pub files: Option<PathBuf>,
    pub setup_code: Option<String>,
    pub open_registration: bool,
    pub allow_private_urls: bool,
    pub limits: Limits,
    pub models: BTreeMap<String, ModelSettings>,
    pub tools: BTreeMap<String, ToolServerSettings>,
    pub services: ServiceUrls,
}

/// The `[services]` table: where each service's API is, if not at its usual address.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServiceUrls {
    pub telegram_api: Option<Url>,
    pub slack_api: Option<Url>,
    pub github_api: Option<Url>,
}

impl Config {
    /// The database and the file store.
    pub(crate) async fn open_storage(&self, access: Access) -> anyhow::Result<(Store, Arc<dyn ObjectStore>)> {
        let (data, database_url) = (self.data.clone(), self.database_url.clone());
        let store = tokio::task::spawn_blocking(move || Store::open(&data, database_url.as_deref(), access)).await??;
        let files = self.files.clone().unwrap_or_else(|| self.data.join("files"));
        tokio::fs::create_dir_all(&files).await?;
        Ok((store, Arc::new(LocalFileSystem::new_with_prefix(files)?.with_fsync(true))))
    }
}
