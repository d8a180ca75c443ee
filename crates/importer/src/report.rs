//! What an import does, for people and as JSON.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Serialize, Serializer};
use statements::{Need, Skipped, TableView};

use ledger::text::counted;
use ledger::{AccountKind, Catalog, Currency, Locale, Money, Transaction, TransactionType};

/// How many of the new rows a report shows.
pub(crate) const SAMPLES: usize = 8;
/// How many offers of one kind a report lists. Likely ones past it are still taken.
const MAX_OFFERS: usize = 200;

/// `rows` is `added + duplicates + merged`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The file's booked transactions.
    pub rows: usize,
    pub added: usize,
    /// Rows that were imported before.
    pub duplicates: usize,
    /// The file's money in minus money out.
    #[serde(serialize_with = "by_currency")]
    pub net: Vec<Money>,
    pub first_date: Option<Date>,
    pub last_date: Option<Date>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// Rows that were joined with one the user had logged.
    pub merged: usize,
    /// Those of the duplicates that the user has since deleted. They stay deleted.
    pub deleted: usize,
    /// Pairs of rows linked as transfers.
    pub transfers: usize,
    pub refunds: usize,
    /// Exchange rates added or changed.
    pub rates: usize,
    pub accounts: Vec<AccountReport>,
    pub offers: Vec<Offer>,
    /// The id of the change, once it is applied.
    pub change: Option<ledger::ChangeId>,
    #[serde(skip)]
    pub file_name: String,
    /// Spending, income and transfers among the added rows.
    #[serde(skip)]
    pub totals: Vec<(TransactionType, Money)>,
    #[serde(skip)]
    pub samples: Vec<Brief>,
    #[serde(skip)]
    pub table: Option<TableView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct AccountReport {
    pub name: String,
    pub kind: AccountKind,
    pub currency: Currency,
    pub is_new: bool,
    pub rows: usize,
    pub added: usize,
    /// Present when the import sets or moves it.
    #[serde(serialize_with = "optional_decimal")]
    pub opening_balance: Option<Money>,
}

/// Two rows that may belong together.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    /// The other row was logged by the user.
    Merge,
    /// The other row was imported before, and may be the same in other words.
    Duplicate,
    Transfer,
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

/// What the file cannot settle.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub needs: Vec<Need>,
    /// Every question, with examples from the file.
    pub message: String,
    #[serde(skip)]
    pub parts: Vec<statements::Question>,
    #[serde(skip)]
    pub table: Option<TableView>,
}

impl Brief {
    pub(crate) fn new(row: &Transaction, catalog: &Catalog) -> Self {
        let category = catalog.category_name(row.category_id);
        let filed_as = match row.kind {
            _ if !row.parts.is_empty() => "Split".into(),
            TransactionType::Transfer => "Transfer".into(),
            TransactionType::Expense if row.flow > 0 => format!("{category} (refund)"),
            _ => category.into(),
        };
        let account = catalog.account_name(row.account_id).into();
        Self {
            date: row.date,
            account,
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
        format!(
            "{} {} ({})",
            self.payee,
            locale.money(self.flow),
            self.account
        )
    }
}

impl OfferKind {
    pub const ALL: [Self; 3] = [Self::Merge, Self::Duplicate, Self::Transfer];

    /// What to call the offers of this kind that are taken, or those that are not.
    fn title(self, taken: bool) -> &'static str {
        match (self, taken) {
            (Self::Merge, true) => "Merged with rows you logged",
            (Self::Merge, false) => "Possibly rows you logged, not merged",
            (Self::Duplicate, true) => "Left out as imported before",
            (Self::Duplicate, false) => "Possibly imported before, added anyway",
            (Self::Transfer, true) => "Linked as transfers",
            (Self::Transfer, false) => "Possible transfers, not linked",
        }
    }
}

impl Report {
    /// A sentence for the approval card and the activity list.
    pub fn summary(&self) -> String {
        let file = &self.file_name;
        if self.is_nothing_new() {
            return format!("Record {file}, which has nothing new");
        }
        if self.accounts.is_empty() {
            return format!(
                "Import {} from {file}",
                counted(self.rates, "rate", "rates")
            );
        }
        let into = match self.accounts.as_slice() {
            [account] => account.name.clone(),
            accounts => counted(accounts.len(), "account", "accounts"),
        };
        let count = counted(self.added + self.merged, "transaction", "transactions");
        format!("Import {count} from {file} into {into}")
    }

    pub fn is_nothing_new(&self) -> bool {
        self.added + self.merged + self.rates == 0
    }

    /// The offers under headings that say what became of them.
    pub fn offer_groups(&self) -> Vec<(&'static str, Vec<&Offer>)> {
        let group = |(kind, taken): (OfferKind, bool)| {
            let offers = self
                .offers
                .iter()
                .filter(|o| (o.kind, o.taken) == (kind, taken));
            (kind.title(taken), offers.collect::<Vec<_>>())
        };
        let groups = OfferKind::ALL
            .into_iter()
            .flat_map(|kind| [(kind, true), (kind, false)]);
        groups
            .map(group)
            .filter(|(_, offers)| !offers.is_empty())
            .collect()
    }

    /// Labels with their values, leaving out those that are nil.
    pub fn facts(&self, locale: &Locale) -> Vec<(&'static str, String)> {
        let number = |count: usize| locale.number(&count.to_string());
        let counts = [
            ("Rows in the file", self.rows),
            ("New", self.added),
            ("Already imported", self.duplicates),
            ("Merged", self.merged),
            ("Transfers linked", self.transfers),
            ("Refunds", self.refunds),
            ("Exchange rates", self.rates),
            ("Lines left out", self.skipped.len()),
        ];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        let mut facts: Vec<_> = counts
            .map(|(label, count)| (label, number(count)))
            .collect();
        if let (Some(first), Some(last)) = (self.first_date, self.last_date) {
            facts.push(("Period", format!("{first} to {last}")));
        }
        facts.extend(self.totals.iter().map(|(kind, sum)| {
            let label = match kind {
                TransactionType::Expense => "New spending",
                TransactionType::Income => "New income",
                TransactionType::Transfer => "New transfers, net",
            };
            (label, locale.money(*sum))
        }));
        facts.extend(
            self.net
                .iter()
                .map(|net| ("Net of the file", locale.money(*net))),
        );
        facts
    }

    /// Offers of one kind are made together, so only the last ones need looking at.
    pub(crate) fn has_room_for(&self, kind: OfferKind) -> bool {
        self.offers
            .len()
            .checked_sub(MAX_OFFERS)
            .is_none_or(|at| self.offers[at].kind != kind)
    }

    pub(crate) fn total_up<'a>(&mut self, added: impl Iterator<Item = &'a Transaction>) {
        let mut sums: BTreeMap<_, i64> = BTreeMap::new();
        for row in added {
            let whole = row.parts.is_empty().then_some((row.kind, row.flow));
            for (kind, flow) in row
                .parts
                .iter()
                .map(|part| (part.kind, part.flow))
                .chain(whole)
            {
                *sums.entry((kind, row.currency)).or_default() += flow * kind.sign();
            }
        }
        let total = |((kind, currency), minor)| (kind, Money::new(minor, currency));
        self.totals = sums.into_iter().map(total).collect();
    }
}

impl AccountReport {
    /// Such as `Visa: a new card account in USD, opening balance -$12.00`.
    pub fn in_words(&self, locale: &Locale) -> String {
        let Self {
            name,
            kind,
            currency,
            ..
        } = self;
        let which = if self.is_new { "a new" } else { "your" };
        let opening = self
            .opening_balance
            .map(|money| format!(", opening balance {}", locale.money(money)));
        format!(
            "{name}: {which} {kind} account in {currency}{}",
            opening.unwrap_or_default()
        )
    }
}

fn by_currency<S: Serializer>(sums: &[Money], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(sums.iter().map(|sum| (sum.currency, sum.decimal())))
}

fn optional_decimal<S: Serializer>(sum: &Option<Money>, serializer: S) -> Result<S::Ok, S::Error> {
    sum.map(Money::decimal).serialize(serializer)
}

fn decimal<S: Serializer>(sum: &Money, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&sum.decimal())
}
