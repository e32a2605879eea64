//! Acts on what other nodes send over NATS.

use super::{Cluster, Packet};
use crate::Hub;
use crate::streams::Step;
use async_nats::Subscriber;
use futures_util::StreamExt;
use std::sync::{Arc, atomic::Ordering::Relaxed};
use synapse_core::WorkspaceId;

pub(super) async fn listen(hub: Arc<Hub>, cluster: Arc<Cluster>, mut packets: Subscriber) {
    while let Some(message) = packets.next().await {
        let mut bytes = message.payload;
        let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { continue };
        let Ok(packet) = serde_json::from_slice(&bytes.split_to(end + 1)) else { continue };
        match packet {
            Packet::Hint(workspace, seq) if is_behind(&hub, workspace, seq) => {
                drop(hub.services.store.follow(workspace))
            }
            Packet::Hint(..) => {}
            Packet::Sightings(workspace, sightings) => {
                hub.space(workspace)
                    .into_iter()
                    .for_each(|space| sightings.iter().for_each(|&seen| space.bells.note_sighting(seen)));
            }
            Packet::Stream { bridge, from, step: Step::Open(opening) } => {
                let workspace = opening.workspace;
                let is_current =
                    !is_behind(&hub, workspace, opening.followed) || hub.services.store.follow(workspace).await.is_ok();
                if let Some(space) = hub.space(workspace).filter(|_| is_current) {
                    cluster.bridges.open_far_end(bridge, from, space, opening);
                }
            }
            Packet::Stream { bridge, from, step } => cluster.bridges.receive(&cluster, bridge, from, step, bytes),
        }
    }
}

pub(super) fn is_behind(hub: &Hub, workspace: WorkspaceId, seq: i64) -> bool {
    hub.space(workspace).is_none_or(|space| space.followed.load(Relaxed) < seq)
}
