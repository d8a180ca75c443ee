//! A SimpleFIN server.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::account::{BankAccount, BankRow, decimal};
use super::server::{Banks, World, day_of};

const REQUESTS_A_DAY: usize = 24;
const MAX_WINDOW_SECONDS: i64 = 45 * 24 * 60 * 60;

#[derive(Default)]
pub struct SimpleFinQuirks {
    pub speaks_version_1: bool,
    /// It lists pending rows though they were not asked for.
    pub sends_pending: bool,
    /// It answers a claim, and then fails to list the accounts.
    pub fails_to_list: bool,
    /// Its balances have two more decimals.
    pub sends_fractions: bool,
    /// An error about nothing in particular: its code and message.
    pub error: Option<(&'static str, String)>,
    unclaimed: HashSet<String>,
    passwords: HashSet<String>,
}

impl Banks {
    /// It can be claimed once.
    pub fn setup_token(&self) -> String {
        let mut world = self.world();
        let code = store::random_id::<16>();
        let token = STANDARD.encode(format!("{}/simplefin/claim/{code}", world.root));
        world.simplefin.unclaimed.insert(code);
        token
    }

    /// Those of the access URLs that it accepts.
    pub fn passwords(&self) -> Vec<String> {
        self.world().simplefin.passwords.iter().cloned().collect()
    }

    pub fn revoke_tokens(&self) {
        self.world().simplefin.passwords.clear();
    }
}

pub(super) fn routes() -> Router<Banks> {
    Router::new()
        .route("/simplefin/claim/{code}", post(claim))
        .route("/simplefin/accounts", get(accounts))
}

async fn claim(
    State(banks): State<Banks>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Response {
    let mut world = banks.world();
    if headers
        .get("content-length")
        .is_none_or(|length| length != "0")
    {
        return StatusCode::LENGTH_REQUIRED.into_response();
    }
    if !world.simplefin.unclaimed.remove(&code) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let password = store::random_id::<16>();
    let root = world.root.replace("//", &format!("//reader:{password}@"));
    world.simplefin.passwords.insert(password);
    format!("{root}/simplefin\n").into_response()
}

async fn accounts(
    State(banks): State<Banks>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Response {
    let mut world = banks.world();
    let Some(password) = password_in(&headers).filter(|it| world.simplefin.passwords.contains(it))
    else {
        return StatusCode::FORBIDDEN.into_response();
    };
    if world.count_read(&password) > REQUESTS_A_DAY {
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    if world.simplefin.fails_to_list {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    let end: i64 = query["end-date"].parse().unwrap();
    let start: i64 = query["start-date"].parse().unwrap();
    let listing = Listing {
        world: &world,
        // A longer window is cut short without a word.
        window: start.max(end - MAX_WINDOW_SECONDS)..end,
        has_pending: query.contains_key("pending") || world.simplefin.sends_pending,
    };
    let is_version_2 = query.get("version").is_some_and(|version| version == "2");
    if is_version_2 && !world.simplefin.speaks_version_1 {
        Json(listing.version_2()).into_response()
    } else {
        Json(listing.version_1()).into_response()
    }
}

fn password_in(headers: &HeaderMap) -> Option<String> {
    let encoded = headers
        .get("authorization")?
        .to_str()
        .ok()?
        .strip_prefix("Basic ")?;
    let credentials = String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?;
    Some(credentials.strip_prefix("reader:")?.to_owned())
}

struct Listing<'a> {
    world: &'a World,
    window: Range<i64>,
    has_pending: bool,
}

impl Listing<'_> {
    fn version_2(&self) -> Value {
        let mut connections = Vec::new();
        let mut accounts = Vec::new();
        for account in &self.world.accounts {
            let login = json!({
                "conn_id": self.login_id(account), "name": account.bank,
                "org_id": account.bank, "sfin_url": self.world.root,
            });
            if !connections.contains(&login) {
                connections.push(login);
            }
            let mut listed = self.account(account);
            listed["conn_id"] = self.login_id(account).into();
            accounts.push(listed);
        }
        json!({ "errlist": self.errors(), "connections": connections, "accounts": accounts })
    }

    fn version_1(&self) -> Value {
        let mut accounts = Vec::new();
        for account in &self.world.accounts {
            let mut listed = self.account(account);
            listed["org"] = json!({ "name": account.bank, "sfin-url": self.world.root });
            accounts.push(listed);
        }
        let errors: Vec<Value> = self.errors().iter().map(|it| it["msg"].clone()).collect();
        json!({ "errors": errors, "accounts": accounts })
    }

    fn errors(&self) -> Vec<Value> {
        let mut errors = Vec::new();
        for account in &self.world.accounts {
            let conn_id = self.login_id(account);
            if account.is_locked {
                let msg = format!("Connection to {} may need attention", account.bank);
                errors.push(json!({ "code": "con.auth", "msg": msg, "conn_id": conn_id }));
            } else if account.is_incomplete {
                errors.push(json!({
                    "code": "act.missingdata", "msg": "Failed to get all transactions.",
                    "conn_id": conn_id, "account_id": self.account_id(account),
                }));
            }
        }
        let general = self.world.simplefin.error.iter();
        errors.extend(general.map(|(code, msg)| json!({ "code": code, "msg": msg })));
        errors
    }

    fn login_id(&self, account: &BankAccount) -> String {
        format!("CON-{}-{}", account.bank, self.world.generation)
    }

    fn account_id(&self, account: &BankAccount) -> String {
        format!("ACT-{}-{}", account.id, self.world.generation)
    }

    fn account(&self, account: &BankAccount) -> Value {
        let read_at = account.frozen_at.unwrap_or(self.world.clock.now());
        let balance = account.balance_on(day_of(read_at));
        let mut stated = decimal(if account.flips_balance {
            -balance
        } else {
            balance
        });
        if self.world.simplefin.sends_fractions {
            stated += "42";
        }
        let is_listed = |&(index, row): &(usize, &BankRow)| {
            let is_withheld = account.is_locked || (account.is_incomplete && index % 2 == 1);
            let is_known = row.date <= day_of(read_at) && self.world.is_in_history(row.date);
            let is_asked_for =
                self.window.contains(&noon(row)) && (self.has_pending || !row.is_pending);
            is_known && is_asked_for && !is_withheld
        };
        let rows = account.rows.iter().enumerate().filter(is_listed);
        json!({
            "id": self.account_id(account),
            "name": account.name,
            "currency": account.currency,
            "balance": stated,
            "available-balance": decimal(balance + 50_000),
            "balance-date": read_at.as_second(),
            "transactions": rows.map(|(_, row)| transaction(row)).collect::<Vec<_>>(),
        })
    }
}

fn transaction(row: &BankRow) -> Value {
    json!({
        "id": row.id,
        "posted": if row.is_pending { 0 } else { noon(row) },
        "transacted_at": noon(row),
        "pending": row.is_pending,
        "amount": decimal(row.cents),
        "description": row.text,
        "payee": row.text.to_lowercase(),
        "memo": "",
        "mcc": row.merchant_code,
    })
}

fn noon(row: &BankRow) -> i64 {
    TimeZone::UTC
        .to_timestamp(row.date.at(12, 0, 0, 0))
        .unwrap()
        .as_second()
}
