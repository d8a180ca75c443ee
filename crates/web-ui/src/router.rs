//! Every route, and the layers that a request passes on its way to one.

use std::collections::BTreeSet;

use axum::middleware::{from_fn, from_fn_with_state};
use axum::{Extension, Router};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;

use crate::{
    App, Error, Routes, Services, activity, api, approvals, assets, chat, error, guard, health,
    import, insights, mcp, settings, sign_in, skills, tasks, transactions,
};

fn routes() -> Routes {
    Routes::new()
        .merge(activity::routes())
        .merge(api::routes())
        .merge(approvals::routes())
        .merge(assets::routes())
        .merge(chat::routes())
        .merge(health::routes())
        .merge(import::routes())
        .merge(insights::routes())
        .merge(mcp::routes())
        .merge(settings::routes())
        .merge(sign_in::routes())
        .merge(skills::routes())
        .merge(tasks::routes())
        .merge(transactions::routes())
}

pub fn router(services: Services) -> Router {
    let app = App::new(services);
    // A request meets the last layer first.
    routes()
        .into_router(&app)
        .fallback(async || Error::not_found("page"))
        .layer(Extension(app.reports.heavy_work().clone()))
        .layer(from_fn(guard::refuse_nul_in_address))
        .layer(from_fn_with_state(app.clone(), guard::require_own_site))
        .layer(from_fn(error::present))
        .layer(from_fn(guard::add_security_headers))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)))
        .with_state(app)
}

/// The path of every route in [`router`], such as `/chat/{id}`. axum cannot list them, and the
/// tests that try each one as a stranger must not depend on a list kept by hand.
pub fn route_paths() -> BTreeSet<String> {
    routes().into_paths()
}
