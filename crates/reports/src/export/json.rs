//! JSON: every row of the ledger, field by field.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::Books;
use crate::Result;
use ledger::*;
use ledger::{Activity, Currency};

const VERSION: u32 = 1;

/// What only this format holds.
#[derive(Default, Serialize)]
pub(super) struct Records {
    imports: Vec<Import>,
    dismissals: Vec<Dismissal>,
    activity: Vec<Value>,
}

impl Records {
    pub async fn load(reader: &mut Reader<'_>) -> Result<Self> {
        let line = |change: Activity| {
            let time = jiff::Timestamp::from_millisecond(change.created_at).ok();
            json!({ "time": time, "door": change.origin, "summary": change.summary, "undone": change.is_undone })
        };
        let changes = reader.activity(None, usize::MAX).await?;
        Ok(Self {
            imports: reader.all().await?,
            dismissals: reader.all().await?,
            activity: changes.into_iter().rev().map(line).collect(),
        })
    }
}

#[derive(Serialize)]
struct Document<'a> {
    bursar_export: u32,
    home_currency: Currency,
    /// Amounts are minor units, so a reader needs these.
    decimals: BTreeMap<&'static str, u32>,
    accounts: &'a [Account],
    categories: &'a [Category],
    transactions: &'a [Transaction],
    rules: &'a [Rule],
    rates: Vec<Value>,
    budgets: &'a [Budget],
    memories: &'a [Memory],
    #[serde(flatten)]
    records: &'a Records,
}

pub(super) fn write(books: &Books, records: &Records) -> Vec<u8> {
    let Books {
        catalog,
        rates,
        transactions,
    } = books;
    let rate = |rate: &Rate| {
        let Rate {
            date,
            base,
            quote,
            value,
            source,
            ..
        } = rate;
        json!({ "date": date, "base": base, "quote": quote, "value": value.to_string(), "source": source })
    };
    let document = Document {
        bursar_export: VERSION,
        home_currency: catalog.home(),
        decimals: books
            .currencies()
            .iter()
            .map(|one| (one.code(), one.exponent()))
            .collect(),
        accounts: &catalog.accounts,
        categories: &catalog.categories,
        transactions,
        rules: &catalog.rules,
        rates: rates.rates().map(rate).collect(),
        budgets: &catalog.budgets,
        memories: &catalog.memories,
        records,
    };
    let mut bytes = serde_json::to_vec(&document).expect("a ledger is plain data");
    bytes.push(b'\n');
    bytes
}
