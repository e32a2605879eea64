//! One thread, one epoll loop, and one write for each connection in a turn.

use super::Tag;
use anyhow::{Context, Result, bail, ensure};
use mio::{Events, Interest, Poll, Token, net::TcpStream};
use std::io::{ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const OPENED_AT_ONCE: usize = 20;

#[derive(Debug, PartialEq)]
pub enum Event {
    /// Connected, admitted and subscribed.
    Ready,
    Delivered(Tag),
    /// The server accepted the oldest open message.
    Acked,
}

/// One connection's side of one protocol. It does no I/O.
pub trait Session {
    /// The first bytes to send. With none, the session is ready at once.
    fn opening(&self) -> &'static [u8];
    fn send(&mut self, tag: Tag, out: &mut Vec<u8>);
    /// Consumes the whole frames at the start of `input`, and returns their length.
    fn receive(&mut self, input: &[u8], out: &mut Vec<u8>, events: &mut Vec<Event>) -> Result<usize>;
}

struct Connection {
    socket: TcpStream,
    session: Box<dyn Session>,
    /// The start of a frame whose end has not arrived.
    partial: Vec<u8>,
    out: Vec<u8>,
}

impl Connection {
    fn flush(&mut self) -> Result<()> {
        while !self.out.is_empty() {
            match self.socket.write(&self.out) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                written => drop(self.out.drain(..written?)),
            }
        }
        Ok(())
    }

    /// A short read has emptied the socket. But if the server `hung_up`, no further edge will tell of that.
    fn read(&mut self, scratch: &mut [u8], hung_up: bool, events: &mut Vec<Event>) -> Result<()> {
        loop {
            let length = match self.socket.read(scratch) {
                Ok(0) => bail!("closed by the server"),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                length => length?,
            };
            if self.partial.is_empty() {
                let used = self.session.receive(&scratch[..length], &mut self.out, events)?;
                self.partial.extend_from_slice(&scratch[used..length]);
            } else {
                self.partial.extend_from_slice(&scratch[..length]);
                let used = self.session.receive(&self.partial, &mut self.out, events)?;
                self.partial.drain(..used);
            }
            if length < scratch.len() && !hung_up {
                return Ok(());
            }
        }
    }
}

/// Connections to one server, numbered from 0 in the order in which they were made.
pub struct Net {
    poll: Poll,
    ready: Events,
    connections: Vec<Connection>,
    unflushed: Vec<usize>,
    scratch: Vec<u8>,
    events: Vec<Event>,
    last_event: Instant,
}

impl Net {
    /// Returns when every session is ready.
    pub fn connect(sessions: impl IntoIterator<Item = (SocketAddr, Box<dyn Session>)>) -> Result<Self> {
        let mut net = Self {
            poll: Poll::new()?,
            ready: Events::with_capacity(256),
            connections: Vec::new(),
            unflushed: Vec::new(),
            scratch: vec![0; 256 << 10],
            events: Vec::new(),
            last_event: Instant::now(),
        };
        let mut sessions = sessions.into_iter().peekable();
        while sessions.peek().is_some() {
            let mut opening = 0;
            for (address, session) in sessions.by_ref().take(OPENED_AT_ONCE) {
                opening += usize::from(!session.opening().is_empty());
                net.add(address, session)?;
            }
            while opening > 0 {
                net.turn(|_, event| {
                    ensure!(event == Event::Ready, "{event:?} before any message was sent");
                    opening -= 1;
                    Ok(())
                })?;
            }
        }
        // Announcements of who has joined must be over before a clock starts.
        net.rest(Duration::from_millis(200)).map(|()| net)
    }

    /// Queues a message for the next turn.
    pub fn send(&mut self, id: usize, tag: Tag) {
        let connection = &mut self.connections[id];
        if connection.out.is_empty() {
            self.unflushed.push(id);
        }
        connection.session.send(tag, &mut connection.out);
    }

    /// Writes what is queued, waits briefly for input, and hands over its events.
    pub fn turn(&mut self, mut handle: impl FnMut(usize, Event) -> Result<()>) -> Result<()> {
        for id in self.unflushed.drain(..) {
            // A failed write shows below as a hang-up, after the server's last words.
            _ = self.connections[id].flush();
        }
        match self.poll.poll(&mut self.ready, Some(Duration::from_millis(20))) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        }
        let now = Instant::now();
        for ready in &self.ready {
            let (id, hung_up) = (ready.token().0, ready.is_read_closed() || ready.is_error());
            let connection = &mut self.connections[id];
            let mut serve = || {
                if ready.is_readable() || hung_up {
                    connection.read(&mut self.scratch, hung_up, &mut self.events)?;
                }
                if !self.events.is_empty() {
                    self.last_event = now;
                }
                self.events.drain(..).try_for_each(|event| handle(id, event))?;
                connection.flush()
            };
            serve().with_context(|| format!("connection {id}"))?;
        }
        ensure!(now - self.last_event < LONGEST_SILENCE, "a message or its answer never came");
        Ok(())
    }

    /// Answers pings for a while. A connection that has been closed is an error.
    pub fn rest(&mut self, period: Duration) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < period {
            self.last_event = Instant::now();
            self.turn(|_, event| bail!("{event:?} on an idle connection"))?;
        }
        Ok(())
    }

    fn add(&mut self, address: SocketAddr, session: Box<dyn Session>) -> Result<()> {
        let id = self.connections.len();
        let socket = std::net::TcpStream::connect(address).with_context(|| format!("cannot open connection {id}"))?;
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        let mut socket = TcpStream::from_std(socket);
        self.poll.registry().register(&mut socket, Token(id), Interest::READABLE | Interest::WRITABLE)?;
        self.connections.push(Connection { socket, out: session.opening().into(), session, partial: Vec::new() });
        self.unflushed.push(id);
        Ok(())
    }
}
