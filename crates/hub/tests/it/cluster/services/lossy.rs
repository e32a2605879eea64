use super::Nats;
use crate::support::soon;
use tokio::io::{self, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// Stands between NATS and one node, and loses messages as NATS may.
pub struct Lossy {
    pub url: String,
    dropped: mpsc::UnboundedReceiver<()>,
    _serving: AbortOnDropHandle<io::Result<()>>,
}

impl Lossy {
    /// A message with this in it is lost.
    pub const DOOMED: &str = "doomed";

    pub async fn before(nats: &Nats) -> Self {
        let (listener, mut url) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Url::parse(&nats.url).unwrap());
        let server = ("127.0.0.1", url.port().unwrap());
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let (report, dropped) = mpsc::unbounded_channel();
        let serving =
            tokio::spawn(
                async move { carry(listener.accept().await?.0, TcpStream::connect(server).await?, report).await },
            );
        Self { url: url.into(), dropped, _serving: AbortOnDropHandle::new(serving) }
    }

    pub async fn has_dropped(&mut self) {
        soon(self.dropped.recv()).await.unwrap();
    }
}

async fn carry(mut node: TcpStream, mut server: TcpStream, dropped: mpsc::UnboundedSender<()>) -> io::Result<()> {
    let ((mut from_node, mut to_node), (from_server, mut to_server)) = (node.split(), server.split());
    let mut from_server = BufReader::new(from_server);
    let downward = async {
        let mut message = Vec::new();
        while from_server.read_until(b'\n', &mut message).await? > 0 {
            // `MSG subject id length` is followed by that many bytes, and a line end.
            let line = String::from_utf8_lossy(&message).into_owned();
            if let Some(length) = line.strip_prefix("MSG ").and_then(|line| line.split_whitespace().last()) {
                (&mut from_server).take(length.parse::<u64>().unwrap() + 2).read_to_end(&mut message).await?;
            }
            match String::from_utf8_lossy(&message).contains(Lossy::DOOMED) {
                true => _ = dropped.send(()),
                false => to_node.write_all(&message).await?,
            }
            message.clear();
        }
        Ok(())
    };
    tokio::try_join!(io::copy(&mut from_node, &mut to_server), downward).map(drop)
}
