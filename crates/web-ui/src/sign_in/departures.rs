//! Clears what this server holds in memory for a user who has been deleted.

use std::time::Duration;

use agent::Agent;
use reports::Reports;
use store::User;

const CHECK_INTERVAL: Duration = Duration::from_secs(5);

/// Both caches follow the database, so asking once more replaces their copy with an empty one.
pub(crate) async fn forget(reports: &Reports, agent: &Agent, user: &User) {
    agent.skills().sync(user.id).await;
    if let Err(error) = reports.snapshot(user).await {
        tracing::warn!(%error, "could not drop the copy of a deleted ledger");
    }
}

/// Forgets users who are deleted by another server, a command or a restore. It never returns.
pub async fn watch(reports: Reports, agent: Agent) {
    let mut known: Vec<User> = Vec::new();
    loop {
        if let Ok(present) = reports.ledger().store().users().await {
            for user in &known {
                let has_left = !present.iter().any(|other| other.id == user.id);
                if has_left {
                    forget(&reports, &agent, user).await;
                }
            }
            known = present;
        }
        tokio::time::sleep(CHECK_INTERVAL).await;
    }
}
