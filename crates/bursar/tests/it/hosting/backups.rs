use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;
use testkit::{TestDatabase, says};

use super::household::{BY_PAYEE, Household, anonymous, dump, read_until, refusal, strings};
use crate::support::{Events, Install, PASSWORD};

const SECRET_KEY: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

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
    let names = install
        .folder()
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.starts_with("before-restore-"))
        .collect()
}

#[tokio::test]
async fn a_restore_beside_a_running_server_brings_everything_back_and_can_be_taken_back() {
    let house = Household::new().await;
    let install = &house.install;
    let owner = house.member("owner", "quillfeather").await;
    let (link, earlier) = (install.link(&house.server, "owner").await, "earlier.bursar");
    install.run(&["backup", earlier]).await;
    assert_eq!(anonymous(&house.server).get(&link).await.status(), 303);
    assert!(
        refusal(install, &["backup", earlier])
            .await
            .contains("exists already")
    );

    // The server's copy of the ledger reaches the revision that another change will have later.
    let count = async || {
        let query = json!({ "query": "SELECT COUNT(*) FROM transactions" });
        house
            .model
            .then([testkit::calls("run_sql", query), says("Counted.")]);
        owner.api.say(&owner.api.new_thread().await, "Count").await;
        let messages = house.model.last_request()["messages"].take();
        let result = messages.as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap();
        result.parse::<serde_json::Value>().unwrap()["rows"][0][0]
            .as_i64()
            .unwrap()
    };
    install.run(&["sample-data"]).await;
    house.member("guest", "thistledown").await;
    assert!(count().await > 1000);
    let later = contents(install).await;

    assert_eq!(
        install.run(&["restore", earlier]).await,
        "Restored the data of owner"
    );
    assert_eq!(anonymous(&house.server).get(&link).await.status(), 401);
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
    assert_eq!(
        owner.say(&thread, "Still there?").await.text(),
        "Back again."
    );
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
        assert_eq!(
            tables["transactions"].len(),
            tables["changes"].len() % 2 * sample
        );
    }
}

#[tokio::test]
async fn a_damaged_foreign_or_newer_backup_is_refused_and_nothing_changes() {
    let install = Install::new().await;
    assert!(
        refusal(&install, &["backup", "whole"])
            .await
            .contains("database is empty")
    );
    install.run(&["sample-data"]).await;
    install.run(&["backup", "whole"]).await;
    let (whole, before) = (
        std::fs::read(install.folder().join("whole")).unwrap(),
        dump(&install).await,
    );
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for content in [
        &flipped[..],
        &whole[..whole.len() - 4096],
        b"date,amount\n",
        b"",
    ] {
        install.write("damaged", content);
        assert!(
            refusal(&install, &["restore", "damaged"])
                .await
                .contains("not a whole Bursar backup")
        );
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
    assert!(
        refusal(&install, &["restore", "newer"])
            .await
            .contains("newer Bursar")
    );
    assert_eq!(dump(&install).await, before);
    assert!(saved_before_restore(&install).is_empty());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_takes_a_backup_from_sqlite_and_gives_it_back() {
    let keyed = |database| Install::on(database).with("BURSAR_SECRET_KEY", SECRET_KEY);
    let house = Household::on(keyed(TestDatabase::sqlite())).await;
    let owner = house.member("owner", "quillfeather").await;
    house.member("guest", "thistledown").await;
    house.install.run(&["sample-data", "--user", "guest"]).await;
    let expected = contents(&house.install).await;

    let mut from = house.install;
    for database in [TestDatabase::postgres().await, TestDatabase::sqlite()] {
        let to = keyed(database).with_model(&house.model);
        let file = to.folder().join("moved.bursar");
        from.run(&["backup", file.to_str().unwrap()]).await;
        to.run(&["restore", "moved.bursar"]).await;
        assert_eq!(contents(&to).await, expected);
        from = to;
    }
    let server = from.serve().await;
    house.model.then([says("Logged.")]);
    assert_eq!(
        owner
            .api
            .at(&server.url)
            .approve(&owner.approval)
            .await
            .status(),
        "finished"
    );
    assert_eq!(
        house.model.headers().last().unwrap()["authorization"],
        "Bearer sk-quillfeather"
    );
}

/// Once a format is released, its file stays as it is. To write the file for a new format:
/// `BURSAR_TEST_WRITE_FIXTURE=1 cargo test -p bursar every_released_format`.
#[tokio::test]
async fn every_released_format_opens_whole_as_a_database_and_as_a_backup() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/databases");
    let keyed = |database| Install::on(database).with("BURSAR_SECRET_KEY", SECRET_KEY);
    if std::env::var_os("BURSAR_TEST_WRITE_FIXTURE").is_some() {
        let house = Household::on(keyed(TestDatabase::sqlite())).await;
        house.member("owner", "quillfeather").await;
        house.member("guest", "thistledown").await;
        let format = dump(&house.install).await["migrations"].len();
        std::fs::create_dir_all(&folder).unwrap();
        let file = folder.join(format!("format-{format}.bursar"));
        house
            .install
            .database
            .open(schema::MIGRATIONS)
            .await
            .back_up(&file)
            .await
            .unwrap();
    }

    let blank = TestDatabase::sqlite();
    let columns = "SELECT m.name || '.' || c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c ORDER BY 1";
    let todays_columns = strings(&blank.open(schema::MIGRATIONS).await, columns).await;
    // The histories beside these files hold other data, and `upgrades.rs` tests them.
    let formats = dump(&Install::on(TestDatabase::sqlite())).await["migrations"].len();
    let files: Vec<_> = (1..=formats)
        .map(|format| folder.join(format!("format-{format}.bursar")))
        .filter(|file| file.exists())
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let opened = keyed(TestDatabase::sqlite());
        opened.write("bursar.db", std::fs::read(&file).unwrap());
        let found = strings(&opened.database.open(schema::MIGRATIONS).await, columns).await;
        assert_eq!(
            found, todays_columns,
            "a migration was edited; add a new one instead"
        );
        check_fixture(opened).await;

        let restored = keyed(TestDatabase::new().await);
        restored.run(&["restore", file.to_str().unwrap()]).await;
        check_fixture(restored).await;
    }
}

async fn check_fixture(install: Install) {
    let Household {
        model,
        install,
        server,
    } = Household::on(install).await;
    let store = install.database.open(schema::MIGRATIONS).await;
    assert_eq!(install.run(&["user", "list"]).await, "owner\nguest");
    assert_eq!(
        install.rows(BY_PAYEE).await,
        json!([["quillfeather", 4817.23]])
    );
    let signed_in = anonymous(&server)
        .form("/sign-in", &[("name", "owner"), ("password", PASSWORD)])
        .await;
    let owner = anonymous(&server).with_cookie_from(&signed_in);
    assert!(
        owner
            .page("/skills/quillfeather-style")
            .await
            .contains("Mention quillfeather.")
    );
    let file = &strings(
        &store,
        "SELECT id FROM files WHERE name = 'quillfeather.bin'",
    )
    .await[0];
    assert_eq!(
        owner
            .get(&format!("/api/files/{file}"))
            .await
            .bytes()
            .await
            .unwrap(),
        b"quillfeather\0\xff\x01"[..]
    );

    let thread = &strings(
        &store,
        "SELECT id FROM threads WHERE title LIKE '%quillfeather%'",
    )
    .await[0];
    let events = owner.replay(thread).await;
    assert_eq!(events.text(), "You paid quillfeather $4817.23.");
    assert!(
        owner
            .page(&format!("/chat/{thread}"))
            .await
            .contains("quillfeather: $4,817.23")
    );
    model.then([says("Logged.")]);
    assert_eq!(
        owner
            .approve(events.each("approval", "id").last().unwrap())
            .await
            .text(),
        "Logged."
    );
    assert_eq!(
        model.headers()[0]["authorization"],
        "Bearer sk-quillfeather"
    );
    for left in [1, 0] {
        install.run(&["undo"]).await;
        assert_eq!(
            install.rows("SELECT COUNT(*) FROM transactions").await,
            json!([[left]])
        );
    }
}
