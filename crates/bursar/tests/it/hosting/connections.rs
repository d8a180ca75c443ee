//! Connections that say nothing cannot lock anyone out.

use std::time::{Duration, Instant};

use testkit::{ScriptedModel, says};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::support::waiting::read_until;
use crate::support::{Client, Events, Install, Server};

async fn connect(server: &Server) -> TcpStream {
    let address = server.url.trim_start_matches("http://");
    TcpStream::connect(address).await.unwrap()
}

/// How long the server keeps a connection that sends only this.
async fn seconds_kept_after(server: &Server, sent: &str) -> u64 {
    let start = Instant::now();
    let mut connection = connect(server).await;
    connection.write_all(sent.as_bytes()).await.unwrap();
    let mut answer = Vec::new();
    let closed = timeout(Duration::from_secs(60), connection.read_to_end(&mut answer)).await;
    assert!(closed.is_ok(), "still open after {sent:?}");
    start.elapsed().as_secs()
}

#[tokio::test]
async fn a_silent_connection_is_closed_while_a_quiet_answer_streams_on() {
    let model = ScriptedModel::start([says("Half an").hanging()]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "delta").await;

    let half_a_form = "POST /sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\
                       Content-Type: application/x-www-form-urlencoded\r\n\r\nname=";
    let (nothing, half_a_request, after_an_answer, half_a_body) = tokio::join!(
        seconds_kept_after(&server, ""),
        seconds_kept_after(&server, "GET /healthz HTTP/1.1\r\n"),
        seconds_kept_after(&server, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        seconds_kept_after(&server, half_a_form),
    );
    for seconds in [nothing, half_a_request, after_an_answer] {
        assert!((15..25).contains(&seconds), "{seconds}");
    }
    assert!(half_a_body >= 30);

    let stop = format!("/api/threads/{thread}/stop");
    owner.post(&stop, serde_json::json!({})).await;
    assert_eq!(Events::read(running).await.status(), "stopped");
}

#[tokio::test]
async fn more_connections_than_the_usual_limit_on_open_files_lock_no_one_out() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let install = Install::new().await;
    let mut serve = install.program("/bin/sh");
    serve.args(["-c", r#"ulimit -Sn 1024 && exec "$0""#, &Install::binary()]);
    let server = install.serve_with(serve).await;
    let mut silent = Vec::new();
    for _ in 0..1100 {
        silent.push(connect(&server).await);
    }
    let visitor = Client::anonymous(&server.url);
    let health = timeout(Duration::from_secs(10), visitor.get("/healthz")).await;
    assert_eq!(health.unwrap().status(), 200);
}
