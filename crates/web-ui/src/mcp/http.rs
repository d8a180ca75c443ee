//! MCP over HTTP. Each request stands alone, so any server can answer it.

use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use store::credentials::{self, Kind};

use super::server::McpServer;
use crate::guard::{bearer_token, needs_token};
use crate::{App, Result, Routes};

/// It checks for itself who is asking, since only a token made for MCP opens it.
pub fn routes() -> Routes {
    Routes::new().open_route("/mcp", post(serve))
}

async fn serve(State(app): State<App>, request: Request) -> Result<Response> {
    let token = bearer_token(request.headers()).unwrap_or_default();
    let Some(holder) = credentials::holder(&app.store, Kind::McpToken, &token).await? else {
        return Ok(needs_token("bursar token --mcp"));
    };
    let server = McpServer::new(app.agent.clone(), holder.user, app.public_url.clone()).await;
    let sessions = NeverSessionManager::default().into();
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config());
    Ok(service.handle(request).await.into_response())
}

fn config() -> StreamableHttpServerConfig {
    StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        // Our own guard has checked `Host` and `Origin`.
        .disable_allowed_hosts()
}
