//! The three kinds of credential. Each names its holder, so checking one costs no query.

use crate::space::Space;
use crate::{Caller, Hub, secret};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};
use synapse_core::accounts::{LoginToken, Member};
use synapse_core::{Error, MemberId, Result, Timestamp, TokenId, WorkspaceId, text};

const LOGIN_LASTS: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MIND_KEY: &str = "mind";
const BUS_TOKEN: &str = "bus";

#[derive(Clone)]
pub(crate) enum Holder {
    Member(Arc<Member>),
    Guest(TokenId),
}

/// The secret part of a new Mind Key or bus token. Only its hash is stored.
pub(super) struct Key(String);

impl Key {
    pub fn new() -> Self {
        Self(secret::random())
    }

    pub fn hash(&self) -> String {
        text::digest(&self.0)
    }

    pub fn for_mind(&self, workspace: WorkspaceId, id: MemberId) -> String {
        format!("{MIND_KEY}_{workspace}_{id}_{}", self.0)
    }

    pub fn for_guests(&self, workspace: WorkspaceId, id: TokenId) -> String {
        format!("{BUS_TOKEN}_{workspace}_{id}_{}", self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Claims {
    workspace: WorkspaceId,
    member: MemberId,
    /// A digest of the password's salted hash. A restore gives ids out again, but no salt comes twice.
    tag: String,
    exp: i64,
}

/// Makes and checks people's JWTs.
pub(crate) struct Signer {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Signer {
    pub fn new(key: &str) -> anyhow::Result<Self> {
        Ok(Self {
            encoding: EncodingKey::from_secret(key.as_bytes())?,
            decoding: DecodingKey::from_secret(key.as_bytes())?,
            validation: Validation::new(Algorithm::HS256),
        })
    }

    pub(super) fn sign(&self, workspace: WorkspaceId, member: MemberId, password_hash: &str) -> Result<LoginToken> {
        let exp = (Timestamp::now() + LOGIN_LASTS).0 / 1000;
        let claims = Claims { workspace, member, tag: text::digest(password_hash), exp };
        let token = jsonwebtoken::encode(&Header::default(), &claims, &self.encoding).map_err(Error::bug)?;
        Ok(LoginToken { token })
    }

    fn verify(&self, token: &str) -> Option<Claims> {
        jsonwebtoken::decode(token, &self.decoding, &self.validation).ok().map(|token| token.claims)
    }
}

impl Hub {
    /// Checks a person's JWT or a Mind Key.
    pub fn authenticate(&self, token: &str) -> Result<Caller> {
        match self.identify(token) {
            Some((space, Holder::Member(member))) => Ok(Caller { space, member }),
            Some((_, Holder::Guest(_))) => Err(Error::forbidden("a bus token opens only the bus; use a Mind Key here")),
            None => Err(Error::unauthenticated("the token is wrong, expired or revoked")),
        }
    }

    /// Returns once this node knows all that any node had committed in the token's workspace, so that its holder
    /// reads their own writes whichever node they reach.
    pub async fn catch_up_for(&self, token: &str) -> Result<()> {
        let workspace = || match token.trim().split('_').collect::<Vec<_>>()[..] {
            [MIND_KEY | BUS_TOKEN, workspace, ..] => workspace.parse().ok(),
            _ => self.services.signer.verify(token.trim()).map(|claims| claims.workspace),
        };
        match self.is_one_of_several().then(workspace).flatten() {
            Some(workspace) => self.current_space(workspace).await.map(drop),
            None => Ok(()),
        }
    }

    pub(crate) fn identify(&self, token: &str) -> Option<(Arc<Space>, Holder)> {
        let mut parts = token.trim().splitn(4, '_');
        let kind = parts.next()?;
        if kind != MIND_KEY && kind != BUS_TOKEN {
            let claims = self.services.signer.verify(token.trim())?;
            let space = self.space(claims.workspace)?;
            let person = space.workspace().roster.by_id(claims.member)?.clone();
            let is_theirs = !person.is_mind() && text::digest(&person.secret_hash) == claims.tag;
            return is_theirs.then_some((space, Holder::Member(person)));
        }
        let space = self.space(WorkspaceId(parts.next()?.parse().ok()?))?;
        let (workspace, id, hash) = (space.workspace(), parts.next()?.parse().ok()?, text::digest(parts.next()?));
        let holder = if kind == MIND_KEY {
            let mind = workspace.roster.by_id(MemberId(id)).filter(|mind| mind.secret_hash == hash)?;
            space.bells.of(mind.id).note_seen();
            Holder::Member(mind.clone())
        } else {
            Holder::Guest(workspace.bus_token(TokenId(id)).filter(|token| token.secret_hash == hash)?.id)
        };
        Some((space, holder))
    }
}
