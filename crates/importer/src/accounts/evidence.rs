//! Weighing a file's rows and balances against one earlier import.

use statements::AccountStatement;

use super::balances::{BalanceMatch, Balances};
use super::overlap::{Overlap, Payments};
use crate::context::EarlierPart;

pub(super) enum Finding {
    /// The file repeats the import's rows.
    SameRows,
    /// The file goes on from the import's balance, or leads up to it.
    NextBalance,
    OtherAccount,
    Nothing,
}

pub(super) struct Evidence<'a> {
    layout: &'a str,
    payments: Payments,
    balances: Option<Balances>,
    /// The file gives its opening balance. One that follows from a closing balance may be wrong,
    /// since that is often of the day of the download.
    states_opening: bool,
}

impl<'a> Evidence<'a> {
    pub fn of(part: &AccountStatement, layout: &'a str) -> Self {
        Self {
            layout,
            payments: Payments::of(part),
            balances: Balances::of_file(part),
            states_opening: part.opening_balance.is_some(),
        }
    }

    pub fn weigh(&self, earlier: EarlierPart<'_>) -> Finding {
        let mut balances = BalanceMatch::Unknown;
        let mut are_reliable = false;
        if let Some(ours) = &self.balances
            && let Some(theirs) = Balances::of_import(earlier.part)
        {
            balances = ours.compare(&theirs);
            are_reliable = self.states_opening
                && earlier.import.contents.layout == self.layout
                && !ours.starts_from_zero()
                && !theirs.starts_from_zero();
        }
        match (self.payments.overlap_with(earlier.part), balances) {
            // Two children's accounts may get the same payments on the same days.
            (_, BalanceMatch::Differs) if are_reliable => Finding::OtherAccount,
            (Overlap::SameRows, _) => Finding::SameRows,
            (_, BalanceMatch::Continues) => Finding::NextBalance,
            (Overlap::SomeRows, BalanceMatch::Agrees) => Finding::SameRows,
            (Overlap::OtherRows, _) => Finding::OtherAccount,
            (Overlap::TooLittleToTell, BalanceMatch::Differs) => Finding::OtherAccount,
            (Overlap::SomeRows | Overlap::TooLittleToTell, _) => Finding::Nothing,
        }
    }
}
