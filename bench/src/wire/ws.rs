//! RFC 6455, without extensions.

use super::excerpt;
use anyhow::{Result, bail, ensure};
use memchr::memmem;

pub const TEXT: u8 = 1;
pub const BINARY: u8 = 2;
const CLOSE: u8 = 8;
const PING: u8 = 9;
const PONG: u8 = 10;
/// Fixed, but not zero, so that the server does the real work of unmasking.
const MASK: [u8; 4] = [0x37, 0xfa, 0x21, 0x3d];

pub const UPGRADE: &[u8] = b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
    Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";

pub fn write(opcode: u8, payload: &[u8], out: &mut Vec<u8>) {
    out.push(0x80 | opcode);
    match payload.len() {
        length @ 0..126 => out.push(0x80 | length as u8),
        length @ 126..65536 => {
            out.push(0x80 | 126);
            out.extend((length as u16).to_be_bytes());
        }
        length => {
            out.push(0x80 | 127);
            out.extend((length as u64).to_be_bytes());
        }
    }
    out.extend(MASK);
    let start = out.len();
    out.extend_from_slice(payload);
    let (words, rest) = out[start..].as_chunks_mut::<4>();
    for word in words {
        *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(MASK)).to_ne_bytes();
    }
    rest.iter_mut().zip(MASK).for_each(|(byte, mask)| *byte ^= mask);
}

/// The first byte, the payload and the total length of a whole frame at the start of `input`.
fn frame(input: &[u8]) -> Option<(u8, &[u8], usize)> {
    let (start, length) = match *input.get(1)? & 0x7f {
        126 => (4, u16::from_be_bytes(*input[2..].first_chunk()?) as usize),
        127 => (10, u64::from_be_bytes(*input[2..].first_chunk()?) as usize),
        length => (2, length as usize),
    };
    Some((input[0], input[start..].get(..length)?, start + length))
}

/// Reads what follows [`UPGRADE`].
pub struct Reader {
    /// The frame to send as soon as the server has agreed.
    greeting: Option<Vec<u8>>,
    fragments: Vec<u8>,
}

impl Reader {
    pub fn new(opcode: u8, greeting: &str) -> Self {
        let mut frame = Vec::new();
        write(opcode, greeting.as_bytes(), &mut frame);
        Self { greeting: Some(frame), fragments: Vec::new() }
    }

    /// Hands over each whole message in `input`, answers pings, and returns the bytes consumed.
    pub fn read(
        &mut self,
        input: &[u8],
        out: &mut Vec<u8>,
        mut on_message: impl FnMut(&[u8], &mut Vec<u8>) -> Result<()>,
    ) -> Result<usize> {
        let mut used = 0;
        if self.greeting.is_some() {
            let Some(end) = memmem::find(input, b"\r\n\r\n") else { return Ok(0) };
            ensure!(input.starts_with(b"HTTP/1.1 101"), "the upgrade was refused: {}", excerpt(input));
            out.extend(self.greeting.take().into_iter().flatten());
            used = end + 4;
        }
        while let Some((first, payload, length)) = frame(&input[used..]) {
            used += length;
            match (first & 0x0f, first & 0x80 != 0) {
                (PING, _) => write(PONG, payload, out),
                (PONG, _) => {}
                (CLOSE, _) => {
                    let (code, reason) = payload.split_first_chunk().unwrap_or((&[0; 2], &[]));
                    bail!("closed with {}: {}", u16::from_be_bytes(*code), excerpt(reason));
                }
                (_, true) if self.fragments.is_empty() => on_message(payload, out)?,
                (_, is_last) => {
                    self.fragments.extend_from_slice(payload);
                    if is_last {
                        on_message(&std::mem::take(&mut self.fragments), out)?;
                    }
                }
            }
        }
        Ok(used)
    }
}
