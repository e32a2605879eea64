//! Who may call what: every route and every verb of the bus, as each kind of caller.

mod routes;
mod verbs;

use crate::support::*;
use synapse_core::accounts::SEAT_HEADER;

/// It is in all that the first workspace holds, and must be in nothing that the second is told.
const PRIVATE: &str = "confidential";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Stranger,
    Guest,
    Mind,
    Seat,
    Person,
    Owner,
}

/// A workspace, with a caller of each kind.
struct Team {
    owner: Client,
    person: Client,
    mind: Client,
    guest: Client,
}

impl Team {
    /// Its people's names begin with `prefix`, since an email is one person's on the whole hub.
    async fn of(hub: &Hub, owner: Client, prefix: &str) -> Self {
        let person = hub.register(&format!("{prefix}person"), Some(&owner.invite().await.unwrap().code)).await;
        let mind = owner.with_token(owner.create_mind("api").await.unwrap().key);
        mind.take_seat("left", &Default::default()).await.unwrap();
        Self { guest: owner.with_token(owner.create_bus_token().await.unwrap().token), owner, person, mind }
    }

    fn client<'a>(&'a self, hub: &'a Hub, kind: Kind) -> &'a Client {
        match kind {
            Kind::Stranger => &hub.stranger,
            Kind::Guest => &self.guest,
            Kind::Mind | Kind::Seat => &self.mind,
            Kind::Person => &self.person,
            Kind::Owner => &self.owner,
        }
    }

    fn request(&self, hub: &Hub, kind: Kind, route: &str) -> reqwest::RequestBuilder {
        let request = hub.request(self.client(hub, kind), route);
        if kind == Kind::Seat { request.header(SEAT_HEADER, "left") } else { request }
    }
}

/// A hub with two workspaces: ours, and theirs.
async fn neighbours(settings: &str) -> (Hub, Team, Team) {
    let hub = Hub::with(&format!("open_registration = true\n{settings}")).await;
    let ours = Team::of(&hub, hub.owner.clone(), "").await;
    let theirs = Team::of(&hub, hub.register("other", None).await, "other-").await;
    (hub, ours, theirs)
}
