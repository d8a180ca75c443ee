//! Exports that give each payment a source and a target, each with its own amount and currency.

use super::grid::Grid;
use super::profile::code_sense;
use crate::ReadError;
use crate::words::*;

/// The columns that replace those of both sides.
const HEADER: [&str; 5] = ["Payee", "Direction", "Gross", "Fee", "Currency"];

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

/// Keeps the user's side of each row, and both sides of an exchange. Other tables stay as they are.
pub fn flatten(grid: Grid) -> Result<Grid, ReadError> {
    let Some(header) = grid
        .records(0..grid.len())
        .find(|row| row.filled().count() > HEADER.len())
    else {
        return Ok(grid);
    };
    let senses: Vec<Sense> = header.cells().map(|name| HEADERS.sense(name)).collect();
    let direction = senses.iter().position(|sense| sense.all(IN | OUT));
    let (Some(source), Some(target), Some(direction)) = (
        Side::find(&senses, SOURCE),
        Side::find(&senses, TARGET),
        direction,
    ) else {
        return Ok(grid);
    };
    let kept: Vec<usize> = (0..senses.len())
        .filter(|&at| at != direction && !senses[at].any(SOURCE | TARGET))
        .collect();
    let mut flat = Grid::new(grid.name.clone());
    for record in grid.records(0..grid.len()) {
        let cell = |column: Option<usize>| column.map_or("", |at| record.cell(at));
        // The source's amount leaves its fee out. The target's is what arrived.
        let paid = |way| {
            let (amount, currency) = (record.cell(source.amount), record.cell(source.currency));
            [cell(target.name), way, amount, cell(source.fee), currency]
        };
        let received = |way| {
            [
                cell(source.name),
                way,
                record.cell(target.amount),
                "",
                record.cell(target.currency),
            ]
        };
        let code = code_sense(record.cell(direction));
        let rows = if record.cell(direction) == header.cell(direction) {
            vec![HEADER]
        } else if code.any(NEITHER) {
            vec![paid("Exchange out"), received("Exchange in")]
        } else if code.flow() == Some(Flow::In) {
            vec![received("In")]
        } else {
            vec![paid(record.cell(direction))]
        };
        for row in rows {
            kept.iter()
                .map(|&at| record.cell(at))
                .chain(row)
                .for_each(|cell| flat.push(cell));
            flat.end_row(record.line)?;
        }
    }
    Ok(flat)
}
