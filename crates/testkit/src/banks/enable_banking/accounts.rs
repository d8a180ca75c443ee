//! An account's balances and transactions.

use std::collections::HashMap;

use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use jiff::civil::Date;
use serde_json::{Value, json};

use super::{Paging, refusal};
use crate::banks::account::decimal;
use crate::banks::{BankAccount, BankRow, Banks, World};

const READS_A_DAY: usize = 4;
const PAGE_ROWS: usize = 20;
const OVERDRAFT_CENTS: i64 = 50_000;

pub(super) fn routes() -> Router<Banks> {
    Router::new()
        .route("/accounts/{uid}/balances", get(balances))
        .route("/accounts/{uid}/transactions", get(transactions))
}

/// `None` if it cannot be read. A locked account is refused as if the whole session had ended.
fn readable(world: &World, uid: &str) -> Option<BankAccount> {
    let (session, index) = uid.rsplit_once('-')?;
    let session = world.enable_banking.sessions.get(session)?;
    let account = &world.accounts[index.parse::<usize>().ok()?];
    (session.valid_until > world.clock.now() && !account.is_locked).then(|| account.clone())
}

fn expired() -> Response {
    refusal(401, "EXPIRED_SESSION", "Session is expired")
}

async fn balances(State(banks): State<Banks>, Path(uid): Path<String>) -> Response {
    let world = banks.world();
    let Some(account) = readable(&world, &uid) else {
        return expired();
    };
    let booked = account.balance_on(Date::MAX);
    let balance = |kind: &str, cents: i64| {
        let amount = json!({ "amount": decimal(cents), "currency": account.currency });
        json!({ "balance_type": kind, "balance_amount": amount, "reference_date": null })
    };
    let mut balances = vec![balance("ITAV", booked + OVERDRAFT_CENTS)];
    if !world.enable_banking.sends_no_booked_balance {
        balances.push(balance(
            "CLBD",
            if account.flips_balance {
                -booked
            } else {
                booked
            },
        ));
    }
    Json(json!({ "balances": balances })).into_response()
}

async fn transactions(
    State(banks): State<Banks>,
    Path(uid): Path<String>,
    Query(query): Query<HashMap<String, String>>,
) -> Response {
    let mut world = banks.world();
    let Some(account) = readable(&world, &uid) else {
        return if world.enable_banking.locked_is_missing {
            refusal(404, "ACCOUNT_DOES_NOT_EXIST", "No account found")
        } else {
            expired()
        };
    };
    let key = query.get("continuation_key");
    if key.is_none() && world.count_read(&uid) > READS_A_DAY {
        return refusal(429, "ASPSP_RATE_LIMIT_EXCEEDED", "Rate limit exceeded");
    }
    let quirks = &world.enable_banking;
    let from: Date = query["date_from"].parse().unwrap();
    if let Some((days, code)) = quirks.longest_period
        && from < world.days_ago(days)
    {
        return refusal(422, code, "Wrong period");
    }

    let is_listed = |row: &&BankRow| {
        let is_asked_for = row.date >= from && !row.is_pending;
        world.is_in_history(row.date) && (is_asked_for || quirks.ignores_filters)
    };
    let rows: Vec<&BankRow> = account.rows.iter().rev().filter(is_listed).collect();
    let start: usize = key.map_or(0, |key| key.trim_start_matches("row=").parse().unwrap());
    let end = start + PAGE_ROWS;
    let is_last = end >= rows.len();
    let next = match quirks.paging {
        Paging::Endless => Some(end),
        Paging::RepeatsKey if is_last => Some(start),
        _ if is_last => None,
        Paging::Overlapping => Some(end - 1),
        Paging::Proper | Paging::RepeatsKey => Some(end),
    };
    let page = rows.iter().skip(start).take(PAGE_ROWS);
    let page: Vec<Value> = page.map(|row| transaction(&world, &account, row)).collect();
    let key = next.map(|start| format!("row={start}"));
    Json(json!({ "transactions": page, "continuation_key": key })).into_response()
}

fn transaction(world: &World, account: &BankAccount, row: &BankRow) -> Value {
    let holder = json!({ "name": "Account Holder" });
    let other = json!({ "name": row.text });
    let (direction, debtor, creditor) = if row.cents < 0 {
        ("DBIT", holder, other)
    } else {
        ("CRDT", other, holder)
    };
    json!({
        "entry_reference": (!world.enable_banking.sends_no_references).then_some(&row.id),
        "transaction_id": store::random_id::<8>(),
        "status": if row.is_pending { "PDNG" } else { "BOOK" },
        "transaction_amount": { "amount": decimal(row.cents.abs()), "currency": account.currency },
        "credit_debit_indicator": direction,
        "booking_date": row.date.to_string(),
        "value_date": null,
        "debtor": debtor,
        "creditor": creditor,
        "remittance_information": [],
        "merchant_category_code": row.merchant_code,
    })
}
