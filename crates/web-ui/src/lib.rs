//! Routes, pages, the JSON API and sign-in. Each feature exports its own router.

mod activity;
mod api;
mod approvals;
mod assets;
mod chat;
mod dates;
mod error;
mod fields;
mod guard;
mod import;
mod insights;
mod mcp;
mod page;
mod pager;
mod rows;
mod settings;
mod sign_in;
mod skills;
mod transactions;

use agent::Agent;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use ledger::Ledger;
use store::Store;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use url::Url;

use error::{Error, Result};
pub use mcp::McpServer;
use page::icon;
pub use sign_in::departures;

#[derive(Clone)]
pub struct App(std::sync::Arc<Services>);

pub struct Services {
    pub store: Store,
    pub ledger: Ledger,
    pub agent: Agent,
    /// The address that people open.
    pub public_url: Url,
}

impl std::ops::Deref for App {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.0
    }
}

pub fn router(services: Services) -> Router {
    let app = App(services.into());
    let open = Router::new()
        .route("/healthz", get(health))
        .merge(assets::routes())
        .merge(sign_in::routes())
        .merge(mcp::routes());
    // Whatever is added here needs a session or a token, with nothing to remember.
    let private = Router::new()
        .merge(activity::routes())
        .merge(api::routes())
        .merge(approvals::routes())
        .merge(chat::routes())
        .merge(import::routes())
        .merge(insights::routes())
        .merge(settings::routes())
        .merge(transactions::routes())
        .merge(skills::routes())
        .route_layer(from_fn_with_state(app.clone(), guard::require_user));
    open.merge(private)
        .fallback(async || Error::not_found("page"))
        .layer(from_fn_with_state(app.clone(), guard::require_own_site))
        .layer(from_fn(error::present))
        .layer(from_fn(guard::add_headers))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)))
        .with_state(app)
}

async fn health(State(app): State<App>) -> Result<(StatusCode, &'static str)> {
    app.store.ping().await?;
    Ok((StatusCode::OK, "ok\n"))
}
