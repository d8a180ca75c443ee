//! Enable Banking, and the banks behind it.

mod accounts;
mod application;
mod consent;

use std::collections::HashMap;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::json;

use super::server::Banks;

pub use application::{APPLICATION_ID, application_key};

#[derive(Default)]
pub struct EnableBankingQuirks {
    /// Those that the application has. With none, it has one at which nothing answers.
    pub redirect_urls: Vec<String>,
    /// The user says no at the bank.
    pub is_denied: bool,
    /// It refuses a period of more days, with this code.
    pub longest_period: Option<(i64, &'static str)>,
    /// It lists pending rows, and every day, whatever it is asked for.
    pub ignores_filters: bool,
    /// Its rows have no `entry_reference`.
    pub sends_no_references: bool,
    /// It gives only an available balance.
    pub sends_no_booked_balance: bool,
    /// It gives each account's currency as `XXX`.
    pub names_no_currency: bool,
    /// A locked account answers 404, and not 401.
    pub locked_is_missing: bool,
    pub paging: Paging,
    visits: HashMap<String, consent::Visit>,
    sessions: HashMap<String, consent::Visit>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paging {
    #[default]
    Proper,
    /// Each page starts with the last row of the one before.
    Overlapping,
    /// The last page names itself as the next.
    RepeatsKey,
    /// Empty pages follow the last, each with a new key.
    Endless,
}

impl Banks {
    pub fn open_sessions(&self) -> usize {
        self.world().enable_banking.sessions.len()
    }

    /// As a user can at their bank.
    pub fn revoke_consents(&self) {
        self.world().enable_banking.sessions.clear();
    }
}

pub(super) fn routes(banks: &Banks) -> Router<Banks> {
    let signed = consent::routes().merge(accounts::routes());
    let api = application::requiring_token(signed, banks).merge(consent::browser_routes());
    Router::new().nest("/enable-banking", api)
}

fn refusal(status: u16, code: &str, message: &str) -> Response {
    let body = json!({ "code": status, "error": code, "message": message, "detail": null });
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}
