use super::Tag;
use super::net::{Event, Session};
use crate::wire::{excerpt, http::Response};
use anyhow::{Result, ensure};

/// A keep-alive connection. Each response must be a success, with `expected_body` if there is one.
pub struct Http<F> {
    pub request: F,
    pub expected_body: Option<&'static str>,
}

impl<F: Fn(Tag) -> Vec<u8>> Session for Http<F> {
    fn opening(&self) -> &'static [u8] {
        &[]
    }

    fn send(&mut self, tag: Tag, out: &mut Vec<u8>) {
        out.extend((self.request)(tag));
    }

    fn receive(&mut self, input: &[u8], _: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<usize> {
        let Some((response, length)) = Response::parse(input)? else { return Ok(0) };
        let body = response.success()?.body;
        let is_expected = self.expected_body.is_none_or(|expected| body.trim_ascii() == expected.as_bytes());
        ensure!(is_expected, "an unexpected body: {}", excerpt(&body));
        events.push(Event::Acked);
        Ok(length)
    }
}
