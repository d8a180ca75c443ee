//! One error type for every route. Internal causes are logged, never shown.

use askama::Template;
use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use serde::Serialize;
use store::passwords;
use utoipa::ToSchema;

/// PostgreSQL's code for text that it cannot store.
const UNSTORABLE_TEXT: &str = "22021";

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

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn unauthorized(message: impl ToString) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, message)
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
        let code = cause.as_database_error().and_then(|error| error.code());
        if code.as_deref() == Some(UNSTORABLE_TEXT) {
            return Self::refused("Text cannot hold a NUL character.");
        }
        tracing::error!(%cause, "a request could not use the database");
        let message = "The database cannot be reached or written to just now. \
                       Nothing was changed. Try again shortly.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Database(cause) => cause.into(),
            store::Error::BadUserName
            | store::Error::UserExists(_)
            | store::Error::NeedsNewOwner
            | store::Error::NotTheOwner(_) => Self::refused(error),
            _ => Self::internal(error),
        }
    }
}

impl From<passwords::Error> for Error {
    fn from(error: passwords::Error) -> Self {
        match error {
            passwords::Error::BadLength => Self::refused(error),
            passwords::Error::Wrong | passwords::Error::NotConfirmed => Self::unauthorized(error),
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

impl From<finance_tools::sharing::Error> for Error {
    fn from(error: finance_tools::sharing::Error) -> Self {
        use finance_tools::sharing::Error::*;
        match error {
            Ledger(cause) => cause.into(),
            Agent(cause) => cause.into(),
            Store(cause) => cause.into(),
            Database(cause) => cause.into(),
            UsedInvitation => Self::new(StatusCode::NOT_FOUND, error),
        }
    }
}

impl From<importer::Error> for Error {
    fn from(error: importer::Error) -> Self {
        match error {
            importer::Error::Ledger(cause) => cause.into(),
            _ if error.is_internal() => Self::internal(error),
            _ => Self::refused(error),
        }
    }
}

impl From<feeds::Error> for Error {
    fn from(error: feeds::Error) -> Self {
        use feeds::Error::*;
        match error {
            Importer(cause) => cause.into(),
            Database(cause) => cause.into(),
            NotFound => Self::not_found("connection"),
            Changed => Self::new(StatusCode::CONFLICT, error),
            Refused(_) | Unavailable(_) | OverQuota { .. } => Self::refused(error),
        }
    }
}

impl From<reports::Error> for Error {
    fn from(error: reports::Error) -> Self {
        match error {
            reports::Error::Ledger(cause) => cause.into(),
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

/// Plain text, like axum's own rejections. [`present`] turns both into a page or JSON.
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

/// The body of every error.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// What went wrong and what to do, for a person to read.
    message: String,
}

/// Gives every error a page if a browser is navigating, and JSON otherwise.
pub async fn present(request: Request, next: Next) -> Response {
    let wants_page = is_navigation(request.headers());
    let response = next.run(request).await;
    if !is_plain_error(&response) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, usize::MAX).await;
    let message = match text {
        Ok(text) if !text.is_empty() => String::from_utf8_lossy(&text).into_owned(),
        _ => parts.status.canonical_reason().unwrap_or("").to_owned(),
    };
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    if wants_page {
        let page = ErrorPage { message: &message };
        (parts, Html(page.to_string())).into_response()
    } else {
        (parts, Json(Problem { message })).into_response()
    }
}

fn is_navigation(headers: &HeaderMap) -> bool {
    let accept = headers.get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let accepts_html = accept.is_some_and(|types| types.contains("text/html"));
    accepts_html && !headers.contains_key("hx-request")
}

fn is_plain_error(response: &Response) -> bool {
    let status = response.status();
    let is_error = status.is_client_error() || status.is_server_error();
    let media_type = response.headers().get(header::CONTENT_TYPE);
    let is_plain = media_type.is_none_or(|it| it.as_bytes().starts_with(b"text/plain"));
    is_error && is_plain
}
