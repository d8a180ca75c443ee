//! Whole transactions in their own currency, grouped by who they were with.

use std::collections::HashMap;
use std::rc::Rc;

use jiff::civil::Date;

use crate::sandbox::tables::{Source, parsed};
use ledger::days_between;
use ledger::text::fold;
use ledger::{FIRST_DATE, Money, TransactionType};

const SELECT: &str = "SELECT transaction_id, id, date, original_flow_minor, original_currency, type, \
    coalesce(nullif(payee, ''), nullif(note, ''), category), account_id, category_id \
    FROM entries WHERE date >= ? ORDER BY date";
const MONTHS: &str = "january february march april may june july august september october \
    november december";

#[derive(Clone)]
pub(super) struct Charge {
    pub id: i64,
    pub date: Date,
    /// The date as a number, for arithmetic.
    pub day: f64,
    pub flow: Money,
    pub kind: TransactionType,
    /// The payee, or else the note, or else the category.
    pub name: Rc<str>,
    pub account_id: i64,
    pub category_id: i64,
}

/// Each payee's transactions from `since` on, in date order.
pub(super) fn by_payee(source: &Source, since: Date) -> rusqlite::Result<Vec<Vec<Charge>>> {
    let mut payees: Vec<Vec<Charge>> = Vec::new();
    let mut by_key = HashMap::<String, usize>::new();
    let mut by_name = HashMap::<Rc<str>, usize>::new();
    let mut splits = HashMap::<i64, (usize, usize)>::new();
    let mut statement = source.connection.prepare(SELECT)?;
    let mut rows = statement.query([since.to_string()])?;
    while let Some(row) = rows.next()? {
        let (id, minor) = (row.get(0)?, row.get::<_, f64>(3)? as i64);
        let is_part = id != row.get::<_, i64>(1)?;
        if is_part && let Some(&(payee, place)) = splits.get(&id) {
            payees[payee][place].flow.minor += minor;
            continue;
        }
        let text = row.get_ref(6)?.as_str()?;
        let (name, payee) = match by_name.get_key_value(text) {
            Some((name, payee)) => (name.clone(), *payee),
            None => {
                let (name, payee) = (
                    Rc::from(text),
                    *by_key.entry(key(text)).or_insert(payees.len()),
                );
                payees.resize_with(by_key.len(), Vec::new);
                by_name.insert(Rc::clone(&name), payee);
                (name, payee)
            }
        };
        if is_part {
            splits.insert(id, (payee, payees[payee].len()));
        }
        let date = parsed(row, 2)?;
        payees[payee].push(Charge {
            id,
            date,
            day: days_between(FIRST_DATE, date) as f64,
            flow: Money::new(minor, parsed(row, 4)?),
            kind: parsed(row, 5)?,
            name,
            account_id: row.get(7)?,
            category_id: row.get(8)?,
        });
    }
    adopt_strays(&mut payees, &by_key);
    Ok(payees)
}

/// A reference with no digit in it makes a payee that is seen once. It joins the payee whose key
/// is the same but for that word.
fn adopt_strays(payees: &mut [Vec<Charge>], by_key: &HashMap<String, usize>) {
    let parent = |key: &str| {
        let words: Vec<&str> = key.split(' ').collect();
        let without = |at: usize| [&words[..at], &words[at + 1..]].concat().join(" ");
        (1..words.len())
            .rev()
            .take(3)
            .find_map(|at| by_key.get(&without(at)).copied())
    };
    let mut strays: Vec<_> = by_key
        .iter()
        .filter(|(_, payee)| payees[**payee].len() == 1)
        .collect();
    // The longest first, since a parent may be a stray too.
    strays.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
    for (stray, parent) in strays
        .into_iter()
        .filter_map(|(key, payee)| Some((*payee, parent(key)?)))
    {
        let charges = std::mem::take(&mut payees[stray]);
        payees[parent].extend(charges);
    }
    for charges in payees {
        charges.sort_by_key(|charge| (charge.date, charge.id));
    }
}

/// A name without what changes from one charge to the next: references, dates and punctuation.
fn key(name: &str) -> String {
    let name = fold(name);
    let is_month = |word: &str| word.len() > 2 && MONTHS.split(' ').any(|it| it.starts_with(word));
    let mut kept = Vec::new();
    for word in name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        // A number may be joined to the name itself, as in "streamloft0423".
        let letters = word.trim_matches(char::is_numeric);
        let word = if kept.is_empty() && letters.len() > 3 {
            letters
        } else {
            word
        };
        if !word.contains(char::is_numeric) && !is_month(word) {
            kept.push(word);
        }
    }
    if kept.is_empty() {
        name.clone()
    } else {
        kept.join(" ")
    }
}
