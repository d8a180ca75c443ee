//! The rows of a file as transactions, not yet filed.

use std::collections::{BTreeMap, HashSet};

use ledger::text::{MAX_LABEL_CHARS, MAX_NAME_CHARS, MAX_NOTE_CHARS, clip, tidy};
use ledger::{
    Account, AccountKind, Currency, ImportedLine, MAX_SPLIT_PARTS, Money, Part, Rate, RateSource,
    Row as _, Source, Tags, Transaction, TransactionType,
};
use merchants::{Category, Region, code_in};
use statements::{AccountStatement, Decimal, ReadError, Split, StatedRate};

use crate::days::day_of;
use crate::digest::{bank_id_digest, text_digest};
use crate::error::{Error, Result};
use crate::input::ReadStatement;

/// A file with more different categories than this has something else in that column.
const MAX_CATEGORIES: usize = 500;

pub(crate) struct ConvertedRow {
    /// Boxed, so that a long file's rows are not held twice while they move to another list.
    pub transaction: Box<Transaction>,
    /// What the import's record keeps of it.
    pub line: ImportedLine,
    pub labels: FileLabels,
}

/// What the file says about filing a row.
#[derive(Default)]
pub(crate) struct FileLabels {
    /// The user, in a finance app's export. Otherwise the file.
    pub source: Source,
    pub is_transfer: bool,
    pub names_holder: bool,
    /// No line of the file, but a part of one, as a payment's interest is.
    pub is_implied: bool,
    pub merchant_code: Option<u16>,
    /// The account's, where its currency is that of several countries.
    pub country: Option<Region>,
    /// Present when a finance app has filed it as income or as an expense.
    pub is_income: Option<bool>,
    /// The row's category, or one for each of its parts. A name may be empty.
    pub categories: Vec<String>,
    /// Names of categories, each with the group that the file puts it in.
    pub groups: Vec<(String, String)>,
}

impl FileLabels {
    /// For a merchant whose name alone gave no category: that of its code, or of its name in the
    /// account's own country. The payee never depends on the country, which may be learnt later.
    pub fn merchant_category(&self, bank_text: &str) -> Option<Category> {
        let by_code = self.merchant_code.and_then(merchants::category_of_code);
        by_code.or_else(|| merchants::identify(bank_text, self.country?).category)
    }
}

/// The balances that a statement gives, in minor units.
#[derive(Default)]
pub(crate) struct StatedBalances {
    pub opening: Option<i64>,
    pub closing: Option<i64>,
    /// At the end of these days. If there are any, they are recorded in place of `closing`.
    pub dated: Vec<(ledger::Day, i64)>,
}

impl StatedBalances {
    /// Those that count for `account`.
    pub fn for_account(part: &AccountStatement, account: &Account) -> Self {
        let stated = Self::of(part, account.currency);
        let counts = match account.kind {
            // With no rows to bear it out, a debt's balance may be written as owed or as held.
            AccountKind::Card | AccountKind::Loan => stated.opening.is_some(),
            // A balance that runs with the rows is cash, also where the file does not look like a
            // broker's.
            AccountKind::Investment => part.opening_balance.is_none(),
            _ => true,
        };
        if counts { stated } else { Self::default() }
    }

    /// A balance that is no amount in `currency` counts as not given.
    pub fn of(part: &AccountStatement, currency: Currency) -> Self {
        // A broker's balance is only the cash, which says nothing of the account's value.
        if part.kind == Some(statements::AccountKind::Investment) {
            return Self::default();
        }
        let to_minor = |amount: Decimal| {
            let money = Money::new(amount.to_minor(currency.exponent())?, currency);
            Some(money.checked().ok()?.minor)
        };
        let implied_opening = || Some(part.closing_balance? - part.net());
        let opening = part.opening_balance.or_else(implied_opening);
        let dated = part.dated_balances.iter();
        Self {
            opening: opening.and_then(to_minor),
            closing: part.closing_balance.and_then(to_minor),
            dated: dated
                .filter_map(|balance| Some((day_of(balance.date), to_minor(balance.amount)?)))
                .collect(),
        }
    }
}

pub(crate) fn currency_of(part: &AccountStatement) -> Result<Currency> {
    const MAX_CODE_CHARS: usize = 20;
    let code = part.currency.as_deref().unwrap_or_default();
    code.parse().map_err(|_| Error::UnknownCurrency {
        code: clip(code, MAX_CODE_CHARS),
    })
}

/// One for each pair and day. A rate that the ledger cannot hold is left out.
pub(crate) fn rates_of(parts: &[AccountStatement]) -> Vec<Rate> {
    let convert = |stated: &StatedRate| {
        let base = stated.base.parse().ok()?;
        let quote = stated.quote.parse().ok()?;
        let value = stated.value.to_string().parse().ok()?;
        let rate = Rate::new(stated.date, base, quote, value, RateSource::Statement);
        Some((rate.id, rate))
    };
    let stated = parts.iter().flat_map(|part| &part.rates);
    let by_id: BTreeMap<_, _> = stated.filter_map(convert).collect();
    by_id.into_values().collect()
}

/// The bank's number for the part's account, as it is stored.
pub(crate) fn number_of(part: &AccountStatement) -> Option<String> {
    let number = part.number.as_deref()?;
    Some(clean(number, MAX_LABEL_CHARS))
}

pub(crate) fn drop_doubtful_categories(statement: &mut ReadStatement) {
    let mut names = HashSet::new();
    for row in statement.parts.iter().flat_map(|part| &part.rows) {
        names.extend(&row.category);
        names.extend(row.splits.iter().flat_map(|split| &split.category));
    }
    if names.len() <= MAX_CATEGORIES {
        return;
    }
    for row in statement.parts.iter_mut().flat_map(|part| &mut part.rows) {
        row.category = None;
        for split in &mut row.splits {
            split.category = None;
        }
    }
    statement.warnings.push(format!(
        "The file has more than {MAX_CATEGORIES} different categories, so they were not used."
    ));
}

pub(crate) fn convert_rows(
    rows: Vec<statements::Row>,
    account: &Account,
    locale: &str,
) -> Result<Vec<ConvertedRow>> {
    let region = Region::of_currency(account.currency.code());
    let country = region.country_of_account(account.number.as_deref(), locale);
    let mut converted = Vec::with_capacity(rows.len());
    for row in rows {
        let mut row = convert_row(row, account)?;
        row.labels.country = country;
        converted.push(row);
    }
    Ok(converted)
}

fn convert_row(mut row: statements::Row, account: &Account) -> Result<ConvertedRow> {
    let flow = to_money(row.amount, account.currency, row.line)?;
    let mut transaction = Transaction::new(account.id, row.date, flow, kind_by_sign(flow.minor));
    transaction.bank_text = clean(&row.payee, MAX_NOTE_CHARS);
    transaction.note = clean(&row.note, MAX_NOTE_CHARS);
    let bank_id = row.bank_id.as_deref().map(|id| clean(id, MAX_LABEL_CHARS));
    transaction.bank_id = bank_id.filter(|id| !id.is_empty());
    let cardholder = row.cardholder.as_deref();
    transaction.cardholder = cardholder.map(|name| clean(name, MAX_NAME_CHARS));
    transaction.tags = Tags::clipped(&row.tags);
    if row.splits.len() > MAX_SPLIT_PARTS {
        row.splits.clear();
    }
    for split in &row.splits {
        let part = convert_split(split, flow, row.line)?;
        transaction.parts.push(part);
    }
    if let Err(error) = transaction.check() {
        return Err(bad_line(row.line, error.to_string().trim_end_matches('.')));
    }

    let line = ImportedLine {
        transaction_id: transaction.id,
        day: day_of(row.date),
        flow: flow.minor,
        text: text_digest(&row),
        bank_id: transaction.bank_id.as_deref().map(bank_id_digest),
        kind: transaction.kind,
    };
    Ok(ConvertedRow {
        transaction: Box::new(transaction),
        line,
        labels: labels_of(row),
    })
}

fn convert_split(split: &Split, whole: Money, line: u32) -> Result<Part> {
    let flow = to_money(split.amount, whole.currency, line)?.minor;
    // A discount on a receipt lowers spending, and tax on a payslip is spending.
    let is_income = flow > 0 && whole.minor > 0;
    let kind = if split.transfer.is_some() {
        TransactionType::Transfer
    } else if is_income {
        TransactionType::Income
    } else {
        TransactionType::Expense
    };
    Ok(Part {
        id: ledger::new_id(),
        flow,
        kind,
        category_id: None,
        note: clean(&split.note, MAX_NOTE_CHARS),
        tags: Tags::clipped(&split.tags),
    })
}

fn labels_of(row: statements::Row) -> FileLabels {
    let written_code = || code_in(&row.payee).or_else(|| code_in(&row.note));
    let merchant_code = row.merchant_code.or_else(written_code);
    let of_splits = row
        .splits
        .iter()
        .map(|split| (&split.category, &split.category_group));
    let groups = of_splits
        .chain([(&row.category, &row.category_group)])
        .filter_map(|(category, group)| {
            let group = clean(group.as_deref()?, MAX_NAME_CHARS);
            Some((category.clone()?, group))
        })
        .collect();
    let categories = if row.splits.is_empty() {
        Vec::from_iter(row.category)
    } else {
        let category = |split: Split| split.category.unwrap_or_default();
        row.splits.into_iter().map(category).collect()
    };
    FileLabels {
        source: if row.is_filed_by_user {
            Source::User
        } else {
            Source::File
        },
        is_transfer: row.transfer.is_some(),
        names_holder: row.names_holder,
        is_implied: row.is_implied,
        merchant_code,
        country: None,
        is_income: row.is_income,
        categories,
        groups,
    }
}

pub(crate) fn kind_by_sign(flow: i64) -> TransactionType {
    if flow > 0 {
        TransactionType::Income
    } else {
        TransactionType::Expense
    }
}

fn to_money(amount: Decimal, currency: Currency, line: u32) -> Result<Money> {
    let Some(minor) = amount.to_minor(currency.exponent()) else {
        return Err(Error::TooManyDecimals {
            line,
            amount,
            currency,
        });
    };
    Money::new(minor, currency)
        .checked()
        .map_err(|_| bad_line(line, &format!("{amount} is too large an amount")))
}

fn bad_line(line: u32, problem: &str) -> Error {
    let problem = problem.to_owned();
    ReadError::BadLine { line, problem }.into()
}

fn clean(text: &str, max_chars: usize) -> String {
    let text = tidy(text);
    // Few texts are that long, and clipping makes a copy.
    if text.len() > max_chars {
        clip(&text, max_chars)
    } else {
        text
    }
}
