//! Money from someone that pays back a purchase. It is a refund with the purchase's category and
//! tags, so their totals fall by it with no rule of their own.

use std::collections::HashMap;

use super::state::Draft;
use crate::change::Edit;
use crate::error::{Error, Result};
use crate::ids::TransactionId;
use crate::invalid;
use crate::rows::{Part, Source, Transaction, TransactionType};
use crate::tables::TransactionFilter;

impl Transaction {
    /// Whether it could be marked as paying back a purchase.
    pub fn can_pay_back(&self) -> bool {
        self.flow > 0 && !self.is_split() && !self.is_linked()
    }
}

impl Part {
    pub fn is_purchase(&self) -> bool {
        self.kind == TransactionType::Expense && self.flow < 0
    }
}

impl Draft {
    /// `purchase` is a transaction that is not split, or a part of one that is.
    pub async fn pay_back(
        &mut self,
        payment: TransactionId,
        purchase: TransactionId,
    ) -> Result<()> {
        let before = self.transaction(payment).await?;
        if !before.can_pay_back() {
            return Err(invalid!(
                "Only money that came in can pay back a purchase, and not while it is split or linked as a transfer."
            ));
        }
        let Some(purchase) = self.entry(purchase).await? else {
            return Err(invalid!(
                "Choose a purchase that exists or, if it is split, one of its parts."
            ));
        };
        if !purchase.is_purchase() {
            return Err(invalid!(
                "Only spending can be paid back. Choose a purchase."
            ));
        }
        let mut after = self.without_payback(&before).await?;
        after.kind = TransactionType::Expense;
        after.category_id = purchase.category_id;
        after.tags = after.tags.with_fitting(&purchase.tags);
        after.pays_back = Some(purchase.id);
        after.sources.kind = Source::User;
        after.sources.category = Source::User;
        self.record(Edit::update(before, after))
    }

    /// The payment becomes income, without the purchase's category and tags.
    pub async fn end_payback(&mut self, payment: TransactionId) -> Result<()> {
        let before = self.transaction(payment).await?;
        if before.pays_back.is_none() {
            return Err(invalid!("That transaction pays back no purchase."));
        }
        let after = Transaction {
            kind: TransactionType::Income,
            category_id: None,
            ..self.without_payback(&before).await?
        };
        self.record(Edit::update(before, after))
    }

    /// Takes rows as they were and as they are. Their paybacks follow them into other categories,
    /// tags and parts. A row that changed twice is listed twice, in order.
    pub(super) async fn update_paybacks(
        &mut self,
        changed: &[(Transaction, Transaction)],
    ) -> Result<()> {
        let mut purchases = HashMap::new();
        for (before, after) in changed {
            for entry in before.entries().into_iter().filter(Part::is_purchase) {
                let (_, latest) = purchases.entry(entry.id).or_insert((entry, after));
                *latest = after;
            }
        }
        if purchases.is_empty() {
            return Ok(());
        }
        let paybacks = TransactionFilter {
            is_payback: Some(true),
            ..TransactionFilter::default()
        };
        for payment in self.find(&paybacks).await? {
            if let Some((old, row)) = payment.pays_back.and_then(|id| purchases.get(&id)) {
                let moved = following(&payment, old, successor(&payment, old, row));
                if moved != payment {
                    self.record(Edit::update(payment, moved))?;
                }
            }
        }
        Ok(())
    }

    async fn without_payback(&self, payment: &Transaction) -> Result<Transaction> {
        let mut row = payment.clone();
        if let Some(id) = row.pays_back.take()
            && let Some(purchase) = self.entry(id).await?
        {
            row.tags = row.tags.without(&purchase.tags);
        }
        Ok(row)
    }

    /// The row with this id in the query tables, if there is one.
    async fn entry(&self, id: TransactionId) -> Result<Option<Part>> {
        match self.transaction(id).await {
            Ok(row) => Ok(row.entries().into_iter().find(|entry| entry.id == id)),
            Err(Error::NoSuchRow { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The entry of `row` that the payment now pays back: `old` itself, else the one most like it.
/// A new part of just the payment's amount is taken for the payer's share.
fn successor(payment: &Transaction, old: &Part, row: &Transaction) -> Option<Part> {
    let purchases = row.entries().into_iter().filter(Part::is_purchase);
    // Reversed, so that the first of equals wins.
    purchases.rev().max_by_key(|new| {
        let keeps_tags = old.tags.without(&new.tags).is_empty();
        let keeps_category = new.category_id == old.category_id;
        let is_share = new.flow == -payment.flow;
        (
            new.id == old.id,
            keeps_tags,
            keeps_category,
            new.flow == old.flow,
            is_share,
        )
    })
}

/// With no purchase left, the payment is a plain refund. A category of its own stays.
fn following(payment: &Transaction, old: &Part, new: Option<Part>) -> Transaction {
    let mut moved = payment.clone();
    moved.pays_back = new.as_ref().map(|new| new.id);
    if let Some(new) = new {
        if payment.category_id == old.category_id {
            moved.category_id = new.category_id;
        }
        let kept = payment.tags.without(&old.tags.without(&new.tags));
        moved.tags = kept.with_fitting(&new.tags.without(&old.tags));
    }
    moved
}
