//! Amounts without signs, where each row needs a direction of its own.

use super::clues::Clues;
use crate::direction::Direction;
use crate::table::apps::destinations::DestinationColumns;
use crate::table::balance;
use crate::table::codes::is_nothing;
use crate::text::quote;
use crate::{Decimal, Need, PositiveIs, Question, Role};

/// Whether the running balance shows that these positive amounts are both money in and money out.
pub fn balance_goes_both_ways(clues: &Clues<'_>, sizes: &[Decimal]) -> bool {
    let moves = balance_moves(clues, sizes);
    let explains_half = moves.iter().flatten().count() * 2 >= moves.len();
    explains_half && moves.contains(&Some(Direction::In)) && moves.contains(&Some(Direction::Out))
}

/// Signs each row by its mark, else by the balance, else by its wording, else as the user said.
pub fn sign_each(
    clues: &Clues<'_>,
    sizes: &[Decimal],
    marked: &[Option<Direction>],
) -> Result<Vec<Decimal>, Question> {
    let transactions = clues.transactions;
    let if_unmarked = direction_of_unmarked(marked);
    let mut by_balance = balance_moves(clues, sizes);
    // A card's balance is what is owed, so it rises with spending.
    if clues.looks_like_card() {
        for direction in by_balance.iter_mut().flatten() {
            *direction = direction.opposite();
        }
    }

    let destination = DestinationColumns::find(transactions.layout);
    let mut amounts = Vec::with_capacity(sizes.len());
    for (index, row) in transactions.rows.iter().enumerate() {
        let code = transactions.layout.cell(row.record, Role::Direction);
        let mut direction = marked[index];
        if direction.is_none() && is_nothing(code) {
            direction = if_unmarked;
        }
        let has_destination =
            destination.is_some_and(|columns| !columns.account(row.record).is_empty());
        direction = direction
            .or(by_balance[index])
            .or(has_destination.then_some(Direction::Out));
        if direction.is_none() && code.is_empty() {
            direction = clues.wording(row).direction();
        }
        let direction = match direction {
            Some(direction) => direction,
            None if sizes[index].is_zero() => Direction::In,
            None if transactions.layout.has(Role::Direction) => {
                return Err(direction_question(code, row.record.line));
            }
            None => match clues.options.positive_is {
                Some(PositiveIs::Spending) => Direction::Out,
                Some(PositiveIs::Income) => Direction::In,
                None => return Err(clues.sign_question([index], sizes)),
            },
        };
        amounts.push(direction.signed(sizes[index]));
    }
    Ok(amounts)
}

fn balance_moves(clues: &Clues<'_>, sizes: &[Decimal]) -> Vec<Option<Direction>> {
    balance::directions(&clues.steps(sizes), clues.transactions.first_opening)
}

/// Where only one direction is ever marked, as with "CR", a blank means the other.
fn direction_of_unmarked(marked: &[Option<Direction>]) -> Option<Direction> {
    let mut directions = marked.iter().flatten();
    let first = directions.next()?;
    directions
        .all(|other| other == first)
        .then_some(first.opposite())
}

fn direction_question(code: &str, line: u32) -> Question {
    Question {
        need: Need::Columns,
        message: format!(
            "Which column says whether money came in or went out? The amounts have no signs, and \
             {} on line {line} does not say.",
            quote(code)
        ),
    }
}
