//! Makes a [`Row`] of a table's transaction: its payee, its note, and whether it is a transfer.

use super::apps::groups::GroupColumn;
use super::apps::tags::TagColumn;
use super::apps::transfers::TransferMarks;
use super::cardholder::CardholderColumn;
use super::codes::CodeCache;
use super::grid::Record;
use super::layout::Layout;
use super::merchant_codes;
use super::rows::TableRow;
use super::transactions::Transactions;
use crate::text::{append, non_empty, tidy};
use crate::wording::transfer_account;
use crate::words::sense::{CATEGORY, EXCHANGE, METHOD, TRANSFER, TYPE};
use crate::{DateOrder, Decimal, Role, Row, Split, Transfer};

pub struct Describer<'a> {
    layout: &'a Layout<'a>,
    order: DateOrder,
    /// The account holder's own name, which is never the payee.
    holder: Option<&'a str>,
    cardholder: Option<CardholderColumn>,
    tags: Option<TagColumn<'a>>,
    groups: Option<GroupColumn<'a>>,
    /// The columns that give a row's type or category.
    kind_columns: Vec<usize>,
    transfer_marks: TransferMarks<'a>,
    codes: CodeCache<'a>,
}

impl<'a> Describer<'a> {
    pub fn new(transactions: &Transactions<'a>) -> Self {
        let layout = transactions.layout;
        let kind_columns = layout
            .profiles
            .iter()
            .filter(|column| column.header.any(TYPE | CATEGORY) && column.is_text())
            .map(|column| column.index);
        Self {
            layout,
            order: transactions.order,
            holder: holder(transactions),
            cardholder: CardholderColumn::find(layout),
            tags: TagColumn::find(transactions),
            groups: GroupColumn::find(transactions),
            kind_columns: kind_columns.collect(),
            transfer_marks: TransferMarks::new(transactions),
            codes: CodeCache::default(),
        }
    }

    pub fn row(&mut self, row: &TableRow<'a>, amount: Decimal, is_from_app: bool) -> Row {
        let layout = self.layout;
        let record = row.record;
        let mut notes = layout.cells(record, Role::Note);
        let bank_text = self
            .other_party(record, amount)
            .or_else(|| notes.next())
            .or_else(|| self.type_cell(record))
            .unwrap_or_default();
        let mut payee = tidy(bank_text);
        let mut note = String::new();
        for text in notes.filter(|&text| text != bank_text) {
            append(&mut note, text);
        }
        // The first line is often only the kind of payment, with the merchant on the second.
        if let Some((second_line, later_lines)) = row.continuations.split_first() {
            append(&mut payee, second_line);
            for line in later_lines {
                append(&mut note, line);
            }
        }

        let is_filed_by_app = is_from_app && layout.has(Role::Category);
        let category = layout.cell(record, Role::Category);
        let group = self.groups.as_ref().filter(|_| is_from_app);
        Row {
            line: record.line,
            date: row.date.read(self.order),
            amount,
            payee,
            note,
            category: group
                .and_then(|column| column.longer_name(record, category))
                .or_else(|| non_empty(category)),
            category_group: group.and_then(|column| non_empty(column.group(record))),
            tags: self
                .tags
                .as_ref()
                .map(|column| column.read(record, is_from_app))
                .unwrap_or_default(),
            merchant_code: merchant_codes::of_record(layout, record),
            bank_id: non_empty(layout.cell(record, Role::BankId)),
            cardholder: self.cardholder.and_then(|column| column.name(record)),
            transfer: self.transfer(row, bank_text, is_from_app),
            is_income: if is_filed_by_app {
                self.is_filed_as_income(record)
            } else {
                None
            },
            is_filed_by_user: is_filed_by_app,
            ..Row::default()
        }
    }

    /// A row that is a part of another.
    pub fn split(&mut self, row: &TableRow<'a>, amount: Decimal, is_from_app: bool) -> Split {
        let row = self.row(row, amount, is_from_app);
        Split {
            amount,
            category: row.category,
            category_group: row.category_group,
            tags: row.tags,
            note: row.note,
            transfer: row.transfer,
        }
    }

    /// The payer of money in, and otherwise the payee.
    fn other_party(&self, record: Record<'a>, amount: Decimal) -> Option<&'a str> {
        let payers = || self.layout.cells(record, Role::Payer);
        let payees = || self.layout.cells(record, Role::Payee);
        let party = if amount.is_positive() {
            payers().chain(payees()).next()?
        } else {
            payees().next()?
        };
        if Some(party) != self.holder {
            return Some(party);
        }
        // A request for money has its two sides the other way round.
        let other_side = payers().chain(payees()).find(|&name| name != party);
        Some(other_side.unwrap_or(party))
    }

    fn type_cell(&self, record: Record<'a>) -> Option<&'a str> {
        let mut columns = self.layout.profiles.iter();
        let column = columns
            .find(|column| [TYPE, TYPE | METHOD].contains(&column.header) && column.is_text())?;
        Some(record.cell(column.index))
    }

    fn transfer(&mut self, row: &TableRow<'a>, payee: &str, is_from_app: bool) -> Option<Transfer> {
        let record = row.record;
        let mut kind = row.direction_code;
        let mut says_transfer = kind.any(TRANSFER);
        for &column in &self.kind_columns {
            let sense = self.codes.sense(record.cell(column));
            // As a method of payment, "transfer" is how salary and rent are paid too.
            let is_method = self.layout.profiles[column].header.any(METHOD);
            says_transfer |= sense.any(TRANSFER) && !is_method;
            kind |= sense;
        }
        // To a bank, "transfer" is any payment to anyone. Only an app means the user's own accounts.
        let is_marked = kind.any(EXCHANGE)
            || (is_from_app && says_transfer)
            || self.transfer_marks.is_flagged(record);
        let other_account = transfer_account(payee)
            .or_else(|| self.transfer_marks.other_account(record, is_marked));
        (is_marked || other_account.is_some()).then(|| Transfer {
            account: other_account.map(tidy),
        })
    }

    /// `None` unless the row's type or category is just one of "income" and "expense".
    fn is_filed_as_income(&self, record: Record<'_>) -> Option<bool> {
        let is_filed_as = |word: &str| {
            self.kind_columns
                .iter()
                .any(|&column| record.cell(column).eq_ignore_ascii_case(word))
        };
        let is_income = is_filed_as("income");
        let is_expense = is_filed_as("expense");
        (is_income != is_expense).then_some(is_income)
    }
}

/// The one name that is on either side of every row that names both a payer and a payee.
fn holder<'a>(transactions: &Transactions<'a>) -> Option<&'a str> {
    let layout = transactions.layout;
    let pairs = transactions
        .rows
        .iter()
        .map(|row| [Role::Payer, Role::Payee].map(|role| layout.cell(row.record, role)))
        .filter(|pair| !pair.contains(&""));
    let first_pair = pairs.clone().next()?;
    let mut in_every_pair = first_pair
        .into_iter()
        .filter(|name| pairs.clone().all(|pair| pair.contains(name)));
    let holder = in_every_pair.next()?;
    in_every_pair.next().is_none().then_some(holder)
}
