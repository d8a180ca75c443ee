//! What each released version stored still opens.

use std::path::Path;

use serde_json::json;
use testkit::{TestDatabase, says};

use super::household::{BY_PAYEE, Household, dump, install_with_fixed_key, strings};
use crate::support::{Client, Install, PASSWORD};

/// Once a format is released, its file stays as it is. To write the file for a new format:
/// `BURSAR_TEST_WRITE_FIXTURE=1 cargo test -p bursar every_released_format`.
#[tokio::test]
async fn every_released_format_opens_whole_as_a_database_and_as_a_backup() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/databases");

    if std::env::var_os("BURSAR_TEST_WRITE_FIXTURE").is_some() {
        let house = Household::on(install_with_fixed_key(TestDatabase::sqlite())).await;
        house.member("owner", "quillfeather").await;
        house.member("guest", "thistledown").await;
        let format = dump(&house.install).await["migrations"].len();
        std::fs::create_dir_all(&folder).unwrap();
        let file = folder.join(format!("format-{format}.bursar"));
        let store = house.install.open_store().await;
        store.back_up(&file).await.unwrap();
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
        let opened = install_with_fixed_key(TestDatabase::sqlite());
        opened.write("bursar.db", std::fs::read(&file).unwrap());
        let found = strings(&opened.open_store().await, columns).await;
        assert_eq!(
            found, todays_columns,
            "a migration was edited; add a new one instead"
        );
        check_fixture(opened).await;

        let restored = install_with_fixed_key(TestDatabase::new().await);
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
    let store = install.open_store().await;
    assert_eq!(install.run(&["user", "list"]).await, "owner\nguest");
    let rows = install.rows(BY_PAYEE).await;
    assert_eq!(rows, json!([["quillfeather", 4817.23]]));
    let signed_in = Client::anonymous(&server.url)
        .form("/sign-in", &[("name", "owner"), ("password", PASSWORD)])
        .await;
    let owner = Client::anonymous(&server.url).with_cookie_from(&signed_in);
    let page = owner.page("/skills/quillfeather-style").await;
    assert!(page.contains("Mention quillfeather."));
    let query = "SELECT id FROM files WHERE name = 'quillfeather.bin'";
    let file = &strings(&store, query).await[0];
    let download = owner.get(&format!("/api/files/{file}")).await;
    let content = download.bytes().await.unwrap();
    assert_eq!(content, b"quillfeather\0\xff\x01"[..]);

    let query = "SELECT id FROM threads WHERE title LIKE '%quillfeather%'";
    let thread = &strings(&store, query).await[0];
    let events = owner.replay(thread).await;
    assert_eq!(events.text(), "You paid quillfeather $4817.23.");
    let page = owner.page(&format!("/chat/{thread}")).await;
    assert!(page.contains("quillfeather: $4,817.23"));
    model.then([says("Logged.")]);
    let events = owner
        .approve(events.each("approval", "id").last().unwrap())
        .await;
    assert_eq!(events.text(), "Logged.");
    assert_eq!(
        model.headers()[0]["authorization"],
        "Bearer sk-quillfeather"
    );
    for left in [1, 0] {
        install.run(&["undo"]).await;
        let rows = install.rows("SELECT COUNT(*) FROM transactions").await;
        assert_eq!(rows, json!([[left]]));
    }
}
