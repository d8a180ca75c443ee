//! The chat page and its list of threads.

use std::sync::Arc;

use agent::model::{Provider, Selection};
use agent::skills::Catalog;
use agent::{Log, ThreadSummary, Usage};
use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use axum::routing::get;
use serde::Deserialize;
use store::User;

use super::turn::Turn;
use crate::page::{Page, html};
use crate::reply::encoded;
use crate::{App, Result, Routes};

const TURNS_PER_PAGE: usize = 30;
const THREADS_PER_PAGE: usize = 60;
/// How far down the list a chat may be, and still be shown in it when it is opened.
const MAX_THREADS_TO_REACH: usize = 10 * THREADS_PER_PAGE + 1;
const STARTERS: [&str; 4] = [
    "Show me a chart of my spending by category.",
    "How much did I spend last month?",
    "Who are my top payees this year?",
    "Chart my spending by month.",
];

pub fn routes() -> Routes {
    Routes::new()
        .route("/", get(new_chat))
        .route("/chat", get(search))
        .route("/chat/{id}", get(show))
}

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
    /// What a task wrote is read from its start, and any other chat opens at its end.
    opens_at_start: bool,
    /// Text for the message box.
    ask: String,
    model: Selection,
    catalog: Arc<Catalog>,
    state: ThreadState,
    threads: ThreadList,
}

#[derive(Deserialize)]
struct Options {
    #[serde(default)]
    ask: String,
    /// How many of the latest turns to show.
    turns: Option<usize>,
    /// These two keep the list of chats as it was when this one was chosen from it.
    #[serde(default)]
    q: String,
    #[serde(default)]
    pages: u16,
}

async fn new_chat(
    State(app): State<App>,
    page: Page,
    Query(options): Query<Options>,
) -> Result<Html<String>> {
    html(ChatPage::load(&app, page, "", "", &Log::default(), options).await?)
}

async fn show(
    State(app): State<App>,
    mut page: Page,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> Result<Html<String>> {
    let thread = app.agent.thread(page.user.id, &id).await?;
    if thread.is_unread {
        app.agent.mark_thread_read(page.user.id, &id).await?;
        page.unread -= 1;
    }
    let mut chat = ChatPage::load(&app, page, &id, &thread.title, &thread.log, options).await?;
    chat.opens_at_start = thread.is_unread;
    html(chat)
}

impl ChatPage {
    async fn load(
        app: &App,
        page: Page,
        id: &str,
        title: &str,
        log: &Log,
        options: Options,
    ) -> Result<Self> {
        let user = &page.user;
        let turns_shown = options.turns.unwrap_or(TURNS_PER_PAGE).max(1);
        let last_hidden_turn = log.turns().nth_back(turns_shown);
        let from = last_hidden_turn.map_or(0, |index| index + 1);
        let turns = Turn::all(app, user, id, log, from).await?;
        let catalog = app.agent.skills().sync(user.id).await;
        let title = if title.is_empty() { "New chat" } else { title };
        let search = Search {
            q: options.q,
            current: id.to_owned(),
            pages: options.pages,
        };
        Ok(Self {
            id: id.to_owned(),
            title: title.to_owned(),
            earlier: last_hidden_turn.map(|_| turns_shown * 2),
            // Only a chat with no turns says so.
            is_ledger_empty: turns.is_empty() && has_no_accounts(app, user).await?,
            opens_at_start: false,
            ask: options.ask,
            model: app.agent.models().selection(user.id).await?,
            state: ThreadState::new(&catalog, id, log),
            threads: ThreadList::load_in_turn(app, user, search).await?,
            catalog,
            turns,
            page,
        })
    }
}

async fn has_no_accounts(app: &App, user: &User) -> Result<bool> {
    let accounts = app.ledger.all::<ledger::Account>(user.id).await?;
    Ok(accounts.is_empty())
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
            .filter(|skill| catalog.offered().get(skill.name).is_some());
        Self {
            id: id.to_owned(),
            skills: active.map(|skill| skill.name.to_owned()).collect(),
            usage: log.usage(),
        }
    }
}

#[derive(Template)]
#[template(path = "chat/threads.html")]
pub struct ThreadList {
    threads: Vec<ThreadSummary>,
    current: String,
    /// What was searched for. Empty if all are listed.
    q: String,
    pages: usize,
    /// How many pages to ask for to see older ones.
    older: Option<usize>,
}

/// Which threads to list.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    /// The thread that is open.
    current: String,
    pages: u16,
}

impl Search {
    pub fn in_thread(self, id: &str) -> Self {
        Self {
            current: id.to_owned(),
            ..self
        }
    }
}

impl ThreadList {
    /// A search reads every message of every thread, so it waits for the user's other heavy work.
    async fn load_in_turn(app: &App, user: &User, search: Search) -> Result<Self> {
        let _turn = if search.q.trim().is_empty() {
            None
        } else {
            Some(app.reports.heavy_work().turn(user.id).await)
        };
        Self::load(app, user, search).await
    }

    /// The address of a chat in this list.
    fn link(&self, thread: &ThreadSummary) -> String {
        let path = format!("/chat/{}", thread.id);
        if self.q.is_empty() {
            return path;
        }
        let q = encoded(&self.q);
        format!("{path}?q={q}&pages={}", self.pages)
    }

    pub async fn load(app: &App, user: &User, search: Search) -> Result<Self> {
        let mut pages = usize::from(search.pages).max(1);
        let is_search = !search.q.trim().is_empty();
        let first_pages = pages * THREADS_PER_PAGE;
        let mut threads = app
            .agent
            .threads(user.id, &search.q, first_pages + 1)
            .await?;

        // The list goes on as far as the chat that is open.
        let is_current = |thread: &ThreadSummary| thread.id == search.current;
        let is_listed = threads.iter().take(first_pages).any(is_current);
        if !is_listed && !is_search && !search.current.is_empty() {
            threads = app.agent.threads(user.id, "", MAX_THREADS_TO_REACH).await?;
            let position = threads.iter().position(is_current).unwrap_or(0);
            pages = pages.max(position / THREADS_PER_PAGE + 1);
        }

        let shown = pages * THREADS_PER_PAGE;
        let has_older = threads.len() > shown;
        threads.truncate(shown);
        Ok(Self {
            threads,
            current: search.current,
            q: if is_search { search.q } else { String::new() },
            pages,
            older: has_older.then_some(pages + 1),
        })
    }
}

async fn search(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(search): Query<Search>,
) -> Result<Html<String>> {
    html(ThreadList::load_in_turn(&app, &user, search).await?)
}
