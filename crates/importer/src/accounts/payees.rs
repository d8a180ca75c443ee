//! Whether a file has an account's usual payees. It tells where a statement between them is missing,
//! so that neither rows nor balances can.

use std::collections::HashSet;

use ledger::ImportedPart;
use statements::AccountStatement;

use crate::digest::text_digest;

/// Fewer may be shared by chance.
const MIN_SHARED_PAYEES: usize = 3;

/// The digests of the bank's texts.
#[derive(Default)]
pub(super) struct Payees {
    all: HashSet<u32>,
    /// Those from whom money came.
    payers: HashSet<u32>,
}

impl Payees {
    pub fn of_file(part: &AccountStatement) -> Self {
        let mut payees = Self::default();
        for row in &part.rows {
            payees.add(text_digest(row), row.amount.is_positive());
        }
        payees
    }

    pub fn of_imports<'a>(parts: impl Iterator<Item = &'a ImportedPart>) -> Self {
        let mut payees = Self::default();
        for line in parts.flat_map(|part| &part.lines) {
            payees.add(line.text, line.flow > 0);
        }
        payees
    }

    fn add(&mut self, text: u32, is_payer: bool) {
        self.all.insert(text);
        if is_payer {
            self.payers.insert(text);
        }
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.all.intersection(&other.all).count()
    }

    /// Two accounts of a household pay the same shops, but are seldom paid by the same people too.
    pub fn are_mostly_among(&self, known: &Self) -> bool {
        let shared = self.count_shared(known);
        let shares_payer = !self.payers.is_disjoint(&known.payers);
        shared >= MIN_SHARED_PAYEES && shared * 2 > self.all.len() && shares_payer
    }
}
