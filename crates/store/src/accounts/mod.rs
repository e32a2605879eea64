pub mod members;
pub mod pauses;
pub mod seats;
pub mod tokens;
