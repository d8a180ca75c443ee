//! One sync: fetch, bring the links up to date, and import.
//!
//! Nothing is locked while a provider is called. The rows and the connection's new state are saved
//! in one transaction, and a sync that another got ahead of finds that it has nothing to add.

use std::collections::HashMap;

use importer::BankList;
use ledger::text::counted;
use ledger::{AccountId, ChangeId, Origin, Period};
use serde::Serialize;
use store::{Tx, User};

use crate::connection::{Connection, Link, Provider};
use crate::enable_banking::EnableBanking;
use crate::error::{Error, Result, retrying};
use crate::feed::{Feed, Fetched, Listing, Wanted, WantedAccount};
use crate::schedule::{DAY_MS, RETRY_MS};
use crate::service::Feeds;
use crate::simplefin::SimpleFin;
use crate::storage;

const MAX_MESSAGES: usize = 20;
const INTERNAL: &str = "Something went wrong in the server. Its log has the cause.";

/// How one connection's sync went.
#[derive(Debug, Default, Serialize)]
pub struct Synced {
    pub name: String,
    pub provider: &'static str,
    /// Why it failed.
    pub error: Option<String>,
    /// The provider's, and whatever else needs the user's attention.
    pub messages: Vec<String>,
    pub added: usize,
    /// Rows that the bank has given another day or amount.
    pub updated: usize,
    /// Exchange rates added or changed.
    pub rates: usize,
    /// `None` if the ledger is as it was.
    pub change: Option<ChangeId>,
}

impl Synced {
    pub(crate) fn of(connection: &Connection) -> Self {
        Self {
            name: connection.name(),
            provider: connection.provider.id(),
            ..Self::default()
        }
    }

    /// Such as `3 new transactions`.
    pub fn news(&self) -> String {
        let counts = [
            (self.added, "new transaction", "new transactions"),
            (
                self.updated,
                "corrected transaction",
                "corrected transactions",
            ),
            (self.rates, "exchange rate", "exchange rates"),
        ];
        let some = counts.into_iter().filter(|&(count, _, _)| count > 0);
        let news: Vec<String> = some
            .map(|(count, one, many)| counted(count, one, many))
            .collect();
        if news.is_empty() {
            "nothing new".to_owned()
        } else {
            news.join(", ")
        }
    }

    /// For the activity list.
    pub fn summary(&self) -> String {
        format!("Sync {}: {}", self.name, self.news())
    }
}

impl Feeds {
    /// Syncs one of the user's own connections now.
    pub async fn sync(&self, user: &User, id: i64) -> Result<Synced> {
        let connection = self.connection(user.id, id).await?;
        Ok(self.sync_for_its_user(&connection).await)
    }

    /// Syncs every connection of the user's ledger now.
    pub async fn sync_all(&self, user: &User) -> Result<Vec<Synced>> {
        let mut all = Vec::new();
        for connection in self.connections(user.id).await? {
            all.push(self.sync_for_its_user(&connection).await);
        }
        Ok(all)
    }

    /// A failure is stored and reported, so that it never stops the next connection.
    pub(crate) async fn sync_for_its_user(&self, connection: &Connection) -> Synced {
        match self.try_sync(connection).await {
            Ok(synced) => synced,
            Err(error) => Synced {
                error: Some(self.note_failure(connection, &error).await),
                ..Synced::of(connection)
            },
        }
    }

    async fn try_sync(&self, connection: &Connection) -> Result<Synced> {
        let mut users = self.store().users().await?.into_iter();
        let user = users.find(|user| user.id == connection.user);
        let user = &user.ok_or(Error::NotFound)?;
        if connection.provider == Provider::Ecb {
            return self.sync_rates(user, connection).await;
        }

        let mut wanted = self.wanted(user, connection).await?;
        let mut fetched = self.fetch(user, connection, &wanted).await?;
        let connection = &self.update_links(user, connection, &fetched).await?;

        // An account that is new, or has a new id, was not asked for.
        let now_wanted = self.wanted(user, connection).await?;
        let is_new = |key: &String| !wanted.accounts.contains_key(key);
        if now_wanted.accounts.keys().any(is_new) {
            wanted = now_wanted;
            fetched = self.fetch(user, connection, &wanted).await?;
        }
        self.recheck_links(user, connection, &fetched).await?;
        retrying(|| self.import(user, connection, &wanted, &fetched)).await
    }

    pub(crate) async fn fetch(
        &self,
        user: &User,
        connection: &Connection,
        wanted: &Wanted,
    ) -> Result<Fetched> {
        let mut fetched = match connection.provider {
            Provider::SimpleFin => {
                SimpleFin::new(self, user, connection)?
                    .fetch(wanted)
                    .await?
            }
            Provider::EnableBanking => {
                let feed = EnableBanking::new(self, connection).await?;
                feed.fetch(wanted).await?
            }
            // It has no accounts.
            Provider::Ecb => Fetched::default(),
        };
        fetched.messages.sort();
        fetched.messages.dedup();
        fetched.messages.truncate(MAX_MESSAGES);
        Ok(fetched)
    }

    /// With no accounts, which asks only for a list of them.
    pub(crate) fn nothing_wanted(&self, user: &User) -> Wanted {
        Wanted {
            today: user.today(self.store().clock()),
            zone: user.zone(),
            accounts: HashMap::new(),
        }
    }

    async fn wanted(&self, user: &User, connection: &Connection) -> Result<Wanted> {
        let catalog = self.ledger.catalog(user.id).await?;
        let synced = self.synced_days(connection).await?;
        let mut wanted = self.nothing_wanted(user);
        for link in &connection.state.links {
            if let Some(account) = link.account_in(&catalog) {
                let days = synced.get(&account.id).filter(|_| !link.is_behind);
                let account = WantedAccount {
                    id: account.id,
                    synced_through: days.map(|days| days.to.min(wanted.today)),
                };
                wanted.accounts.insert(link.identity.key.clone(), account);
            }
        }
        Ok(wanted)
    }

    async fn synced_days(&self, connection: &Connection) -> Result<HashMap<AccountId, Period>> {
        let layout = connection.provider.id();
        Ok(importer::synced_days(&self.ledger, connection.user, layout).await?)
    }

    async fn import(
        &self,
        user: &User,
        connection: &Connection,
        wanted: &Wanted,
        fetched: &Fetched,
    ) -> Result<Synced> {
        let mut connection = self.reload(connection).await?;
        let synced_days = self.synced_days(&connection).await?;
        let mut lists = Vec::new();
        for link in &mut connection.state.links {
            if let Some((account, listing)) = listing_for(link, wanted, fetched) {
                note_progress(link, listing);
                lists.push(BankList {
                    account,
                    rows: listing.rows.clone(),
                    covered: covered_days(listing, synced_days.get(&account)),
                    balance: listing.balance,
                });
            }
        }

        let mut synced = Synced::of(&connection);
        let mut preview = None;
        if !lists.is_empty() {
            let layout = connection.provider.id();
            let name = connection.provider.label();
            let mut planned =
                importer::preview_sync(&self.ledger, user, name, layout, lists).await?;
            synced.added = planned.report.added;
            synced.updated = planned.report.merged;
            planned.changes.summary = synced.summary();
            preview = Some(planned).filter(|planned| !planned.changes.is_empty());
        } else if !wanted.accounts.is_empty() {
            synced.error = Some("None of its accounts could be read.".to_owned());
        }

        let mut tx = self.begin_for(&connection).await?;
        if let Some(preview) = preview {
            let applied = preview.apply_in(&self.ledger, &mut tx, user.id, Origin::Sync);
            synced.change = Some(applied.await?.id);
        }
        connection.state.messages.clone_from(&fetched.messages);
        self.finish_sync(tx, &mut connection, synced.error.is_none())
            .await?;
        let catalog = self.ledger.catalog(user.id).await?;
        synced.messages = connection.problems(user, &catalog, self.store().clock());
        Ok(synced)
    }

    /// For a provider that answered. Saves the connection, and commits.
    pub(crate) async fn finish_sync(
        &self,
        mut tx: Tx,
        connection: &mut Connection,
        has_read: bool,
    ) -> Result<()> {
        connection.state.failure = None;
        if has_read {
            connection.state.synced_at = Some(self.store().clock().now());
        }
        let wait_ms = if has_read { DAY_MS } else { RETRY_MS };
        storage::save(&mut tx, connection).await?;
        storage::set_due(&mut tx, connection.id, self.now_ms() + wait_ms).await?;
        Ok(tx.commit().await?)
    }

    /// Returns the words for the user.
    pub(crate) async fn note_failure(&self, connection: &Connection, error: &Error) -> String {
        let provider = connection.provider.id();
        let message = if error.is_internal() {
            tracing::error!(%error, provider, "a sync failed");
            INTERNAL.to_owned()
        } else {
            error.to_string()
        };
        let wait_ms = match error {
            // Nothing is wrong with the connection.
            Error::OverQuota { .. } | Error::NotFound | Error::Changed => return message,
            Error::Refused(_) => DAY_MS,
            Error::Unavailable(_) | Error::Importer(_) | Error::Database(_) => RETRY_MS,
        };
        // A provider's words may name an account.
        tracing::warn!(provider, "a sync failed; Settings > Connections says why");
        if let Err(error) = retrying(|| self.save_failure(connection, &message, wait_ms)).await {
            tracing::warn!(%error, provider, "could not record that a sync failed");
        }
        message
    }

    async fn save_failure(
        &self,
        connection: &Connection,
        message: &str,
        wait_ms: i64,
    ) -> Result<()> {
        let mut connection = self.reload(connection).await?;
        connection.state.failure = Some(message.to_owned());
        let mut tx = self.store().begin().await?;
        storage::save(&mut tx, &mut connection).await?;
        storage::set_due(&mut tx, connection.id, self.now_ms() + wait_ms).await?;
        Ok(tx.commit().await?)
    }
}

/// If the link has moved since it was asked for, only a whole history will do.
fn listing_for<'a>(
    link: &Link,
    wanted: &Wanted,
    fetched: &'a Fetched,
) -> Option<(AccountId, &'a Listing)> {
    let key = &link.identity.key;
    let asked = wanted.accounts.get(key)?;
    let id = link.account()?;
    let listing = fetched.account(key)?.listing.as_ref()?;
    (id == asked.id || asked.synced_through.is_none()).then_some((id, listing))
}

fn note_progress(link: &mut Link, listing: &Listing) {
    let read_through = listing.complete.map(|days| days.to);
    let balance_day = listing.balance.map(|balance| balance.date);
    link.as_of = link.as_of.max(read_through).max(balance_day);
    if !listing.rows.is_empty() || listing.complete.is_some() {
        link.is_provisional = false;
    }
    if listing.complete.is_some() {
        link.is_behind = listing.is_cut_short;
    }
}

/// A bank does not say where its history starts, so nothing counts as covered before the first row
/// that it has ever given.
fn covered_days(listing: &Listing, synced: Option<&Period>) -> Option<Period> {
    let complete = listing.complete?;
    let row_days = listing.rows.iter().map(|row| row.date);
    let known_days = row_days.chain(synced.map(|days| days.from));
    let start_of_history = known_days.fold(complete.to, Ord::min);
    Some(Period {
        from: complete.from.max(start_of_history),
        to: complete.to,
    })
}
