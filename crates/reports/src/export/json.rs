//! JSON: every row of the ledger, field by field.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use ledger::{
    Account, Activity, Budget, Catalog, Category, ChangeSet, Currency, Dismissal, Edit, FormerName,
    Import, KnownBalance, Memory, Rate, RecurringItem, Rule, Transaction,
};
use serde::Serialize;
use serde_json::{Value, json};
use store::UserId;

use super::books::Books;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document {
    bursar_export: u32,
    home_currency: Currency,
    /// Amounts are minor units, so a reader needs these.
    decimals: BTreeMap<&'static str, u32>,
    accounts: Vec<Account>,
    balances: Vec<KnownBalance>,
    categories: Vec<Category>,
    former_names: Vec<FormerName>,
    transactions: Vec<Transaction>,
    rules: Vec<Rule>,
    rates: Vec<Value>,
    budgets: Vec<Budget>,
    recurring_items: Vec<RecurringItem>,
    memories: Vec<Memory>,
    imports: Vec<Import>,
    dismissals: Vec<Dismissal>,
    /// Oldest first.
    activity: Vec<Value>,
}

/// `activity` is newest first.
pub(super) fn write(
    everything: ChangeSet,
    activity: Vec<Activity>,
    user_names: &HashMap<UserId, String>,
) -> Vec<u8> {
    // With no `..`, so that a new table does not compile until it is exported.
    let ChangeSet {
        summary: _,
        home_currencies,
        accounts,
        balances,
        categories,
        former_names,
        transactions,
        rules,
        rates,
        budgets,
        recurring_items,
        memories,
        imports,
        dismissals,
    } = everything;
    let catalog = Catalog {
        home_currencies: rows(home_currencies),
        accounts: rows(accounts),
        balances: rows(balances),
        categories: rows(categories),
        former_names: rows(former_names),
        rules: rows(rules),
        budgets: rows(budgets),
        recurring_items: rows(recurring_items),
        memories: rows(memories),
    };
    let books = Books::new(catalog, rows(rates), rows(transactions));
    let decimals = books
        .currencies()
        .into_iter()
        .map(|currency| (currency.code(), currency.exponent()));
    let accounts = books.catalog.accounts.iter().map(|account| Account {
        opening_balance: books.history(account).opening.minor,
        ..account.clone()
    });
    let categories = books.catalog.categories.iter().map(|category| Category {
        group_name: category.group().map(str::to_owned),
        ..category.clone()
    });
    let document = Document {
        bursar_export: VERSION,
        home_currency: books.catalog.home(),
        decimals: decimals.collect(),
        accounts: accounts.collect(),
        balances: books.catalog.balances,
        categories: categories.collect(),
        former_names: books.catalog.former_names,
        transactions: books.transactions,
        rules: books.catalog.rules,
        rates: books.rates.rates().map(rate_line).collect(),
        budgets: books.catalog.budgets,
        recurring_items: books.catalog.recurring_items,
        memories: books.catalog.memories,
        imports: rows(imports),
        dismissals: rows(dismissals),
        activity: activity
            .iter()
            .rev()
            .map(|change| activity_line(change, user_names))
            .collect(),
    };
    let mut bytes = serde_json::to_vec(&document).expect("a ledger is plain data");
    bytes.push(b'\n');
    bytes
}

fn rows<R>(inserts: Vec<Edit<R>>) -> Vec<R> {
    let afters = inserts.into_iter().filter_map(|edit| edit.after);
    afters.map(|row| *row).collect()
}

fn rate_line(rate: &Rate) -> Value {
    json!({
        "date": rate.date,
        "base": rate.base,
        "quote": rate.quote,
        "value": rate.value.to_string(),
        "source": rate.source,
    })
}

fn activity_line(change: &Activity, user_names: &HashMap<UserId, String>) -> Value {
    json!({
        "time": Timestamp::from_millisecond(change.created_at).ok(),
        "author": change.author.and_then(|id| user_names.get(&id)),
        "door": change.origin,
        "summary": change.summary,
        "undone": change.is_undone,
    })
}
