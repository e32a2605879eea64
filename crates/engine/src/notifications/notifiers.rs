use crate::outside::Push;
use crate::{AsPerson, Caller, outbox};
use synapse_core::notifications::{Channel, NewNotifier, Notification, Notifier, NotifierInfo, Notifiers, PushKey};
use synapse_core::outbox::OutboxItem;
use synapse_core::reaction::SourceKind;
use synapse_core::{Error, NotifierId, Result, Workspace};
use synapse_store::outbox::{items, notifiers};

impl AsPerson {
    pub fn push_key(&self) -> PushKey {
        PushKey { public_key: self.space.outside.push.public_key.clone() }
    }

    /// Adding the same again changes nothing, so a browser can do it at each start.
    pub async fn add_notifier(&self, wanted: NewNotifier) -> Result<NotifierInfo> {
        let channel = self.checked_channel(wanted).await?;
        self.change(move |tx, caller| {
            let (workspace, me, most) = (tx.workspace(), caller.member.id, caller.space.limits.notifiers_per_person);
            match workspace.notifiers.iter().find(|it| it.channel.ends_where(&channel)) {
                Some(same) if same.person == me && same.channel == channel => return Ok(same.info(&workspace)),
                // A browser belongs to whoever is logged in there.
                Some(earlier) if matches!(channel, Channel::Push { .. }) => notifiers::remove(tx, earlier.id)?,
                Some(_) => return Err(Error::conflict("another person of this workspace is notified there")),
                None if caller.own_notifiers(&workspace).count() >= most => {
                    return Err(Error::over_limit("the number of your notifiers", "notifiers_per_person", most));
                }
                None => {}
            }
            Ok(notifiers::add(tx, me, channel.clone())?.info(&workspace))
        })
        .await
    }

    pub fn notifiers(&self) -> Notifiers {
        let workspace = self.space.workspace();
        Notifiers { notifiers: self.own_notifiers(&workspace).map(|notifier| notifier.info(&workspace)).collect() }
    }

    /// The item tells how it goes.
    pub async fn test_notifier(&self, id: NotifierId) -> Result<OutboxItem> {
        self.write(move |tx, caller| {
            let workspace = tx.workspace();
            let item =
                outbox::notify_now(tx, &caller.space, caller.own_notifier(&workspace, id)?, &Notification::test())?;
            items::get(tx, tx.id(), item)
        })
        .await
    }

    pub async fn remove_notifier(&self, id: NotifierId) -> Result<()> {
        self.change(move |tx, caller| notifiers::remove(tx, caller.own_notifier(&tx.workspace(), id)?.id)).await
    }

    async fn checked_channel(&self, wanted: NewNotifier) -> Result<Channel> {
        let guarded = &self.space.outside.guarded;
        match wanted {
            NewNotifier::Push { endpoint, keys } => {
                Push::check(&keys)?;
                Ok(Channel::Push { endpoint: guarded.admit(&endpoint).await?, keys })
            }
            NewNotifier::Ntfy { url } => match guarded.admit(&url).await? {
                url if url.path() == "/" => Err(Error::bad_request("the URL must end in the topic's name")),
                url => Ok(Channel::Ntfy { url }),
            },
            NewNotifier::Telegram { source, user_id } => match self.space.workspace().source_named(&source)? {
                bot if bot.kind == SourceKind::Telegram && bot.replies_outward() => {
                    Ok(Channel::Telegram { source: bot.id, user: user_id })
                }
                _ => Err(Error::bad_request(format!("{source:?} is not a Telegram source with a reply_token"))),
            },
        }
    }
}

impl Caller {
    fn own_notifiers<'a>(&self, workspace: &'a Workspace) -> impl Iterator<Item = &'a Notifier> {
        workspace.notifiers.iter().filter(|notifier| notifier.person == self.member.id)
    }

    fn own_notifier<'a>(&self, workspace: &'a Workspace, id: NotifierId) -> Result<&'a Notifier> {
        let found = workspace.notifier(id).filter(|notifier| notifier.person == self.member.id);
        found.ok_or_else(|| Error::not_found(format!("you have no notifier {id}")))
    }
}
