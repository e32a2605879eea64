//! The one port: it accepts connections, and hands each request to its door.

use crate::{a2a, bus, http, mcp};
use crate::{pace::Paced, proxies::TrustedProxies, tls::Tls, transport::Transport};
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
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

const BACKLOG: u32 = 4096;
/// How long requests under way get to finish.
const GRACE: Duration = Duration::from_secs(5);
const HANDSHAKE_WITHIN: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// The hub, and where it is reached.
pub struct Site {
    pub hub: Arc<Hub>,
    pub public_url: Option<Url>,
    pub proxies: TrustedProxies,
    pub metrics_token: Option<String>,
}

struct Doors {
    site: Site,
    http: TowerToHyperService<Router>,
    tasks: TaskTracker,
    body_pause: Duration,
}

pub async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stop`, and then until the requests under way are answered.
pub async fn serve(listener: TcpListener, mut tls: Option<Tls>, site: Site, stop: impl Future<Output = ()>) {
    let (hub, public_url) = (&site.hub, site.public_url.as_ref());
    let routes = http::router(hub.clone(), mcp::router(hub, public_url).merge(a2a::router(hub, public_url)));
    let routes = match &site.metrics_token {
        Some(token) => http::metrics::add_to(routes, hub.clone(), token.clone()),
        None => routes,
    };
    let (http, body_pause) = (TowerToHyperService::new(routes), synapse_core::seconds(hub.limits().body_pause_seconds));
    let (doors, stopping) =
        (Arc::new(Doors { site, http, tasks: TaskTracker::new(), body_pause }), CancellationToken::new());
    let accepting = async {
        loop {
            match listener.accept().await {
                Ok((socket, peer)) => {
                    _ = socket.set_nodelay(true);
                    let (tasks, doors, peer, stopping) =
                        (&doors.tasks, doors.clone(), peer.ip(), stopping.child_token());
                    match &mut tls {
                        Some(tls) => tasks.spawn(secured(tls.acceptor(), doors, socket, peer, stopping)),
                        None => tasks.spawn(connection(doors, socket, peer, stopping)),
                    };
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

async fn secured(tls: TlsAcceptor, doors: Arc<Doors>, socket: TcpStream, peer: IpAddr, stopping: CancellationToken) {
    let handshake = Box::pin(time::timeout(HANDSHAKE_WITHIN, tls.accept(socket)));
    if let Some(Ok(Ok(socket))) = stopping.run_until_cancelled(handshake).await {
        connection(doors, Box::new(socket), peer, stopping).await;
    }
}

async fn connection<T: Transport>(doors: Arc<Doors>, socket: T, peer: IpAddr, stopping: CancellationToken) {
    let service = service_fn(|mut request: Request<Incoming>| {
        if bus::is_upgrade(&request) {
            return Either::Left(ready(Ok(bus::upgrade::<T>(&doors.site, request, &doors.tasks))));
        }
        let client = doors.site.proxies.client(peer, request.headers());
        request.extensions_mut().insert(client);
        Either::Right(doors.http.call(request.map(|body| Paced::new(body, doors.body_pause))))
    });
    let serving = http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(socket), service);
    let mut serving = pin!(serving.with_upgrades());
    // A failure here is the client's: it went away, or spoke no HTTP.
    if stopping.run_until_cancelled(serving.as_mut()).await.is_none() {
        serving.as_mut().graceful_shutdown();
        _ = serving.await;
    }
}
