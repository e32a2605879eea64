use crate::bus::Room;
use crate::chat::Bells;
use crate::duty::Duty;
use crate::hub::Services;
use crate::outbox::Courier;
use crate::reactions::Dispatchers;
use crate::runs::Scheduler;
use crate::signal::News;
use crate::sources::Feeds;
use crate::streams::Drafts;
use parking_lot::{Mutex, RwLock};
use std::ops::Deref;
use std::sync::{Arc, atomic::AtomicI64};
use synapse_core::bus::Close;
use synapse_core::{NodeId, Result, Workspace, WorkspaceId};
use synapse_store::Tx;
use tokio::sync::Notify;

/// One workspace at run time. All of it can be rebuilt from the database.
pub(crate) struct Space {
    pub id: WorkspaceId,
    pub room: Room,
    pub bells: Bells,
    pub drafts: Drafts,
    pub dispatchers: Dispatchers,
    pub feeds: Feeds,
    pub scheduler: Scheduler,
    pub courier: Courier,
    /// Wakes those who follow the log of tasks and claims.
    pub log_changed: Notify,
    pub question_closed: Notify,
    /// In a cluster: how far its feed has been applied.
    pub followed: AtomicI64,
    /// When old data was last looked for.
    pub swept_at: AtomicI64,
    pub duty: Mutex<Option<Duty>>,
    services: Arc<Services>,
    workspace: RwLock<Arc<Workspace>>,
}

impl Space {
    pub fn start(services: Arc<Services>, workspace: Arc<Workspace>) -> Arc<Self> {
        let space = Arc::new(Self {
            id: workspace.id,
            room: Room::default(),
            bells: Bells::default(),
            drafts: Drafts::default(),
            dispatchers: Dispatchers::default(),
            feeds: Feeds::default(),
            log_changed: Notify::new(),
            question_closed: Notify::new(),
            followed: AtomicI64::new(-1),
            swept_at: AtomicI64::new(0),
            duty: Mutex::default(),
            services,
            scheduler: Scheduler::default(),
            courier: Courier::default(),
            workspace: RwLock::new(workspace),
        });
        if space.cluster.is_none() {
            space.begin_duty(NodeId::default());
        }
        space
    }

    pub fn workspace(&self) -> Arc<Workspace> {
        self.workspace.read().clone()
    }

    /// To be called after a write to anything that the snapshot holds. The change acts before the job is answered.
    pub fn renew(self: &Arc<Self>, tx: &mut Tx) -> Result<Arc<Workspace>> {
        let (space, workspace) = (self.clone(), tx.renew_workspace()?);
        tx.signal(|| News::Renewed);
        tx.on_commit(move || space.adopt(workspace));
        Ok(tx.workspace())
    }

    /// Takes on a snapshot unless it has a newer one, and ends whatever rested on a revoked credential.
    pub fn adopt(self: &Arc<Self>, workspace: Arc<Workspace>) {
        {
            let mut current = self.workspace.write();
            if current.version > workspace.version {
                return;
            }
            *current = workspace.clone();
        }
        self.room.close_where(|peer| peer.check(&workspace).err());
        self.wake_all();
        self.follow_sources();
        self.scheduler.wake();
    }

    /// Returns once this node knows all that any node had committed in the workspace.
    pub async fn catch_up(&self) -> Result<()> {
        if self.cluster.is_some() { self.store.follow(self.id).await } else { Ok(()) }
    }

    pub fn shut_down(&self) {
        self.room.close_where(|_| Some(Close::SHUTTING_DOWN));
        self.wake_all();
    }

    /// After a commit that nothing here has heard of. Bus clients catch up as they connect again.
    pub fn look_again(&self) {
        self.room.close_where(|_| Some(Close::UNAVAILABLE));
        self.bells.forget_last_polls();
        self.wake_all();
        self.workspace().sources.iter().for_each(|source| self.dispatchers.wake(source.id));
        self.scheduler.wake();
        self.courier.wake();
    }

    /// Makes every waiting request look again.
    pub fn wake_all(&self) {
        self.bells.ring_all();
        self.log_changed.notify_waiters();
        self.question_closed.notify_waiters();
    }
}

impl Deref for Space {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.services
    }
}
