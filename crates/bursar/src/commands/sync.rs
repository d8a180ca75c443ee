//! `bursar sync`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use feeds::Synced;
use serde_json::json;

use super::invocation::Invocation;
use crate::terminal::printable;
use crate::wiring::build_feeds;

#[derive(Args)]
pub struct SyncNow {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl SyncNow {
    pub async fn run(self, invocation: &Invocation) -> Result<ExitCode> {
        let (ledger, user) = invocation.open_existing().await?;
        let feeds = build_feeds(&invocation.settings, &ledger)?;
        let all = feeds.sync_all(&user).await?;
        if self.json {
            println!("{}", json!({ "connections": all }));
        } else if all.is_empty() {
            println!(
                "Nothing is connected. Use Settings > Connections, or `bursar connect simplefin`."
            );
        } else {
            all.iter().for_each(print_outcome);
        }
        if all.iter().any(|synced| synced.error.is_some()) {
            Ok(ExitCode::FAILURE)
        } else {
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn print_outcome(synced: &Synced) {
    let name = printable(&synced.name);
    match &synced.error {
        Some(error) => println!("{name} was not synced. {}", printable(error)),
        None => println!("{name}: {}.", synced.news()),
    }
    for message in &synced.messages {
        println!("  {}", printable(message));
    }
}
