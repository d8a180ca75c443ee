//! The likeliest sign of each entry, before the statement's figures are asked.

use super::amount::Sign;
use super::columns::Role;
use super::entries::{Entry, Standing};
use crate::direction::Direction;
use crate::words::WORDING;
use crate::words::sense::*;
use crate::{Decimal, PositiveIs};

/// An entry, read one way.
#[derive(Clone, Copy, Debug)]
pub struct Signed<'a> {
    pub entry: &'a Entry,
    /// Money in is positive.
    pub amount: Decimal,
    pub basis: Basis,
}

/// Why an amount has its sign, from the weakest reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The statement prints no signs.
    Guess,
    /// What a minus or a column usually means.
    Custom,
    Heading,
    /// By the column's name, a word such as `CR`, or the user.
    Stated,
}

impl Signed<'_> {
    /// With the other sign, unless the statement states this one.
    pub fn flipped(mut self) -> Self {
        self.amount = self.amount.negated_if(self.basis != Basis::Stated);
        if self.basis == Basis::Heading {
            // The heading no longer speaks for it.
            self.basis = Basis::Custom;
        }
        self
    }
}

pub fn likeliest(entries: &[Entry], is_card: bool, told: Option<PositiveIs>) -> Vec<Signed<'_>> {
    let custom = Custom::of(entries, is_card, told);
    let mut signed = Vec::new();
    for list in entries.chunk_by(|a, b| a.list == b.list) {
        let heading = heading_direction(list, is_card);
        let minus_reverses = [Direction::In, Direction::Out].map(|side| minus_reverses(list, side));
        for entry in list {
            let (direction, basis) = match (entry.role, entry.amount.sign) {
                (Role::Named(side) | Role::Unnamed(side), sign) => {
                    let is_reversal = sign == Sign::Minus && minus_reverses[side as usize];
                    let is_named = entry.role == Role::Named(side);
                    let direction = if is_reversal { side.opposite() } else { side };
                    (
                        direction,
                        if is_named {
                            Basis::Stated
                        } else {
                            Basis::Custom
                        },
                    )
                }
                (_, Sign::Word(direction)) => (direction, Basis::Stated),
                (_, sign) => match heading {
                    Some(side) if sign == Sign::Minus => (side.opposite(), Basis::Heading),
                    Some(side) => (side, Basis::Heading),
                    None => custom.direction(entry),
                },
            };
            let amount = direction.signed(entry.amount.size);
            signed.push(Signed {
                entry,
                amount,
                basis,
            });
        }
    }
    signed
}

/// In a column of money out, a minus marks a reversal, unless most amounts there have one.
fn minus_reverses(list: &[Entry], side: Direction) -> bool {
    let is_in_column =
        |entry: &&Entry| [Role::Named(side), Role::Unnamed(side)].contains(&entry.role);
    side == Direction::In || !is_mostly_minus(list.iter().filter(is_in_column))
}

fn is_mostly_minus<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> bool {
    let with_minus = entries
        .clone()
        .filter(|entry| entry.amount.sign == Sign::Minus);
    with_minus.count() * 2 >= entries.count()
}

/// What a list's heading makes of its amounts, unless they have signs of their own.
fn heading_direction(list: &[Entry], is_card: bool) -> Option<Direction> {
    let has_marks = list
        .iter()
        .any(|entry| matches!(entry.amount.sign, Sign::Word(_) | Sign::Plus));
    let mut heading = list[0].heading;
    if heading.any(REPAYMENT) && !heading.any(IN | OUT) {
        heading |= if is_card { IN } else { OUT };
    }
    heading
        .direction()
        .filter(|_| !has_marks && !is_mostly_minus(list.iter()))
}

/// What signs mean in a statement's one column of amounts.
struct Custom {
    unsigned: Direction,
    has_minus: bool,
    basis: Basis,
}

impl Custom {
    fn of(entries: &[Entry], is_card: bool, told: Option<PositiveIs>) -> Self {
        let is_row =
            |entry: &&Entry| entry.role == Role::Amount && entry.standing != Standing::Aside;
        let rows = entries.iter().filter(is_row);
        let has = |sign| rows.clone().any(|entry| entry.amount.sign == sign);
        let has_minus = has(Sign::Minus);
        let repayment = rows.clone().find(|entry| is_repayment(entry));

        let (unsigned, basis) = if has(Sign::Word(Direction::In)) && !has_minus {
            (Direction::Out, Basis::Stated)
        } else if has(Sign::Word(Direction::Out)) && !has_minus {
            (Direction::In, Basis::Stated)
        } else if let Some(told) = told {
            let is_income = told == PositiveIs::Income;
            (
                if is_income {
                    Direction::In
                } else {
                    Direction::Out
                },
                Basis::Stated,
            )
        } else if has_minus {
            let minus_is_credit = match repayment {
                Some(repayment) => repayment.amount.sign == Sign::Minus,
                None => !is_mostly_minus(rows.clone()),
            };
            let is_purchase = (is_card && minus_is_credit) || heads_minus_as_credit(entries);
            (
                if is_purchase {
                    Direction::Out
                } else {
                    Direction::In
                },
                Basis::Custom,
            )
        } else if has(Sign::Plus) || is_card {
            (Direction::Out, Basis::Custom)
        } else {
            (Direction::Out, Basis::Guess)
        };
        Self {
            unsigned,
            has_minus,
            basis,
        }
    }

    fn direction(&self, entry: &Entry) -> (Direction, Basis) {
        let direction = match entry.amount.sign {
            Sign::Minus => self.unsigned.opposite(),
            Sign::Plus if !self.has_minus => Direction::In,
            _ if self.basis == Basis::Guess => worded_direction(entry).unwrap_or(self.unsigned),
            _ => self.unsigned,
        };
        (direction, self.basis)
    }
}

/// Whether charges are listed with no sign, and all payments and credits with a minus, as on a card.
fn heads_minus_as_credit(entries: &[Entry]) -> bool {
    let is_row = |entry: &&Entry| entry.standing == Standing::Dated;
    let rows = entries.iter().filter(is_row);
    let charges = rows
        .clone()
        .filter(|entry| entry.heading.direction() == Some(Direction::Out));
    let mut credits = rows
        .filter(|entry| entry.heading.any(IN | REPAYMENT) && !entry.heading.any(OUT))
        .peekable();
    credits.peek().is_some()
        && credits.all(|entry| entry.amount.sign == Sign::Minus)
        && !is_mostly_minus(charges)
}

fn is_repayment(entry: &Entry) -> bool {
    WORDING.sense(&entry.description.payee).any(REPAYMENT)
}

pub fn worded_direction(entry: &Entry) -> Option<Direction> {
    WORDING.sense(&entry.description.payee).direction()
}

/// Balances agree just as well with every sign turned round. This spots a card that was not known
/// for one: most of its rows would be money in, though nothing in their words says so.
pub fn may_be_backwards(rows: &[Signed<'_>]) -> bool {
    let money_in = rows.iter().filter(|row| row.amount.is_positive());
    let worded = |side| {
        money_in
            .clone()
            .filter(|row| worded_direction(row.entry) == Some(side))
            .count()
    };
    let is_mostly_in = money_in.clone().count() * 3 > rows.len() * 2;
    are_only_customary(rows) && is_mostly_in && worded(Direction::In) <= worded(Direction::Out)
}

/// Whether no heading, column or word says which way any row goes.
pub fn are_only_customary(rows: &[Signed<'_>]) -> bool {
    rows.iter().all(|row| row.basis < Basis::Heading)
}
