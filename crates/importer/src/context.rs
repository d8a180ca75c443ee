//! What is known before a file is read.

use std::sync::Arc;

use ledger::text::filled;
use ledger::{Account, Catalog, Draft, Import, ImportedPart, Ledger, Revision};
use store::{User, UserId};

use crate::error::Result;
use crate::input::Options;
use crate::review::Answers;
use crate::sync::SyncedPart;

/// Every step reads this, and none changes it.
pub(crate) struct Context {
    pub user: UserId,
    pub locale: String,
    pub options: Options,
    pub revision: Revision,
    /// Without the accounts and categories that this import adds.
    pub catalog: Catalog,
    /// Oldest first.
    pub imports: Vec<Import>,
    /// To Review's questions.
    pub answers: Answers,
    /// One for each part of a sync. Empty for a file.
    pub synced: Vec<SyncedPart>,
}

/// The rows that an earlier import brought into one account.
#[derive(Clone, Copy)]
pub(crate) struct EarlierPart<'a> {
    pub import: &'a Import,
    pub part: &'a ImportedPart,
}

impl Context {
    /// With the draft that the import writes into.
    pub async fn load(
        ledger: &Ledger,
        user: &User,
        options: &Options,
    ) -> Result<(Arc<Self>, Draft)> {
        // Read first: whatever is saved while the rest is loaded then counts as after the preview.
        let revision = ledger.revision(user.id).await?;
        let draft = ledger.draft(user).await?;
        let context = Self {
            user: user.id,
            locale: user.locale.clone(),
            options: options.clone(),
            revision,
            catalog: draft.catalog().clone(),
            imports: ledger.all(user.id).await?,
            answers: Answers::new(ledger.all(user.id).await?, draft.catalog()),
            synced: Vec::new(),
        };
        Ok((Arc::new(context), draft))
    }

    /// Oldest first.
    pub fn earlier_parts(&self) -> impl DoubleEndedIterator<Item = EarlierPart<'_>> {
        self.imports.iter().flat_map(|import| {
            let parts = import.contents.parts.iter();
            parts.map(move |part| EarlierPart { import, part })
        })
    }

    /// The name that the user gave for the account.
    pub fn given_name(&self) -> Option<String> {
        self.options.account.as_deref().and_then(filled)
    }

    /// The account that the user named, if it exists.
    pub fn named_account(&self) -> Option<&Account> {
        self.catalog.account_known_as(&self.given_name()?)
    }
}
