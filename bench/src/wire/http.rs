use super::excerpt;
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use serde_json::{Value, json};

/// `line` is a method and a path, such as `GET /health`.
pub fn request(line: &str, token: &str, body: &str) -> Vec<u8> {
    typed_request(line, token, "application/json", body)
}

pub fn typed_request(line: &str, token: &str, content_type: &str, body: &str) -> Vec<u8> {
    with_headers(line, "", token, content_type, body)
}

/// A call of an MCP tool.
pub fn tool_call(token: &str, name: &str, arguments: Value) -> Vec<u8> {
    let params = json!({"name": name, "arguments": arguments});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    with_headers("POST /mcp", "Accept: application/json, text/event-stream\r\n", token, "application/json", &body)
}

fn with_headers(line: &str, headers: &str, token: &str, content_type: &str, body: &str) -> Vec<u8> {
    let mut head = format!("{line} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}");
    if !token.is_empty() {
        head += &format!("Authorization: Bearer {token}\r\n");
    }
    if !line.starts_with("GET") {
        head += &format!("Content-Type: {content_type}\r\nContent-Length: {}\r\n", body.len());
    }
    [&head, "\r\n", body].concat().into_bytes()
}

pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

impl Response {
    /// A whole response at the start of `input`, and its length.
    pub fn parse(input: &[u8]) -> Result<Option<(Self, usize)>> {
        let Some(head_end) = memmem::find(input, b"\r\n\r\n") else { return Ok(None) };
        let head = str::from_utf8(&input[..head_end])?;
        let status = head.split(' ').nth(1).context("a response without a status")?.parse()?;
        let (mut length, mut is_chunked) = (0, false);
        for (name, value) in head.lines().filter_map(|line| line.split_once(':')) {
            if name.eq_ignore_ascii_case("content-length") {
                length = value.trim().parse()?;
            }
            is_chunked |= name.eq_ignore_ascii_case("transfer-encoding");
        }
        let rest = &input[head_end + 4..];
        let body = if is_chunked { chunks(rest)? } else { rest.get(..length).map(|body| (body.to_vec(), length)) };
        Ok(body.map(|(body, length)| (Self { status, body }, head_end + 4 + length)))
    }

    pub fn success(self) -> Result<Self> {
        ensure!((200..300).contains(&self.status), "status {}: {}", self.status, excerpt(&self.body));
        Ok(self)
    }

    pub fn json(self) -> Result<Value> {
        Ok(serde_json::from_slice(&self.success()?.body)?)
    }
}

fn chunks(input: &[u8]) -> Result<Option<(Vec<u8>, usize)>> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    loop {
        let Some(line) = memmem::find(&input[at..], b"\r\n") else { return Ok(None) };
        let size = usize::from_str_radix(str::from_utf8(&input[at..at + line])?, 16)?;
        at += line + 2;
        let Some(chunk) = input[at..].get(..size + 2) else { return Ok(None) };
        pieces.push(&chunk[..size]);
        at += size + 2;
        if size == 0 {
            return Ok(Some((pieces.concat(), at)));
        }
    }
}
