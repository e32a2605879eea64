//! Private channels. To write in one, send to a [`Destination::channel`](crate::Destination::channel).

use super::{Agent, agent::chats};
use crate::{Chat, Error, Notice, Request, Result};

impl Agent {
    /// Makes a channel, with this name as its owner and first member.
    pub async fn create_channel(&self, channel: &str, label: Option<&str>) -> Result<()> {
        let request = Request::ChannelCreate { channel: channel.into(), label: label.map(Into::into) };
        self.change_membership(request, channel, true).await
    }

    /// Lets `invitee` join, who is not told. For the owner. Returns the present members.
    pub async fn invite(&self, channel: &str, invitee: &str) -> Result<Vec<String>> {
        self.ask(Request::ChannelInvite { channel: channel.into(), invitee: invitee.into() }, members).await
    }

    /// Uses up an invitation.
    pub async fn join_channel(&self, channel: &str) -> Result<()> {
        self.change_membership(Request::ChannelJoin { channel: channel.into() }, channel, true).await
    }

    /// The last to leave deletes the channel.
    pub async fn leave_channel(&self, channel: &str) -> Result<()> {
        self.change_membership(Request::ChannelLeave { channel: channel.into() }, channel, false).await
    }

    /// The channels that this name is in, sorted.
    pub async fn channels(&self) -> Result<Vec<String>> {
        self.ask(Request::ChannelListRequest, |notice| match notice {
            Notice::ChannelList { channels, .. } => Some(channels.clone()),
            _ => None,
        })
        .await
    }

    /// The newest `limit` chats of a channel, oldest first. For members.
    pub async fn channel_history(&self, channel: &str, limit: usize) -> Result<Vec<Chat>> {
        self.ask(
            Request::ChannelHistoryRequest { channel: channel.into(), limit: Some(limit) },
            |notice| match notice {
                Notice::ChannelHistory { messages, .. } => Some(chats(messages)),
                _ => None,
            },
        )
        .await?
    }

    /// These requests take no `idem_key`, so one that is repeated after a reconnect may be refused for having worked.
    async fn change_membership(&self, request: Request, channel: &str, makes_a_member: bool) -> Result<()> {
        let lost_before = self.0.memory.connections_lost();
        match self.ask(request, members).await {
            Err(refusal @ Error::Refused { .. }) if self.0.memory.connections_lost() != lost_before => {
                let is_member = self.channels().await?.iter().any(|joined| joined == channel.trim());
                if is_member == makes_a_member { Ok(()) } else { Err(refusal) }
            }
            answer => answer.map(drop),
        }
    }
}

fn members(notice: &Notice) -> Option<Vec<String>> {
    match notice {
        Notice::ChannelResult { members, .. } => Some(members.clone()),
        _ => None,
    }
}
