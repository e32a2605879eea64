mod files;
mod history;
mod polling;
mod sending;
mod unread;
