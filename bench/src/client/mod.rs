//! Blocking clients, for setting a server up and for timing one call at a time.

mod bus;
mod http;

pub use bus::Bus;
pub use http::Http;

use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(120);

/// A socket, and what it has received that is not yet consumed.
struct Connection {
    socket: TcpStream,
    input: Vec<u8>,
    scratch: Vec<u8>,
}

impl Connection {
    fn open(address: SocketAddr) -> Result<Self> {
        let socket = TcpStream::connect(address).with_context(|| format!("cannot connect to {address}"))?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        Ok(Self { socket, input: Vec::new(), scratch: vec![0; 64 << 10] })
    }

    fn read_more(&mut self) -> Result<()> {
        let length = self.socket.read(&mut self.scratch).context("no answer")?;
        ensure!(length > 0, "the server closed the connection");
        self.input.extend_from_slice(&self.scratch[..length]);
        Ok(())
    }
}
