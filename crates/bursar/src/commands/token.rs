//! `bursar token`.

use anyhow::Result;
use clap::Args;
use store::credentials::{self, Kind};

use super::invocation::Invocation;

#[derive(Args)]
pub struct Token {
    /// What Settings lists it as
    #[arg(long, default_value = "Command line")]
    name: String,
    /// Make it for MCP alone: it can read and propose, but not approve, import or undo
    #[arg(long)]
    mcp: bool,
}

impl Token {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let (ledger, user) = invocation.open().await?;
        let kind = if self.mcp {
            Kind::McpToken
        } else {
            Kind::ApiToken
        };
        let token = credentials::issue(ledger.store(), user.id, kind, &self.name).await?;
        println!("{token}");
        Ok(())
    }
}
