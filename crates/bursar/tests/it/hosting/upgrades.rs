//! A ledger with a long history, as a released Bursar stored it, works in today's.
//! `fixtures/databases/README.md` says what it holds.

use std::sync::Arc;

use std::path::{Path, PathBuf};

use agent::Agent;
use agent::model::{Choice, SecretKey, ServerSettings};
use finance_tools::Finance;
use ledger::Ledger;
use reports::Reports;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_core::Registry;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, Row, SqliteConnection};
use testkit::{TestDatabase, says};

use super::household::{Household, dump, strings};
use crate::support::{Client, Install};

/// The waiting card with a row, "THISTLE VETS", that the released version left unfiled.
const REFILED_CARD: &str = "Import 2 transactions from statement.png into Credit union";
const BACKUP: &str = "format-4-history.bursar";
const CHECKSUM_BYTES: usize = 32;
/// Under `crates/`.
const FORMAT_4_MIGRATIONS: [&str; 4] = [
    "store/migrations/0001_users.sql",
    "agent/migrations/0002_threads.sql",
    "ledger/migrations/0003_ledger.sql",
    "store/migrations/0004_sign_in.sql",
];
const LEDGER_TABLES: [&str; 11] = [
    "accounts",
    "budgets",
    "categories",
    "dismissals",
    "former_names",
    "home_currencies",
    "imports",
    "memories",
    "rates",
    "rules",
    "transactions",
];

#[tokio::test]
async fn a_format_4_history_works_when_its_sqlite_file_is_opened() {
    let install = Install::on(TestDatabase::sqlite());
    install.write("bursar.db", sqlite_file());
    check_history(install).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_at_format_4_keeps_a_history_working_when_it_is_opened() {
    let install = Install::on(TestDatabase::postgres().await);
    fill_postgres_at_format_4(&install).await;
    check_history(install).await;
}

#[tokio::test]
async fn a_format_4_history_works_when_its_backup_is_restored() {
    let install = Install::new().await;
    let backup = fixture(BACKUP);
    install.run(&["restore", backup.to_str().unwrap()]).await;
    check_history(install).await;
}

#[tokio::test]
async fn corrections_to_a_format_4_history_spare_what_its_log_shows_the_user_chose() {
    let install = Install::on(TestDatabase::sqlite());
    install.write("bursar.db", sqlite_file());
    let store = install.open_store().await;
    let user = store.owner().await.unwrap();
    let questions = importer::questions(&Ledger::new(store), &user)
        .await
        .unwrap();
    let corrections = questions.iter().flat_map(|it| &it.corrections.rows);
    let payees = Vec::from_iter(corrections.map(|it| it.before.payee.as_str()));
    assert!(payees.contains(&"Cobble Shoes"), "{payees:?}");
    // Imported as Coffee, as it would be today, and then moved to Dining.
    assert!(!payees.contains(&"Osier Coffee"), "{payees:?}");
}

/// What the released binary reported about one user.
#[derive(Deserialize)]
struct Recorded {
    user: String,
    /// The names of the files that they imported.
    files: Vec<String>,
    /// Their Activity, newest first.
    changes: Vec<Change>,
    /// The pairs on the Review page, each as two ids and a hyphen.
    suggestions: Vec<String>,
    memories: Vec<String>,
    memories_once_approved: Vec<String>,
    chats: Vec<String>,
    charts: Vec<String>,
    /// The waiting cards, oldest first.
    cards: Vec<Card>,
    figures: Vec<Figure>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Change {
    id: i64,
    summary: String,
    undone: bool,
}

#[derive(Deserialize)]
struct Card {
    id: String,
    summary: String,
}

#[derive(Deserialize)]
struct Figure {
    query: String,
    rows: Value,
    /// The rows after every waiting card is approved.
    once_approved: Value,
}

async fn check_history(install: Install) {
    // A command comes first, so that it is the binary that migrates the database.
    assert_eq!(install.run(&["user", "list"]).await, "owner\nguest");
    let house = Household::on(install).await;
    sweep_uploads_long_after(&house.install).await;
    let recorded = std::fs::read(fixture("format-4-history/recorded.json")).unwrap();
    let mut users = Vec::new();
    for recorded in serde_json::from_slice::<Vec<Recorded>>(&recorded).unwrap() {
        users.push(User::sign_in(&house, recorded).await);
    }

    for user in &users {
        user.has_the_recorded_ledger().await;
        user.opens_every_activity_entry().await;
        user.opens_every_chat_and_chart().await;
        user.gains_nothing_by_importing_again().await;
    }

    let skill = async || users[0].pages.page("/skills/short-answers").await;
    assert!(skill().await.contains("Answer in one sentence."));
    for user in &users {
        user.approves_every_card().await;
        user.has_what_the_cards_proposed().await;
    }
    assert!(skill().await.contains("Answer in two sentences."));

    for user in &users {
        user.undoes_everything().await;
    }
    let tables = dump(&house.install).await;
    for table in LEDGER_TABLES {
        assert_eq!(tables[table], Vec::<String>::new(), "{table}");
    }
}

/// A waiting card must keep its uploaded statement, however old that is.
async fn sweep_uploads_long_after(install: &Install) {
    let store = install.open_store().await;
    store.clock().set("2100-01-01T00:00:00Z".parse().unwrap());
    let host = Finance::new(Reports::new(Ledger::new(store.clone())));
    let models = ServerSettings::new(Choice::default(), SecretKey::random());
    let agent = Agent::new(store.clone(), Arc::new(host), Registry::default(), models);
    store.run_due_jobs(&agent.jobs()).await.unwrap();
    store.close().await;
}

struct User<'a> {
    house: &'a Household,
    recorded: Recorded,
    api: Client,
    pages: Client,
}

impl<'a> User<'a> {
    /// With new credentials, since the stored ones expire.
    async fn sign_in(house: &'a Household, recorded: Recorded) -> Self {
        Self {
            api: house.install.client(&house.server, &recorded.user).await,
            pages: house.install.session(&house.server, &recorded.user).await,
            house,
            recorded,
        }
    }

    async fn has_the_recorded_ledger(&self) {
        for Figure { query, rows, .. } in &self.recorded.figures {
            assert_eq!(&self.rows(query).await, rows, "{query}");
        }
        assert_eq!(self.memories().await, self.recorded.memories);
        let review = self.pages.page("/transactions/review").await;
        let suggestions = values_after(&review, "id=\"pair-");
        assert_eq!(suggestions, self.recorded.suggestions);
    }

    async fn opens_every_activity_entry(&self) {
        assert_eq!(self.changes().await, self.recorded.changes);
        self.pages.page("/activity").await;
        for Change { id, summary, .. } in &self.recorded.changes {
            let details = self.pages.page(&format!("/activity/{id}")).await;
            assert!(details.contains(summary), "{summary} in {details}");
        }
    }

    async fn opens_every_chat_and_chart(&self) {
        let mut chats = String::new();
        for chat in &self.recorded.chats {
            chats += &self.pages.page(&format!("/chat/{chat}")).await;
        }
        for chart in &self.recorded.charts {
            assert!(chats.contains(&format!("id=\"chart-{chart}\"")));
            let drawn = self.api.page(&format!("/api/artifacts/{chart}")).await;
            assert!(drawn.contains("<svg"), "{drawn}");
            self.pages.page(&format!("/charts/{chart}/data")).await;
        }
        let approvals = self.pages.page("/approvals").await;
        for Card { summary, .. } in &self.recorded.cards {
            assert!(approvals.contains(summary), "{summary} in {approvals}");
        }
    }

    /// With no options, so the account and the answers must come from the stored imports.
    async fn gains_nothing_by_importing_again(&self) {
        let user = &self.recorded.user;
        for name in &self.recorded.files {
            let file = fixture(&format!("format-4-history/{name}"));
            let command = ["import", file.to_str().unwrap(), "--json", "--user", user];
            let report: Value = self.house.install.run(&command).await.parse().unwrap();
            assert_eq!(report["added"], 0, "{name}: {report}");
            assert_eq!(report["duplicates"], report["rows"], "{name}: {report}");
        }
        self.has_the_recorded_ledger().await;
    }

    /// At the first click, but for an import that would now file a row otherwise. That is previewed
    /// again, and its new card is approved.
    async fn approves_every_card(&self) {
        let store = self.house.install.database.open(schema::MIGRATIONS).await;
        let status_of = async |id: &str| {
            let select = format!("SELECT status FROM approvals WHERE id = '{id}'");
            strings(&store, &select).await
        };
        for Card { id, summary } in &self.recorded.cards {
            self.house.model.then([says("Done.")]);
            let mut id = id.clone();
            let mut events = self.api.approve(&id).await;
            if summary == REFILED_CARD {
                assert_eq!(status_of(&id).await, ["stale"], "{events:?}");
                let select = format!(
                    "SELECT id FROM approvals WHERE status = 'pending' \
                     AND thread_id = (SELECT thread_id FROM approvals WHERE id = '{id}')"
                );
                id = strings(&store, &select).await.remove(0);
                events = self.api.approve(&id).await;
            }
            let status = status_of(&id).await;
            assert_eq!(status, ["approved"], "{summary}: {events:?}");
            assert_ne!(events.status(), "failed", "{summary}: {events:?}");
        }
        store.close().await;
        let approvals = self.pages.page("/approvals").await;
        assert!(approvals.contains("Nothing awaits"), "{approvals}");
    }

    async fn has_what_the_cards_proposed(&self) {
        for figure in &self.recorded.figures {
            let query = &figure.query;
            let expected = with_the_vets_filed(figure);
            assert_eq!(self.rows(query).await, expected, "{query}");
        }
        assert_eq!(self.memories().await, self.recorded.memories_once_approved);
    }

    async fn undoes_everything(&self) {
        loop {
            let response = self.api.post("/api/undo", json!({})).await;
            if !response.status().is_success() {
                let refusal: Value = response.json().await.unwrap();
                assert_eq!(refusal["message"], "There is nothing to undo.");
                return;
            }
        }
    }

    async fn rows(&self, query: &str) -> Value {
        let response = self.api.post("/api/query", json!({ "query": query })).await;
        let mut result: Value = response.json().await.unwrap();
        assert!(result["rows"].is_array(), "{query}: {result}");
        result["rows"].take()
    }

    async fn changes(&self) -> Vec<Change> {
        self.api.get("/api/changes").await.json().await.unwrap()
    }

    async fn memories(&self) -> Vec<String> {
        let page = self.pages.page("/settings/memory").await;
        values_after(&page, "name=\"fact\" value=\"")
    }
}

/// What the released version recorded, but for the one row that is now filed under a new category.
fn with_the_vets_filed(figure: &Figure) -> Value {
    let mut rows = figure.once_approved.as_array().unwrap().clone();
    for row in rows.iter_mut().filter(|row| row[2] == "Thistle Vets") {
        row[5] = json!("Pets");
    }
    // Only the owner's list of categories has Picnics, which sorts next.
    if let Some(index) = rows.iter().position(|row| *row == json!(["Picnics"])) {
        rows.insert(index, json!(["Pets"]));
    }
    Value::Array(rows)
}

/// The rest of each attribute in a page that begins with `start`.
fn values_after(page: &str, start: &str) -> Vec<String> {
    page.split(start)
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().to_owned())
        .collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/databases")
        .join(name)
}

/// The backup without its checksum.
pub fn sqlite_file() -> Vec<u8> {
    let mut bytes = std::fs::read(fixture(BACKUP)).unwrap();
    bytes.truncate(bytes.len() - CHECKSUM_BYTES);
    bytes
}

/// Makes the database that the released binary would have left. It goes around `Store`, which
/// would migrate it.
async fn fill_postgres_at_format_4(install: &Install) {
    let url = install.database.postgres_url().unwrap();
    let mut postgres = PgConnection::connect(url).await.unwrap();
    let versions = "CREATE TABLE migrations (version BIGINT PRIMARY KEY)";
    postgres.execute(versions).await.unwrap();
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for path in FORMAT_4_MIGRATIONS {
        let migration = std::fs::read_to_string(crates.join(path)).unwrap();
        postgres.execute(AssertSqlSafe(migration)).await.unwrap();
    }

    let file = install.write("released.db", sqlite_file());
    let options = SqliteConnectOptions::new().filename(file);
    let mut sqlite = SqliteConnection::connect_with(&options).await.unwrap();
    // In the order of their creation, so that each table follows those that it refers to.
    let tables: Vec<String> =
        sqlx::query_scalar("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
            .fetch_all(&mut sqlite)
            .await
            .unwrap();
    for table in tables {
        copy_table(&table, &mut sqlite, &mut postgres).await;
    }
}

async fn copy_table(table: &str, from: &mut SqliteConnection, to: &mut PgConnection) {
    let column_types: Vec<String> =
        sqlx::query_scalar("SELECT type FROM pragma_table_info($1) ORDER BY cid")
            .bind(table)
            .fetch_all(&mut *from)
            .await
            .unwrap();
    let placeholders: Vec<String> = (1..=column_types.len())
        .map(|number| format!("${number}"))
        .collect();
    let statement = format!("INSERT INTO {table} VALUES ({})", placeholders.join(", "));

    let select = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
    for row in select.fetch_all(from).await.unwrap() {
        let mut insert = sqlx::query(AssertSqlSafe(statement.as_str()));
        for (index, column_type) in column_types.iter().enumerate() {
            insert = match column_type.as_str() {
                "BIGINT" => insert.bind(row.get::<Option<i64>, _>(index)),
                "TEXT" => insert.bind(row.get::<Option<String>, _>(index)),
                "BYTEA" => insert.bind(row.get::<Option<Vec<u8>>, _>(index)),
                other => panic!("{table} has a column of type {other}"),
            };
        }
        insert.execute(&mut *to).await.unwrap();
    }
}
