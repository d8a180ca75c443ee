//! Clears what this server holds in memory for a user who has been deleted or has left a ledger.
//! Access does not wait for this: every read first asks the database which ledger is the user's.

use std::time::Duration;

use agent::Agent;
use ledger::{Ledger, LedgerId};
use reports::Reports;
use store::User;

const CHECK_INTERVAL: Duration = Duration::from_secs(5);

/// Both caches follow the database, so asking once more replaces their copy.
pub(crate) async fn forget(reports: &Reports, agent: &Agent, user: &User) {
    agent.skills().sync(user.id).await;
    if let Err(error) = reports.snapshot(user).await {
        tracing::warn!(%error, "could not drop the copy of a ledger that its user has left");
    }
}

/// Forgets users who are deleted or moved by any server, a command or a restore. It never returns.
pub async fn watch(reports: Reports, agent: Agent) {
    let mut known: Vec<Membership> = Vec::new();
    loop {
        if let Ok(present) = memberships(reports.ledger()).await {
            for earlier in &known {
                if !present.iter().any(|now| now.continues(earlier)) {
                    forget(&reports, &agent, &earlier.user).await;
                }
            }
            known = present;
        }
        tokio::time::sleep(CHECK_INTERVAL).await;
    }
}

struct Membership {
    user: User,
    /// `None` until their first change.
    ledger: Option<LedgerId>,
}

impl Membership {
    fn continues(&self, earlier: &Self) -> bool {
        let has_same_ledger = earlier.ledger.is_none() || earlier.ledger == self.ledger;
        self.user.id == earlier.user.id && has_same_ledger
    }
}

async fn memberships(ledger: &Ledger) -> ledger::Result<Vec<Membership>> {
    let ledgers = ledger.memberships().await?;
    let users = ledger.store().users().await?.into_iter();
    let memberships = users.map(|user| Membership {
        ledger: ledgers.get(&user.id).copied(),
        user,
    });
    Ok(memberships.collect())
}
