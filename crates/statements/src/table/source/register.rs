//! A plain register, with a row for each account that a transaction touches. Exports that put
//! several accounts in one transaction are rewritten as one, and then read like any other table.

use crate::ReadError;
use crate::direction::Direction;
use crate::table::grid::Grid;

/// The category of a row whose parts follow it.
pub const SPLIT_CATEGORY: &str = "Split";
pub const STARTING_BALANCE: &str = "Starting Balance";

pub struct Register(Grid);

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Where it is in the file.
    pub number: u32,
    pub account: &'a str,
    pub date: &'a str,
    pub payee: &'a str,
    pub category: &'a str,
    /// "income", "expense" or nothing.
    pub filed_as: &'a str,
    pub note: &'a str,
    /// With commas between.
    pub tags: &'a str,
    pub currency: &'a str,
    pub direction: Direction,
    /// As written. Its sign is dropped.
    pub amount: &'a str,
}

impl Register {
    /// `date_name` is the file's own header for its dates, which may state their order.
    pub fn new(name: String, header_line: u32, date_name: &str) -> Result<Self, ReadError> {
        let header = [
            "Account", date_name, "Payee", "Category", "Type", "Memo", "Currency", "Outflow",
            "Inflow", "Tags",
        ];
        let mut grid = Grid::new(name);
        grid.push_row(header_line, header)?;
        Ok(Self(grid))
    }

    pub fn push(&mut self, line: Line<'_>) -> Result<(), ReadError> {
        let size = line.amount.replace(['-', '−', '+', '(', ')'], "");
        let [outflow, inflow] = match line.direction {
            Direction::Out => [size.as_str(), ""],
            Direction::In => ["", size.as_str()],
        };
        let cells = [
            line.account,
            line.date,
            line.payee,
            line.category,
            line.filed_as,
            line.note,
            line.currency,
            outflow,
            inflow,
            line.tags,
        ];
        self.0.push_row(line.number, cells)
    }

    pub fn into_grid(self) -> Grid {
        self.0
    }
}

/// The payee of a transfer to or from `account`.
pub fn transfer_payee(account: &str) -> String {
    format!("Transfer : {account}")
}
