//! The client's side of HTTP/1.1 and WebSocket, as functions over bytes.
//!
//! The benchmark shares its cores with the server, so it must cost far less for each message than the server does.
//! General clients do not.

pub mod bus;
pub mod http;
pub mod ws;

/// The start of a frame or a body, for an error message.
pub fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(300)]).into_owned()
}

pub fn put_number(number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The number that `input` starts with, and what follows it.
pub fn take_number(input: &[u8]) -> Option<(u64, &[u8])> {
    let digits = input.iter().take(19).take_while(|byte| byte.is_ascii_digit()).count();
    let number = input[..digits].iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0'));
    (digits > 0).then_some((number, &input[digits..]))
}
