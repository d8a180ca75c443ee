//! Reads the amount columns, and chooses how their signs are to be settled.

use super::clues::Clues;
use super::{orientation, unsigned};
use crate::direction::Direction;
use crate::table::rows::TableRow;
use crate::table::transactions::{SignCount, Transactions, negated};
use crate::{Decimal, Question, Role};

/// Each row's amount, with money in positive.
pub fn amounts(clues: &Clues<'_>) -> Result<Vec<Decimal>, Question> {
    if let Some(loan) = &clues.transactions.loan {
        Ok(loan.payments())
    } else if clues.transactions.layout.has(Role::Amount) {
        from_one_column(clues)
    } else {
        from_in_and_out_columns(clues)
    }
}

fn from_in_and_out_columns(clues: &Clues<'_>) -> Result<Vec<Decimal>, Question> {
    let layout = clues.transactions.layout;
    let sizes = |role| {
        let sizes = clues.transactions.sizes(|record| layout.cell(record, role));
        sizes
            .into_iter()
            .map(move |size| layout.in_units(role, size))
    };
    let values = sizes(Role::MoneyIn)
        .zip(sizes(Role::MoneyOut))
        .map(|(money_in, money_out)| money_in - money_out)
        .collect();
    let header_says_which = [Role::MoneyOut, Role::MoneyIn]
        .into_iter()
        .any(|role| layout.header(role).direction().is_some());
    let user_said_which = clues.options.columns.is_some();
    if header_says_which || user_said_which {
        Ok(values)
    } else {
        orientation::orient(clues, values)
    }
}

fn from_one_column(clues: &Clues<'_>) -> Result<Vec<Decimal>, Question> {
    let mut column = AmountColumn::read(clues.transactions);
    let signs = SignCount::of(&column.values);
    let has_directions = column.directions.iter().any(Option::is_some);
    if !has_directions && column.has_plus.contains(&true) {
        if signs.negatives == 0 {
            column.take_plus_as_money_in();
        } else if !clues.looks_like_card() && clues.options.positive_is.is_none() {
            // A bank that writes both signs means them.
            return Ok(column.values);
        }
    }

    let marked = MarkedRows::count(&column);
    let AmountColumn {
        values, directions, ..
    } = column;
    let rows_say_direction = marked.positive_in + marked.positive_out > 0
        || clues.transactions.layout.has(Role::Direction);
    if signs.negatives == 0
        && (rows_say_direction || unsigned::balance_goes_both_ways(clues, &values))
    {
        unsigned::sign_each(clues, &values, &directions)
    } else if marked.show_positive_is_income() {
        Ok(values)
    } else if marked.show_positive_is_spending(signs) {
        Ok(negated(values))
    } else if marked.show_negative_is_reversal(signs) {
        let signed = |(value, direction): (Decimal, Option<Direction>)| {
            value.negated_if(direction == Some(Direction::Out))
        };
        Ok(values.into_iter().zip(directions).map(signed).collect())
    } else {
        orientation::orient(clues, values)
    }
}

/// The amounts as written. Each list has an item for each row.
#[derive(Default)]
struct AmountColumn {
    values: Vec<Decimal>,
    /// From a word in the amount's cell, or from the direction column.
    directions: Vec<Option<Direction>>,
    has_plus: Vec<bool>,
}

impl AmountColumn {
    fn read<'a>(transactions: &Transactions<'a>) -> Self {
        let layout = transactions.layout;
        let code = |row: &TableRow<'a>| layout.cell(row.record, Role::Direction);
        // Beside W for withdrawal, D is for deposit and not for debit.
        let d_is_deposit = transactions
            .rows
            .iter()
            .any(|row| code(row).eq_ignore_ascii_case("w"));
        let coded_direction = |row: &TableRow<'a>| {
            if d_is_deposit && code(row).eq_ignore_ascii_case("d") {
                return Some(Direction::In);
            }
            let initials = &layout.profile(Role::Direction)?.header_initials;
            initials
                .direction(code(row))
                .or(row.direction_code.direction())
        };

        let mut column = Self::default();
        for row in transactions.rows {
            let number = layout.number(row.record, Role::Amount);
            let value = number.map_or(Decimal::ZERO, |number| number.value(transactions.mark));
            let direction = number.and_then(|number| number.direction);
            column.values.push(layout.in_units(Role::Amount, value));
            column.directions.push(direction.or(coded_direction(row)));
            column
                .has_plus
                .push(number.is_some_and(|number| number.has_plus));
        }
        column
    }

    fn take_plus_as_money_in(&mut self) {
        for (direction, &has_plus) in self.directions.iter_mut().zip(&self.has_plus) {
            if has_plus {
                *direction = Some(Direction::In);
            }
        }
    }
}

/// How many rows have each sign and are marked with each direction. Zero counts as positive.
#[derive(Default)]
struct MarkedRows {
    positive_in: usize,
    positive_out: usize,
    negative_in: usize,
    negative_out: usize,
}

impl MarkedRows {
    fn count(column: &AmountColumn) -> Self {
        let mut marked = Self::default();
        for (value, direction) in column.values.iter().zip(&column.directions) {
            match direction {
                Some(Direction::In) if value.is_negative() => marked.negative_in += 1,
                Some(Direction::In) => marked.positive_in += 1,
                Some(Direction::Out) if value.is_negative() => marked.negative_out += 1,
                Some(Direction::Out) => marked.positive_out += 1,
                None => {}
            }
        }
        marked
    }

    fn show_positive_is_income(&self) -> bool {
        let out_is_mostly_negative = self.negative_out > self.positive_out;
        let none_contradict = self.positive_out + self.negative_in == 0;
        out_is_mostly_negative || (self.positive_in > 0 && none_contradict)
    }

    fn show_positive_is_spending(&self, signs: SignCount) -> bool {
        let in_is_mostly_negative = self.negative_in > self.positive_in;
        let out_is_mostly_positive = self.positive_out > self.negative_out;
        let positives_are_out = self.positive_in == 0 && self.positive_out * 2 > signs.positives;
        in_is_mostly_negative || (out_is_mostly_positive && positives_are_out)
    }

    /// Money in and money out are both positive, so the few negative amounts undo earlier ones.
    fn show_negative_is_reversal(&self, signs: SignCount) -> bool {
        let both_are_positive = self.positive_in > 0 && self.positive_out > 0;
        both_are_positive && signs.negatives * 2 < signs.positives
    }
}
