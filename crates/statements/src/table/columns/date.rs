//! Finds the column of dates.

use super::assignment::Assignment;
use crate::Role;
use crate::words::sense::{ACCOUNT, AMOUNT, DATE, DUE, ID, NUMBER, POSTED, VALUE};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DateRank {
    is_not_due_date: bool,
    is_well_filled: bool,
    is_not_value_date: bool,
    is_named_as_date: bool,
    /// Balances and the bank's other formats follow the booking date.
    is_booking_date: bool,
    is_not_bare_numbers: bool,
}

pub fn assign(columns: &mut Assignment<'_>) {
    let date_counts = columns.profiles.iter().map(|column| column.dates);
    let most_dates = date_counts.max().unwrap_or(0);
    columns.assign_best(Role::Date, |column| {
        let header = column.header;
        let is_bare_numbers = column.mostly(column.numbers);
        // An id such as 20260201 can be read as a date.
        let is_other_numbers =
            is_bare_numbers && !header.any(DATE) && header.any(ID | NUMBER | ACCOUNT | AMOUNT);
        if !column.is_dates() || is_other_numbers {
            return None;
        }
        Some(DateRank {
            is_not_due_date: !header.any(DUE),
            is_well_filled: column.dates * 2 > most_dates,
            is_not_value_date: !header.any(VALUE),
            is_named_as_date: header.any(DATE),
            is_booking_date: header.any(POSTED),
            is_not_bare_numbers: !is_bare_numbers,
        })
    });
}
