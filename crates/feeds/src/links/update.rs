//! Bringing a connection's links up to date with the accounts that its provider lists.
//!
//! Ids change when a bank is reconnected or a card replaced. So an account with an unknown id first
//! looks for the link that it had before: one that is no longer listed or, in a new connection, one
//! of the connection that this replaces.

use std::collections::HashSet;

use ledger::text::same_name;
use ledger::{Account, AccountId, Draft, Period, Transaction, TransactionFilter};
use statements::Row;
use store::User;

use super::new_account::create_account;
use crate::connection::{Connection, Link, Linking, Target};
use crate::error::{Result, retrying};
use crate::feed::{BankAccount, Fetched, Identity};
use crate::service::Feeds;
use crate::storage;

impl Feeds {
    pub(crate) async fn update_links(
        &self,
        user: &User,
        connection: &Connection,
        fetched: &Fetched,
    ) -> Result<Connection> {
        retrying(|| self.try_update_links(user, connection, fetched)).await
    }

    async fn try_update_links(
        &self,
        user: &User,
        connection: &Connection,
        fetched: &Fetched,
    ) -> Result<Connection> {
        let connection = self.reload(connection).await?;
        let mut linker = Linker {
            is_first_listing: connection.state.links.is_empty(),
            others: self.other_connections(&connection).await?,
            replaced: HashSet::new(),
            draft: self.ledger.draft(user).await?,
            recent_rows: Vec::new(),
            listed: &fetched.accounts,
            connection,
        };
        let unplaced = linker.refresh_known();
        if !unplaced.is_empty() {
            linker.recent_rows = self.rows_beside(user, &unplaced).await?;
            let parts = unplaced.iter().map(|it| it.as_statement()).collect();
            let recognized = importer::recognize_accounts(&self.ledger, user, parts).await?;
            linker.place(unplaced.into_iter().zip(recognized).collect())?;
        }

        let mut connection = linker.connection;
        connection.state.left_out.clone_from(&fetched.left_out);
        let mut tx = self.begin_for(&connection).await?;
        self.save_links(&mut tx, &mut connection, &linker.draft.finish())
            .await?;
        for mut other in linker.others {
            if linker.replaced.contains(&other.id) {
                storage::save(&mut tx, &mut other).await?;
                if !other.feeds_any() {
                    storage::delete(&mut tx, other.id).await?;
                }
            }
        }
        tx.commit().await?;
        Ok(connection)
    }

    /// The ledger's rows on the days of these accounts' rows.
    async fn rows_beside(
        &self,
        user: &User,
        accounts: &[&BankAccount],
    ) -> Result<Vec<Transaction>> {
        let Some(days) = days_of(accounts.iter().flat_map(|account| account.rows())) else {
            return Ok(Vec::new());
        };
        let mut reader = self.ledger.read(user.id).await?;
        Ok(reader
            .transactions(&TransactionFilter::within(days))
            .await?)
    }
}

struct Linker<'a> {
    connection: Connection,
    is_first_listing: bool,
    /// The ledger's other connections.
    others: Vec<Connection>,
    /// The ids of those that have given up a link.
    replaced: HashSet<i64>,
    draft: Draft,
    recent_rows: Vec<Transaction>,
    listed: &'a [BankAccount],
}

impl<'a> Linker<'a> {
    /// Returns the listed accounts that have no link, or one to an account that is gone.
    fn refresh_known(&mut self) -> Vec<&'a BankAccount> {
        let links = &mut self.connection.state.links;
        links.iter_mut().for_each(|link| link.is_listed = false);
        let mut unplaced = Vec::new();
        for account in self.listed {
            let key = &account.identity.key;
            let Some(link) = links.iter_mut().find(|link| link.identity.key == *key) else {
                unplaced.push(account);
                continue;
            };
            link.is_listed = true;
            link.identity = account.identity.clone();
            if link.account().is_some() && link.account_in(self.draft.catalog()).is_none() {
                unplaced.push(account);
            }
        }
        links.retain(|link| link.is_listed || !link.is_undecided());
        unplaced
    }

    /// Each comes with the account that has its number or its rows.
    fn place(&mut self, accounts: Vec<(&BankAccount, Option<AccountId>)>) -> Result<()> {
        let mut strangers = Vec::new();
        for (account, recognized) in accounts {
            let key = &account.identity.key;
            let free = recognized.filter(|&id| !self.is_fed(id));
            let links = &mut self.connection.state.links;
            if let Some(link) = links.iter_mut().find(|link| link.identity.key == *key) {
                // Its account was merged into this one.
                link.target = free.map_or(link.target, Target::Account);
            } else if let Some(earlier) = self.take_earlier_link(account, recognized) {
                self.connection.state.links.push(Link {
                    identity: account.identity.clone(),
                    is_listed: true,
                    ..earlier
                });
            } else {
                strangers.push((&account.identity, recognized));
            }
        }
        // What is recognised comes first, so that a mere namesake does not take its account.
        strangers.sort_by_key(|(_, recognized)| recognized.is_none());
        for (identity, recognized) in strangers {
            let suggested = recognized.or_else(|| self.free_namesake(identity));
            let target = self.first_target(identity, suggested)?;
            self.connection.state.links.push(Link {
                identity: identity.clone(),
                target,
                is_listed: true,
                as_of: None,
                is_behind: false,
                is_provisional: suggested.is_none() && matches!(target, Target::Account(_)),
            });
        }
        Ok(())
    }

    fn take_earlier_link(
        &mut self,
        account: &BankAccount,
        recognized: Option<AccountId>,
    ) -> Option<Link> {
        let links = &self.connection.state.links;
        if let Some(index) = self.find_earlier(links, account, recognized, |it| !it.is_listed) {
            return Some(self.connection.state.links.remove(index));
        }
        if !self.is_first_listing {
            return None;
        }
        let own = (self.connection.user, self.connection.provider);
        let (other, index) = self
            .others
            .iter()
            .enumerate()
            .find_map(|(position, other)| {
                let may_take =
                    |link: &Link| (other.user, other.provider) == own && link.account().is_some();
                let index = self.find_earlier(&other.state.links, account, recognized, may_take)?;
                Some((position, index))
            })?;
        let other = &mut self.others[other];
        self.replaced.insert(other.id);
        let taken = other.state.links[index].clone();
        other.state.links[index].target = Target::Skipped;
        Some(taken)
    }

    fn find_earlier(
        &self,
        links: &[Link],
        account: &BankAccount,
        recognized: Option<AccountId>,
        may_take: impl Fn(&Link) -> bool,
    ) -> Option<usize> {
        let identity = &account.identity;
        let feeds_it = |link: &Link| recognized.is_some() && link.account() == recognized;
        let namesakes = self
            .listed
            .iter()
            .filter(|it| are_alike(&it.identity, identity));
        let has_unique_name = namesakes.count() == 1;
        let is_named_alike = |link: &Link| {
            let is_contradicted = link
                .account()
                .is_some_and(|id| self.has_other_rows(id, account));
            has_unique_name && are_alike(&link.identity, identity) && !is_contradicted
        };
        let by_evidence = links
            .iter()
            .position(|link| may_take(link) && feeds_it(link));
        by_evidence.or_else(|| {
            links
                .iter()
                .position(|link| may_take(link) && is_named_alike(link))
        })
    }

    /// Whether the ledger's account has rows from a bank on these days, and none of them is listed.
    /// Two people may each have a "Checking" at one bank.
    fn has_other_rows(&self, id: AccountId, account: &BankAccount) -> bool {
        let listed = account.rows();
        let Some(days) = days_of(listed.iter()) else {
            return false;
        };
        let exponent = account.identity.currency.exponent();
        let is_listed = |stored: &&Transaction| {
            listed
                .iter()
                .any(|row| row.amount.to_minor(exponent) == Some(stored.flow))
        };
        let is_comparable = |row: &&Transaction| {
            row.account_id == id && row.import_key.is_some() && days.contains(row.date)
        };
        let stored: Vec<&Transaction> = self.recent_rows.iter().filter(is_comparable).collect();
        !stored.is_empty() && !stored.iter().any(is_listed)
    }

    fn first_target(
        &mut self,
        identity: &Identity,
        suggested: Option<AccountId>,
    ) -> Result<Target> {
        let undecided = Target::Undecided { suggested };
        if self.connection.state.linking == Linking::ByUser {
            return Ok(undecided);
        }
        let mut links = self.connection.state.links.iter();
        let may_replace_one = links.any(|link| !link.is_listed && link.account().is_some());
        Ok(match suggested {
            // A joint account that two sign-ins show.
            Some(id) if self.is_fed(id) => undecided,
            Some(id) => Target::Account(id),
            None if may_replace_one => undecided,
            None => Target::Account(create_account(&mut self.draft, identity, identity.kind)?),
        })
    }

    /// The account with its name, or else the one with its number among the words of its name.
    fn free_namesake(&self, identity: &Identity) -> Option<AccountId> {
        let catalog = self.draft.catalog();
        let is_free = |it: &&Account| it.currency == identity.currency && !self.is_fed(it.id);
        let has_number = |it: &&Account| {
            let mut numbers = it.name.split(|c: char| !c.is_ascii_digit());
            numbers.any(|number| Some(number) == identity.number.as_deref())
        };
        let named = catalog.account_named(&identity.name).filter(is_free);
        let account = named.or_else(|| catalog.accounts.iter().filter(is_free).find(has_number))?;
        Some(account.id)
    }

    fn is_fed(&self, account: AccountId) -> bool {
        self.connection.feeds(account) || self.others.iter().any(|other| other.feeds(account))
    }
}

fn are_alike(a: &Identity, b: &Identity) -> bool {
    let has_same_name = same_name(&a.name, &b.name) && a.number == b.number;
    a.currency == b.currency && same_name(&a.bank, &b.bank) && has_same_name
}

fn days_of<'a>(rows: impl Iterator<Item = &'a Row>) -> Option<Period> {
    let dates: Vec<_> = rows.map(|row| row.date).collect();
    Some(Period {
        from: *dates.iter().min()?,
        to: *dates.iter().max()?,
    })
}
