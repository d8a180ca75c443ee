//! A table's transactions once its decimal mark and date order are settled, but not yet its signs.

use std::collections::HashMap;

use super::balance::Step;
use super::grid::Record;
use super::layout::Layout;
use super::loan::Loan;
use super::rows::{DatedOpening, FoundRows, TableRow};
use super::titles::Titles;
use crate::date::{self, DateCell, PossibleOrders, WrittenDate};
use crate::direction::Direction;
use crate::number::{Mark, Number};
use crate::{DateOrder, Decimal, Options, ReadError, Role};

pub struct Transactions<'a> {
    pub layout: &'a Layout<'a>,
    /// At least one.
    pub rows: &'a [TableRow<'a>],
    /// For each section.
    pub titles: &'a [Titles],
    pub mark: Mark,
    pub order: DateOrder,
    /// The running balance beside each row.
    pub balances: Vec<Option<Decimal>>,
    /// The first opening balance that the table states.
    pub first_opening: Option<Decimal>,
    /// Every stated opening balance, by the index of the row that follows it.
    pub openings: HashMap<usize, Decimal>,
    pub dated_openings: &'a [DatedOpening<'a>],
    /// Present when the rows are a loan's payments, which the table breaks down.
    pub loan: Option<Loan>,
}

impl<'a> Transactions<'a> {
    pub fn new(
        found: &'a FoundRows<'a>,
        titles: &'a [Titles],
        layout: &'a Layout<'a>,
        mark: Mark,
        order: DateOrder,
    ) -> Self {
        let balance = |number| balance_value(number, layout, mark);
        let balances = found
            .rows
            .iter()
            .map(|row| layout.number(row.record, Role::Balance).map(balance));
        let openings = found
            .openings
            .iter()
            .map(|opening| (opening.next_row, balance(opening.balance)));
        let mut transactions = Self {
            layout,
            rows: &found.rows,
            titles,
            mark,
            order,
            balances: balances.collect(),
            first_opening: found.openings.first().map(|first| balance(first.balance)),
            openings: openings.collect(),
            dated_openings: &found.dated_openings,
            loan: None,
        };
        transactions.loan = Loan::of(&transactions);
        transactions
    }

    /// The value of a balance that is written anywhere in the table.
    pub fn balance(&self, number: Number) -> Decimal {
        balance_value(number, self.layout, self.mark)
    }

    /// The rows at `indexes` with their `amounts`, for checking against the running balance.
    pub fn steps(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        amounts: &[Decimal],
    ) -> Vec<Step> {
        let step = |index: usize| Step {
            day: self.rows[index].date.written.read(self.order),
            amount: amounts[index],
            balance: self.balances[index],
        };
        indexes.into_iter().map(step).collect()
    }

    /// The values of a column whose amounts all go one way, such as money out or fees. The sign that
    /// most cells have means nothing, so it becomes positive. The other marks a reversal.
    pub fn sizes(&self, cell: impl Fn(Record<'a>) -> &'a str) -> Vec<Decimal> {
        let value = |row: &TableRow<'a>| match Number::parse(cell(row.record)) {
            Some(number) => number.value(self.mark),
            None => Decimal::ZERO,
        };
        let values: Vec<Decimal> = self.rows.iter().map(value).collect();
        let signs = SignCount::of(&values);
        if signs.negatives > signs.positives {
            negated(values)
        } else {
            values
        }
    }
}

fn balance_value(number: Number, layout: &Layout<'_>, mark: Mark) -> Decimal {
    let value = layout.in_units(Role::Balance, number.value(mark));
    let is_marked_overdrawn = number.direction == Some(Direction::Out);
    value.negated_if(is_marked_overdrawn && value.is_positive())
}

pub fn decimal_mark(
    found: &FoundRows<'_>,
    titles: &[Titles],
    layout: &Layout<'_>,
    options: &Options,
) -> Result<Mark, ReadError> {
    let named_currency = found.rows[0]
        .currency
        .or(layout.header_currency())
        .or(titles[0].currency);
    found
        .marks
        .decimal_mark(named_currency, options.chosen_currency())
}

pub fn possible_orders<'a>(
    found: &FoundRows<'a>,
) -> Result<PossibleOrders<impl Iterator<Item = DateCell<'a>> + Clone>, ReadError> {
    PossibleOrders::of(found.rows.iter().map(|row| row.date))
}

/// The dates in the other columns, the titles and the balance rows, which also show the order.
pub fn other_dates<'a>(
    found: &'a FoundRows<'a>,
    titles: &'a [Titles],
    layout: &'a Layout<'a>,
) -> impl Iterator<Item = WrittenDate> {
    let other_columns = layout
        .profiles
        .iter()
        .filter(|column| column.is_dates() && layout.roles[column.index] != Role::Date);
    let in_columns = other_columns.flat_map(|column| {
        let cells = found.rows.iter().map(|row| row.record.cell(column.index));
        cells.filter_map(date::parse)
    });
    let in_titles = titles.iter().flat_map(|titles| &titles.dates);
    in_columns.chain(in_titles.chain(&found.balance_dates).copied())
}

#[derive(Clone, Copy)]
pub struct SignCount {
    pub positives: usize,
    pub negatives: usize,
}

impl SignCount {
    pub fn of(values: &[Decimal]) -> Self {
        Self {
            positives: values.iter().filter(|value| value.is_positive()).count(),
            negatives: values.iter().filter(|value| value.is_negative()).count(),
        }
    }
}

pub fn negated(values: Vec<Decimal>) -> Vec<Decimal> {
    values.into_iter().map(|value| -value).collect()
}
