//! How a feature declares its routes. Unlike axum's router, this can list them.

#![expect(clippy::disallowed_methods, reason = "routes are added only here")]

use std::collections::BTreeSet;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::MethodRouter;
use utoipa::openapi::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use crate::{App, guard};

#[derive(Default)]
pub struct Routes {
    private: OpenApiRouter<App>,
    open: Router<App>,
    paths: BTreeSet<String>,
}

impl Routes {
    pub fn new() -> Self {
        Self::default()
    }

    /// A route that needs a signed-in user.
    pub fn route(mut self, path: &str, methods: MethodRouter<App>) -> Self {
        self.paths.insert(path.to_owned());
        self.private = self.private.route(path, methods);
        self
    }

    /// A route that needs a user, with its entry in the OpenAPI document. Give it
    /// `routes!(handler)`, which reads both from the handler's `#[utoipa::path]`.
    pub fn documented(mut self, route: UtoipaMethodRouter<App>) -> Self {
        let (_schemas, documented, _methods) = &route;
        self.paths.extend(documented.paths.keys().cloned());
        self.private = self.private.routes(route);
        self
    }

    /// A route that anyone may call.
    pub fn open_route(mut self, path: &str, methods: MethodRouter<App>) -> Self {
        self.paths.insert(path.to_owned());
        self.open = self.open.route(path, methods);
        self
    }

    /// Makes the routes so far wait until the user's other heavy requests are done.
    pub fn heavy(mut self) -> Self {
        self.private = self.private.route_layer(from_fn(guard::wait_for_turn));
        self
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.paths.extend(other.paths);
        self.private = self.private.merge(other.private);
        self.open = self.open.merge(other.open);
        self
    }

    pub fn openapi(&self) -> &OpenApi {
        self.private.get_openapi()
    }

    pub fn into_paths(self) -> BTreeSet<String> {
        self.paths
    }

    pub fn into_router(self, app: &App) -> Router<App> {
        let private = Router::from(self.private)
            .route_layer(from_fn(guard::refuse_nul_in_form))
            .route_layer(from_fn_with_state(app.clone(), guard::require_user));
        self.open.merge(private)
    }
}
