//! Outgoing WebSocket frames. A server's frames are not masked, so one encoding serves every reader.

use bytes::Bytes;
use synapse_core::Timestamp;
use synapse_core::bus::{self, ChatView, Close, Notice};
use synapse_core::chat::Entry;

const TEXT: u8 = 0x81;
const CLOSE: u8 = 0x88;
const PING: u8 = 0x89;
const PONG: u8 = 0x8A;
const USUAL_BYTES: usize = 512;

/// Whole frames, ready for the socket.
#[derive(Default)]
pub struct Frames(Vec<u8>);

impl Frames {
    pub fn ping() -> Bytes {
        Self::one(PING, |_| {})
    }

    pub fn pong(payload: &[u8]) -> Bytes {
        Self::one(PONG, |out| out.extend_from_slice(payload))
    }

    pub(super) fn close(close: Close) -> Bytes {
        Self::one(CLOSE, |out| out.extend(close.code.to_be_bytes().into_iter().chain(close.reason.bytes())))
    }

    pub(crate) fn text(write: impl FnOnce(&mut Vec<u8>)) -> Bytes {
        Self::one(TEXT, write)
    }

    pub(crate) fn chat(entry: &Entry, hub_id: &str, view: ChatView) -> Bytes {
        Self::text(|out| bus::write_chat(entry, hub_id, view, out))
    }

    /// `sentence` says the same for people.
    pub(crate) fn notice(notice: &Notice, target: &str, sentence: &str, hub_id: &str) -> Bytes {
        Self::text(|out| notice.write(target, sentence, hub_id, Timestamp::now(), out))
    }

    pub(crate) fn add_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.add(TEXT, write);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn take(&mut self) -> Bytes {
        std::mem::take(&mut self.0).into()
    }

    fn one(kind: u8, write: impl FnOnce(&mut Vec<u8>)) -> Bytes {
        let mut frames = Self(Vec::with_capacity(USUAL_BYTES));
        frames.add(kind, write);
        frames.take()
    }

    /// The payload is written in place, after a header of the usual size. Any other size is mended afterwards.
    fn add(&mut self, kind: u8, write: impl FnOnce(&mut Vec<u8>)) {
        self.0.extend_from_slice(&[kind, 126, 0, 0]);
        let start = self.0.len();
        write(&mut self.0);
        let length = self.0.len() - start;
        match u16::try_from(length) {
            Ok(126..) => self.0[start - 2..start].copy_from_slice(&(length as u16).to_be_bytes()),
            Ok(short) => drop(self.0.splice(start - 3..start, [short as u8])),
            Err(_) => drop(self.0.splice(start - 3..start, [127].into_iter().chain((length as u64).to_be_bytes()))),
        }
    }
}
