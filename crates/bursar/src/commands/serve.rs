//! `bursar serve`.

use std::net::SocketAddr;
use std::time::Duration;

use agent::Agent;
use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use ledger::Ledger;
use reports::Reports;
use store::{Store, credentials, passwords};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::oneshot;
use tokio::time::timeout;
use url::Url;
use web_ui::{Services, departures};

use crate::settings::Settings;
use crate::wiring::{build_agent, open_store};

/// Within the ten seconds that Docker allows.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(5);
/// Past the default of 128, a client in a burst waits a second for its connection.
const BACKLOG: u32 = 2048;

pub async fn run(settings: &Settings) -> Result<()> {
    let shutdown_requested = shutdown_signal()?;
    let address = settings.address()?;
    // Bound first: a second server started by mistake must not touch the first one's runs.
    let listener =
        listen(address).with_context(|| format!("cannot listen on {address}; set BURSAR_ADDR"))?;
    let public_url = settings.public_url(listener.local_addr()?)?;
    let store = open_store(settings).await?;
    let ledger = Ledger::new(store.clone());
    let reports = Reports::new(ledger.clone());
    let agent = build_agent(settings, &reports)?;
    agent.release_dead_runs().await?;

    log_built_in_skills(&agent);
    tracing::info!("listening on {}", listener.local_addr()?);
    print_greeting(&store, &public_url).await?;

    tokio::spawn(store.clone().run_jobs(agent.jobs()));
    tokio::spawn(departures::watch(reports.clone(), agent.clone()));
    let router = web_ui::router(Services {
        store: store.clone(),
        ledger,
        reports,
        agent: agent.clone(),
        public_url,
    });
    let listener = listener.tap_io(|socket| {
        // Otherwise each small streamed event could wait for the one before to be acknowledged.
        let _ = socket.set_nodelay(true);
    });
    let (stop_server, server_stopping) = oneshot::channel::<()>();
    let server = axum::serve(listener, router).with_graceful_shutdown(async {
        let _ = server_stopping.await;
    });
    let server = tokio::spawn(server.into_future());

    shutdown_requested.await;
    tracing::info!("shutting down");
    let _ = stop_server.send(());
    let wind_down = async {
        agent.shut_down().await;
        let _ = server.await;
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
        println!("Open this one-time link to sign in: {link}");
    }
    Ok(())
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // On Windows this would let another program take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Listens from now on, though it is awaited later.
#[cfg(unix)]
fn shutdown_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> Result<impl Future<Output = ()>> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
    })
}
