//! One server for every feed, and the state that a test arranges.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use store::Clock;

use super::account::BankAccount;
use super::ecb;
use super::enable_banking::{self, EnableBankingQuirks};
use super::simplefin::{self, SimpleFinQuirks};

/// How every request is answered while it lasts.
#[derive(Clone)]
pub enum Outage {
    Status(u16),
    /// A page of HTML, with the status 200.
    Garbage,
    Oversized,
    RedirectTo(String),
    Hang,
}

#[derive(Default)]
pub struct World {
    pub accounts: Vec<BankAccount>,
    pub outage: Option<Outage>,
    /// Nothing older is listed.
    pub history_days: Option<i64>,
    pub simplefin: SimpleFinQuirks,
    pub enable_banking: EnableBankingQuirks,
    /// The ECB's file lacks so many of the latest days.
    pub rates_lag_days: i64,
    /// The method and path of each request.
    pub requests: Vec<String>,
    /// How often it has been reconnected.
    pub(super) generation: usize,
    pub(super) clock: Clock,
    pub(super) root: String,
    /// When each quota was drawn on.
    reads: HashMap<String, Vec<Timestamp>>,
    /// The most reads that one quota has seen in 24 hours.
    pub peak_reads: usize,
}

impl World {
    /// Each bank numbers its accounts from 1.
    pub fn open(&mut self, bank: &str, name: &str, currency: &str) -> &mut BankAccount {
        let id = self.accounts.iter().filter(|it| it.bank == bank).count() + 1;
        self.accounts
            .push(BankAccount::new(id.to_string(), bank, name, currency));
        self.accounts.last_mut().unwrap()
    }

    pub fn account(&mut self, name: &str) -> &mut BankAccount {
        self.accounts.iter_mut().find(|it| it.name == name).unwrap()
    }

    /// Gives every login, account and row another id.
    pub fn change_ids(&mut self) {
        self.generation += 1;
        self.accounts.iter_mut().for_each(BankAccount::renumber);
    }

    pub fn days_ago(&self, days: i64) -> Date {
        day_of(self.clock.now() - SignedDuration::from_hours(24 * days))
    }

    pub(super) fn is_in_history(&self, date: Date) -> bool {
        self.history_days
            .is_none_or(|days| date >= self.days_ago(days))
    }

    /// Returns how many reads this quota has seen in 24 hours.
    pub(super) fn count_read(&mut self, quota: &str) -> usize {
        let now = self.clock.now();
        let reads = self.reads.entry(quota.to_owned()).or_default();
        reads.retain(|&read| now.duration_since(read) < SignedDuration::from_hours(24));
        reads.push(now);
        self.peak_reads = self.peak_reads.max(reads.len());
        reads.len()
    }
}

pub(super) fn day_of(moment: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(moment).date()
}

/// Clones are the same server.
#[derive(Clone)]
pub struct Banks(Arc<Mutex<World>>);

impl Banks {
    pub async fn start(clock: Clock) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let banks = Self(Arc::new(Mutex::new(World {
            clock,
            root: format!("http://{}", listener.local_addr().unwrap()),
            ..World::default()
        })));
        let router = Router::new()
            .merge(simplefin::routes())
            .merge(enable_banking::routes(&banks))
            .merge(ecb::routes())
            .layer(from_fn_with_state(banks.clone(), unless_out))
            .with_state(banks.clone());
        tokio::spawn(async move { axum::serve(listener, router).await });
        banks
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    pub fn days_ago(&self, days: i64) -> Date {
        self.world().days_ago(days)
    }

    /// Books a row on the first account of that name.
    pub fn book(&self, account: &str, days_ago: i64, cents: i64, text: &str) {
        let date = self.days_ago(days_ago);
        self.world().account(account).book(date, cents, text);
    }

    pub fn enable_banking_url(&self) -> String {
        format!("{}/enable-banking", self.world().root)
    }

    pub fn ecb_url(&self) -> String {
        format!("{}/ecb/eurofxref-hist.zip", self.world().root)
    }
}

async fn unless_out(State(banks): State<Banks>, request: Request, next: Next) -> Response {
    let outage = {
        let mut world = banks.world();
        world
            .requests
            .push(format!("{} {}", request.method(), request.uri()));
        world.outage.clone()
    };
    match outage {
        None => next.run(request).await,
        Some(Outage::Status(status)) => StatusCode::from_u16(status).unwrap().into_response(),
        Some(Outage::Garbage) => "<html>Down for maintenance</html>".into_response(),
        Some(Outage::Oversized) => vec![b' '; 40 << 20].into_response(),
        Some(Outage::RedirectTo(url)) => Redirect::temporary(&url).into_response(),
        Some(Outage::Hang) => std::future::pending().await,
    }
}
