//! NATS over WebSocket. A transient message goes to the subject `t.NAME`. A stored one goes to `d.NAME`, in a
//! JetStream file stream, and reaches its receiver through a push consumer.

use super::message::{ALL, Envelope, Role, Tag, Text};
use super::net::{Event, Session};
use crate::wire::{excerpt, put_number, take_number, ws};
use anyhow::{Context, Result, bail};
use memchr::{memchr, memmem, memrchr};
use serde_json::json;

const MESSAGES: usize = 1;
const ANSWERS: usize = 2;

pub struct Nats {
    reader: ws::Reader,
    operations: Operations,
    envelope: Envelope,
    /// A `PUB` up to its length.
    publish: String,
    scratch: Vec<u8>,
}

/// Reads the server's operations.
struct Operations {
    /// JetStream requests still to make, last first. Each waits for the answer before.
    setup: Vec<String>,
    is_ready: bool,
    /// An operation may straddle two WebSocket messages.
    partial: Vec<u8>,
}

impl Nats {
    pub fn new(name: &str, role: &Role, text: &Text) -> Self {
        let answers = format!("SUB r.{name} {ANSWERS}\r\n");
        let (subscribe, publish) = match role {
            Role::Producer(to) => (String::new(), format!("PUB t.{to} ")),
            Role::Sender(to) => (answers, format!("PUB d.{to} r.{name} ")),
            Role::Consumer => (format!("SUB t.{name} {MESSAGES}\r\n"), String::new()),
            Role::Subscriber => (format!("SUB t.{ALL} {MESSAGES}\r\n"), String::new()),
            Role::Receiver => (format!("SUB live {MESSAGES}\r\n{answers}"), String::new()),
        };
        let mut setup = Vec::new();
        if *role == Role::Receiver {
            let consumer = json!({"stream_name": "bench", "config": {"deliver_subject": "live", "ack_policy": "none"}});
            let stream = json!({"name": "bench", "subjects": ["d.*"], "storage": "file"});
            for (api, body) in [("CONSUMER", consumer.to_string()), ("STREAM", stream.to_string())] {
                setup.push(format!("PUB $JS.API.{api}.CREATE.bench r.{name} {}\r\n{body}\r\n", body.len()));
            }
        }
        let greeting = format!("CONNECT {{\"verbose\":false,\"pedantic\":false}}\r\n{subscribe}PING\r\n");
        Self {
            reader: ws::Reader::new(ws::BINARY, &greeting),
            operations: Operations { setup, is_ready: false, partial: Vec::new() },
            envelope: Envelope::new(name, role, text),
            publish,
            scratch: Vec::new(),
        }
    }
}

impl Operations {
    fn read(&mut self, input: &[u8], out: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<()> {
        if self.partial.is_empty() {
            let used = self.read_whole(input, out, events)?;
            self.partial.extend_from_slice(&input[used..]);
            return Ok(());
        }
        let joined = [&self.partial, input].concat();
        self.partial.clear();
        self.read(&joined, out, events)
    }

    fn read_whole(&mut self, input: &[u8], out: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<usize> {
        let mut used = 0;
        while let Some(end) = memchr(b'\n', &input[used..]) {
            let (line, mut next) = (&input[used..used + end], used + end + 1);
            if let Some(words) = line.strip_prefix(b"MSG ") {
                let number = |space: Option<usize>| take_number(&words[space? + 1..]).map(|(it, _)| it as usize);
                let numbers = number(memchr(b' ', words)).zip(number(memrchr(b' ', words)));
                let (subscription, size) = numbers.context("a malformed MSG")?;
                let Some(payload) = input[next..].get(..size + 2) else { break };
                next += size + 2;
                match subscription {
                    MESSAGES => events.push(Event::Delivered(Tag::find(payload)?)),
                    _ if memmem::find(payload, br#""error""#).is_some() => bail!("refused: {}", excerpt(payload)),
                    _ if self.is_ready => events.push(Event::Acked),
                    _ => self.advance_setup(out, events),
                }
            } else if line.starts_with(b"PING") {
                ws::write(ws::BINARY, b"PONG\r\n", out);
            } else if line.starts_with(b"PONG") {
                self.advance_setup(out, events);
            } else if line.starts_with(b"-ERR") {
                bail!("refused: {}", excerpt(line));
            }
            used = next;
        }
        Ok(used)
    }

    fn advance_setup(&mut self, out: &mut Vec<u8>, events: &mut Vec<Event>) {
        if let Some(request) = self.setup.pop() {
            ws::write(ws::BINARY, request.as_bytes(), out);
        } else {
            self.is_ready = true;
            events.push(Event::Ready);
        }
    }
}

impl Session for Nats {
    fn opening(&self) -> &'static [u8] {
        ws::UPGRADE
    }

    fn send(&mut self, tag: Tag, out: &mut Vec<u8>) {
        let payload = self.envelope.frame(tag);
        self.scratch.clear();
        self.scratch.extend_from_slice(self.publish.as_bytes());
        put_number(payload.len() as u64, &mut self.scratch);
        for part in [b"\r\n", payload, b"\r\n"] {
            self.scratch.extend_from_slice(part);
        }
        ws::write(ws::BINARY, &self.scratch, out);
    }

    fn receive(&mut self, input: &[u8], out: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<usize> {
        self.reader.read(input, out, |message, out| self.operations.read(message, out, events))
    }
}
