//! The chat page and its list of threads.

use std::sync::Arc;

use agent::model::{Provider, Selection};
use agent::skills::Catalog;
use agent::{Log, ThreadSummary, Usage};
use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use serde::Deserialize;
use store::User;

use super::turn::Turn;
use crate::page::{Page, html};
use crate::{App, Result};

const TURNS_PER_PAGE: usize = 30;
const LISTED_THREADS: usize = 60;
const STARTERS: [&str; 4] = [
    "Show me a chart of my spending by category.",
    "How much did I spend last month?",
    "Who are my top payees this year?",
    "Chart my spending by month.",
];

#[derive(Template)]
#[template(path = "chat/page.html")]
struct ChatPage {
    page: Page,
    /// Empty for a chat that has not begun.
    id: String,
    title: String,
    turns: Vec<Turn>,
    /// How many turns to ask for to see earlier ones.
    earlier: Option<usize>,
    is_ledger_empty: bool,
    /// Text for the message box.
    ask: String,
    model: Selection,
    catalog: Arc<Catalog>,
    state: ThreadState,
    threads: ThreadList,
}

#[derive(Deserialize)]
pub struct Options {
    #[serde(default)]
    ask: String,
    turns: Option<usize>,
}

pub async fn show(
    State(app): State<App>,
    page: Page,
    id: Option<Path<String>>,
    Query(options): Query<Options>,
) -> Result<Html<String>> {
    let (user, id) = (&page.user, id.map(|Path(id)| id).unwrap_or_default());
    let (title, log) = match id.as_str() {
        "" => (String::new(), Log::default()),
        id => app
            .agent
            .thread(user.id, id)
            .await
            .map(|thread| (thread.title, thread.log))?,
    };
    let shown = options.turns.unwrap_or(TURNS_PER_PAGE).max(1);
    let hidden = log.turns().nth_back(shown);
    let turns = Turn::all(&app, user, &id, &log, hidden.map_or(0, |place| place + 1)).await?;
    let catalog = app.agent.skills().sync(user.id).await;
    html(ChatPage {
        title: if title.is_empty() {
            "New chat".into()
        } else {
            title
        },
        earlier: hidden.map(|_| shown * 2),
        is_ledger_empty: turns.is_empty()
            && app.ledger.all::<ledger::Account>(user.id).await?.is_empty(),
        ask: options.ask,
        model: app.agent.models().selection(user.id).await?,
        state: ThreadState::new(&catalog, &id, &log),
        threads: ThreadList::load(&app, user, &id, "").await?,
        catalog,
        turns,
        id,
        page,
    })
}

/// The active skills and the tokens used.
#[derive(Template)]
#[template(path = "chat/state.html")]
pub struct ThreadState {
    id: String,
    skills: Vec<String>,
    usage: Usage,
}

impl ThreadState {
    pub fn new(catalog: &Catalog, id: &str, log: &Log) -> Self {
        let active = log
            .active_skills()
            .into_iter()
            .filter(|(name, _)| catalog.offered().get(name).is_some());
        Self {
            id: id.to_owned(),
            skills: active.map(|(name, _)| name.to_owned()).collect(),
            usage: log.usage(),
        }
    }
}

#[derive(Template)]
#[template(path = "chat/threads.html")]
pub struct ThreadList {
    threads: Vec<ThreadSummary>,
    current: String,
    is_search: bool,
}

impl ThreadList {
    pub async fn load(app: &App, user: &User, current: &str, search: &str) -> Result<Self> {
        let threads = app.agent.threads(user.id, search, LISTED_THREADS).await?;
        Ok(Self {
            threads,
            current: current.to_owned(),
            is_search: !search.trim().is_empty(),
        })
    }
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
    #[serde(default)]
    current: String,
}

pub async fn search(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(search): Query<Search>,
) -> Result<Html<String>> {
    html(ThreadList::load(&app, &user, &search.current, &search.q).await?)
}
