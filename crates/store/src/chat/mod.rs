pub mod deliveries;
pub mod files;
pub mod history;
pub mod messages;
pub mod threads;
pub mod unread;
