//! Loading an uploaded file, and finding where the ledger uses it.

use agent::{File, ToolError};
use importer::Upload;
use ledger::{Ledger, Transaction};
use store::{Store, UserId};

use crate::sharing::visible_file;
use crate::tools::failure::{Failure, invalid};

/// Loads an uploaded statement to preview it, which keeps it for another week.
pub async fn open_statement(store: &Store, user: UserId, id: &str) -> agent::Result<Upload> {
    let file = File::load(store, user, id).await?;
    File::mark_used(store, user, id).await?;
    Ok(Upload::new(file.name, file.content))
}

pub(crate) async fn attached_file(
    ledger: &Ledger,
    user: UserId,
    id: &str,
) -> Result<File, ToolError> {
    match File::load(ledger.store(), user, id).await {
        Err(agent::Error::NotFound(_)) => {
            let error = invalid("There is no such file. Ask the user to attach it again.");
            Err(error.for_user("That file is no longer here. Attach it again."))
        }
        loaded => loaded.map_err(ToolError::internal),
    }
}

/// Where a file appears in the ledger. Equal content has one id, so a renamed copy counts too.
pub(crate) struct FileUses {
    /// The transactions that it is attached to.
    pub rows: Vec<Transaction>,
    /// Whether it was imported as a statement.
    pub is_imported: bool,
}

impl FileUses {
    pub async fn of(ledger: &Ledger, user: UserId, file: &File) -> ledger::Result<Self> {
        let mut reader = ledger.read(user).await?;
        Ok(Self {
            rows: reader.transactions_with_file(&file.id).await?,
            is_imported: reader.has_imported(&file.sha256).await?,
        })
    }
}

/// Whether the row's file is a receipt, and not the statement that the row came from.
pub(crate) async fn has_receipt(
    ledger: &Ledger,
    user: UserId,
    row: &Transaction,
) -> Result<bool, Failure> {
    let Some(file_id) = &row.file_id else {
        return Ok(false);
    };
    let found = visible_file(ledger, user, file_id).await;
    let Some(file) = found.map_err(ToolError::internal)? else {
        return Ok(false);
    };
    let is_statement = ledger.read(user).await?.has_imported(&file.sha256).await?;
    Ok(!is_statement)
}
