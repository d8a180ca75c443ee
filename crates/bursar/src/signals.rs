//! Ctrl-C, and the system's request to end.

use std::ffi::c_int;

use anyhow::Result;
use signal_hook::consts::SIGINT;

/// Lets a signal end the process as it always does, but only once its scratch files are gone.
pub fn clean_up_when_interrupted() -> Result<()> {
    let interruption = interruption()?;
    tokio::spawn(async {
        let signal = interruption.await;
        store::discard_scratch_files();
        // A shell stops its script only if the command died of the signal.
        signal_hook::low_level::emulate_default_handler(signal)
    });
    Ok(())
}

/// Listens from now on, though it is awaited later. It gives the number of the signal.
#[cfg(unix)]
pub fn interruption() -> Result<impl Future<Output = c_int>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => signal_hook::consts::SIGTERM,
            _ = interrupt.recv() => SIGINT,
        }
    })
}

#[cfg(not(unix))]
pub fn interruption() -> Result<impl Future<Output = c_int>> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
        SIGINT
    })
}
