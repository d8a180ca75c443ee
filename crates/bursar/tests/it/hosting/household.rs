//! A server whose users own one of everything, and ways to look at all that is stored.

use std::collections::BTreeMap;

use serde_json::json;
use sqlx::{AssertSqlSafe, Row, any::AnyRow};
use store::Store;
use testkit::{Reply, ScriptedModel, TestDatabase, calls, says};

use crate::support::{Client, Install, Server};

pub const AMOUNT: &str = "4817.23";
pub const BY_PAYEE: &str = "SELECT payee, SUM(amount) AS total FROM transactions GROUP BY payee";

pub struct Household {
    pub model: ScriptedModel,
    pub install: Install,
    pub server: Server,
}

/// One user's clients, and the ids of what they own.
pub struct Member {
    pub api: Client,
    pub pages: Client,
    pub thread: String,
    /// Still pending.
    pub approval: String,
}

impl Household {
    pub async fn new() -> Self {
        Self::on(Install::new().await).await
    }

    pub async fn on(install: Install) -> Self {
        let model = ScriptedModel::start([]).await;
        let install = install.with_model(&model);
        Self {
            server: install.serve().await,
            model,
            install,
        }
    }

    /// Every text that this user stores holds `mark`.
    pub async fn member(&self, name: &str, mark: &str) -> Member {
        let api = self.install.client(&self.server, name).await;
        let pages = self.install.session(&self.server, name).await;
        let key = format!("sk-{mark}");
        let chosen = pages
            .form("/settings", &[("provider", "compatible"), ("key", &key)])
            .await;
        assert_eq!(chosen.status(), 200);

        let skill = format!("{mark}-style");
        let response = api.upload("/api/skills", skill_text(&skill, mark)).await;
        assert_eq!(response.status(), 200);
        let content = [mark.as_bytes(), &[0, 255, 1]].concat();
        let file = api
            .upload(&format!("/api/files?name={mark}.bin"), content)
            .await;
        assert_eq!(file.status(), 200);

        self.model.then([
            calls("run_sql", json!({ "query": BY_PAYEE })),
            logs(mark),
            calls("load_skill", json!({ "name": "expense-reporter" })),
            draws(mark),
            says(&format!("You paid {mark} ${AMOUNT}.")),
            logs(&format!("{mark} again")),
        ]);
        let thread = api.new_thread().await;
        let asked = api.say(&thread, &format!("I paid {mark} {AMOUNT}")).await;
        let answered = api.approve(asked.approval()).await;
        assert_eq!(answered.each("artifact", "id").len(), 1);
        let approval = api.say(&thread, "Once more").await.approval().to_owned();
        Member {
            api,
            pages,
            thread,
            approval,
        }
    }
}

pub fn skill_text(name: &str, text: &str) -> String {
    let description = json!(format!("Use for {text}."));
    format!("---\nname: {name}\ndescription: {description}\n---\nMention {text}.\n")
}

pub fn logs(text: &str) -> Reply {
    let row = json!({
        "amount": AMOUNT,
        "type": "expense",
        "payee": text,
        "note": text,
        "category": text,
        "account": text,
    });
    calls("log_transactions", json!({ "transactions": [row] }))
}

pub fn draws(title: &str) -> Reply {
    let chart = json!({
        "query": BY_PAYEE,
        "chartType": "bar",
        "x": "payee",
        "y": "total",
        "title": title,
    });
    calls("render_chart", chart)
}

pub async fn strings(store: &Store, query: &str) -> Vec<String> {
    sqlx::query_scalar(AssertSqlSafe(query))
        .fetch_all(store.reader())
        .await
        .unwrap()
}

/// Every row of every table, as text that is the same on either database.
pub async fn dump(install: &Install) -> BTreeMap<String, Vec<String>> {
    let blank = TestDatabase::sqlite();
    let tables = "SELECT name FROM sqlite_master WHERE type = 'table'";
    let store = install.open_store().await;
    let mut dump = BTreeMap::new();
    for table in strings(&blank.open(schema::MIGRATIONS).await, tables).await {
        let select = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
        let rows = select.fetch_all(store.reader()).await.unwrap();
        let mut rows: Vec<String> = rows.iter().map(row_as_text).collect();
        rows.sort();
        dump.insert(table, rows);
    }
    store.close().await;
    dump
}

fn row_as_text(row: &AnyRow) -> String {
    let cells: Vec<String> = (0..row.len())
        .map(|index| cell_as_text(row, index))
        .collect();
    cells.join(" | ")
}

fn cell_as_text(row: &AnyRow, index: usize) -> String {
    if let Ok(number) = row.try_get::<i64, _>(index) {
        number.to_string()
    } else if let Ok(text) = row.try_get::<String, _>(index) {
        text
    } else if let Ok(bytes) = row.try_get::<Vec<u8>, _>(index) {
        bytes.escape_ascii().to_string()
    } else {
        "NULL".into()
    }
}

/// With the secret key that the fixtures were made with, so that stored provider keys can be read.
pub fn install_with_fixed_key(database: TestDatabase) -> Install {
    let key = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";
    Install::on(database).with("BURSAR_SECRET_KEY", key)
}
