//! The OpenAPI document, put together from each module's handlers.

use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};

use super::{files, imports, ledger, skills, threads};
use crate::App;

const REFUSALS: [(&str, &str); 2] = [
    (
        "4XX",
        "Refused, and nothing was changed. Another user's id is 404; a busy thread or a decided approval is 409.",
    ),
    ("503", "The database cannot be reached."),
];

pub fn routes() -> Router<App> {
    Router::new().route("/api/openapi.json", get(document))
}

/// The body of every error.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// What went wrong and what to do, for a person to read.
    pub message: String,
}

/// A file's content, as it is.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Bytes(());

#[derive(OpenApi)]
#[openapi(
    info(title = "Bursar", description = "Chat, skills, import, query and undo."),
    paths(document),
    components(schemas(Problem)),
    security(("token" = []))
)]
struct Docs;

/// This document
#[utoipa::path(get, path = "/api/openapi.json", tag = "meta", responses((status = 200, description = "OpenAPI 3.1", body = Object)))]
async fn document() -> Json<openapi::OpenApi> {
    let parts = [
        threads::Docs::openapi(),
        files::Docs::openapi(),
        imports::Docs::openapi(),
        skills::Docs::openapi(),
        ledger::Docs::openapi(),
    ];
    let mut api = parts
        .into_iter()
        .fold(Docs::openapi(), openapi::OpenApi::merge_from);
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components
        .get_or_insert_default()
        .add_security_scheme("token", bearer);
    for path in api.paths.paths.values_mut() {
        for operation in [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.delete,
        ]
        .into_iter()
        .flatten()
        {
            for (status, description) in REFUSALS {
                let problem = Content::new(Some(Ref::from_schema_name("Problem")));
                let response = ResponseBuilder::new()
                    .description(description)
                    .content("application/json", problem);
                operation
                    .responses
                    .responses
                    .insert(status.into(), response.build().into());
            }
        }
    }
    Json(api)
}
