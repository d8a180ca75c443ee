//! A second look at a link, before its first rows are imported.
//!
//! Links are made from a bank's latest weeks, and the user's files may have ended before those. An
//! account that was created for want of a match gives way to one that has some of its history.

use ledger::{AccountId, Draft, TransactionFilter};
use statements::AccountStatement;
use store::User;

use crate::connection::{Connection, Link, Target};
use crate::error::{Result, retrying};
use crate::feed::{BankAccount, Fetched};
use crate::service::Feeds;

impl Feeds {
    pub(crate) async fn recheck_links(
        &self,
        user: &User,
        connection: &Connection,
        fetched: &Fetched,
    ) -> Result<()> {
        retrying(|| self.try_recheck_links(user, connection, fetched)).await
    }

    async fn try_recheck_links(
        &self,
        user: &User,
        connection: &Connection,
        fetched: &Fetched,
    ) -> Result<()> {
        let mut connection = self.reload(connection).await?;
        let links = &mut connection.state.links;
        let provisional = links.iter().filter(|link| link.is_provisional);
        let accounts: Vec<&BankAccount> = provisional
            .filter_map(|link| fetched.account(&link.identity.key))
            .collect();
        if accounts.is_empty() {
            return Ok(());
        }
        // The number would only lead to the account that was created with it.
        let without_number = |account: &&BankAccount| AccountStatement {
            number: None,
            ..account.as_statement()
        };
        let parts = accounts.iter().map(without_number).collect();
        let recognized = importer::recognize_accounts(&self.ledger, user, parts).await?;

        let others = self.other_connections(&connection).await?;
        let mut draft = self.ledger.draft(user).await?;
        for (account, older) in accounts.into_iter().zip(recognized) {
            if let Some(older) = older
                && !others.iter().any(|other| other.feeds(older))
            {
                let links = &mut connection.state.links;
                move_link(links, &account.identity.key, older, &mut draft).await?;
            }
        }
        let changes = draft
            .finish_as("Sync into an account that has the bank's earlier rows, and not a new one");
        let mut tx = self.begin_for(&connection).await?;
        self.save_links(&mut tx, &mut connection, &changes).await?;
        Ok(tx.commit().await?)
    }
}

/// Does nothing if `older` is taken, or the account that was created has been put to use.
async fn move_link(
    links: &mut Vec<Link>,
    key: &str,
    older: AccountId,
    draft: &mut Draft,
) -> Result<()> {
    let goes_to_older = |link: &Link| link.account() == Some(older);
    let is_taken = links.iter().any(|it| it.is_listed && goes_to_older(it));
    let link = links.iter_mut().find(|link| link.identity.key == key);
    let Some(link) = link.filter(|_| !is_taken) else {
        return Ok(());
    };
    let Some(created) = link.account_in(draft.catalog()).map(|account| account.id) else {
        return Ok(());
    };
    let its_rows = TransactionFilter {
        account: Some(created),
        ..TransactionFilter::default()
    };
    if draft.find(&its_rows).await?.is_empty() {
        draft.delete_empty_account(created).await?;
        link.target = Target::Account(older);
        // That of a card which this one replaces.
        links.retain(|link| link.is_listed || !goes_to_older(link));
    }
    Ok(())
}
