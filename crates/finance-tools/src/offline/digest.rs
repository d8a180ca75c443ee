//! The weekly digest with no model: each query of the `weekly-digest` skill, written out.
//! What the digest holds is decided in that skill's `tools.yaml`.

use agent::OfflineStep;
use jiff::civil::Date;
use ledger::{Currency, Locale, Money};
use serde_json::{Value, json};

use super::language::Cursor;
use super::markdown::escape;
use super::turn::Turn;

const SKILL: &str = "weekly-digest";
/// The one tool whose row becomes sentences.
const TOTALS: &str = "week_totals";
const SECTIONS: [Section; 8] = [
    Section {
        tool: "week_missing_days",
        heading: "Part of the week may be missing",
        advice: "The figures below may be too low until you [import](/import) later statements.",
    },
    Section {
        tool: TOTALS,
        heading: "Your week",
        advice: "",
    },
    Section {
        tool: "week_categories",
        heading: "What moved most",
        advice: "",
    },
    Section {
        tool: "week_budgets",
        heading: "This month's budgets",
        advice: "",
    },
    Section {
        tool: "week_bills",
        heading: "Bills due",
        advice: "",
    },
    Section {
        tool: "week_news",
        heading: "New or odd",
        advice: "",
    },
    Section {
        tool: "week_questions",
        heading: "Open questions",
        advice: "Answer them under Review, on [Transactions](/transactions).",
    },
    Section {
        tool: "week_gaps",
        heading: "Gaps in the data",
        advice: "",
    },
];
/// A column that gives the currency of its row's amounts.
const CURRENCY: &str = "currency";
const DATE_COLUMNS: [&str; 4] = ["date", "from", "to", "nothing_after"];

struct Section {
    tool: &'static str,
    heading: &'static str,
    /// What the user can do about it, if anything.
    advice: &'static str,
}

pub fn step(turn: &Turn, text: &str, home: Currency) -> Option<OfflineStep> {
    let names_skill = text.split_whitespace().any(|word| {
        let word = word.trim_end_matches([',', ':', '.']);
        word.to_lowercase().strip_prefix('/') == Some(SKILL)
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
    let mut calls = SECTIONS.map(|section| (section.tool, json!({}))).to_vec();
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
    for section in SECTIONS {
        let body = match turn.result_of(section.tool) {
            None => None,
            Some(result) if !result.is_ok() => Some(result.in_words()),
            Some(result) if section.tool == TOTALS => totals(&result.output, home, &turn.locale),
            Some(result) => table(&result.output, home, &turn.locale),
        };
        let Some(body) = body else {
            continue;
        };
        paragraphs.push(format!("### {}", section.heading));
        paragraphs.push(body);
        if !section.advice.is_empty() {
            paragraphs.push(section.advice.into());
        }
    }
    paragraphs.join("\n\n")
}

fn totals(output: &Value, home: Currency, locale: &Locale) -> Option<String> {
    let names = output["columns"].as_array()?;
    let written = |column: &str| {
        let value = &output["rows"][0][names.iter().position(|name| name == column)?];
        (!value.is_null()).then(|| cell(value, column, home, locale))
    };
    let from = written("from")?;
    let to = written("to")?;
    let spent = written("spent")?;
    let mut text = format!("From {from} to {to} you spent **{spent}**.");
    if let Some(usual) = written("usual") {
        text += &format!(" A usual week is {usual}.");
    }
    if let Some(earlier) = written("month_before") {
        text += &format!(" The same days a month before came to {earlier}.");
    }
    if let Some(income) = written("income") {
        text += &format!(" Income was {income}.");
    }
    Some(text)
}

/// `None` if the query found nothing. A column with nothing in it is left out.
fn table(output: &Value, home: Currency, locale: &Locale) -> Option<String> {
    let names = output["columns"].as_array()?;
    let rows = output["rows"].as_array()?;
    if rows.is_empty() {
        return None;
    }
    let currency_column = names.iter().position(|name| name == CURRENCY);
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (column, name) in names.iter().enumerate() {
        let name = name.as_str()?;
        if name == CURRENCY || rows.iter().all(|row| row[column].is_null()) {
            continue;
        }
        let is_money = rows.iter().any(|row| row[column].is_number());
        lines[0] += &format!(" {} |", heading(name));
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
fn cell(value: &Value, column: &str, currency: Currency, locale: &Locale) -> String {
    if let Some(major) = value.as_f64() {
        return locale.money(Money::from_major(major, currency));
    }
    let text = value.as_str().unwrap_or_default();
    match text.parse::<Date>() {
        Ok(date) if DATE_COLUMNS.contains(&column) => date.strftime("%-d %b").to_string(),
        _ => escape(text),
    }
}
