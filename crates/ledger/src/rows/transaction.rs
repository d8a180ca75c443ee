//! Money that moved, and the parts of a split.

use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;
use strum::{AsRefStr, Display, IntoStaticStr, VariantArray};

use super::column::{Column, parsed};
use super::row::{Row, row};
use super::source::{Source, Sources};
use super::tags::Tags;
use crate::calendar::check_date;
use crate::error::{Error, Result};
use crate::ids::{AccountId, CategoryId, TransactionId, new_id};
use crate::invalid;
use crate::money::{Currency, Money};
use crate::rules::cleaned_text;
use crate::text::{
    MAX_LABEL_CHARS, MAX_NOTE_CHARS, check_label, check_length, check_person, parse_choice,
};

pub const MAX_SPLIT_PARTS: usize = 100;

row! {
    pub struct Transaction in transactions {
        pub id: TransactionId,
        pub account_id: AccountId,
        pub date: Date,
        /// Minor units of `currency`. Money into the account is positive.
        pub flow: i64,
        pub currency: Currency,
        /// A refund is an expense with a positive flow.
        pub kind: TransactionType,
        pub payee: String,
        /// The payee as the bank wrote it. Empty for a row that was typed in.
        pub bank_text: String,
        pub note: String,
        /// `None` when uncategorised or split.
        pub category_id: Option<CategoryId>,
        /// Empty, or two or more whose flows sum to `flow`.
        pub parts: Vec<Part>,
        /// The other side of a linked transfer, which points back.
        pub counterpart_id: Option<TransactionId>,
        pub bank_id: Option<String>,
        /// Unique in a ledger, so that one line of a statement cannot land twice.
        pub import_key: Option<i64>,
        /// An attached receipt or statement.
        pub file_id: Option<String>,
        #[serde(default)]
        pub sources: Sources,
        /// Who paid, as the imported file names them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cardholder: Option<String>,
        /// Set by a user. [`Catalog::member_of`](crate::Catalog::member_of) gives any row's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub member: Option<String>,
        /// On a split, these hold for every part.
        #[serde(default, skip_serializing_if = "Tags::is_empty")]
        pub tags: Tags,
        /// The purchase, or the part of one, that this refund pays back. It may have been deleted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pays_back: Option<TransactionId>,
    }
}

/// One part of a split transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// Its `id` in the query tables, where each part is a row.
    pub id: TransactionId,
    pub flow: i64,
    pub kind: TransactionType,
    pub category_id: Option<CategoryId>,
    pub note: String,
    /// Besides those of its transaction.
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    pub tags: Tags,
}

impl Transaction {
    /// With a new id, and nothing optional set.
    pub fn new(account_id: AccountId, date: Date, flow: Money, kind: TransactionType) -> Self {
        Self {
            id: new_id(),
            account_id,
            date,
            flow: flow.minor,
            currency: flow.currency,
            kind,
            payee: String::new(),
            bank_text: String::new(),
            note: String::new(),
            category_id: None,
            parts: Vec::new(),
            counterpart_id: None,
            bank_id: None,
            import_key: None,
            file_id: None,
            sources: Sources::default(),
            cardholder: None,
            member: None,
            tags: Tags::default(),
            pays_back: None,
        }
    }

    /// Money into the account is positive.
    pub fn money(&self) -> Money {
        Money::new(self.flow, self.currency)
    }

    /// Positive for spending and for income, as `amount` is in the query tables.
    pub fn amount(&self) -> Money {
        Money::new(self.flow * self.kind.sign(), self.currency)
    }

    pub fn is_split(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn is_linked(&self) -> bool {
        self.counterpart_id.is_some()
    }

    pub fn is_imported(&self) -> bool {
        self.import_key.is_some()
    }

    pub fn is_refund(&self) -> bool {
        self.kind == TransactionType::Expense && self.flow > 0
    }

    /// Who chose its payee. On a row from before that was recorded, a name that is not the bank's
    /// is the user's.
    pub fn payee_source(&self) -> Source {
        if self.sources.payee != Source::Unknown || self.payee.is_empty() {
            return self.sources.payee;
        }
        let is_named_after_note = self.is_imported() && self.bank_text.is_empty();
        let text = if is_named_after_note {
            &self.note
        } else {
            &self.bank_text
        };
        if self.payee == cleaned_text(text) {
            Source::File
        } else {
            Source::User
        }
    }

    /// The parts of a split keep their shares, and the first takes what rounding leaves.
    pub fn set_flow(&mut self, flow: i64) {
        let mut left_over = flow;
        for part in &mut self.parts {
            let share = (i128::from(part.flow) * i128::from(flow)).checked_div(self.flow.into());
            part.flow = share.and_then(|share| share.try_into().ok()).unwrap_or(0);
            left_over -= part.flow;
        }
        if let Some(first) = self.parts.first_mut() {
            first.flow += left_over;
        }
        self.flow = flow;
    }

    /// Makes this one side of a link. The other side must be linked back.
    pub fn link_to(&mut self, other: TransactionId) {
        self.kind = TransactionType::Transfer;
        self.counterpart_id = Some(other);
        self.pays_back = None;
        self.category_id = None;
        self.sources.category = Source::Unknown;
    }

    /// Marks as the user's word whatever differs from `before`.
    pub(crate) fn credited_to_user(mut self, before: &Self) -> Self {
        if self.payee != before.payee {
            self.sources.payee = Source::User;
        }
        if self.category_id != before.category_id || self.parts != before.parts {
            self.sources.category = Source::User;
        }
        if self.kind != before.kind {
            self.sources.kind = Source::User;
        }
        self.without_lapsed_payback()
    }

    /// Only a whole refund pays back a purchase.
    pub(crate) fn without_lapsed_payback(mut self) -> Self {
        if !self.is_refund() || self.is_split() {
            self.pays_back = None;
        }
        self
    }

    /// Its own category, or those of its parts.
    pub fn category_ids(&self) -> impl Iterator<Item = CategoryId> {
        let of_parts = self.parts.iter().filter_map(|part| part.category_id);
        self.category_id.into_iter().chain(of_parts)
    }

    /// Gives itself and each of its parts the category that `replace` makes of the present one.
    pub(crate) fn replace_categories(
        &mut self,
        replace: impl Fn(CategoryId) -> Option<CategoryId>,
    ) {
        self.category_id = self.category_id.and_then(&replace);
        for part in &mut self.parts {
            part.category_id = part.category_id.and_then(&replace);
        }
    }

    /// This row of the bank's, with the user's words from their own record of the same payment.
    pub fn with_words_of(&self, logged: &Self) -> Self {
        let logged_is_filed = logged.category_ids().next().is_some()
            || logged.kind != self.kind
            || logged.is_linked();
        let filed = if logged_is_filed && !self.is_linked() {
            logged
        } else {
            self
        };
        let either = |first: &str, second: &str| {
            if first.is_empty() {
                second.to_owned()
            } else {
                first.to_owned()
            }
        };
        let named = if logged.payee.is_empty() {
            self
        } else {
            logged
        };
        let mut worded = Self {
            payee: named.payee.clone(),
            sources: Sources {
                payee: named.sources.payee,
                ..filed.sources
            },
            note: either(&logged.note, &self.note),
            file_id: logged.file_id.clone().or(self.file_id.clone()),
            cardholder: self.cardholder.clone().or(logged.cardholder.clone()),
            member: logged.member.clone().or(self.member.clone()),
            kind: filed.kind,
            category_id: filed.category_id,
            parts: filed.parts.clone(),
            counterpart_id: filed.counterpart_id,
            pays_back: logged.pays_back.or(self.pays_back),
            ..self.clone()
        };
        worded.take_tags_of(logged);
        worded.take_tags_of(self);
        worded.without_lapsed_payback()
    }

    fn check_split(&self) -> Result<()> {
        if !(2..=MAX_SPLIT_PARTS).contains(&self.parts.len()) {
            return Err(invalid!("A split has 2 to {MAX_SPLIT_PARTS} parts."));
        }
        if self.is_linked() {
            return Err(invalid!(
                "A linked transfer cannot be split. Unlink it first."
            ));
        }
        if self.category_id.is_some() {
            return Err(invalid!(
                "A split has no category of its own. Give one to each part."
            ));
        }
        let mut sum = 0;
        for part in &self.parts {
            sum += Money::new(part.flow, self.currency).checked()?.minor;
            check_length("A note", &part.note, MAX_NOTE_CHARS)?;
            part.tags.check()?;
        }
        if sum != self.flow {
            return Err(invalid!(
                "The parts add up to {}, but the transaction is {}. Make them equal.",
                Money::new(sum * self.kind.sign(), self.currency),
                self.amount()
            ));
        }
        Ok(())
    }
}

impl Row for Transaction {
    const NOUN: &str = "transaction";
    const PLURAL: &str = "transactions";

    fn check(&self) -> Result<()> {
        self.money().checked()?;
        check_date(self.date)?;
        check_length("A payee", &self.payee, MAX_LABEL_CHARS)?;
        check_length("The bank's text", &self.bank_text, MAX_NOTE_CHARS)?;
        check_length("A note", &self.note, MAX_NOTE_CHARS)?;
        check_label("A bank's id", self.bank_id.as_deref())?;
        check_label("A file's id", self.file_id.as_deref())?;
        check_person("A cardholder's name", self.cardholder.as_deref())?;
        check_person("A member's name", self.member.as_deref())?;
        self.tags.check()?;
        if self.is_split() {
            self.check_split()?;
        }
        Ok(())
    }
}

/// A JSON list, or NULL for a row that is not split.
impl Column for Vec<Part> {
    fn cell(&self) -> Cell<'_> {
        if self.is_empty() {
            return Cell::Text(None);
        }
        serde_json::to_string(self)
            .expect("parts are plain data")
            .into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        match row.try_get(index)? {
            Some(json) => serde_json::from_str(json).map_err(sqlx::Error::decode),
            None => Ok(Vec::new()),
        }
    }
}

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
pub enum TransactionType {
    Expense,
    Income,
    Transfer,
}

impl TransactionType {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Turns an amount, for which spending is positive, into a flow, and a flow into an amount.
    pub fn sign(self) -> i64 {
        if self == Self::Expense { -1 } else { 1 }
    }
}

impl FromStr for TransactionType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_choice("A transaction's type", text)
    }
}

impl Column for TransactionType {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}
