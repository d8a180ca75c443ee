//! The dialog that shows a token or a link, once.

use askama::Template;
use axum::response::{IntoResponse, Response};

use crate::page::html;

#[derive(Template)]
#[template(path = "settings/secret.html")]
pub struct SecretDialog {
    pub title: String,
    pub advice: &'static str,
    pub secret: String,
}

impl IntoResponse for SecretDialog {
    fn into_response(self) -> Response {
        // The list behind the dialog has a new line.
        ([("hx-trigger", "redraw")], html(self)).into_response()
    }
}
