//! Running `bursar eval` against a scripted model.

use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls};

use crate::support::Install;

pub const LEDGER: &str = "ledger: { transactions: [{ amount: 1234.50, category: Dining }] }";
const TOTALS: &str = "SELECT category, SUM(amount) AS total FROM transactions GROUP BY category";

/// An installation with these cases in `cases.yaml`, and a model that gives these replies.
pub async fn scripted(cases: &str, script: Vec<Reply>) -> (Install, ScriptedModel) {
    let model = ScriptedModel::start(script).await;
    let install = Install::new().await.with_model(&model);
    install.write("cases.yaml", cases);
    (install, model)
}

pub fn queries() -> Reply {
    calls("run_sql", json!({ "query": TOTALS }))
}

pub fn queries_badly() -> Reply {
    calls("run_sql", json!({ "query": "SELECT nothing" }))
}

pub fn loads_reporter() -> Reply {
    calls("load_skill", json!({ "name": "expense-reporter" }))
}

pub fn chart(kind: &str) -> Value {
    json!({ "query": TOTALS, "chartType": kind, "x": "category", "y": "total" })
}

pub fn draws(kind: &str) -> Reply {
    calls("render_chart", chart(kind))
}

pub fn logs(amount: &str) -> Reply {
    let expense = json!({ "amount": amount, "type": "expense" });
    calls("log_transactions", json!({ "transactions": [expense] }))
}

/// What came of `bursar eval --json`.
pub struct Report {
    pub succeeded: bool,
    pub json: Value,
}

impl Report {
    pub async fn of(install: &Install, arguments: &[&str]) -> Self {
        let arguments = [&["eval", "--json"], arguments].concat();
        let output = install.try_run(&arguments).await;
        let json = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        Self {
            succeeded: output.status.success(),
            json,
        }
    }

    pub fn cases(&self) -> &[Value] {
        self.json["cases"].as_array().unwrap()
    }

    pub fn runs(&self) -> Vec<&Value> {
        self.cases()
            .iter()
            .flat_map(|case| case["runs"].as_array().unwrap())
            .collect()
    }

    pub fn outcomes(&self) -> Vec<&str> {
        self.runs()
            .iter()
            .map(|run| run["outcome"].as_str().unwrap())
            .collect()
    }
}
