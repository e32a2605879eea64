pub mod events;
pub mod instructions;
pub mod sessions;
pub mod sources;
