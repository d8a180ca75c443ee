//! Responses other than a page: those that htmx acts on, downloads and streams.

use std::convert::Infallible;

use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt};
use ledger::Applied;

use crate::page::html;

/// Fires an event in the page.
pub fn announce(event: &'static str) -> Response {
    (StatusCode::NO_CONTENT, [("hx-trigger", event)]).into_response()
}

/// Closes any dialog and redraws the page in place.
pub fn refresh() -> Response {
    announce("changed")
}

pub fn go_to(path: &str) -> Response {
    (StatusCode::NO_CONTENT, [("hx-redirect", path)]).into_response()
}

#[derive(Template)]
#[template(path = "toast.html")]
struct Toast<'a> {
    message: &'a str,
    /// Where to post to undo it.
    undo: Option<&'a str>,
}

impl IntoResponse for Toast<'_> {
    fn into_response(self) -> Response {
        let headers = [
            ("hx-trigger", "changed"),
            ("hx-retarget", "#toasts"),
            ("hx-reswap", "innerHTML"),
        ];
        (headers, html(self)).into_response()
    }
}

/// [`refresh`], with a passing message.
pub fn toast(message: &str) -> Response {
    let toast = Toast {
        message,
        undo: None,
    };
    toast.into_response()
}

/// [`toast`], with an Undo button that posts to `undo`.
pub fn undoable(message: &str, undo: &str) -> Response {
    let toast = Toast {
        message,
        undo: Some(undo),
    };
    toast.into_response()
}

/// [`undoable`], for a change to the ledger.
pub fn changed(applied: &Applied) -> Response {
    undoable(&applied.summary, &format!("/changes/{}/undo", applied.id))
}

/// A file that the browser saves under `name`.
pub fn download(name: &str, media_type: &str, content: impl IntoResponse) -> Response {
    // This header reads `+` as itself, and does not allow `*`.
    let name = encoded(name).replace('+', "%20").replace('*', "%2A");
    let disposition = format!("attachment; filename*=UTF-8''{name}");
    let headers = [
        (header::CONTENT_DISPOSITION, disposition.as_str()),
        (header::CONTENT_TYPE, media_type),
    ];
    (headers, content).into_response()
}

pub fn event_stream(events: impl Stream<Item = Event> + Send + 'static) -> Response {
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // nginx would otherwise hold events back in its buffer.
    ([("x-accel-buffering", "no")], events).into_response()
}

/// Text as it goes into an address.
pub fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// `path` with these fields as its query.
pub fn link<T: AsRef<str>>(path: &str, pairs: impl IntoIterator<Item = (T, T)>) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish();
    if query.is_empty() {
        path.into()
    } else {
        format!("{path}?{query}")
    }
}
