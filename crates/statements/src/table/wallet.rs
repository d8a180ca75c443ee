//! Wallets, such as PayPal and Venmo, whose payments also show on the bank's statement.
//!
//! The wallet's row is the purchase. The money that pays for it comes in as a transfer, which the
//! bank's row is then the other side of. Some wallets list that transfer, and for others it is implied.

use std::collections::HashMap;

use super::grid::Record;
use super::layout::Layout;
use super::profile::Profile;
use super::transactions::Transactions;
use crate::text::tidy;
use crate::words::OWN_MONEY;
use crate::words::sense::{
    ACCOUNT, BALANCE, CATEGORY, FUNDING, ID, OTHER, SOURCE, Sense, TRANSFER, TYPE, WALLET,
};
use crate::{AccountKind, AccountStatement, Role, Row, Transfer};

/// A wallet may head the sources of its payments "Account", and name its own balance among them.
/// A finance app's export, whose accounts those would be, has categories.
pub fn mark_funding_source(profiles: &mut [Profile], sample: &[Record<'_>]) {
    if profiles.iter().any(|column| column.header.any(CATEGORY)) {
        return;
    }
    for column in profiles.iter_mut().filter(|it| it.header.any(ACCOUNT)) {
        let mut cells = sample.iter().map(|record| record.cell(column.index));
        if cells.any(|cell| OWN_MONEY.sense(cell).any(FUNDING)) {
            column.header = OTHER | SOURCE | FUNDING;
        }
    }
}

/// Marks the rows that move the holder's own money, and adds the funding that a column implies.
/// `indexes` are those of the statement's rows among `transactions`.
pub fn mark_own_money(
    statement: &mut AccountStatement,
    indexes: &[usize],
    transactions: &Transactions<'_>,
) {
    let layout = transactions.layout;
    let records = || indexes.iter().map(|&index| transactions.rows[index].record);
    let mut types = TypeColumns::of(layout);
    let is_reference = |column: &&Profile| column.header.any(ID) && column.is_mostly_words();
    let reference = layout.profiles.iter().find(is_reference);
    let mut is_wallet = false;
    for (row, record) in statement.rows.iter_mut().zip(records()) {
        let sense = types.sense(record, layout);
        if moves_own_money(sense, record, layout) {
            row.transfer.get_or_insert_default();
            is_wallet |= sense.any(WALLET);
        } else if reference.is_some_and(|column| names_pot(record.cell(column.index))) {
            row.transfer.get_or_insert_default();
        }
    }

    let is_funding_source = |column: &&Profile| column.header.any(FUNDING);
    if let Some(column) = layout.profiles.iter().find(is_funding_source) {
        is_wallet = true;
        let sources = records().map(|record| record.cell(column.index));
        // Where the balance falls with each payment, the funding has rows of its own.
        if !layout.has(Role::Balance) || statement.closing_balance.is_none() {
            add_funding(&mut statement.rows, sources);
        }
    }
    if is_wallet {
        statement.kind.get_or_insert(AccountKind::Wallet);
    }
}

/// A wallet's funding and holds stay "pending" for good, though they have moved its balance.
pub fn is_booked_though_pending(record: Record<'_>, layout: &Layout<'_>) -> bool {
    let lacks_balance = layout.has(Role::Balance) && layout.number(record, Role::Balance).is_none();
    let sense = TypeColumns::of(layout).sense(record, layout);
    moves_own_money(sense, record, layout) && !lacks_balance
}

fn moves_own_money(sense: Sense, record: Record<'_>, layout: &Layout<'_>) -> bool {
    sense.any(TRANSFER) || (sense.any(WALLET) && names_nobody(record, layout))
}

/// Some banks give a pot's name as the payee, and say what it is only in the reference. A payer writes
/// that too, so a wallet's words do not count there.
fn names_pot(reference: &str) -> bool {
    OWN_MONEY.sense(reference) == TRANSFER
}

fn names_nobody(record: Record<'_>, layout: &Layout<'_>) -> bool {
    layout.cell(record, Role::Payee).is_empty() && layout.cell(record, Role::Payer).is_empty()
}

/// Puts a transfer in before each payment that a bank account or a card paid for.
fn add_funding<'a>(rows: &mut Vec<Row>, sources: impl Iterator<Item = &'a str>) {
    for (row, source) in std::mem::take(rows).into_iter().zip(sources) {
        let is_from_outside = !source.is_empty() && !OWN_MONEY.sense(source).any(BALANCE);
        if is_from_outside && row.amount.is_negative() && row.transfer.is_none() {
            rows.push(Row {
                line: row.line,
                date: row.date,
                amount: -row.amount,
                payee: tidy(source),
                transfer: Some(Transfer::default()),
                is_implied: true,
                ..Row::default()
            });
        }
        rows.push(row);
    }
}

/// The columns that give a row's type.
struct TypeColumns<'a> {
    indexes: Vec<usize>,
    /// A long file repeats a few types.
    senses: HashMap<&'a str, Sense>,
}

impl<'a> TypeColumns<'a> {
    fn of(layout: &Layout<'_>) -> Self {
        let columns = layout.profiles.iter();
        let types = columns.filter(|column| column.header.any(TYPE) && column.is_text());
        Self {
            indexes: types.map(|column| column.index).collect(),
            senses: HashMap::new(),
        }
    }

    /// Some files give the type as the description, beside an empty name.
    fn sense(&mut self, record: Record<'a>, layout: &Layout<'_>) -> Sense {
        let mut sense = Sense::NONE;
        if names_nobody(record, layout) {
            sense = OWN_MONEY.sense(layout.cell(record, Role::Note));
        }
        for &index in &self.indexes {
            let cell = record.cell(index);
            sense |= *self
                .senses
                .entry(cell)
                .or_insert_with(|| OWN_MONEY.sense(cell));
        }
        sense
    }
}
