//! The Add form is sent again when its response is lost, and must not add its rows again.

use axum::response::Response;
use ledger::{ChangeSet, Origin, Transaction, TransactionFilter, TransactionId, afters};
use store::User;

use crate::reply::{changed, toast};
use crate::{App, Result};

const ALREADY_ADDED: &str = "That was added already, so it was not added twice.";

/// Applies `changes`, unless their rows have been added since the form `opened`.
pub async fn add_once(
    app: &App,
    user: &User,
    changes: ChangeSet,
    opened: Option<TransactionId>,
) -> Result<Response> {
    let mut tx = app.store.begin().await?;
    // The first sending may still be under way.
    app.ledger.lock_in(&mut tx, user.id).await?;
    if let Some(opened) = opened
        && are_added_since(app, user, &changes, opened).await?
    {
        return Ok(toast(ALREADY_ADDED));
    }
    let applying = app
        .ledger
        .apply_in(&mut tx, user.id, &changes, Origin::Page);
    let applied = applying.await?;
    tx.commit().await?;
    Ok(changed(&applied))
}

async fn are_added_since(
    app: &App,
    user: &User,
    changes: &ChangeSet,
    opened: TransactionId,
) -> Result<bool> {
    let new_rows: Vec<&Transaction> = afters(&changes.transactions).collect();
    let same_days = TransactionFilter {
        dates: Some(new_rows.iter().map(|row| row.date).collect()),
        ..TransactionFilter::default()
    };
    let mut reader = app.ledger.read(user.id).await?;
    let mut saved = reader.transactions(&same_days).await?;
    saved.retain(|row| row.id > opened);
    let is_saved = |new: &&Transaction| saved.iter().any(|row| is_same_entry(row, new));
    Ok(new_rows.iter().all(is_saved))
}

fn is_same_entry(a: &Transaction, b: &Transaction) -> bool {
    a.account_id == b.account_id
        && a.date == b.date
        && a.kind == b.kind
        && a.amount() == b.amount()
        && a.payee == b.payee
        && a.note == b.note
}
