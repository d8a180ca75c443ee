//! `bursar serve`.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use ledger::Ledger;
use reports::Reports;
use store::{credentials, passwords};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::oneshot;
use web_ui::{Services, departures};

use crate::Settings;
use crate::wiring::{build_agent, open_store};

/// Within the ten seconds that Docker allows.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(5);
/// Past the default of 128, a client in a burst waits a second for its connection.
const BACKLOG: u32 = 2048;

pub async fn run(settings: &Settings) -> Result<()> {
    let signalled = shutdown_signal()?;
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

    let skills: Vec<&str> = agent
        .skills()
        .built_in()
        .iter()
        .map(|skill| skill.name.as_str())
        .collect();
    tracing::info!("{} built-in skills: {}", skills.len(), skills.join(", "));
    tracing::info!("listening on {}", listener.local_addr()?);
    let owner = store.owner().await?;
    match passwords::is_set(&store, owner.id).await? {
        true => println!("Bursar is running at {public_url}"),
        false => println!(
            "Open this one-time link to sign in: {}",
            credentials::sign_in_link(&store, owner.id, &public_url).await?
        ),
    }

    tokio::spawn(store.clone().run_jobs(agent.jobs()));
    tokio::spawn(departures::watch(reports.clone(), agent.clone()));
    let router = web_ui::router(Services {
        store: store.clone(),
        ledger,
        reports,
        agent: agent.clone(),
        public_url,
    });
    // Without this, each small streamed event could wait for the one before it to be acknowledged.
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    let (stop, stopped) = oneshot::channel::<()>();
    let server = tokio::spawn(
        axum::serve(listener, router)
            .with_graceful_shutdown(async { drop(stopped.await) })
            .into_future(),
    );

    signalled.await;
    tracing::info!("shutting down");
    drop(stop);
    let wind_down = async {
        agent.shut_down().await;
        drop(server.await);
        store.close().await;
    };
    if tokio::time::timeout(SHUTDOWN_WAIT, wind_down)
        .await
        .is_err()
    {
        tracing::warn!("some requests were cut off");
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
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
