use store::{Cell, Error, Store, insert_rows};
use testkit::TestDatabase;

#[tokio::test]
async fn two_processes_can_migrate_a_new_database_at_once() {
    let database = TestDatabase::new().await;
    let (first, second) = tokio::join!(database.open(), database.open());
    let (one, other) = tokio::join!(first.owner(), second.owner());
    assert_eq!(one.unwrap(), other.unwrap());
}

#[tokio::test]
async fn user_names_are_unique_whatever_their_case() {
    let database = TestDatabase::new().await;
    let store = database.open().await;
    let added = store.add_user("Guest").await.unwrap();
    assert!(matches!(store.add_user("GUEST").await, Err(Error::UserExists(_))));
    assert!(matches!(store.add_user("two words").await, Err(Error::BadUserName)));
    assert_eq!(store.user_named(" guest").await.unwrap(), Some(added));
}

#[tokio::test]
async fn a_bulk_insert_keeps_every_row_and_null() {
    let database = TestDatabase::new().await;
    let store = database.open().await;
    let rows = (0..2500_i64).map(|id| -> [Cell; 4] {
        [id.into(), format!("user{id}").into(), (id % 2 == 0).then_some("hash").into(), 0.into()]
    });
    let mut tx = store.begin().await.unwrap();
    insert_rows(&mut tx, "users", &["id", "name", "password_hash", "created_at"], rows)
        .await
        .unwrap();
    tx.commit().await.unwrap();
    let counts = sqlx::query_as("SELECT COUNT(*), COUNT(password_hash) FROM users");
    assert_eq!(counts.fetch_one(store.reader()).await.ok(), Some((2500_i64, 1250_i64)));
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odd name?#%.db");
    let store = Store::sqlite(&path).await.unwrap();
    sqlx::query("INSERT INTO migrations VALUES (999)").execute(store.writer()).await.unwrap();
    store.close().await;
    let before = std::fs::read(&path).unwrap();

    assert!(matches!(Store::sqlite(&path).await, Err(Error::TooNew { found: 999, .. })));
    assert!(!before.is_empty() && std::fs::read(&path).unwrap() == before);
}
