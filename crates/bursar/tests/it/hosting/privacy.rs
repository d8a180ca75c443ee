use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use testkit::{Reply, ScriptedModel, TestDatabase, calls, says};

use super::household::{AMOUNT, Household, dump, strings};
use crate::support::{Install, PASSWORD};

#[tokio::test]
async fn deleting_a_user_leaves_nothing_of_theirs_and_all_of_the_others() {
    let house = Household::new().await;
    house.member("owner", "thistledown").await;
    let before = dump(&house.install).await;
    let guest = house.member("guest", "quillfeather").await;
    guest.pages.form("/settings/sample-data", &[]).await;
    let delete = async |password| {
        guest
            .pages
            .form("/settings/delete-everything", &[("password", password)])
            .await
    };
    let is_on_disk = || {
        let files = std::fs::read_dir(house.install.folder()).unwrap();
        files
            .map(|file| std::fs::read(file.unwrap().path()).unwrap())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains("quillfeather"))
    };

    assert_eq!(delete("a guess").await.status(), 401);
    assert_eq!(
        is_on_disk(),
        house.install.database.postgres_url().is_none()
    );
    assert_eq!(delete(PASSWORD).await.status(), 204);
    assert!(!is_on_disk());
    assert_eq!(dump(&house.install).await, before);
    assert_eq!(guest.api.get("/api/skills").await.status(), 401);

    house.member("guest", "quillfeather").await;
    let output = house.install.try_run(&["user", "remove", "guest"]).await;
    assert_eq!(output.status.code(), Some(2));
    house
        .install
        .run(&["user", "remove", "guest", "--yes"])
        .await;
    assert!(!is_on_disk());
    assert_eq!(dump(&house.install).await, before);
    let message = house
        .install
        .refusal(&["user", "remove", "guest", "--yes"])
        .await;
    assert!(message.contains("no user"));
}

#[tokio::test]
async fn every_table_is_deleted_with_its_user() {
    let database = TestDatabase::sqlite();
    // `ledgers` cannot refer to itself, so to be left out it must go with its user.
    let others = "SELECT name FROM sqlite_master AS m WHERE type = 'table' AND NOT EXISTS \
                  (SELECT 1 FROM pragma_foreign_key_list(m.name) WHERE \"table\" IN ('users', 'ledgers') AND on_delete = 'CASCADE') \
                  ORDER BY name";
    let found = strings(&database.open(schema::MIGRATIONS).await, others).await;
    assert_eq!(found, ["jobs", "migrations", "sign_in_attempts", "users"]);
}

#[tokio::test]
async fn only_the_owner_sets_a_base_url_and_the_servers_key_does_not_follow_it() {
    let house = Household::on(
        Install::new()
            .await
            .with("BURSAR_API_KEY", "sk-of-the-server"),
    )
    .await;
    let install = &house.install;
    let server = &house.server;
    let elsewhere = ScriptedModel::start([says("Hello.")]).await;
    let choice = [
        ("provider", "compatible"),
        ("base_url", &elsewhere.url()),
        ("test", "true"),
    ];
    house.model.then([says("Hello.")]);

    let api = install.client(server, "guest").await;
    let guest = install.session(server, "guest").await;
    assert_eq!(guest.form("/settings", &choice).await.status(), 422);
    api.say_in_new_thread("Hello").await;
    assert_eq!(
        house.model.headers()[0]["authorization"],
        "Bearer sk-of-the-server"
    );

    let owner = install.session(server, "owner").await;
    assert_eq!(owner.form("/settings", &choice).await.status(), 200);
    assert_eq!(elsewhere.headers().len(), 1);
    assert!(!format!("{:?}", elsewhere.headers()).contains("sk-of-the-server"));
}

#[tokio::test]
async fn logs_hold_no_keys_amounts_or_message_text() {
    for (level, format) in [("", ""), ("trace", "json")] {
        let install = Install::new()
            .await
            .with("BURSAR_LOG", level)
            .with("BURSAR_LOG_FORMAT", format);
        let house = Household::on(install.with("OPENAI_API_KEY", "sk-quillfeather-server")).await;
        let owner = house.member("owner", "quillfeather").await;
        house.model.then([
            calls(
                "run_sql",
                json!({ "query": "SELECT quillfeather FROM transactions" }),
            ),
            Reply::error(401, "invalid_api_key", "The key sk-quillfeather is wrong"),
        ]);
        let events = owner.api.say(&owner.thread, "quillfeather").await;
        assert_eq!(events.status(), "failed");
        owner
            .pages
            .form(
                "/sign-in",
                &[("name", "quillfeather"), ("password", PASSWORD)],
            )
            .await;

        let log = house.server.log();
        assert!(log.contains("a model call failed"), "{log}");
        for secret in ["quillfeather", AMOUNT, PASSWORD, "sign-in/"] {
            assert!(!log.contains(secret), "{secret} is in {log}");
        }
    }
}

#[tokio::test]
async fn data_files_are_readable_only_by_their_owner() {
    let install = Install::on(TestDatabase::sqlite()).with("BURSAR_DATA_DIR", "new/data");
    let folder = install.folder().join("new/data");
    let mode = |name: &str| folder.join(name).metadata().unwrap().permissions().mode() & 0o777;
    let server = install.serve().await;
    install.run(&["backup", "new/data/copy"]).await;
    install.run(&["restore", "new/data/copy"]).await;
    let names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    assert_eq!(names.len(), 6, "{names:?}");
    assert_eq!(mode(""), 0o700);
    for name in &names {
        assert_eq!(mode(name.to_str().unwrap()), 0o600, "{name:?}");
    }

    server.kill().await;
    let copied_in = ["bursar.db", "bursar.db-wal", "secret.key"];
    for name in copied_in {
        std::fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o644)).unwrap();
    }
    let _server = install.serve().await;
    assert_eq!(copied_in.map(mode), [0o600; 3]);
}
