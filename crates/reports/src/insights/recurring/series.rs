//! What is known of one recurring payment: its prices, and when it is next due.

use jiff::civil::Date;
use ledger::text::same_name;
use ledger::{
    AccountId, CategoryId, Money, RecurringItem, TransactionId, TransactionType, Verdict, add_days,
    days_between, new_id,
};

use super::cadence::Cadence;
use super::plan::Plan;
use super::prices::Prices;
use super::schedule::{Anchors, due_dates};
use crate::insights::balances::Balances;
use crate::insights::charges::Charge;
use crate::insights::total::Total;
use crate::source::Source;

/// How long a transfer may take to arrive.
const TRANSFER_DAYS: i64 = 5;
/// One account's statements may be this many payments behind another's.
const PAYMENTS_COMPARED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Active,
    /// A payment failed to come, or its account was closed.
    Stopped,
    Cancelled,
    /// Past the end that the user gave it.
    Ended,
    Dismissed,
}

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
    /// The earliest first. There are at least two, unless the user added it.
    pub charges: Vec<Payment>,
    pub status: Status,
    /// What the user has said of it.
    pub item: Option<RecurringItem>,
    /// A payment came after the end that the user gave, so that end is set aside.
    pub outlived_end: bool,
    /// The days of the payments that are not in the ledger, which may start before today.
    pub(super) due: Vec<Date>,
    /// Whether it takes money out of its account.
    pub(super) is_outgoing: bool,
    pub(super) loan_role: Option<LoanRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoanRole {
    /// The whole payment on this loan.
    Bill(AccountId),
    /// What that payment does inside the loan's account. Only the forecast has it.
    Inside,
}

/// One transaction of a series.
#[derive(Clone, Debug)]
pub struct Payment {
    pub id: TransactionId,
    /// An added item may be paid from another account than its own.
    pub account_id: AccountId,
    pub date: Date,
    pub flow: Money,
}

impl From<&Charge> for Payment {
    fn from(charge: &Charge) -> Self {
        Self {
            id: charge.id,
            account_id: charge.account_id,
            date: charge.date,
            flow: charge.flow,
        }
    }
}

impl Series {
    /// It has stopped only if a charge is overdue by the last day for which the account's
    /// transactions are in.
    pub(super) fn new(plan: &Plan, source: &Source, balances: &Balances) -> Self {
        let last = plan.last();
        let cadence = plan.cadence;
        let prices = Prices::of(plan);
        let charges: Vec<Payment> = plan.charges.iter().map(|it| Payment::from(*it)).collect();
        let anchors = Anchors::new(cadence, &charges);
        let known_until = balances
            .known(last.account_id)
            .map_or(last.date, |it| it.to);
        let first_due = anchors.date_after(1);
        let mut due = Vec::new();
        if !cadence.is_overdue(first_due, known_until) {
            due = due_dates(cadence, first_due, source.today, |index| {
                anchors.date_after(index + 1)
            });
        }
        let mut series = Self {
            payee: lasting_name(&plan.charges),
            kind: last.kind,
            account_id: last.account_id,
            category_id: last.category_id,
            cadence,
            latest: last.amount(),
            previous: prices.previous,
            changed_on: prices.changed_on,
            varies: prices.varies,
            expected: prices.expected,
            next: None,
            yearly_cost: Total::zero(source.catalog.home()),
            charges,
            status: Status::Active,
            item: None,
            outlived_end: false,
            due,
            is_outgoing: last.flow.minor < 0,
            loan_role: None,
        };
        series.next = series.next_date(source.today);
        series
    }

    /// Names it in an address or a tool's call, until it gets another payment or a correction.
    pub fn key(&self) -> i64 {
        match &self.item {
            Some(item) if item.is_added() => item.id.0,
            _ => self.charges.last().map_or(0, |charge| charge.id.0),
        }
    }

    /// Whether it has had that [`key`](Self::key).
    pub fn answers_to(&self, key: i64) -> bool {
        let is_its_item = self.item.as_ref().is_some_and(|item| item.id.0 == key);
        self.is_listed() && (is_its_item || self.ids().any(|id| id.0 == key))
    }

    /// The row that holds, or would hold, a correction of it.
    pub fn to_item(&self) -> RecurringItem {
        self.item.clone().unwrap_or_else(|| {
            let flow = self
                .charges
                .last()
                .map_or(self.flow(), |charge| charge.flow);
            RecurringItem {
                id: new_id(),
                account_id: self.account_id,
                payee: self.payee.clone(),
                flow: flow.minor,
                currency: flow.currency,
                frequency: self.cadence.frequency,
                charge_id: self.ids().next_back(),
                first_due: None,
                verdict: Verdict::Expected,
                ends_on: None,
            }
        })
    }

    pub fn is_listed(&self) -> bool {
        self.loan_role != Some(LoanRole::Inside)
    }

    pub fn is_added(&self) -> bool {
        self.item.as_ref().is_some_and(RecurringItem::is_added)
    }

    pub fn ends_on(&self) -> Option<Date> {
        self.item.as_ref()?.ends_on.filter(|_| !self.outlived_end)
    }

    pub(crate) fn first_date(&self) -> Option<Date> {
        self.charges.first().map(|charge| charge.date)
    }

    pub fn last_date(&self) -> Option<Date> {
        self.charges.last().map(|charge| charge.date)
    }

    /// The day whose exchange rates its prices take.
    pub(crate) fn priced_on(&self, today: Date) -> Date {
        self.last_date().unwrap_or(today)
    }

    /// What the next payment does to its account.
    pub(crate) fn flow(&self) -> Money {
        let size = self.expected.abs();
        if self.is_outgoing { -size } else { size }
    }

    /// Whether the two are one payment, as it leaves one account and as it reaches another.
    pub fn mirrors(&self, other: &Self) -> bool {
        let is_one_payment = |ours: &Payment, theirs: &Payment| {
            ours.flow == -theirs.flow && days_between(ours.date, theirs.date).abs() <= TRANSFER_DAYS
        };
        self.account_id != other.account_id
            && self.cadence == other.cadence
            && self
                .recent()
                .any(|ours| other.recent().any(|theirs| is_one_payment(ours, theirs)))
    }

    fn recent(&self) -> impl Iterator<Item = &Payment> {
        self.charges.iter().rev().take(PAYMENTS_COMPARED)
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
        self.kind == TransactionType::Expense && self.next.is_some() && self.is_listed()
    }

    /// The charges that are in the ledger before their day.
    pub(super) fn dated_ahead(&self, today: Date) -> impl Iterator<Item = &Payment> {
        self.charges.iter().filter(move |it| it.date > today)
    }

    /// The days of all payments that are expected and are not in the ledger. Where a statement is
    /// yet to be imported, the first are in the past.
    pub(crate) fn due(&self) -> &[Date] {
        &self.due
    }

    /// Those of the next `days`. A late one is expected `today`.
    pub(super) fn due_within(&self, days: i64, today: Date) -> impl Iterator<Item = Date> {
        let last_day = add_days(today, days);
        self.upcoming(today)
            .map(move |date| date.max(today))
            .take_while(move |date| *date <= last_day)
    }

    pub(super) fn next_date(&self, today: Date) -> Option<Date> {
        let ahead = self.dated_ahead(today).next().map(|payment| payment.date);
        ahead.or_else(|| self.upcoming(today).next())
    }

    /// Without those that have surely been paid by now, or missed.
    pub(super) fn upcoming(&self, today: Date) -> impl Iterator<Item = Date> {
        let dates = self.due.iter().copied();
        dates.filter(move |date| !self.cadence.is_overdue(*date, today))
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
