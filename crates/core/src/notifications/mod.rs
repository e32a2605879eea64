//! Reaching a person who is not looking.

mod notification;
mod notifier;
pub mod telegram;

pub use notification::{Notification, NotificationKind, is_for};
pub use notifier::{Channel, NewNotifier, Notifier, NotifierInfo, NotifierKind, Notifiers, PushKey, PushKeys};
