//! Keeps an open chat page up to date, by sending it HTML while a run lasts.

use agent::{Cursor, Log, Update};
use askama::Template;
use async_stream::try_stream;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::{Response, sse};
use futures::{Stream, StreamExt};
use serde::Deserialize;
use store::User;

use super::markdown;
use super::turn::Turn;
use super::view::{ThreadList, ThreadState};
use crate::api::event_stream;
use crate::{App, Result};

#[derive(Deserialize)]
pub struct From {
    /// The place of the last turn that the page has.
    #[serde(default)]
    from: usize,
}

pub async fn follow(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Query(query): Query<From>,
) -> Result<Response> {
    let log = app.agent.thread(user.id, &id).await?.log;
    // After an error the stream just closes, and the browser connects again.
    Ok(event_stream(
        frames(app, user, id, log, query.from).filter_map(async |frame| frame.ok()),
    ))
}

#[derive(Template)]
#[template(path = "chat/rest.html")]
struct Rest {
    state: ThreadState,
    threads: ThreadList,
    pending: i64,
}

fn frames(
    app: App,
    user: User,
    id: String,
    mut log: Log,
    mut from: usize,
) -> impl Stream<Item = Result<sse::Event>> {
    let frame = |name, html: String| {
        sse::Event::default()
            .event(name)
            .data(html.replace('\r', ""))
    };
    try_stream! {
        let mut batches = Box::pin(app.agent.follow(user.id, &id, Cursor::at(log.events().len())));
        let (mut draft, mut has_news) = (String::new(), true);
        loop {
            if has_news {
                for turn in Turn::all(&app, &user, &id, &log, from).await? {
                    yield frame("turn", turn.render()?);
                }
                from = log.turn_start();
            }
            if !draft.is_empty() {
                yield frame("draft", markdown::render(&draft, &[], &id));
            }
            let Some(batch) = batches.next().await else { break };
            has_news = false;
            for update in batch? {
                match update {
                    Update::Text { delta, .. } => draft += &delta,
                    Update::Event { event, .. } => {
                        log.push(event);
                        draft.clear();
                        has_news = true;
                    }
                }
            }
        }
        let catalog = app.agent.skills().sync(user.id).await;
        let state = ThreadState::new(&catalog, &id, &log);
        let threads = ThreadList::load(&app, &user, &id, "").await?;
        let pending = app.agent.pending_approval_count(user.id).await?;
        let rest = Rest { state, threads, pending };
        yield frame("end", rest.render()?);
    }
}
