//! How our types go into parameters and come out of columns.

use serde::{Serialize, de::DeserializeOwned};
use std::{borrow::Cow, time::Duration};
use synapse_core::accounts::MemberKind;
use synapse_core::chat::{Audience, DeliveryState, Progress, QuestionStatus, Role, ThreadKind};
use synapse_core::outbox::OutboxStatus;
use synapse_core::reaction::{DecidedBy, Document, EventStatus, OnBusy, RunStatus, SourceKind};
use synapse_core::work::TaskStatus;
use synapse_core::{EventId, FileId, MemberId, MessageId, RunId, SourceId, ThreadId, Timestamp, TokenId, WorkspaceId};
use synapse_core::{NodeId, NotifierId, OutboxId, WebhookId, json, text};

/// A parameter. A null has a type too, because PostgreSQL prepares a statement for fixed types.
pub(crate) enum Param<'a> {
    Int(Option<i64>),
    Text(Option<Cow<'a, str>>),
    Ints(Vec<i64>),
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Cell<'a> {
    Null,
    Int(i64),
    Text(&'a str),
}

pub(crate) trait Bind {
    fn param(&self) -> Param<'_>;
}

pub(crate) trait Nullable: Bind {
    const NULL: Param<'static>;
}

pub(crate) trait Column: Sized {
    /// `None` if the cell holds something else.
    fn read(cell: Cell) -> Option<Self>;
}

impl<T: Bind + ?Sized> Bind for &T {
    fn param(&self) -> Param<'_> {
        (**self).param()
    }
}

impl<T: Nullable + ?Sized> Nullable for &T {
    const NULL: Param<'static> = T::NULL;
}

impl<T: Nullable> Bind for Option<T> {
    fn param(&self) -> Param<'_> {
        self.as_ref().map_or(T::NULL, T::param)
    }
}

impl<T: Column> Column for Option<T> {
    fn read(cell: Cell) -> Option<Self> {
        if let Cell::Null = cell { Some(None) } else { T::read(cell).map(Some) }
    }
}

impl Bind for Cell<'_> {
    fn param(&self) -> Param<'_> {
        match *self {
            Self::Null => Param::Int(None),
            Self::Int(number) => Param::Int(Some(number)),
            Self::Text(text) => Param::Text(Some(text.into())),
        }
    }
}

macro_rules! listed {
    ($($id:ty),+) => {$(
        impl Bind for [$id] {
            fn param(&self) -> Param<'_> {
                Param::Ints(self.iter().map(|id| id.0).collect())
            }
        }
    )+};
}

listed!(EventId, MessageId, ThreadId);

impl Bind for [i64] {
    fn param(&self) -> Param<'_> {
        Param::Ints(self.into())
    }
}

macro_rules! stored_as {
    ($variant:ident: $($type:ty),+; |$value:ident| $write:expr; $(|$cell:ident| $read:expr;)?) => {
        stored_as!(@write $variant: $($type),+; |$value| $write);
        stored_as!(@read $variant: $($type),+; $(|$cell| $read)?);
    };
    (@write $variant:ident: $($type:ty),+; |$value:ident| $write:expr) => {$(
        impl Bind for $type {
            fn param(&self) -> Param<'_> {
                let $value = self;
                Param::$variant(Some($write))
            }
        }

        impl Nullable for $type {
            const NULL: Param<'static> = Param::$variant(None);
        }
    )+};
    (@read $variant:ident: $($type:ty),+;) => {};
    (@read $variant:ident: $($type:ty),+; |$cell:ident| $read:expr) => {$(
        impl Column for $type {
            fn read(cell: Cell) -> Option<Self> {
                if let Cell::$variant($cell) = cell { $read } else { None }
            }
        }
    )+};
}

stored_as! { Int: i64; |number| *number; |number| Some(number); }
stored_as! { Int: u32; |count| i64::from(*count); |count| count.try_into().ok(); }
stored_as! { Int: u64, usize; |count| i64::try_from(*count).unwrap_or(i64::MAX); |count| count.try_into().ok(); }
stored_as! { Int: Duration; |span| (Timestamp(0) + *span).0; |millis| Some(Timestamp(millis).since(Timestamp(0))); }
stored_as! { Int: bool; |flag| i64::from(*flag); |number| Some(number != 0); }
stored_as! {
    Int: WorkspaceId, MemberId, MessageId, ThreadId, FileId, TokenId, SourceId, EventId, RunId, NodeId, OutboxId,
        WebhookId, NotifierId, Timestamp;
    |id| id.0;
    |number| Some(Self(number));
}
stored_as! { Text: str; |words| text::without_nul(words); }
stored_as! { Text: String; |words| text::without_nul(words); |words| Some(words.into()); }
stored_as! {
    Text: MemberKind, Role, Audience, ThreadKind, Progress, DeliveryState, SourceKind, Document, EventStatus, DecidedBy,
        OutboxStatus, TaskStatus, RunStatus, OnBusy, QuestionStatus;
    |keyword| keyword.as_str().into();
    |word| Self::from_word(word);
}

/// A value that is stored as JSON text.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> Bind for Json<T> {
    fn param(&self) -> Param<'_> {
        Param::Text(Some(json::write(&self.0).into()))
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn read(cell: Cell) -> Option<Self> {
        if let Cell::Text(json) = cell { serde_json::from_str(json).ok().map(Self) } else { None }
    }
}
