pub mod deliveries;
pub mod files;
pub mod history;
pub mod messages;
pub mod questions;
pub mod seat_mail;
pub mod threads;
pub mod unread;
