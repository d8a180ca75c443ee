//! A table's columns with their roles, and rows mended to fit them.

use super::grid::{Grid, Record};
use super::profile::{Profile, is_nothing};
use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::number::{Number, Shape};
use crate::words::FEE;
use crate::{Decimal, Role};

pub struct Layout<'a> {
    pub profiles: &'a [Profile],
    pub roles: Vec<Role>,
    /// The columns of each role, by the role's number.
    columns: Vec<Vec<usize>>,
}

impl<'a> Layout<'a> {
    pub fn new(profiles: &'a [Profile], mut roles: Vec<Role>) -> Self {
        roles.resize(profiles.len(), Role::Ignore);
        let mut columns = vec![Vec::new(); Role::ALL.len()];
        roles
            .iter()
            .enumerate()
            .for_each(|(at, &role)| columns[role as usize].push(at));
        Self {
            profiles,
            roles,
            columns,
        }
    }

    pub fn profile(&self, role: Role) -> Option<&'a Profile> {
        self.columns[role as usize]
            .first()
            .map(|&at| &self.profiles[at])
    }

    pub fn has(&self, role: Role) -> bool {
        self.profile(role).is_some()
    }

    /// The column of fees, whether or not the amounts include them.
    pub fn fees(&self) -> Option<&'a Profile> {
        let is_fees = |column: &&Profile| {
            self.roles[column.at] == Role::Ignore && column.sense.any(FEE) && column.may_be_money()
        };
        self.profile(Role::Fee)
            .or_else(|| self.profiles.iter().find(is_fees))
    }

    pub fn in_units(&self, role: Role, value: Decimal) -> Decimal {
        self.profile(role)
            .map_or(value, |column| column.in_units(value))
    }

    /// The filled cells that have this role.
    pub fn cells<'r>(&self, record: Record<'r>, role: Role) -> impl Iterator<Item = &'r str> {
        self.columns[role as usize]
            .iter()
            .map(move |&at| record.cell(at))
            .filter(|cell| !cell.is_empty())
    }

    pub fn cell<'r>(&self, record: Record<'r>, role: Role) -> &'r str {
        self.cells(record, role).next().unwrap_or_default()
    }

    /// The currency of the column that holds this row's amount, where there are several.
    pub fn column_currency(&self, record: Record<'_>) -> Option<Currency> {
        let columns = &self.columns[Role::Amount as usize];
        let at = columns
            .iter()
            .find(|&&at| columns.len() > 1 && !record.cell(at).is_empty())?;
        self.profiles[*at].currency
    }

    /// The currency that the header of a money column names.
    pub fn currency(&self) -> Option<Currency> {
        [Role::Amount, Role::MoneyOut, Role::MoneyIn, Role::Balance]
            .into_iter()
            .find_map(|role| self.profile(role)?.currency)
    }

    /// Rejoins the cells of a row that an unquoted separator cut in too many places.
    pub fn mend(&self, record: Record<'_>, width: usize, into: &mut Grid) -> Option<()> {
        let surplus = record
            .len()
            .checked_sub(width)
            .filter(|&surplus| surplus > 0)?;
        let cells: Vec<&str> = record.cells().collect();
        let texts = (0..width.min(self.roles.len())).filter(|&at| {
            self.profiles[at].is_text() || matches!(self.roles[at], Role::Payee | Role::Note)
        });
        let is_trailing = cells[width..].iter().all(|cell| cell.is_empty());
        let as_it_is = is_trailing.then(|| cells.iter().map(|&cell| cell.to_owned()).collect());
        let mut texts: Vec<usize> = texts.collect();
        texts.sort_by_key(|&at| !matches!(self.roles[at], Role::Payee | Role::Note));
        let in_text = texts
            .iter()
            .flat_map(|&at| (1..=surplus.min(4)).rev().map(move |extra| (at, extra)));
        let mut readings = (self.rejoin(&cells, surplus, (0, 0)).into_iter())
            .chain(as_it_is)
            .chain(
                texts
                    .iter()
                    .filter_map(|&at| self.rejoin(&cells, surplus, (at, surplus))),
            )
            .chain(in_text.filter_map(|text| self.rejoin(&cells, surplus, text)));
        readings
            .find(|cells| self.fits(cells))?
            .iter()
            .for_each(|cell| into.push(cell));
        into.end_row(record.line).ok()
    }

    /// Joins `extra` cells to the text at one column, and the rest of the surplus to amounts.
    fn rejoin(
        &self,
        cells: &[&str],
        mut surplus: usize,
        (text, extra): (usize, usize),
    ) -> Option<Vec<String>> {
        let has_points = cells.iter().any(|cell| {
            cell.contains('.')
                && Number::parse(cell).is_some_and(|n| matches!(n.shape, Shape::Proves(_)))
        });
        let continues = |piece: &str| match piece.bytes().take_while(u8::is_ascii_digit).count() {
            3 => true,
            2 => !has_points,
            _ => false,
        };
        let (mut rest, mut joined) = (cells.iter().copied().peekable(), Vec::new());
        surplus -= extra;
        while let Some(cell) = rest.next() {
            let (at, mut cell) = (joined.len(), cell.to_owned());
            if at == text {
                rest.by_ref()
                    .take(extra)
                    .for_each(|piece| cell.extend([", ", piece]));
            }
            while surplus > 0
                && self.roles.get(at).is_some_and(|&role| is_money(role))
                && !cell.is_empty()
                && let Some(piece) = rest.next_if(|piece| {
                    continues(piece) && Number::parse(&format!("{cell},{piece}")).is_some()
                })
            {
                cell.extend([",", piece]);
                surplus -= 1;
            }
            joined.push(cell);
        }
        (surplus == 0).then_some(joined)
    }

    fn fits(&self, cells: &[String]) -> bool {
        self.roles
            .iter()
            .zip(cells)
            .all(|(&role, cell)| match role {
                Role::Date => WrittenDate::parse_expected(cell).is_some(),
                Role::Amount if self.columns[role as usize].len() == 1 => {
                    Number::parse(cell).is_some()
                }
                Role::Currency => Currency::named(cell).is_some(),
                _ => !is_money(role) || is_nothing(cell) || Number::parse(cell).is_some(),
            })
    }
}

fn is_money(role: Role) -> bool {
    matches!(
        role,
        Role::Amount | Role::MoneyOut | Role::MoneyIn | Role::Fee | Role::Balance
    )
}
