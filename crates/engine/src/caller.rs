//! Who is calling.

use crate::chat::Party;
use crate::space::Space;
use std::{ops::Deref, sync::Arc, time::Duration};
use synapse_core::accounts::{Actor, Me, Member};
use synapse_core::{Error, Result, Timestamp, Workspace};
use synapse_store::{Db, Tx};
use tokio::sync::Notify;
use tokio::time::{self, Instant};

/// A person or a mind whose credential has been checked.
#[derive(Clone)]
pub struct Caller {
    pub(crate) space: Arc<Space>,
    pub(crate) member: Arc<Member>,
}

/// What a waiting request has found so far.
pub(crate) struct Look<T> {
    pub found: T,
    /// If it is worth waiting for more: when it will change by itself.
    pub unchanged_until: Option<Timestamp>,
}

impl Caller {
    pub fn me(&self) -> Me {
        Me { name: self.member.name.clone(), kind: self.member.kind, owner: self.member.is_owner }
    }

    pub(crate) fn party(&self) -> Party {
        Party::from(Actor::Member(self.member.clone()))
    }

    /// Fails if the credential has been revoked since it was checked.
    pub(crate) fn confirm(&self, workspace: &Workspace) -> Result<()> {
        match workspace.roster.current(self.member.id, self.member.generation) {
            Some(_) => Ok(()),
            None => Err(Error::unauthenticated("this credential has been revoked")),
        }
    }

    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Db, &Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let caller = self.clone();
        self.space.store.read(move |db| work(db, &caller)).await
    }

    /// Reads until what it finds is worth returning, or for as long as `patience` lasts.
    pub(crate) async fn watch<T: Send + 'static>(
        &self,
        changes: &Notify,
        patience: Duration,
        look: impl Fn(&Db, &Self) -> Result<Look<T>> + Clone + Send + 'static,
    ) -> Result<T> {
        let deadline = Instant::now() + patience;
        loop {
            let changed = changes.notified();
            self.confirm(&self.space.workspace())?;
            let (Look { found, unchanged_until }, left) = (self.read(look.clone()).await?, deadline - Instant::now());
            match unchanged_until.filter(|_| !left.is_zero() && !self.space.stopping.is_cancelled()) {
                Some(until) => _ = time::timeout(left.min(until.since(Timestamp::now())), changed).await,
                None => return Ok(found),
            }
        }
    }

    pub(crate) async fn write<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Tx, &Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let caller = self.clone();
        let confirmed = move |tx: &mut Tx| caller.confirm(&tx.workspace()).and_then(|()| work(tx, &caller));
        self.space.store.write(self.space.id, confirmed).await
    }

    /// A [`write`](Self::write) to something that the workspace's snapshot holds.
    pub(crate) async fn change<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Tx, &Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.write(move |tx, caller| {
            let value = work(tx, caller)?;
            caller.space.renew(tx).map(|_| value)
        })
        .await
    }
}

macro_rules! kinds_of_caller {
    ($($(#[$doc:meta])* $name:ident if |$member:ident| $test:expr, else $refusal:literal;)+) => {$(
        $(#[$doc])*
        pub struct $name(Caller);

        impl TryFrom<Caller> for $name {
            type Error = Error;

            fn try_from(caller: Caller) -> Result<Self> {
                let $member = &caller.member;
                if $test { Ok(Self(caller)) } else { Err(Error::forbidden($refusal)) }
            }
        }

        impl Deref for $name {
            type Target = Caller;

            fn deref(&self) -> &Caller {
                &self.0
            }
        }
    )+};
}

kinds_of_caller! {
    /// A caller who is a person.
    AsPerson if |member| !member.is_mind(), else "this takes a person's token, and you sent a Mind Key";
    /// A caller who owns the workspace.
    AsOwner if |member| member.is_owner, else "only the workspace's owner may do this";
    /// A caller who is a mind.
    AsMind if |member| member.is_mind(), else "this takes a Mind Key, and you sent a person's token";
}
