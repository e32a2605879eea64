use super::message::{Envelope, Role, Tag, Text};
use super::net::{Event, Session};
use crate::wire::{bus, excerpt, ws};
use anyhow::{Result, ensure};

pub struct Bus {
    reader: ws::Reader,
    envelope: Envelope,
    /// A sender gets its own chats back.
    sends: bool,
}

impl Bus {
    pub fn new(token: &str, name: &str, role: &Role, text: &Text) -> Self {
        Self {
            reader: ws::Reader::new(ws::TEXT, &bus::greeting(name, token).to_string()),
            envelope: Envelope::new(name, role, text),
            sends: matches!(role, Role::Producer(_) | Role::Sender(_)),
        }
    }
}

impl Session for Bus {
    fn opening(&self) -> &'static [u8] {
        ws::UPGRADE
    }

    fn send(&mut self, tag: Tag, out: &mut Vec<u8>) {
        ws::write(ws::TEXT, self.envelope.frame(tag), out);
    }

    fn receive(&mut self, input: &[u8], out: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<usize> {
        self.reader.read(input, out, |frame, _| {
            match bus::kind(frame)? {
                b"chat" if !self.sends => events.push(Event::Delivered(Tag::find(frame)?)),
                b"delivery_receipt" => {
                    ensure!(bus::says_delivered(frame), "not delivered: {}", excerpt(frame));
                    events.push(Event::Acked);
                }
                b"welcome" => events.push(Event::Ready),
                _ => {}
            }
            Ok(())
        })
    }
}
