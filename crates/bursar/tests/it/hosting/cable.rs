//! A connection to PostgreSQL that a test can cut.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// Stands between a server and PostgreSQL, and can be unplugged.
#[derive(Default)]
pub struct Cable {
    is_unplugged: AtomicBool,
    cut: Notify,
}

impl Cable {
    /// Also returns the URL that leads through it.
    pub async fn to(database: &str) -> (Arc<Self>, String) {
        let mut url = url::Url::parse(database).unwrap();
        let target = url.socket_addrs(|| Some(5432)).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port()))
            .unwrap();
        let cable = Arc::new(Self::default());
        let shared = cable.clone();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let far = TcpStream::connect(&target[..]).await.unwrap();
                tokio::spawn(shared.clone().carry(near, far));
            }
        });
        (cable, url.into())
    }

    async fn carry(self: Arc<Self>, mut near: TcpStream, mut far: TcpStream) {
        let cut = self.cut.notified();
        if !self.is_unplugged.load(Ordering::SeqCst) {
            tokio::select! {
                _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                _ = cut => {}
            }
        }
    }

    pub fn set_unplugged(&self, is_unplugged: bool) {
        self.is_unplugged.store(is_unplugged, Ordering::SeqCst);
        self.cut.notify_waiters();
    }
}
