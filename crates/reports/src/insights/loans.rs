//! What has been paid on each loan, by the loan's own rows.

use std::collections::BTreeMap;

use jiff::civil::Date;
use ledger::text::fold;
use ledger::{Account, AccountKind, Money, TransactionType, add_days, days_between};

use super::balances::Balances;
use super::total::Total;
use crate::source::{Source, minor_at, parsed_at, text_at};

const ROWS: &str = "SELECT date, original_flow_minor, original_currency, type, \
    payee || ' ' || bank_text || ' ' || note || ' ' || category \
    FROM entries WHERE account_id = ? AND date <= ? ORDER BY date";
/// Looked for inside words, as in "Sollzinsen".
const INTEREST_WORDS: [&str; 9] = [
    "interes",
    "interés",
    "intérêt",
    "zins",
    "juros",
    "rente",
    "ränta",
    "odsetki",
    "利息",
];
/// An import's row for all of a payment that was not principal, which may hold escrow.
const INTEREST_WITH_CHARGES: &str = "interest and charges";
/// Between two charges of interest that is added monthly.
const MONTH_DAYS: std::ops::RangeInclusive<i64> = 25..=35;

/// In the loan's currency. Amounts are positive.
#[derive(Clone, Debug)]
pub struct LoanPayments {
    /// The day of its first payment in the ledger.
    pub since: Date,
    /// The payments, less interest and charges.
    pub principal: Total,
    pub interest: Total,
    /// Escrow and fees, and interest that the lender does not give apart from them.
    pub charges: Total,
    pub last_payment: Money,
    /// The charges since the payment before the last.
    pub last_charges: Total,
    /// The latest month's interest over what was owed, as a percentage a year.
    pub yearly_rate: Option<f64>,
}

/// A loan's rows, with what was borrowed left out.
#[derive(Default)]
struct LoanRows {
    payments: Vec<(Date, Money)>,
    interest: Vec<(Date, Money)>,
    charges: Vec<(Date, Money)>,
}

impl Source<'_> {
    /// None unless it is a loan with a payment by `last_day`.
    pub(crate) fn loan_payments(
        &self,
        balances: &Balances,
        account: &Account,
        last_day: Date,
    ) -> rusqlite::Result<Option<LoanPayments>> {
        if account.kind != AccountKind::Loan {
            return Ok(None);
        }
        let rows = self.loan_rows(account, last_day)?;
        let (Some(&(since, _)), Some(&(last_paid_on, last_payment))) =
            (rows.payments.first(), rows.payments.last())
        else {
            return Ok(None);
        };
        let sum = |rows: &[(Date, Money)]| {
            Total::sum(
                account.currency,
                rows.iter().map(|(_, amount)| Total::from(*amount)),
            )
        };
        let mut payment_days = rows.payments.iter().map(|(date, _)| *date);
        let paid_before = payment_days.rfind(|date| *date < last_paid_on);
        let earlier_charges = rows
            .charges
            .partition_point(|(date, _)| Some(*date) <= paid_before);
        let interest = sum(&rows.interest);
        let charges = sum(&rows.charges);
        Ok(Some(LoanPayments {
            since,
            principal: sum(&rows.payments) - &interest - &charges,
            interest,
            charges,
            last_payment,
            last_charges: sum(&rows.charges[earlier_charges..]),
            yearly_rate: yearly_rate(&rows.interest, balances, account)
                .filter(|_| self.is_balance_known(account)),
        }))
    }

    fn loan_rows(&self, account: &Account, last_day: Date) -> rusqlite::Result<LoanRows> {
        let mut loan = LoanRows::default();
        let mut statement = self.connection.prepare(ROWS)?;
        let mut rows = statement.query((account.id.0, last_day.to_string()))?;
        while let Some(row) = rows.next()? {
            let date = parsed_at(row, 0)?;
            let flow = Money::new(minor_at(row, 1)?, parsed_at(row, 2)?);
            let flow = self.booked(flow, account, date);
            let kind: TransactionType = parsed_at(row, 3)?;
            let text = fold(text_at(row, 4)?);
            if kind != TransactionType::Expense {
                if flow.minor > 0 {
                    loan.payments.push((date, flow));
                }
            } else if is_only_interest(&text) {
                loan.interest.push((date, -flow));
            } else {
                loan.charges.push((date, -flow));
            }
        }
        Ok(loan)
    }
}

fn is_only_interest(text: &str) -> bool {
    INTEREST_WORDS.iter().any(|word| text.contains(word)) && !text.contains(INTEREST_WITH_CHARGES)
}

fn yearly_rate(interest: &[(Date, Money)], balances: &Balances, account: &Account) -> Option<f64> {
    let mut by_day = BTreeMap::<Date, i64>::new();
    for (date, amount) in interest
        .iter()
        .filter(|(_, it)| it.currency == account.currency)
    {
        *by_day.entry(*date).or_default() += amount.minor;
    }
    let (date, charged) = by_day.pop_last()?;
    let (date_before, _) = by_day.pop_last()?;
    let owed = -balances.on(account, add_days(date, -1)).exact()?.minor;
    let is_monthly = MONTH_DAYS.contains(&days_between(date_before, date));
    let percent = 1200.0 * charged as f64 / owed as f64;
    (is_monthly && owed > 0 && charged > 0).then(|| (percent * 100.0).round() / 100.0)
}
