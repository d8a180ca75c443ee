//! Splitting a transaction between categories.

use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::{TransactionId, new_id};
use crate::invalid;
use crate::money::Money;
use crate::rows::{MAX_SPLIT_PARTS, Part, Tags, Transaction, TransactionType};
use crate::text::tidy;

#[derive(Clone, Debug, Default)]
pub struct NewPart {
    /// In the transaction's currency, with the sign of its [`amount`](Transaction::amount). One
    /// part may leave it out, and takes the rest.
    pub amount: Option<Money>,
    /// The transaction's, unless given.
    pub kind: Option<TransactionType>,
    /// A name; created if new.
    pub category: String,
    pub note: String,
    /// Unless given, those of the earlier split's part in the same category.
    pub tags: Option<Tags>,
}

impl NewPart {
    fn is_blank(&self) -> bool {
        let has_text = !self.category.trim().is_empty() || !self.note.trim().is_empty();
        let has_tags = self.tags.as_ref().is_some_and(|tags| !tags.is_empty());
        self.amount.is_none() && !has_text && !has_tags
    }
}

impl Draft {
    /// Replaces any earlier split. A part with nothing in it counts only if it is needed to take
    /// the rest.
    pub async fn split(&mut self, id: TransactionId, parts: &[NewPart]) -> Result<()> {
        let before = self.transaction(id).await?;
        if before.is_linked() {
            return Err(invalid!(
                "A linked transfer cannot be split. Unlink it first."
            ));
        }
        let (blank, mut parts): (Vec<&NewPart>, Vec<&NewPart>) =
            parts.iter().partition(|part| part.is_blank());
        if parts.len() > MAX_SPLIT_PARTS {
            return Err(invalid!("A split has 2 to {MAX_SPLIT_PARTS} parts."));
        }
        let rest = Rest::of(before.amount(), &parts)?;
        if rest.is_left() && parts.iter().all(|part| part.amount.is_some()) {
            parts.extend(blank.last());
        }
        self.check_rest(&rest, &parts)?;

        let mut after = Transaction {
            category_id: None,
            parts: Vec::new(),
            ..before.clone()
        };
        let mut earlier = before.parts.clone();
        for part in parts {
            let category_id = self.category(&part.category)?;
            let replaced = earlier
                .iter()
                .position(|old| old.category_id == category_id);
            let earlier_tags = replaced.map(|index| earlier.remove(index).tags);
            after.parts.push(Part {
                id: new_id(),
                flow: part.amount.unwrap_or(rest.amount).minor * before.kind.sign(),
                kind: part.kind.unwrap_or(before.kind),
                category_id,
                note: tidy(&part.note),
                tags: part.tags.clone().or(earlier_tags).unwrap_or_default(),
            });
        }
        self.record_division(before, after).await
    }

    /// The transaction keeps its first part's category, and takes the tags of all.
    pub async fn end_split(&mut self, id: TransactionId) -> Result<()> {
        let before = self.transaction(id).await?;
        let category_id = before.category_ids().next();
        let mut after = Transaction {
            category_id,
            ..before.clone()
        };
        after.join_parts();
        self.record_division(before, after).await
    }

    async fn record_division(&mut self, before: Transaction, after: Transaction) -> Result<()> {
        let after = after.credited_to_user(&before);
        self.record(Edit::update(before.clone(), after.clone()))?;
        self.update_paybacks(&[(before, after)]).await
    }

    fn check_rest(&self, rest: &Rest, parts: &[&NewPart]) -> Result<()> {
        let money = |amount: Money| self.locale().money(amount);
        let without_amount = parts.iter().filter(|part| part.amount.is_none()).count();
        let sum = Money::new(rest.whole.minor - rest.amount.minor, rest.whole.currency);
        match without_amount {
            0 if rest.amount.minor == 0 => Ok(()),
            1 if rest.is_left() => Ok(()),
            0 => Err(invalid!(
                "The parts add up to {}, which is {} {} than the transaction. Correct an amount.",
                money(sum.abs()),
                money(rest.amount.abs()),
                if rest.is_left() { "less" } else { "more" }
            )),
            1 => Err(invalid!(
                "The other parts leave nothing of {} for the one with no amount. Lower one of them.",
                money(rest.whole.abs())
            )),
            _ => Err(invalid!(
                "Give each part an amount. Only one can take the rest."
            )),
        }
    }
}

/// What the parts that have an amount leave of the whole.
struct Rest {
    whole: Money,
    amount: Money,
}

impl Rest {
    fn of(whole: Money, parts: &[&NewPart]) -> Result<Self> {
        let mut amount = whole;
        for part in parts.iter().filter_map(|part| part.amount) {
            if part.currency != whole.currency {
                return Err(invalid!(
                    "Give each part in {}, as the transaction is.",
                    whole.currency
                ));
            }
            amount.minor -= part.checked()?.minor;
        }
        Ok(Self { whole, amount })
    }

    /// Whether it is more than nothing, in the direction of the whole.
    fn is_left(&self) -> bool {
        self.amount.minor != 0 && self.amount.minor.signum() == self.whole.minor.signum()
    }
}
