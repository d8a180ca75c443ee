//! Choosing which of the ledger's accounts each of a bank's goes to.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use feeds::{Choice, Connection, Link, Target};
use ledger::{AccountId, AccountKind, Catalog};
use store::User;
use strum::VariantArray;

use super::PATH;
use super::list::{outcome, sync_now};
use crate::fields::Fields;
use crate::page::{Page, html};
use crate::reply::go_to;
use crate::{App, Error, Result, Routes};

const SKIP: &str = "skip";

pub fn routes() -> Routes {
    Routes::new().route("/settings/connections/{id}/links", get(show).post(save))
}

/// Where a new connection goes next. If it has no accounts to choose for, the list says why.
pub(super) fn next_step(connection: &Connection) -> String {
    if connection.state.links.iter().any(Link::is_undecided) {
        format!("{PATH}/{}/links", connection.id)
    } else {
        PATH.to_owned()
    }
}

#[derive(Template)]
#[template(path = "connections/links.html")]
struct LinksPage {
    page: Page,
    name: String,
    id: i64,
    fields: Vec<LinkField>,
}

struct LinkField {
    link: Link,
    name: String,
    chosen: String,
    /// Each option's value and label.
    existing: Vec<(String, String)>,
    new: Vec<(String, String)>,
}

impl LinkField {
    fn new(link: &Link, catalog: &Catalog, connections: &[Connection]) -> Self {
        let identity = &link.identity;
        let mut links = connections.iter().flat_map(|it| &it.state.links);
        let chosen = match link.target {
            Target::Undecided {
                suggested: Some(id),
            } if catalog.account(id).is_some() => {
                let is_synced_already = links.any(|other| other.account() == Some(id));
                if is_synced_already {
                    SKIP.to_owned()
                } else {
                    existing(id)
                }
            }
            Target::Undecided { .. } => new(identity.kind),
            Target::Account(id) if link.account_in(catalog).is_some() => existing(id),
            Target::Account(_) | Target::Skipped => SKIP.to_owned(),
        };
        let accounts = catalog
            .accounts
            .iter()
            .filter(|it| it.currency == identity.currency);
        let kinds = AccountKind::VARIANTS.iter();
        Self {
            link: link.clone(),
            name: field_name(link),
            chosen,
            existing: accounts
                .map(|it| (existing(it.id), it.name.clone()))
                .collect(),
            new: kinds
                .map(|&kind| (new(kind), format!("New {kind} account")))
                .collect(),
        }
    }

    fn is_chosen(&self, value: &str) -> bool {
        self.chosen == value
    }
}

/// A provider's key may hold any character.
fn field_name(link: &Link) -> String {
    format!("link-{}", hex::encode(&link.identity.key))
}

fn existing(id: AccountId) -> String {
    format!("account:{id}")
}

fn new(kind: AccountKind) -> String {
    format!("new:{kind}")
}

fn parse_choice(text: &str) -> Option<Choice> {
    match text.split_once(':') {
        Some(("account", id)) => Some(Choice::Existing(AccountId(id.parse().ok()?))),
        Some(("new", kind)) => Some(Choice::New(kind.parse().ok()?)),
        _ => (text == SKIP).then_some(Choice::Skip),
    }
}

async fn show(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    let connection = app.feeds.connection(page.user.id, id).await?;
    let connections = app.feeds.connections(page.user.id).await?;
    let catalog = app.ledger.catalog(page.user.id).await?;
    let links = connection.state.links.iter();
    html(LinksPage {
        page,
        name: connection.name(),
        id,
        fields: links
            .map(|link| LinkField::new(link, &catalog, &connections))
            .collect(),
    })
}

async fn save(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let connection = app.feeds.connection(user.id, id).await?;
    let mut choices = HashMap::new();
    for link in &connection.state.links {
        let text = form.get(&field_name(link));
        // It was listed after the form was opened.
        if text.is_empty() {
            continue;
        }
        let choice = parse_choice(text).ok_or_else(|| Error::refused("Choose from the list."))?;
        // A form that is sent again must not make a second account.
        let was_linked = form.is(&format!("was-{}", field_name(link)), "linked");
        let is_repeat = matches!(choice, Choice::New(_)) && link.account().is_some() && !was_linked;
        if !is_repeat {
            choices.insert(link.identity.key.clone(), choice);
        }
    }
    app.feeds.link(&user, id, &choices).await?;
    let synced = sync_now(app, user, id).await?;
    if synced.error.is_some() {
        // The list would not show that the quota is used up.
        return Ok(outcome(&synced));
    }
    Ok(go_to(PATH))
}
