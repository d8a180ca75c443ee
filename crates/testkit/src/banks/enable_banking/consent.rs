//! From the list of banks to a session.

use std::collections::{BTreeSet, HashMap};

use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::refusal;
use crate::banks::{BankAccount, Banks, World};

/// Every bank is there.
const COUNTRY: &str = "FI";
const MAX_CONSENT_SECONDS: i64 = 90 * 24 * 60 * 60;

#[derive(Clone)]
pub(super) struct Visit {
    bank: String,
    state: String,
    redirect_url: String,
    pub valid_until: Timestamp,
}

impl Banks {
    /// Does what the user does at the address that they were sent to. Returns where the bank sends
    /// them next.
    pub fn consent_at(&self, address: &str) -> String {
        let (_, code) = address.rsplit_once('/').unwrap();
        let world = self.world();
        let visit = &world.enable_banking.visits[code];
        let outcome = if world.enable_banking.is_denied {
            "error=access_denied&error_description=Cancelled+by+user".to_owned()
        } else {
            format!("code={code}")
        };
        format!("{}?state={}&{outcome}", visit.redirect_url, visit.state)
    }
}

pub(super) fn routes() -> Router<Banks> {
    Router::new()
        .route("/application", get(application))
        .route("/aspsps", get(list_banks))
        .route("/auth", post(start_visit))
        .route("/sessions", post(open_session))
        .route("/sessions/{id}", get(session).delete(close_session))
}

pub(super) fn browser_routes() -> Router<Banks> {
    Router::new().route("/visit/{code}", get(sign_in))
}

async fn sign_in(State(banks): State<Banks>, Path(code): Path<String>) -> Redirect {
    Redirect::to(&banks.consent_at(&format!("/{code}")))
}

fn redirect_urls(world: &World) -> Vec<String> {
    let mut urls = world.enable_banking.redirect_urls.clone();
    if urls.is_empty() {
        urls.push(format!("{}/nowhere", world.root));
    }
    urls
}

async fn application(State(banks): State<Banks>) -> Json<Value> {
    Json(
        json!({ "name": "Bursar", "active": true, "redirect_urls": redirect_urls(&banks.world()) }),
    )
}

async fn list_banks(
    State(banks): State<Banks>,
    Query(query): Query<HashMap<String, String>>,
) -> Json<Value> {
    let world = banks.world();
    let mut names: BTreeSet<&String> = world.accounts.iter().map(|it| &it.bank).collect();
    names.retain(|_| {
        query
            .get("country")
            .is_none_or(|country| country == COUNTRY)
    });
    let describe = |name| json!({ "name": name, "country": COUNTRY, "maximum_consent_validity": MAX_CONSENT_SECONDS });
    Json(json!({ "aspsps": names.into_iter().map(describe).collect::<Vec<_>>() }))
}

async fn start_visit(State(banks): State<Banks>, Json(request): Json<Value>) -> Response {
    let mut world = banks.world();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let visit = Visit {
        bank: text(&request["aspsp"]["name"]),
        state: text(&request["state"]),
        redirect_url: text(&request["redirect_url"]),
        valid_until: text(&request["access"]["valid_until"]).parse().unwrap(),
    };
    if !redirect_urls(&world).contains(&visit.redirect_url) {
        return refusal(400, "REDIRECT_URI_NOT_ALLOWED", "Redirect URI not allowed");
    }
    if visit.valid_until.as_second() > world.clock.now().as_second() + MAX_CONSENT_SECONDS {
        return refusal(422, "WRONG_REQUEST_PARAMETERS", "The consent is too long");
    }
    let code = store::random_id::<16>();
    let url = format!("{}/enable-banking/visit/{code}", world.root);
    world.enable_banking.visits.insert(code, visit);
    Json(json!({ "url": url })).into_response()
}

async fn open_session(State(banks): State<Banks>, Json(request): Json<Value>) -> Response {
    let mut world = banks.world();
    let code = request["code"].as_str().unwrap();
    let Some(visit) = world.enable_banking.visits.remove(code) else {
        return refusal(422, "WRONG_AUTHORIZATION_CODE", "Wrong authorization code");
    };
    let id = store::random_id::<16>();
    let describe = |(index, account): (usize, &BankAccount)| {
        let is_named = !world.enable_banking.names_no_currency;
        json!({
            "uid": format!("{id}-{index}"),
            "identification_hash": format!("hash/{index}=="),
            "account_id": { "iban": format!("FI00123456000{:05}", index + 1001), "other": null },
            "name": "Account Holder",
            "details": null,
            "product": account.name,
            "cash_account_type": if account.name.contains("Card") { "CARD" } else { "CACC" },
            "currency": if is_named { account.currency.as_str() } else { "XXX" },
        })
    };
    let all = world.accounts.iter().enumerate();
    let accounts: Vec<Value> = all
        .filter(|(_, it)| it.bank == visit.bank)
        .map(describe)
        .collect();
    let valid_until = visit
        .valid_until
        .strftime("%Y-%m-%dT%H:%M:%S.000000+00:00")
        .to_string();
    world.enable_banking.sessions.insert(id.clone(), visit);
    let access = json!({ "valid_until": valid_until });
    Json(json!({ "session_id": id, "accounts": accounts, "access": access })).into_response()
}

async fn session(State(banks): State<Banks>, Path(id): Path<String>) -> Json<Value> {
    let world = banks.world();
    let status = match world.enable_banking.sessions.get(&id) {
        Some(session) if session.valid_until > world.clock.now() => "AUTHORIZED",
        Some(_) => "EXPIRED",
        None => "REVOKED",
    };
    Json(json!({ "status": status }))
}

async fn close_session(State(banks): State<Banks>, Path(id): Path<String>) -> Json<Value> {
    banks.world().enable_banking.sessions.remove(&id);
    Json(json!({ "message": "OK" }))
}
