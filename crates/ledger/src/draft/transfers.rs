//! Linking the two sides of a transfer, and parting them.

use std::collections::BTreeSet;

use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::{RateId, TransactionId};
use crate::invalid;
use crate::links::{ImpliedRates, check_linkable, implied_rate};
use crate::rows::{Rate, Source, Transaction, TransactionType};
use crate::tables::TransactionFilter;

impl Draft {
    /// Makes two rows the sides of one transfer. Across currencies, that implies a rate.
    pub async fn link(&mut self, a: TransactionId, b: TransactionId) -> Result<()> {
        let a = self.transaction(a).await?;
        let b = self.transaction(b).await?;
        self.link_rows(&a, &b).await
    }

    /// Both sides become spending or income again, by their direction.
    pub async fn unlink(&mut self, id: TransactionId) -> Result<()> {
        let row = self.transaction(id).await?;
        let Some(other) = row.counterpart_id else {
            return Err(invalid!("That transaction is not linked to another."));
        };
        let sides = [row.id, other];
        self.break_links(&[row]).await?;
        for side in self.transactions(&sides).await? {
            let kind = if side.flow < 0 {
                TransactionType::Expense
            } else {
                TransactionType::Income
            };
            let parted = Transaction {
                kind,
                ..side.clone()
            }
            .credited_to_user(&side);
            self.record(Edit::update(side, parted))?;
        }
        Ok(())
    }

    /// A link outlives an edit only if its sides could still be linked. Takes the rows as they
    /// were before the edit.
    pub(super) async fn relink_where_possible(&mut self, edited: &[Transaction]) -> Result<()> {
        self.break_links(edited).await?;
        let sides = self.load::<Transaction>(&ids_of_both_sides(edited)).await?;
        for row in edited {
            let other = row.counterpart_id.and_then(|id| sides.get(&id));
            if let (Some(a), Some(b)) = (sides.get(&row.id), other)
                && a.kind == TransactionType::Transfer
                && b.kind == TransactionType::Transfer
                && check_linkable(a, b).is_ok()
            {
                self.link_rows(a, b).await?;
            }
        }
        Ok(())
    }

    /// Clears the link on both sides of each row, and derives the rates that they implied from the
    /// links that remain. A row may be given as it was before this draft edited it.
    pub(super) async fn break_links(&mut self, rows: &[Transaction]) -> Result<()> {
        let ids = ids_of_both_sides(rows);
        let mut sides = self.load::<Transaction>(&ids).await?;
        let mut before_edit = sides.clone();
        before_edit.extend(
            rows.iter()
                .filter(|row| row.is_linked())
                .map(|row| (row.id, row.clone())),
        );
        let implied: Vec<Rate> = ImpliedRates::of(before_edit.values()).one_a_day().collect();
        for id in ids {
            if let Some(side) = sides.remove(&id) {
                self.record(Edit::update(
                    side.clone(),
                    Transaction {
                        counterpart_id: None,
                        ..side
                    },
                ))?;
            }
        }
        self.derive_again(&implied).await
    }

    async fn link_rows(&mut self, a: &Transaction, b: &Transaction) -> Result<()> {
        check_linkable(a, b)?;
        self.set_rates(Vec::from_iter(implied_rate(a, b))).await?;
        for (side, other) in [(a, b), (b, a)] {
            let mut linked = side.clone();
            linked.link_to(other.id);
            if side.kind != linked.kind {
                linked.sources.kind = Source::User;
            }
            self.record(Edit::update(side.clone(), linked))?;
        }
        Ok(())
    }

    /// Sets the rate of each one's pair and day by the links that there are now.
    async fn derive_again(&mut self, rates: &[Rate]) -> Result<()> {
        if rates.is_empty() {
            return Ok(());
        }
        let dates = rates.iter().map(|rate| rate.date).collect();
        let linked = self.find(&TransactionFilter::linked_on(dates)).await?;
        let sides = self
            .load::<Transaction>(&ids_of_both_sides(&linked))
            .await?;
        let remaining = ImpliedRates::of(sides.values());

        let ids: Vec<RateId> = rates.iter().map(|rate| rate.id).collect();
        let mut stored = self.load::<Rate>(&ids).await?;
        for id in ids {
            let current = stored.remove(&id);
            let settled = remaining.settle(id, current.as_ref());
            if settled != current {
                self.record(Edit::new(current, settled))?;
            }
        }
        Ok(())
    }
}

/// Of the rows that are linked, each id once.
fn ids_of_both_sides(rows: &[Transaction]) -> Vec<TransactionId> {
    let mut ids = BTreeSet::new();
    for row in rows {
        if let Some(other) = row.counterpart_id {
            ids.extend([row.id, other]);
        }
    }
    ids.into_iter().collect()
}
