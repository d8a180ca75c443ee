//! `bursar mcp`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use finance_tools::reports_with_questions;
use store::passwords;
use url::Url;
use web_ui::{LocalCommand, McpServer};

use super::invocation::Invocation;
use crate::settings::Settings;
use crate::wiring::build_agent;

pub async fn run(invocation: &Invocation) -> Result<()> {
    let settings = &invocation.settings;
    let (ledger, user) = invocation.open_existing().await?;
    // Any command that once ran without the server's settings left an unused ledger in the default place.
    let is_named =
        settings.get("BURSAR_DATA_DIR").is_some() || settings.get("DATABASE_URL").is_some();
    let has_signed_in = passwords::was_ever_set(ledger.store(), user.id).await?;
    let has_changes = ledger.revision(user.id).await?.number > 0;
    ensure!(
        is_named || has_signed_in || has_changes,
        "this ledger has never been used, so it may be the wrong one. Copy the configuration \
         from Settings, or sign in or import a file first"
    );
    let public_url = settings.public_url(settings.address()?)?;
    let agent = build_agent(settings, &reports_with_questions(ledger))?;
    let server = McpServer::new(agent, user, public_url).await;
    server.over_stdio().await?;
    Ok(())
}

/// How an assistant can start `bursar` on this server's data. It will have neither the server's
/// folder nor its environment.
pub fn local_command(settings: &Settings, public_url: &Url) -> Option<LocalCommand> {
    // It may hold a password, so it can reach the command only through `.env`.
    let database_url = std::env::var("DATABASE_URL").unwrap_or_default();
    if !database_url.trim().is_empty() {
        return None;
    }
    let mut environment = BTreeMap::from([("BURSAR_PUBLIC_URL", public_url.to_string())]);
    environment.insert("BURSAR_DATA_DIR", as_text(settings.data_dir().ok()?)?);
    if let Some(folder) = settings.skills_dir() {
        environment.insert("BURSAR_SKILLS_DIR", as_text(folder)?);
    }
    Some(LocalCommand {
        program: as_text(std::env::current_exe().ok()?)?,
        arguments: vec![
            "--directory".into(),
            as_text(std::env::current_dir().ok()?)?,
        ],
        environment,
    })
}

fn as_text(path: PathBuf) -> Option<String> {
    path.into_os_string().into_string().ok()
}
