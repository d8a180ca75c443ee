//! What the user has said of a series, and the status and cost that follow.

use jiff::civil::Date;
use ledger::{AccountKind, Catalog, RecurringItem, TransactionType, Verdict, days_between};

use super::schedule::last_day_ahead;
use super::series::{LoanRole, Series, Status};
use crate::insights::charges;
use crate::insights::total::Total;
use crate::source::Source;

/// Gives each correction to its series.
pub(super) fn attach(all: &mut [Series], items: &[RecurringItem]) {
    let mut unmatched = Vec::new();
    for item in items.iter().filter(|item| !item.is_added()) {
        let has_its_charge = |series: &Series| series.ids().any(|id| Some(id) == item.charge_id);
        if !give(all, item, has_its_charge) {
            unmatched.push(item);
        }
    }
    // Its charge was deleted, or imported anew under another id.
    for item in unmatched {
        let payee_key = charges::key(&item.payee);
        give(all, item, |series| {
            series.cadence.frequency == item.frequency
                && series
                    .charges
                    .iter()
                    .any(|charge| charge.flow == item.money())
                && charges::key(&series.payee) == payee_key
        });
    }
}

/// False if no series without a correction fits.
fn give(all: &mut [Series], item: &RecurringItem, fits: impl Fn(&Series) -> bool) -> bool {
    let mut free = all
        .iter_mut()
        .filter(|it| it.item.is_none() && it.is_listed());
    let Some(series) = free.find(|series| fits(series)) else {
        return false;
    };
    series.item = Some(item.clone());
    true
}

/// A wallet draws each payment from a bank or a card, so a bill's correction holds for that too.
pub(super) fn share_with_funding(all: &mut [Series], catalog: &Catalog) {
    let is_wallet = |id| {
        let account = catalog.account(id);
        account.is_some_and(|it| it.kind == AccountKind::Wallet)
    };
    let is_corrected_bill = |it: &&Series| {
        it.item.is_some() && it.kind == TransactionType::Expense && is_wallet(it.account_id)
    };
    let bills: Vec<Series> = all.iter().filter(is_corrected_bill).cloned().collect();
    for bill in bills {
        let mut free = all.iter_mut().filter(|it| it.item.is_none());
        if let Some(funding) = free.find(|series| series.funds(&bill)) {
            funding.item = bill.item;
        }
    }
}

/// A correction of a transfer or of a loan's payment holds in both accounts.
pub(super) fn share(all: &mut [Series]) {
    let corrected: Vec<Series> = all.iter().filter(|it| it.item.is_some()).cloned().collect();
    for series in all.iter_mut().filter(|it| it.item.is_none()) {
        let leads = |other: &&Series| {
            if series.is_listed() {
                series.is_other_side_of(other)
            } else {
                other.loan_role == Some(LoanRole::Bill(series.account_id))
            }
        };
        series.item = corrected.iter().find(leads).and_then(|it| it.item.clone());
    }
}

/// Nothing more is due in a closed account, nor from the others to it.
pub(super) fn stop_in_closed_accounts(all: &mut [Series], catalog: &Catalog) {
    let is_closed = |id| catalog.account(id).is_some_and(|it| !it.is_open());
    let in_closed = all.iter().filter(|it| is_closed(it.account_id));
    let closed: Vec<Series> = in_closed.cloned().collect();
    for series in all {
        let pays_closed_loan =
            matches!(series.loan_role, Some(LoanRole::Bill(loan)) if is_closed(loan));
        let is_other_side = closed.iter().any(|other| series.is_other_side_of(other));
        if is_closed(series.account_id) || pays_closed_loan || is_other_side {
            series.due.clear();
        }
    }
}

impl Series {
    fn is_other_side_of(&self, other: &Self) -> bool {
        [self.kind, other.kind] == [TransactionType::Transfer; 2] && self.mirrors(other)
    }

    fn funds(&self, bill: &Self) -> bool {
        let last_payments = self.charges.last().zip(bill.charges.last());
        let covers_last = last_payments
            .is_some_and(|(drawn, paid)| drawn.date == paid.date && drawn.flow == -paid.flow);
        self.kind == TransactionType::Transfer && self.account_id == bill.account_id && covers_last
    }

    /// Drops the payments that will not come, and works out its status, next day and cost.
    pub(super) fn settle(&mut self, source: &Source) {
        let today = source.today;
        let verdict = self
            .item
            .as_ref()
            .map_or(Verdict::Expected, |it| it.verdict);
        self.outlived_end = self.has_outlived_end(verdict, today);
        let ends_on = self.ends_on();
        if verdict == Verdict::Dismissed {
            self.due.clear();
        }
        if let Some(end) = ends_on {
            let pays_on_last_day = verdict != Verdict::Cancelled;
            self.due
                .retain(|date| *date < end || (*date == end && pays_on_last_day));
        }
        self.status = match verdict {
            Verdict::Dismissed => Status::Dismissed,
            Verdict::Cancelled if ends_on.is_some() => Status::Cancelled,
            _ if self.next_date(today).is_some() => Status::Active,
            _ if ends_on.is_some() => Status::Ended,
            _ => Status::Stopped,
        };
        self.next = self
            .next_date(today)
            .filter(|_| self.status == Status::Active);
        if self.is_active_expense() {
            let home = source.catalog.home();
            let each =
                Total::from(self.expected).converted(home, source.rates, self.priced_on(today));
            let per_year = usize::from(self.cadence.per_year);
            let count = self
                .payments_left(today)
                .map_or(per_year, |left| left.min(per_year));
            self.yearly_cost = each.times(count as f64);
        }
    }

    /// None unless it ends within the forecast.
    pub fn payments_left(&self, today: Date) -> Option<usize> {
        let ends_soon = self.ends_on()? <= last_day_ahead(today);
        ends_soon.then(|| self.dated_ahead(today).count() + self.upcoming(today).count())
    }

    /// A last instalment may come a few days late. After a cancellation, any charge is news.
    fn has_outlived_end(&self, verdict: Verdict, today: Date) -> bool {
        let mut paid_on = self.charges.iter().map(|charge| charge.date);
        let last_paid = paid_on.rfind(|date| *date <= today);
        let Some((end, last_paid)) = self.ends_on().zip(last_paid) else {
            return false;
        };
        let leeway = if verdict == Verdict::Cancelled {
            0.0
        } else {
            self.cadence.slack
        };
        days_between(end, last_paid) as f64 > leeway
    }
}
