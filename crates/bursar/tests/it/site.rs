//! A server and its signed-in owner, who fills in the ledger's forms over HTTP.

use reqwest::Response;
use serde_json::Value;

use crate::support::html::words;
use crate::support::text::between;
use crate::support::{Client, Install, Server};

pub struct Site {
    pub install: Install,
    pub client: Client,
    pub server: Server,
}

impl Site {
    pub async fn new() -> Self {
        let install = Install::new().await;
        let server = install.serve().await;
        Self {
            client: install.session(&server, "owner").await,
            install,
            server,
        }
    }

    pub async fn save(&self, path: &str, fields: &[(&str, &str)]) {
        let response = self.client.form(path, fields).await;
        assert_ok(path, response).await;
    }

    pub async fn refusal(&self, path: &str, fields: &[(&str, &str)]) -> String {
        let response = self.client.form(path, fields).await;
        assert!(
            response.status().is_client_error(),
            "{path} took {fields:?}"
        );
        let refusal: Value = response.json().await.unwrap();
        refusal["message"].as_str().unwrap().into()
    }

    pub async fn delete(&self, path: &str) {
        let response = self.client.delete(path).await;
        assert_ok(path, response).await;
    }

    pub async fn account(&self, name: &str, kind: &str, currency: &str, opening: &str) {
        let fields = [
            ("name", name),
            ("kind", kind),
            ("currency", currency),
            ("opening_balance", opening),
        ];
        self.save("/settings/accounts", &fields).await;
    }

    /// An expense on 10 March 2026 unless `more` says otherwise. Gives the newest id.
    pub async fn add(&self, payee: &str, amount: &str, more: &[(&str, &str)]) -> String {
        let usual = [
            ("payee", payee),
            ("amount", amount),
            ("type", "expense"),
            ("date", "2026-03-10"),
        ];
        self.save("/transactions/new", &[&usual, more].concat())
            .await;
        self.one("SELECT MAX(transaction_id) FROM transactions")
            .await
    }

    /// Imports a statement whose positive amounts are income into the account Main.
    pub async fn import(&self, statement: &str) {
        self.install.write("bank.csv", statement);
        let arguments = [
            "import",
            "bank.csv",
            "--account=Main",
            "--positive-is=income",
        ];
        self.install.run(&arguments).await;
    }

    /// The first value that a query gives.
    pub async fn one(&self, query: &str) -> String {
        self.install.rows(query).await[0][0].to_string()
    }

    /// The hidden field in which the form at `path` records the values that it was drawn with.
    pub async fn was(&self, path: &str) -> String {
        let page = self.client.page(path).await;
        between(&page, r#"name="was" value=""#, "\"").replace("&#34;", "\"")
    }

    /// Each part is an amount, a category and a note.
    pub async fn split(&self, id: &str, parts: &[[&str; 3]]) -> Response {
        let path = format!("/transactions/{id}/split");
        let was = self.was(&path).await;
        let mut fields = vec![("was", was.as_str())];
        for [amount, category, note] in parts {
            fields.extend([("amount", *amount), ("category", category), ("note", note)]);
            fields.push(("type", "expense"));
        }
        self.client.form(&path, &fields).await
    }

    pub async fn totals(&self, filters: &str) -> String {
        let page = self.client.page(&format!("/transactions?{filters}")).await;
        words(between(&page, r#"<p id="totals">"#, "</p>"))
    }
}

async fn assert_ok(path: &str, response: Response) {
    let status = response.status();
    let body = response.text().await.unwrap();
    assert_eq!(status, 200, "{path}: {body}");
}
