//! Giving a cardholder's new rows the name that the user gave their earlier ones.

use std::collections::HashMap;

use super::state::Plan;

/// One row that was given to someone else says nothing of the next.
const MIN_RENAMED_ROWS: usize = 2;

pub(super) fn name_cardholders(plan: &mut Plan) {
    let mut names_given: HashMap<&str, HashMap<Option<&str>, usize>> = HashMap::new();
    for row in &plan.rows.stored.rows {
        if let Some(cardholder) = &row.cardholder {
            let counts = names_given.entry(cardholder).or_default();
            *counts.entry(row.member.as_deref()).or_default() += 1;
        }
    }
    for row in &mut plan.rows.new {
        let cardholder = row.transaction.cardholder.as_deref();
        if let Some(counts) = cardholder.and_then(|name| names_given.get(name)) {
            row.transaction.member = usual_name(counts).map(str::to_owned);
        }
    }
}

/// The name that most of a cardholder's rows were given.
fn usual_name<'a>(counts: &HashMap<Option<&'a str>, usize>) -> Option<&'a str> {
    let total: usize = counts.values().sum();
    let (name, count) = counts.iter().find(|(_, count)| **count * 2 > total)?;
    name.filter(|_| *count >= MIN_RENAMED_ROWS)
}
