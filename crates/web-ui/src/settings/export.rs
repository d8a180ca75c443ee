//! Downloading the ledger.

use axum::Extension;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use reports::export::Format;
use store::User;

use crate::reply::download;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/export/{format}", get(export))
        .route("/settings/set-aside/export/{format}", get(export_set_aside))
        .heavy()
}

async fn export(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(format): Path<String>,
) -> Result<Response> {
    let format: Format = format.parse()?;
    let name = format!("bursar-{}.{format}", user.today(app.store.clock()));
    let content = app.reports.export(&user, format).await?;
    Ok(download(&name, format.media_type(), content))
}

async fn export_set_aside(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(format): Path<String>,
) -> Result<Response> {
    let format: Format = format.parse()?;
    let content = app.reports.export_set_aside(&user, format).await?;
    let content = content.ok_or_else(|| Error::not_found("earlier ledger"))?;
    let name = format!("bursar-earlier-ledger.{format}");
    Ok(download(&name, format.media_type(), content))
}
