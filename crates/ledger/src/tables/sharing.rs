//! Joining and leaving a ledger. A user is a member of one at a time, and may have one more set
//! aside: the one that they had before they joined.

use std::collections::HashMap;

use sqlx::{Any, AnyConnection, Executor};
use store::{Tx, User, UserId};

use super::log::Which;
use super::members::{self, Revision};
use super::reader::Reader;
use crate::error::Result;
use crate::ids::LedgerId;
use crate::invalid;
use crate::ledger::Ledger;

impl Ledger {
    /// Of the user's ledger, themselves included, in the order that they joined.
    pub async fn members(&self, user: &User) -> Result<Vec<User>> {
        let ids = self.member_ids(user.id).await?;
        if ids.len() <= 1 {
            return Ok(vec![user.clone()]);
        }
        let users = self.store().users().await?;
        let with_id = |id: &UserId| users.iter().find(|user| user.id == *id).cloned();
        Ok(ids.iter().filter_map(with_id).collect())
    }

    /// Empty for a user who has no ledger yet.
    pub async fn member_ids(&self, user: UserId) -> Result<Vec<UserId>> {
        Ok(member_ids(self.store().reader(), user).await?)
    }

    /// Whether the user's ledger has another member.
    pub async fn is_shared(&self, user: UserId) -> Result<bool> {
        Ok(self.member_ids(user).await?.len() > 1)
    }

    /// The ledger of each user who has one.
    pub async fn memberships(&self) -> Result<HashMap<UserId, LedgerId>> {
        let rows: Vec<(i64, i64)> = sqlx::query_as("SELECT user_id, ledger_id FROM ledger_members")
            .fetch_all(self.store().reader())
            .await?;
        let typed = |(user, ledger)| (UserId(user), LedgerId(ledger));
        Ok(rows.into_iter().map(typed).collect())
    }

    /// Makes `user` a member of the ledger of `host`. Their own is set aside, if they have used it.
    pub async fn join_in(&self, tx: &mut Tx, user: UserId, host: UserId) -> Result<()> {
        // In one order, so that two who join each other at once do not deadlock.
        for each in [user.min(host), user.max(host)] {
            lock(tx, each).await?;
        }
        let own = members::revision(tx, user).await?;
        let shared = members::revision(tx, host).await?.ledger;
        if own.ledger == shared {
            return Err(invalid!("You are a member of this ledger already."));
        }
        if member_ids(&mut **tx, user).await?.len() > 1 {
            return Err(invalid!(
                "You share another ledger. Leave it first, under Settings > Access."
            ));
        }
        if Reader::borrowing(tx, user, own).is_unused().await? {
            delete_ledger(tx, own.ledger).await?;
        } else if members::set_aside(tx, user).await?.is_some() {
            return Err(invalid!(
                "You have two ledgers, and only one can be set aside. Join as a new user instead."
            ));
        } else {
            set_owner(tx, own.ledger, Some(user)).await?;
        }
        set_owner(tx, shared, None).await?;
        Ok(move_member(tx, user, shared).await?)
    }

    /// Returns the user to the ledger that they set aside, or gives them an empty one. A ledger's
    /// last member takes it along, set aside in its turn.
    pub async fn leave_in(&self, tx: &mut Tx, user: UserId) -> Result<()> {
        let left = lock(tx, user).await?;
        let is_last = member_ids(&mut **tx, user).await?.len() == 1;
        match members::set_aside(tx, user).await? {
            Some(own) => {
                if is_last {
                    set_owner(tx, own.ledger, None).await?;
                    set_owner(tx, left, Some(user)).await?;
                }
                Ok(move_member(tx, user, own.ledger).await?)
            }
            None if is_last => Err(invalid!("You are this ledger's only member.")),
            None => Ok(start_anew(tx, user, left).await?),
        }
    }

    /// A member may remove those who joined after them, so nobody is put out by their own guest.
    /// The answer holds until `tx` ends.
    pub async fn check_may_remove_in(&self, tx: &mut Tx, by: UserId, member: UserId) -> Result<()> {
        lock(tx, by).await?;
        let ids = member_ids(&mut **tx, by).await?;
        let mut later = ids.iter().skip_while(|id| **id != by).skip(1);
        if !later.any(|id| *id == member) {
            return Err(invalid!(
                "You can remove only a member who joined after you."
            ));
        }
        Ok(())
    }

    /// For a transaction that goes on to delete the user.
    pub async fn delete_if_last_member_in(&self, tx: &mut Tx, user: UserId) -> Result<()> {
        if members::revision(tx, user).await? == Revision::default() {
            return Ok(());
        }
        let ledger = lock(tx, user).await?;
        if member_ids(&mut **tx, user).await?.len() == 1 {
            delete_ledger(tx, ledger).await?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Whether nothing was ever done in it but the first visit's choice of a currency.
    pub async fn is_unused(&mut self) -> Result<bool> {
        if self.revision().number != 1 {
            return Ok(self.revision().number == 0);
        }
        let lines = self.log_lines(Which::BeforeRevision(i64::MAX), 1).await?;
        let Some(only) = lines.first() else {
            return Ok(true);
        };
        let changes = self.change(only.id).await?;
        Ok(changes.len() == changes.home_currencies.len())
    }
}

/// Locks the user's ledger. If they moved to another during the wait, it locks that one too.
async fn lock(connection: &mut AnyConnection, user: UserId) -> sqlx::Result<LedgerId> {
    loop {
        let before = members::revision(connection, user).await?.ledger;
        members::lock_ledger(connection, user).await?;
        if members::revision(connection, user).await?.ledger == before {
            return Ok(before);
        }
    }
}

async fn member_ids(
    executor: impl Executor<'_, Database = Any>,
    user: UserId,
) -> sqlx::Result<Vec<UserId>> {
    let ids: Vec<i64> = sqlx::query_scalar(
        "SELECT user_id FROM ledger_members \
         WHERE ledger_id = (SELECT ledger_id FROM ledger_members WHERE user_id = $1) \
         ORDER BY join_order, user_id",
    )
    .bind(user.0)
    .fetch_all(executor)
    .await?;
    Ok(ids.into_iter().map(UserId).collect())
}

async fn move_member(tx: &mut Tx, user: UserId, to: LedgerId) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO ledger_members (user_id, ledger_id, join_order) \
         SELECT $1, $2, COALESCE(MAX(join_order), 0) + 1 FROM ledger_members WHERE ledger_id = $2 \
         ON CONFLICT (user_id) \
         DO UPDATE SET ledger_id = excluded.ledger_id, join_order = excluded.join_order",
    )
    .bind(user.0)
    .bind(to.0)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// An empty ledger, in the home currency of the one that they left.
async fn start_anew(tx: &mut Tx, user: UserId, left: LedgerId) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM ledger_members WHERE user_id = $1")
        .bind(user.0)
        .execute(&mut **tx)
        .await?;
    let new = lock(tx, user).await?;
    sqlx::query(
        "INSERT INTO home_currencies (ledger_id, id, currency) \
         SELECT $1, id, currency FROM home_currencies WHERE ledger_id = $2",
    )
    .bind(new.0)
    .bind(left.0)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// A ledger is deleted with its owner. With none, it lasts while it has a member.
async fn set_owner(tx: &mut Tx, ledger: LedgerId, owner: Option<UserId>) -> sqlx::Result<()> {
    sqlx::query("UPDATE ledgers SET user_id = $2 WHERE id = $1")
        .bind(ledger.0)
        .bind(owner.map(|user| user.0))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

async fn delete_ledger(tx: &mut Tx, ledger: LedgerId) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM ledgers WHERE id = $1")
        .bind(ledger.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
