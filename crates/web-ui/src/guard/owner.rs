//! Keeps a route for the owner of the server.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use store::User;

use crate::{App, Error, Result};

/// An extractor that refuses any other user.
pub struct Owner(pub User);

impl FromRequestParts<App> for Owner {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _app: &App) -> Result<Self> {
        match parts.extensions.get::<User>() {
            Some(user) if user.is_owner() => Ok(Self(user.clone())),
            _ => Err(Error::forbidden(
                "Only the owner of this server can invite people or manage them.",
            )),
        }
    }
}
