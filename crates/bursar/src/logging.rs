//! Logs go to standard error, and hold no keys, amounts or message text.

use std::io::IsTerminal;

use anyhow::{Context, Result, bail};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::Settings;

/// Other libraries may log what they send, so they stay silent unless named in `BURSAR_LOG`.
const OWN_CRATES: [&str; 6] = [
    "bursar",
    "web_ui",
    "finance_tools",
    "agent",
    "ledger",
    "store",
];

pub fn start(settings: &Settings) -> Result<()> {
    let asked: Targets = settings
        .get("BURSAR_LOG")
        .unwrap_or("info")
        .parse()
        .context("BURSAR_LOG must be a level such as debug")?;
    let level = asked.default_level().unwrap_or(tracing::Level::INFO.into());
    let filter = Targets::new()
        .with_targets(OWN_CRATES.map(|name| (name, level)))
        .with_targets(asked);
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let layer = match settings
        .get("BURSAR_LOG_FORMAT")
        .unwrap_or("text")
        .to_lowercase()
        .as_str()
    {
        "text" => layer
            .with_target(false)
            .with_ansi(std::io::stderr().is_terminal())
            .boxed(),
        "json" => layer.json().with_span_events(FmtSpan::CLOSE).boxed(),
        _ => bail!("BURSAR_LOG_FORMAT must be text or json"),
    };
    tracing_subscriber::registry()
        .with(layer)
        .with(filter)
        .init();
    Ok(())
}
