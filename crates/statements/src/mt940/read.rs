//! Goes through the fields of an MT940 file, one statement at a time.

use super::fields::{FieldKind, fields, has_tag};
use super::narrative;
use super::values::{Balance, Transaction};
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::skip_reason::SkipReason;
use crate::text::non_empty;
use crate::{AccountStatement, Format, Options, ReadError, Statement};

const LAYOUT: &str = "mt940";

pub fn is_mt940(head: &str) -> bool {
    let has_reference_or_account = has_tag(head, &["20", "25"]);
    has_reference_or_account && has_tag(head, &["60F", "60M", "61"])
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut builder = StatementBuilder::new(options);
    let mut account = AccountStatement::default();
    // A narrative that follows anything else is about the whole statement.
    let mut follows_row = false;
    for field in fields(text) {
        match field.kind {
            FieldKind::Account => {
                builder.add(account);
                account = AccountStatement {
                    number: non_empty(field.value()),
                    currency: currency_after_number(field.value()).map(String::from),
                    ..AccountStatement::default()
                };
            }
            FieldKind::FloorLimit => {
                let currency = field.value().get(..3).and_then(Currency::named);
                account.currency = currency.map(String::from);
            }
            FieldKind::OpeningBalance => {
                let number = account.number.clone();
                builder.add(account);
                let opening = Balance::parse(field.value());
                account = AccountStatement {
                    number,
                    currency: opening.currency,
                    opening_balance: opening.amount,
                    ..AccountStatement::default()
                };
            }
            FieldKind::ClosingBalance => {
                let closing = Balance::parse(field.value());
                account.currency = account.currency.or(closing.currency);
                account.closing_balance = closing.amount;
            }
            FieldKind::Transaction => {
                builder.count_row()?;
                let transaction = Transaction::read(&field)?;
                follows_row = transaction.is_booked;
                if transaction.is_booked {
                    account.rows.push(transaction.row);
                } else {
                    builder.skip(field.line, SkipReason::Pending);
                }
            }
            FieldKind::Narrative => {
                if follows_row && let Some(row) = account.rows.last_mut() {
                    narrative::describe(row, &field.lines);
                }
            }
            FieldKind::BankExtension | FieldKind::Other => {}
        }
        if !field.kind.is_part_of_row() {
            follows_row = false;
        }
    }
    if account.opening_balance.is_some() && account.closing_balance.is_none() {
        builder.warn("The last statement has no closing balance, so the file may be cut short.");
    }
    builder.add(account);

    let mut statement = builder.finish(Format::Mt940, LAYOUT.to_owned(), None)?;
    use_notes_for_missing_payees(&mut statement);
    Ok(statement)
}

/// A report with no balances may name its currency only after the account number.
fn currency_after_number(account: &str) -> Option<Currency> {
    let letters = account.rsplit(|c: char| !c.is_ascii_uppercase()).next()?;
    if letters.len() == 3 {
        Currency::named(letters)
    } else {
        None
    }
}

fn use_notes_for_missing_payees(statement: &mut Statement) {
    for account in &mut statement.accounts {
        for row in account.rows.iter_mut().filter(|row| row.payee.is_empty()) {
            row.payee = std::mem::take(&mut row.note);
        }
    }
}
