//! Reading a session's accounts, one after another.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::{Period, add_days};
use statements::{DatedBalance, Row};

use super::api::{Api, fails_with, read};
use super::session::{Session, SessionAccount};
use super::wire::{Balances, Page, SessionStatus, Transaction};
use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::feed::{BankAccount, Feed, Fetched, Listing, Wanted, unreadable_rows};
use crate::quota::Quota;
use crate::service::Feeds;

/// For each account. The further pages of a list, and its balance, belong to the same read.
const READS_A_DAY: usize = 4;
const HISTORY_DAYS: i64 = 729;
/// Tried in turn when a bank refuses a period.
const SHORTER_DAYS: [i64; 2] = [89, 29];
/// To recognise an account by. No bank refuses it, which leaves a first sync a read for each period.
const SAMPLE_DAYS: i64 = 29;
const MAX_PAGES: usize = 300;
const MAX_ROWS: usize = 50_000;

const PERIOD_REFUSALS: [&str; 2] = ["WRONG_TRANSACTIONS_PERIOD", "PERIOD_INVALID"];
const RECONNECT: &str = "Reconnect to renew the consent.";
const WAIT: &str = "The next sync asks again. If it goes on, reconnect.";

pub(crate) struct EnableBanking<'a> {
    api: Api<'a>,
    session: Session,
    connection: &'a Connection,
    quota: Quota<'a>,
}

/// The pages of one account's transactions.
struct Pages {
    first_day: Date,
    pages: Vec<Vec<Transaction>>,
    is_whole: bool,
}

impl Feed for EnableBanking<'_> {
    async fn fetch(&self, wanted: &Wanted) -> Result<Fetched> {
        self.check_session().await?;
        let mut fetched = Fetched {
            left_out: self.session.left_out.clone(),
            ..Fetched::default()
        };
        let mut over_quota = None;
        for account in &self.session.accounts {
            let mut listing = None;
            if let Some(first_day) = self.first_day(account, wanted) {
                let reading = self.listing(account, first_day, wanted, &mut fetched.messages);
                match reading.await {
                    Ok(read) => listing = Some(read),
                    Err(error @ Error::OverQuota { .. }) => over_quota = Some(error),
                    Err(Error::Refused(why) | Error::Unavailable(why)) => {
                        let name = &account.identity.name;
                        fetched.messages.push(format!("{name} was not read. {why}"));
                    }
                    Err(error) => return Err(error),
                }
            }
            fetched.accounts.push(BankAccount {
                identity: account.identity.clone(),
                listing,
            });
        }
        let has_read_some = fetched.accounts.iter().any(|it| it.listing.is_some());
        match over_quota {
            Some(error) if !has_read_some => return Err(error),
            Some(error) => fetched
                .messages
                .push(format!("Not every account was read. {error}")),
            None => {}
        }
        Ok(fetched)
    }
}

impl<'a> EnableBanking<'a> {
    pub async fn new(feeds: &'a Feeds, connection: &'a Connection) -> Result<Self> {
        Ok(Self {
            session: feeds.session_of(connection)?,
            api: feeds.api(connection.user).await?,
            connection,
            quota: Quota {
                store: feeds.store(),
                connection,
                limit: READS_A_DAY,
            },
        })
    }

    /// Only this says whether the consent stands. A bank may refuse one account in the same words.
    async fn check_session(&self) -> Result<()> {
        let answer = self.api.get(&["sessions", &self.session.id], &[]).await?;
        let session: SessionStatus = read(answer, RECONNECT)?;
        if session.status == "AUTHORIZED" {
            Ok(())
        } else {
            Err(Error::Refused(format!(
                "The bank no longer accepts this connection. {RECONNECT}"
            )))
        }
    }

    /// `None` for an account that is not synced, and needs no recognising either.
    fn first_day(&self, account: &SessionAccount, wanted: &Wanted) -> Option<Date> {
        let key = &account.identity.key;
        if let Some(account) = wanted.accounts.get(key) {
            return account
                .since()
                .or(Some(add_days(wanted.today, -HISTORY_DAYS)));
        }
        let mut links = self.connection.state.links.iter();
        let is_known = links.any(|link| link.identity.key == *key);
        (!is_known).then(|| add_days(wanted.today, -SAMPLE_DAYS))
    }

    async fn listing(
        &self,
        account: &SessionAccount,
        first_day: Date,
        wanted: &Wanted,
        messages: &mut Vec<String>,
    ) -> Result<Listing> {
        let today = wanted.today;
        let name = &account.identity.name;
        let pages = self.longest_list(account, first_day, today).await?;
        let (rows, unreadable) = pages.rows(account);
        let mut listing = Listing {
            complete: pages.is_whole.then_some(Period {
                from: pages.first_day,
                to: today,
            }),
            rows,
            balance: None,
            is_cut_short: false,
        };
        let Some(wanted) = wanted.accounts.get(&account.identity.key) else {
            return Ok(listing);
        };

        let row_days = listing.rows.iter().map(|row| row.date);
        let last_day = row_days.fold(today, Ord::max);
        match self.balance(account, today, last_day).await {
            Ok(balance) => listing.balance = balance,
            Err(error) => messages.push(format!("The balance of {name} was not read. {error}")),
        }
        if unreadable > 0 {
            messages.push(unreadable_rows(unreadable, name));
        }
        if !pages.is_whole {
            messages.push(format!(
                "The bank's list for {name} did not come to an end, so some of it may be missing. \
                 The next sync asks again."
            ));
        }
        if wanted
            .synced_through
            .is_some_and(|day| day < pages.first_day)
        {
            messages.push(format!(
                "The bank no longer gives {name} before {}. Import a statement for the days since \
                 the sync before this one.",
                pages.first_day
            ));
        }
        Ok(listing)
    }

    async fn balance(
        &self,
        account: &SessionAccount,
        today: Date,
        last_day: Date,
    ) -> Result<Option<DatedBalance>> {
        let path = ["accounts", &account.uid, "balances"];
        let balances: Balances = read(self.api.get(&path, &[]).await?, WAIT)?;
        Ok(balances.booked(account.identity.currency, today, last_day))
    }

    /// From `first_day`, or from as near to it as the bank allows.
    async fn longest_list(
        &self,
        account: &SessionAccount,
        first_day: Date,
        today: Date,
    ) -> Result<Pages> {
        let later_days = SHORTER_DAYS.map(|days| add_days(today, -days));
        let later_days = later_days.into_iter().filter(|&day| day > first_day);
        for day in [first_day].into_iter().chain(later_days) {
            self.quota.take(&account.identity.key).await?;
            let wants_all = day == add_days(today, -HISTORY_DAYS);
            if let Some(pages) = self.list(account, day, wants_all).await? {
                return Ok(pages);
            }
        }
        Err(Error::Refused(format!(
            "The bank refuses every period that it is asked for. {WAIT}"
        )))
    }

    /// `None` if the bank refuses the period.
    async fn list(
        &self,
        account: &SessionAccount,
        first_day: Date,
        wants_all: bool,
    ) -> Result<Option<Pages>> {
        let path = ["accounts", &account.uid, "transactions"];
        let date_from = first_day.to_string();
        let mut keys: Vec<String> = Vec::new();
        let mut list = Pages {
            first_day,
            pages: Vec::new(),
            is_whole: false,
        };
        while list.has_room() {
            let mut query = vec![("date_from", date_from.as_str())];
            query.extend(wants_all.then_some(("strategy", "longest")));
            query.extend(keys.last().map(|key| ("continuation_key", key.as_str())));
            let answer = self.api.get(&path, &query).await?;
            if fails_with(&answer, &PERIOD_REFUSALS) {
                return Ok(None);
            }
            let page: Page = read(answer, WAIT)?;
            let key = page.continuation_key.filter(|key| !key.is_empty());
            let goes_in_circles = key.as_ref().is_some_and(|key| keys.contains(key));
            if !(goes_in_circles && list.pages.contains(&page.transactions)) {
                list.pages.push(page.transactions);
            }
            list.is_whole = key.is_none();
            match key {
                Some(key) if !goes_in_circles => keys.push(key),
                _ => break,
            }
        }
        Ok(Some(list))
    }
}

impl Pages {
    fn has_room(&self) -> bool {
        self.pages.len() < MAX_PAGES && self.pages.iter().map(Vec::len).sum::<usize>() < MAX_ROWS
    }

    /// The booked ones of the days that were asked for, since a bank may ignore any filter; and
    /// how many could not be read.
    fn rows(&self, account: &SessionAccount) -> (Vec<Row>, usize) {
        let content = |row: &Row| (row.bank_id.clone(), row.date, row.amount);
        let mut on_earlier_pages = HashSet::new();
        let mut rows = Vec::new();
        let mut unreadable = 0;
        for page in &self.pages {
            let start = rows.len();
            for transaction in page.iter().filter(|it| it.is_booked()) {
                match transaction.row(account) {
                    Some(row) if row.date < self.first_day => {}
                    // A row that is booked while the pages are read shifts them.
                    Some(row) if on_earlier_pages.contains(&content(&row)) => {}
                    Some(row) => rows.push(row),
                    None => unreadable += 1,
                }
            }
            let with_ids = rows[start..].iter().filter(|row| row.bank_id.is_some());
            on_earlier_pages.extend(with_ids.map(content));
        }
        (rows, unreadable)
    }
}
