//! The one port: it accepts connections, and hands each request to its door.

use crate::{a2a, bus, http, mcp};
use axum::Router;
use axum::extract::Request;
use futures_util::future::{Either, ready};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::net::IpAddr;
use std::{io, pin::pin, sync::Arc, time::Duration};
use synapse_engine::Hub;
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::time;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

const BACKLOG: u32 = 4096;
/// How long requests under way get to finish.
const GRACE: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// The hub, and where it is reached.
pub struct Site {
    pub hub: Arc<Hub>,
    pub public_url: Option<Url>,
}

struct Doors {
    site: Site,
    http: TowerToHyperService<Router>,
    tasks: TaskTracker,
}

pub async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stop`, and then until the requests under way are answered.
pub async fn serve(listener: TcpListener, site: Site, stop: impl Future<Output = ()>) {
    let (hub, public_url) = (&site.hub, site.public_url.as_ref());
    let routes = http::router(hub.clone(), mcp::router(hub, public_url).merge(a2a::router(hub, public_url)));
    let http = TowerToHyperService::new(routes);
    let (doors, stopping) = (Arc::new(Doors { site, http, tasks: TaskTracker::new() }), CancellationToken::new());
    let accepting = async {
        loop {
            match listener.accept().await {
                Ok((socket, peer)) => {
                    _ = doors.tasks.spawn(connection(doors.clone(), socket, peer.ip(), stopping.child_token()))
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    time::sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    };
    tokio::select! { () = accepting => {}, () = stop => {} }
    drop(listener);
    stopping.cancel();
    doors.site.hub.begin_shutdown();
    doors.tasks.close();
    _ = time::timeout(GRACE, doors.tasks.wait()).await;
}

async fn connection(doors: Arc<Doors>, socket: TcpStream, peer: IpAddr, stopping: CancellationToken) {
    _ = socket.set_nodelay(true);
    let service = service_fn(|mut request: Request<Incoming>| {
        if bus::is_upgrade(&request) {
            return Either::Left(ready(Ok(bus::upgrade(&doors.site, request, &doors.tasks))));
        }
        request.extensions_mut().insert(peer);
        Either::Right(doors.http.call(request))
    });
    let serving = http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(socket), service);
    let mut serving = pin!(serving.with_upgrades());
    // A failure here is the client's: it went away, or spoke no HTTP.
    if stopping.run_until_cancelled(serving.as_mut()).await.is_none() {
        serving.as_mut().graceful_shutdown();
        _ = serving.await;
    }
}
