//! An opening balance that is listed like a transaction, with a date and an amount. It may be
//! anywhere in the file, so its account is the one that it names.

use std::collections::HashSet;

use jiff::civil::Date;

use crate::currency::Currency;
use crate::direction::Direction;
use crate::table::codes::code_sense;
use crate::table::rows::DatedOpening;
use crate::table::transactions::Transactions;
use crate::text::tidy;
use crate::{AccountStatement, Decimal, Role, Row, Transfer};

/// Far more than the accounts that one import may have.
const MAX_BALANCES: usize = 500;
const PAYEE_OF_LONE_BALANCE: &str = "Starting balance";

/// Gives the accounts that have no running balance their starting balances.
pub fn apply(transactions: &Transactions<'_>, statements: &mut Vec<AccountStatement>) {
    let mut stated: Vec<StartingBalance<'_>> = transactions
        .dated_openings
        .iter()
        .filter_map(|opening| StartingBalance::read(transactions, opening))
        .collect();
    // A bank may state one for each month, and then the earliest stands.
    stated.sort_by_key(|balance| balance.date);
    let mut seen = HashSet::new();
    stated.retain(|balance| seen.insert((balance.account, balance.currency)));
    stated.truncate(MAX_BALANCES);

    let has_one_account = statements.len() == 1;
    for balance in stated {
        let names_account = !balance.account.is_empty();
        let own = statements.iter_mut().find(|statement| {
            if names_account {
                balance.is_of(statement)
            } else {
                has_one_account
            }
        });
        if let Some(statement) = own {
            let precedes_rows = statement.rows.iter().all(|row| balance.date <= row.date);
            // An app has one for each account, which counts even if rows were entered before it.
            let is_from_app = names_account && statement.name.is_some();
            if (precedes_rows || is_from_app) && statement.closing_balance.is_none() {
                statement.opening_balance = Some(balance.amount);
            }
        } else if names_account && !balance.amount.is_zero() {
            let lone = balance.as_account(transactions, statements);
            statements.extend(lone);
        }
    }
}

struct StartingBalance<'a> {
    line: u32,
    date: Date,
    amount: Decimal,
    account: &'a str,
    currency: Option<Currency>,
}

impl<'a> StartingBalance<'a> {
    fn read(transactions: &Transactions<'a>, opening: &DatedOpening<'a>) -> Option<Self> {
        let layout = transactions.layout;
        let record = opening.record;
        let value = |role| {
            let number = layout.number(record, role)?;
            Some(layout.in_units(role, number.value(transactions.mark)))
        };
        let amount = if let Some(number) = layout.number(record, Role::Amount) {
            let coded = code_sense(layout.cell(record, Role::Direction)).direction();
            let is_owed = number.direction.or(coded) == Some(Direction::Out);
            let written = value(Role::Amount)?;
            written.negated_if(is_owed && written.is_positive())
        } else {
            let held = value(Role::MoneyIn);
            let owed = value(Role::MoneyOut);
            held.or(owed)?;
            held.unwrap_or_default() - owed.unwrap_or_default().abs()
        };
        Some(Self {
            line: record.line,
            date: opening.date.read(transactions.order)?,
            amount,
            account: layout.cell(record, Role::Account),
            currency: Currency::named(layout.cell(record, Role::Currency)),
        })
    }

    fn is_of(&self, statement: &AccountStatement) -> bool {
        let label = statement.name.as_ref().or(statement.number.as_ref());
        let is_same_currency = self
            .currency
            .is_none_or(|currency| statement.currency.as_deref() == Some(currency.code()));
        label == Some(&tidy(self.account)) && is_same_currency
    }

    /// An account needs a row. One that has only a balance gets it as a row that is neither
    /// spending nor income.
    fn as_account(
        &self,
        transactions: &Transactions<'_>,
        others: &[AccountStatement],
    ) -> Option<AccountStatement> {
        let holds_names = transactions
            .layout
            .profile(Role::Account)?
            .is_mostly_words();
        if !holds_names {
            return None;
        }
        let usual_currency = || others.first()?.currency.clone();
        Some(AccountStatement {
            name: Some(tidy(self.account)),
            currency: self.currency.map(String::from).or_else(usual_currency),
            rows: vec![Row {
                line: self.line,
                date: self.date,
                amount: self.amount,
                payee: PAYEE_OF_LONE_BALANCE.to_owned(),
                transfer: Some(Transfer::default()),
                ..Row::default()
            }],
            ..AccountStatement::default()
        })
    }
}
