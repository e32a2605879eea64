//! A workspace's background work is done by one node at a time: its steward. A hub that runs alone always is.

use crate::outbox::Courier;
use crate::runs::Scheduler;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::{Error, NodeId, Result};
use synapse_store::Tx;
use tokio_util::sync::CancellationToken;

pub(crate) struct Duty {
    node: NodeId,
    ended: CancellationToken,
}

impl Space {
    /// Only one thread calls it: in a cluster, the writer's.
    pub fn begin_duty(self: &Arc<Self>, node: NodeId) {
        if self.is_on_duty() {
            return;
        }
        // Here, and not as a spell ends, when a source's worker may be just about to be noted.
        self.dispatchers.forget_all();
        self.feeds.forget_all();
        let ended = self.stopping.child_token();
        *self.duty.lock() = Some(Duty { node, ended: ended.clone() });
        self.winding_down.spawn_on(Courier::serve(self.clone(), ended), &self.runtime);
        self.spawn_on_duty(Scheduler::serve(self.clone()));
        self.follow_sources();
    }

    pub fn end_duty(&self) {
        let duty = self.duty.lock().take();
        duty.into_iter().for_each(|duty| duty.ended.cancel());
    }

    /// The lease under which this node took the work on.
    pub fn duty_node(&self) -> Option<NodeId> {
        self.duty.lock().as_ref().map(|duty| duty.node)
    }

    pub fn is_on_duty(&self) -> bool {
        self.duty.lock().is_some()
    }

    /// Starts the workers of new sources, and ends those of deleted ones.
    pub fn follow_sources(self: &Arc<Self>) {
        if self.is_on_duty() {
            let workspace = self.workspace();
            self.dispatchers.follow(self, &workspace);
            self.feeds.follow(self, &workspace);
        }
    }

    /// Runs `work` for as long as this spell of duty lasts.
    pub fn spawn_on_duty(&self, work: impl Future<Output = ()> + Send + 'static) {
        if let Some(duty) = &*self.duty.lock() {
            self.runtime.spawn(duty.ended.clone().run_until_cancelled_owned(work));
        }
    }

    /// A write of the background work. It is refused if another node has taken over, even unknown to this one.
    pub fn write_on_duty<T: Send + 'static, W: FnMut(&mut Tx) -> Result<T> + Send + 'static>(
        &self,
        mut work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W> {
        let node = self.duty_node();
        self.store.write(self.id, move |tx| match Some(tx.steward()) == node {
            true => work(tx),
            false => Err(Error::conflict("another node has taken over this workspace's work")),
        })
    }
}
