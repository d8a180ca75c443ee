//! Reading the accounts, in windows of days from the newest back.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ledger::{Period, add_days, days_between};
use reqwest::{Method, StatusCode};
use store::User;
use url::Url;

use super::account::{Reading, name_of};
use super::wire::AccountSet;
use crate::connection::{Connection, Provider};
use crate::error::{Error, Result};
use crate::feed::{Feed, Fetched, MAX_ACCOUNTS, Wanted, unreadable_rows};
use crate::http::{Answer, Http, Reach};
use crate::quota::Quota;
use crate::service::Feeds;

const REQUESTS_A_DAY: usize = 24;
/// Some servers give no more than 45 days at a time.
const WINDOW_DAYS: i64 = 44;
/// Two years, which leaves some of the day's requests.
const MAX_WINDOWS: usize = 17;
/// History has ended after a silence longer than a quarter's wait for interest.
const SILENCE_DAYS: i64 = 100;
/// How far back to look for a first row.
const DORMANT_DAYS: i64 = 366;

const REVOKED: &str = "SimpleFIN no longer accepts this connection. Make a new setup token on its \
                       site, and reconnect with it.";

pub(crate) struct SimpleFin<'a> {
    http: &'a Http,
    reach: Reach,
    /// It holds the credentials.
    access_url: Url,
    quota: Quota<'a>,
}

impl<'a> SimpleFin<'a> {
    pub fn new(feeds: &'a Feeds, user: &User, connection: &'a Connection) -> Result<Self> {
        let access_url = feeds.secret_of(connection)?.parse();
        Ok(Self {
            http: &feeds.http,
            reach: Reach::of(user),
            access_url: access_url.map_err(|_| Error::refused(REVOKED))?,
            quota: Quota {
                store: feeds.store(),
                connection,
                limit: REQUESTS_A_DAY,
            },
        })
    }

    async fn get(&self, window: Window) -> Result<AccountSet> {
        let mut url = self.access_url.clone();
        let path = format!("{}/accounts", url.path().trim_end_matches('/'));
        url.set_path(&path);
        // Even `pending=0` turns pending rows on.
        url.set_query(Some(&format!(
            "version=2&start-date={}&end-date={}",
            unix_time(window.start),
            unix_time(window.end())
        )));
        let request = self.http.request(self.reach, Method::GET, url)?;
        self.quota.take("").await?;
        let answer = Answer::to(request, Provider::SimpleFin).await?;
        match answer.status {
            StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => Err(Error::refused(REVOKED)),
            StatusCode::PAYMENT_REQUIRED => Err(Error::refused(
                "SimpleFIN says that the subscription is unpaid. Renew it on its site, then sync.",
            )),
            _ => {
                let set: AccountSet = answer.successful()?.json()?;
                match set.refusal() {
                    Some(said) => Err(Error::Refused(format!("{said} {REVOKED}"))),
                    None => Ok(set),
                }
            }
        }
    }
}

impl Feed for SimpleFin<'_> {
    async fn fetch(&self, wanted: &Wanted) -> Result<Fetched> {
        let newest = Window::newest(wanted.today);
        let mut window = newest;
        let mut set = self.get(window).await?;
        let mut fetched = Fetched::default();
        let mut readings = start_readings(&set, &mut fetched);

        let mut has_older = false;
        for count in 1.. {
            fetched.messages.extend(set.messages());
            for reading in &mut readings {
                reading.add_window(&set, window.first_whole_day(), &wanted.zone);
            }
            if count == MAX_WINDOWS || !wants_older(&readings, wanted, window) {
                break;
            }
            match self.get(window.before()).await {
                Ok(older) => set = older,
                Err(Error::OverQuota { .. } | Error::Unavailable(_)) => {
                    has_older = true;
                    let first = window.first_whole_day();
                    fetched.messages.push(format!(
                        "The days before {first} could not be read yet. The next sync asks again."
                    ));
                    break;
                }
                Err(error) => return Err(error),
            }
            window = window.before();
        }

        let read = Period {
            from: window.first_whole_day(),
            to: newest.end(),
        };
        for reading in readings {
            let Reading {
                identity,
                unreadable_rows: count,
                ..
            } = &reading;
            if *count > 0 && wanted.accounts.contains_key(&identity.key) {
                fetched
                    .messages
                    .push(unreadable_rows(*count, &identity.name));
            }
            fetched
                .accounts
                .push(reading.finish(wanted, read, has_older));
        }
        Ok(fetched)
    }
}

fn start_readings(set: &AccountSet, fetched: &mut Fetched) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    for account in set.accounts.iter().take(MAX_ACCOUNTS) {
        let is_repeat = readings.iter().any(|it| it.identity.key == account.key());
        match Reading::new(set, account) {
            Some(_) if is_repeat => {}
            Some(reading) => readings.push(reading),
            None => fetched.left_out.push(name_of(account)),
        }
    }
    if set.accounts.len() > MAX_ACCOUNTS {
        fetched.messages.push(format!(
            "Only the first {MAX_ACCOUNTS} accounts are read. Make a second token for the rest."
        ));
    }
    readings
}

fn wants_older(readings: &[Reading], wanted: &Wanted, window: Window) -> bool {
    let first_day = window.first_whole_day();
    let mut wanting_history = Vec::new();
    for reading in readings {
        let Some(account) = wanted.accounts.get(&reading.identity.key) else {
            continue;
        };
        let Some((through, since)) = account.synced_through.zip(account.since()) else {
            wanting_history.push(reading);
            continue;
        };
        if since < first_day && reading.has_news_after(through, wanted) {
            return true;
        }
    }
    match wanting_history
        .iter()
        .filter_map(|it| it.oldest_row())
        .min()
    {
        Some(oldest) => days_between(first_day, oldest) < SILENCE_DAYS,
        None => !wanting_history.is_empty() && days_between(first_day, wanted.today) < DORMANT_DAYS,
    }
}

/// From midnight in UTC, up to but not including another.
#[derive(Clone, Copy)]
struct Window {
    start: Date,
}

impl Window {
    /// It reaches past the end of today in every time zone.
    fn newest(today: Date) -> Self {
        Self {
            start: add_days(today, 2 - WINDOW_DAYS),
        }
    }

    fn before(self) -> Self {
        Self {
            start: add_days(self.start, -WINDOW_DAYS),
        }
    }

    fn end(self) -> Date {
        add_days(self.start, WINDOW_DAYS)
    }

    /// In any time zone.
    fn first_whole_day(self) -> Date {
        add_days(self.start, 1)
    }
}

fn unix_time(day: Date) -> i64 {
    let midnight = TimeZone::UTC.to_timestamp(day.at(0, 0, 0, 0));
    midnight.map_or(0, |moment| moment.as_second())
}
