//! Exports that give each transaction a source and a destination, and say what type of account
//! each is. Either or both may be the user's.

use super::register::{Line, Register, STARTING_BALANCE, transfer_payee};
use crate::ReadError;
use crate::direction::Direction;
use crate::number::is_nonzero;
use crate::table::grid::{Grid, Record};
use crate::text::{append, fold};
use crate::words::HEADERS;
use crate::words::sense::*;

/// Rewrites such an export as a register. Other tables stay as they are.
pub fn flatten(grid: Grid) -> Result<Grid, ReadError> {
    let Some(header) = grid.records().next() else {
        return Ok(grid);
    };
    let Some(columns) = SidedColumns::find(header) else {
        return Ok(grid);
    };
    let records = || grid.records().skip(1);
    if !records().all(|record| columns.has_own_side(record)) {
        return Ok(grid);
    }
    let mut register = Register::new(grid.name.clone(), header.line, header.cell(columns.date))?;
    for record in records() {
        columns.write(record, Direction::Out, &mut register)?;
        columns.write(record, Direction::In, &mut register)?;
    }
    Ok(register.into_grid())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AccountType {
    Own,
    /// Where a starting balance comes from.
    InitialBalance,
    /// Where a correction to a balance comes from.
    Adjustment,
    /// A shop, an employer or a person.
    Outside,
}

impl AccountType {
    fn of(cell: &str) -> Self {
        match fold(cell).as_str() {
            "asset" | "asset account" | "default account" | "liability" | "loan" | "debt"
            | "mortgage" => Self::Own,
            "initial balance account" => Self::InitialBalance,
            "reconciliation account" | "liability credit account" => Self::Adjustment,
            _ => Self::Outside,
        }
    }
}

#[derive(Clone, Copy)]
struct Side {
    name: usize,
    account_type: usize,
}

impl Side {
    fn account_type(self, record: Record<'_>) -> AccountType {
        AccountType::of(record.cell(self.account_type))
    }
}

struct SidedColumns {
    source: Side,
    destination: Side,
    date: usize,
    amount: usize,
    currency: Option<usize>,
    foreign_amount: Option<usize>,
    foreign_currency: Option<usize>,
    category: Option<usize>,
    description: Option<usize>,
    note: Option<usize>,
    tags: Option<usize>,
}

impl SidedColumns {
    fn find(header: Record<'_>) -> Option<Self> {
        let senses: Vec<Sense> = header.cells().map(|name| HEADERS.sense(name)).collect();
        let column = |wanted: Sense, unwanted: Sense| {
            let mut senses = senses.iter();
            senses.position(|sense| sense.all(wanted) && !sense.any(unwanted))
        };
        let side = |side: Sense| {
            Some(Side {
                name: column(side | PAYEE, TYPE)?,
                account_type: column(side | TYPE, Sense::NONE)?,
            })
        };
        // A transaction's own description follows the title of its group.
        let description = senses.iter().rposition(|&sense| sense == TEXT);
        Some(Self {
            source: side(SOURCE)?,
            destination: side(TARGET)?,
            date: column(DATE, VALUE | DUE)?,
            amount: column(AMOUNT, FOREIGN)?,
            currency: column(CURRENCY, FOREIGN),
            foreign_amount: column(AMOUNT | FOREIGN, Sense::NONE),
            foreign_currency: column(CURRENCY | FOREIGN, Sense::NONE),
            category: column(CATEGORY, ID),
            description,
            note: column(NOTE, Sense::NONE),
            tags: header.cells().position(|name| fold(name) == "tags"),
        })
    }

    fn has_own_side(&self, record: Record<'_>) -> bool {
        [self.source, self.destination]
            .iter()
            .any(|side| side.account_type(record) == AccountType::Own)
    }

    /// Adds the row of the account that the money left or reached, if that is the user's.
    fn write(
        &self,
        record: Record<'_>,
        direction: Direction,
        register: &mut Register,
    ) -> Result<(), ReadError> {
        let (own, other) = match direction {
            Direction::Out => (self.source, self.destination),
            Direction::In => (self.destination, self.source),
        };
        if own.account_type(record) != AccountType::Own {
            return Ok(());
        }
        let cell = |column: Option<usize>| column.map_or("", |column| record.cell(column));
        let other_name = record.cell(other.name);
        let other_type = other.account_type(record);
        let payee = match other_type {
            AccountType::Own | AccountType::Adjustment => transfer_payee(other_name),
            AccountType::InitialBalance => STARTING_BALANCE.to_owned(),
            AccountType::Outside => other_name.to_owned(),
        };
        let mut note = cell(self.description).to_owned();
        append(&mut note, cell(self.note));

        // Between the user's accounts, the foreign amount is what arrived.
        let arrives_converted = direction == Direction::In
            && other_type == AccountType::Own
            && is_nonzero(cell(self.foreign_amount));
        let (amount, currency) = if arrives_converted {
            (self.foreign_amount, self.foreign_currency)
        } else {
            (Some(self.amount), self.currency)
        };
        register.push(Line {
            number: record.line,
            account: record.cell(own.name),
            date: record.cell(self.date),
            payee: &payee,
            category: cell(self.category),
            filed_as: "",
            note: &note,
            tags: cell(self.tags),
            currency: cell(currency),
            direction,
            amount: cell(amount),
        })
    }
}
