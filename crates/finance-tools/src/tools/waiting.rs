//! Purchases that are typed one after another wait on one card.
//!
//! A model may send only the new purchase, or the waiting ones again, or a correction without
//! `replace`. The user's own message decides which it is.

use agent::Successive;
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::figures;

const CORRECTING: &str = "no|nope|sorry|oops|wait|actually|correction|instead|i meant|should be|\
    make that|make it|it was|that was";
const ADDING: &str = "also|too|as well|plus|forgot";
const REPEATING: &str = "another one|another for|and another|one more|same again|same price";

/// The arguments of the first later call, with the rows that still wait in front of its own.
/// `None` leaves that call as it is.
pub(super) fn join(calls: Successive) -> Option<Value> {
    if calls.later.iter().any(|call| call["replace"] == true) {
        return None;
    }
    let mut waiting = Vec::new();
    for (call, day) in &calls.earlier {
        waiting.extend(rows_on(call, *day)?);
    }

    let mut later: Vec<Vec<Value>> = calls.later.iter().map(rows_of).collect::<Option<_>>()?;
    let mut message = Message::read(calls.message);
    // From the end, since a model that repeats the earlier rows puts the new one last.
    for row in later.iter_mut().flatten().rev() {
        if let Some(index) = message.take_replaced(row, &waiting) {
            let replaced = waiting.remove(index);
            date_if_undated(row, &replaced["date"]);
        }
    }
    waiting.extend(later.into_iter().next()?);
    Some(json!({ "transactions": waiting }))
}

/// What the user's message says, less what rows have accounted for.
struct Message {
    numbers: Vec<f64>,
    is_correction: bool,
    /// It asks for a waiting purchase once more.
    is_repeat: bool,
}

impl Message {
    fn read(text: &str) -> Self {
        let lower_case = text.to_lowercase();
        let words = lower_case.split(|c: char| !c.is_alphabetic());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let spaced = format!(" {} ", words.join(" "));
        let has = |list: &str| {
            list.split('|')
                .any(|it| spaced.contains(&format!(" {it} ")))
        };
        let is_repeat = words.first() == Some(&"another") || has(REPEATING);
        Self {
            numbers: figures::numbers_in(text),
            is_correction: has(CORRECTING) && !has(ADDING) && !is_repeat,
            is_repeat,
        }
    }

    /// The index of the waiting row whose place `row` takes. `None` if it is a new purchase.
    fn take_replaced(&mut self, row: &Value, waiting: &[Value]) -> Option<usize> {
        let amount = amount_of(row);
        let is_repeated = std::mem::take(&mut self.is_repeat);
        let typed = self.numbers.iter().position(|&it| Some(it) == amount);
        let is_typed = typed.map(|index| self.numbers.remove(index)).is_some();
        if self.is_correction {
            corrected_by(row, waiting)
        } else if is_typed || is_repeated {
            None
        } else {
            waiting.iter().rposition(|it| amount_of(it) == amount)
        }
    }
}

/// The latest of the rows that are most like it. "Sorry, bus 2.75" is like no coffee.
fn corrected_by(row: &Value, waiting: &[Value]) -> Option<usize> {
    let labels = labels_of(row);
    let likeness = |(index, other): (usize, &Value)| {
        let shares_label = labels_of(other).iter().any(|it| labels.contains(it));
        let shares_amount = amount_of(other) == amount_of(row);
        let may_be_same = shares_label || shares_amount || labels.is_empty();
        may_be_same.then_some((shares_label, shares_amount, index))
    };
    let (_, _, index) = waiting.iter().enumerate().filter_map(likeness).max()?;
    Some(index)
}

fn rows_of(call: &Value) -> Option<Vec<Value>> {
    call["transactions"].as_array().cloned()
}

/// A purchase keeps the day on which it was typed.
fn rows_on(call: &Value, day: Date) -> Option<Vec<Value>> {
    let mut rows = rows_of(call)?;
    for row in &mut rows {
        date_if_undated(row, &day.to_string().into());
    }
    Some(rows)
}

fn date_if_undated(row: &mut Value, date: &Value) {
    if row.is_object() && row["date"].as_str().is_none_or(str::is_empty) {
        row["date"] = date.clone();
    }
}

fn amount_of(row: &Value) -> Option<f64> {
    figures::numbers_in(row["amount"].as_str()?)
        .first()
        .copied()
}

/// Its payee and note, or else its category.
fn labels_of(row: &Value) -> Vec<String> {
    let label = |field: &str| {
        let text = row[field].as_str()?.trim();
        (!text.is_empty()).then(|| text.to_lowercase())
    };
    let mut labels: Vec<String> = ["payee", "note"].into_iter().filter_map(label).collect();
    if labels.is_empty() {
        labels.extend(label("category"));
    }
    labels
}
