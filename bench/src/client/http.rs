use super::Connection;
use crate::wire::http::{self, Response};
use anyhow::{Context, Result};
use serde_json::Value;
use std::{io::Write, net::SocketAddr};

/// One keep-alive connection with one credential.
pub struct Http {
    connection: Connection,
    token: String,
}

impl Http {
    pub fn connect(address: SocketAddr, token: &str) -> Result<Self> {
        Ok(Self { connection: Connection::open(address)?, token: token.into() })
    }

    pub fn get(&mut self, path: &str) -> Result<Value> {
        self.call(&format!("GET {path}"), "")?.json().with_context(|| path.to_owned())
    }

    pub fn post(&mut self, path: &str, body: Value) -> Result<Value> {
        self.call(&format!("POST {path}"), &body.to_string())?.json().with_context(|| path.to_owned())
    }

    pub fn call(&mut self, line: &str, body: &str) -> Result<Response> {
        self.begin(line, body)?;
        self.finish()
    }

    pub fn begin(&mut self, line: &str, body: &str) -> Result<()> {
        self.write(&http::request(line, &self.token, body))
    }

    pub fn write(&mut self, request: &[u8]) -> Result<()> {
        Ok(self.connection.socket.write_all(request)?)
    }

    /// Waits for the response to the oldest open request.
    pub fn finish(&mut self) -> Result<Response> {
        loop {
            if let Some((response, length)) = Response::parse(&self.connection.input)? {
                self.connection.input.drain(..length);
                return Ok(response);
            }
            self.connection.read_more()?;
        }
    }
}
