//! The bodies of the account routes. Those that hold a secret are not `Debug`, to keep them out of logs.

use crate::{Timestamp, TokenId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct NewAccount {
    pub name: String,
    pub email: String,
    /// At least 8 characters.
    pub password: String,
    /// The set-up code or an invitation.
    pub code: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Login {
    pub email: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct PasswordChange {
    pub current: String,
    pub new: String,
}

/// A person's JWT, good for 30 days.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct LoginToken {
    pub token: String,
}

/// Who a credential belongs to.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Me {
    pub name: String,
    pub kind: super::MemberKind,
    pub owner: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Person {
    pub name: String,
    pub email: String,
    pub owner: bool,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct People {
    pub people: Vec<Person>,
}

/// The credentials that a removed person made, which still work until someone revokes them.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LeftBehind {
    pub minds: Vec<Mind>,
    pub bus_tokens: Vec<BusTokenInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Invitation {
    pub id: TokenId,
    pub created_by: String,
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Invitations {
    pub invitations: Vec<Invitation>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedInvitation {
    pub id: TokenId,
    /// Shown this once.
    pub code: String,
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewMind {
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Mind {
    pub id: String,
    pub name: String,
    /// Who made its present key.
    pub created_by: String,
    pub created_at: Timestamp,
    #[schema(required)]
    pub last_used_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Minds {
    pub minds: Vec<Mind>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedMind {
    pub id: String,
    pub name: String,
    /// The Mind Key, shown this once.
    pub key: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BusTokenInfo {
    pub id: TokenId,
    pub created_by: String,
    pub created_at: Timestamp,
    #[schema(required)]
    pub last_used_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BusTokens {
    pub bus_tokens: Vec<BusTokenInfo>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedBusToken {
    pub id: TokenId,
    /// Shown this once.
    pub token: String,
}
