//! The order in which the roles are given out.

use super::assignment::Assignment;
use super::{account, codes, currency, date, named_money, texts, unnamed_money};
use crate::table::grid::Record;
use crate::table::profile::Profile;
use crate::words::sense::AMOUNT;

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
