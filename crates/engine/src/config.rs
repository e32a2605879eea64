use crate::{ModelSettings, ToolServerSettings};
use anyhow::{Context, anyhow, bail, ensure};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::{ObjectStore, RetryConfig, local::LocalFileSystem, path::Path, prefix::PrefixStore};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};
use synapse_core::Limits;
use synapse_store::{Access, Store};
use url::Url;

/// The operator's settings that the engine acts on. Not `Debug`: it holds secrets.
#[derive(Clone, Default)]
pub struct Config {
    pub data: PathBuf,
    pub database_url: Option<String>,
    /// With it, the hub is one node of several.
    pub nats_url: Option<String>,
    /// By default, `files` in the data folder.
    pub files_url: Option<Url>,
    pub setup_code: Option<String>,
    pub open_registration: bool,
    pub public_url: Option<Url>,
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
        ensure!(
            self.nats_url.is_none() || self.database_url.is_some(),
            "nats_url is for several nodes, which share a PostgreSQL; set database_url too"
        );
        let (data, database_url) = (self.data.clone(), self.database_url.clone());
        let store = tokio::task::spawn_blocking(move || Store::open(&data, database_url.as_deref(), access)).await??;
        Ok((store, self.open_objects().await?))
    }

    pub(crate) async fn open_objects(&self) -> anyhow::Result<Arc<dyn ObjectStore>> {
        match (self.files_folder()?, &self.files_url) {
            (Some(folder), _) => in_folder(folder).await,
            (None, Some(url)) if url.scheme() == "s3" => in_bucket(url),
            (None, _) => bail!("files_url must be s3://bucket/prefix or file:///folder"),
        }
    }

    /// Unless the files are in a bucket.
    pub(crate) fn files_folder(&self) -> anyhow::Result<Option<PathBuf>> {
        match &self.files_url {
            None => Ok(Some(self.data.join("files"))),
            Some(url) if url.scheme() == "file" => {
                url.to_file_path().map(Some).map_err(|()| anyhow!("files_url has a host; write file:///…"))
            }
            Some(_) => Ok(None),
        }
    }
}

async fn in_folder(folder: PathBuf) -> anyhow::Result<Arc<dyn ObjectStore>> {
    tokio::fs::create_dir_all(&folder).await.with_context(|| format!("cannot use {} for files", folder.display()))?;
    Ok(Arc::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true)))
}

/// The usual `AWS_*` variables apply, and the URL's query wins over them: `?endpoint=…&region=…`.
fn in_bucket(url: &Url) -> anyhow::Result<Arc<dyn ObjectStore>> {
    let mut bucket = AmazonS3Builder::from_env().with_bucket_name(url.host_str().context("files_url names no bucket")?);
    for (key, value) in url.query_pairs() {
        bucket =
            bucket.with_config(key.parse().map_err(|_| anyhow!("files_url has the unknown option {key:?}"))?, value);
    }
    let is_plain =
        bucket.get_config_value(&AmazonS3ConfigKey::Endpoint).is_some_and(|endpoint| endpoint.starts_with("http://"));
    let retries = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(15), ..RetryConfig::default() };
    let bucket = bucket.with_allow_http(is_plain).with_retry(retries).build().context("cannot use files_url")?;
    Ok(Arc::new(PrefixStore::new(bucket, Path::from_url_path(url.path())?)))
}
