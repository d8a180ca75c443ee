//! `bursar mcp`.

use anyhow::Result;
use reports::Reports;
use web_ui::McpServer;

use super::invocation::Invocation;
use crate::wiring::build_agent;

pub async fn run(invocation: &Invocation) -> Result<()> {
    let settings = &invocation.settings;
    let (ledger, user) = invocation.open().await?;
    let public_url = settings.public_url(settings.address()?)?;
    let agent = build_agent(settings, &Reports::new(ledger))?;
    let server = McpServer::new(agent, user, public_url).await;
    server.over_stdio().await?;
    Ok(())
}
