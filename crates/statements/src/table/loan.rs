//! A loan's history, whose columns break each payment down into principal, interest and escrow.
//!
//! A line becomes the whole payment, which is a transfer from the bank, and a row for each charge that
//! was taken from it. What is left is the principal, by which the debt falls.

use super::balance::{self, Step};
use super::grid::Record;
use super::layout::Layout;
use super::profile::Profile;
use super::rows::TableRow;
use super::transactions::Transactions;
use crate::builder::StatementBuilder;
use crate::number::Number;
use crate::skip_reason::SkipReason;
use crate::words::sense::{BALANCE, ESCROW, FEE, INTEREST, PRINCIPAL, Sense};
use crate::{AccountKind, AccountStatement, Decimal, Role, Row, Transfer};

/// The charges that have a column, each with the payee of its rows.
const CHARGES: [(Sense, &str); 3] = [(INTEREST, "Interest"), (ESCROW, "Escrow"), (FEE, "Fees")];
/// The payee of what a payment's columns leave unexplained.
const OTHER_CHARGES: &str = "Other charges";

pub struct Loan<'a> {
    transactions: &'a Transactions<'a>,
    principal: usize,
    charges: Vec<Charge>,
    balance: Option<usize>,
    /// Payments are written as negative amounts.
    is_negated: bool,
}

struct Charge {
    column: usize,
    sense: Sense,
    payee: &'static str,
}

impl<'a> Loan<'a> {
    /// `None` unless the table has columns for principal and interest, and breaks most rows down.
    /// Someone's own sheet of a checking account may have those columns for a few.
    pub fn of(transactions: &'a Transactions<'a>) -> Option<Self> {
        let layout = transactions.layout;
        let principal = amount_column(layout, PRINCIPAL)?;
        let interest = amount_column(layout, INTEREST)?;
        let charges = CHARGES.into_iter().filter_map(|(sense, payee)| {
            let column = amount_column(layout, sense)?;
            Some(Charge {
                column,
                sense,
                payee,
            })
        });
        let mut loan = Self {
            transactions,
            principal,
            charges: charges.collect(),
            balance: balance_column(layout),
            is_negated: false,
        };
        let is_broken_down = |row: &&TableRow<'_>| {
            let mut columns = loan.charges.iter().map(|it| it.column).chain([principal]);
            columns.any(|column| !loan.value(row.record, column).is_zero())
        };
        let rows = transactions.rows.iter();
        let broken_down = rows.clone().filter(is_broken_down).count();
        if layout.profiles[interest].nonzero == 0 || broken_down * 2 <= transactions.rows.len() {
            return None;
        }
        let negatives = rows.filter(|row| loan.value(row.record, principal).is_negative());
        loan.is_negated = negatives.count() * 2 > transactions.rows.len();
        Some(loan)
    }

    /// What each line paid into the loan, before any charge.
    pub fn payments(&self) -> Vec<Decimal> {
        let rows = self.transactions.rows.iter();
        rows.map(|row| self.payment(row.record)).collect()
    }

    /// Adds the charges to a statement that has the payments, and gives it its balances. `indexes` are
    /// those of its rows among the table's transactions.
    pub fn break_down(
        &self,
        statement: &mut AccountStatement,
        indexes: &[usize],
        builder: &mut StatementBuilder<'_>,
    ) {
        let mut steps = Vec::new();
        for (mut row, &index) in std::mem::take(&mut statement.rows).into_iter().zip(indexes) {
            let record = self.transactions.rows[index].record;
            if self.leaves_loan_unchanged(record) {
                builder.skip(row.line, SkipReason::LeavesLoanUnchanged);
                continue;
            }
            steps.push(Step {
                day: Some(row.date),
                amount: self.value(record, self.principal),
                balance: self.owed(record).map(|owed| -owed),
            });
            let charges = self.charge_rows(&row, record);
            row.transfer = Some(Transfer::default());
            statement.rows.push(row);
            statement.rows.extend(charges);
        }

        statement.kind = Some(AccountKind::Loan);
        let fit = balance::best_fit(&steps);
        if fit.first_break.is_some() || fit.is_inverted {
            builder.warn(
                "The loan's balance does not fall by the principal paid. The file may be missing rows.",
            );
        } else {
            statement.opening_balance = fit.opening;
            statement.closing_balance = fit.opening.map(|opening| opening + statement.net());
        }
    }

    /// Such as a tax bill paid out of escrow, which was spending when it was paid in.
    fn leaves_loan_unchanged(&self, record: Record<'_>) -> bool {
        let is_unpaid = |charge: &Charge| {
            let value = self.value(record, charge.column);
            value.is_zero() || (charge.sense == ESCROW && value.is_negative())
        };
        self.value(record, self.principal).is_zero() && self.charges.iter().all(is_unpaid)
    }

    fn payment(&self, record: Record<'_>) -> Decimal {
        let charges = self.charges.iter();
        let charged: Decimal = charges.map(|it| self.value(record, it.column)).sum();
        let explained = self.value(record, self.principal) + charged;
        let stated = self.transactions.layout.amount_cells(record);
        let stated = stated.filter_map(Number::parse);
        let stated: Decimal = stated
            .map(|it| it.value(self.transactions.mark).abs())
            .sum();
        let has_other_charges = explained.is_positive() && (stated - explained).is_positive();
        if has_other_charges { stated } else { explained }
    }

    fn charge_rows(&self, payment: &Row, record: Record<'_>) -> Vec<Row> {
        let mut charges: Vec<(&str, Decimal)> = self
            .charges
            .iter()
            .map(|charge| (charge.payee, self.value(record, charge.column)))
            .collect();
        let charged: Decimal = charges.iter().map(|&(_, amount)| amount).sum();
        let unexplained = self.payment(record) - self.value(record, self.principal) - charged;
        charges.push((OTHER_CHARGES, unexplained));
        charges.retain(|(_, amount)| !amount.is_zero());

        let to_row = |(payee, amount): (&str, Decimal)| Row {
            line: payment.line,
            date: payment.date,
            amount: -amount,
            payee: payee.to_owned(),
            // A charge that is paid back lowers spending.
            is_income: Some(false),
            is_implied: true,
            ..Row::default()
        };
        charges.into_iter().map(to_row).collect()
    }

    /// With what is paid in positive. An empty cell is zero.
    fn value(&self, record: Record<'_>, column: usize) -> Decimal {
        Number::parse(record.cell(column)).map_or(Decimal::ZERO, |number| {
            let value = number.value(self.transactions.mark);
            value.negated_if(self.is_negated)
        })
    }

    fn owed(&self, record: Record<'_>) -> Option<Decimal> {
        let number = Number::parse(record.cell(self.balance?))?;
        Some(number.value(self.transactions.mark).abs())
    }
}

fn amount_column(layout: &Layout<'_>, sense: Sense) -> Option<usize> {
    let fits = |column: &&Profile| {
        column.header.any(sense) && !column.header.any(BALANCE) && column.numbers > 0
    };
    Some(layout.profiles.iter().find(fits)?.index)
}

fn balance_column(layout: &Layout<'_>) -> Option<usize> {
    let mut columns = layout.profiles.iter();
    let of_principal = columns.find(|column| column.header.all(PRINCIPAL | BALANCE));
    let plain = layout.profile(Role::Balance);
    let column = of_principal.or(plain.filter(|column| !column.header.any(ESCROW)))?;
    Some(column.index)
}
