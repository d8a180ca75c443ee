//! Turns an entry into a call.

use agent::OfflineStep;
use ledger::{Catalog, Money};
use serde_json::json;

use super::reader::{Entry, read_entry};
use crate::offline::markdown::escape;
use crate::offline::turn::Turn;
use crate::tools::arguments::Type;

pub const TOOL: &str = "log_transactions";
const INCOME_WORDS: &str = "income salary paycheck paycheque wage wages bonus dividend dividends";

/// `None` if the message is not a transaction.
pub fn step(turn: &Turn, catalog: &Catalog) -> Option<OfflineStep> {
    let entry = read_entry(turn.words, catalog, turn.today)?;
    let amount = entry.amount?;
    let account_currency = catalog.currency_for(entry.account.unwrap_or_default());
    let currency = amount.currency.unwrap_or(account_currency);
    let money = match Money::parse_in(amount.digits, currency, &turn.locale) {
        Ok(money) => money,
        Err(error) => {
            let reason = escape(&error.to_string());
            return Some(OfflineStep::Say(format!("Nothing was logged. {reason}")));
        }
    };
    let mut fields = json!({
        "amount": money.decimal(),
        "type": kind_of(&entry),
        "currency": amount.currency,
        "payee": entry.payee,
        "note": entry.note,
        "category": category_of(&entry, catalog),
        "account": entry.account,
        "date": entry.date,
    });
    fields.as_object_mut()?.retain(|_, value| !value.is_null());
    let arguments = json!({ "transactions": [fields] });
    Some(OfflineStep::Call(vec![(TOOL, arguments)]))
}

fn kind_of(entry: &Entry) -> Type {
    if let Some(kind) = entry.kind {
        return kind;
    }
    let mut labels = entry.note.iter().chain(&entry.category);
    if labels.any(|label| names_income(label)) {
        Type::Income
    } else {
        Type::Expense
    }
}

/// The last word decides: "March salary" is income, and "income tax" is not.
fn names_income(label: &str) -> bool {
    let last_word = label.rsplit(' ').next().unwrap_or_default().to_lowercase();
    INCOME_WORDS.split(' ').any(|word| word == last_word)
}

/// A note that is a category's name also files the row there.
fn category_of<'a>(entry: &'a Entry, catalog: &'a Catalog) -> Option<&'a str> {
    if let Some(category) = &entry.category {
        return Some(category);
    }
    let category = catalog.category_known_as(entry.note.as_ref()?)?;
    Some(&category.name)
}
