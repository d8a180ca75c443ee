//! Serves HTTP on a listener. Unlike `axum::serve`, it closes a connection that falls silent, since
//! enough of those would use up the open files and lock everyone out.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::map_request;
use axum::serve::Listener;
use futures::StreamExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::timeout;

/// For the headers of a request, counted from connecting or from the end of the last response.
const REQUEST_WAIT: Duration = Duration::from_secs(15);
/// For each next part of a request's body.
const BODY_WAIT: Duration = Duration::from_secs(30);
/// Past the default of 128, a client in a burst waits a second for its connection.
const BACKLOG: u32 = 2048;
/// Many systems start a program with room for 1,024, and let it ask for more.
const OPEN_FILES: u64 = 65_536;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    if let Err(error) = rlimit::increase_nofile_limit(OPEN_FILES) {
        tracing::warn!(%error, "could not raise the limit on open files");
    }
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // On Windows this would let another program take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub struct HttpServer {
    accepting: JoinHandle<()>,
    /// Each connection holds a receiver.
    is_stopping: watch::Sender<bool>,
}

impl HttpServer {
    pub fn start(listener: TcpListener, router: Router) -> Self {
        let router = router.layer(map_request(limit_body_wait));
        let (is_stopping, receiver) = watch::channel(false);
        Self {
            accepting: tokio::spawn(accept(listener, router, receiver)),
            is_stopping,
        }
    }

    /// Takes no more requests. Those under way go on.
    pub fn stop(&self) {
        self.accepting.abort();
        self.is_stopping.send_replace(true);
    }

    /// Waits for the last connection to close, after [`stop`](Self::stop).
    pub async fn finished(&self) {
        self.is_stopping.closed().await;
    }
}

async fn accept(mut listener: TcpListener, router: Router, is_stopping: watch::Receiver<bool>) {
    loop {
        // axum's `accept` pauses and tries again after an error, such as too many open files.
        let (socket, _peer) = Listener::accept(&mut listener).await;
        tokio::spawn(serve(socket, router.clone(), is_stopping.clone()));
    }
}

async fn serve(socket: TcpStream, router: Router, mut is_stopping: watch::Receiver<bool>) {
    // Otherwise each small streamed event could wait for the one before to be acknowledged.
    let _ = socket.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_WAIT)
        .serve_connection(TokioIo::new(socket), TowerToHyperService::new(router));
    let mut connection = pin!(connection);
    // A connection's errors are its client's: it went away, fell silent or did not speak HTTP.
    tokio::select! {
        _ = connection.as_mut() => {}
        _ = is_stopping.changed() => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}

async fn limit_body_wait(request: Request) -> Request {
    if request.body().is_end_stream() {
        return request;
    }
    request.map(|body| {
        let parts =
            futures::stream::try_unfold(body.into_data_stream(), async |mut parts| match timeout(
                BODY_WAIT,
                parts.next(),
            )
            .await
            {
                Ok(Some(part)) => part.map(|part| Some((part, parts))),
                Ok(None) => Ok(None),
                Err(_) => Err(axum::Error::new(io::Error::from(ErrorKind::TimedOut))),
            });
        Body::from_stream(parts)
    })
}
