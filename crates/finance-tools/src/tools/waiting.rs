//! Purchases that are typed one after another wait on one card.

use agent::Successive;
use serde_json::{Value, json};

use crate::figures;

/// The arguments of `log_transactions` for both calls' rows. `None` leaves the later call as it is.
pub(super) fn join(calls: Successive) -> Option<Value> {
    if calls.later["replace"] == true {
        return None;
    }
    let mut rows = calls.earlier["transactions"].as_array()?.clone();
    for row in &mut rows {
        let date = row.as_object_mut()?.entry("date").or_insert(Value::Null);
        if date.as_str().is_none_or(str::is_empty) {
            *date = calls.earlier_day.to_string().into();
        }
    }

    let mut typed = figures::numbers_in(calls.message);
    let mut added = Vec::new();
    let mut restated = Vec::new();
    // From the end, since a model that repeats the earlier rows puts the new one last.
    for row in calls.later["transactions"].as_array()?.iter().rev() {
        let amount = amount_of(row);
        if let Some(index) = typed.iter().position(|&number| Some(number) == amount) {
            typed.remove(index);
            added.push(row.clone());
        } else if let Some(index) = rows.iter().rposition(|it| amount_of(it) == amount) {
            // The user did not give this amount again, so it is the same purchase.
            rows.remove(index);
            restated.push(row.clone());
        } else {
            added.push(row.clone());
        }
    }
    rows.extend(restated.into_iter().rev());
    rows.extend(added.into_iter().rev());
    Some(json!({ "transactions": rows }))
}

fn amount_of(row: &Value) -> Option<f64> {
    figures::numbers_in(row["amount"].as_str()?)
        .first()
        .copied()
}
