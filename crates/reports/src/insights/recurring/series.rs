//! What is known of one recurring payment: its prices, and when it is next due.

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{
    AccountId, CategoryId, Money, TransactionId, TransactionType, add_days, days_between,
};

use super::cadence::Cadence;
use super::plan::Plan;
use super::prices::Prices;
use crate::insights::balances::Balances;
use crate::insights::charges::Charge;
use crate::insights::total::Total;
use crate::source::Source;

/// How many of the latest charges settle the day on which the next is due.
const ANCHOR_CHARGES: usize = 5;

/// Payments that follow one schedule. Amounts are in their own currency, with the sign that
/// `amount` has in the query tables.
#[derive(Clone, Debug)]
pub struct Series {
    pub payee: String,
    pub kind: TransactionType,
    pub account_id: AccountId,
    pub category_id: Option<CategoryId>,
    pub cadence: Cadence,
    pub latest: Money,
    /// The price before it last changed, or `latest` if it never has.
    pub previous: Money,
    /// The first day at the latest price. None if that is the only price, or if it has none.
    pub changed_on: Option<Date>,
    pub varies: bool,
    /// The latest price, or if it varies the past year's average since the last change.
    pub expected: Money,
    /// None once it has stopped. It may be a few days ago, if the charge is late, or the day
    /// of a charge that is dated ahead.
    pub next: Option<Date>,
    /// In the home currency. Zero unless it is an expense that has not stopped.
    pub yearly_cost: Total,
    /// The earliest first. There are at least two.
    pub charges: Vec<Payment>,
}

/// One transaction of a series.
#[derive(Clone, Debug)]
pub struct Payment {
    pub id: TransactionId,
    pub date: Date,
    pub flow: Money,
}

impl Series {
    pub(super) fn new(plan: &Plan, source: &Source, balances: &Balances) -> Self {
        let Plan { cadence, charges } = plan;
        let last = plan.last();
        let prices = Prices::of(plan);
        let payments = charges.iter().map(|charge| Payment {
            id: charge.id,
            date: charge.date,
            flow: charge.flow,
        });
        let home = source.catalog.home();
        let mut series = Self {
            payee: lasting_name(charges),
            kind: last.kind,
            account_id: last.account_id,
            category_id: last.category_id,
            cadence: *cadence,
            latest: last.amount(),
            previous: prices.previous,
            changed_on: prices.changed_on,
            varies: prices.varies,
            expected: prices.expected,
            next: None,
            yearly_cost: Total::zero(home),
            charges: payments.collect(),
        };
        let known = balances.known(last.account_id);
        series.next = series.next_date(known.map_or(last.date, |known| known.to), source.today);
        if series.is_active_expense() {
            let each = Total::from(series.expected).converted(home, source.rates, last.date);
            series.yearly_cost = each.times(cadence.per_year.into());
        }
        series
    }

    pub(crate) fn first_date(&self) -> Date {
        self.charges[0].date
    }

    pub fn last_date(&self) -> Date {
        self.charges[self.charges.len() - 1].date
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TransactionId> {
        self.charges.iter().map(|payment| payment.id)
    }

    /// The day on which the price went up, if its latest change was a rise.
    pub fn rose_on(&self) -> Option<Date> {
        self.changed_on
            .filter(|_| self.latest.minor.abs() > self.previous.minor.abs())
    }

    pub(crate) fn is_active_expense(&self) -> bool {
        self.kind == TransactionType::Expense && self.next.is_some()
    }

    /// The charges that are in the ledger before their day.
    pub(super) fn dated_ahead(&self, today: Date) -> impl Iterator<Item = &Payment> {
        self.charges.iter().filter(move |it| it.date > today)
    }

    /// The dates in the next `days` on which a charge is expected that is not in the ledger yet. A
    /// late one is expected `today`.
    pub(crate) fn due_within(&self, days: i64, today: Date) -> Vec<Date> {
        let Some(next) = self.next else {
            return Vec::new();
        };
        let first = self.cadence.periods_between(self.last_date(), next).max(1);
        (first..)
            .map(|periods| self.date_after(periods).max(today))
            .take_while(|date| *date <= add_days(today, days))
            .collect()
    }

    /// It has stopped only if a charge is overdue by `known_until`, the last day for which the
    /// account's transactions are in.
    fn next_date(&self, known_until: Date, today: Date) -> Option<Date> {
        if let Some(ahead) = self.dated_ahead(today).next() {
            return Some(ahead.date);
        }
        let grace = self.cadence.grace_days();
        let is_overdue = |due: Date, on: Date| days_between(due, on) as f64 > grace;
        if is_overdue(self.date_after(1), known_until) {
            return None;
        }
        let waited = days_between(self.last_date(), today) as f64 - grace;
        let periods_passed = (waited / self.cadence.days()).max(1.0) as i64;
        (periods_passed..)
            .map(|periods| self.date_after(periods))
            .find(|due| !is_overdue(*due, today))
    }

    /// The charges since the price and the billing day last changed together.
    fn since_switch(&self) -> &[Payment] {
        let is_switch = |[before, after]: &[Payment; 2]| {
            before.flow != after.flow && !self.cadence.are_in_step(before.date, after.date)
        };
        let switch = self.charges.array_windows().rposition(is_switch);
        &self.charges[switch.map_or(0, |before| before + 1)..]
    }

    /// The median of where the latest charges point, so that one moved by a weekend moves nothing.
    fn date_after(&self, periods: i64) -> Date {
        let last = self.last_date();
        let anchors = self.since_switch().iter().rev().take(ANCHOR_CHARGES);
        let mut dates: Vec<Date> = anchors
            .filter_map(|anchor| {
                let behind = self.cadence.periods_between(anchor.date, last);
                self.cadence.after(anchor.date, behind + periods)
            })
            .collect();
        dates.sort_unstable();
        match dates.get(dates.len() / 2) {
            Some(median) => *median,
            None => add_days(last, (self.cadence.days() * periods as f64).round() as i64),
        }
    }
}

/// The latest name, less the words that the one before did not have.
fn lasting_name(charges: &[&Charge]) -> String {
    let [.., before, last] = charges else {
        return String::new();
    };
    let lasting: Vec<&str> = words(&last.name)
        .filter(|word| words(&before.name).any(|earlier| same_name(earlier, word)))
        .collect();
    if lasting.is_empty() || lasting.len() == words(&last.name).count() {
        last.name.to_string()
    } else {
        lasting.join(" ")
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_whitespace() || c == '*' || c == '#')
        .filter(|word| !word.is_empty())
}
