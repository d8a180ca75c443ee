//! The rows of a ledger.
//!
//! Stored change sets hold these field by field: adding or moving a field or a variant needs a
//! new format number in `change.rs`.

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

use crate::error::invalid;
use crate::table::{row, words};
use crate::text::{
    MAX_LABEL_CHARS, MAX_MEMORY_CHARS, MAX_NAME_CHARS, MAX_NOTE_CHARS, check_length,
    check_required, fold,
};
use crate::{Currency, Money, RateValue, Result};

pub const MAX_MEMORIES: usize = 30;
pub const MAX_SPLIT_PARTS: usize = 100;
pub const FIRST_DATE: Date = date(1900, 1, 1);
pub const LAST_DATE: Date = date(2199, 12, 31);

words!(AccountKind, "An account's kind", {
    Checking = "checking",
    Savings = "savings",
    Card = "card",
    Cash = "cash",
    Loan = "loan",
});

words!(TransactionType, "A transaction's type", {
    Expense = "expense",
    Income = "income",
    Transfer = "transfer",
});

words!(RateSource, "A rate's source", {
    Typed = "typed",
    Transfer = "transfer",
    Ecb = "ecb",
});

impl TransactionType {
    /// Turns an amount, for which spending is positive, into a flow, and a flow into an amount.
    pub fn sign(self) -> i64 {
        if self == Self::Expense { -1 } else { 1 }
    }
}

row!(
    /// A user has at most one, with id 0.
    HomeCurrency in home_currencies, ("home currency", "home currencies"), {
    currency: Currency,
});

row!(Account in accounts, ("account", "accounts"), {
    name: String,
    kind: AccountKind,
    currency: Currency,
    /// Minor units, before the first transaction. Money owed is negative.
    opening_balance: i64,
    /// The bank's number for it.
    number: Option<String>,
});

row!(Category in categories, ("category", "categories"), {
    name: String,
});

row!(Transaction in transactions, ("transaction", "transactions"), {
    account_id: i64,
    date: Date,
    /// Minor units of `currency`. Money into the account is positive.
    flow: i64,
    currency: Currency,
    /// A refund is an expense with a positive flow.
    kind: TransactionType,
    payee: String,
    /// The payee as the bank wrote it. Empty for a row that was typed in.
    bank_text: String,
    note: String,
    /// `None` when uncategorised or split.
    category_id: Option<i64>,
    /// Empty, or two or more whose flows sum to `flow`.
    parts: Vec<Part>,
    /// The other side of a linked transfer, which points back.
    counterpart_id: Option<i64>,
    bank_id: Option<String>,
    /// Unique for a user, so that one line of a statement cannot land twice.
    import_key: Option<i64>,
    /// An attached receipt or statement.
    file_id: Option<String>,
});

/// One part of a split transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// From [`store::ordered_id`]; its `id` in the query tables.
    pub id: i64,
    pub flow: i64,
    pub kind: TransactionType,
    pub category_id: Option<i64>,
    pub note: String,
}

row!(
    /// Files or renames imported rows whose payee contains `pattern`, in any letter case.
    Rule in rules, ("rule", "rules"), {
    pattern: String,
    category_id: Option<i64>,
    payee: Option<String>,
});

row!(
    /// On `date`, one `base` bought `value` of `quote`. Make one with [`Rate::new`].
    Rate in rates, ("rate", "rates"), {
    date: Date,
    base: Currency,
    quote: Currency,
    value: RateValue,
    source: RateSource,
});

row!(
    /// Holds for every month from `from_month` until the category's next budget.
    Budget in budgets, ("budget", "budgets"), {
    category_id: i64,
    /// The first day of a month.
    from_month: Date,
    /// Minor units a month. Zero ends the budget.
    amount: i64,
    /// The home currency when it was set.
    currency: Currency,
    rollover: bool,
});

row!(Memory in memories, ("memory", "memories"), {
    fact: String,
});

row!(Import in imports, ("import", "imports"), {
    file_name: String,
    sha256: String,
    contents: crate::import::Contents,
    /// Ids of rows that an undone import left for this one's sake. Starts empty; undo maintains it.
    inherited: Vec<i64>,
});

row!(
    /// A suggestion that the user turned down, by a key of the suggester's choosing.
    Dismissal in dismissals, ("dismissed suggestion", "dismissed suggestions"), {
    suggestion: String,
});

impl Transaction {
    /// With a new id, and nothing optional set.
    pub fn new(account_id: i64, date: Date, flow: Money, kind: TransactionType) -> Self {
        Self {
            id: store::ordered_id(),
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

    /// Its own category, or those of its parts.
    pub fn category_ids(&self) -> impl Iterator<Item = i64> {
        self.category_id
            .into_iter()
            .chain(self.parts.iter().filter_map(|part| part.category_id))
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

    /// The same whichever way round the pair is given.
    pub fn id_for(date: Date, a: Currency, b: Currency) -> i64 {
        let pair = a.number().min(b.number()) * 1000 + a.number().max(b.number());
        let day = i64::from(date.year()) * 1000 + i64::from(date.day_of_year());
        pair * 10_000_000 + day
    }
}

/// What must hold of a row before it is stored.
pub(crate) trait Checked: crate::Row {
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// No two of a user's rows may share this.
    fn unique_key(&self) -> Option<String> {
        None
    }
}

fn check_date(date: Date) -> Result<()> {
    if !(FIRST_DATE..=LAST_DATE).contains(&date) {
        return Err(invalid!(
            "{date} is not between {FIRST_DATE} and {LAST_DATE}. Check the year."
        ));
    }
    Ok(())
}

fn check_label(what: &str, text: &Option<String>) -> Result<()> {
    check_length(what, text.as_deref().unwrap_or_default(), MAX_LABEL_CHARS)
}

impl Checked for HomeCurrency {}

impl Checked for Account {
    fn check(&self) -> Result<()> {
        Money::new(self.opening_balance, self.currency).checked()?;
        check_label("An account number", &self.number)?;
        check_required("An account's name", &self.name, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}

impl Checked for Category {
    fn check(&self) -> Result<()> {
        check_required("A category's name", &self.name, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}

impl Checked for Transaction {
    fn check(&self) -> Result<()> {
        self.money().checked()?;
        check_date(self.date)?;
        check_length("A payee", &self.payee, MAX_LABEL_CHARS)?;
        check_length("The bank's text", &self.bank_text, MAX_NOTE_CHARS)?;
        check_length("A note", &self.note, MAX_NOTE_CHARS)?;
        check_label("A bank's id", &self.bank_id)?;
        check_label("A file's id", &self.file_id)?;
        if self.parts.is_empty() {
            return Ok(());
        }
        if !(2..=MAX_SPLIT_PARTS).contains(&self.parts.len()) {
            return Err(invalid!("A split has 2 to {MAX_SPLIT_PARTS} parts."));
        }
        let mut sum = 0;
        for part in &self.parts {
            sum += Money::new(part.flow, self.currency).checked()?.minor;
            check_length("A note", &part.note, MAX_NOTE_CHARS)?;
        }
        if sum != self.flow {
            let sum = Money::new(sum * self.kind.sign(), self.currency);
            return Err(invalid!(
                "The parts add up to {sum}, but the transaction is {}. Make them equal.",
                self.amount()
            ));
        }
        Ok(())
    }
}

impl Checked for Rule {
    fn check(&self) -> Result<()> {
        if self.category_id.is_none() && self.payee.is_none() {
            return Err(invalid!("A rule needs a category, a payee name or both."));
        }
        check_label("A payee", &self.payee)?;
        check_required("A rule's text", &self.pattern, MAX_LABEL_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.pattern))
    }
}

impl Checked for Rate {
    fn check(&self) -> Result<()> {
        if self.base == self.quote {
            return Err(invalid!("A rate needs two different currencies."));
        }
        check_date(self.date)
    }
}

impl Checked for Budget {
    fn check(&self) -> Result<()> {
        if Money::new(self.amount, self.currency).checked()?.minor < 0 {
            return Err(invalid!("A budget cannot be negative. Use 0 to end it."));
        }
        check_date(self.from_month)
    }

    fn unique_key(&self) -> Option<String> {
        Some(format!("{} {}", self.category_id, self.from_month))
    }
}

impl Checked for Memory {
    fn check(&self) -> Result<()> {
        check_required("A memory", &self.fact, MAX_MEMORY_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.fact))
    }
}

impl Checked for Import {
    fn check(&self) -> Result<()> {
        check_length("A file's name", &self.file_name, MAX_LABEL_CHARS)
    }
}

impl Checked for Dismissal {
    fn check(&self) -> Result<()> {
        check_required("A suggestion's key", &self.suggestion, MAX_NOTE_CHARS)
    }
}
