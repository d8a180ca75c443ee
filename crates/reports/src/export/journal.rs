//! A plain-text journal that hledger reads with the same balances.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::Date;

use super::{Books, parts_of};
use ledger::text::tidy;
use ledger::{AccountKind, Catalog, Money, Part, Transaction, TransactionType, UNCATEGORIZED};

const OPENING: &str = "equity:opening balances";
/// The other side of a transfer that is not linked.
const TRANSFERS: &str = "equity:transfers";

pub(super) fn write(books: &Books, today: Date) -> String {
    let Books {
        catalog,
        rates,
        transactions,
    } = books;
    let mut journal = Journal::new(books);
    let start = transactions
        .first()
        .map_or(today, |first| first.date.min(today));
    for account in catalog
        .accounts
        .iter()
        .filter(|account| account.opening_balance != 0)
    {
        let balance = Money::new(account.opening_balance, account.currency);
        journal.entries += &format!("\n{start} * Opening balance\n");
        journal.post(journal.accounts[&account.id.0].clone(), balance, None, "");
        journal.post(OPENING.into(), -balance, None, "");
    }
    let linked = transactions
        .iter()
        .filter(|row| row.counterpart_id.is_some());
    let linked: HashMap<_, &Transaction> = linked.map(|row| (row.id, row)).collect();
    for row in transactions {
        let other = row.counterpart_id.and_then(|id| linked.get(&id));
        match other.filter(|other| journal.is_one_entry(row, other)) {
            Some(other) if (other.date, other.id) < (row.date, row.id) => {}
            Some(other) => journal.transfer(row, other),
            None => journal.transaction(row),
        }
    }

    let mut text = String::from("; Exported from Bursar\n\n");
    for currency in books.currencies() {
        let decimals = "0".repeat(currency.exponent() as usize);
        text += &format!("commodity 1000.{decimals} {currency}\n");
    }
    text.push('\n');
    text.extend(journal.used.iter().map(|name| format!("account {name}\n")));
    text.push('\n');
    for rate in rates.rates() {
        text += &format!(
            "P {} {} {} {}\n",
            rate.date, rate.base, rate.value, rate.quote
        );
    }
    text + &journal.entries
}

struct Journal<'a> {
    books: &'a Books,
    accounts: HashMap<i64, String>,
    categories: HashMap<i64, String>,
    used: BTreeSet<String>,
    entries: String,
}

impl<'a> Journal<'a> {
    fn new(books: &'a Books) -> Self {
        let Catalog {
            accounts,
            categories,
            ..
        } = &books.catalog;
        let mut names = safe_names(accounts.iter().map(|account| (account.id.0, &account.name)));
        for account in accounts {
            let is_owed = matches!(account.kind, AccountKind::Card | AccountKind::Loan);
            let root = if is_owed { "liabilities:" } else { "assets:" };
            names
                .entry(account.id.0)
                .and_modify(|name| name.insert_str(0, root));
        }
        Self {
            books,
            used: names.values().cloned().collect(),
            accounts: names,
            categories: safe_names(
                categories
                    .iter()
                    .map(|category| (category.id.0, &category.name)),
            ),
            entries: String::new(),
        }
    }

    /// With a status and a code before it, no payee can be taken for either.
    fn begin(&mut self, row: &Transaction) {
        let safe = |text: &str| tidy(text).replace(';', ",").replace('|', "/");
        let note = if row.note.is_empty() { "" } else { " | " };
        let line = format!(
            "{} * ({}) {}{note}{}",
            row.date,
            row.id,
            safe(&row.payee),
            safe(&row.note)
        );
        self.entries += &format!("\n{}\n", line.trim_end());
    }

    /// `worth` is the amount in the currency that balances it.
    fn post(&mut self, account: String, amount: Money, worth: Option<Money>, comment: &str) {
        self.entries += &format!("    {account}  {amount}");
        if let Some(worth) = worth.filter(|it| it.currency != amount.currency && amount.minor != 0)
        {
            self.entries += &format!(" @@ {}", Money::new(worth.minor.abs(), worth.currency));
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
        for part in parts_of(row) {
            let booked = self.booked(row, part.flow);
            total.minor += booked.minor;
            // In a posting's comment, these would make tags and dates.
            let note = tidy(&part.note)
                .replace(':', ",")
                .replace('[', "(")
                .replace(']', ")");
            let amount = Money::new(-part.flow, row.currency);
            self.post(self.other_side(&part), amount, Some(booked), &note);
        }
        self.post(self.accounts[&row.account_id.0].clone(), total, None, "");
    }

    fn other_side(&self, part: &Part) -> String {
        let category = part
            .category_id
            .map_or(UNCATEGORIZED, |id| &self.categories[&id.0]);
        match part.kind {
            TransactionType::Expense => format!("expenses:{category}"),
            TransactionType::Income => format!("income:{category}"),
            TransactionType::Transfer => TRANSFERS.into(),
        }
    }

    /// Whether two linked rows balance each other.
    fn is_one_entry(&self, a: &Transaction, b: &Transaction) -> bool {
        let (out, back) = (self.booked(a, a.flow), self.booked(b, b.flow));
        let is_exchange =
            out.currency != back.currency && out.minor.signum() * back.minor.signum() == -1;
        b.counterpart_id == Some(a.id) && (out == -back || is_exchange)
    }

    /// The later side keeps its own date.
    fn transfer(&mut self, first: &Transaction, second: &Transaction) {
        self.begin(first);
        let (out, back) = (
            self.booked(first, first.flow),
            self.booked(second, second.flow),
        );
        let date = if second.date == first.date {
            String::new()
        } else {
            format!("date:{}", second.date)
        };
        self.post(self.accounts[&first.account_id.0].clone(), out, None, "");
        self.post(
            self.accounts[&second.account_id.0].clone(),
            back,
            Some(out),
            &date,
        );
    }
}

/// Without the marks that mean something in an account's name, and still all different.
fn safe_names<'a>(names: impl Iterator<Item = (i64, &'a String)>) -> HashMap<i64, String> {
    let mut taken = HashSet::new();
    let mut safe = |name: &str| {
        let plain = tidy(&name.replace([':', ';'], "-"));
        let (mut name, mut number) = (plain.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{plain} {number}");
        }
        name
    };
    names.map(|(id, name)| (id, safe(name))).collect()
}
