//! nginx in front of the servers.

use std::net::SocketAddr;
use std::process::Stdio;

use reqwest::Method;
use testkit::says;
use tokio::net::{TcpListener, TcpStream};

use super::household::Household;
use crate::support::text::between;
use crate::support::waiting::{eventually, read_until};
use crate::support::{Client, Events, Install, PASSWORD, Server};

const MANUAL: &str = include_str!("../../../../../docs/deploy.md");

/// The `location` block is the one in the manual.
fn configuration(address: SocketAddr, servers: &[Server]) -> String {
    let upstreams: String = servers
        .iter()
        .map(|server| server.url.replace("http://", "server ") + ";")
        .collect();
    let location = between(MANUAL, "```nginx", "```").replace("127.0.0.1:3100", "bursar");
    let temporary_folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    format!(
        "daemon off;
        master_process off;
        pid nginx.pid;
        events {{}}
        http {{
            access_log off;
            {temporary_folders}
            upstream bursar {{ {upstreams} }}
            server {{ listen {address}; {location} }}
        }}"
    )
}

/// On PostgreSQL, two servers take turns.
#[tokio::test]
#[ignore = "needs nginx"]
async fn nginx_passes_sign_in_large_uploads_and_unfinished_streams() {
    let address = TcpListener::bind("127.0.0.1:0")
        .await
        .unwrap()
        .local_addr()
        .unwrap();
    let public = format!("http://{address}");
    let house = Household::on(Install::new().await.with("BURSAR_PUBLIC_URL", &public)).await;
    let mut servers = vec![house.server];
    if house.install.database.postgres_url().is_some() {
        servers.push(house.install.serve().await);
    }
    let configuration = house
        .install
        .write("nginx.conf", configuration(address, &servers));
    let mut nginx = tokio::process::Command::new("nginx");
    nginx
        .args(["-e", "stderr", "-p"])
        .arg(house.install.folder())
        .arg("-c")
        .arg(configuration);
    let _nginx = nginx
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .expect("nginx is on the PATH");
    eventually("nginx", async || TcpStream::connect(address).await.is_ok()).await;

    let visitor = Client::new(&public, "origin", &public);
    let first = visitor.with_cookie_from(&visitor.get(&servers[0].link).await);
    let choices = [("password", PASSWORD), ("currency", "USD")];
    let owner = first.with_cookie_from(&first.form("/welcome", &choices).await);
    let upload = owner
        .request(Method::POST, "/api/files?name=large.txt")
        .header("origin", &public);
    let uploaded = upload.body(vec![b'a'; 3 << 20]).send().await.unwrap();
    assert_eq!(uploaded.status(), 200);

    house.model.then([says("Half an answer").hanging()]);
    let thread = owner.new_thread().await;
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "answer").await;
    for path in [
        format!("/api/threads/{thread}/events"),
        format!("/chat/{thread}/live?from=0"),
    ] {
        read_until(&mut owner.get(&path).await, "an answer").await;
    }
    owner.stop(&thread).await;
    assert_eq!(Events::read(running).await.status(), "stopped");
}
