//! The numbers by which a line of a statement is known again.
//!
//! They are stored, so every version must compute the same ones. `tests/it/stored.rs` pins them.

use std::collections::{HashMap, HashSet};

use ledger::text::fold_char;
use ledger::{AccountId, ImportedLine, Transaction};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// The low bits of an import key are a digest, and the rest the day, so the index grows in order.
const KEY_DIGEST_BITS: u32 = 45;

/// The value's fields in order, without their names.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(128)).expect("it is plain data")
}

fn digest(value: &impl Serialize) -> u64 {
    let hash = Sha256::digest(encode(value));
    u64::from_be_bytes(*hash.first_chunk().expect("a SHA-256 has 32 bytes"))
}

/// Ignores letter case and spacing, which differ when a file is saved again.
pub(crate) fn text_digest(row: &statements::Row) -> u32 {
    let text = if row.payee.is_empty() {
        &row.note
    } else {
        &row.payee
    };
    let letters: String = text
        .chars()
        .filter(|c| c.is_alphanumeric())
        .map(fold_char)
        .collect();
    digest(&letters) as u32
}

pub(crate) fn bank_id_digest(bank_id: &str) -> u32 {
    digest(&bank_id) as u32
}

/// Hands out import keys. Two previews of one file get the same keys, so only one can land.
pub(crate) struct ImportKeys {
    account: AccountId,
    taken: HashSet<i64>,
    /// Equal lines have one digest. This is how many keys have been tried for each.
    tries: HashMap<u64, u64>,
}

impl ImportKeys {
    pub fn new(account: AccountId, stored: &[Transaction]) -> Self {
        Self {
            account,
            taken: stored.iter().filter_map(|row| row.import_key).collect(),
            tries: HashMap::new(),
        }
    }

    /// The first key of this line's that no row has.
    pub fn take(&mut self, line: &ImportedLine) -> i64 {
        let digest = digest(&(self.account, line.day, line.flow, line.text, line.bank_id));
        let tries = self.tries.entry(digest).or_default();
        let high_bits = i64::from(line.day) << KEY_DIGEST_BITS;
        loop {
            let low_bits = digest.wrapping_add(*tries) % (1 << KEY_DIGEST_BITS);
            *tries += 1;
            let key = high_bits | low_bits as i64;
            if self.taken.insert(key) {
                return key;
            }
        }
    }
}
