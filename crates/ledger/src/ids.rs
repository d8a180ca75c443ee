//! An id type for each kind of row, so that one cannot be passed for another.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub i64);

        impl Id for $name {}

        impl From<i64> for $name {
            fn from(number: i64) -> Self {
                Self(number)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    AccountId,
    BalanceId,
    BudgetId,
    CategoryId,
    ChangeId,
    DismissalId,
    FormerNameId,
    HomeCurrencyId,
    ImportId,
    /// Rows belong to a ledger, and users are its members.
    LedgerId,
    MemoryId,
    RateId,
    RecurringItemId,
    RuleId,
    /// Of a transaction, or of one part of a split.
    TransactionId,
}

pub trait Id:
    Copy + Ord + std::hash::Hash + fmt::Debug + fmt::Display + From<i64> + Into<i64> + Send + Sync
{
}

/// Ids grow with time, so id order is the order of creation.
pub fn new_id<I: Id>() -> I {
    store::ordered_id().into()
}
