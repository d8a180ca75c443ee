//! What is wrong with a ledger's connections, and what to do about it.

use ledger::{Catalog, days_between};
use store::{Clock, User};

use crate::connection::{Connection, Link, Target};
use crate::error::Result;
use crate::service::Feeds;

const WARN_OF_EXPIRY_DAYS: i64 = 14;
/// A connection is synced daily.
const STALE_SYNC_DAYS: i64 = 3;
/// A bank may have nothing to say over a long weekend.
const STALE_BANK_DAYS: i64 = 7;

pub struct Problem {
    /// The connection's name.
    pub connection: String,
    /// Dates in it are `YYYY-MM-DD`.
    pub text: String,
    /// The member who can put it right, if that is someone else.
    pub member: Option<String>,
}

impl Feeds {
    /// Of every connection of the user's ledger.
    pub async fn problems(&self, user: &User) -> Result<Vec<Problem>> {
        let connections = self.connections(user.id).await?;
        if connections.is_empty() {
            return Ok(Vec::new());
        }
        let catalog = self.ledger.catalog(user.id).await?;
        let names = self.store().user_names().await?;
        let mut problems = Vec::new();
        for connection in connections {
            let member = names
                .get(&connection.user)
                .filter(|_| connection.user != user.id);
            for text in connection.problems(user, &catalog, self.store().clock()) {
                problems.push(Problem {
                    connection: connection.name(),
                    text,
                    member: member.cloned(),
                });
            }
        }
        Ok(problems)
    }
}

impl Connection {
    /// As `reader` should see them. A provider's messages may name accounts that its user keeps
    /// out of the ledger, so other members are told only that there are some.
    pub fn problems(&self, reader: &User, catalog: &Catalog, clock: &Clock) -> Vec<String> {
        let state = &self.state;
        let today = reader.today(clock);
        let day_of = |moment| reader.zone().to_datetime(moment).date();
        let is_own = reader.id == self.user;

        let mut problems = Vec::new();
        if let Some(expires_at) = state.expires_at {
            let day = day_of(expires_at);
            if expires_at <= clock.now() {
                return vec![format!(
                    "The consent ended on {day}. Reconnect to renew it."
                )];
            }
            if days_between(today, day) <= WARN_OF_EXPIRY_DAYS {
                problems.push(format!("The consent ends on {day}. Reconnect to renew it."));
            }
        }
        if let Some(failure) = &state.failure {
            problems.push(failure.clone());
        } else if is_own {
            problems.extend(state.messages.iter().cloned());
        } else if !state.messages.is_empty() {
            problems.push("The last sync met trouble at a bank.".to_owned());
        }
        if let Some(day) = state.synced_at.map(day_of)
            && days_between(day, today) > STALE_SYNC_DAYS
        {
            let advice = if state.failure.is_none() {
                " Sync it now."
            } else {
                ""
            };
            problems.push(format!("It was last synced on {day}.{advice}"));
        }

        let last_sync = state.synced_at.map_or(today, day_of);
        for link in &state.links {
            if is_own || link.account().is_some() {
                problems.extend(link.problem(catalog, last_sync));
            }
        }
        problems
    }
}

impl Link {
    fn problem(&self, catalog: &Catalog, last_sync: jiff::civil::Date) -> Option<String> {
        let name = &self.identity.name;
        match self.target {
            Target::Skipped => None,
            Target::Undecided { .. } => Some(format!(
                "{name} is not synced yet. Choose an account for it."
            )),
            Target::Account(_) if self.account_in(catalog).is_none() => Some(format!(
                "The account that {name} went to is gone, or has another currency. Choose one."
            )),
            Target::Account(_) if !self.is_listed => Some(format!(
                "{name} is no longer listed. Look at it on the provider's site, or stop syncing it."
            )),
            Target::Account(_) => {
                let day = self.as_of?;
                (days_between(day, last_sync) > STALE_BANK_DAYS).then(|| {
                    format!(
                        "The bank has sent nothing on {name} since {day}. Look at it on the \
                         provider's site, or import a statement."
                    )
                })
            }
        }
    }
}
