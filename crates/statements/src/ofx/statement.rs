//! One statement of an OFX file: its account, its signs and its balance.

use jiff::civil::Date;

use super::aggregate::{Aggregate, has_six_digits, parse_date};
use super::foreign::{self, TaggedRow};
use super::signs::Signs;
use super::transaction::{self, OfxTransaction};
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::date::require_order;
use crate::decimal_mark::MarkEvidence;
use crate::number::{Mark, Number};
use crate::{AccountKind, AccountStatement, DateOrder, Decimal, Options, ReadError};

pub const LAYOUT: &str = "ofx";

#[derive(Default)]
pub struct OfxStatement {
    /// The fields outside any transaction.
    pub details: Aggregate,
    pub transactions: Vec<Aggregate>,
}

impl OfxStatement {
    pub fn new(details: Aggregate) -> Self {
        Self {
            details,
            transactions: Vec::new(),
        }
    }

    pub fn add_to(
        self,
        builder: &mut StatementBuilder<'_>,
        options: &Options,
    ) -> Result<(), ReadError> {
        let booked = transaction::booked(&self.transactions, builder)?;
        let home = self.details.get("CURDEF").and_then(Currency::named);
        let mark = decimal_mark(&booked, home);
        let dates = booked.iter().map(|transaction| transaction.date);
        let told_order = options
            .date_order
            .or_else(|| order_of_six_digit_dates(&booked));
        let order = require_order(dates, told_order, LAYOUT)?;
        let signs = Signs::of(&booked);
        if signs != Signs::Usual {
            builder.warn(
                "The file's signs disagree with its types, so each row's type was used for its direction.",
            );
        }

        let mut account = AccountStatement {
            number: self.details.get("ACCTID").map(str::to_owned),
            kind: self.account_kind(),
            currency: home.map(String::from),
            ..AccountStatement::default()
        };
        let mut tagged = Vec::new();
        for transaction in &booked {
            let written = transaction.amount.likely_value(mark);
            let amount = signs.settle(transaction, written, account.kind);
            let row = transaction.row(order, amount);
            match transaction.currency() {
                Some(currency) if Some(currency) != home => {
                    let rate = transaction.rate();
                    tagged.push(TaggedRow {
                        row,
                        currency,
                        rate,
                    });
                }
                _ => builder.push_unless_balance(&mut account, row),
            }
        }

        let rows = account
            .rows
            .iter()
            .chain(tagged.iter().map(|tagged| &tagged.row));
        let last_day = rows.map(|row| row.date).max();
        let closing = self.closing_balance(last_day, order, mark);
        let foreign = foreign::convert(tagged, &mut account, closing, builder);
        if let Some(closing) = closing {
            account.closing_balance = Some(closing);
            account.opening_balance = account.opening_balance.or(Some(closing - account.net()));
        }
        builder.add_with_foreign(account, foreign);
        Ok(())
    }

    fn account_kind(&self) -> Option<AccountKind> {
        let account_type = self.details.get("ACCTTYPE").unwrap_or_default();
        let account_type = account_type.to_ascii_uppercase();
        match (self.details.name.as_str(), account_type.as_str()) {
            ("CCSTMTRS", _) | (_, "CREDITLINE" | "CREDITCARD") => Some(AccountKind::Card),
            ("LOANSTMTRS", _) => Some(AccountKind::Loan),
            ("INVSTMTRS", _) => Some(AccountKind::Investment),
            (_, "CHECKING") => Some(AccountKind::Checking),
            (_, "SAVINGS" | "MONEYMRKT" | "CD") => Some(AccountKind::Savings),
            _ => None,
        }
    }

    /// The stated balance, if it is dated at the end of the rows. It is often that of the day of
    /// the download, which says nothing of an earlier period.
    fn closing_balance(
        &self,
        last_day: Option<Date>,
        order: DateOrder,
        mark: Option<Mark>,
    ) -> Option<Decimal> {
        let day = |value| day(value, order);
        let as_of = self.details.get_in("LEDGERBAL", "DTASOF").and_then(day)?;
        let period_end = self.details.get("DTEND").and_then(day);
        let day_after_period = period_end.and_then(|end| end.tomorrow().ok());
        let is_too_early = last_day.is_some_and(|last| last > as_of);
        let is_too_late = day_after_period.is_some_and(|limit| as_of > limit);
        if is_too_early || is_too_late {
            return None;
        }
        let balance = Number::parse(self.details.get_in("LEDGERBAL", "BALAMT")?)?;
        Some(balance.likely_value(mark))
    }
}

/// Only six digits are taken to be in the order of the rows' dates.
fn day(value: &str, order: DateOrder) -> Option<Date> {
    let written = parse_date(value)?;
    if has_six_digits(value) {
        written.read(order)
    } else {
        written.only_reading()
    }
}

/// OFX should not group thousands, so this is `None` unless the amounts show which mark is decimal.
fn decimal_mark(booked: &[OfxTransaction<'_>], home: Option<Currency>) -> Option<Mark> {
    let mut evidence = MarkEvidence::default();
    for transaction in booked {
        evidence.add(&transaction.amount, transaction.fields.line);
    }
    if evidence.proven().is_none() && home.is_some_and(Currency::has_no_decimals) {
        return booked
            .iter()
            .find_map(|transaction| transaction.amount.mark_if_whole());
    }
    evidence.proven()
}

/// Six digits are read year first, as the standard's eight are, unless that scatters the rows.
fn order_of_six_digit_dates(booked: &[OfxTransaction<'_>]) -> Option<DateOrder> {
    let dates = booked.iter().map(|transaction| transaction.date);
    if !dates.clone().all(|date| has_six_digits(date.text)) {
        return None;
    }
    let days_spanned = |order| {
        let days: Option<Vec<Date>> = dates.clone().map(|date| date.written.read(order)).collect();
        let days = days?;
        Some((*days.iter().max()? - *days.iter().min()?).get_days())
    };
    let year_first = days_spanned(DateOrder::Ymd)?;
    let mut other_spans = [DateOrder::Dmy, DateOrder::Mdy]
        .into_iter()
        .filter_map(days_spanned);
    other_spans
        .all(|span| year_first <= span)
        .then_some(DateOrder::Ymd)
}
