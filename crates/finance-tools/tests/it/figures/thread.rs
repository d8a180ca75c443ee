//! A thread to trace figures in, built without a model.

use std::sync::Arc;

use agent::{Event, Log, Review};
use finance_tools::figures::{Figure, stored};
use serde_json::{Value, json};

/// Writes events as the agent stores them.
#[derive(Default)]
pub struct Thread {
    pub log: Log,
}

impl Thread {
    fn push(&mut self, event: Value) {
        self.log
            .push(Arc::new(serde_json::from_str(&event.to_string()).unwrap()));
    }

    pub fn user(&mut self, text: &str) {
        self.push(json!({ "user": { "text": text, "today": "2026-03-01" } }));
    }

    pub fn reply(&mut self, content: Value, review: Option<Review>) {
        let usage = json!({ "input": 0, "cached": 0, "output": 0 });
        let message = json!({ "content": [content] });
        self.push(json!({ "reply": {
            "format": 1, "message": message, "prefix": "", "usage": usage, "review": review
        } }));
    }

    /// As stored with the reply that ends the thread.
    pub fn last_figures(&self) -> Vec<Figure> {
        match &**self.log.events().last().unwrap() {
            Event::Reply(reply) => stored(reply),
            _ => panic!("the thread does not end with a reply"),
        }
    }

    pub fn call(&mut self, name: &str, arguments: &Value, output: &Value, is_gated: bool) {
        let function = json!({ "name": name, "arguments": arguments });
        self.reply(
            json!({ "type": "toolcall", "id": { "provider": "c" }, "function": function }),
            None,
        );
        if is_gated {
            self.push(json!({ "approval": { "id": "a", "call": 0, "summary": "" } }));
        }
        let ok = &output["ok"];
        self.push(
            json!({ "result": { "call": 0, "id": "c", "name": name, "ok": ok, "output": output } }),
        );
    }

    pub fn totals(&mut self, rows: Value) {
        let query = "SELECT category, SUM(amount) AS total FROM transactions GROUP BY 1";
        let output = json!({
            "ok": true, "columns": ["category", "total"], "rows": rows, "currency": "USD"
        });
        self.call("run_sql", &json!({ "query": query }), &output, false);
    }
}
