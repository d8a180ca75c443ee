//! Joining a ledger, leaving it, and deleting a user. Each is one transaction that spans the
//! ledger's members, the agent's chats and files, and the store's invitations.

use agent::File;
use ledger::{KeptFile, Ledger};
use store::credentials::{self, Kind};
use store::{Store, Tx, User, UserId};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
    #[error(transparent)]
    Agent(#[from] agent::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("This invitation has been used or has expired. Ask for a new one.")]
    UsedInvitation,
}

/// Makes `user` a member of the ledger of `host`.
pub async fn join(ledger: &Ledger, user: UserId, host: UserId) -> Result<()> {
    let mut tx = begin_move(ledger.store(), user).await?;
    ledger.join_in(&mut tx, user, host).await?;
    Ok(tx.commit().await?)
}

/// [`join`]s whoever made the invitation. A refusal does not use it up.
pub async fn accept_invitation(ledger: &Ledger, user: UserId, secret: &str) -> Result<()> {
    let store = ledger.store();
    let mut tx = store.begin().await?;
    let host = credentials::consume_in(store, &mut tx, Kind::LedgerInvite, secret).await?;
    let host = host.ok_or(Error::UsedInvitation)?;
    end_work_in_ledger(&mut tx, user).await?;
    ledger.join_in(&mut tx, user, host).await?;
    Ok(tx.commit().await?)
}

pub async fn leave(ledger: &Ledger, user: UserId) -> Result<()> {
    let tx = begin_move(ledger.store(), user).await?;
    finish_leaving(ledger, tx, user).await
}

/// Makes `member` leave the ledger that they share with `by`.
pub async fn remove(ledger: &Ledger, by: UserId, member: UserId) -> Result<()> {
    let mut tx = begin_move(ledger.store(), member).await?;
    ledger.check_may_remove_in(&mut tx, by, member).await?;
    finish_leaving(ledger, tx, member).await
}

/// Deletes the user and all that is theirs. A ledger that has other members stays, with its
/// receipts. While there are other users, the server's owner must name a `successor`.
pub async fn delete_user(ledger: &Ledger, user: &User, successor: Option<&User>) -> Result<()> {
    let mut tx = begin_move(ledger.store(), user.id).await?;
    leave_files_behind(ledger, &mut tx, user.id).await?;
    ledger.delete_if_last_member_in(&mut tx, user.id).await?;
    Ok(ledger.store().delete_user_in(tx, user, successor).await?)
}

/// One of the user's own uploads, or a file that is attached to a row of their ledger. Nothing else
/// that another member uploaded is found.
pub async fn visible_file(ledger: &Ledger, user: UserId, id: &str) -> Result<Option<File>> {
    if let Some(own) = upload_of(ledger.store(), user, id).await? {
        return Ok(Some(own));
    }
    let mut reader = ledger.read(user).await?;
    if reader.transactions_with_file(id).await?.is_empty() {
        return Ok(None);
    }
    if let Some(kept) = reader.kept_file(id).await? {
        return Ok(Some(File {
            id: kept.id,
            name: kept.name,
            media_type: kept.media_type,
            sha256: kept.sha256,
            content: kept.content,
        }));
    }
    drop(reader);
    for member in ledger.member_ids(user).await? {
        if let Some(file) = upload_of(ledger.store(), member, id).await? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

async fn begin_move(store: &Store, user: UserId) -> Result<Tx> {
    let mut tx = store.begin().await?;
    end_work_in_ledger(&mut tx, user).await?;
    Ok(tx)
}

/// A run, a card or an invitation that was meant for one ledger must not reach the next. Call it
/// before the ledger is locked, since an approval takes the same locks in that order.
async fn end_work_in_ledger(tx: &mut Tx, user: UserId) -> Result<()> {
    agent::withdraw_work(tx, user).await?;
    Ok(credentials::revoke_all(tx, user, Kind::LedgerInvite).await?)
}

async fn finish_leaving(ledger: &Ledger, mut tx: Tx, user: UserId) -> Result<()> {
    leave_files_behind(ledger, &mut tx, user).await?;
    // A ledger's last member takes it along, and its connections wait there.
    if ledger.is_shared(user).await? {
        let left = ledger.revision(user).await?.ledger;
        feeds::disconnect_all_in(&mut tx, user, left).await?;
    }
    ledger.leave_in(&mut tx, user).await?;
    Ok(tx.commit().await?)
}

async fn leave_files_behind(ledger: &Ledger, tx: &mut Tx, user: UserId) -> Result<()> {
    // Nobody can join, or attach a file, from here on.
    ledger.lock_in(tx, user).await?;
    if !ledger.is_shared(user).await? {
        return Ok(());
    }
    let ids = ledger.read(user).await?.files_in_own_changes().await?;
    for id in ids {
        let Some(file) = upload_of(ledger.store(), user, &id).await? else {
            continue;
        };
        let copy = KeptFile {
            id,
            name: file.name,
            media_type: file.media_type,
            sha256: file.sha256,
            content: file.content,
        };
        ledger.keep_file_in(tx, user, copy).await?;
    }
    Ok(())
}

async fn upload_of(store: &Store, user: UserId, id: &str) -> Result<Option<File>> {
    match File::load(store, user, id).await {
        Err(agent::Error::NotFound(_)) => Ok(None),
        loaded => Ok(Some(loaded?)),
    }
}
