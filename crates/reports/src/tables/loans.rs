//! The `loans` table.

use ledger::LAST_DATE;

use super::cells::{amount, missing_currency, text};
use super::column::{ACCOUNT_MONEY, Column, MISSING_CURRENCY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::insights::Total;
use crate::source::Source;
use crate::unit::Unit;

pub(super) const LOANS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "loans",
        singular: "loan",
        stored: "stored_loans",
        columns: &[
            Column::name("account").means("each loan that has a payment"),
            Column::word("currency"),
            Column::text("since"),
            Column::total("principal_paid", ACCOUNT_MONEY),
            Column::total("interest_paid", ACCOUNT_MONEY),
            Column::total("charges_paid", ACCOUNT_MONEY)
                .means("escrow, fees, and interest not given apart"),
            Column::total("last_payment", ACCOUNT_MONEY),
            Column::total("last_charges", ACCOUNT_MONEY).means("part of last_payment"),
            Column::real("apr", Unit::Percentage).means("implied by the latest interest"),
            Column::rate_missing("principal_paid"),
            MISSING_CURRENCY,
        ],
    },
    rows: loans,
};

fn loans(source: &Source) -> Rows {
    let balances = source.balances()?;
    let mut rows = Vec::new();
    for account in &source.catalog.accounts {
        let Some(loan) = source.loan_payments(&balances, account, LAST_DATE)? else {
            continue;
        };
        rows.push(vec![
            text(&account.name),
            text(account.currency),
            text(loan.since),
            amount(&loan.principal),
            amount(&loan.interest),
            amount(&loan.charges),
            amount(&(Total::zero(account.currency) + loan.last_payment)),
            amount(&loan.last_charges),
            loan.yearly_rate.into(),
            missing_currency(&[&loan.principal]),
        ]);
    }
    Ok(rows)
}
