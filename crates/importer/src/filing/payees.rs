//! Payees that the bank cut short.

use std::collections::{BTreeSet, HashSet};

use ledger::whole_name;

/// Gives a payee that is among the `cut` ones the name that one of `payees` has in full.
pub(crate) fn complete_payee(payee: &mut String, cut: &HashSet<String>, payees: &BTreeSet<String>) {
    while cut.contains(payee)
        && let Some(whole) = whole_name(payee, payees)
    {
        whole.clone_into(payee);
    }
}
