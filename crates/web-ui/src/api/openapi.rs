//! The OpenAPI document: what the routes say of themselves, and what is true of them all.

use std::sync::Arc;

use axum::{Extension, Json};
use utoipa::OpenApi;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use crate::Routes;
use crate::error::Problem;

const REFUSED: &str = "Refused, and nothing was changed. Another user's id is 404; \
                       a busy thread or a decided approval is 409.";
const UNAVAILABLE: &str = "The database cannot be reached.";

#[derive(OpenApi)]
#[openapi(
    info(title = "Bursar", description = "Chat, skills, tasks, import, query and undo."),
    paths(document),
    components(schemas(Problem)),
    security(("token" = []))
)]
struct Preamble;

/// Adds the route that serves the document of `api`.
pub fn with_document(api: Routes) -> Routes {
    let whole = Arc::new(describe(&api));
    api.documented(routes!(document).layer(Extension(whole)))
}

/// This document
#[utoipa::path(
    get, path = "/api/openapi.json", tag = "meta",
    responses((status = 200, description = "OpenAPI 3.1", body = Object))
)]
async fn document(
    Extension(whole): Extension<Arc<openapi::OpenApi>>,
) -> Json<Arc<openapi::OpenApi>> {
    Json(whole)
}

fn describe(api: &Routes) -> openapi::OpenApi {
    let mut whole = Preamble::openapi().merge_from(api.openapi().clone());
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = whole.components.get_or_insert_default();
    components.add_security_scheme("token", bearer);
    for path in whole.paths.paths.values_mut() {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            add_error(operation, "4XX", REFUSED);
            add_error(operation, "503", UNAVAILABLE);
        }
    }
    whole
}

fn add_error(operation: &mut Operation, status: &str, description: &str) {
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let response = ResponseBuilder::new()
        .description(description)
        .content("application/json", problem)
        .build();
    let responses = &mut operation.responses.responses;
    responses.insert(status.into(), response.into());
}
