//! The user's choice of where each account goes.

use std::collections::HashMap;

use ledger::{AccountId, AccountKind, Catalog, ChangeSet, Origin};
use store::{Tx, User};

use super::new_account::create_account;
use crate::connection::{Connection, Link, Target};
use crate::error::{Error, Result, retrying};
use crate::schedule::SOON_MS;
use crate::service::Feeds;
use crate::storage;

#[derive(Clone, Copy, Debug)]
pub enum Choice {
    Existing(AccountId),
    New(AccountKind),
    Skip,
}

impl Feeds {
    /// `choices` are by [`Identity::key`](crate::Identity::key). The connection is then due soon.
    pub async fn link(
        &self,
        user: &User,
        id: i64,
        choices: &HashMap<String, Choice>,
    ) -> Result<()> {
        retrying(|| self.try_link(user, id, choices)).await
    }

    async fn try_link(
        &self,
        user: &User,
        id: i64,
        choices: &HashMap<String, Choice>,
    ) -> Result<()> {
        let mut connection = self.connection(user.id, id).await?;
        let mut draft = self.ledger.draft(user).await?;
        for link in &mut connection.state.links {
            let Some(&choice) = choices.get(&link.identity.key) else {
                continue;
            };
            let had_no_match = link.target == Target::Undecided { suggested: None };
            link.is_provisional = had_no_match && matches!(choice, Choice::New(_));
            link.target = match choice {
                Choice::Skip => Target::Skipped,
                Choice::New(kind) => {
                    Target::Account(create_account(&mut draft, &link.identity, kind)?)
                }
                Choice::Existing(account) => {
                    check_currency(link, account, draft.catalog())?;
                    Target::Account(account)
                }
            };
        }

        let mut tx = self.begin_for(&connection).await?;
        let others = self.other_connections(&connection).await?;
        check_fed_once(&connection, &others, draft.catalog())?;
        self.save_links(&mut tx, &mut connection, &draft.finish())
            .await?;
        storage::set_due(&mut tx, id, self.now_ms() + SOON_MS).await?;
        Ok(tx.commit().await?)
    }

    /// With the accounts that `changes` creates or deletes for them.
    pub(super) async fn save_links(
        &self,
        tx: &mut Tx,
        connection: &mut Connection,
        changes: &ChangeSet,
    ) -> Result<()> {
        if !changes.is_empty() {
            self.ledger
                .apply_in(tx, connection.user, changes, Origin::Sync)
                .await?;
        }
        storage::save(tx, connection).await
    }

    /// Of the same ledger.
    pub(super) async fn other_connections(
        &self,
        connection: &Connection,
    ) -> Result<Vec<Connection>> {
        let mut others = storage::of_ledger(self.store(), connection.ledger).await?;
        others.retain(|other| other.id != connection.id);
        Ok(others)
    }
}

fn check_currency(link: &Link, id: AccountId, catalog: &Catalog) -> Result<()> {
    let Some(account) = catalog.account(id) else {
        return Err(Error::refused("That account is gone. Choose another."));
    };
    if account.currency != link.identity.currency {
        return Err(Error::Refused(format!(
            "{} is in {}, and {} in {}. Choose an account in the same currency.",
            link.identity.name, link.identity.currency, account.name, account.currency
        )));
    }
    Ok(())
}

fn check_fed_once(connection: &Connection, others: &[Connection], catalog: &Catalog) -> Result<()> {
    let mut fed = Vec::new();
    let links = connection.state.links.iter();
    for account in links.filter_map(|link| link.account_in(catalog)) {
        let name = &account.name;
        if fed.contains(&account.id) {
            return Err(Error::Refused(format!(
                "Only one of the bank's accounts can go to {name}."
            )));
        }
        if let Some(other) = others.iter().find(|other| other.feeds(account.id)) {
            return Err(Error::Refused(format!(
                "{name} is synced already, through {}. Stop that first, or do not sync it here.",
                other.name()
            )));
        }
        fed.push(account.id);
    }
    Ok(())
}
