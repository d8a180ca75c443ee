//! Gives each column a role, from its header and its values.
//!
//! Each step chooses among the columns that have no role yet. Where several would do, a `Rank`
//! struct compares them: each of its fields counts for more than all those below it.

mod account;
mod assignment;
mod codes;
mod currency;
mod date;
mod named_money;
mod texts;
mod unnamed_money;

use super::grid::Record;
use super::profile::Profile;
use crate::words::sense::AMOUNT;
use assignment::Assignment;

pub fn detect<'a>(profiles: &'a [Profile], sample: &[Record<'_>]) -> Assignment<'a> {
    let mut columns = Assignment::new(profiles);
    date::assign(&mut columns);
    named_money::assign(&mut columns, sample);
    let a_header_names_amounts = profiles.iter().any(|column| column.header.any(AMOUNT));
    if !columns.has_amount() && !a_header_names_amounts {
        unnamed_money::assign(&mut columns, sample);
    }
    currency::assign(&mut columns);
    codes::assign(&mut columns);
    texts::assign(&mut columns);
    account::assign(&mut columns);
    columns
}
