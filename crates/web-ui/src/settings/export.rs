//! Downloading the ledger.

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Router};
use ledger::export::Format;
use store::User;

use crate::page::download;
use crate::{App, Result};

pub fn routes() -> Router<App> {
    Router::new().route("/settings/export/{format}", get(export))
}

async fn export(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(format): Path<String>,
) -> Result<impl IntoResponse> {
    let format: Format = format.parse()?;
    let name = download(&format!(
        "bursar-{}.{format}",
        user.today(app.store.clock())
    ));
    Ok((
        name,
        [(header::CONTENT_TYPE, format.media_type())],
        app.ledger.export(&user, format).await?,
    ))
}
