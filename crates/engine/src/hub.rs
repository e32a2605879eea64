use crate::accounts::{Guard, Signer};
use crate::bus::Budget;
use crate::chat::Loops;
use crate::models::Models;
use crate::outside::Outside;
use crate::space::Space;
use crate::tools::ToolServers;
use crate::{Config, secret, upkeep};
use foldhash::HashMap;
use object_store::ObjectStore;
use parking_lot::RwLock;
use std::sync::Arc;
use synapse_core::{Limits, Result, Timestamp, Workspace, WorkspaceId};
use synapse_store::workspaces::{self, Identity};
use synapse_store::{Access, Store, bus::names, chat::messages};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// What all workspaces share.
pub(crate) struct Services {
    pub store: Store,
    pub objects: Arc<dyn ObjectStore>,
    pub limits: Limits,
    pub hub_id: String,
    pub signer: Signer,
    pub guard: Guard,
    pub budget: Arc<Budget>,
    pub models: Models,
    pub outside: Outside,
    pub couriers: TaskTracker,
    pub tool_servers: ToolServers,
    pub stopping: CancellationToken,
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
        let (store, objects) = config.open_storage(Access::Serve).await?;
        let Config { setup_code, open_registration, allow_private_urls, limits, models, tools, services, .. } = config;
        let proposed = Identity { hub_id: format!("syn-{:08x}", rand::random::<u32>()), signing_key: secret::random() };
        let identity = store.write_hub(move |db, now| {
            names::all_leave(db, now)?;
            workspaces::identity(db, &proposed)
        });
        let Identity { hub_id, signing_key } = identity.await?;
        let loops = Loops::after(store.read(messages::last_id).await?).into();
        let services = Services {
            store,
            objects,
            hub_id,
            signer: Signer::new(&signing_key)?,
            guard: Guard::default(),
            models: Models::new(models)?,
            outside: Outside::new(services, allow_private_urls)?,
            couriers: TaskTracker::new(),
            tool_servers: ToolServers::new(tools)?,
            budget: Arc::new(Budget::new(&limits)),
            limits,
            stopping: CancellationToken::new(),
        };
        let hub = Arc::new(Self {
            services: Arc::new(services),
            setup_code: setup_code.unwrap_or_else(secret::random),
            open_registration,
            loops,
            spaces: RwLock::default(),
        });
        hub.refresh().await?;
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
    pub async fn check_health(&self) -> Result<()> {
        self.services.store.read(messages::last_id).await.map(drop)
    }

    /// Ends the waiting polls, the bus connections and the background work. Requests under way can still finish.
    pub fn begin_shutdown(&self) {
        self.services.stopping.cancel();
        self.spaces().iter().for_each(|space| space.shut_down());
    }

    /// Returns when all that is queued is on disk.
    pub async fn finish_shutdown(&self) -> Result<()> {
        self.services.tool_servers.close().await;
        self.services.couriers.close();
        self.services.couriers.wait().await;
        upkeep::save_last_seen(self, Timestamp::default()).await?;
        self.services.store.write_hub(|_, _| Ok(())).await
    }

    pub(crate) fn space(&self, id: WorkspaceId) -> Option<Arc<Space>> {
        self.spaces.read().get(&id).cloned()
    }

    pub(crate) fn spaces(&self) -> Vec<Arc<Space>> {
        self.spaces.read().values().cloned().collect()
    }

    pub(crate) fn adopt(&self, workspace: Arc<Workspace>) {
        let new = || Space::start(self.services.clone(), workspace.clone());
        let space = self.spaces.write().entry(workspace.id).or_insert_with(new).clone();
        space.adopt(workspace);
    }

    /// Loads the workspaces that are new, or that another process has changed.
    pub(crate) async fn refresh(&self) -> Result<()> {
        let known: HashMap<_, _> = self.spaces().iter().map(|space| (space.id, space.workspace().version)).collect();
        let changed = self.services.store.read(move |db| {
            let mut versions = workspaces::versions(db)?;
            versions.retain(|(id, version)| known.get(id).is_none_or(|known| known < version));
            versions.into_iter().map(|(id, _)| workspaces::load(db, id)).collect::<Result<Vec<_>>>()
        });
        changed.await?.into_iter().for_each(|workspace| self.adopt(workspace));
        Ok(())
    }
}
