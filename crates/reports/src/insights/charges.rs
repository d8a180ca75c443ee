//! Whole transactions in their own currency, grouped by who they were with.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use jiff::civil::Date;
use ledger::text::fold;
use ledger::{
    AccountId, AccountKind, CategoryId, FIRST_DATE, Money, TransactionId, TransactionType,
    days_between,
};

use crate::source::{Source, category_at, minor_at, parsed_at, text_at};

const SELECT: &str = "SELECT transaction_id, id, date, original_flow_minor, original_currency, \
    type, coalesce(nullif(payee, ''), nullif(note, ''), category), account_id, category_id, \
    iif(counterpart_id IS NULL, NULL, \
        (SELECT account_id FROM entries AS other WHERE other.id = entries.counterpart_id)) \
    FROM entries WHERE date >= ? ORDER BY date";
const MONTHS: &str = "january february march april may june july august september october \
    november december";
/// A reference is looked for among this many words at the end of a name.
const REFERENCE_WORDS: usize = 3;

#[derive(Clone)]
pub(super) struct Charge {
    pub id: TransactionId,
    pub date: Date,
    /// The date as a number, for arithmetic.
    pub day: f64,
    pub flow: Money,
    pub kind: TransactionType,
    /// The payee, or else the note, or else the category.
    pub name: Rc<str>,
    pub account_id: AccountId,
    pub category_id: Option<CategoryId>,
}

impl Charge {
    /// With the sign that `amount` has in the query tables.
    pub fn amount(&self) -> Money {
        Money::new(self.flow.minor * self.kind.sign(), self.flow.currency)
    }
}

/// Charges, grouped by the [`key`] of their names.
#[derive(Default)]
struct Payees {
    groups: Vec<Vec<Charge>>,
    group_by_key: HashMap<String, usize>,
    /// Saves working out the key of a name that has been seen.
    group_by_name: HashMap<Rc<str>, usize>,
}

/// Where a charge is in [`Payees::groups`].
struct Position {
    group: usize,
    index: usize,
}

/// Each payee's transactions from `since` on, in date order. Trades are left out, and a payment to
/// a loan counts as an expense, since all of it is due.
pub(super) fn by_payee(source: &Source, since: Date) -> rusqlite::Result<Vec<Vec<Charge>>> {
    let balances = source.balances()?;
    let mut payees = Payees::default();
    let mut splits = HashMap::<TransactionId, Position>::new();
    let mut statement = source.connection.prepare(SELECT)?;
    let mut rows = statement.query([since.to_string()])?;
    while let Some(row) = rows.next()? {
        let id = TransactionId(row.get(0)?);
        if balances.trades.contains(&id) {
            continue;
        }
        let is_part = id != TransactionId(row.get(1)?);
        let date = parsed_at(row, 2)?;
        let flow = Money::new(minor_at(row, 3)?, parsed_at(row, 4)?);
        let other_account = row.get::<_, Option<i64>>(9)?.map(AccountId);
        let pays_loan = flow.minor < 0
            && other_account.is_some_and(|other| source.is_of_kind(other, AccountKind::Loan));
        let kind = if pays_loan {
            TransactionType::Expense
        } else {
            parsed_at(row, 5)?
        };
        if is_part && let Some(position) = splits.get(&id) {
            let whole = &mut payees.groups[position.group][position.index];
            whole.flow.minor += flow.minor;
            // As a payment is that is split into principal and interest.
            let is_partly_spent = whole.kind == TransactionType::Transfer
                && kind == TransactionType::Expense
                && whole.flow.minor < 0;
            if is_partly_spent {
                whole.kind = kind;
                whole.category_id = category_at(row, 8)?;
            }
            continue;
        }
        let (name, group) = payees.name_and_group(text_at(row, 6)?);
        if is_part {
            let index = payees.groups[group].len();
            splits.insert(id, Position { group, index });
        }
        payees.groups[group].push(Charge {
            id,
            date,
            day: days_between(FIRST_DATE, date) as f64,
            flow,
            kind,
            name,
            account_id: AccountId(row.get(7)?),
            category_id: category_at(row, 8)?,
        });
    }
    payees.join_single_charges();
    for charges in &mut payees.groups {
        charges.sort_by_key(|charge| (charge.date, charge.id));
    }
    Ok(payees.groups)
}

impl Payees {
    fn name_and_group(&mut self, name: &str) -> (Rc<str>, usize) {
        if let Some((name, group)) = self.group_by_name.get_key_value(name) {
            return (name.clone(), *group);
        }
        let group = *self.group_by_key.entry(key(name)).or_insert_with(|| {
            self.groups.push(Vec::new());
            self.groups.len() - 1
        });
        let name: Rc<str> = name.into();
        self.group_by_name.insert(name.clone(), group);
        (name, group)
    }

    /// A reference with no digit in it makes a payee that is seen once. It joins the payee whose
    /// key is the same but for that word.
    fn join_single_charges(&mut self) {
        let mut singles: Vec<(&String, &usize)> = self
            .group_by_key
            .iter()
            .filter(|(_, group)| self.groups[**group].len() == 1)
            .collect();
        // The longest first, since the payee that it joins may be single too.
        singles.sort_by_key(|(key, _)| Reverse(key.len()));
        for (key, &single) in singles {
            if let Some(group) = self.group_without_one_word(key) {
                let charges = std::mem::take(&mut self.groups[single]);
                self.groups[group].extend(charges);
            }
        }
    }

    fn group_without_one_word(&self, key: &str) -> Option<usize> {
        let words: Vec<&str> = key.split(' ').collect();
        (1..words.len())
            .rev()
            .take(REFERENCE_WORDS)
            .find_map(|index| {
                let mut others = words.clone();
                others.remove(index);
                self.group_by_key.get(&others.join(" ")).copied()
            })
    }
}

/// A name without what changes from one charge to the next: references, dates and punctuation.
pub(super) fn key(name: &str) -> String {
    let name = fold(name);
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut lasting = Vec::new();
    for mut word in words {
        // A number may be joined to the name itself, as in "streamloft0423".
        let letters = word.trim_matches(char::is_numeric);
        if lasting.is_empty() && letters.len() > 3 {
            word = letters;
        }
        if !word.contains(char::is_numeric) && !is_month(word) {
            lasting.push(word);
        }
    }
    if lasting.is_empty() {
        name
    } else {
        lasting.join(" ")
    }
}

fn is_month(word: &str) -> bool {
    word.len() > 2 && MONTHS.split(' ').any(|month| month.starts_with(word))
}
