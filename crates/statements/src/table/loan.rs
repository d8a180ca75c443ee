//! A loan's history, in which each payment is partly principal and partly interest and other charges.
//!
//! A line becomes the whole payment, which is a transfer from the bank, and a row for each charge that
//! was taken from it. What is left is the principal, by which the debt falls.

use super::balance::{self, Step};
use super::dated_balances;
use super::grid::Record;
use super::layout::Layout;
use super::profile::Profile;
use super::transactions::Transactions;
use crate::builder::StatementBuilder;
use crate::number::Number;
use crate::skip_reason::SkipReason;
use crate::words::sense::{BALANCE, ESCROW, FEE, INTEREST, PRINCIPAL, Sense};
use crate::{AccountKind, AccountStatement, Decimal, Role, Row, Transfer};

/// The charges that may have a column, each with the payee of its rows.
const CHARGES: [(Sense, &str); 3] = [
    (INTEREST, "Interest"),
    (ESCROW, ESCROW_PAYEE),
    (FEE, "Fees"),
];
const ESCROW_PAYEE: &str = "Escrow";
/// The payees of what a payment's columns leave unexplained, with and without a column of interest.
const OTHER_CHARGES: &str = "Other charges";
const ALL_CHARGES: &str = "Interest and charges";

pub struct Loan {
    /// One for each of the table's transactions.
    payments: Vec<Payment>,
}

#[derive(Default)]
struct Payment {
    principal: Decimal,
    /// Each with the payee of its row. None is zero.
    charges: Vec<(&'static str, Decimal)>,
    owed_after: Option<Decimal>,
    /// The file gives its principal only as a fall from a balance that it does not have.
    lacks_balance_before: bool,
}

impl Loan {
    /// `None` unless the table shows how much of its payments is principal.
    pub fn of(transactions: &Transactions<'_>) -> Option<Self> {
        let payments = by_columns(transactions).or_else(|| by_principal_balance(transactions))?;
        Some(Self { payments })
    }

    /// What each line paid into the loan, before any charge.
    pub fn payments(&self) -> Vec<Decimal> {
        self.payments.iter().map(Payment::total).collect()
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
            let payment = &self.payments[index];
            if payment.lacks_balance_before {
                builder.skip(row.line, SkipReason::PrincipalUnknown);
                builder.warn(format!(
                    "The file does not show how much of the payment on line {} was principal, so \
                     it was left out. Your bank's row for it counts as spending.",
                    row.line
                ));
                continue;
            }
            if payment.leaves_loan_unchanged() {
                builder.skip(row.line, SkipReason::LeavesLoanUnchanged);
                continue;
            }
            steps.push(Step {
                day: Some(row.date),
                amount: payment.principal,
                balance: payment.owed_after.map(|owed| -owed),
            });
            let charges = payment.charge_rows(&row);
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
        if !fit.is_inverted {
            let runs = dated_balances::trusted_runs(&fit, &steps);
            let first_opening = runs.first().map(|run| run.opening);
            statement.opening_balance = statement.opening_balance.or(first_opening);
            statement.dated_balances = dated_balances::of(&runs, &fit, &steps);
        }
    }
}

impl Payment {
    fn total(&self) -> Decimal {
        self.principal + self.charges.iter().map(|&(_, amount)| amount).sum()
    }

    /// Charges to `payee` what the line's `stated` amount has beyond its known parts.
    fn charge_rest(&mut self, stated: Decimal, payee: &'static str) {
        let rest = stated - self.total();
        if self.total().is_positive() && rest.is_positive() {
            self.charges.push((payee, rest));
        }
    }

    /// Such as a tax bill paid out of escrow, which was spending when it was paid in.
    fn leaves_loan_unchanged(&self) -> bool {
        let mut charges = self.charges.iter();
        self.principal.is_zero()
            && charges.all(|&(payee, amount)| payee == ESCROW_PAYEE && amount.is_negative())
    }

    fn charge_rows(&self, payment: &Row) -> Vec<Row> {
        let to_row = |&(payee, amount): &(&str, Decimal)| Row {
            line: payment.line,
            date: payment.date,
            amount: -amount,
            payee: payee.to_owned(),
            // A charge that is paid back lowers spending.
            is_income: Some(false),
            is_implied: true,
            ..Row::default()
        };
        self.charges.iter().map(to_row).collect()
    }
}

/// Columns for principal and interest must break most rows down. Someone's own sheet of a checking
/// account may have them for a few.
fn by_columns(transactions: &Transactions<'_>) -> Option<Vec<Payment>> {
    let layout = transactions.layout;
    let principal = amount_column(layout, PRINCIPAL)?;
    let interest = amount_column(layout, INTEREST).filter(|column| column.nonzero > 0)?;
    let charges = CHARGES.map(|(sense, payee)| Some((payee, amount_column(layout, sense)?)));
    let plain_balance = layout.profile(Role::Balance);
    let balance =
        principal_balance_column(layout).or(plain_balance.filter(|it| !it.header.any(ESCROW)));

    let records = || transactions.rows.iter().map(|row| row.record);
    let is_most = |count: usize| count * 2 > transactions.rows.len();
    let principals = records().filter_map(|record| value(transactions, record, principal));
    let is_negated = is_most(principals.filter(|it| it.is_negative()).count());
    // Some lenders put a minus on the principal alone, by which the debt falls.
    let signs_differ = |record: &Record<'_>| {
        let [principal, interest] = [principal, interest]
            .map(|column| value(transactions, *record, column).unwrap_or_default());
        principal.is_negative() && interest.is_positive()
    };
    let has_plain_charges = is_most(records().filter(signs_differ).count());
    let are_charges_negated = is_negated && !has_plain_charges;

    let payment = |record| {
        let written = |column| value(transactions, record, column).unwrap_or_default();
        let columns = charges.into_iter().flatten();
        let charges =
            columns.map(|(payee, column)| (payee, written(column).negated_if(are_charges_negated)));
        let owed = balance.and_then(|column| value(transactions, record, column));
        let mut payment = Payment {
            principal: written(principal).negated_if(is_negated),
            charges: charges.filter(|(_, amount)| !amount.is_zero()).collect(),
            owed_after: owed.map(Decimal::abs),
            lacks_balance_before: false,
        };
        payment.charge_rest(stated_size(transactions, record), OTHER_CHARGES);
        payment
    };
    let payments: Vec<Payment> = records().map(payment).collect();
    let is_broken_down = |it: &&Payment| !it.principal.is_zero() || !it.charges.is_empty();
    is_most(payments.iter().filter(is_broken_down).count()).then_some(payments)
}

/// A payment's principal is what the principal balance fell by, and the rest is charges. Where it
/// mostly falls by the whole amount, the file has rows of its own for the interest.
fn by_principal_balance(transactions: &Transactions<'_>) -> Option<Vec<Payment>> {
    let column = principal_balance_column(transactions.layout)?;
    let rows = transactions.rows;
    let day = |index: usize| rows[index].date.written.read(transactions.order);
    let is_newest_first = day(0) > day(rows.len() - 1);
    let mut oldest_first: Vec<Record<'_>> = rows.iter().map(|row| row.record).collect();
    if is_newest_first {
        oldest_first.reverse();
    }

    let mut owed_before = transactions.first_opening.map(Decimal::abs);
    let mut payments = Vec::new();
    for record in oldest_first {
        let owed = value(transactions, record, column)?.abs();
        let stated = stated_size(transactions, record);
        let mut payment = Payment {
            owed_after: Some(owed),
            ..Payment::default()
        };
        if let Some(before) = owed_before {
            payment.principal = before - owed;
        } else if owed == stated {
            // The loan was paid out.
            payment.principal = -stated;
        } else {
            payment.lacks_balance_before = true;
        }
        if (payment.principal.abs() - stated).is_positive() {
            // Rows are missing, or the table holds several loans.
            return None;
        }
        payment.charge_rest(stated, ALL_CHARGES);
        payments.push(payment);
        owed_before = Some(owed);
    }
    if is_newest_first {
        payments.reverse();
    }
    let repayments = payments.iter().filter(|it| it.principal.is_positive());
    let with_charges = repayments.clone().filter(|it| !it.charges.is_empty());
    (with_charges.count() * 2 > repayments.count()).then_some(payments)
}

fn value(transactions: &Transactions<'_>, record: Record<'_>, column: &Profile) -> Option<Decimal> {
    Some(Number::parse(record.cell(column.index))?.value(transactions.mark))
}

/// The line's own amount, without its sign.
fn stated_size(transactions: &Transactions<'_>, record: Record<'_>) -> Decimal {
    let cells = transactions.layout.amount_cells(record);
    let numbers = cells.filter_map(Number::parse);
    numbers.map(|it| it.value(transactions.mark).abs()).sum()
}

fn amount_column<'a>(layout: &Layout<'a>, sense: Sense) -> Option<&'a Profile> {
    let mut columns = layout.profiles.iter();
    columns.find(|column| column.holds_part_of_payment(sense))
}

fn principal_balance_column<'a>(layout: &Layout<'a>) -> Option<&'a Profile> {
    let mut columns = layout.profiles.iter();
    columns.find(|column| column.header.all(PRINCIPAL | BALANCE))
}
