//! Runs a question's queries and draws its chart, and then answers it.

use agent::OfflineStep;
use reports::{Query, Snapshot};
use serde_json::json;

use super::answer::answer;
use super::question::Question;
use super::reader::Reader;
use super::report::{Report, rows_of};
use crate::offline::turn::Turn;

/// `render_chart` runs only once this skill has been read.
const CHART_SKILL: &str = "expense-reporter";
const MAX_PAYEES: usize = 250_000;
const EMPTY_LEDGER: &str =
    "Your ledger has no transactions yet. Log one here, or [import](/import) a statement.";

/// `None` if the message is not a question that is understood.
pub async fn step(turn: &Turn<'_>, snapshot: &Snapshot) -> reports::Result<Option<OfflineStep>> {
    let Some(question) = read_question(turn, snapshot).await? else {
        return Ok(None);
    };
    let report = Report::new(question, snapshot).await?;
    let step = if turn.result_of("run_sql").is_some() {
        OfflineStep::Say(answer(&report, turn, snapshot.catalog().home()))
    } else if is_ledger_empty(snapshot).await? {
        OfflineStep::Say(EMPTY_LEDGER.into())
    } else {
        calls(&report, turn)
    };
    Ok(Some(step))
}

async fn read_question(turn: &Turn<'_>, snapshot: &Snapshot) -> reports::Result<Option<Question>> {
    let read = |payees: &[String]| {
        let reader = Reader {
            catalog: snapshot.catalog(),
            payees,
            today: turn.today,
        };
        reader.read(turn.words)
    };
    // Most questions name no payee, and there may be many to list.
    if let Some(question) = read(&[]) {
        return Ok(Some(question));
    }
    let query = Query::new("SELECT DISTINCT payee FROM transactions").max_rows(MAX_PAYEES);
    let rows = rows_of(query, snapshot).await?;
    let payees: Vec<String> = rows
        .iter()
        .filter_map(|row| row[0].as_str())
        .map(str::to_owned)
        .collect();
    Ok(read(&payees))
}

async fn is_ledger_empty(snapshot: &Snapshot) -> reports::Result<bool> {
    let query = Query::new("SELECT 1 FROM transactions LIMIT 1");
    Ok(rows_of(query, snapshot).await?.is_empty())
}

fn calls(report: &Report, turn: &Turn) -> OfflineStep {
    let chart = report.chart_arguments();
    let is_skill_active = turn
        .log
        .active_skills()
        .iter()
        .any(|skill| skill.name == CHART_SKILL);
    // A skill that is switched off fails to load, and then governs nothing.
    let has_tried_skill = turn.result_of("load_skill").is_some();
    if chart.is_some() && !is_skill_active && !has_tried_skill {
        return OfflineStep::Call(vec![("load_skill", json!({ "name": CHART_SKILL }))]);
    }
    let mut calls = Vec::new();
    for query in report.queries() {
        calls.push(("run_sql", json!({ "query": query })));
    }
    if let Some(arguments) = chart {
        calls.push(("render_chart", arguments));
    }
    OfflineStep::Call(calls)
}
