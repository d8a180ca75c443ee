//! The amounts in a tool's result.

use agent::{Exchange, Log};
use ledger::Currency;
use serde_json::Value;

use super::columns::{self, Column};
use super::inputs;
use super::item::Evidence;
use super::typed::Typed;
use crate::figures::amounts;
use crate::figures::bare::Bare;
use crate::figures::currencies::{Currencies, code};
use crate::figures::figure::Source;
use crate::figures::names::{Holds, holds};

/// Their results are instructions or receipts with examples in them, not data.
const SILENT_TOOLS: [&str; 5] = [
    "load_skill",
    "unload_skill",
    "read_skill_file",
    "describe_finance_schema",
    "render_chart",
];
/// How many minor units a currency may have.
const SCALES: [f64; 3] = [1.0, 100.0, 1000.0];
/// Stands in for a currency that the result does not name, to give minor units a scale.
const CURRENCY_WITH_CENTS: Currency = Currency::USD;

/// A result with no value that `is_wanted` is passed over before its query is studied.
pub(crate) fn from_result(
    log: &Log,
    exchange: &Exchange,
    is_wanted: &impl Fn(f64) -> bool,
) -> Vec<Evidence> {
    match usable_output(exchange) {
        Some(output) if may_hold(&output, is_wanted) => read(Some(log), exchange, &output),
        _ => Vec::new(),
    }
}

/// Without what a query worked out from typed numbers alone.
pub(super) fn from_ledger(exchange: &Exchange) -> Vec<Evidence> {
    usable_output(exchange).map_or(Vec::new(), |output| read(None, exchange, &output))
}

fn read(log: Option<&Log>, exchange: &Exchange, output: &Value) -> Vec<Evidence> {
    let mut reader = Reader {
        log,
        exchange,
        is_calculating: false,
        typed: Typed::default(),
        found: Vec::new(),
    };
    let sql = query_of(exchange);
    // The user saw and approved what went into a change.
    if exchange.approval.is_none() && sql.is_none() {
        for argument in exchange.call.arguments.values() {
            reader.typed.add_argument(argument);
        }
    }
    let currency = currency_of(output);
    match (output["columns"].as_array(), output["rows"].as_array()) {
        (Some(names), Some(rows)) if rows.iter().all(Value::is_array) => {
            let names: Vec<&str> = names.iter().map(|it| it.as_str().unwrap_or("")).collect();
            reader.table(&names, rows, sql, currency);
        }
        _ => {
            reader.is_calculating = !reader.typed.is_empty();
            reader.json(output, Holds::Unknown, currency);
        }
    }
    reader.found
}

fn usable_output(exchange: &Exchange) -> Option<Value> {
    let result = exchange.result?;
    if SILENT_TOOLS.contains(&result.name.as_str()) {
        return None;
    }
    let output = result.output();
    // An import's question is no failure, and its examples come from the user's file.
    let is_question = exchange.call.name == "import_statement" && output["error"] == "needs_answer";
    (output["ok"] == true || is_question).then_some(output)
}

fn query_of<'a>(exchange: &'a Exchange) -> Option<&'a str> {
    if exchange.call.name != "run_sql" {
        return None;
    }
    exchange.call.arguments.get("query")?.as_str()
}

fn currency_of(object: &Value) -> Option<Currency> {
    code(object["currency"].as_str()?)
}

/// A quick look, which may say yes wrongly but never no.
fn may_hold(value: &Value, is_wanted: &impl Fn(f64) -> bool) -> bool {
    match value {
        Value::Bool(_) => false,
        Value::Null => is_wanted(0.0),
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or(0.0).abs();
            SCALES.iter().any(|scale| is_wanted(number / scale))
        }
        Value::String(text) => {
            let is_date = text.len() <= "YYYY-MM-DD".len() && text.find('-') == Some("YYYY".len());
            !is_date && text.bytes().any(|byte| byte.is_ascii_digit())
        }
        Value::Array(items) if items.is_empty() => is_wanted(0.0),
        Value::Array(items) => items.iter().any(|item| may_hold(item, is_wanted)),
        Value::Object(fields) => fields.values().any(|field| may_hold(field, is_wanted)),
    }
}

struct Reader<'a> {
    /// Where a query's typed numbers may have come from.
    log: Option<&'a Log>,
    /// What is being read was worked out from the call's own numbers.
    is_calculating: bool,
    exchange: &'a Exchange<'a>,
    typed: Typed,
    found: Vec<Evidence>,
}

/// Where a value is, in a result that is a table.
#[derive(Clone, Copy)]
struct Cell<'a> {
    row: usize,
    column: usize,
    /// The row, if its texts say what the value is about.
    described_by: Option<&'a Value>,
}

impl Reader<'_> {
    fn table(&mut self, names: &[&str], rows: &[Value], sql: Option<&str>, home: Option<Currency>) {
        let columns = match sql {
            Some(sql) => {
                let analysis = reports::analyze(sql, home.unwrap_or(CURRENCY_WITH_CENTS));
                for literal in &analysis.typed {
                    self.typed.add_literal(literal);
                }
                let mut columns = columns::of_query(&analysis, names, home);
                let has_known_inputs = |log| inputs::are_known(log, self.exchange, &analysis.typed);
                if columns.iter().any(|it| it.is_typed) && !self.log.is_some_and(has_known_inputs) {
                    columns.retain(|column| !column.is_typed);
                }
                columns
            }
            None => columns::of_other_tool(names, home),
        };
        let currency_column = names
            .iter()
            .position(|name| name.to_lowercase().contains("curr"));
        for column in &columns {
            self.is_calculating = column.is_typed;
            self.column(column, rows, currency_column);
        }
    }

    /// Finding no rows, or a NULL total, is evidence for "$0".
    fn column(&mut self, column: &Column, rows: &[Value], currency_column: Option<usize>) {
        if rows.is_empty() && column.holds != Holds::NotMoney {
            self.add(0.0, None, None);
        }
        let zero = Value::from(0);
        for (row, whole_row) in rows.iter().enumerate() {
            let stated = match currency_column {
                Some(index) if column.follows_row => whole_row[index].as_str().and_then(code),
                _ => None,
            };
            let value = match &whole_row[column.index] {
                Value::Null => &zero,
                value => value,
            };
            let cell = Cell {
                row,
                column: column.index,
                described_by: (!column.is_grand_total).then_some(whole_row),
            };
            self.scalar(value, column.holds, stated.or(column.currency), Some(cell));
        }
    }

    fn json(&mut self, value: &Value, held: Holds, currency: Option<Currency>) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.json(item, held, currency);
                }
            }
            Value::Object(fields) => {
                let currency = currency_of(value).or(currency);
                for (name, field) in fields {
                    let field_holds = match holds(name) {
                        // A receipt's other numbers are counts.
                        Holds::Unknown if self.exchange.approval.is_some() => Holds::NotMoney,
                        Holds::Unknown if held == Holds::MinorUnits => held,
                        by_name => by_name,
                    };
                    self.json(field, field_holds, code(name).or(currency));
                }
            }
            scalar => self.scalar(scalar, held, currency, None),
        }
    }

    fn scalar(
        &mut self,
        value: &Value,
        held: Holds,
        currency: Option<Currency>,
        cell: Option<Cell>,
    ) {
        let currencies = currency.map(Currencies::from);
        let text = value.as_str().unwrap_or("");
        let Some(number) = value.as_f64().or_else(|| text.parse().ok()).map(f64::abs) else {
            return self.text(text, held, currencies, cell);
        };
        match held {
            Holds::NotMoney => {}
            Holds::MinorUnits if self.typed.contains(number) => {}
            Holds::MinorUnits => {
                let scale = currency.unwrap_or(CURRENCY_WITH_CENTS).scale();
                self.add(number / scale as f64, currencies, cell);
            }
            Holds::Money | Holds::Unknown => self.add(number, currencies, cell),
        }
    }

    fn text(&mut self, text: &str, held: Holds, known: Option<Currencies>, cell: Option<Cell>) {
        let is_money = held == Holds::Money;
        let bare = if is_money {
            Bare::Possible
        } else {
            Bare::Likely
        };
        for amount in amounts::find(text, |_| bare) {
            // A query can print any symbol before a column's digits.
            let currencies = if is_money && cell.is_some() {
                known.or(amount.currencies)
            } else {
                amount.currencies.or(known)
            };
            for value in amount.readings() {
                self.add(value, currencies, cell);
            }
        }
    }

    fn add(&mut self, value: f64, currencies: Option<Currencies>, cell: Option<Cell>) {
        if self.typed.contains(value) {
            return;
        }
        self.found.push(Evidence {
            value,
            currencies,
            source: Source::Result {
                reply: self.exchange.reply,
                call: self.exchange.index,
                row: cell.map(|cell| cell.row),
                column: cell.map(|cell| cell.column),
                is_calculated: self.is_calculating,
            },
            labels: cell
                .and_then(|cell| cell.described_by)
                .map_or(Vec::new(), texts_in),
            is_only_asked: false,
        });
    }
}

fn texts_in(row: &Value) -> Vec<String> {
    let cells = row.as_array().into_iter().flatten();
    cells
        .filter_map(Value::as_str)
        .filter(|text| !text.is_empty())
        .map(str::to_owned)
        .collect()
}
