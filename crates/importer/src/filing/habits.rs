//! How the user has filed each payee before. What a rule filed is no habit, or the rule would reach
//! past its conditions and outlive its deletion. Nor is what was filed under a mere way of paying: one
//! cheque says nothing of the next.

use std::collections::{BTreeSet, HashMap, HashSet};

use ledger::text::{fold, same_name};
use ledger::{
    Catalog, CategoryId, Filing, Rules, Source, Transaction, TransactionType, merchant_of,
    whole_name,
};
use merchants::{Category, is_way_of_paying};

use crate::stored::Stored;
use crate::wording::Wording;

/// How many of the latest rows are searched for payees that the user renamed or made transfers.
const ROWS_TO_LEARN_FROM: usize = 20_000;

pub(super) struct Habits {
    categories: HashMap<HabitKey, CategoryId>,
    /// The payees of `categories`, to complete a name that the bank cut short.
    payees: BTreeSet<String>,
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
                    let payee = rules.apply(row).name().to_owned();
                    if !is_way_of_paying(&payee) || may_stand_for_account(&payee, row.flow) {
                        transfers.insert((fold(&payee), row.flow.signum()));
                    }
                }
            } else if let Some(category_id) = row.category_id
                && row.sources.category.may_be_by_hand()
                && row.pays_back.is_none()
            {
                let payee = rules.apply(row).name().to_owned();
                if payee != row.payee {
                    under_imported_names.push(Filing {
                        payee,
                        kind: row.kind,
                        category_id,
                        last_date: row.date,
                        source: row.sources.category,
                    });
                }
            }
        }

        let filings = stored.filings.iter().chain(&under_imported_names);
        let mut choices: Vec<&Filing> = filings
            .filter(|filing| filing.source.may_be_by_hand())
            .collect();
        // The latest counts, so it is inserted last.
        choices.sort_by_key(|filing| {
            (
                filing.source != Source::Unknown,
                filing.last_date,
                filing.category_id,
            )
        });
        let mut categories = HashMap::new();
        for filing in choices {
            let is_money_in = filing.kind == TransactionType::Income;
            if filing.source == Source::Unknown {
                // Such a row has the name of an older import, which may have chosen its category too.
                let merchant = merchant_of(&filing.payee, catalog.home());
                let category = catalog.category_name(Some(filing.category_id));
                let mut starter_names = merchant.category.into_iter().flat_map(Category::names);
                if starter_names.any(|name| same_name(name, category)) {
                    continue;
                }
                categories.insert(
                    HabitKey::new(&merchant.name, is_money_in),
                    filing.category_id,
                );
            }
            categories.insert(
                HabitKey::new(&filing.payee, is_money_in),
                filing.category_id,
            );
        }
        categories.retain(|key, _| !is_way_of_paying(&key.folded_payee));
        let payees = categories.keys().map(|key| key.folded_payee.clone());
        Self {
            payees: payees.collect(),
            categories,
            transfers,
        }
    }

    pub fn category_for(&self, row: &Transaction, is_cut_short: bool) -> Option<CategoryId> {
        let habit_for = |payee: &str| {
            let key = HabitKey::new(payee, row.kind == TransactionType::Income);
            self.categories.get(&key).copied()
        };
        let habit = habit_for(&row.payee);
        if habit.is_none() && is_cut_short {
            return whole_name(&fold(&row.payee), &self.payees).and_then(habit_for);
        }
        habit
    }

    pub fn is_transfer(&self, row: &Transaction) -> bool {
        self.transfers
            .contains(&(fold(&row.payee), row.flow.signum()))
    }
}

/// Whether a transfer is one by the user's word alone: no import, link or rule made it so.
fn is_transfer_by_hand(transfer: &Transaction, stored: &Stored) -> bool {
    let imported_as = stored.imported_as.get(&transfer.id);
    let was_imported_otherwise = imported_as.is_some_and(|kind| *kind != TransactionType::Transfer);
    was_imported_otherwise && !transfer.is_linked() && transfer.sources.kind.may_be_by_hand()
}

/// Whether a way of paying may always lead to the same account of the user's, as a machine does to
/// their cash.
fn may_stand_for_account(way_of_paying: &str, flow: i64) -> bool {
    let wording = Wording::of(way_of_paying);
    if wording.says_cash {
        flow < 0
    } else {
        wording.names_wallet || wording.says_transfer
    }
}
