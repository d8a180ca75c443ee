//! A model that answers at once. The user's message names what it does.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

pub const BY_CATEGORY: &str = "SELECT category, SUM(amount) AS total FROM transactions WHERE type = 'expense' GROUP BY category ORDER BY total DESC";
pub const CHUNKS: usize = 200;

pub async fn start() -> ScriptedModel {
    let words = "word ".repeat(CHUNKS);
    let (plain, slow) = (
        says(&words),
        says(&words[..200]).slowly(Duration::from_millis(250)),
    );
    let long = says(&format!("{} ", "x".repeat(999)).repeat(400));
    ScriptedModel::responding(move |request| {
        let messages = request["messages"].as_array().unwrap();
        let asked = messages.iter().rposition(|message| message["role"] == "user").unwrap();
        let steps = messages[asked..].iter().filter(|message| message["role"] == "assistant").count();
        let text = messages[asked]["content"].to_string();
        match (text.split('@').nth(1).unwrap_or_default(), steps) {
            ("slow", _) => slow.clone(),
            ("long", _) => long.clone(),
            ("sql", 0) => calls("describe_finance_schema", json!({})),
            ("sql", 1) => calls("run_sql", json!({ "query": BY_CATEGORY })),
            ("chart", 0) => calls("load_skill", json!({ "name": "expense-reporter" })),
            ("chart", 1) => calls_all([
                ("run_sql", json!({ "query": BY_CATEGORY })),
                ("render_chart", json!({ "query": BY_CATEGORY, "chartType": "bar", "x": "category", "y": "total" })),
            ]),
            ("log", 0) => calls("log_transactions", json!({ "transactions": [{ "amount": "1", "type": "expense", "payee": "Stall" }] })),
            ("sql" | "chart" | "log", _) => quote(&messages[asked..]),
            _ => plain.clone(),
        }
    })
    .await
}

/// Quotes the first figure of the query's result, so that it has to be traced.
fn quote(messages: &[Value]) -> Reply {
    let mut results = messages
        .iter()
        .filter_map(|message| message["content"].as_str()?.parse::<Value>().ok());
    let largest = results.find_map(|result| result["rows"][0][1].as_f64());
    says(&largest.map_or("Done.".into(), |total| {
        format!("The largest category comes to ${total:.2}.")
    }))
}
