//! Finds where a section's dates and amounts stand, and what each column of amounts holds.

use pdf_text::Span;

use super::amount::{Amount, Notation};
use super::header::{Header, Name};
use super::line::{Item, Line};
use crate::direction::Direction;
use crate::words::sense::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Money in and out.
    Amount,
    /// Money in or out, by the column's name.
    Named(Direction),
    /// One of two columns with no known name, of which the first is usually money out.
    Unnamed(Direction),
    Balance,
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub span: Span,
    pub role: Role,
}

pub struct Columns {
    /// The first is the one that dates a row.
    pub dates: Vec<Span>,
    pub money: Vec<Column>,
    pub notation: Notation,
}

/// Cells that stand above each other.
#[derive(Clone, Copy)]
struct Stack {
    span: Span,
    cells: usize,
}

impl Columns {
    pub fn of(lines: &[&Line], header: Option<&Header>, notation: Notation) -> Self {
        let dates = well_filled(stacks(lines.iter().flat_map(|line| line.date_cells())), 2);
        let mut columns = Self {
            dates: dates.iter().map(|stack| stack.span).collect(),
            money: Vec::new(),
            notation,
        };
        let amounts = stacks(lines.iter().flat_map(|line| line.amount_cells()));
        let named = header.and_then(|header| named_columns(&amounts, header));
        columns.money = named.unwrap_or_else(|| columns.unnamed_columns(lines));
        columns
    }

    pub fn date_on<'a>(&self, line: &'a Line) -> Option<&'a Item> {
        let column = self.dates.first()?;
        line.date_cells().find(|item| item.span.overlaps(*column))
    }

    /// A number that is not written like the others counts too, on a line with a date.
    pub fn amount_on(&self, line: &Line, column: Span) -> Option<Amount> {
        let is_in_column = |item: &&Item| item.span.overlaps(column);
        if let Some(cell) = line.amount_cells().find(is_in_column) {
            return cell.amount();
        }
        self.date_on(line)?;
        let mut texts = line.items.iter().filter(|item| item.is_text());
        self.notation
            .amount_in_column(&texts.find(is_in_column)?.text)
    }

    /// The last column of amounts, or the last two if no row fills both, and then any balance.
    fn unnamed_columns(&self, lines: &[&Line]) -> Vec<Column> {
        let is_row = |line: &&Line| self.date_on(line).is_some() && line.has_amount();
        let mut rows: Vec<&Line> = lines.iter().copied().filter(is_row).collect();
        if rows.is_empty() {
            rows = lines.to_vec();
        }
        let stacks = stacks(rows.iter().flat_map(|line| line.amount_cells()));
        let mut spans: Vec<Span> = stacks.iter().map(|stack| stack.span).collect();
        let column = |span, role| Column { span, role };

        let mut columns = Vec::new();
        if let [others @ .., last] = &spans[..]
            && self.is_balance(*last, others, &rows)
        {
            columns.push(column(*last, Role::Balance));
            spans.pop();
        }
        match spans[..] {
            [.., first, second] if !self.share_a_row(first, second, &rows) => {
                columns.push(column(first, Role::Unnamed(Direction::Out)));
                columns.push(column(second, Role::Unnamed(Direction::In)));
            }
            [.., last] => columns.push(column(last, Role::Amount)),
            [] => {}
        }
        columns
    }

    fn is_filled(&self, line: &Line, column: Span) -> bool {
        self.amount_on(line, column)
            .is_some_and(|amount| !amount.size.is_zero())
    }

    fn share_a_row(&self, first: Span, second: Span, rows: &[&Line]) -> bool {
        rows.iter()
            .any(|row| self.is_filled(row, first) && self.is_filled(row, second))
    }

    /// A balance has an amount beside it, but for an opening and a closing one. So has the amount
    /// billed for a foreign one, but then other rows have that amount alone.
    fn is_balance(&self, last: Span, others: &[Span], rows: &[&Line]) -> bool {
        let filled = rows.iter().filter(|row| self.is_filled(row, last));
        let (accompanied, alone): (Vec<&Line>, Vec<&Line>) =
            filled.partition(|row| others.iter().any(|&other| self.is_filled(row, other)));
        let mut pages: Vec<u32> = rows.iter().map(|row| row.page).collect();
        pages.dedup();
        !accompanied.is_empty() && alone.len() <= accompanied.len().min(2 * pages.len())
    }
}

/// From left to right.
fn stacks<'a>(cells: impl Iterator<Item = &'a Item>) -> Vec<Stack> {
    let mut spans: Vec<Span> = cells.map(|cell| cell.span).collect();
    spans.sort_by(|a, b| a.left.total_cmp(&b.left));
    let mut stacks: Vec<Stack> = Vec::new();
    for span in spans {
        match stacks.last_mut() {
            Some(stack) if stack.span.overlaps(span) => {
                stack.span = stack.span.union(span);
                stack.cells += 1;
            }
            _ => stacks.push(Stack { span, cells: 1 }),
        }
    }
    stacks
}

/// The stacks with at least one cell for every `ratio` in the fullest.
fn well_filled(mut stacks: Vec<Stack>, ratio: usize) -> Vec<Stack> {
    let fullest = stacks.iter().map(|stack| stack.cells).max().unwrap_or(0);
    stacks.retain(|stack| stack.cells * ratio > fullest);
    stacks
}

/// `None` if the names do not tell the columns apart, as when they are printed too close.
fn named_columns(stacks: &[Stack], header: &Header) -> Option<Vec<Column>> {
    let roles = roles(header);
    let mut columns = Vec::new();
    for (index, name) in header.names.iter().enumerate() {
        let Some(role) = roles[index] else { continue };
        let is_below = |stack: &&Stack| header.name_above(stack.span) == Some(index);
        let below: Vec<&Stack> = stacks.iter().filter(is_below).collect();
        let right_below = below.iter().filter(|stack| stack.span.overlaps(name.span));
        if right_below.count() > 1 {
            return None;
        }
        // What stands further right is in a box beside the table.
        let span = below.first().map_or(name.span, |stack| stack.span);
        columns.push(Column { span, role });
    }
    let holds_amounts = |column: &Column| {
        column.role != Role::Balance && stacks.iter().any(|stack| stack.span == column.span)
    };
    let lists_balances =
        matches!(columns[..], [only] if only.role == Role::Balance) && stacks.len() == 1;
    (lists_balances || columns.iter().any(holds_amounts)).then_some(columns)
}

/// The role of each of the header's names.
fn roles(header: &Header) -> Vec<Option<Role>> {
    let names = &header.names;
    let mut roles: Vec<Option<Role>> = names.iter().map(role_by_itself).collect();
    let position = |roles: &[Option<Role>], role| roles.iter().rposition(|&own| own == Some(role));
    let named_in = position(&roles, Role::Named(Direction::In));
    let named_out = position(&roles, Role::Named(Direction::Out));

    let outs = roles
        .iter()
        .filter(|&&role| role == Some(Role::Named(Direction::Out)));
    let payments = names.iter().position(|name| name.sense.any(REPAYMENT));
    if let (Some(payments), None, 2) = (payments, named_in, outs.count()) {
        // Beside a card's charges, its payments are money in.
        roles[payments] = Some(Role::Named(Direction::In));
    }

    let is_amount = |&index: &usize| roles[index] == Some(Role::Amount);
    let amounts: Vec<usize> = (0..names.len()).filter(is_amount).collect();
    let is_booked = |&&index: &&usize| names[index].sense.any(NET | BILLED);
    let booked = amounts.iter().find(is_booked).or(amounts.last()).copied();
    for &index in &amounts {
        roles[index] = None;
    }
    match (named_in.zip(named_out), booked) {
        (None, Some(booked)) => {
            roles
                .iter_mut()
                .for_each(|role| *role = role.filter(|&role| role == Role::Balance));
            roles[booked] = Some(Role::Amount);
        }
        (Some((named_in, named_out)), Some(last))
            if last > named_in.max(named_out) && position(&roles, Role::Balance).is_none() =>
        {
            roles[last] = Some(Role::Balance);
        }
        _ => {}
    }
    roles
}

fn role_by_itself(name: &Name) -> Option<Role> {
    let sense = name.sense;
    if !name.is_money() || (sense.any(FOREIGN | MEASURE) && !sense.any(BILLED | BALANCE)) {
        None
    } else if sense.any(BALANCE) {
        Some(Role::Balance)
    } else if let Some(direction) = sense.direction() {
        Some(Role::Named(direction))
    } else if sense.any(FEE) && !sense.any(AMOUNT) {
        Some(Role::Named(Direction::Out))
    } else {
        Some(Role::Amount)
    }
}
