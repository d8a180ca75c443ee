//! Logs go to standard error, and hold no keys, amounts or message text.

use std::io::IsTerminal;

use anyhow::{Context, Result, bail};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::settings::Settings;

/// Other libraries may log what they send, so they stay silent unless named in `BURSAR_LOG`.
const OWN_CRATES: &[&str] = &[
    "bursar",
    "web_ui",
    "finance_tools",
    "schema",
    "agent",
    "feeds",
    "importer",
    "reports",
    "ledger",
    "store",
];

pub fn start(settings: &Settings) -> Result<()> {
    let filter = filter(settings)?;
    let format = settings.get("BURSAR_LOG_FORMAT").unwrap_or("text");
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let layer = match format.to_lowercase().as_str() {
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

/// A bare level in `BURSAR_LOG` applies to our own crates alone.
fn filter(settings: &Settings) -> Result<Targets> {
    let requested: Targets = settings
        .get("BURSAR_LOG")
        .unwrap_or("info")
        .parse()
        .context("BURSAR_LOG must be a level such as debug")?;
    let level = requested.default_level().unwrap_or(LevelFilter::INFO);
    let own_crates = OWN_CRATES.iter().map(|name| (*name, level));
    Ok(Targets::new()
        .with_targets(own_crates)
        .with_targets(requested))
}
