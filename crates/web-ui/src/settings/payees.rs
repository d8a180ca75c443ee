//! Payees: renaming and merging them.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::PayeeEdit;
use ledger::text::{counted, filled};
use store::User;

use super::search::{PAGE_SIZE, Search};
use crate::page::{Page, html};
use crate::pager::Pager;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

const PAYEES: &str = "SELECT payee, COUNT(DISTINCT transaction_id) FROM transactions \
    WHERE payee <> '' GROUP BY payee ORDER BY payee";
const MAX_PAYEES: usize = 250_000;

pub fn routes() -> Routes {
    Routes::new().route("/settings/payees", get(show).post(rename))
}

struct Payee {
    name: String,
    transactions: String,
}

#[derive(Template)]
#[template(path = "settings/payees.html")]
struct PayeesPage {
    page: Page,
    payees: Vec<Payee>,
    search: Search,
    pager: Pager,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(search): Query<Search>,
) -> Result<Html<String>> {
    let query = reports::Query::new(PAYEES).max_rows(MAX_PAYEES);
    let mut rows = app.reports.query(&page.user, query).await?.rows;
    rows.retain(|row| row[0].as_str().is_some_and(|name| search.finds(name)));
    let pager = search.pager(&page, rows.len());
    let shown = rows.iter().skip(pager.skipped).take(PAGE_SIZE);
    let payees = shown
        .map(|row| Payee {
            name: row[0].as_str().unwrap_or_default().to_owned(),
            transactions: page.locale.number(&row[1].to_string()),
        })
        .collect();
    html(PayeesPage {
        page,
        payees,
        search,
        pager,
    })
}

/// The form has a `payee` for each that is ticked.
async fn rename(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Vec<(String, String)>>,
) -> Result<Response> {
    let values_of = |wanted: &'static str| {
        let fields = form.iter().filter(move |(name, _)| name == wanted);
        fields.filter_map(|(_, value)| filled(value))
    };
    let payees: Vec<String> = values_of("payee").collect();
    let old_names = match payees.as_slice() {
        [] => return Err(Error::refused("Tick the payees to rename or merge.")),
        [only] => format!("the payee {only}"),
        several => counted(several.len(), "payee", "payees"),
    };
    let Some(name) = values_of("name").next() else {
        return Err(Error::refused("Type the name that they are to have."));
    };

    let mut draft = app.ledger.draft(&user).await?;
    let edit = PayeeEdit {
        payees,
        name: name.clone(),
        ..PayeeEdit::default()
    };
    let outcomes = draft.edit_payees(&[edit]).await?;
    let summary = if outcomes.iter().any(|outcome| outcome.is_merge) {
        format!("Merge {old_names} into {name}")
    } else {
        format!("Rename {old_names} to {name}")
    };
    save_as(&app, &user, draft, summary).await
}
