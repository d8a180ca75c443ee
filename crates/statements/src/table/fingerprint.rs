//! The key under which callers remember answers about a table. They store it, so it must not change.

use super::profile::Profile;
use crate::text::fold;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// A hash of the header, or if there is none, of the number of columns and where the dates are.
pub fn fingerprint(names: &[String], profiles: &[Profile]) -> String {
    let last_named = names.iter().rposition(|name| !name.is_empty());
    let parts: Vec<String> = match last_named {
        Some(last) => names[..=last].iter().map(|name| fold(name)).collect(),
        None => profiles
            .iter()
            .map(|column| column.is_dates().to_string())
            .collect(),
    };
    format!("table-{:016x}", fnv1a(&parts.join("|")))
}

fn fnv1a(text: &str) -> u64 {
    let mut hash = FNV_OFFSET_BASIS;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash
}
