pub mod channels;
pub mod mail;
pub mod names;
pub mod receipts;
