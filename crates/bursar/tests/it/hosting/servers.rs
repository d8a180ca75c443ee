//! Two processes on one PostgreSQL, an outage, and nginx in front.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use reqwest::Method;
use serde_json::{Value, json};
use testkit::{ScriptedModel, TestDatabase, calls, says};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

use super::household::{Household, eventually, logs, read_until, refusal, skill_text};
use crate::support::{Client, Events, Install, PASSWORD, Server};

/// Two servers that started, and migrated, at the same moment, and the owner's client for each.
struct Pair {
    model: ScriptedModel,
    install: Install,
    servers: [Server; 2],
    clients: [Client; 2],
}

async fn pair() -> Pair {
    let model = ScriptedModel::start([]).await;
    let install = Install::on(TestDatabase::postgres().await).with_model(&model);
    let (first, second) = tokio::join!(install.serve(), install.serve());
    let owner = install.session(&first, "owner").await;
    Pair {
        model,
        install,
        clients: [owner.clone(), owner.at(&second.url)],
        servers: [first, second],
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_a_skill_uploaded_to_one_server_works_in_the_next_message_on_the_other() {
    let Pair {
        model,
        clients: [one, other],
        ..
    } = &pair().await;
    let thread = one.new_thread().await;
    model.then([says("Hello.")]);
    other.say(&thread, "Hello").await;
    for wording in ["the first wording", "the second wording"] {
        one.upload("/api/skills", skill_text("house-style", wording))
            .await;
        model.then([
            calls("load_skill", json!({ "name": "house-style" })),
            says("Done."),
        ]);
        other.say(&thread, "A report, please").await;
        assert!(
            model
                .last_request()
                .to_string()
                .contains(&format!("Mention {wording}"))
        );
    }
    one.request(Method::DELETE, "/api/skills/house-style")
        .send()
        .await
        .unwrap();
    assert!(!other.page("/api/skills").await.contains("house-style"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_an_approval_sent_to_both_servers_is_applied_once() {
    let Pair {
        model,
        install,
        clients: [one, other],
        ..
    } = &pair().await;
    for round in 1..=10 {
        model.then([logs("Bakery"), says("Logged.")]);
        let asked = one.say(&one.new_thread().await, "Log it").await;
        let (first, second) = tokio::join!(
            one.decide(asked.approval(), "approve"),
            other.decide(asked.approval(), "approve")
        );
        let (won, lost) = if first.status() == 200 {
            (first, second)
        } else {
            (second, first)
        };
        assert_eq!(
            (
                Events::read(won).await.text().as_str(),
                lost.status().as_u16()
            ),
            ("Logged.", 409)
        );
        assert_eq!(
            install.rows("SELECT COUNT(*) FROM transactions").await,
            json!([[round]])
        );
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_a_stream_is_followed_and_stopped_from_the_other_server() {
    let Pair {
        model,
        clients: [one, other],
        ..
    } = &pair().await;
    model.then([says("Half an answer").hanging()]);
    let thread = one.new_thread().await;
    let started = one.start(&thread, "Hello").await;
    let mut followed = other.get(&format!("/api/threads/{thread}/events")).await;
    read_until(&mut followed, "answer").await;
    assert_eq!(other.start(&thread, "Hello?").await.status(), 409);

    other
        .post(&format!("/api/threads/{thread}/stop"), json!({}))
        .await;
    let started = Events::read(started).await;
    assert_eq!(
        (started.text().as_str(), started.status()),
        ("Half an answer", "stopped")
    );
    assert_eq!(Events::read(followed).await.status(), "stopped");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_a_dead_servers_run_is_released_with_its_text_so_far() {
    let Pair {
        model,
        install: _install,
        servers: [first, _second],
        clients: [one, other],
    } = pair().await;
    model.then([says("Half an answer").hanging(), says("Back again.")]);
    let thread = one.new_thread().await;
    one.start(&thread, "Hello").await;
    let mut followed = other.get(&format!("/api/threads/{thread}/events")).await;
    read_until(&mut followed, "answer").await;

    first.kill().await;
    assert_eq!(Events::read(followed).await.status(), "failed");
    assert_eq!(other.replay(&thread).await.text(), "Half an answer");
    assert_eq!(
        other.say(&thread, "Still there?").await.text(),
        "Back again."
    );
}

/// Stands between a server and PostgreSQL, and can be unplugged.
#[derive(Default)]
struct Cable {
    is_unplugged: AtomicBool,
    cut: Notify,
}

impl Cable {
    /// Also returns the URL that leads through it.
    async fn to(database: &str) -> (Arc<Self>, String) {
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

    fn set_unplugged(&self, is_unplugged: bool) {
        self.is_unplugged.store(is_unplugged, Ordering::SeqCst);
        self.cut.notify_waiters();
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_an_outage_gives_a_clear_error_and_ends_without_a_restart() {
    let database = TestDatabase::postgres().await;
    let (cable, url) = Cable::to(database.postgres_url().unwrap()).await;
    let Household {
        model,
        install,
        server,
    } = Household::on(Install::on(database).with("DATABASE_URL", &url)).await;
    let install = install.with("BURSAR_ADDR", &server.url["http://".len()..]);
    let owner = install.client(&server, "owner").await;
    let thread = owner.new_thread().await;
    let pause = std::time::Duration::from_millis(200);
    model.then([
        says("An answer that ends during the outage").slowly(pause),
        says("Back again."),
    ]);
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "delta").await;

    cable.set_unplugged(true);
    let (refused, health) = tokio::join!(
        owner.start(&thread, "Hello?"),
        refusal(&install, &["health"])
    );
    assert_eq!(refused.status(), 503);
    let message = refused.json::<Value>().await.unwrap()["message"].to_string();
    assert!(
        message.contains("database cannot be reached") && health.contains("503"),
        "{message} {health}"
    );
    assert!(Events::read(running).await.each("error", "message")[0].contains("database"));

    cable.set_unplugged(false);
    assert_eq!(install.run(&["health"]).await, "ok");
    assert_eq!(owner.replay(&thread).await.status(), "failed");
    assert_eq!(
        owner.say(&thread, "Still there?").await.text(),
        "Back again."
    );
}

/// The `location` block is the one in the manual. On PostgreSQL, two servers take turns.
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
    let upstreams: String = servers
        .iter()
        .map(|server| server.url.replace("http://", "server ") + ";")
        .collect();
    let manual = include_str!("../../../../../docs/deploy.md");
    let location = manual
        .split("```nginx")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let location = location.replace("127.0.0.1:3100", "bursar");
    let temporary: String = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let configuration = house.install.write("nginx.conf", format!(
        "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} \
         upstream bursar {{ {upstreams} }} server {{ listen {address}; {location} }} }}"
    ));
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
    let owner = first.with_cookie_from(
        &first
            .form("/welcome", &[("password", PASSWORD), ("currency", "USD")])
            .await,
    );
    let upload = owner
        .request(Method::POST, "/api/files?name=large.txt")
        .header("origin", &public);
    assert_eq!(
        upload
            .body(vec![b'a'; 3 << 20])
            .send()
            .await
            .unwrap()
            .status(),
        200
    );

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
    owner
        .post(&format!("/api/threads/{thread}/stop"), json!({}))
        .await;
    assert_eq!(Events::read(running).await.status(), "stopped");
}
