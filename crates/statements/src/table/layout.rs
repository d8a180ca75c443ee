//! A table's columns with their roles, by which to look up the cells of a row.

use super::codes::{is_nothing, is_null};
use super::grid::Record;
use super::profile::Profile;
use crate::currency::Currency;
use crate::date::{self, WrittenDate};
use crate::number::Number;
use crate::words::sense::{DUE, FEE, Sense};
use crate::{Decimal, Role};

/// A table needs at least one column with one of these roles.
pub const AMOUNT_ROLES: [Role; 3] = [Role::Amount, Role::MoneyOut, Role::MoneyIn];

pub struct Layout<'a> {
    pub profiles: &'a [Profile],
    pub roles: Vec<Role>,
    /// Indexed by the role's number.
    columns_by_role: Vec<Vec<usize>>,
}

impl<'a> Layout<'a> {
    pub fn new(profiles: &'a [Profile], mut roles: Vec<Role>) -> Self {
        roles.resize(profiles.len(), Role::Ignore);
        let mut columns_by_role = vec![Vec::new(); Role::ALL.len()];
        for (column, &role) in roles.iter().enumerate() {
            columns_by_role[role as usize].push(column);
        }
        Self {
            profiles,
            roles,
            columns_by_role,
        }
    }

    /// The indexes of the columns that have this role.
    pub fn columns(&self, role: Role) -> &[usize] {
        &self.columns_by_role[role as usize]
    }

    pub fn has(&self, role: Role) -> bool {
        !self.columns(role).is_empty()
    }

    /// The first column that has this role.
    pub fn profile(&self, role: Role) -> Option<&'a Profile> {
        let &column = self.columns(role).first()?;
        Some(&self.profiles[column])
    }

    /// The index of the first column that has no role, and one of these folded headers.
    pub fn unused_column(&self, names: &[&str]) -> Option<usize> {
        let mut unused = self.columns(Role::Ignore).iter().copied();
        unused.find(|&column| names.contains(&self.profiles[column].name.as_str()))
    }

    /// What the header of this role's column means. Nothing, if there is no such column.
    pub fn header(&self, role: Role) -> Sense {
        self.profile(role)
            .map_or(Sense::NONE, |column| column.header)
    }

    /// Whether any column's header has one of these meanings.
    pub fn has_header(&self, sense: Sense) -> bool {
        self.profiles.iter().any(|column| column.header.any(sense))
    }

    /// The currency that the header of a money column names.
    pub fn header_currency(&self) -> Option<Currency> {
        [Role::Amount, Role::MoneyOut, Role::MoneyIn, Role::Balance]
            .into_iter()
            .find_map(|role| self.profile(role)?.header_currency)
    }

    /// The column of fees, whether or not the amounts include them.
    pub fn fees(&self) -> Option<&'a Profile> {
        let is_unused_fees = |column: &&Profile| {
            self.roles[column.index] == Role::Ignore
                && column.header.any(FEE)
                && column.may_be_money()
        };
        self.profile(Role::Fee)
            .or_else(|| self.profiles.iter().find(is_unused_fees))
    }

    /// An amount from this role's column in whole units, if its header says that it counts cents.
    pub fn in_units(&self, role: Role, value: Decimal) -> Decimal {
        self.profile(role)
            .map_or(value, |column| column.in_units(value))
    }

    /// The filled cells that have this role.
    pub fn cells<'r>(&self, record: Record<'r>, role: Role) -> impl Iterator<Item = &'r str> {
        self.columns(role)
            .iter()
            .map(move |&column| record.cell(column))
            .filter(|cell| !cell.is_empty())
    }

    /// The first filled cell that has this role, or else an empty one.
    pub fn cell<'r>(&self, record: Record<'r>, role: Role) -> &'r str {
        self.cells(record, role).next().unwrap_or_default()
    }

    pub fn number(&self, record: Record<'_>, role: Role) -> Option<Number> {
        Number::parse(self.cell(record, role))
    }

    /// The filled payee cells, and then the notes.
    pub fn texts<'r>(&self, record: Record<'r>) -> impl Iterator<Item = &'r str> {
        self.cells(record, Role::Payee)
            .chain(self.cells(record, Role::Note))
    }

    /// The amount, money out and money in cells that hold something.
    pub fn amount_cells<'r>(&self, record: Record<'r>) -> impl Iterator<Item = &'r str> + use<'r> {
        let has_two_columns = !self.has(Role::Amount);
        let is_unused = move |cell: &str| is_nothing(cell) || (has_two_columns && is_null(cell));
        let cells = AMOUNT_ROLES.map(|role| self.cell(record, role));
        cells.into_iter().filter(move |cell| !is_unused(cell))
    }

    /// The readable amounts of a row, at face value and without their signs.
    pub fn amount_sizes<'r>(&self, record: Record<'r>) -> impl Iterator<Item = Decimal> + use<'r> {
        self.amount_cells(record)
            .filter_map(Number::parse)
            .map(|number| number.face_value.abs())
    }

    /// The currency of the column that holds this row's amount, where there are several.
    pub fn column_currency(&self, record: Record<'_>) -> Option<Currency> {
        let columns = self.columns(Role::Amount);
        if columns.len() < 2 {
            return None;
        }
        let &filled = columns
            .iter()
            .find(|&&column| !record.cell(column).is_empty())?;
        self.profiles[filled].header_currency
    }

    /// A date from any column that could date the transaction, for a row whose own is missing.
    pub fn fallback_date(&self, record: Record<'_>) -> Option<WrittenDate> {
        self.profiles
            .iter()
            .filter(|column| column.is_dates() && !column.header.any(DUE))
            .find_map(|column| date::parse(record.cell(column.index)))
    }
}
