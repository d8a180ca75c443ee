//! Whether the server can reach its database.

use axum::extract::State;
use axum::routing::get;

use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().open_route("/healthz", get(health))
}

async fn health(State(app): State<App>) -> Result<&'static str> {
    app.store.ping().await?;
    Ok("ok\n")
}
