//! The list of connections, syncing one now, and disconnecting it.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get, post};
use feeds::{Connection, Link, Provider, Synced, Target};
use ledger::Catalog;
use store::User;

use super::{PATH, to_the_end};
use crate::page::{Page, html};
use crate::reply::{toast, undoable};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show))
        .route("/settings/connections/ecb", post(turn_on_rates))
        .route("/settings/connections/{id}", delete(disconnect))
        .route("/settings/connections/{id}/sync", post(sync))
}

#[derive(Template)]
#[template(path = "connections/list.html")]
struct ListPage {
    page: Page,
    catalog: Catalog,
    cards: Vec<Card>,
    paused: Vec<Connection>,
    /// The bank that the user has been sent to, and is not back from.
    visited_bank: Option<String>,
}

struct Card {
    connection: Connection,
    problems: Vec<String>,
    /// Whose it is, if not the user's.
    member: Option<String>,
}

impl Card {
    /// Other members see only the accounts that feed the ledger.
    fn links(&self) -> Vec<&Link> {
        let links = self.connection.state.links.iter();
        links
            .filter(|link| self.member.is_none() || link.account().is_some())
            .collect()
    }
}

impl ListPage {
    fn has_rates(&self) -> bool {
        let mut cards = self.cards.iter();
        cards.any(|card| card.connection.provider == Provider::Ecb)
    }

    fn destination(&self, link: &Link) -> &str {
        match link.account_in(&self.catalog) {
            Some(account) => &account.name,
            None if link.target == Target::Skipped => "Not synced",
            None => "Not chosen",
        }
    }
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let user = &page.user;
    let catalog = app.ledger.catalog(user.id).await?;
    let names = app.store.user_names().await?;
    let mut cards = Vec::new();
    for connection in app.feeds.connections(user.id).await? {
        let member = names
            .get(&connection.user)
            .filter(|_| connection.user != user.id);
        cards.push(Card {
            problems: connection.problems(user, &catalog, app.store.clock()),
            member: member.cloned(),
            connection,
        });
    }
    html(ListPage {
        paused: app.feeds.paused_connections(user.id).await?,
        visited_bank: app.feeds.visited_bank(user.id).await?,
        page,
        catalog,
        cards,
    })
}

async fn turn_on_rates(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Response> {
    let id = app.feeds.turn_on_rates(&user).await?.id;
    Ok(outcome(&sync_now(app, user, id).await?))
}

async fn sync(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    Ok(outcome(&sync_now(app, user, id).await?))
}

pub(super) async fn sync_now(app: App, user: User, id: i64) -> Result<Synced> {
    to_the_end(async move { app.feeds.sync(&user, id).await }).await
}

/// A failure too redraws the page, which then shows it.
pub(super) fn outcome(synced: &Synced) -> Response {
    let news = format!("Synced {}: {}.", synced.name, synced.news());
    match (&synced.error, synced.change) {
        (Some(error), _) => toast(&format!("{} was not synced. {error}", synced.name)),
        (None, Some(change)) => undoable(&news, &format!("/changes/{change}/undo")),
        (None, None) => toast(&news),
    }
}

async fn disconnect(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let connection = app.feeds.disconnect(&user, id).await?;
    let advice = match connection.provider {
        Provider::SimpleFin => " To end its access too, disable the token on SimpleFIN's site.",
        Provider::EnableBanking => " Your application's key is kept for other banks.",
        Provider::Ecb => "",
    };
    let name = connection.name();
    Ok(toast(&format!(
        "Disconnected {name}. What it brought stays.{advice}"
    )))
}
