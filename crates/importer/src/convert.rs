//! The rows of a file as transactions, not yet filed.

use std::collections::{HashMap, HashSet};

use statements::{AccountStatement, Decimal, ReadError, Split, Statement};

use crate::Result;
use crate::duplicates::text_digest;
use crate::filing::kind_of;
use crate::record::{self, Line};
use ledger::Row as _;
use ledger::text::{MAX_LABEL_CHARS, MAX_NOTE_CHARS, clip, tidy};
use ledger::{Account, Currency, MAX_SPLIT_PARTS, Money, Part, Transaction};

/// A file with more different categories than this has something else in that column.
const MAX_CATEGORIES: usize = 500;
/// The low bits of an import key are a digest, and the rest the day, so the index grows in order.
const KEY_BITS: u32 = 45;

/// What the file says about filing a row.
pub(crate) struct Extra {
    pub is_transfer: bool,
    pub is_income: Option<bool>,
    /// The row's category, or one for each of its parts.
    pub categories: Vec<Option<String>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Balances {
    pub opening: Option<i64>,
    pub closing: Option<i64>,
}

pub(crate) fn balances(part: &AccountStatement, currency: Currency) -> Balances {
    let minor = |amount: Option<Decimal>| to_minor(amount?, currency).ok();
    let opening = part
        .opening_balance
        .or(part.closing_balance.map(|closing| closing - part.net()));
    Balances {
        opening: minor(opening),
        closing: minor(part.closing_balance),
    }
}

pub(crate) fn drop_doubtful_categories(statement: &mut Statement) {
    let rows = || statement.accounts.iter().flat_map(|part| &part.rows);
    let of_splits = rows()
        .flat_map(|row| &row.splits)
        .map(|split| &split.category);
    let names: HashSet<_> = rows()
        .map(|row| &row.category)
        .chain(of_splits)
        .flatten()
        .collect();
    if names.len() > MAX_CATEGORIES {
        for row in statement
            .accounts
            .iter_mut()
            .flat_map(|part| &mut part.rows)
        {
            row.category = None;
            row.splits
                .iter_mut()
                .for_each(|split| split.category = None);
        }
        statement.warnings.push(format!(
            "The file has more than {MAX_CATEGORIES} different categories, so they were not used."
        ));
    }
}

fn to_minor(amount: Decimal, currency: Currency) -> Result<i64, String> {
    let money = amount
        .to_minor(currency.exponent())
        .map(|minor| Money::new(minor, currency));
    match money.map(Money::checked) {
        Some(Ok(money)) => Ok(money.minor),
        Some(Err(_)) => Err(format!("{amount} is too large an amount")),
        None => Err(format!(
            "{amount} is no amount in {currency}, which has {} decimals (if the file is in another \
             currency, say which)",
            currency.exponent()
        )),
    }
}

fn clean(text: &str, max_chars: usize) -> String {
    let text = tidy(text);
    if text.len() > max_chars {
        clip(&text, max_chars)
    } else {
        text
    }
}

pub(crate) fn rows(
    read: Vec<statements::Row>,
    account: &Account,
) -> Result<(Vec<Transaction>, Vec<Line>, Vec<Extra>)> {
    let mut all = (Vec::new(), Vec::new(), Vec::new());
    all.0.reserve_exact(read.len());
    for row in read {
        let line = row.line;
        let converted =
            convert(row, account).map_err(|problem| ReadError::BadLine { line, problem });
        all.extend([converted?]);
    }
    Ok(all)
}

fn convert(row: statements::Row, account: &Account) -> Result<(Transaction, Line, Extra), String> {
    let flow = to_minor(row.amount, account.currency)?;
    let kind = kind_of(flow, false);
    let text = text_digest(&row);
    let part = |split: &Split| {
        let share = to_minor(split.amount, account.currency)?;
        // A discount on a receipt lowers spending, but tax on a payslip is spending.
        let kind = kind_of(share.min(flow), split.transfer.is_some());
        let note = clean(&split.note, MAX_NOTE_CHARS);
        Ok(Part {
            id: ledger::new_id(),
            flow: share,
            kind,
            category_id: None,
            note,
        })
    };
    let splits = if row.splits.len() <= MAX_SPLIT_PARTS {
        row.splits
    } else {
        Vec::new()
    };
    let bank_id = row
        .bank_id
        .map(|id| clean(&id, MAX_LABEL_CHARS))
        .filter(|id| !id.is_empty());
    let transaction = Transaction {
        bank_text: clean(&row.payee, MAX_NOTE_CHARS),
        note: clean(&row.note, MAX_NOTE_CHARS),
        parts: splits.iter().map(part).collect::<Result<_, String>>()?,
        bank_id,
        ..Transaction::new(
            account.id,
            row.date,
            Money::new(flow, account.currency),
            kind,
        )
    };
    transaction
        .check()
        .map_err(|error| error.to_string().trim_end_matches('.').to_owned())?;
    let line = Line {
        transaction_id: transaction.id,
        day: record::day(row.date),
        flow,
        text,
        bank_id: transaction
            .bank_id
            .as_ref()
            .map(|id| record::digest(id) as u32),
        kind,
    };
    let categories = match splits.is_empty() {
        true => row.category.map(Some).into_iter().collect(),
        false => splits.into_iter().map(|split| split.category).collect(),
    };
    let extra = Extra {
        is_transfer: row.transfer.is_some(),
        is_income: row.is_income,
        categories,
    };
    Ok((transaction, line, extra))
}

/// Hands out import keys. Two previews of one file get the same keys, so only one can land.
pub(crate) struct Keys {
    taken: HashSet<i64>,
    /// How many keys have been tried for lines that are alike.
    tried: HashMap<u64, u64>,
}

impl Keys {
    pub fn new(stored: &[Transaction]) -> Self {
        Self {
            taken: stored.iter().filter_map(|row| row.import_key).collect(),
            tried: HashMap::new(),
        }
    }

    pub fn next(&mut self, account_id: ledger::AccountId, line: &Line) -> i64 {
        let digest = record::digest(&(account_id, line.day, line.flow, line.text, line.bank_id));
        let tried = self.tried.entry(digest).or_default();
        loop {
            let low = digest.wrapping_add(*tried) % (1 << KEY_BITS);
            let key = i64::from(line.day) << KEY_BITS | low as i64;
            *tried += 1;
            if self.taken.insert(key) {
                return key;
            }
        }
    }
}
