mod scratch;
mod users;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use sqlx::{ConnectOptions, Executor, sqlite::SqliteConnectOptions};
use store::{Cache, Cell, Error, Job, Store, insert_rows};
use testkit::TestDatabase;

#[tokio::test]
async fn two_processes_can_migrate_a_new_database_at_once() {
    let database = TestDatabase::new().await;
    let (first, second) = tokio::join!(database.open(&[]), database.open(&[]));
    let (one, other) = tokio::join!(first.owner(), second.owner());
    assert_eq!(one.unwrap(), other.unwrap());
}

#[tokio::test]
async fn user_names_are_unique_whatever_their_case() {
    let database = TestDatabase::new().await;
    let store = database.open(&[]).await;
    let added = store.add_user("Guest").await.unwrap();
    assert!(matches!(
        store.add_user("GUEST").await,
        Err(Error::UserExists(_))
    ));
    assert!(matches!(
        store.add_user("two words").await,
        Err(Error::BadUserName)
    ));
    assert_eq!(store.user_named(" guest").await.unwrap(), Some(added));
}

#[tokio::test]
async fn a_bulk_insert_keeps_every_row_and_null() {
    let database = TestDatabase::new().await;
    let store = database.open(&[]).await;
    let rows = (0..2500_i64).map(|id| -> [Cell; 4] {
        [
            id.into(),
            format!("user{id}").into(),
            (id % 2 == 0).then_some("hash").into(),
            0.into(),
        ]
    });
    let mut tx = store.begin().await.unwrap();
    insert_rows(
        &mut tx,
        "users",
        &["id", "name", "password_hash", "created_at"],
        rows,
    )
    .await
    .unwrap();
    tx.commit().await.unwrap();
    let counts = sqlx::query_as("SELECT COUNT(*), COUNT(password_hash) FROM users");
    assert_eq!(
        counts.fetch_one(store.reader()).await.ok(),
        Some((2500_i64, 1250_i64))
    );
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odd name?#%.db");
    let store = Store::sqlite(&path, &[]).await.unwrap();
    sqlx::query("INSERT INTO migrations VALUES (999)")
        .execute(store.writer())
        .await
        .unwrap();
    store.close().await;
    let before = std::fs::read(&path).unwrap();

    assert!(matches!(
        Store::sqlite(&path, &[]).await,
        Err(Error::TooNew { found: 999, .. })
    ));
    assert!(!before.is_empty() && std::fs::read(&path).unwrap() == before);
}

#[tokio::test]
async fn an_older_database_is_copied_before_it_is_migrated() {
    let folder = tempfile::tempdir().unwrap();
    let connect = async |name: &str| {
        let options = SqliteConnectOptions::new().filename(folder.path().join(name));
        options.create_if_missing(true).connect().await.unwrap()
    };
    let mut old = connect("bursar.db").await;
    old.execute(include_str!("../../migrations/0001_users.sql"))
        .await
        .unwrap();
    let rows = "CREATE TABLE migrations (version BIGINT PRIMARY KEY); INSERT INTO migrations VALUES (1); \
                INSERT INTO users (id, name, created_at) VALUES (7, 'owner', 0)";
    old.execute(rows).await.unwrap();

    let store = Store::sqlite(&folder.path().join("bursar.db"), &[])
        .await
        .unwrap();
    assert_eq!(store.owner().await.unwrap().id.0, 7);
    store
        .reader()
        .execute("SELECT * FROM credentials")
        .await
        .unwrap();
    let copied = sqlx::query_as("SELECT MAX(version), id FROM migrations, users");
    assert_eq!(
        copied
            .fetch_one(&mut connect("bursar.format-1.db").await)
            .await
            .ok(),
        Some((1, 7))
    );
}

#[tokio::test]
async fn a_job_runs_once_among_servers_and_once_after_downtime() {
    const HOUR: Duration = Duration::from_secs(3600);
    let database = TestDatabase::new().await;
    let one = database.open(&[]).await;
    let other = database.open(&[]).await;
    let runs = Arc::new(AtomicU32::new(0));
    let counter = runs.clone();
    let jobs = [Job::new("count", HOUR, move || {
        counter.fetch_add(1, Ordering::Relaxed);
        async { Err::<(), _>("a failure does not make it due again") }
    })];
    let runs_by = async |time: &str| {
        one.clock().set(time.parse().unwrap());
        other.clock().set(time.parse().unwrap());
        tokio::try_join!(one.run_due_jobs(&jobs), other.run_due_jobs(&jobs)).unwrap();
        runs.load(Ordering::Relaxed)
    };

    assert_eq!(runs_by("2030-01-01T00:00Z").await, 1);
    assert_eq!(runs_by("2030-01-01T00:59Z").await, 1);
    assert_eq!(runs_by("2030-01-01T01:01Z").await, 2);
    assert_eq!(runs_by("2030-02-01T00:00Z").await, 3);
    assert_eq!(
        runs_by("2030-01-02T00:00Z").await,
        4,
        "the clock was put back"
    );
}

#[tokio::test]
async fn a_cache_evicts_what_was_used_longest_ago() {
    let cache = Cache::new(100);
    for key in ["first", "second"] {
        *cache.lock(key).await = Some(key);
        cache.resize(key, 40);
    }
    assert!(cache.lock("first").await.is_some());
    *cache.lock("third").await = Some("third");
    cache.resize("third", 40);

    assert!(cache.lock("first").await.is_some());
    assert!(cache.lock("second").await.is_none());
}
