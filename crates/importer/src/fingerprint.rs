//! A hash of what an import does, without the ids that it gave its new rows.
//!
//! An approval card that is waiting holds one, and is stale once it differs. So the fields that are
//! hashed are listed here, in order, and a row's new field changes nothing. To hash one more, add
//! its bytes only when it is set. `tests/it/stored.rs` pins the result.

use jiff::civil::Date;
use ledger::{
    AccountId, AccountKind, Catalog, CategoryId, ChangeSet, Currency, Day, Edit, Money, Part, Rate,
    RateId, RateSource, RateValue, Transaction, TransactionId, TransactionType,
};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::days::day_of;
use crate::digest::encode;
use crate::report::AccountReport;

/// `catalog` has the accounts and categories that `changes` add.
pub(crate) fn fingerprint(
    accounts: &[AccountReport],
    changes: &ChangeSet,
    catalog: &Catalog,
) -> String {
    let mut hash = Sha256::new();
    let accounts: Vec<_> = accounts.iter().map(AccountFields::of).collect();
    hash.update(encode(&accounts));
    hash.update(encode(&catalog.chosen_home()));
    for edit in &changes.transactions {
        hash.update(encode(&TransactionEditFields::of(edit, catalog)));
    }
    let rates: Vec<_> = changes.rates.iter().map(RateEditFields::of).collect();
    hash.update(encode(&rates));
    hex::encode(hash.finalize())
}

#[derive(Serialize)]
struct AccountFields<'a> {
    name: &'a str,
    kind: AccountKind,
    currency: Currency,
    is_new: bool,
    rows: usize,
    added: usize,
    opening_balance: Option<String>,
}

impl<'a> AccountFields<'a> {
    fn of(account: &'a AccountReport) -> Self {
        Self {
            name: &account.name,
            kind: account.kind,
            currency: account.currency,
            is_new: account.is_new,
            rows: account.rows,
            added: account.added,
            opening_balance: account.opening_balance.map(Money::decimal),
        }
    }
}

/// The row as it was, then as it ends up. There names stand for ids, which may be new.
#[derive(Serialize)]
struct TransactionEditFields<'a> {
    before: Option<StoredTransactionFields<'a>>,
    account: &'a str,
    day: Day,
    categories: Vec<&'a str>,
    payee: &'a str,
    bank_text: &'a str,
    note: &'a str,
    flow: i64,
    currency: Currency,
    kind: TransactionType,
    is_linked: bool,
}

impl<'a> TransactionEditFields<'a> {
    fn of(edit: &'a Edit<Transaction>, catalog: &'a Catalog) -> Self {
        let row = edit.row();
        let category_name = |id| catalog.category_name(Some(id));
        Self {
            before: edit.before.as_deref().map(StoredTransactionFields::of),
            account: catalog.account_name(row.account_id),
            day: day_of(row.date),
            categories: row.category_ids().map(category_name).collect(),
            payee: &row.payee,
            bank_text: &row.bank_text,
            note: &row.note,
            flow: row.flow,
            currency: row.currency,
            kind: row.kind,
            is_linked: row.is_linked(),
        }
    }
}

#[derive(Serialize)]
struct StoredTransactionFields<'a> {
    id: TransactionId,
    account_id: AccountId,
    date: Date,
    flow: i64,
    currency: Currency,
    kind: TransactionType,
    payee: &'a str,
    bank_text: &'a str,
    note: &'a str,
    category_id: Option<CategoryId>,
    parts: Vec<PartFields<'a>>,
    counterpart_id: Option<TransactionId>,
    bank_id: Option<&'a str>,
    import_key: Option<i64>,
    file_id: Option<&'a str>,
}

impl<'a> StoredTransactionFields<'a> {
    fn of(row: &'a Transaction) -> Self {
        Self {
            id: row.id,
            account_id: row.account_id,
            date: row.date,
            flow: row.flow,
            currency: row.currency,
            kind: row.kind,
            payee: &row.payee,
            bank_text: &row.bank_text,
            note: &row.note,
            category_id: row.category_id,
            parts: row.parts.iter().map(PartFields::of).collect(),
            counterpart_id: row.counterpart_id,
            bank_id: row.bank_id.as_deref(),
            import_key: row.import_key,
            file_id: row.file_id.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct PartFields<'a> {
    id: TransactionId,
    flow: i64,
    kind: TransactionType,
    category_id: Option<CategoryId>,
    note: &'a str,
}

impl<'a> PartFields<'a> {
    fn of(part: &'a Part) -> Self {
        Self {
            id: part.id,
            flow: part.flow,
            kind: part.kind,
            category_id: part.category_id,
            note: &part.note,
        }
    }
}

#[derive(Serialize)]
struct RateEditFields {
    before: Option<RateFields>,
    after: Option<RateFields>,
}

impl RateEditFields {
    fn of(edit: &Edit<Rate>) -> Self {
        Self {
            before: edit.before.as_deref().map(RateFields::of),
            after: edit.after.as_deref().map(RateFields::of),
        }
    }
}

#[derive(Serialize)]
struct RateFields {
    id: RateId,
    date: Date,
    base: Currency,
    quote: Currency,
    value: RateValue,
    source: RateSource,
}

impl RateFields {
    fn of(rate: &Rate) -> Self {
        Self {
            id: rate.id,
            date: rate.date,
            base: rate.base,
            quote: rate.quote,
            value: rate.value,
            source: rate.source,
        }
    }
}
