//! The ways in which an app's export names the other account of a transfer, or flags one.

use std::collections::HashSet;

use super::destinations::DestinationColumns;
use crate::Role;
use crate::table::codes::code_sense;
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::table::transactions::Transactions;
use crate::words::sense::{TRANSFER, YES};

/// What stands before and after an account's name in a category, as in "[Savings]".
const ACCOUNT_CATEGORIES: [(&str, &str); 4] = [
    ("[", "]"),
    ("Transfer:[", "]"),
    ("To '", "'"),
    ("From '", "'"),
];

pub struct TransferMarks<'a> {
    layout: &'a Layout<'a>,
    /// The names in the account column.
    own_accounts: HashSet<&'a str>,
    destination: Option<DestinationColumns>,
    /// A column headed "Transfer", of true and false.
    flag_column: Option<usize>,
}

impl<'a> TransferMarks<'a> {
    pub fn new(transactions: &Transactions<'a>) -> Self {
        let layout = transactions.layout;
        let rows = transactions.rows.iter();
        let accounts = rows.map(|row| layout.cell(row.record, Role::Account));
        let mut columns = layout.profiles.iter();
        let flags = columns.find(|column| column.header.any(TRANSFER));
        Self {
            layout,
            own_accounts: accounts.filter(|name| !name.is_empty()).collect(),
            destination: DestinationColumns::find(layout),
            flag_column: flags.map(|column| column.index),
        }
    }

    pub fn is_flagged(&self, record: Record<'_>) -> bool {
        self.flag_column
            .is_some_and(|column| code_sense(record.cell(column)).any(YES))
    }

    /// The user's other account, if the row names one. `is_marked` says that it is a transfer.
    pub fn other_account(&self, record: Record<'a>, is_marked: bool) -> Option<&'a str> {
        let own = self.layout.cell(record, Role::Account);
        let is_other_own = |name: &str| name != own && self.own_accounts.contains(name);
        let category = self.layout.cell(record, Role::Category);
        let payee = self.layout.cell(record, Role::Payee);
        let destination = self
            .destination
            .map_or("", |columns| columns.account(record));
        // A shop's card may be an account with the shop's name, but a purchase has a category.
        let is_unfiled = self.layout.has(Role::Category) && category.is_empty();

        if !destination.is_empty() && (is_marked || is_other_own(destination)) {
            Some(destination)
        } else if is_unfiled && is_other_own(payee) {
            Some(payee)
        } else {
            account_in_category(category)
        }
    }
}

fn account_in_category(category: &str) -> Option<&str> {
    ACCOUNT_CATEGORIES
        .iter()
        .find_map(|(before, after)| category.strip_prefix(before)?.strip_suffix(after))
}
