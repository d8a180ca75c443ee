//! How the user has filed each payee before.

use std::collections::{HashMap, HashSet};

use ledger::text::{fold, same_name};
use ledger::{Catalog, CategoryId, Filing, Transaction, TransactionType};

use super::rules::Rules;
use crate::stored::Stored;
use crate::wording::Wording;

/// How many of the latest rows are searched for payees that the user renamed or made transfers.
const ROWS_TO_LEARN_FROM: usize = 20_000;

pub(super) struct Habits {
    categories: HashMap<HabitKey, CategoryId>,
    /// The folded payees whose imported rows the user made transfers, each with the sign of its flow.
    transfers: HashSet<(String, i64)>,
}

/// Money from a payee is not filed like money to them.
#[derive(PartialEq, Eq, Hash)]
struct HabitKey {
    folded_payee: String,
    is_money_in: bool,
}

impl HabitKey {
    fn new(payee: &str, is_money_in: bool) -> Self {
        Self {
            folded_payee: fold(payee),
            is_money_in,
        }
    }
}

impl Habits {
    pub fn learn(catalog: &Catalog, stored: &Stored, rules: &Rules) -> Self {
        let mut transfers = HashSet::new();
        // The user may have renamed a row, but the next one comes under the name that imports give.
        let mut under_imported_names = Vec::new();
        let latest_first = stored.rows.iter().rev();
        let from_banks = latest_first.filter(|row| !row.bank_text.is_empty());
        for row in from_banks.take(ROWS_TO_LEARN_FROM) {
            if row.kind == TransactionType::Transfer {
                if is_transfer_by_hand(row, stored) {
                    let payee = rules.apply(&row.bank_text).payee;
                    transfers.insert((fold(&payee), row.flow.signum()));
                }
            } else if let Some(category_id) = row.category_id {
                let payee = rules.apply(&row.bank_text).payee;
                if payee != row.payee {
                    under_imported_names.push(Filing {
                        payee,
                        kind: row.kind,
                        category_id,
                        last_date: row.date,
                    });
                }
            }
        }

        // The user's own choice outranks what the starter list gave, and then the latest counts.
        let mut weakest_first: Vec<&Filing> =
            stored.filings.iter().chain(&under_imported_names).collect();
        weakest_first.sort_by_cached_key(|filing| {
            let is_own_choice = !is_from_starter_list(filing, catalog);
            (is_own_choice, filing.last_date, filing.category_id)
        });
        let mut categories = HashMap::new();
        for filing in weakest_first {
            let key = HabitKey::new(&filing.payee, filing.kind == TransactionType::Income);
            categories.insert(key, filing.category_id);
        }
        Self {
            categories,
            transfers,
        }
    }

    pub fn category_for(&self, row: &Transaction) -> Option<CategoryId> {
        let key = HabitKey::new(&row.payee, row.kind == TransactionType::Income);
        self.categories.get(&key).copied()
    }

    pub fn is_transfer(&self, row: &Transaction) -> bool {
        self.transfers
            .contains(&(fold(&row.payee), row.flow.signum()))
    }
}

/// Whether a transfer is one by the user's word alone: no import and no link made it so.
fn is_transfer_by_hand(transfer: &Transaction, stored: &Stored) -> bool {
    let imported_as = stored.imported_as.get(&transfer.id);
    let was_imported_otherwise = imported_as.is_some_and(|kind| *kind != TransactionType::Transfer);
    was_imported_otherwise && !transfer.is_linked()
}

fn is_from_starter_list(filing: &Filing, catalog: &Catalog) -> bool {
    let category = catalog.category_name(Some(filing.category_id));
    let starter_names = Wording::of(&filing.payee).starter_names(filing.kind.sign());
    starter_names.iter().any(|name| same_name(name, category))
}
