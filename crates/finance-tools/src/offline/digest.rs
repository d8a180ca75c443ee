//! The weekly digest with no model: each query of the `weekly-digest` skill, as a table.
//! What the digest holds is decided in that skill's `tools.yaml`.

use agent::OfflineStep;
use jiff::civil::Date;
use ledger::{Currency, Locale, Money};
use serde_json::{Value, json};

use super::language::Cursor;
use super::markdown::escape;
use super::turn::{CallResult, Turn};

const SKILL: &str = "weekly-digest";
/// Each tool, with its heading.
const SECTIONS: [(&str, &str); 7] = [
    ("week_totals", "Your week"),
    ("week_categories", "What moved most"),
    ("week_budgets", "This month's budgets"),
    ("week_bills", "Bills due in the next week"),
    ("week_news", "New or odd"),
    ("week_questions", "Open questions"),
    ("week_gaps", "Gaps in the data"),
];
/// A column that gives the currency of its row's amounts.
const CURRENCY: &str = "currency";

pub fn step(turn: &Turn, text: &str, home: Currency) -> Option<OfflineStep> {
    let names_skill = text.split_whitespace().any(|word| {
        let word = word.trim_end_matches([',', ':', '.']);
        word.strip_prefix('/') == Some(SKILL)
    });
    if !names_skill && !asks_for_digest(turn.words) {
        return None;
    }
    if !turn.log.active_skills().iter().any(|it| it.name == SKILL) {
        return Some(match turn.result_of("load_skill") {
            None => OfflineStep::Call(vec![("load_skill", json!({ "name": SKILL }))]),
            Some(_) => OfflineStep::Say(format!("Switch {SKILL} on in [Skills](/skills) first.")),
        });
    }
    let mut calls = SECTIONS.map(|(tool, _)| (tool, json!({}))).to_vec();
    calls.retain(|(tool, _)| turn.result_of(tool).is_none());
    if !calls.is_empty() {
        return Some(OfflineStep::Call(calls));
    }
    Some(OfflineStep::Say(digest(turn, home)))
}

fn asks_for_digest(mut words: Cursor) -> bool {
    words.take("give me|show me|show|tell me|run");
    words.take("my|the|a");
    let is_digest = words.take("weekly digest|weekly-digest|digest|what changed");
    words.take("this week");
    is_digest && words.is_empty()
}

fn digest(turn: &Turn, home: Currency) -> String {
    let mut outputs = turn.results.iter().map(|result| &result.output);
    let gaps = outputs.find_map(|output| output["gaps"].as_str());
    let mut paragraphs: Vec<String> = gaps.map(escape).into_iter().collect();
    for (tool, heading) in SECTIONS {
        let result = turn.result_of(tool);
        if let Some(body) = result.and_then(|result| section(result, home, &turn.locale)) {
            paragraphs.push(format!("### {heading}\n\n{body}"));
        }
    }
    paragraphs.join("\n\n")
}

/// `None` if the query found nothing. A column with nothing in it is left out.
fn section(result: &CallResult, home: Currency, locale: &Locale) -> Option<String> {
    if !result.is_ok() {
        return Some(result.in_words());
    }
    let names = result.output["columns"].as_array()?;
    let rows = result.output["rows"].as_array()?;
    if rows.is_empty() {
        return None;
    }
    let currency_column = names.iter().position(|name| name == CURRENCY);
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (column, name) in names.iter().enumerate() {
        if name == CURRENCY || rows.iter().all(|row| row[column].is_null()) {
            continue;
        }
        let is_money = rows.iter().any(|row| row[column].is_number());
        lines[0] += &format!(" {} |", heading(name.as_str()?));
        lines[1] += if is_money { "--:|" } else { "---|" };
        for (line, row) in lines[2..].iter_mut().zip(rows) {
            let currency = currency_column.and_then(|index| row[index].as_str()?.parse().ok());
            let written = cell(&row[column], name, currency.unwrap_or(home), locale);
            *line += &format!(" {written} |");
        }
    }
    Some(lines.join("\n"))
}

fn heading(column: &str) -> String {
    let mut words = column.replace('_', " ");
    if let Some(initial) = words.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    words
}

/// Every number in these queries is an amount.
fn cell(value: &Value, column: &Value, currency: Currency, locale: &Locale) -> String {
    if let Some(major) = value.as_f64() {
        return locale.money(Money::from_major(major, currency));
    }
    let text = value.as_str().unwrap_or_default();
    let holds_dates = matches!(column.as_str(), Some("date" | "from" | "to"));
    match text.parse::<Date>() {
        Ok(date) if holds_dates => date.strftime("%-d %b").to_string(),
        _ => escape(text),
    }
}
