use crate::accounts::{Guard, Signer};
use crate::bus::Budget;
use crate::chat::Loops;
use crate::cluster::{Cluster, Link};
use crate::models::Models;
use crate::outside::{Outside, Push};
use crate::space::Space;
use crate::tools::ToolServers;
use crate::{Config, secret, upkeep};
use foldhash::HashMap;
use object_store::ObjectStore;
use parking_lot::RwLock;
use std::{path::PathBuf, sync::Arc, time::Duration};
use synapse_core::{Code, Error, Limits, Result, Timestamp, Workspace, WorkspaceId, text};
use synapse_store::cluster::{forget_nodes, has_nodes};
use synapse_store::workspaces::{self, Identity};
use synapse_store::{Access, Store, bus::names, chat::messages, outbox::notifiers};
use tokio::{runtime::Handle, time};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

const ANSWERS_WITHIN: Duration = Duration::from_secs(3);

/// What all workspaces share.
pub(crate) struct Services {
    pub store: Store,
    pub objects: Arc<dyn ObjectStore>,
    /// Where `objects` keeps them, unless that is a bucket.
    pub files_folder: Option<PathBuf>,
    pub limits: Limits,
    pub hub_id: String,
    pub public_url: Option<Url>,
    pub signer: Signer,
    pub guard: Guard,
    pub budget: Arc<Budget>,
    pub models: Models,
    pub outside: Outside,

    pub tool_servers: ToolServers,
    /// Unless the hub runs alone.
    pub cluster: Option<Arc<Cluster>>,
    /// Every node can read what this one puts in `objects`.
    pub shares_files: bool,
    pub runtime: Handle,
    pub stopping: CancellationToken,
    /// What still has something to do once the hub is stopping.
    pub winding_down: TaskTracker,
}

impl Services {
    /// Runs `work` until the hub stops.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(self.stopping.clone().run_until_cancelled_owned(work));
    }
}

/// How a hub that answers is doing.
#[derive(Clone, Copy, Debug)]
pub struct Health {
    /// For a node of a cluster: whether it is connected to NATS.
    pub nats: Option<bool>,
    /// It is not stopping, and as a node it holds its lease.
    pub is_ready: bool,
}

pub struct Hub {
    pub(crate) services: Arc<Services>,
    pub(crate) setup_code: String,
    pub(crate) open_registration: bool,
    pub(crate) loops: tokio::sync::Mutex<Loops>,
    spaces: RwLock<HashMap<WorkspaceId, Arc<Space>>>,
}

impl Hub {
    /// Opens the data, upgrading it if need be, and starts the background work.
    pub async fn open(config: Config) -> anyhow::Result<Arc<Self>> {
        let is_alone = config.nats_url.is_none();
        let (store, objects) = config.open_storage(if is_alone { Access::Serve } else { Access::Share }).await?;
        let files_folder = config.files_folder()?;
        let shares_files = is_alone || config.files_url.is_some();
        let Config {
            nats_url,
            setup_code,
            open_registration,
            public_url,
            allow_private_urls,
            limits,
            models,
            tools,
            services,
            ..
        } = config;
        let proposed = Identity { hub_id: format!("syn-{:08x}", rand::random::<u32>()), signing_key: secret::random() };
        let identity = store.write_hub(move |db, now| {
            if is_alone {
                forget_nodes(db)?;
            }
            if !has_nodes(db)? {
                names::all_leave(db, now)?;
            }
            Ok((workspaces::identity(db, &proposed)?, notifiers::push_key(db, &Push::new_key())?))
        });
        let (Identity { hub_id, signing_key }, push_key) = identity.await?;
        let loops = Loops::after(store.read(messages::last_id).await?).into();
        let cluster = match nats_url {
            Some(urls) => Some(Cluster::new(Link::open(&urls, &hub_id).await?, store.pulse())),
            None => None,
        };
        let services = Services {
            cluster,
            shares_files,
            runtime: Handle::current(),
            winding_down: TaskTracker::new(),
            store,
            objects,
            files_folder,
            hub_id,
            signer: Signer::new(&signing_key)?,
            guard: Guard::default(),
            models: Models::new(models)?,
            outside: Outside::new(services, allow_private_urls, &push_key)?,
            public_url,
            tool_servers: ToolServers::new(tools)?,
            budget: Arc::new(Budget::new(&limits)),
            limits,
            stopping: CancellationToken::new(),
        };
        let hub = Arc::new(Self {
            services: Arc::new(services),
            // The same on every node, since the link may lead to any.
            setup_code: setup_code.unwrap_or_else(|| text::digest(format!("set-up {signing_key}"))[..40].into()),
            open_registration,
            loops,
            spaces: RwLock::default(),
        });
        hub.refresh().await?;
        if let Some(cluster) = &hub.services.cluster {
            cluster.join(&hub).await?;
        } else {
            // A node needs none of this: it finds such a commit in the feed.
            let hub_if_open = Arc::downgrade(&hub);
            hub.services.store.after_doubt(move || {
                hub_if_open.upgrade().iter().flat_map(|hub| hub.spaces()).for_each(|space| space.look_again());
            });
        }
        upkeep::start(&hub);
        Ok(hub)
    }

    pub fn limits(&self) -> &Limits {
        &self.services.limits
    }

    /// The code with which the first person registers, until someone has.
    pub fn unused_setup_code(&self) -> Option<&str> {
        self.spaces.read().is_empty().then_some(&self.setup_code)
    }

    /// Fails unless the database answers.
    pub async fn health(&self) -> Result<Health> {
        let Services { store, cluster, stopping, .. } = &*self.services;
        time::timeout(ANSWERS_WITHIN, store.read(messages::last_id))
            .await
            .map_err(|_| Error::storage("the database does not answer"))??;
        let is_ready = !stopping.is_cancelled() && cluster.as_ref().is_none_or(|cluster| cluster.holds_lease());
        Ok(Health { nats: cluster.as_ref().map(|cluster| cluster.link.spell().is_some()), is_ready })
    }

    pub fn is_one_of_several(&self) -> bool {
        self.services.cluster.is_some()
    }

    /// Ends the waiting polls, the bus connections and the background work. Requests under way can still finish.
    pub fn begin_shutdown(&self) {
        self.services.stopping.cancel();
        self.spaces().iter().for_each(|space| space.shut_down());
    }

    /// Returns when all that is queued is on disk.
    pub async fn finish_shutdown(&self) -> Result<()> {
        self.services.tool_servers.close().await;

        upkeep::save_last_seen(self, Timestamp::default()).await?;
        self.services.winding_down.close();
        self.services.winding_down.wait().await;
        if let Some(cluster) = &self.services.cluster {
            cluster.leave().await;
        }
        self.services.store.write_hub(|_, _| Ok(())).await
    }

    pub(crate) fn space(&self, id: WorkspaceId) -> Option<Arc<Space>> {
        self.spaces.read().get(&id).cloned()
    }

    /// Like [`space`](Self::space), with all that other nodes have committed in it.
    pub(crate) async fn current_space(&self, id: WorkspaceId) -> Result<Option<Arc<Space>>> {
        if self.is_one_of_several()
            && let Err(error) = self.services.store.follow(id).await
            && error.code != Code::NotFound
        {
            return Err(error);
        }
        Ok(self.space(id))
    }

    pub(crate) fn spaces(&self) -> Vec<Arc<Space>> {
        self.spaces.read().values().cloned().collect()
    }

    pub(crate) fn adopt(&self, workspace: Arc<Workspace>) -> Arc<Space> {
        let new = || Space::start(self.services.clone(), workspace.clone());
        let space = self.spaces.write().entry(workspace.id).or_insert_with(new).clone();
        space.adopt(workspace);
        space
    }

    /// Loads the workspaces that are new, or that another process has changed.
    pub(crate) async fn refresh(&self) -> Result<()> {
        let known: HashMap<_, _> = self.spaces().iter().map(|space| (space.id, space.workspace().version)).collect();
        let changed = self.services.store.read(move |db| {
            let mut versions = workspaces::versions(db)?;
            versions.retain(|(id, version)| known.get(id).is_none_or(|known| known < version));
            versions.into_iter().map(|(id, _)| workspaces::load(db, id)).collect::<Result<Vec<_>>>()
        });
        changed.await?.into_iter().for_each(|workspace| drop(self.adopt(workspace)));
        Ok(())
    }
}
