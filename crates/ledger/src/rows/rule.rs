//! The user's rules: what a row must be like, and what it then gets.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, VariantArray};

use super::column::{Column, parsed};
use super::row::{Row, row};
use super::tags::Tags;
use super::transaction::{Transaction, TransactionType};
use crate::error::{Error, Result};
use crate::ids::{AccountId, CategoryId, RuleId, new_id};
use crate::invalid;
use crate::money::{Currency, Money};
use crate::rules::spaced_words;
use crate::text::{MAX_LABEL_CHARS, check_label, check_length, fold, parse_choice, same_name};

row! {
    /// The last four fields are its actions, and those before them its test.
    pub struct Rule in rules {
        pub id: RuleId,
        /// Empty for a rule that tests no text.
        pub pattern: String,
        #[serde(default)]
        pub matching: Matching,
        pub account_id: Option<AccountId>,
        pub direction: Option<FlowDirection>,
        pub amounts: Option<AmountRange>,
        pub category_id: Option<CategoryId>,
        pub payee: Option<String>,
        pub kind: Option<TransactionType>,
        #[serde(default, skip_serializing_if = "Tags::is_empty")]
        pub tags: Tags,
    }
}

/// How a rule's text is compared. Letter case never matters.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, AsRefStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Matching {
    /// Whole words of the bank's text, in a row.
    Words,
    /// The payee's whole name.
    Payee,
    /// Any part of the bank's text. A rule that was stored without a choice matches so.
    #[default]
    Anywhere,
}

/// Whether money enters or leaves the account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FlowDirection {
    Out,
    In,
}

/// Amounts without their sign, in minor units. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AmountRange {
    pub currency: Currency,
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Rule {
    /// With a new id, no other condition and no action.
    pub(crate) fn testing(pattern: String, matching: Matching) -> Self {
        Self {
            id: new_id(),
            pattern,
            matching,
            account_id: None,
            direction: None,
            amounts: None,
            category_id: None,
            payee: None,
            kind: None,
            tags: Tags::default(),
        }
    }

    pub fn has_action(&self) -> bool {
        self.category_id.is_some()
            || self.payee.is_some()
            || self.kind.is_some()
            || !self.tags.is_empty()
    }

    pub fn tests_payee(&self) -> bool {
        self.matching == Matching::Payee
    }

    /// The text counts as one.
    pub(crate) fn condition_count(&self) -> usize {
        let conditions = [
            !self.pattern.is_empty(),
            self.account_id.is_some(),
            self.direction.is_some(),
            self.amounts.is_some(),
        ];
        conditions.into_iter().filter(|&is_set| is_set).count()
    }

    /// Whether the row meets every condition but the text.
    pub(crate) fn admits(&self, row: &Transaction) -> bool {
        self.account_id.is_none_or(|id| id == row.account_id)
            && self.direction.is_none_or(|direction| direction.is_of(row))
            && self.amounts.is_none_or(|range| range.contains(row.money()))
    }

    /// A ledger has one rule for each test. Both ways to read the bank's text count as the same.
    pub(crate) fn has_test_of(&self, other: &Self) -> bool {
        self.conditions() == other.conditions() && same_name(&self.pattern, &other.pattern)
    }

    fn conditions(&self) -> impl PartialEq + std::fmt::Debug + use<> {
        let tests_payee = self.tests_payee();
        (tests_payee, self.account_id, self.direction, self.amounts)
    }

    pub(crate) fn check_test(&self) -> Result<()> {
        check_length("A rule's text", &self.pattern, MAX_LABEL_CHARS)?;
        if self.condition_count() == 0 {
            return Err(invalid!(
                "A rule needs a text, an account, a direction or an amount to look for."
            ));
        }
        let lacks_words = !self.pattern.is_empty() && spaced_words(&self.pattern).trim().is_empty();
        if self.matching == Matching::Words && lacks_words {
            return Err(invalid!(
                "That text has no words. Add some, or match it anywhere in the bank's text."
            ));
        }
        Ok(())
    }
}

impl Row for Rule {
    const NOUN: &str = "rule";
    const PLURAL: &str = "rules";

    fn check(&self) -> Result<()> {
        if !self.has_action() {
            return Err(invalid!(
                "A rule needs a category, a payee name, a type or a tag to give."
            ));
        }
        if self.kind == Some(TransactionType::Transfer) && self.category_id.is_some() {
            return Err(invalid!(
                "A transfer has no category. Give the rule one or the other."
            ));
        }
        check_label("A payee", self.payee.as_deref())?;
        self.tags.check()?;
        self.check_test()
    }

    fn unique_key(&self) -> Option<String> {
        Some(format!("{:?} {}", self.conditions(), fold(&self.pattern)))
    }
}

impl FlowDirection {
    pub fn is_of(self, row: &Transaction) -> bool {
        match self {
            Self::Out => row.flow < 0,
            Self::In => row.flow > 0,
        }
    }
}

impl AmountRange {
    /// `None` if neither end is given. The two are in one currency.
    pub fn between(min: Option<Money>, max: Option<Money>) -> Result<Option<Self>> {
        let Some(either) = min.or(max) else {
            return Ok(None);
        };
        if min.into_iter().chain(max).any(|end| end.minor < 0) {
            return Err(invalid!(
                "A rule's amounts have no sign. Choose a direction for money in or out."
            ));
        }
        if min.zip(max).is_some_and(|(min, max)| min.minor > max.minor) {
            return Err(invalid!(
                "The least amount is more than the most. Swap them."
            ));
        }
        Ok(Some(Self {
            currency: either.currency,
            min: min.map(|min| min.minor),
            max: max.map(|max| max.minor),
        }))
    }

    pub fn least(self) -> Option<Money> {
        self.min.map(|minor| Money::new(minor, self.currency))
    }

    pub fn most(self) -> Option<Money> {
        self.max.map(|minor| Money::new(minor, self.currency))
    }

    fn contains(self, flow: Money) -> bool {
        let size = flow.minor.abs();
        flow.currency == self.currency
            && self.min.is_none_or(|min| size >= min)
            && self.max.is_none_or(|max| size <= max)
    }
}

impl FromStr for Matching {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("A rule's way of matching", text)
    }
}

impl FromStr for FlowDirection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("A direction", text)
    }
}

impl Column for Matching {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

impl Column for Option<FlowDirection> {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().map(AsRef::<str>::as_ref).into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed_unless_null(row, index)
    }
}

impl Column for Option<TransactionType> {
    fn cell(&self) -> Cell<'_> {
        self.map(TransactionType::as_str).into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed_unless_null(row, index)
    }
}

/// A JSON object, or NULL.
impl Column for Option<AmountRange> {
    fn cell(&self) -> Cell<'_> {
        let json = self.map(|range| serde_json::json!(range).to_string());
        Cell::Text(json.map(Into::into))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let json: Option<&str> = row.try_get(index)?;
        let range = json.map(serde_json::from_str).transpose();
        range.map_err(sqlx::Error::decode)
    }
}

fn parsed_unless_null<T: FromStr<Err = Error>>(
    row: &AnyRow,
    index: usize,
) -> sqlx::Result<Option<T>> {
    let text: Option<&str> = row.try_get(index)?;
    let value = text.map(str::parse).transpose();
    value.map_err(sqlx::Error::decode)
}
