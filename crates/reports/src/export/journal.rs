//! A plain-text journal that hledger reads with the same balances.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
use ledger::text::tidy;
use ledger::{
    AccountId, CategoryId, Money, Part, StepKind, Tags, Transaction, TransactionType, UNCATEGORIZED,
};

use super::books::Books;
use crate::investing::Effect;

const OPENING: &str = "equity:opening balances";
const VALUE_CHANGES: &str = "equity:changes in value";
const CLOSING: &str = "equity:closing balances";
const UNEXPLAINED: &str = "equity:unexplained";
/// The other side of a transfer that is not linked.
const TRANSFERS: &str = "equity:transfers";

pub(super) fn write(books: &Books, today: Date) -> String {
    let mut journal = Journal::new(books);
    let first_day = books.transactions.first().map_or(today, |row| row.date);
    let balance_days = books.catalog.balances.iter().map(|balance| balance.date);
    journal.balances(balance_days.fold(first_day.min(today), Date::min));
    journal.transactions();
    journal.declarations() + &journal.entries
}

struct Journal<'a> {
    books: &'a Books,
    /// The names that they have in the journal.
    accounts: HashMap<AccountId, String>,
    categories: HashMap<CategoryId, String>,
    /// Every name to declare.
    used: BTreeSet<String>,
    entries: String,
}

impl<'a> Journal<'a> {
    fn new(books: &'a Books) -> Self {
        let mut accounts = HashMap::new();
        let mut taken = HashSet::new();
        for account in &books.catalog.accounts {
            let root = if account.kind.is_owed() {
                "liabilities"
            } else {
                "assets"
            };
            let name = safe_name(&account.name, &mut taken);
            accounts.insert(account.id, format!("{root}:{name}"));
        }
        let mut categories = HashMap::new();
        let mut taken = HashSet::new();
        for category in &books.catalog.categories {
            categories.insert(category.id, safe_name(&category.name, &mut taken));
        }
        Self {
            books,
            used: accounts.values().cloned().collect(),
            accounts,
            categories,
            entries: String::new(),
        }
    }

    fn declarations(&self) -> String {
        let mut text = String::from("; Exported from Bursar\n\n");
        for currency in self.books.currencies() {
            let decimals = "0".repeat(currency.exponent() as usize);
            text += &format!("commodity 1000.{decimals} {currency}\n");
        }
        text.push('\n');
        let groups = self.groups_by_account();
        for name in &self.used {
            text += &match groups.get(name) {
                Some(group) => format!("account {name}  ; group: {group}\n"),
                None => format!("account {name}\n"),
            };
        }
        text.push('\n');
        for rate in self.books.rates.rates() {
            text += &format!(
                "P {} {} {} {}\n",
                rate.date, rate.base, rate.value, rate.quote
            );
        }
        text
    }

    /// As the values of tags, which end at a comma.
    fn groups_by_account(&self) -> HashMap<String, String> {
        let mut groups = HashMap::new();
        for category in &self.books.catalog.categories {
            let Some(group) = category.group() else {
                continue;
            };
            for root in ["expenses", "income"] {
                let account = format!("{root}:{}", self.categories[&category.id]);
                groups.insert(account, group.replace(',', ""));
            }
        }
        groups
    }

    /// What moves balances besides transactions. Opening balances are dated `start`.
    fn balances(&mut self, start: Date) {
        for account in &self.books.catalog.accounts {
            let history = self.books.history(account);
            if history.opening.minor != 0 {
                self.entries += &format!("\n{start} * Opening balance\n");
                self.post(self.account(account.id), history.opening, None, "");
                self.post(OPENING.into(), -history.opening, None, "");
            }
            for step in history.steps {
                let other_side = match step.kind {
                    StepKind::Gap => UNEXPLAINED,
                    StepKind::FirstValue => OPENING,
                    StepKind::ChangeInValue => VALUE_CHANGES,
                    StepKind::Closing => CLOSING,
                };
                self.entries += &format!("\n{} * {}\n", step.days.to, step.kind);
                self.post(self.account(account.id), step.amount, None, "");
                self.post(other_side.into(), -step.amount, None, "");
            }
        }
    }

    fn transactions(&mut self) {
        let rows = &self.books.transactions;
        let linked: HashMap<_, &Transaction> = rows
            .iter()
            .filter(|row| row.is_linked())
            .map(|row| (row.id, row))
            .collect();
        for row in rows {
            let other = row.counterpart_id.and_then(|id| linked.get(&id));
            let Some(other) = other.filter(|other| self.is_one_entry(row, other)) else {
                self.transaction(row);
                continue;
            };
            let is_earlier_side = (row.date, row.id) < (other.date, other.id);
            if is_earlier_side {
                self.transfer(row, other);
            }
        }
    }

    fn account(&self, id: AccountId) -> String {
        self.accounts[&id].clone()
    }

    /// With a status and a code before it, no payee can be taken for either.
    fn begin(&mut self, row: &Transaction) {
        let line = format!("{} * ({}) {}", row.date, row.id, description(row));
        self.entries += &format!("\n{}\n", line.trim_end());
        let member = self.books.catalog.member_of(row);
        if !member.is_empty() {
            self.entries += &format!("    ; member: {}\n", tag_value(member));
        }
    }

    /// `worth` is the amount in the currency that balances it.
    fn post(&mut self, account: String, amount: Money, worth: Option<Money>, comment: &str) {
        self.entries += &format!("    {account}  {amount}");
        if let Some(worth) = worth
            && worth.currency != amount.currency
            && amount.minor != 0
        {
            self.entries += &format!(" @@ {}", worth.abs());
        }
        if !comment.is_empty() {
            self.entries += &format!("  ; {comment}");
        }
        self.entries.push('\n');
        self.used.insert(account);
    }

    /// As the account's balance counts it: in the account's currency, if there is a rate.
    fn booked(&self, row: &Transaction, flow: i64) -> Money {
        let Books { catalog, rates, .. } = self.books;
        let flow = Money::new(flow, row.currency);
        let account = catalog.account(row.account_id);
        account
            .and_then(|account| rates.convert(flow, account.currency, row.date))
            .unwrap_or(flow)
    }

    fn transaction(&mut self, row: &Transaction) {
        self.begin(row);
        let mut total = self.booked(row, 0);
        for part in row.entries() {
            let booked = self.booked(row, part.flow);
            total.minor += booked.minor;
            let note = with_tags(safe_comment(&part.note), &part.tags);
            let amount = Money::new(-part.flow, row.currency);
            match self.books.effect(row) {
                Effect::Moved => self.post(self.other_side(&part), amount, Some(booked), &note),
                Effect::Return => self.post(VALUE_CHANGES.into(), amount, Some(booked), &note),
                // The securities are in the account too.
                Effect::Trade => self.post(self.account(row.account_id), -booked, None, "trade"),
            }
        }
        self.post(self.account(row.account_id), total, None, "");
    }

    fn other_side(&self, part: &Part) -> String {
        let category = part
            .category_id
            .map_or(UNCATEGORIZED, |id| &self.categories[&id]);
        match part.kind {
            TransactionType::Expense => format!("expenses:{category}"),
            TransactionType::Income => format!("income:{category}"),
            TransactionType::Transfer => TRANSFERS.into(),
        }
    }

    /// Whether two linked rows balance each other.
    fn is_one_entry(&self, a: &Transaction, b: &Transaction) -> bool {
        let out = self.booked(a, a.flow);
        let back = self.booked(b, b.flow);
        let is_exchange =
            out.currency != back.currency && out.minor.signum() * back.minor.signum() == -1;
        b.counterpart_id == Some(a.id) && (out == -back || is_exchange)
    }

    /// The later side keeps its own payee, note and date, in a comment.
    fn transfer(&mut self, first: &Transaction, second: &Transaction) {
        self.begin(first);
        let out = self.booked(first, first.flow);
        let back = self.booked(second, second.flow);
        let mut own = Vec::new();
        let words = description(second);
        if !words.is_empty() && words != description(first) {
            own.push(safe_comment(&words));
        }
        if second.date != first.date {
            own.push(format!("date:{}", second.date));
        }
        let comment = with_tags(own.join(", "), &second.tags);
        let first_comment = with_tags(String::new(), &first.tags);
        self.post(self.account(first.account_id), out, None, &first_comment);
        self.post(self.account(second.account_id), back, Some(out), &comment);
    }
}

/// The payee, and after a bar any note.
fn description(row: &Transaction) -> String {
    let safe = |text: &str| tidy(text).replace(';', ",").replace('|', "/");
    if row.note.is_empty() {
        return safe(&row.payee);
    }
    format!("{} | {}", safe(&row.payee), safe(&row.note))
}

/// A posting's comment, followed by one `tag:` for each of `tags`.
fn with_tags(comment: String, tags: &Tags) -> String {
    let mut items = vec![comment];
    items.extend(tags.iter().map(|tag| format!("tag: {}", tag_value(tag))));
    items.retain(|item| !item.is_empty());
    items.join(", ")
}

/// A comma would end the tag.
fn tag_value(text: &str) -> String {
    tidy(&safe_comment(text).replace(',', " "))
}

/// Without the marks that would make tags and dates in a posting's comment.
fn safe_comment(text: &str) -> String {
    tidy(text)
        .replace(':', ",")
        .replace('[', "(")
        .replace(']', ")")
}

/// Without the marks that mean something in an account's name, and unlike any that is `taken`.
fn safe_name(name: &str, taken: &mut HashSet<String>) -> String {
    let plain = tidy(&name.replace([':', ';'], "-"));
    let mut name = plain.clone();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{plain} {number}");
    }
    name
}
