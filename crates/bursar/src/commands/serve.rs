//! `bursar serve`.

use std::time::Duration;

use agent::Agent;
use anyhow::{Context, Result};
use finance_tools::reports_with_questions;
use ledger::Ledger;
use store::{Store, credentials, passwords};
use tokio::time::timeout;
use url::Url;
use web_ui::{Services, departures};

use super::mcp::local_command;
use crate::connections::{HttpServer, listen};
use crate::settings::Settings;
use crate::signals;
use crate::wiring::{build_agent, build_feeds, open_store};

/// Within the ten seconds that Docker allows.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(5);

pub async fn run(settings: &Settings) -> Result<()> {
    let shutdown_requested = signals::interruption()?;
    let address = settings.address()?;
    // Bound first: a second server started by mistake must not touch the first one's runs.
    let listener =
        listen(address).with_context(|| format!("cannot listen on {address}; set BURSAR_ADDR"))?;
    let public_url = settings.public_url(listener.local_addr()?)?;
    let store = open_store(settings).await?;
    let ledger = Ledger::new(store.clone());
    let reports = reports_with_questions(ledger.clone());
    let agent = build_agent(settings, &reports)?;
    let feeds = build_feeds(settings, &ledger)?;
    agent.release_dead_runs().await?;

    log_built_in_skills(&agent);
    tracing::info!("listening on {}", listener.local_addr()?);
    print_greeting(&store, &public_url).await?;

    tokio::spawn(store.clone().run_jobs(agent.jobs()));
    // Apart from the others, so that a slow bank holds none of them up.
    tokio::spawn(store.clone().run_jobs(feeds.jobs()));
    tokio::spawn(departures::watch(reports.clone(), agent.clone()));
    let router = web_ui::router(Services {
        store: store.clone(),
        ledger,
        reports,
        agent: agent.clone(),
        feeds,
        local_command: local_command(settings, &public_url),
        public_url,
    });
    let server = HttpServer::start(listener, router);

    shutdown_requested.await;
    tracing::info!("shutting down");
    server.stop();
    let wind_down = async {
        agent.shut_down().await;
        server.finished().await;
        store.close().await;
    };
    if timeout(SHUTDOWN_WAIT, wind_down).await.is_err() {
        tracing::warn!("some requests were cut off");
    }
    Ok(())
}

fn log_built_in_skills(agent: &Agent) {
    let skills = agent.skills().built_in();
    let names: Vec<&str> = skills.iter().map(|skill| skill.name.as_str()).collect();
    tracing::info!("{} built-in skills: {}", names.len(), names.join(", "));
}

/// Until the owner has set a password, a link is their only way in.
async fn print_greeting(store: &Store, public_url: &Url) -> Result<()> {
    let owner = store.owner().await?;
    if passwords::is_set(store, owner.id).await? {
        println!("Bursar is running at {public_url}");
    } else {
        let link = credentials::sign_in_link(store, owner.id, public_url).await?;
        println!(
            "Open this one-time link to sign in as {}: {link}",
            owner.name
        );
    }
    Ok(())
}
