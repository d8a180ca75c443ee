//! What an import does, for people and as JSON.

use jiff::civil::Date;
use ledger::text::counted;
use ledger::{AccountKind, ChangeId, Currency, Locale, Money, TransactionType};
use serde::{Serialize, Serializer};
use statements::{Need, Skipped, TableView};

use crate::offer::{Brief, Offer, OfferKind};

/// `rows + implied` is `added + duplicates + merged`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The file's booked transactions.
    pub rows: usize,
    /// Rows that the file has no line for, but whose money it shows to have moved.
    pub implied: usize,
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
    /// For a PDF, a sentence that says which of its own figures the rows agree with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
    /// Rows that joined one that was logged, imported while it was pending, or misread by an earlier
    /// version.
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
    pub change: Option<ChangeId>,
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
    /// Whether the file or the ledger gives a balance for it.
    #[serde(rename = "balance_known")]
    pub is_balance_known: bool,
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

impl Report {
    /// A sentence for the approval card and the activity list.
    pub fn summary(&self) -> String {
        let file = &self.file_name;
        if self.is_nothing_new() {
            return format!("Record {file}, which has nothing new");
        }
        if self.accounts.is_empty() {
            let rates = counted(self.rates, "rate", "rates");
            return format!("Import {rates} from {file}");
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

    /// Why there may be more new rows than the file has.
    pub fn implied_in_words(&self) -> Option<String> {
        let rows = counted(self.implied, "more row", "more rows");
        (self.implied > 0).then(|| {
            format!(
                "The file implies {rows} than it lists, such as a loan's interest or the money \
                 that funded a wallet's payment."
            )
        })
    }

    /// Names the accounts whose figure is only the sum of their transactions.
    pub fn unknown_balances(&self) -> Option<String> {
        let unknown = self.accounts.iter().filter(|it| !it.is_balance_known);
        let names: Vec<&str> = unknown.map(|account| account.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("The balance is unknown for {}.", names.join(", ")))
    }

    /// The offers under headings that say what became of them.
    pub fn offer_groups(&self) -> Vec<(&'static str, Vec<&Offer>)> {
        let mut groups = Vec::new();
        for kind in OfferKind::ALL {
            let of_kind = self.offers.iter().filter(|offer| offer.kind == kind);
            let (taken, left): (Vec<_>, Vec<_>) = of_kind.partition(|offer| offer.taken);
            groups.push((kind.title_when_taken(), taken));
            groups.push((kind.title_when_left(), left));
        }
        groups.retain(|(_, offers)| !offers.is_empty());
        groups
    }

    /// Labels with their values, leaving out those that are nil.
    pub fn facts(&self, locale: &Locale) -> Vec<(&'static str, String)> {
        let counts = [
            ("Rows in the file", self.rows),
            ("Implied rows", self.implied),
            ("New", self.added),
            ("Already imported", self.duplicates),
            ("Merged", self.merged),
            ("Transfers linked", self.transfers),
            ("Refunds", self.refunds),
            ("Exchange rates", self.rates),
            ("Lines left out", self.skipped.len()),
        ];
        let mut facts = Vec::new();
        for (label, count) in counts {
            if count > 0 {
                facts.push((label, locale.number(&count.to_string())));
            }
        }
        if let (Some(first), Some(last)) = (self.first_date, self.last_date) {
            facts.push(("Period", format!("{first} to {last}")));
        }
        for (kind, sum) in &self.totals {
            let label = match kind {
                TransactionType::Expense => "New spending",
                TransactionType::Income => "New income",
                TransactionType::Transfer => "New transfers, net",
            };
            facts.push((label, locale.money(*sum)));
        }
        for net in &self.net {
            facts.push(("Net of the file", locale.money(*net)));
        }
        facts
    }
}

impl AccountReport {
    /// Such as `Visa: a new card account in USD, opening balance -$12.00`.
    pub fn in_words(&self, locale: &Locale) -> String {
        let which = if self.is_new { "a new" } else { "your" };
        let account = format!(
            "{}: {which} {} account in {}",
            self.name, self.kind, self.currency
        );
        match self.opening_balance {
            Some(opening) => format!("{account}, opening balance {}", locale.money(opening)),
            None => account,
        }
    }
}

fn by_currency<S: Serializer>(sums: &[Money], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(sums.iter().map(|sum| (sum.currency, sum.decimal())))
}

fn optional_decimal<S: Serializer>(sum: &Option<Money>, serializer: S) -> Result<S::Ok, S::Error> {
    sum.map(Money::decimal).serialize(serializer)
}
