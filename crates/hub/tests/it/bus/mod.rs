mod channels;
mod chat;
mod mailbox;
mod names;
mod slow_readers;
mod streams;
