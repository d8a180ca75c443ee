//! The calls that a question's sections make, and their results in words and tables. Every amount
//! comes from one of them.

use jiff::civil::Date;
use ledger::text::counted;
use ledger::{Currency, Money, Month};
use serde_json::{Map, Value, json};

use super::reader::{Meaning, Reading, suits};
use super::table::Section;
use super::values::{Values, fill};
use crate::offline::markdown::escape;
use crate::offline::turn::Turn;

const DATE_COLUMNS: &str = "date/from/to/first_day/last_day/last_date/lowest_on/nothing_after";
/// With their singulars. Any other number is an amount.
const COUNTS: [(&str, &str); 2] = [("transactions", "transaction"), ("months", "month")];

type Row = Map<String, Value>;

pub struct Answer<'a> {
    pub turn: &'a Turn<'a>,
    pub values: Values,
    pub home: Currency,
}

impl Answer<'_> {
    pub fn calls_to_make(&self, sections: &[&'static Section]) -> Vec<(&'static str, Value)> {
        let calls = sections.iter().filter_map(|section| self.call_of(section));
        calls
            .filter(|(tool, arguments)| self.turn.result_for(tool, arguments).is_none())
            .collect()
    }

    fn call_of(&self, section: &'static Section) -> Option<(&'static str, Value)> {
        if let Some(sql) = &section.sql {
            return Some(("run_sql", json!({ "query": self.values.fill(sql) })));
        }
        let arguments = self.filled(&section.with.clone().into());
        Some((section.tool.as_deref()?, arguments))
    }

    fn filled(&self, template: &Value) -> Value {
        match template {
            Value::String(text) => self.values.fill(text).into(),
            Value::Array(items) => items.iter().map(|item| self.filled(item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(name, it)| (name, self.filled(it)))
                .collect(),
            other => other.clone(),
        }
    }

    pub fn text(&self, sections: &[&'static Section], reading: &Reading) -> String {
        let mut paragraphs = Vec::new();
        let mut notes = Vec::new();
        let mut gaps = None;
        let mut rows = Vec::new();
        for section in sections {
            if let Some((tool, arguments)) = self.call_of(section)
                && let Some(result) = self.turn.result_for(tool, &arguments)
            {
                if !result.is_ok() {
                    let reason = result.in_words();
                    paragraphs.push(format!("I could not work out all of that. {reason}"));
                    break;
                }
                rows = rows_in(&result.output);
                gaps = gaps.or(result.output["gaps"].as_str());
                notes.extend(caveats(&result.output, &rows));
            } else if rows.is_empty() {
                continue;
            }
            paragraphs.extend(self.section(section, &rows));
        }
        // Missing statements come straight after the answer, or before a report of many parts.
        let place = usize::from(paragraphs.first().is_some_and(|it| !it.starts_with('#')));
        paragraphs.splice(place..place, gaps.map(escape));

        for term in &reading.terms {
            if let Meaning::Guess(name) = &term.meaning {
                let typed = escape(&term.typed);
                notes.push(format!("I read “{typed}” as {}.", escape(name)));
            }
        }
        notes.dedup();
        paragraphs.extend((!notes.is_empty()).then(|| notes.join(" ")));
        paragraphs.join("\n\n")
    }

    fn section(&self, section: &Section, rows: &[Row]) -> Option<String> {
        let chosen = rows.iter().filter(|row| self.is_chosen(row, section));
        let rows: Vec<&Row> = chosen.take(section.rows.unwrap_or(usize::MAX)).collect();
        let Some(first) = rows.first() else {
            return self.sentence(section.none.as_ref()?, &Row::new());
        };
        let sentences = section.say.iter().filter_map(|it| self.sentence(it, first));
        let mut parts = vec![
            Vec::from_iter(sentences).join(" "),
            self.table(&section.columns, &rows),
        ];
        parts.retain(|part| !part.is_empty());
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    }

    fn is_chosen(&self, row: &Row, section: &Section) -> bool {
        section.only.iter().all(|(column, wanted)| {
            let cell = row.get(column).unwrap_or(&Value::Null);
            match self.filled(wanted) {
                Value::Array(choices) => choices.contains(cell),
                wanted => wanted == "" || wanted == *cell,
            }
        })
    }

    /// `None` if a column that it quotes is empty.
    fn sentence(&self, template: &str, row: &Row) -> Option<String> {
        let is_quoted = |column| template.contains(&format!("{{{column}}}"));
        let mut empty = row.iter().filter(|(_, cell)| cell.is_null());
        if empty.any(|(column, _)| is_quoted(column)) {
            return None;
        }
        Some(fill(template, |name| match row.get(name) {
            Some(_) => self.cell(row, name),
            None => escape(self.values.get(name)),
        }))
    }

    /// A column with nothing in it is left out.
    fn table(&self, columns: &[String], rows: &[&Row]) -> String {
        if columns.is_empty() {
            return String::new();
        }
        let mut lines = vec![String::from("|"); rows.len() + 2];
        for column in columns {
            let column = self.values.fill(column);
            let (name, heading) = column.split_once(" as ").unwrap_or((&column, &column));
            let cells: Vec<String> = rows.iter().map(|row| self.cell(row, name)).collect();
            if cells.iter().all(String::is_empty) {
                continue;
            }
            let mut values = rows.iter().filter_map(|row| row.get(name));
            let is_number = values.any(Value::is_number);
            lines[0] += &format!(" {}{} |", heading[..1].to_uppercase(), &heading[1..]);
            lines[1] += if is_number { "--:|" } else { "---|" };
            for (line, cell) in lines[2..].iter_mut().zip(cells) {
                *line += &format!(" {cell} |");
            }
        }
        lines.join("\n")
    }

    fn cell(&self, row: &Row, column: &str) -> String {
        let text = |column: &str| row.get(column).and_then(Value::as_str).unwrap_or_default();
        if let Some(number) = row.get(column).and_then(Value::as_f64) {
            if let Some((many, one)) = COUNTS.iter().find(|(name, _)| *name == column) {
                return counted(number as usize, one, many);
            }
            // `original_amount` is in `original_currency`.
            let prefix = column.strip_suffix("amount").unwrap_or_default();
            let currency = text(&format!("{prefix}currency"));
            let money = Money::from_major(number, currency.parse().unwrap_or(self.home));
            return self.turn.locale.money(money);
        }
        if column == "month"
            && let Ok(month) = text(column).parse::<Month>()
        {
            return month.name();
        }
        if suits(DATE_COLUMNS, column)
            && let Ok(date) = text(column).parse::<Date>()
        {
            let is_this_year = date.year() == self.turn.today.year();
            let form = if is_this_year { "%-d %b" } else { "%-d %b %Y" };
            return date.strftime(form).to_string();
        }
        escape(text(column))
    }
}

/// A result that is no table, such as a chart's receipt, is one row.
fn rows_in(output: &Value) -> Vec<Row> {
    let (Some(columns), Some(rows)) = (output["columns"].as_array(), output["rows"].as_array())
    else {
        return Vec::from_iter(output.as_object().cloned());
    };
    let names = || columns.iter().filter_map(Value::as_str).map(String::from);
    let rows = rows.iter().filter_map(Value::as_array);
    rows.map(|cells| names().zip(cells.iter().cloned()).collect())
        .collect()
}

fn caveats(output: &Value, rows: &[Row]) -> Vec<String> {
    let mut caveats = Vec::new();
    let mut missing = rows.iter().filter_map(|row| row.get("missing_currency"));
    if let Some(code) = missing.find_map(Value::as_str) {
        caveats.push(format!("What needs a rate for {code} is left out."));
    }
    if output["truncated"] == true {
        caveats.push("There were too many rows to read them all.".into());
    }
    caveats
}
