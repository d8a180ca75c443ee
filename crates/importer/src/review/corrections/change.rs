//! The corrections, and making them.

use std::collections::BTreeSet;

use ledger::{AccountEdit, CategoryId, Draft, Transaction, TransactionFilter};

use super::accounts::AccountCorrection;
use crate::error::Result;

#[derive(Clone, Debug, Default)]
pub struct Corrections {
    pub accounts: Vec<AccountCorrection>,
    /// Those that change a type come first.
    pub rows: Vec<Correction>,
    /// Categories that only imports have used. Each goes if no row is left in it.
    pub(super) spare_categories: BTreeSet<CategoryId>,
}

#[derive(Clone, Debug)]
pub struct Correction {
    pub before: Transaction,
    /// Without its category, which may not exist yet.
    pub after: Transaction,
    /// The name of the category that it ends up in.
    pub category: Option<String>,
}

impl Correction {
    pub fn changes_type(&self) -> bool {
        self.before.kind != self.after.kind || !self.keeps_link()
    }

    fn keeps_link(&self) -> bool {
        self.before.counterpart_id == self.after.counterpart_id
    }

    /// Equal for corrections that do the same.
    fn outcome(&self) -> String {
        let row = &self.after;
        format!(
            "{} {} {} {} {:?} {:?}",
            row.id, row.kind, row.flow, row.payee, row.counterpart_id, self.category
        )
    }
}

impl Corrections {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.accounts.is_empty()
    }

    /// Equal for corrections that do the same.
    pub(in crate::review) fn outcome(&self) -> String {
        let rows = self.rows.iter().map(Correction::outcome);
        let accounts = self.accounts.iter().map(|account| format!("{account:?}"));
        Vec::from_iter(rows.chain(accounts)).join("\n")
    }

    pub(in crate::review) async fn make(&self, draft: &mut Draft) -> Result<()> {
        self.correct_rows(draft).await?;
        for &correction in &self.accounts {
            match correction {
                AccountCorrection::Kind { account, kind } => {
                    let edit = AccountEdit {
                        kind: Some(kind),
                        ..AccountEdit::default()
                    };
                    draft.edit_account(account, &edit).await?;
                }
                AccountCorrection::Merge { from, into } => draft.merge_accounts(from, into).await?,
            }
        }
        self.delete_emptied_categories(draft).await
    }

    /// New links are made last, by the draft, which also stores the rates that they imply.
    async fn correct_rows(&self, draft: &mut Draft) -> Result<()> {
        for correction in &self.rows {
            let row = Transaction {
                counterpart_id: correction
                    .after
                    .counterpart_id
                    .filter(|_| correction.keeps_link()),
                category_id: draft.category(correction.category.as_deref().unwrap_or_default())?,
                ..correction.after.clone()
            };
            draft.replace(correction.before.clone(), row)?;
        }
        for correction in &self.rows {
            let after = &correction.after;
            let is_newly_sent = after.flow < 0 && !correction.keeps_link();
            if let Some(received) = after.counterpart_id.filter(|_| is_newly_sent) {
                draft.link(after.id, received).await?;
            }
        }
        Ok(())
    }

    async fn delete_emptied_categories(&self, draft: &mut Draft) -> Result<()> {
        let left = self.rows.iter().filter_map(|row| row.before.category_id);
        let mut emptied = &BTreeSet::from_iter(left) & &self.spare_categories;
        for row in draft.find(&TransactionFilter::default()).await? {
            for id in row.category_ids() {
                emptied.remove(&id);
            }
        }
        for id in emptied {
            draft.discard_category(id)?;
        }
        Ok(())
    }
}
