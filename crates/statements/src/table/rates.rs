//! The exchange rates that a table states: a column of rates, and two of currencies.

use super::profile::Profile;
use super::transactions::Transactions;
use crate::StatedRate;
use crate::currency::Currency;
use crate::number::Number;
use crate::words::sense::{FEE, OTHER, RATE, SOURCE, TARGET};

/// Those of the transactions at `indexes`. One of the first currency buys the rate's worth of the second.
pub fn stated(transactions: &Transactions<'_>, indexes: &[usize]) -> Vec<StatedRate> {
    let columns = transactions.layout.profiles;
    let is_side_of_exchange = |column: &&Profile| {
        let header = column.header;
        header.any(SOURCE | TARGET | OTHER) && !header.any(FEE) && column.currencies > 0
    };
    let sides: Vec<&Profile> = columns.iter().filter(is_side_of_exchange).collect();
    let rate_column = columns.iter().find(|column| column.header.any(RATE));
    let (Some(rate_column), [from, to]) = (rate_column, &sides[..]) else {
        return Vec::new();
    };

    let rate_of = |&index: &usize| {
        let row = &transactions.rows[index];
        let base = Currency::named(row.record.cell(from.index))?;
        let quote = Currency::named(row.record.cell(to.index))?;
        let value = Number::parse(row.record.cell(rate_column.index))?.value(transactions.mark);
        (base != quote && value.is_positive()).then(|| StatedRate {
            date: row.date.read(transactions.order),
            base: base.into(),
            quote: quote.into(),
            value,
        })
    };
    indexes.iter().filter_map(rate_of).collect()
}
