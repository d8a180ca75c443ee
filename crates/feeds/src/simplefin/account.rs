//! One account, as it is read from window after window.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ledger::text::filled;
use ledger::{AccountKind, Period};
use serde_json::Value;
use statements::{DatedBalance, Decimal, Row};

use super::wire::{self, AccountSet, Trouble};
use crate::feed::{BankAccount, Identity, Listing, Wanted, amount, balance, one_line, text_of};

pub(super) struct Reading {
    pub identity: Identity,
    /// In the newest window.
    trouble: Trouble,
    balance: Option<Decimal>,
    balance_at: Option<Timestamp>,
    /// Each with when it was posted.
    rows: Vec<(Timestamp, Row)>,
    /// Every window from this day on was whole.
    complete_from: Option<Date>,
    has_hole: bool,
    pub unreadable_rows: usize,
}

impl Reading {
    /// From the newest window, without its rows. `None` if it does not hold money.
    pub fn new(set: &AccountSet, account: &wire::Account) -> Option<Self> {
        let currency = account.currency.as_deref()?.parse().ok()?;
        let name = name_of(account);
        let balance = balance(&account.balance, currency);
        Some(Self {
            identity: Identity {
                key: account.key(),
                bank: set.bank_of(account),
                number: number_in(&name),
                kind: guess_kind(account, &name, balance),
                name,
                currency,
            },
            trouble: set.trouble_with(account),
            balance,
            balance_at: moment(&account.balance_date),
            rows: Vec::new(),
            complete_from: None,
            has_hole: false,
            unreadable_rows: 0,
        })
    }

    /// Takes in the next older window, which lists whole days from `first_day` on.
    pub fn add_window(&mut self, set: &AccountSet, first_day: Date, zone: &TimeZone) {
        let account = set.accounts.iter().find(|it| it.key() == self.identity.key);
        // A server may leave an account out of a window from before it was opened.
        self.has_hole |= account.is_some_and(|it| set.trouble_with(it) != Trouble::None);
        if !self.has_hole {
            self.complete_from = Some(first_day);
        }

        // Windows do not overlap, but a server may be loose with their ends.
        let content = |row: &Row| (row.bank_id.clone(), row.date, row.amount);
        let seen: HashSet<_> = self.rows.iter().map(|(_, row)| content(row)).collect();
        let listed = account.and_then(|account| account.transactions.as_ref());
        for transaction in listed.into_iter().flatten().filter(|it| !is_pending(it)) {
            match self.read_row(transaction, zone) {
                Some((_, row)) if seen.contains(&content(&row)) => {}
                Some(posted_row) => self.rows.push(posted_row),
                None => self.unreadable_rows += 1,
            }
        }
    }

    fn read_row(
        &self,
        transaction: &wire::Transaction,
        zone: &TimeZone,
    ) -> Option<(Timestamp, Row)> {
        let posted = moment(&transaction.posted)?;
        let text = |field: &Option<String>| field.as_deref().and_then(filled);
        let memo = text(&transaction.memo);
        let payee = text(&transaction.description)
            .or_else(|| text(&transaction.payee))
            .or_else(|| memo.clone())
            .unwrap_or_default();
        let row = Row {
            date: day_of(posted, zone),
            amount: amount(&transaction.amount, self.identity.currency)?,
            note: memo.filter(|memo| *memo != payee).unwrap_or_default(),
            payee,
            merchant_code: text_of(&transaction.mcc).and_then(|code| code.parse().ok()),
            bank_id: text_of(&transaction.id),
            ..Row::default()
        };
        Some((posted, row))
    }

    pub fn oldest_row(&self) -> Option<Date> {
        self.rows.iter().map(|(_, row)| row.date).min()
    }

    /// Whether the bank has been read since `day`.
    pub fn has_news_after(&self, day: Date, wanted: &Wanted) -> bool {
        self.trouble != Trouble::Unread && self.last_day(wanted) > day
    }

    /// A row that was posted before the balance is in it, whichever day that row's time stands for.
    fn balance_day(&self, wanted: &Wanted) -> Option<Date> {
        let balance_at = self.balance_at?;
        let earlier = self.rows.iter().filter(|(posted, _)| *posted <= balance_at);
        let own_day = day_of(balance_at, &wanted.zone).min(wanted.today);
        Some(earlier.map(|(_, row)| row.date).fold(own_day, Ord::max))
    }

    /// A bank that has stopped answering keeps its last balance, and no later day is covered.
    fn last_day(&self, wanted: &Wanted) -> Date {
        let balance_day = self.balance_day(wanted).unwrap_or(wanted.today);
        let row_days = self.rows.iter().map(|(_, row)| row.date);
        row_days.fold(balance_day, Ord::max).min(wanted.today)
    }

    /// `read` is the days of all the windows. `has_older` says that the server may have more.
    pub fn finish(self, wanted: &Wanted, read: Period, has_older: bool) -> BankAccount {
        let to = self.last_day(wanted);
        let complete = self
            .complete_from
            .filter(|&from| from <= to)
            .map(|from| Period { from, to });
        let since = wanted
            .accounts
            .get(&self.identity.key)
            .and_then(|it| it.since());
        let lacks_days = since.is_none_or(|since| Some(since) < self.complete_from);
        let is_unread = self.trouble == Trouble::Unread;
        let dated = self.balance_day(wanted).zip(self.balance);
        let balance = dated.filter(|&(date, _)| !is_unread && date <= read.to);

        let rows = self.rows.into_iter().map(|(_, row)| row);
        let rows: Vec<Row> = rows.filter(|row| read.contains(row.date)).collect();
        let listing = Listing {
            balance: balance.map(|(date, amount)| DatedBalance { date, amount }),
            complete,
            is_cut_short: lacks_days && (has_older || self.has_hole),
            rows,
        };
        BankAccount {
            identity: self.identity,
            listing: Some(listing).filter(|listing| !is_unread || !listing.rows.is_empty()),
        }
    }
}

pub(super) fn name_of(account: &wire::Account) -> String {
    let name = filled(&one_line(account.name.as_deref().unwrap_or_default()));
    name.unwrap_or_else(|| "Account".to_owned())
}

/// They are never asked for. One may post under another id and amount.
fn is_pending(transaction: &wire::Transaction) -> bool {
    transaction.pending == Some(true) || text_of(&transaction.posted).as_deref() == Some("0")
}

fn moment(value: &Value) -> Option<Timestamp> {
    let text = text_of(value)?;
    let seconds: i64 = text.split('.').next()?.parse().ok()?;
    let moment = Timestamp::from_second(seconds)
        .ok()
        .filter(|_| seconds > 0)?;
    (TimeZone::UTC.to_datetime(moment).date() <= ledger::LAST_DATE).then_some(moment)
}

/// A bank that knows only the day gives midnight or noon in UTC, or its own midnight in America.
/// Any other time is a real one, and falls on the user's day.
fn day_of(moment: Timestamp, zone: &TimeZone) -> Date {
    let in_utc = TimeZone::UTC.to_datetime(moment);
    let stands_for_day = in_utc.hour() <= 12 && in_utc.minute() == 0 && in_utc.second() == 0;
    if stands_for_day {
        in_utc.date()
    } else {
        zone.to_datetime(moment).date()
    }
}

/// The `4417` of `Everyday Checking (...4417)`, but not the year of `Holiday 2027`.
fn number_in(name: &str) -> Option<String> {
    const MIN_DIGITS: usize = 4;
    let name = name.trim_end_matches([')', ']']);
    let before = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &name[before.len()..];
    let is_year = before.ends_with(' ') && digits.len() == 4 && digits.starts_with("20");
    (digits.len() >= MIN_DIGITS && !is_year).then(|| digits.to_owned())
}

fn guess_kind(account: &wire::Account, name: &str, balance: Option<Decimal>) -> AccountKind {
    if account
        .holdings
        .as_ref()
        .is_some_and(|holdings| !holdings.is_empty())
    {
        return AccountKind::Investment;
    }
    let lowercase = name.to_lowercase();
    let says_checking = lowercase.contains("checking") || lowercase.contains("chequing");
    let is_owed = balance.is_some_and(Decimal::is_negative);
    match AccountKind::guess(name) {
        // A card is often named only by its brand, and no bank keeps the user's cash or house.
        AccountKind::Checking | AccountKind::Cash | AccountKind::Asset => {
            if is_owed && !says_checking {
                AccountKind::Card
            } else {
                AccountKind::Checking
            }
        }
        guessed => guessed,
    }
}
