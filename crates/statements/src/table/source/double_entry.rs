//! Double-entry exports. Each transaction has a row for every account that it touches, and
//! categories are accounts too, such as "Expenses:Groceries".

use super::register::{Line, Register, SPLIT_CATEGORY, STARTING_BALANCE, transfer_payee};
use crate::direction::Direction;
use crate::number::Number;
use crate::table::grid::{Grid, Record};
use crate::text::fold;
use crate::words::HEADERS;
use crate::words::sense::*;
use crate::{Decimal, ReadError};

/// Rewrites such an export as a register. Other tables stay as they are, and so does one with a
/// transaction that does not balance, as between currencies.
pub fn flatten(grid: Grid) -> Result<Grid, ReadError> {
    let Some(header) = grid.records().next() else {
        return Ok(grid);
    };
    let Some(columns) = JournalColumns::find(header) else {
        return Ok(grid);
    };
    let postings = grid.records().skip(1).map(|record| columns.posting(record));
    let Some(postings) = postings.collect::<Option<Vec<Posting<'_>>>>() else {
        return Ok(grid);
    };
    let entries = postings.chunk_by(|posting, next| columns.continues(posting.record, next.record));
    if !entries.clone().all(is_balanced_and_own) {
        return Ok(grid);
    }
    let mut register = Register::new(grid.name.clone(), header.line, header.cell(columns.date))?;
    for entry in entries {
        columns.write(entry, &mut register)?;
    }
    Ok(register.into_grid())
}

/// What the first part of an account's name makes of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Own,
    Income,
    Expenses,
    /// Where starting balances come from.
    Equity,
}

impl Root {
    fn of(name: &str) -> Option<Self> {
        match fold(name).split(' ').next()? {
            "assets" | "liabilities" | "imbalance" | "orphan" | "aktiva" | "fremdkapital" => {
                Some(Self::Own)
            }
            "income" | "revenue" | "revenues" | "ertrage" => Some(Self::Income),
            "expenses" | "aufwendungen" => Some(Self::Expenses),
            "equity" | "eigenkapital" | "anfangsbestand" => Some(Self::Equity),
            _ => None,
        }
    }
}

/// One row of a transaction.
struct Posting<'a> {
    record: Record<'a>,
    account: &'a str,
    root: Root,
    amount: Decimal,
}

fn is_balanced_and_own(entry: &[Posting<'_>]) -> bool {
    let sum: Decimal = entry.iter().map(|posting| posting.amount).sum();
    sum.is_zero() && entry.iter().any(|posting| posting.root == Root::Own)
}

struct JournalColumns {
    date: usize,
    id: usize,
    description: usize,
    account: usize,
    amount: usize,
    currency: Option<usize>,
    notes: Vec<usize>,
}

impl JournalColumns {
    fn find(header: Record<'_>) -> Option<Self> {
        let senses: Vec<Sense> = header.cells().map(|name| HEADERS.sense(name)).collect();
        let column = |wanted: Sense| senses.iter().position(|sense| sense.all(wanted));
        let is_note = |&column: &usize| senses[column] == NOTE;
        Some(Self {
            date: column(DATE)?,
            id: column(ID)?,
            description: column(TEXT)?,
            account: column(ACCOUNT)?,
            amount: column(AMOUNT)?,
            currency: column(CURRENCY),
            notes: (0..senses.len()).filter(is_note).collect(),
        })
    }

    fn posting<'a>(&self, record: Record<'a>) -> Option<Posting<'a>> {
        let account = record.cell(self.account);
        Some(Posting {
            record,
            account,
            root: Root::of(account)?,
            amount: Number::parse(record.cell(self.amount))?.face_value,
        })
    }

    /// A transaction's later rows repeat its id, or leave it out.
    fn continues(&self, record: Record<'_>, next: Record<'_>) -> bool {
        let id = next.cell(self.id);
        id.is_empty() || id == record.cell(self.id)
    }

    /// The first of the user's accounts gets the transaction, with the other postings as its
    /// category or its parts. Any other account of theirs gets a transfer.
    fn write(&self, entry: &[Posting<'_>], register: &mut Register) -> Result<(), ReadError> {
        let Some(main) = entry.iter().position(|posting| posting.root == Root::Own) else {
            return Ok(());
        };
        let others = || entry[..main].iter().chain(&entry[main + 1..]);
        let whole = self.line(entry, &entry[main]);
        if others().count() != 1 {
            let category = SPLIT_CATEGORY;
            register.push(Line { category, ..whole })?;
        }
        for other in others() {
            let seen_from_main = Line {
                account: whole.account,
                direction: Direction::of(-other.amount),
                ..self.line(entry, other)
            };
            let is_only_part = entry.len() == 2;
            write_filed(seen_from_main, other, is_only_part, register)?;
        }
        for other in others().filter(|other| other.root == Root::Own) {
            let payee = &transfer_payee(whole.account);
            let line = self.line(entry, other);
            register.push(Line { payee, ..line })?;
        }
        Ok(())
    }

    /// A posting as a row of its own account, with the date and texts of its transaction.
    fn line<'a>(&self, entry: &[Posting<'a>], posting: &Posting<'a>) -> Line<'a> {
        let first = entry[0].record;
        let note_in = |record: Record<'a>| {
            let mut cells = self.notes.iter().rev().map(|&column| record.cell(column));
            cells.find(|cell| !cell.is_empty())
        };
        // As in "CURRENCY::EUR".
        let commodity = self.currency.map_or("", |column| first.cell(column));
        Line {
            number: posting.record.line,
            account: posting.account,
            date: first.cell(self.date),
            payee: first.cell(self.description),
            category: "",
            filed_as: "",
            note: note_in(posting.record)
                .or(note_in(first))
                .unwrap_or_default(),
            currency: commodity.rsplit(':').next().unwrap_or_default(),
            direction: Direction::of(posting.amount),
            amount: posting.record.cell(self.amount),
        }
    }
}

/// Adds `line`, filed under the account of `posting`.
fn write_filed(
    line: Line<'_>,
    posting: &Posting<'_>,
    is_only_part: bool,
    register: &mut Register,
) -> Result<(), ReadError> {
    let below_root = posting.account.split_once(':');
    let category = below_root.map_or(posting.account, |(_, name)| name);
    let transfer = transfer_payee(posting.account);
    register.push(match posting.root {
        Root::Equity if is_only_part => Line {
            payee: STARTING_BALANCE,
            ..line
        },
        Root::Own | Root::Equity => Line {
            payee: &transfer,
            ..line
        },
        Root::Income => Line {
            category,
            filed_as: "income",
            ..line
        },
        Root::Expenses => Line {
            category,
            filed_as: "expense",
            ..line
        },
    })
}
