//! One error type for every route. Internal causes are logged, never shown.

use askama::Template;
use axum::Json;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use store::passwords;

use crate::api::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Error {
    pub status: StatusCode,
    pub message: String,
}

impl Error {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self {
            status,
            message: message.to_string(),
        }
    }

    /// Input that the user can correct.
    pub fn refused(message: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "Something went wrong in the server. Its log has the cause.",
        )
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        // PostgreSQL's code for text that it cannot store.
        if cause
            .as_database_error()
            .and_then(|error| error.code())
            .as_deref()
            == Some("22021")
        {
            return Self::refused("Text cannot hold a NUL character.");
        }
        tracing::error!(%cause, "a request could not use the database");
        let message = "The database cannot be reached or written to just now. Nothing was changed. Try again shortly.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Database(cause) => cause.into(),
            store::Error::BadUserName | store::Error::UserExists(_) => Self::refused(error),
            _ => Self::internal(error),
        }
    }
}

impl From<passwords::Error> for Error {
    fn from(error: passwords::Error) -> Self {
        match error {
            passwords::Error::BadLength => Self::refused(error),
            passwords::Error::Wrong => Self::new(StatusCode::UNAUTHORIZED, error),
            passwords::Error::TooManyAttempts => Self::new(StatusCode::TOO_MANY_REQUESTS, error),
            passwords::Error::Database(cause) => cause.into(),
            passwords::Error::Hashing(_) => Self::internal(error),
        }
    }
}

impl From<agent::Error> for Error {
    fn from(error: agent::Error) -> Self {
        match error {
            agent::Error::NotFound(what) => Self::not_found(what),
            agent::Error::Busy | agent::Error::AlreadyDecided => {
                Self::new(StatusCode::CONFLICT, error)
            }
            agent::Error::Refused(message) => Self::refused(message),
            agent::Error::TooLarge(message) => Self::new(StatusCode::PAYLOAD_TOO_LARGE, message),
            agent::Error::Database(cause) => cause.into(),
            agent::Error::Unreadable(_) => Self::internal(error),
        }
    }
}

impl From<ledger::Error> for Error {
    fn from(error: ledger::Error) -> Self {
        use ledger::Error::*;
        match error {
            Database(cause) => cause.into(),
            NoSuchRow { .. } => Self::new(StatusCode::NOT_FOUND, error),
            NoSuchChange => Self::not_found("change"),
            Stale { .. } | Conflict(_) | AlreadyUndone | NothingToUndo => {
                Self::new(StatusCode::CONFLICT, error)
            }
            _ if error.is_internal() => Self::internal(error),
            _ => Self::refused(error),
        }
    }
}

impl From<askama::Error> for Error {
    fn from(cause: askama::Error) -> Self {
        Self::internal(cause)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}

/// Plain text, like axum's own rejections. [`present`] dresses both.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    message: &'a str,
}

/// Gives every error a page if a browser is navigating, and JSON otherwise.
pub async fn present(request: Request, next: Next) -> Response {
    let wants_page = crate::guard::is_navigation(request.headers());
    let response = next.run(request).await;
    let is_plain = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if response.status().as_u16() < 400 || !is_plain {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, usize::MAX)
        .await
        .unwrap_or_default();
    let mut message = String::from_utf8_lossy(&text);
    if message.is_empty() {
        message = parts.status.canonical_reason().unwrap_or_default().into();
    }
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    match wants_page {
        true => (parts, Html(ErrorPage { message: &message }.to_string())).into_response(),
        false => (
            parts,
            Json(Problem {
                message: message.into(),
            }),
        )
            .into_response(),
    }
}
