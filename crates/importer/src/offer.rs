//! Two rows that may belong together, which the user can take or leave.

use jiff::civil::Date;
use ledger::{Catalog, Locale, Money, Transaction, TransactionType};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    /// For [`Options::choices`](crate::Options::choices).
    pub key: String,
    pub kind: OfferKind,
    pub taken: bool,
    /// The row of the file.
    pub row: Brief,
    pub other: Brief,
}

/// Its number starts the key of an offer, which callers keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    /// The other row was logged by the user.
    Merge = 0,
    /// The other row was imported before, and may be the same in other words.
    Duplicate = 1,
    Transfer = 2,
}

impl OfferKind {
    pub const ALL: [Self; 3] = [Self::Merge, Self::Duplicate, Self::Transfer];

    pub(crate) fn title_when_taken(self) -> &'static str {
        match self {
            Self::Merge => "Merged with rows you logged",
            Self::Duplicate => "Left out as imported before",
            Self::Transfer => "Linked as transfers",
        }
    }

    pub(crate) fn title_when_left(self) -> &'static str {
        match self {
            Self::Merge => "Possibly rows you logged, not merged",
            Self::Duplicate => "Possibly imported before, added anyway",
            Self::Transfer => "Possible transfers, not linked",
        }
    }
}

/// A transaction in one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Brief {
    pub date: Date,
    pub account: String,
    pub payee: String,
    /// Its category; else "Transfer" or "Split".
    pub filed_as: String,
    /// Money into the account is positive.
    #[serde(serialize_with = "decimal")]
    pub flow: Money,
}

impl Brief {
    pub(crate) fn new(row: &Transaction, catalog: &Catalog) -> Self {
        let category = catalog.category_name(row.category_id);
        let filed_as = if row.is_split() {
            "Split".into()
        } else if row.kind == TransactionType::Transfer {
            "Transfer".into()
        } else if row.is_refund() {
            format!("{category} (refund)")
        } else {
            category.into()
        };
        Self {
            date: row.date,
            account: catalog.account_name(row.account_id).into(),
            payee: row.payee.clone(),
            filed_as,
            flow: row.money(),
        }
    }

    /// Such as `2026-03-14 Bakery -€4.20 (Cash)`.
    pub fn in_words(&self, locale: &Locale) -> String {
        format!("{} {}", self.date, self.undated(locale))
    }

    pub fn undated(&self, locale: &Locale) -> String {
        let amount = locale.money(self.flow);
        format!("{} {amount} ({})", self.payee, self.account)
    }
}

fn decimal<S: Serializer>(sum: &Money, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&sum.decimal())
}
