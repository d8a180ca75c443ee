//! Turns a table's entries into rows, account by account.

use std::collections::HashMap;

use super::balance::{self, Step};
use super::entries::Entry;
use super::layout::Layout;
use super::profile::code_sense;
use super::sections::Titles;
use crate::currency::Currency;
use crate::findings::Findings;
use crate::text::{append, filled, tidy};
use crate::words::*;
use crate::{AccountKind, AccountStatement, DateOrder, Decimal, Role, Row, Transfer};

/// A table with its questions settled. The slices run in step with `entries`.
pub struct Settled<'a> {
    pub layout: &'a Layout<'a>,
    pub entries: &'a [Entry<'a>],
    pub amounts: Vec<Decimal>,
    pub balances: Vec<Option<Decimal>>,
    pub order: DateOrder,
    /// For each section, its titles and the account that its sheet is named after.
    pub sections: Vec<(Titles, Option<String>)>,
    /// Stated opening balances, by the index of the entry that follows.
    pub openings: HashMap<usize, Decimal>,
}

impl<'a> Settled<'a> {
    /// The entries of each account and currency.
    fn groups(&self) -> Vec<(AccountStatement, Vec<usize>)> {
        // A sign that only some amounts carry is the currency of them all.
        let mut signs = self.entries.iter().filter_map(|entry| entry.currency);
        let only_sign = signs
            .next()
            .filter(|&first| signs.all(|other| other == first));
        let is_usual = self
            .entries
            .iter()
            .filter(|entry| entry.currency.is_some())
            .count()
            * 2
            >= self.entries.len();
        let (header, only_sign) = (self.layout.currency(), only_sign.filter(|_| is_usual));
        let is_named = self
            .layout
            .profile(Role::Account)
            .is_some_and(|column| column.mostly(column.texts));
        let (mut groups, mut places, mut last) = (Vec::new(), HashMap::new(), None);
        for (at, entry) in self.entries.iter().enumerate() {
            let (titles, sheet) = &self.sections[entry.section];
            let currency = entry.currency.or(header).or(titles.currency).or(only_sign);
            let cell =
                Some(self.layout.cell(entry.record, Role::Account)).filter(|cell| !cell.is_empty());
            let (name, number) = match cell {
                Some(_) if is_named => (cell, None),
                Some(_) => (None, cell),
                None => (sheet.as_deref(), titles.number.as_deref()),
            };
            let key = (name, number, currency);
            let place = last
                .filter(|&(last, _)| last == key)
                .map(|(_, place)| place)
                .unwrap_or_else(|| {
                    *places.entry(key).or_insert_with(|| {
                        let currency = currency.map(Currency::code).map(str::to_owned);
                        let account = AccountStatement {
                            name: name.map(tidy),
                            number: number.map(tidy),
                            currency,
                            ..Default::default()
                        };
                        groups.push((account, Vec::new()));
                        groups.len() - 1
                    })
                });
            last = Some((key, place));
            groups[place].1.push(at);
        }
        groups
    }

    fn steps(&self, group: &[usize], amounts: &[Decimal]) -> Vec<Step> {
        group
            .iter()
            .map(|&at| Step {
                day: self.entries[at].date.written.read(self.order),
                amount: amounts[at],
                balance: self.balances[at],
            })
            .collect()
    }

    /// How many balances agree with these amounts.
    pub fn agreement(&self, amounts: &[Decimal]) -> usize {
        self.groups()
            .iter()
            .map(|(_, group)| balance::fit(&self.steps(group, amounts)).matches)
            .sum()
    }

    pub fn add_to(self, is_card: bool, findings: &mut Findings<'_>) {
        let types = self
            .layout
            .profiles
            .iter()
            .filter(|column| column.sense.any(TYPE | CATEGORY) && column.is_text());
        let types: Vec<usize> = types.map(|column| column.at).collect();
        let (mut senses, holder) = (HashMap::new(), self.holder());
        for (mut account, group) in self.groups() {
            // To a bank, "transfer" is any payment to anyone. Only an app that lists the user's
            // accounts, and keeps no running balance as a bank does, means their own.
            let is_app = account.name.is_some() && !self.layout.has(Role::Balance);
            account.rows.reserve_exact(group.len());
            for &at in &group {
                let entry = &self.entries[at];
                let kinds = types.iter().map(|&column| entry.record.cell(column));
                let sense = kinds.fold(entry.code, |all, kind| {
                    all | *senses.entry(kind).or_insert_with(|| code_sense(kind))
                });
                let is_transfer = sense.any(EXCHANGE) || is_app && sense.any(TRANSFER);
                let says = |word: &str| {
                    types
                        .iter()
                        .any(|&column| entry.record.cell(column).eq_ignore_ascii_case(word))
                };
                let is_filed = is_app && self.layout.has(Role::Category);
                let is_income =
                    (is_filed && says("income") != says("expense")).then(|| says("income"));
                account.rows.push(Row {
                    is_income,
                    ..self.row(at, holder, is_transfer)
                });
            }
            let fit = balance::fit(&self.steps(&group, &self.amounts));
            if let Some(step) = fit.first_break {
                findings.warn(format!(
                    "The running balance does not reconcile at line {}: it differs from the amounts around it. The file may be missing rows.",
                    account.rows[step].line
                ));
            } else if fit.matches > 0 || !is_card {
                account.opening_balance = fit.opening;
                account.closing_balance = fit.opening.map(|opening| opening + account.net());
            }
            if !is_card {
                account.opening_balance = account
                    .opening_balance
                    .or(self.openings.get(&group[0]).copied());
            }
            account.kind = is_card.then_some(AccountKind::Card);
            findings.add(account);
        }
    }

    /// The one name on either side of every row that names both a payer and a payee.
    fn holder(&self) -> Option<&str> {
        let sides = |entry: &Entry<'a>| {
            [Role::Payer, Role::Payee].map(|role| self.layout.cell(entry.record, role))
        };
        let rows = || {
            self.entries
                .iter()
                .map(sides)
                .filter(|names| !names.contains(&""))
        };
        let mut names = rows()
            .next()?
            .into_iter()
            .filter(|name| rows().all(|names| names.contains(name)));
        names.next().filter(|_| names.next().is_none())
    }

    fn row(&self, at: usize, holder: Option<&str>, is_transfer: bool) -> Row {
        let (entry, amount, layout) = (&self.entries[at], self.amounts[at], self.layout);
        let record = entry.record;
        let payer = layout
            .cells(record, Role::Payer)
            .filter(|_| amount.is_positive());
        let party = payer.chain(layout.cells(record, Role::Payee)).next();
        // A request for money has its two sides the other way round.
        let mut sides = layout
            .cells(record, Role::Payer)
            .chain(layout.cells(record, Role::Payee));
        let party = match holder {
            Some(holder) if party == Some(holder) => sides.find(|&name| name != holder).or(party),
            _ => party,
        };
        let kind = || {
            let mut columns = layout.profiles.iter();
            let column = columns.find(|column| column.sense == TYPE && column.is_text())?;
            Some(record.cell(column.at))
        };
        let mut notes = layout.cells(record, Role::Note);
        let text = party
            .or_else(|| notes.next())
            .or_else(kind)
            .unwrap_or_default();
        let (mut payee, mut note) = (tidy(text), String::new());
        notes
            .filter(|&other| other != text)
            .for_each(|other| append(&mut note, other));
        // The first line is often only the kind of payment, with the merchant on the second.
        for (index, more) in entry.more.iter().enumerate() {
            append(if index == 0 { &mut payee } else { &mut note }, more);
        }
        let other_account = ["Transfer : ", "Transfer: "]
            .iter()
            .find_map(|lead| text.strip_prefix(lead));
        Row {
            line: record.line,
            date: entry.date.written.read(self.order).unwrap_or_default(),
            amount,
            payee,
            note,
            category: filled(layout.cell(record, Role::Category)),
            bank_id: filled(layout.cell(record, Role::BankId)),
            transfer: (is_transfer || other_account.is_some()).then(|| Transfer {
                account: other_account.map(tidy),
            }),
            ..Row::default()
        }
    }
}
