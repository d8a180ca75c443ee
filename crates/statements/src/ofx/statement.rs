//! One statement of an OFX file: its account, its signs and its balance.

use jiff::civil::Date;

use super::aggregate::{Aggregate, parse_date};
use super::transaction::{self, OfxTransaction};
use crate::builder::{ForeignRow, StatementBuilder};
use crate::currency::Currency;
use crate::date::require_order;
use crate::decimal_mark::MarkEvidence;
use crate::number::{Mark, Number};
use crate::{AccountKind, AccountStatement, Decimal, Options, ReadError};

pub const LAYOUT: &str = "ofx";

const OUTGOING_TYPES: [&str; 10] = [
    "DEBIT",
    "CHECK",
    "PAYMENT",
    "POS",
    "ATM",
    "FEE",
    "SRVCHG",
    "CASH",
    "DIRECTDEBIT",
    "REPEATPMT",
];
/// `PAYMENT` is in both lists, because it is money in on a card.
const INCOMING_TYPES: [&str; 4] = ["CREDIT", "DEP", "DIRECTDEP", "PAYMENT"];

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
        let order = require_order(dates, options.date_order, LAYOUT)?;
        let signs_are_wrong = signs_are_wrong(&booked);
        if signs_are_wrong {
            builder.warn(
                "The file's debits are positive, so each row's type was used for its direction.",
            );
        }

        let mut account = AccountStatement {
            number: self.details.get("ACCTID").map(str::to_owned),
            kind: self.account_kind(),
            currency: home.map(String::from),
            ..AccountStatement::default()
        };
        let mut foreign = Vec::new();
        for transaction in &booked {
            let mut amount = transaction.amount.likely_value(mark);
            if signs_are_wrong {
                amount = signed_by_type(transaction, amount, account.kind);
            }
            let row = transaction.row(order, amount);
            match transaction.currency() {
                Some(currency) if Some(currency) != home => {
                    foreign.push(ForeignRow { currency, row });
                }
                _ => builder.push_unless_balance(&mut account, row),
            }
        }

        if let Some(closing) = self.closing_balance(&account, mark) {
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
    fn closing_balance(&self, account: &AccountStatement, mark: Option<Mark>) -> Option<Decimal> {
        let as_of = self.details.get_in("LEDGERBAL", "DTASOF").and_then(day)?;
        let period_end = self.details.get("DTEND").and_then(day);
        let day_after_period = period_end.and_then(|end| end.tomorrow().ok());
        let is_too_early = account.rows.iter().any(|row| row.date > as_of);
        let is_too_late = day_after_period.is_some_and(|limit| as_of > limit);
        if is_too_early || is_too_late {
            return None;
        }
        let balance = Number::parse(self.details.get_in("LEDGERBAL", "BALAMT")?)?;
        Some(balance.likely_value(mark))
    }
}

fn day(value: &str) -> Option<Date> {
    parse_date(value)?.only_reading()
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

/// The sign should say it all, but some banks leave it off or turn it round.
fn signs_are_wrong(booked: &[OfxTransaction<'_>]) -> bool {
    let count_positive = |types: &[&str]| {
        booked
            .iter()
            .filter(|transaction| transaction.amount.face_value.is_positive())
            .filter(|transaction| transaction.fields.is_type(types))
            .count()
    };
    // One positive purchase may be a refund.
    let spending_is_positive =
        count_positive(&["DEBIT"]) > 0 || count_positive(&["POS", "DIRECTDEBIT"]) > 1;
    let only_income_is_negative = booked
        .iter()
        .filter(|transaction| transaction.amount.face_value.is_negative())
        .all(|transaction| transaction.fields.is_type(&INCOMING_TYPES));
    spending_is_positive && only_income_is_negative
}

fn signed_by_type(
    transaction: &OfxTransaction<'_>,
    written: Decimal,
    account_kind: Option<AccountKind>,
) -> Decimal {
    let is_repayment = transaction.fields.is_type(&["PAYMENT"])
        && (written.is_negative() || account_kind == Some(AccountKind::Card));
    let is_money_out = transaction.fields.is_type(&OUTGOING_TYPES) && !is_repayment;
    written.abs().negated_if(is_money_out)
}
