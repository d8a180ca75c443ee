//! Finds the balance and the amounts by their headers.

use super::assignment::Assignment;
use crate::Role;
use crate::direction::Direction;
use crate::table::grid::Record;
use crate::table::profile::Profile;
use crate::words::sense::*;

pub fn assign(columns: &mut Assignment<'_>, sample: &[Record<'_>]) {
    columns.assign_best(Role::Balance, BalanceRank::of);

    let sides = Sides::find(columns, sample);
    let has_pair = sides.money_out.is_some() && sides.money_in.is_some();
    let amount = columns.best(|column| Some((AmountRank::of(column, has_pair)?, column.nonzero)));
    if sides.are_better_than(amount) {
        sides.assign(columns);
        return;
    }

    let full_money_in = sides.money_in.filter(|column| column.is_full());
    let Some(amount) = amount.or(full_money_in) else {
        assign_principal(columns);
        return;
    };
    let lists_only_spending =
        amount.header.direction() == Some(Direction::Out) && amount.negatives * 2 <= amount.numbers;
    if lists_only_spending {
        columns.assign(Role::MoneyOut, amount);
    } else {
        columns.assign(Role::Amount, amount);
        columns.assign_all(Role::Amount, |other| {
            is_same_in_other_currency(other, amount, sample)
        });
    }
    columns.is_doubtful = has_rival(columns, amount, has_pair, sample);
}

/// A loan's payments need no column of their own, since their parts add up to them.
fn assign_principal(columns: &mut Assignment<'_>) {
    let mut profiles = columns.profiles.iter();
    if profiles.any(|column| column.holds_part_of_payment(INTEREST)) {
        columns.assign_first(Role::Amount, |column| {
            column.holds_part_of_payment(PRINCIPAL) && column.is_full()
        });
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BalanceRank {
    is_not_foreign: bool,
    is_full: bool,
}

impl BalanceRank {
    fn of(column: &Profile) -> Option<Self> {
        // "Balance impact" heads directions.
        let is_named = column.header.any(BALANCE) && !column.header.all(IN | OUT);
        // Some files state it only once a day.
        let is_filled_enough = column.filled * 4 >= column.rows;
        (is_named && is_filled_enough && column.may_be_money()).then_some(Self {
            is_not_foreign: !column.header.any(FOREIGN),
            is_full: column.is_full(),
        })
    }
}

/// How well a column's header says that it holds what the account was charged or paid.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoneyRank {
    is_not_foreign: bool,
    is_billed: bool,
    is_net: bool,
    is_named_as_money: bool,
    is_not_gross: bool,
    names_currency: bool,
}

impl MoneyRank {
    fn of(column: &Profile) -> Option<Self> {
        let header = column.header;
        let is_other_figure = header.any(BALANCE | MEASURE | FEE) && !header.any(NET);
        let is_identifier = header.any(ID | NUMBER | CARD) && !header.any(AMOUNT);
        // "Paid into account" holds amounts, and "Debit account" holds account numbers.
        let is_one_side =
            header.direction().is_some() && (column.money_like > 0 || column.filled == 0);
        let is_account_number = header.any(ACCOUNT) && !header.any(AMOUNT | BILLED) && !is_one_side;
        if !column.may_be_money() || is_other_figure || is_identifier || is_account_number {
            return None;
        }
        Some(Self {
            is_not_foreign: !header.any(FOREIGN),
            is_billed: header.any(BILLED),
            is_net: header.any(NET),
            is_named_as_money: header.any(AMOUNT | IN | OUT),
            is_not_gross: !header.any(GROSS),
            names_currency: column.header_currency.is_some(),
        })
    }
}

/// For one column that holds both money in and money out.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AmountRank {
    is_half_nonzero: bool,
    money: MoneyRank,
}

impl AmountRank {
    /// `has_pair` says that the table also has a column for each of money in and money out.
    fn of(column: &Profile, has_pair: bool) -> Option<Self> {
        let header = column.header;
        let is_named = header.any(AMOUNT | VALUE | TOTAL | BILLED) || header.all(IN | OUT);
        let is_one_side = header.direction().is_some() && (has_pair || !header.any(AMOUNT));
        if !is_named || is_one_side || column.with_digits == 0 {
            return None;
        }
        Some(Self {
            is_half_nonzero: column.nonzero * 2 >= column.rows,
            money: MoneyRank::of(column)?,
        })
    }
}

/// For a column of only money in, or only money out.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SideRank {
    is_not_payments: bool,
    is_used: bool,
    money: MoneyRank,
}

impl SideRank {
    fn of(column: &Profile, direction: Direction) -> Option<Self> {
        if column.header.direction() != Some(direction) {
            return None;
        }
        Some(Self {
            is_not_payments: !column.header.any(REPAYMENT),
            is_used: column.filled > 0,
            money: MoneyRank::of(column)?,
        })
    }
}

struct Sides<'a> {
    money_out: Option<&'a Profile>,
    money_in: Option<&'a Profile>,
}

impl<'a> Sides<'a> {
    fn find(columns: &Assignment<'a>, sample: &[Record<'_>]) -> Self {
        let mut money_out = columns.best(|column| SideRank::of(column, Direction::Out));
        let mut money_in = columns.best(|column| SideRank::of(column, Direction::In));

        // "Payments" are money out beside receipts, but money in beside charges.
        if let (Some(charges), None) = (money_out, money_in) {
            money_in = columns.best(|column| {
                let is_payments = column.header.any(REPAYMENT) && column.index != charges.index;
                if is_payments {
                    MoneyRank::of(column)
                } else {
                    None
                }
            });
        }

        // A column with an unknown name that takes turns with one side is the other side.
        let other_side = |side: &Profile| {
            columns.free().find(|column| {
                column.is_next_to(side)
                    && column.header.is_empty()
                    && column.may_be_money()
                    && column.takes_turns_with(side, sample)
            })
        };
        match (money_out, money_in) {
            (Some(side), None) => money_in = other_side(side),
            (None, Some(side)) => money_out = other_side(side),
            _ => {}
        }
        Self {
            money_out,
            money_in,
        }
    }

    fn are_better_than(&self, amount: Option<&Profile>) -> bool {
        match (self.money_out, self.money_in, amount) {
            (Some(money_out), Some(money_in), Some(amount)) => {
                // They must cover nine in ten of the rows that the single column does.
                (money_out.nonzero + money_in.nonzero) * 10 >= amount.nonzero * 9
            }
            (Some(_), Some(_), None) => true,
            (Some(money_out), None, None) => money_out.is_full(),
            _ => false,
        }
    }

    fn assign(&self, columns: &mut Assignment<'_>) {
        if let Some(column) = self.money_out {
            columns.assign(Role::MoneyOut, column);
        }
        if let Some(column) = self.money_in {
            columns.assign(Role::MoneyIn, column);
        }
    }
}

/// Some files have a column of amounts for each currency.
fn is_same_in_other_currency(other: &Profile, amount: &Profile, sample: &[Record<'_>]) -> bool {
    let both_name_currencies = other.header_currency.is_some() && amount.header_currency.is_some();
    other.header == amount.header
        && both_name_currencies
        && other.header_currency != amount.header_currency
        && other.takes_turns_with(amount, sample)
}

/// Whether another column may be the real amount: one that is named as well and differs, or one
/// that is filled where this one is not.
fn has_rival(
    columns: &Assignment<'_>,
    amount: &Profile,
    has_pair: bool,
    sample: &[Record<'_>],
) -> bool {
    let own_rank = AmountRank::of(amount, has_pair);
    let is_plainly_named = amount.header == AMOUNT;
    let balance_can_check_it = columns.with(Role::Balance).is_some() && amount.is_full();
    let wins_ties = is_plainly_named || balance_can_check_it;
    columns.free().any(|other| {
        let other_rank = AmountRank::of(other, has_pair);
        if other_rank.is_none() {
            return false;
        }
        let is_tied = other_rank == own_rank && !wins_ties;
        let is_known_as_lesser = other.header.any(FOREIGN | GROSS) || amount.header.any(NET);
        (is_tied && sizes_differ(amount, other, sample))
            || (!is_known_as_lesser && other.gaps_filled_in(amount, sample) > 0)
    })
}

fn sizes_differ(left: &Profile, right: &Profile, sample: &[Record<'_>]) -> bool {
    sample.iter().any(|record| {
        let size = |column: &Profile| record.cell(column.index).trim_start_matches('-');
        size(left) != size(right)
    })
}
