mod loops;
mod pausing;
mod questions;
mod seats;
