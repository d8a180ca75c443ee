//! Rejoins the cells of rows that an unquoted comma cut in too many places, as in `Birch, Oak and Co`
//! or `1,250.00`.

use crate::currency::Currency;
use crate::number::{Number, Shape, is_number};
use crate::table::codes::is_nothing;
use crate::table::grid::{Grid, Record};
use crate::table::layout::Layout;
use crate::table::tables::Table;
use crate::text::split_digits;
use crate::{Role, date};

/// The most cells that are joined to a text when others are joined to amounts too.
const MAX_SHARED_TEXT_PIECES: usize = 4;

/// Replacements for some of a table's rows.
pub struct MendedRows {
    grid: Grid,
    /// For each row of `grid`, its position among all the table's rows. They rise.
    positions: Vec<usize>,
}

impl MendedRows {
    pub fn get(&self, position: usize) -> Option<Record<'_>> {
        let row = self.positions.binary_search(&position).ok()?;
        Some(self.grid.record(row))
    }
}

pub fn mend(table: &Table<'_>, layout: &Layout<'_>) -> MendedRows {
    let mut mended = MendedRows {
        grid: Grid::unnamed(),
        positions: Vec::new(),
    };
    for (position, record) in table.records().enumerate() {
        if record.len() > table.width
            && let Some(cells) = OverlongRow::new(record, table.width, layout).mended()
            && mended.grid.push_row(record.line, cells).is_ok()
        {
            mended.positions.push(position);
        }
    }
    mended
}

struct OverlongRow<'a> {
    layout: &'a Layout<'a>,
    cells: Vec<&'a str>,
    /// How many more cells it has than the table has columns.
    surplus: usize,
}

/// The text in `column` was cut, and goes on for `pieces` more cells.
#[derive(Clone, Copy)]
struct CutText {
    column: usize,
    pieces: usize,
}

impl<'a> OverlongRow<'a> {
    fn new(record: Record<'a>, width: usize, layout: &'a Layout<'a>) -> Self {
        Self {
            layout,
            cells: record.cells().collect(),
            surplus: record.len() - width,
        }
    }

    /// The likeliest way to put the row together in which each cell suits its column.
    fn mended(&self) -> Option<Vec<String>> {
        let with_cut_amounts = self.rejoin(None);
        let with_cut_text = self
            .cut_texts()
            .into_iter()
            .filter_map(|text| self.rejoin(Some(text)));
        with_cut_amounts
            .into_iter()
            .chain(self.as_is_if_surplus_is_empty())
            .chain(with_cut_text)
            .find(|cells| self.suit_columns(cells))
    }

    fn as_is_if_surplus_is_empty(&self) -> Option<Vec<String>> {
        let mut surplus_cells = self.cells.iter().rev().take(self.surplus);
        let is_empty = surplus_cells.all(|cell| cell.is_empty());
        is_empty.then(|| self.cells.iter().map(|&cell| cell.to_owned()).collect())
    }

    /// The ways in which a text may have been cut: first into all of the surplus, then into part of it.
    fn cut_texts(&self) -> Vec<CutText> {
        let layout = self.layout;
        let is_description =
            |column: usize| matches!(layout.roles[column], Role::Payee | Role::Note);
        let mut columns: Vec<usize> = (0..layout.roles.len())
            .filter(|&column| is_description(column) || layout.profiles[column].is_text())
            .collect();
        columns.sort_by_key(|&column| !is_description(column));

        let mut cuts = Vec::new();
        for &column in &columns {
            let pieces = self.surplus;
            cuts.push(CutText { column, pieces });
        }
        for &column in &columns {
            for pieces in (1..=self.surplus.min(MAX_SHARED_TEXT_PIECES)).rev() {
                cuts.push(CutText { column, pieces });
            }
        }
        cuts
    }

    /// Joins the pieces of `text`, and the rest of the surplus to amounts. `None` if any is left over.
    fn rejoin(&self, text: Option<CutText>) -> Option<Vec<String>> {
        let has_decimal_points = self.cells.iter().any(|cell| has_decimal_point(cell));
        let mut amount_pieces = self.surplus - text.map_or(0, |text| text.pieces);
        let mut rest = self.cells.iter().copied().peekable();
        let mut joined = Vec::new();
        while let Some(first_piece) = rest.next() {
            let column = joined.len();
            let mut cell = first_piece.to_owned();
            if let Some(text) = text
                && text.column == column
            {
                for piece in rest.by_ref().take(text.pieces) {
                    cell.push_str(", ");
                    cell.push_str(piece);
                }
            }
            let is_amount = self
                .layout
                .roles
                .get(column)
                .is_some_and(|&role| is_money(role));
            while is_amount
                && amount_pieces > 0
                && let Some(piece) =
                    rest.next_if(|piece| continues_amount(&cell, piece, has_decimal_points))
            {
                cell.push(',');
                cell.push_str(piece);
                amount_pieces -= 1;
            }
            joined.push(cell);
        }
        (amount_pieces == 0).then_some(joined)
    }

    fn suit_columns(&self, cells: &[String]) -> bool {
        let has_one_amount_column = self.layout.columns(Role::Amount).len() == 1;
        let suits = |(&role, cell): (&Role, &String)| match role {
            Role::Date => date::parse_expected(cell).is_some(),
            Role::Currency => Currency::named(cell).is_some(),
            Role::Amount if has_one_amount_column => is_number(cell),
            _ if is_money(role) => is_nothing(cell) || is_number(cell),
            _ => true,
        };
        self.layout.roles.iter().zip(cells).all(suits)
    }
}

/// Whether `piece` is the thousands or the cents that a comma cut off `amount`.
fn continues_amount(amount: &str, piece: &str, has_decimal_points: bool) -> bool {
    let (digits, _) = split_digits(piece);
    let is_thousands = digits.len() == 3;
    let is_cents = digits.len() == 2 && !has_decimal_points;
    !amount.is_empty() && (is_thousands || is_cents) && is_number(&format!("{amount},{piece}"))
}

fn has_decimal_point(cell: &str) -> bool {
    cell.contains('.')
        && Number::parse(cell).is_some_and(|number| matches!(number.shape, Shape::Proves(_)))
}

fn is_money(role: Role) -> bool {
    matches!(
        role,
        Role::Amount | Role::MoneyOut | Role::MoneyIn | Role::Fee | Role::Balance
    )
}
