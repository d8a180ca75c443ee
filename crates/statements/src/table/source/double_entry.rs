//! Double-entry exports. Each transaction has a row for every account that it touches, and
//! categories are accounts too, such as "Expenses:Groceries".

use std::collections::HashMap;

use super::register::{Line, Register, SPLIT_CATEGORY, STARTING_BALANCE, transfer_payee};
use crate::direction::Direction;
use crate::number::Number;
use crate::table::grid::{Grid, Record};
use crate::text::fold;
use crate::words::HEADERS;
use crate::words::sense::*;
use crate::{Decimal, ReadError};

/// The account for a transaction that touches none of the user's. Its rows add up to nothing.
const BETWEEN_CATEGORIES: &str = "Between categories";

/// Rewrites such an export as a register. Other tables stay as they are.
pub fn flatten(grid: Grid) -> Result<Grid, ReadError> {
    let Some(header) = grid.records().next() else {
        return Ok(grid);
    };
    let Some(columns) = JournalColumns::find(header) else {
        return Ok(grid);
    };
    let has_known_root = |record: Record<'_>| Root::of(record.cell(columns.account)).is_some();
    if !grid.records().any(has_known_root) {
        return Ok(grid);
    }
    let postings = grid.records().skip(1).map(|record| columns.posting(record));
    let Some(postings) = postings.collect::<Option<Vec<Posting<'_>>>>() else {
        return Ok(grid);
    };
    let entries: Vec<&[Posting<'_>]> = postings
        .chunk_by(|posting, next| columns.continues(posting.record, next.record))
        .collect();
    let unbalanced = Vec::from_iter(entries.iter().filter(|entry| !is_balanced(entry)));
    if unbalanced.len() * 2 >= entries.len() {
        return Ok(grid);
    }
    if let Some(entry) = unbalanced.first() {
        return Err(ReadError::bad_line(
            entry[0].record.line,
            "the transaction does not balance. If it has shares or two currencies, export the \
             column \"Value Num.\" too",
        ));
    }

    let journal = Journal::new(&columns, &entries);
    let mut register = Register::new(grid.name.clone(), header.line, header.cell(columns.date))?;
    for entry in entries {
        journal.write(entry, &mut register)?;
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
    /// Mirrors each exchange, so that every commodity balances.
    Trading,
}

impl Root {
    fn of(name: &str) -> Option<Self> {
        match fold(name).split(' ').next()? {
            "assets" | "liabilities" | "aktiva" | "fremdkapital" => Some(Self::Own),
            "income" | "revenue" | "revenues" | "ertrage" | "einnahmen" | "revenus"
            | "ingresos" | "entrate" | "inkomsten" | "receitas" => Some(Self::Income),
            "expenses" | "expense" | "aufwendungen" | "ausgaben" | "depenses" | "gastos"
            | "uscite" | "uitgaven" | "despesas" => Some(Self::Expenses),
            "equity" | "opening" | "eigenkapital" | "anfangsbestand" | "capitaux"
            | "patrimonio" | "eigen" => Some(Self::Equity),
            // Alone, it may be a broker's account.
            "trading" if name.starts_with("Trading:") => Some(Self::Trading),
            _ => None,
        }
    }
}

/// One row of a transaction.
struct Posting<'a> {
    record: Record<'a>,
    account: &'a str,
    root: Root,
    /// In the transaction's currency.
    value: Decimal,
    /// Its account holds shares or another currency.
    is_converted: bool,
}

fn is_balanced(entry: &[Posting<'_>]) -> bool {
    let sum: Decimal = entry.iter().map(|posting| posting.value).sum();
    sum.is_zero()
}

struct JournalColumns {
    date: usize,
    id: usize,
    description: usize,
    account: usize,
    /// In what the account holds.
    amount: usize,
    /// The same, perhaps with its currency's sign.
    amount_with_sign: usize,
    /// In the transaction's currency.
    value: usize,
    currency: Option<usize>,
    notes: Vec<usize>,
}

impl JournalColumns {
    fn find(header: Record<'_>) -> Option<Self> {
        let senses: Vec<Sense> = header.cells().map(|name| HEADERS.sense(name)).collect();
        let column = |wanted: Sense| senses.iter().position(|sense| sense.all(wanted));
        let named = |wanted: &str| header.cells().position(|name| fold(name) == wanted);
        let is_note = |&column: &usize| senses[column] == NOTE;
        let amount_with_sign = column(AMOUNT)?;
        let amount = named("amount num").unwrap_or(amount_with_sign);
        Some(Self {
            date: column(DATE)?,
            id: column(ID)?,
            description: column(TEXT)?,
            account: column(ACCOUNT)?,
            amount,
            amount_with_sign,
            value: named("value num").unwrap_or(amount),
            currency: column(CURRENCY),
            notes: (0..senses.len()).filter(is_note).collect(),
        })
    }

    fn posting<'a>(&self, record: Record<'a>) -> Option<Posting<'a>> {
        let number = |column| Some(Number::parse(record.cell(column))?.face_value);
        let account = record.cell(self.account);
        let value = number(self.value)?;
        Some(Posting {
            record,
            account,
            root: Root::of(account).unwrap_or(Root::Own),
            value,
            is_converted: number(self.amount)? != value,
        })
    }

    /// A transaction's later rows repeat its id, or leave it out.
    fn continues(&self, record: Record<'_>, next: Record<'_>) -> bool {
        let id = next.cell(self.id);
        id.is_empty() || id == record.cell(self.id)
    }

    /// From a cell such as "CURRENCY::EUR".
    fn currency_of<'a>(&self, entry: &[Posting<'a>]) -> &'a str {
        let first = entry[0].record;
        let commodity = self.currency.map_or("", |column| first.cell(column));
        commodity.rsplit(':').next().unwrap_or_default()
    }
}

struct Journal<'a> {
    columns: &'a JournalColumns,
    /// By account, for those with a posting that was not converted.
    currencies: HashMap<&'a str, &'a str>,
}

impl<'a> Journal<'a> {
    fn new(columns: &'a JournalColumns, entries: &[&[Posting<'a>]]) -> Self {
        let mut currencies = HashMap::new();
        for entry in entries {
            let is_plain =
                |posting: &&Posting<'a>| !posting.is_converted && !posting.value.is_zero();
            for posting in entry.iter().filter(is_plain) {
                currencies.insert(posting.account, columns.currency_of(entry));
            }
        }
        Self {
            columns,
            currencies,
        }
    }

    /// One of the user's accounts gets the transaction, with the other postings as its category or
    /// its parts. Any other account of theirs gets a transfer.
    fn write(&self, entry: &[Posting<'a>], register: &mut Register) -> Result<(), ReadError> {
        let moves_money = |it: &&Posting<'a>| it.root != Root::Trading && !it.value.is_zero();
        let mut others: Vec<&Posting<'a>> = entry.iter().filter(moves_money).collect();
        let own = (0..others.len()).filter(|&index| others[index].root == Root::Own);
        let Some(main) = own.min_by_key(|&index| others[index].is_converted) else {
            for posting in others {
                let line = self.seen_from(BETWEEN_CATEGORIES, entry, posting);
                write_filed(line, posting, false, register)?;
            }
            return Ok(());
        };
        let main = others.remove(main);

        if let [only] = others[..] {
            let whole = self.line_in_own_currency(entry, main);
            let line = Line {
                currency: whole.currency,
                amount: whole.amount,
                ..self.seen_from(main.account, entry, only)
            };
            write_filed(line, only, true, register)?;
        } else {
            let category = SPLIT_CATEGORY;
            let whole = self.line(entry, main);
            register.push(Line { category, ..whole })?;
            for part in &others {
                let line = self.seen_from(main.account, entry, part);
                write_filed(line, part, false, register)?;
            }
        }
        for other in others.iter().filter(|other| other.root == Root::Own) {
            let payee = &transfer_payee(main.account);
            let line = self.line_in_own_currency(entry, other);
            register.push(Line { payee, ..line })?;
        }
        Ok(())
    }

    /// A posting as a row of its own account, with the date, texts and currency of its transaction.
    fn line(&self, entry: &[Posting<'a>], posting: &Posting<'a>) -> Line<'a> {
        let columns = self.columns;
        let first = entry[0].record;
        let note_in = |record: Record<'a>| {
            let mut cells = columns.notes.iter().rev().map(|&it| record.cell(it));
            cells.find(|cell| !cell.is_empty())
        };
        Line {
            number: posting.record.line,
            account: posting.account,
            date: first.cell(columns.date),
            payee: first.cell(columns.description),
            category: "",
            filed_as: "",
            note: note_in(posting.record)
                .or(note_in(first))
                .unwrap_or_default(),
            tags: "",
            currency: columns.currency_of(entry),
            direction: Direction::of(posting.value),
            amount: posting.record.cell(columns.value),
        }
    }

    /// Likewise, as a row of the `account` on its other side.
    fn seen_from(
        &self,
        account: &'a str,
        entry: &[Posting<'a>],
        posting: &Posting<'a>,
    ) -> Line<'a> {
        Line {
            account,
            direction: Direction::of(-posting.value),
            ..self.line(entry, posting)
        }
    }

    /// Shares have no currency, and so stay at what they cost.
    fn line_in_own_currency(&self, entry: &[Posting<'a>], posting: &Posting<'a>) -> Line<'a> {
        let line = self.line(entry, posting);
        let with_sign = posting.record.cell(self.columns.amount_with_sign);
        let by_sign = || Some(Number::parse(with_sign)?.currency?.code());
        let known = self.currencies.get(posting.account).copied();
        match known.or_else(by_sign) {
            Some(currency) if currency != line.currency && posting.is_converted => Line {
                currency,
                amount: posting.record.cell(self.columns.amount),
                ..line
            },
            _ => line,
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
        Root::Own | Root::Equity | Root::Trading => Line {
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
