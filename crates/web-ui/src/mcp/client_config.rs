//! What a user pastes into their assistant's list of MCP servers.

use serde_json::{Value, json};
use store::User;

use crate::App;

/// Each is JSON, laid out for reading.
pub struct ClientConfigs {
    pub http: String,
    /// Only for the owner, since the command can open any ledger and tells of the server's folders.
    pub stdio: Option<String>,
}

impl ClientConfigs {
    pub fn new(app: &App, user: &User) -> Self {
        let http = listing(json!({
            "type": "http",
            "url": format!("{}mcp", app.public_url),
            "headers": { "Authorization": "Bearer TOKEN" },
        }));
        let command = app.local_command.as_ref().filter(|_| user.is_owner());
        let stdio = command.map(|command| {
            let mut arguments = command.arguments.clone();
            arguments.extend(["mcp".into(), format!("--user={}", user.name)]);
            listing(json!({
                "command": command.program,
                "args": arguments,
                "env": command.environment,
            }))
        });
        Self { http, stdio }
    }
}

fn listing(server: Value) -> String {
    format!("{:#}", json!({ "mcpServers": { "bursar": server } }))
}
