//! Every series in a ledger, and the bills that they will bring.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{AccountId, Currency, Money, TransactionType, add_days};

use super::plan::Plan;
use super::series::Series;
use super::{added, corrections, detect, loans, switches};
use crate::insights::charges::{self, Charge};
use crate::insights::total::Total;
use crate::source::Source;

/// Long enough to hold three yearly charges.
const HISTORY_MONTHS: i32 = 38;

/// An expense that is coming up.
#[derive(Clone, Debug)]
pub struct Bill {
    pub date: Date,
    pub amount: Money,
    pub is_estimate: bool,
    pub series: Series,
}

#[derive(Clone, Debug)]
pub struct Recurring {
    /// By next date; those that have none come last. Pages show those that are listed.
    pub series: Arc<Vec<Series>>,
    pub yearly_cost: Total,
    pub monthly_cost: Total,
    /// By date.
    pub bills: Vec<Bill>,
    pub bills_total: Total,
}

/// What the charges of one series have in common, besides their payee.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stream {
    is_not_expense: bool,
    currency: Currency,
    /// An expense may move to another card, but each side of a transfer has its account.
    transfer_side: Option<TransferSide>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TransferSide {
    account_id: AccountId,
    is_incoming: bool,
}

impl Stream {
    fn of(charge: &Charge) -> Self {
        let side = TransferSide {
            account_id: charge.account_id,
            is_incoming: charge.flow.minor > 0,
        };
        Self {
            is_not_expense: charge.kind != TransactionType::Expense,
            currency: charge.flow.currency,
            transfer_side: (charge.kind == TransactionType::Transfer).then_some(side),
        }
    }
}

impl Source<'_> {
    pub(crate) fn recurring(&self, days: i64) -> rusqlite::Result<Recurring> {
        let home = self.catalog.home();
        let all_series = self.series()?;
        let mut bills = Vec::new();
        for series in all_series.iter().filter(|it| it.is_active_expense()) {
            bills.extend(self.bills_of(series, days));
        }
        bills.sort_by_key(|bill| bill.date);
        let costs = bills
            .iter()
            .map(|bill| Total::from(bill.amount).converted(home, self.rates, self.today));
        let yearly_cost = Total::sum(home, all_series.iter().map(|it| it.yearly_cost.clone()));
        Ok(Recurring {
            bills_total: Total::sum(home, costs),
            monthly_cost: yearly_cost.times(1.0 / 12.0),
            series: all_series,
            yearly_cost,
            bills,
        })
    }

    /// Those that the ledger has dated ahead, and then those that are expected.
    fn bills_of(&self, series: &Series, days: i64) -> Vec<Bill> {
        let dated_ahead = series.dated_ahead(self.today).map(|payment| Bill {
            date: payment.date,
            amount: payment.flow.abs(),
            is_estimate: false,
            series: series.clone(),
        });
        let expected = series.due_within(days, self.today).map(|date| Bill {
            date,
            amount: series.expected,
            is_estimate: series.varies,
            series: series.clone(),
        });
        let last_day = add_days(self.today, days);
        dated_ahead
            .chain(expected)
            .filter(|bill| bill.date <= last_day)
            .collect()
    }

    pub(crate) fn series(&self) -> rusqlite::Result<Arc<Vec<Series>>> {
        self.memoized(|| self.find_series())
    }

    fn find_series(&self) -> rusqlite::Result<Vec<Series>> {
        let balances = self.balances()?;
        let latest = balances.extent.map_or(self.today, |extent| extent.to);
        let mut found = Vec::new();
        let by_payee = charges::by_payee(self, latest - HISTORY_MONTHS.months())?;
        for charges in &by_payee {
            let mut payments: Vec<&Charge> = charges.iter().filter(|it| is_payment(it)).collect();
            payments.sort_by_key(|charge| Stream::of(charge));
            let streams = payments.chunk_by(|a, b| Stream::of(a) == Stream::of(b));
            for stream in streams.filter(|it| it.len() > 1) {
                let series_of = |plan: &Plan| Series::new(plan, self, &balances);
                let mut plans = detect::plans(stream);
                switches::follow(&mut plans, stream, |plan| series_of(plan).next.is_none());
                found.extend(plans.iter().map(series_of));
            }
        }
        loans::show_whole_payments(&mut found, self.catalog);
        corrections::attach(&mut found, &self.catalog.recurring_items);
        added::add_items(&mut found, &by_payee, self, &balances);
        corrections::share_with_funding(&mut found, self.catalog);
        corrections::share(&mut found);
        corrections::stop_in_closed_accounts(&mut found, self.catalog);
        for series in &mut found {
            series.settle(self);
        }
        found.sort_by_key(|series| {
            let has_stopped = series.next.is_none();
            (has_stopped, series.next, Reverse(series.last_date()))
        });
        Ok(found)
    }
}

/// Not a refund, and not zero.
fn is_payment(charge: &Charge) -> bool {
    match charge.kind {
        TransactionType::Transfer => charge.flow.minor != 0,
        TransactionType::Expense | TransactionType::Income => charge.amount().minor > 0,
    }
}
