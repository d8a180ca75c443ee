//! Tool calls in plain words.

use agent::Exchange;
use askama::Template;
use serde_json::Value;

const MAX_DETAIL_CHARS: usize = 4000;

#[derive(Template)]
#[template(path = "chat/activity.html")]
pub struct Activity {
    pub steps: Vec<Step>,
}

impl Activity {
    fn summary(&self) -> String {
        let mut labels: Vec<&str> = Vec::new();
        for step in self.steps.iter().filter(|step| step.problem.is_none()) {
            if !labels.contains(&step.label.as_str()) {
                labels.push(&step.label);
            }
        }
        if labels.is_empty() {
            "Tried a step that did not work".into()
        } else {
            labels.join(" · ")
        }
    }
}

pub struct Step {
    tool: String,
    label: String,
    /// The SQL, or else the arguments.
    detail: String,
    problem: Option<String>,
    row_count: Option<u64>,
}

impl Step {
    pub fn new(exchange: &Exchange) -> Self {
        let call = &exchange.call;
        let argument = |name| call.arguments.get(name).and_then(Value::as_str);
        let name = argument("name").unwrap_or_default();
        let label = match call.name {
            "load_skill" => format!("Read the {name} skill"),
            "unload_skill" => format!("Put the {name} skill away"),
            "read_skill_file" => format!("Read {}", argument("path").unwrap_or("a file")),
            "describe_finance_schema" => "Looked over your ledger".into(),
            "run_sql" => "Queried your ledger".into(),
            "render_chart" => "Drew a chart".into(),
            other => format!("Used {}", other.replace('_', " ")),
        };
        let detail = match argument("query") {
            Some(query) => query.to_owned(),
            None if call.arguments.is_empty() || call.name.contains("load_skill") => String::new(),
            None => serde_json::to_string(call.arguments).unwrap_or_default(),
        };
        let output = exchange
            .result
            .map(|result| result.output())
            .unwrap_or_default();
        let has_failed = exchange.result.is_some_and(|result| !result.ok);
        Self {
            tool: call.name.to_owned(),
            label,
            detail: detail.chars().take(MAX_DETAIL_CHARS).collect(),
            problem: output["message"]
                .as_str()
                .filter(|_| has_failed)
                .map(str::to_owned),
            row_count: output["rowCount"].as_u64(),
        }
    }
}
