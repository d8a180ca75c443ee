//! Keeps an open chat page up to date, by sending it HTML while a run lasts.

use agent::{Cursor, Log, Update};
use askama::Template;
use async_stream::try_stream;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::{Response, sse};
use axum::routing::get;
use futures::{Stream, StreamExt};
use serde::Deserialize;
use store::User;

use super::markdown;
use super::turn::Turn;
use super::view::{Search, ThreadList, ThreadState};
use crate::reply::event_stream;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/chat/{id}/live", get(follow))
}

#[derive(Deserialize)]
struct Shown {
    /// The index of the last turn that the page has.
    #[serde(default)]
    from: usize,
}

async fn follow(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Query(shown): Query<Shown>,
    Query(listed): Query<Search>,
) -> Result<Response> {
    let log = app.agent.thread(user.id, &id).await?.log;
    let frames = frames(app, user, id, log, shown.from, listed);
    // After an error the stream just closes, and the browser connects again.
    Ok(event_stream(frames.filter_map(async |frame| frame.ok())))
}

/// What else on the page a run may have changed.
#[derive(Template)]
#[template(path = "chat/rest.html")]
struct Rest {
    state: ThreadState,
    threads: ThreadList,
    pending: i64,
}

impl Rest {
    async fn load(app: &App, user: &User, id: &str, log: &Log, listed: Search) -> Result<Self> {
        let catalog = app.agent.skills().sync(user.id).await;
        Ok(Self {
            state: ThreadState::new(&catalog, id, log),
            threads: ThreadList::load(app, user, listed.in_thread(id)).await?,
            pending: app.agent.pending_approval_count(user.id).await?,
        })
    }
}

/// A `turn` whenever the log grows, a `draft` as an answer is written, and at last an `end`.
fn frames(
    app: App,
    user: User,
    id: String,
    mut log: Log,
    mut from: usize,
    listed: Search,
) -> impl Stream<Item = Result<sse::Event>> {
    try_stream! {
        let end_of_log = Cursor::at(log.events().len());
        let mut batches = Box::pin(app.agent.follow(user.id, &id, end_of_log));
        let mut draft = String::new();
        let mut has_new_events = true;
        loop {
            if has_new_events {
                for turn in Turn::all(&app, &user, &id, &log, from).await? {
                    yield frame("turn", &turn.render()?);
                }
                from = log.turn_start();
                has_new_events = false;
            }
            if !draft.is_empty() {
                yield frame("draft", &markdown::render(&draft, &[], markdown::Place::default()));
            }
            let Some(batch) = batches.next().await else {
                break;
            };
            for update in batch? {
                match update {
                    Update::Text { delta, .. } => draft += &delta,
                    Update::Event { event, .. } => {
                        log.push(event);
                        draft.clear();
                        has_new_events = true;
                    }
                }
            }
        }
        let rest = Rest::load(&app, &user, &id, &log, listed).await?;
        yield frame("end", &rest.render()?);
    }
}

fn frame(name: &str, html: &str) -> sse::Event {
    // In an event stream, a carriage return would end the line.
    let data = html.replace('\r', "");
    sse::Event::default().event(name).data(data)
}
