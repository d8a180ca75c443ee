//! Tool calls in plain words.

use agent::{Call, Exchange, ToolError};
use askama::Template;
use serde_json::Value;

const MAX_DETAIL_CHARS: usize = 4000;

/// Steps with nothing said between them, folded into one line.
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
            let last_problem = self.steps.last().and_then(|step| step.problem.clone());
            last_problem.unwrap_or_default()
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
        let mut step = Self {
            tool: call.name.to_owned(),
            label: label(call),
            detail: detail(call).chars().take(MAX_DETAIL_CHARS).collect(),
            problem: None,
            row_count: None,
        };
        if let Some(result) = exchange.result {
            let output = result.output();
            step.row_count = output["rowCount"].as_u64();
            if !result.ok {
                step.problem = Some(ToolError::shown_for(&output).to_owned());
            }
        }
        step
    }
}

fn label(call: &Call) -> String {
    let skill = argument(call, "name").unwrap_or_default();
    match call.name {
        "load_skill" => format!("Read the {skill} skill"),
        "unload_skill" => format!("Put the {skill} skill away"),
        "read_skill_file" => format!("Read {}", argument(call, "path").unwrap_or("a file")),
        "describe_finance_schema" => "Looked over your ledger".into(),
        "run_sql" => "Queried your ledger".into(),
        "render_chart" => "Drew a chart".into(),
        other => format!("Used {}", other.replace('_', " ")),
    }
}

fn detail(call: &Call) -> String {
    if let Some(query) = argument(call, "query") {
        return query.to_owned();
    }
    let label_says_it_all = matches!(call.name, "load_skill" | "unload_skill");
    if label_says_it_all || call.arguments.is_empty() {
        return String::new();
    }
    serde_json::to_string(call.arguments).unwrap_or_default()
}

fn argument<'a>(call: &Call<'a>, name: &str) -> Option<&'a str> {
    call.arguments.get(name).and_then(Value::as_str)
}
