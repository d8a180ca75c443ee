//! Exchange rates.

use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, Display, IntoStaticStr, VariantArray};

use super::column::{Column, parsed};
use super::row::{Row, row};
use crate::calendar::check_date;
use crate::error::{Error, Result};
use crate::ids::RateId;
use crate::invalid;
use crate::money::{Currency, RateValue};
use crate::text::parse_choice;

row! {
    /// On `date`, one `base` bought `value` of `quote`. Make one with [`Rate::new`].
    pub struct Rate in rates {
        pub id: RateId,
        pub date: Date,
        pub base: Currency,
        pub quote: Currency,
        pub value: RateValue,
        pub source: RateSource,
    }
}

impl Rate {
    pub fn new(
        date: Date,
        base: Currency,
        quote: Currency,
        value: RateValue,
        source: RateSource,
    ) -> Self {
        Self {
            id: Self::id_for(date, base, quote),
            date,
            base,
            quote,
            value,
            source,
        }
    }

    /// Made from the pair and the day, so a pair has one rate a day, whichever way round.
    pub fn id_for(date: Date, a: Currency, b: Currency) -> RateId {
        let pair = a.number().min(b.number()) * 1000 + a.number().max(b.number());
        let day = i64::from(date.year()) * 1000 + i64::from(date.day_of_year());
        RateId(pair * 10_000_000 + day)
    }
}

impl Row for Rate {
    const NOUN: &str = "rate";
    const PLURAL: &str = "rates";

    fn check(&self) -> Result<()> {
        if self.base == self.quote {
            return Err(invalid!("A rate needs two different currencies."));
        }
        check_date(self.date)
    }
}

/// The most trusted first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    AsRefStr,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RateSource {
    Typed,
    /// Implied by a linked transfer between two currencies.
    Transfer,
    Ecb,
    /// Stated in an imported file, perhaps with the bank's margin in it.
    Statement,
}

impl RateSource {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl FromStr for RateSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("A rate's source", text)
    }
}

impl Column for RateSource {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}
