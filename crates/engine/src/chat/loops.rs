//! Tells the people of agents that talk among themselves without end. It follows the log, off the writer's path.

use super::{Outgoing, Party};
use crate::Hub;
use crate::space::Space;
use foldhash::HashMap;
use std::sync::Arc;
use synapse_core::chat::{Chains, LONG_CHAIN, Role, Route};
use synapse_core::{DAY, MessageId, Result, Timestamp, WorkspaceId, json, text};
use synapse_store::chat::messages;
use synapse_store::{Tx, retries::Retry};

const STEP: usize = 4096;

pub(crate) struct Loops {
    followed: MessageId,
    chains: HashMap<WorkspaceId, Chains>,
}

impl Loops {
    pub fn after(followed: MessageId) -> Self {
        Self { followed, chains: HashMap::default() }
    }

    pub async fn catch_up(&mut self, hub: &Hub) -> Result<()> {
        loop {
            let followed = self.followed;
            let hops = hub.services.store.read(move |db| messages::hops_after(db, followed, STEP)).await?;
            for (workspace, hop) in &hops {
                self.followed = hop.id;
                let agents = self.chains.entry(*workspace).or_default().follow(hop);
                if let Some((agents, space)) = agents.and_then(|agents| Some((agents, hub.space(*workspace)?))) {
                    hub.services.store.write(space.id, move |tx| report(tx, &space, agents.clone())).await?;
                }
            }
            if hops.len() < STEP {
                return Ok(());
            }
        }
    }

    pub fn forget_old(&mut self) {
        self.chains.values_mut().for_each(|chains| chains.forget_before(Timestamp::now() - DAY));
    }
}

fn report(tx: &mut Tx, space: &Arc<Space>, mut agents: [String; 2]) -> Result<()> {
    agents.sort();
    // After a restart, or on another node, the same chain is found again.
    let last_human = messages::last_before(tx, tx.id(), Role::Human, Timestamp::MAX)?;
    let (once, hub) =
        (Retry::new("loop", &text::digest(json::write(&(&agents, last_human))), String::new())?, Party::hub());
    if once.earlier::<()>(tx, tx.id(), hub.name())?.is_some() {
        return Ok(());
    }
    let [one, other] = &agents;
    let text = format!(
        "{one} and {other} are in a chain of {LONG_CHAIN} messages with no person taking part. \
         If they are going in circles, write to them, or pause one."
    );
    let mut notice =
        Outgoing::new(&hub, Route::in_main(&tx.workspace(), &hub.actor, None)?, text).marked(&[("source", "loop")]);
    notice.metadata.insert("agents".into(), agents.to_vec().into());
    notice.deliver(tx, space)?;
    once.remember(tx, hub.name(), &())
}
