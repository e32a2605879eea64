use super::output::Format;
use super::remote::{self, Run};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use synapse_client::accounts::{MemberKind, SeatDetails, SeatState};
use synapse_client::{Client, Timestamp, chat::Liveness};

#[derive(clap::Args)]
pub struct Who {}

#[derive(Serialize)]
struct Presence {
    name: String,
    status: Liveness,
    roles: Vec<String>,
    /// How much mail it has not acknowledged.
    pending: u64,
    paused: bool,
    /// For a window of a coding agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<SeatDetails>,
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
        let (overview, mut seats) = (hub.status().await?, BTreeMap::new());
        for mind in overview.minds {
            statuses.insert(mind.name, mind.status);
            for seat in mind.seats {
                statuses.insert(seat.name.clone(), Liveness::of(false, seat.last_seen_at, Timestamp::now()));
                seats.insert(seat.name, seat.details);
            }
        }
        let online = bus.online_agents.into_iter().filter(|name| Some(name) != sidecar.as_ref());
        statuses.extend(online.map(|name| (name, Liveness::Online)));
        let presence = |(name, status): (String, _)| Presence {
            status,
            roles: bus.agent_roles.remove(&name).unwrap_or_default(),
            pending: bus.mailbox_pending.remove(&name).unwrap_or(0),
            paused: overview.paused.contains(&name),
            seat: seats.remove(&name),
            name,
        };
        let everyone: Vec<_> = statuses.into_iter().map(presence).collect();
        format.table(&everyone, ["NAME", "STATUS", "PENDING", "ROLES", "WINDOW"], |one| {
            let status = format!("{}{}", one.status, if one.paused { ", paused" } else { "" });
            let window = one.seat.as_ref().map(describe).unwrap_or_default();
            [one.name.clone(), status, one.pending.to_string(), one.roles.join(", "), window]
        })
    }
}

fn describe(seat: &SeatDetails) -> String {
    let state = match seat.state {
        Some(SeatState::Working) => "working",
        Some(SeatState::NeedsYou) => "needs you",
        _ if seat.wakeable == Some(true) => "idle",
        _ => "idle until prompted",
    };
    let folder = seat.folder.iter().map(|folder| format!(" in {folder}"));
    let branch = seat.branch.iter().filter(|branch| !branch.is_empty()).map(|branch| format!(" on {branch}"));
    folder.chain(branch).fold(state.into(), |text: String, part| text + &part)
}
