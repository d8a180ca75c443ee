//! `bursar backup` and `bursar restore`.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use testkit::{TestDatabase, says};

use super::household::{Household, dump, install_with_fixed_key};
use crate::support::waiting::read_until;
use crate::support::{Client, Events, Install};

/// Without each ledger's epoch, which a restore starts anew.
async fn contents(install: &Install) -> BTreeMap<String, Vec<String>> {
    let mut tables = dump(install).await;
    for row in tables.get_mut("ledgers").unwrap() {
        let [id, user, _epoch, revision] = row.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        *row = format!("{id} | {user} | {revision}");
    }
    tables
}

fn saved_before_restore(install: &Install) -> Vec<String> {
    let mut names = install.file_names();
    names.retain(|name| name.starts_with("before-restore-"));
    names
}

#[tokio::test]
async fn a_restore_beside_a_running_server_brings_everything_back_and_can_be_taken_back() {
    let house = Household::new().await;
    let install = &house.install;
    let owner = house.member("owner", "quillfeather").await;
    let link = install.link(&house.server, "owner").await;
    let earlier = "earlier.bursar";
    install.run(&["backup", earlier]).await;
    assert_eq!(
        Client::anonymous(&house.server.url)
            .get(&link)
            .await
            .status(),
        303
    );
    let message = install.refusal(&["backup", earlier]).await;
    assert!(message.contains("exists already"));

    // The server's copy of the ledger reaches the revision that another change will have later.
    let count = async || {
        let query = json!({ "query": "SELECT COUNT(*) FROM transactions" });
        house
            .model
            .then([testkit::calls("run_sql", query), says("Counted.")]);
        owner.api.say_in_new_thread("Count").await;
        let messages = house.model.last_request()["messages"].take();
        let last = messages.as_array().unwrap().last().unwrap();
        let result: Value = last["content"].as_str().unwrap().parse().unwrap();
        result["rows"][0][0].as_i64().unwrap()
    };
    install.run(&["sample-data"]).await;
    house.member("guest", "thistledown").await;
    assert!(count().await > 1000);
    let later = contents(install).await;

    let printed = install.run(&["restore", earlier]).await;
    assert_eq!(printed, "Restored the data of owner");
    assert_eq!(
        Client::anonymous(&house.server.url)
            .get(&link)
            .await
            .status(),
        401
    );
    house.model.then([says("Logged.")]);
    owner.api.approve(&owner.approval).await;
    assert_eq!(count().await, 2);

    let saved = std::fs::File::open(install.folder().join(&saved_before_restore(install)[0]));
    let restored = install
        .command(&["restore", "-"])
        .stdin(saved.unwrap())
        .output()
        .await;
    assert!(restored.unwrap().status.success());
    assert_eq!(contents(install).await, later);
}

#[tokio::test]
async fn a_chat_that_was_running_in_the_backup_is_usable_after_a_restore() {
    let house = Household::new().await;
    house
        .model
        .then([says("Half an").hanging(), says("Back again.")]);
    let owner = house.install.client(&house.server, "owner").await;
    let thread = owner.new_thread().await;
    let mut running = owner.start(&thread, "Hello").await;
    read_until(&mut running, "delta").await;
    house.install.run(&["backup", "busy.bursar"]).await;
    house.install.run(&["restore", "busy.bursar"]).await;
    assert_eq!(Events::read(running).await.status(), "failed");
    let events = owner.say(&thread, "Still there?").await;
    assert_eq!(events.text(), "Back again.");
}

#[tokio::test]
async fn a_backup_taken_during_writes_holds_one_moment() {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let sample = dump(&install).await["transactions"].len();
    let writes = async {
        for _ in 0..3 {
            install.run(&["undo"]).await;
            install.run(&["sample-data"]).await;
        }
    };
    let names: Vec<String> = (0..6).map(|number| format!("{number}.bursar")).collect();
    tokio::join!(writes, async {
        for name in &names {
            install.run(&["backup", name]).await;
        }
    });
    for name in &names {
        install.run(&["restore", name]).await;
        let tables = dump(&install).await;
        // Loading and undoing take turns, and each is a change.
        let is_loaded = tables["changes"].len() % 2 == 1;
        let expected = if is_loaded { sample } else { 0 };
        assert_eq!(tables["transactions"].len(), expected);
    }
}

#[tokio::test]
async fn a_damaged_foreign_or_newer_backup_is_refused_and_nothing_changes() {
    let install = Install::new().await;
    let message = install.refusal(&["backup", "whole"]).await;
    assert!(message.contains("database is empty"));
    install.run(&["sample-data"]).await;
    install.run(&["backup", "whole"]).await;
    let whole = std::fs::read(install.folder().join("whole")).unwrap();
    let before = dump(&install).await;
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for content in [
        &flipped[..],
        &whole[..whole.len() - 4096],
        b"date,amount\n",
        b"",
    ] {
        install.write("damaged", content);
        let message = install.refusal(&["restore", "damaged"]).await;
        assert!(message.contains("not a whole Bursar backup"));
    }

    let future = TestDatabase::sqlite();
    let store = future.open(schema::MIGRATIONS).await;
    sqlx::query("INSERT INTO migrations VALUES (999)")
        .execute(store.writer())
        .await
        .unwrap();
    store
        .back_up(&install.folder().join("newer"))
        .await
        .unwrap();
    let message = install.refusal(&["restore", "newer"]).await;
    assert!(message.contains("newer Bursar"));
    assert_eq!(dump(&install).await, before);
    assert!(saved_before_restore(&install).is_empty());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_takes_a_backup_from_sqlite_and_gives_it_back() {
    let house = Household::on(install_with_fixed_key(TestDatabase::sqlite())).await;
    let owner = house.member("owner", "quillfeather").await;
    house.member("guest", "thistledown").await;
    house.install.run(&["sample-data", "--user", "guest"]).await;
    let expected = contents(&house.install).await;

    let mut from = house.install;
    for database in [TestDatabase::postgres().await, TestDatabase::sqlite()] {
        let to = install_with_fixed_key(database).with_model(&house.model);
        let file = to.folder().join("moved.bursar");
        from.run(&["backup", file.to_str().unwrap()]).await;
        to.run(&["restore", "moved.bursar"]).await;
        assert_eq!(contents(&to).await, expected);
        from = to;
    }
    let server = from.serve().await;
    house.model.then([says("Logged.")]);
    let events = owner.api.at(&server.url).approve(&owner.approval).await;
    assert_eq!(events.status(), "finished");
    assert_eq!(
        house.model.headers().last().unwrap()["authorization"],
        "Bearer sk-quillfeather"
    );
}
