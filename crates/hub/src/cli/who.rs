use super::output::Format;
use super::remote::{self, Run};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use synapse_client::{Client, accounts::MemberKind, chat::Liveness};

#[derive(clap::Args)]
pub struct Who {}

#[derive(Serialize)]
struct Presence {
    name: String,
    status: Liveness,
    roles: Vec<String>,
    /// How much mail it has not acknowledged.
    pending: u64,
}

impl Run for Who {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let me = hub.me().await?;
        // A mind's own name, and its usual sidecar's, may be in use.
        let sidecar = (me.kind == MemberKind::Mind).then(|| format!("{}-pane-rx", me.name));
        let (agent, _) =
            remote::joining(hub, sidecar.as_ref().unwrap_or(&me.name)).without_reconnect().connect().await?;
        let mut bus = agent.who().await?;
        agent.close().await;

        let mut statuses: BTreeMap<_, _> =
            bus.mailbox_pending.keys().map(|name| (name.clone(), Liveness::Offline)).collect();
        statuses.extend(hub.status().await?.minds.into_iter().map(|mind| (mind.name, mind.status)));
        let online = bus.online_agents.into_iter().filter(|name| Some(name) != sidecar.as_ref());
        statuses.extend(online.map(|name| (name, Liveness::Online)));
        let presence = |(name, status)| Presence {
            status,
            roles: bus.agent_roles.remove(&name).unwrap_or_default(),
            pending: bus.mailbox_pending.remove(&name).unwrap_or(0),
            name,
        };
        let everyone: Vec<_> = statuses.into_iter().map(presence).collect();
        format.table(&everyone, ["NAME", "STATUS", "PENDING", "ROLES"], |one| {
            [one.name.clone(), one.status.to_string(), one.pending.to_string(), one.roles.join(", ")]
        })
    }
}
