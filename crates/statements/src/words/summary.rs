//! Recognises the labels of rows that state a balance or a total.

use super::sense::{BALANCE, BILL, CLOSING, NEW, OPENING, TOTAL, TURNOVER};
use super::vocabulary::LABELS;

/// What a row that is not a transaction states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Opening,
    Closing,
    /// Any other balance or total.
    Other,
    /// Also the name of a shop, as "Total" and "New Balance" are.
    Doubtful,
}

impl Summary {
    pub fn of(label: &str) -> Option<Self> {
        let sense = LABELS.sense_if_all_known(label)?;
        if sense.all(BALANCE | OPENING) || sense.all(BILL | OPENING) {
            Some(Self::Opening)
        } else if sense.all(BALANCE | CLOSING) {
            Some(Self::Closing)
        } else if sense.all(BALANCE | NEW) || sense == TOTAL {
            Some(Self::Doubtful)
        } else if sense.any(BALANCE | TOTAL | TURNOVER) {
            Some(Self::Other)
        } else {
            None
        }
    }

    /// What `label` states, unless it could be a shop's name.
    pub fn certain(label: &str) -> Option<Self> {
        Self::of(label).filter(|&summary| summary != Self::Doubtful)
    }
}
