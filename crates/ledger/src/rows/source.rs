//! Who decided a transaction's payee, category and type.

use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;
use strum::{EnumString, IntoStaticStr};

use super::column::Column;

/// The weakest first. A weaker source never overwrites a stronger one.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    /// Nothing is decided, or the row is older than these records.
    #[default]
    #[strum(serialize = "")]
    Unknown,
    /// The bank's own text or label.
    File,
    /// Words that name a merchant or a trade.
    Merchant,
    /// How the user filed this payee before.
    History,
    Rule,
    /// By hand, by an approved card, or in the finance app that the row came from.
    User,
}

impl Source {
    /// A row that is older than the record of sources may have been filed by the user.
    pub fn may_be_by_hand(self) -> bool {
        matches!(self, Self::User | Self::Unknown)
    }

    /// By hand, or by one of their rules.
    pub fn is_users_choice(self) -> bool {
        self.may_be_by_hand() || self == Self::Rule
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    pub payee: Source,
    /// Of the row's category, or of its split.
    pub category: Source,
    pub kind: Source,
}

/// As in `rule,user,file`, in the order of the fields.
impl Column for Sources {
    fn cell(&self) -> Cell<'_> {
        let names = [self.payee, self.category, self.kind].map(Source::as_str);
        names.join(",").into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let text: &str = row.try_get(index)?;
        text.parse().map_err(sqlx::Error::decode)
    }
}

impl std::str::FromStr for Sources {
    type Err = strum::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut names = text.split(',');
        let mut next = || {
            let name = names.next().unwrap_or_default();
            name.parse()
        };
        Ok(Self {
            payee: next()?,
            category: next()?,
            kind: next()?,
        })
    }
}
