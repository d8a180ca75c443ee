//! The ledger row that an address names.

use ledger::Row;
use store::UserId;

use crate::{App, Error, Result};

/// 404 if it is gone, or is another user's.
pub async fn stored<R: Row>(app: &App, user: UserId, id: R::Id) -> Result<R> {
    let row = app.ledger.by_ids(user, &[id]).await?.pop();
    row.ok_or_else(|| Error::not_found(&format!("{}. It may have been deleted", R::NOUN)))
}
