use super::Postgres;
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

type Doomed = Arc<Mutex<Option<&'static str>>>;

/// Stands between PostgreSQL and a hub, and hangs up in place of the answer to a commit.
pub struct Mute {
    pub url: String,
    doomed: Doomed,
    _serving: AbortOnDropHandle<()>,
}

impl Mute {
    pub async fn before(postgres: &Postgres) -> Self {
        let (listener, mut url) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Url::parse(&postgres.url).unwrap());
        let (server, doomed) = (("127.0.0.1", url.port().unwrap()), Doomed::default());
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let watched = doomed.clone();
        let serving = tokio::spawn(async move {
            while let Ok((hub, _)) = listener.accept().await {
                tokio::spawn(carry(hub, TcpStream::connect(server).await.unwrap(), watched.clone()));
            }
        });
        Self { url: url.into(), doomed, _serving: AbortOnDropHandle::new(serving) }
    }

    /// The next transaction that has this text is committed, and the hub is not told.
    pub fn swallow_commit_of(&self, text: &'static str) {
        *self.doomed.lock() = Some(text);
    }
}

async fn carry(mut hub: TcpStream, mut server: TcpStream, doomed: Doomed) -> io::Result<()> {
    hub.set_nodelay(true).and(server.set_nodelay(true))?;
    let has = |bytes: &[u8], text: &str| String::from_utf8_lossy(bytes).contains(text);
    let mut is_doomed = false;
    loop {
        let (mut asked, mut answered) = (Vec::with_capacity(1 << 16), Vec::with_capacity(1 << 16));
        let read = tokio::select! {
            read = hub.read_buf(&mut asked) => read?,
            read = server.read_buf(&mut answered) => read?,
        };
        is_doomed |= doomed.lock().take_if(|text| has(&asked, text)).is_some();
        if read == 0 || is_doomed && has(&answered, "COMMIT") {
            return Ok(());
        }
        server.write_all(&asked).await?;
        hub.write_all(&answered).await?;
    }
}
