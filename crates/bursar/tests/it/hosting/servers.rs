//! Two processes on one PostgreSQL, and an outage.

use serde_json::{Value, json};
use testkit::{ScriptedModel, TestDatabase, calls, says};

use super::cable::Cable;
use super::household::{Household, logs, skill_text};
use crate::support::waiting::read_until;
use crate::support::{Client, Events, Install, Server};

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
        let request = model.last_request().to_string();
        assert!(request.contains(&format!("Mention {wording}")));
    }
    one.delete("/api/skills/house-style").await;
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
        let asked = one.say_in_new_thread("Log it").await;
        let (first, second) = tokio::join!(
            one.decide(asked.approval(), "approve"),
            other.decide(asked.approval(), "approve")
        );
        let (won, lost) = if first.status() == 200 {
            (first, second)
        } else {
            (second, first)
        };
        assert_eq!(Events::read(won).await.text(), "Logged.");
        assert_eq!(lost.status(), 409);
        let rows = install.rows("SELECT COUNT(*) FROM transactions").await;
        assert_eq!(rows, json!([[round]]));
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

    other.stop(&thread).await;
    let started = Events::read(started).await;
    assert_eq!(started.text(), "Half an answer");
    assert_eq!(started.status(), "stopped");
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
    let events = other.say(&thread, "Still there?").await;
    assert_eq!(events.text(), "Back again.");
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
    let (refused, health) =
        tokio::join!(owner.start(&thread, "Hello?"), install.refusal(&["health"]));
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
    let events = owner.say(&thread, "Still there?").await;
    assert_eq!(events.text(), "Back again.");
}
