//! Exports that give each payment a source and a target, each with its own amount and currency.

use crate::ReadError;
use crate::direction::Direction;
use crate::table::codes::code_sense;
use crate::table::grid::{Grid, Record};
use crate::words::HEADERS;
use crate::words::sense::*;

/// The columns that replace those of both sides.
const HEADER: [&str; 5] = ["Payee", "Direction", "Gross", "Fee", "Currency"];

/// Keeps the user's side of each row, and both sides of an exchange. Other tables stay as they are.
pub fn flatten(grid: Grid) -> Result<Grid, ReadError> {
    let is_wide = |record: &Record<'_>| record.filled().count() > HEADER.len();
    let Some(header) = grid.records().find(is_wide) else {
        return Ok(grid);
    };
    let Some(columns) = TwoSidedColumns::find(header) else {
        return Ok(grid);
    };
    let mut flat = Grid::new(grid.name.clone());
    for record in grid.records() {
        let direction = record.cell(columns.direction);
        let sense = code_sense(direction);
        let sides = if direction == header.cell(columns.direction) {
            vec![HEADER]
        } else if sense.any(NEITHER) {
            vec![
                columns.paid(record, "Exchange out"),
                columns.received(record, "Exchange in"),
            ]
        } else if sense.direction() == Some(Direction::In) {
            vec![columns.received(record, "In")]
        } else {
            vec![columns.paid(record, direction)]
        };
        for side in sides {
            let shared = columns.shared.iter().map(|&column| record.cell(column));
            flat.push_row(record.line, shared.chain(side))?;
        }
    }
    Ok(flat)
}

struct TwoSidedColumns {
    source: Side,
    target: Side,
    direction: usize,
    /// The columns that belong to neither side, such as the date.
    shared: Vec<usize>,
}

impl TwoSidedColumns {
    fn find(header: Record<'_>) -> Option<Self> {
        let senses: Vec<Sense> = header.cells().map(|name| HEADERS.sense(name)).collect();
        let direction = senses.iter().position(|sense| sense.all(IN | OUT))?;
        let is_shared =
            |&column: &usize| column != direction && !senses[column].any(SOURCE | TARGET);
        Some(Self {
            source: Side::find(&senses, SOURCE)?,
            target: Side::find(&senses, TARGET)?,
            direction,
            shared: (0..senses.len()).filter(is_shared).collect(),
        })
    }

    /// The cells under [`HEADER`] for money that left. The source's amount leaves its fee out.
    fn paid<'a>(&self, record: Record<'a>, direction: &'a str) -> [&'a str; 5] {
        [
            optional_cell(record, self.target.name),
            direction,
            record.cell(self.source.amount),
            optional_cell(record, self.source.fee),
            record.cell(self.source.currency),
        ]
    }

    /// The cells under [`HEADER`] for money that arrived. The target's amount is after any fee.
    fn received<'a>(&self, record: Record<'a>, direction: &'a str) -> [&'a str; 5] {
        [
            optional_cell(record, self.source.name),
            direction,
            record.cell(self.target.amount),
            "",
            record.cell(self.target.currency),
        ]
    }
}

/// The columns of the source, or of the target.
struct Side {
    amount: usize,
    currency: usize,
    name: Option<usize>,
    fee: Option<usize>,
}

impl Side {
    fn find(senses: &[Sense], side: Sense) -> Option<Self> {
        let column = |wanted: Sense, unwanted: Sense| {
            senses
                .iter()
                .position(|sense| sense.all(side | wanted) && !sense.any(unwanted))
        };
        Some(Self {
            amount: column(AMOUNT, FEE)?,
            currency: column(CURRENCY, FEE)?,
            name: column(PAYEE, ACCOUNT),
            fee: column(FEE, CURRENCY),
        })
    }
}

fn optional_cell(record: Record<'_>, column: Option<usize>) -> &str {
    column.map_or("", |column| record.cell(column))
}
