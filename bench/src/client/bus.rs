use super::Connection;
use crate::wire::{bus, ws};
use anyhow::Result;
use serde_json::Value;
use std::{collections::VecDeque, io::Write, net::SocketAddr};

/// One name on the bus.
pub struct Bus {
    connection: Connection,
    name: Value,
    reader: ws::Reader,
    unsent: Vec<u8>,
    unread: VecDeque<Vec<u8>>,
}

impl Bus {
    pub fn join(address: SocketAddr, greeting: &Value) -> Result<Self> {
        let mut bus = Self {
            connection: Connection::open(address)?,
            name: greeting["sender"].clone(),
            reader: ws::Reader::new(ws::TEXT, &greeting.to_string()),
            unsent: ws::UPGRADE.into(),
            unread: VecDeque::new(),
        };
        bus.next("welcome").map(|_| bus)
    }

    /// The frame leaves with the next call of [`Self::next`].
    pub fn queue(&mut self, mut frame: Value) {
        frame["sender"] = self.name.clone();
        ws::write(ws::TEXT, frame.to_string().as_bytes(), &mut self.unsent);
    }

    /// The next frame of this type. Others are passed over, and a refusal is an error.
    pub fn next(&mut self, kind: &str) -> Result<Vec<u8>> {
        loop {
            self.connection.socket.write_all(&self.unsent)?;
            self.unsent.clear();
            while let Some(frame) = self.unread.pop_front() {
                if bus::kind(&frame)? == kind.as_bytes() {
                    return Ok(frame);
                }
            }
            self.connection.read_more()?;
            let used = self.reader.read(&self.connection.input, &mut self.unsent, |frame, _| {
                self.unread.push_back(frame.into());
                Ok(())
            })?;
            self.connection.input.drain(..used);
        }
    }

    /// Sends many frames, a batch at a time, and waits for each one's answer.
    pub fn ask_all(&mut self, frames: impl IntoIterator<Item = Value>, answer: &str) -> Result<()> {
        const BATCH: usize = 500;
        let mut frames = frames.into_iter().peekable();
        while frames.peek().is_some() {
            let sent = frames.by_ref().take(BATCH).map(|frame| self.queue(frame)).count();
            (0..sent).try_for_each(|_| self.next(answer).map(drop))?;
        }
        Ok(())
    }

    /// Returns when every `(target, text)` is on disk.
    pub fn store(&mut self, chats: impl IntoIterator<Item = (&'static str, String)>) -> Result<()> {
        let chat = |(target, text)| serde_json::json!({"type": "chat", "target": target, "payload": text, "receipt_requested": true});
        self.ask_all(chats.into_iter().map(chat), "delivery_receipt")
    }
}
