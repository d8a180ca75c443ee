//! A model that answers at once. A word between `@` signs in the user's message names what it does.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

pub const BY_CATEGORY: &str = "SELECT category, SUM(amount) AS total FROM transactions \
    WHERE type = 'expense' GROUP BY category ORDER BY total DESC";
/// How many words a plain answer streams.
const CHUNKS: usize = 200;

pub async fn start() -> ScriptedModel {
    let words = "word ".repeat(CHUNKS);
    let plain = says(&words);
    let slow = says(&words[..200]).slowly(Duration::from_millis(250));
    let kilobyte_word = "x".repeat(999) + " ";
    let long = says(&kilobyte_word.repeat(400));

    ScriptedModel::responding(move |request| {
        let turn = last_turn(request);
        let text = turn[0]["content"].to_string();
        let task = text.split('@').nth(1).unwrap_or_default();
        let steps_taken = turn
            .iter()
            .filter(|message| message["role"] == "assistant")
            .count();
        match (task, steps_taken) {
            ("slow", _) => slow.clone(),
            ("long", _) => long.clone(),
            ("sql", 0) => calls("describe_finance_schema", json!({})),
            ("sql", 1) => calls("run_sql", json!({ "query": BY_CATEGORY })),
            ("chart", 0) => calls("load_skill", json!({ "name": "expense-reporter" })),
            ("chart", 1) => query_and_chart(),
            ("log", 0) => log_one_expense(),
            ("sql" | "chart" | "log", _) => quote_first_figure(turn),
            _ => plain.clone(),
        }
    })
    .await
}

/// The user's latest message, and all after it.
fn last_turn(request: &Value) -> &[Value] {
    let messages = request["messages"].as_array().unwrap();
    let start = messages
        .iter()
        .rposition(|message| message["role"] == "user")
        .unwrap();
    &messages[start..]
}

fn query_and_chart() -> Reply {
    let chart = json!({ "query": BY_CATEGORY, "chartType": "bar", "x": "category", "y": "total" });
    calls_all([
        ("run_sql", json!({ "query": BY_CATEGORY })),
        ("render_chart", chart),
    ])
}

fn log_one_expense() -> Reply {
    let expense = json!({ "amount": "1", "type": "expense", "payee": "Stall" });
    calls("log_transactions", json!({ "transactions": [expense] }))
}

/// Quotes the first figure of the query's result, so that it has to be traced.
fn quote_first_figure(messages: &[Value]) -> Reply {
    let largest = messages
        .iter()
        .filter_map(|message| message["content"].as_str()?.parse::<Value>().ok())
        .find_map(|result| result["rows"][0][1].as_f64());
    match largest {
        Some(total) => says(&format!("The largest category comes to ${total:.2}.")),
        None => says("Done."),
    }
}
