//! The amounts that a tool result or a user's message vouches for.

use agent::{Event, Exchange, Log};
use ledger::Currency;
use serde_json::Value;

use super::amounts::{self, Amount, Bare};
use super::currencies::{Currencies, code};
use super::names::{Holds, holds, is_in};
use super::sql::Lineage;
use super::{Figure, Source};

/// Their results are instructions or receipts with examples in them, not data.
const SILENT_TOOLS: &str =
    "load_skill unload_skill read_skill_file describe_finance_schema render_chart";
/// Ledger columns that are not in the home currency.
const FOREIGN_COLUMNS: &str = "original_amount original_flow_minor balance opening_balance rate";

#[derive(Clone)]
pub(super) struct Evidence {
    /// In major units, without its sign.
    pub value: f64,
    pub currencies: Option<Currencies>,
    pub source: Source,
    /// The row's text, to choose among rows of equal value.
    pub labels: Vec<String>,
}

/// From the user's message at this place, and what was read from its attachments.
pub(super) fn from_user(log: &Log, place: usize) -> Vec<Evidence> {
    let Event::User { text, files, .. } = &*log.events()[place] else {
        return Vec::new();
    };
    let typed = amounts::find(text, |_| Bare::Possible);
    let attached = files
        .iter()
        .flat_map(|file| amounts::find(&file.note, |_| Bare::Likely));
    let evidence = |amount: Amount| {
        [Some(amount.value), amount.other_value]
            .into_iter()
            .flatten()
            .map(move |value| Evidence {
                value,
                currencies: amount.currencies,
                source: Source::User,
                labels: Vec::new(),
            })
    };
    typed
        .into_iter()
        .chain(attached)
        .flat_map(evidence)
        .collect()
}

/// Whether a reply before this place gave the value with no source. A user who then asks about
/// it is only quoting.
pub(super) fn was_untraced(log: &Log, place: usize, value: f64) -> bool {
    let reviews = log.events()[..place]
        .iter()
        .rev()
        .filter_map(|event| match &**event {
            Event::Reply(reply) => reply.review::<Vec<Figure>>(),
            _ => None,
        });
    let mut untraced = reviews.flatten().filter(|figure| figure.source.is_none());
    untraced.any(|figure| {
        amounts::find(&figure.text, |_| Bare::Possible)
            .iter()
            .any(|amount| amount.value == value)
    })
}

/// A result with no value that `is_wanted` is passed over before its query is studied.
pub(super) fn from_result(exchange: &Exchange, is_wanted: &impl Fn(f64) -> bool) -> Vec<Evidence> {
    let result = exchange
        .result
        .filter(|result| !is_in(SILENT_TOOLS, &result.name));
    let output = result.map(|result| result.output()).unwrap_or_default();
    // An import's question is no failure, and its examples come from the user's file.
    let is_question = exchange.call.name == "import_statement" && output["error"] == "needs_answer";
    if (output["ok"] != true && !is_question) || !may_hold(&output, is_wanted) {
        return Vec::new();
    }
    let mut reader = Reader {
        exchange,
        typed: Vec::new(),
        found: Vec::new(),
    };
    let currency = output["currency"].as_str().and_then(code);
    let query = exchange
        .call
        .arguments
        .get("query")
        .filter(|_| exchange.call.name == "run_sql");
    // The user saw and approved what went into a change.
    if exchange.approval.is_none() && query.is_none() {
        exchange
            .call
            .arguments
            .values()
            .for_each(|value| reader.note_typed(value));
    }
    match (output["columns"].as_array(), output["rows"].as_array()) {
        (Some(columns), Some(rows)) if rows.iter().all(Value::is_array) => {
            let columns: Vec<&str> = columns.iter().map(|c| c.as_str().unwrap_or("")).collect();
            reader.table(&columns, rows, query.and_then(Value::as_str), currency);
        }
        _ => reader.json(&output, Holds::Unknown, currency),
    }
    reader.found
}

fn may_hold(value: &Value, is_wanted: &impl Fn(f64) -> bool) -> bool {
    match value {
        Value::Bool(_) => false,
        Value::Null => is_wanted(0.0),
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or(0.0).abs();
            [1.0, 100.0, 1000.0]
                .iter()
                .any(|scale| is_wanted(number / scale))
        }
        Value::String(text) => {
            let is_date = text.len() <= 10 && text.find('-') == Some(4);
            !is_date && text.bytes().any(|byte| byte.is_ascii_digit())
        }
        Value::Array(items) if items.is_empty() => is_wanted(0.0),
        Value::Array(items) => items.iter().any(|item| may_hold(item, is_wanted)),
        Value::Object(fields) => fields.values().any(|field| may_hold(field, is_wanted)),
    }
}

struct Reader<'a> {
    exchange: &'a Exchange<'a>,
    /// Numbers that the model wrote in the call.
    typed: Vec<f64>,
    found: Vec<Evidence>,
}

impl Reader<'_> {
    fn note_typed(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.note_typed(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.note_typed(field)),
            Value::String(text) => {
                let written = amounts::find(text, |_| Bare::Possible)
                    .into_iter()
                    .map(|a| a.value);
                let plain = text.split(|c: char| !c.is_ascii_digit() && c != '.');
                let is_date = text.matches('-').count() > usize::from(text.starts_with('-'));
                self.typed.extend(
                    written.chain(plain.filter_map(|n| n.parse().ok()).filter(|_| !is_date)),
                );
            }
            other => self.typed.extend(other.as_f64().map(f64::abs)),
        }
    }

    fn table(&mut self, names: &[&str], rows: &[Value], sql: Option<&str>, home: Option<Currency>) {
        let lineage = sql.map(|sql| Lineage::new(sql, names));
        for literal in lineage.iter().flat_map(|lineage| &lineage.literals) {
            self.note_typed(
                &literal
                    .parse::<f64>()
                    .map_or(literal.as_str().into(), Value::from),
            );
        }
        let currency_column = names
            .iter()
            .position(|name| name.to_lowercase().contains("curr"));
        for (column, name) in names.iter().enumerate() {
            let (kind, is_foreign) = match &lineage {
                None => (
                    holds(name),
                    name.starts_with("original") || is_in(FOREIGN_COLUMNS, name),
                ),
                Some(lineage) => match lineage.of(name) {
                    Some((from, kind)) => (kind, from.iter().any(|c| is_in(FOREIGN_COLUMNS, c))),
                    None => continue,
                },
            };
            // Finding nothing is evidence for "$0".
            if rows.is_empty() && kind != Holds::NotMoney {
                self.add(0.0, None, None);
            }
            for (row, cells) in rows.iter().enumerate() {
                let stated = currency_column.and_then(|at| code(cells[at].as_str()?));
                let currency = match &lineage {
                    Some(lineage) if is_foreign => stated.or(lineage.currency),
                    Some(_) => home,
                    None => stated.or(home.filter(|_| !is_foreign)),
                };
                let (first, zero) = (self.found.len(), Value::from(0));
                let cell = if cells[column].is_null() {
                    &zero
                } else {
                    &cells[column]
                };
                self.scalar(cell, kind, currency, Some((row, column)));
                for evidence in &mut self.found[first..] {
                    let texts = cells
                        .as_array()
                        .into_iter()
                        .flatten()
                        .filter_map(Value::as_str);
                    evidence.labels = texts.map(str::to_owned).collect();
                }
            }
        }
    }

    fn json(&mut self, value: &Value, kind: Holds, currency: Option<Currency>) {
        match value {
            Value::Array(items) => items
                .iter()
                .for_each(|item| self.json(item, kind, currency)),
            Value::Object(fields) => {
                let currency = value["currency"].as_str().and_then(code).or(currency);
                for (name, field) in fields {
                    let kind = match holds(name) {
                        // A receipt's other numbers are counts.
                        Holds::Unknown if self.exchange.approval.is_some() => Holds::NotMoney,
                        Holds::Unknown if kind == Holds::MinorUnits => kind,
                        named => named,
                    };
                    self.json(field, kind, code(name).or(currency));
                }
            }
            scalar => self.scalar(scalar, kind, currency, None),
        }
    }

    fn scalar(&mut self, value: &Value, kind: Holds, currency: Option<Currency>, at: Cell) {
        let currencies = currency.map(Currencies::from);
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        match (number.map(f64::abs), kind) {
            (Some(_), Holds::NotMoney) => {}
            (Some(minor), Holds::MinorUnits) if !self.is_typed(minor) => {
                self.add(
                    minor / currency.map_or(100, Currency::scale) as f64,
                    currencies,
                    at,
                );
            }
            (Some(major), _) => self.add(major, currencies, at),
            (None, _) => {
                let bare = if kind == Holds::Money {
                    Bare::Possible
                } else {
                    Bare::Likely
                };
                for amount in amounts::find(value.as_str().unwrap_or(""), |_| bare) {
                    // A query can print any symbol before a column's digits.
                    let printed = currencies.filter(|_| kind == Holds::Money && at.is_some());
                    let currencies = printed.or(amount.currencies).or(currencies);
                    for value in [Some(amount.value), amount.other_value]
                        .into_iter()
                        .flatten()
                    {
                        self.add(value, currencies, at);
                    }
                }
            }
        }
    }

    /// Zero is exempt, for `COALESCE(SUM(amount), 0)`.
    fn is_typed(&self, value: f64) -> bool {
        value != 0.0 && self.typed.iter().any(|typed| (typed - value).abs() < 0.005)
    }

    fn add(&mut self, value: f64, currencies: Option<Currencies>, at: Cell) {
        if !self.is_typed(value) {
            let (row, column) = at.unzip();
            let Exchange {
                reply, index: call, ..
            } = *self.exchange;
            let source = Source::Result {
                reply,
                call,
                row,
                column,
            };
            self.found.push(Evidence {
                value,
                currencies,
                source,
                labels: Vec::new(),
            });
        }
    }
}

/// A row and a column, in a result that is a table.
type Cell = Option<(usize, usize)>;
