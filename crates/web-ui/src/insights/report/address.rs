//! What the Reports page shows, as its URL holds it, and the addresses that it leads to.

use std::collections::BTreeMap;

use jiff::civil::Date;
use ledger::text::{MAX_LABEL_CHARS, check_length, parse_choice};
use ledger::{Period, TransactionType};
use reports::listing::Dimension;
use reports::period_report::Baseline;
use strum::VariantArray;

use super::period::{ChosenPeriod, PeriodName, date_pairs};
use crate::fields::{Fields, given};
use crate::reply::link;
use crate::transactions::NO_TRANSFERS;
use crate::{Error, Result};

pub const PATH: &str = "/reports";
const OVER_TIME: &str = "time";

#[derive(Clone)]
pub struct Address {
    pub period: ChosenPeriod,
    pub baseline: Baseline,
    /// With none, the table is over time.
    pub by: Option<Dimension>,
    /// Whether the table by name is of spending or of income.
    pub kind: TransactionType,
    /// The names to which the report is narrowed.
    pub names: BTreeMap<Dimension, String>,
}

impl Address {
    /// `start` is the first day of all time.
    pub fn read(fields: &Fields, start: Date, today: Date) -> Result<Self> {
        let baseline = match given(fields.get("compare")) {
            Some(word) => parse_choice("What to compare with", word)?,
            None => Baseline::Previous,
        };
        let by = match given(fields.get("by")) {
            Some(word) if word.eq_ignore_ascii_case(OVER_TIME) => None,
            Some(word) => Some(parse_choice("Other than time, \"by\"", word)?),
            None => Some(Dimension::Category),
        };
        let kind = match given(fields.get("type")).map(str::parse) {
            None | Some(Ok(TransactionType::Expense)) => TransactionType::Expense,
            Some(Ok(TransactionType::Income)) => TransactionType::Income,
            Some(_) => return Err(Error::refused("A report's type is expense or income.")),
        };
        let mut names = BTreeMap::new();
        for dimension in Dimension::VARIANTS {
            if let Some(name) = given(fields.get(dimension.as_ref())) {
                check_length("A name", name, MAX_LABEL_CHARS)?;
                names.insert(*dimension, name.to_owned());
            }
        }
        Ok(Self {
            period: ChosenPeriod::read(fields, start, today)?,
            baseline,
            by,
            kind,
            names,
        })
    }

    /// The name and value of each field.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let by = self.by.map_or(OVER_TIME.into(), |by| by.to_string());
        let mut pairs = self.period.pairs();
        pairs.push(("compare".into(), self.baseline.as_ref().into()));
        pairs.push(("by".into(), by));
        pairs.push(("type".into(), self.kind.to_string()));
        pairs.extend(self.name_pairs());
        pairs
    }

    pub fn at(&self, path: &str) -> String {
        link(path, self.pairs())
    }

    pub fn split_by(&self, by: Option<Dimension>) -> Self {
        Self { by, ..self.clone() }
    }

    pub fn during(&self, days: Period) -> Self {
        let name = PeriodName::Custom;
        Self {
            period: ChosenPeriod { name, days },
            ..self.clone()
        }
    }

    pub fn narrowed_to(&self, dimension: Dimension, name: &str) -> Self {
        let mut narrowed = self.clone();
        narrowed.names.insert(dimension, name.to_owned());
        narrowed
    }

    pub fn without(&self, dimension: Dimension) -> Self {
        let mut widened = self.clone();
        widened.names.remove(&dimension);
        widened
    }

    /// The transactions of these days that have this report's names. With no `kind`, both income
    /// and spending.
    pub fn rows_link(&self, kind: Option<TransactionType>, days: Period) -> String {
        let kind = kind.map_or(NO_TRANSFERS, TransactionType::as_str);
        let mut pairs = vec![("type".to_owned(), kind.to_owned())];
        pairs.extend(date_pairs(days));
        pairs.extend(self.name_pairs());
        link("/transactions", pairs)
    }

    fn name_pairs(&self) -> impl Iterator<Item = (String, String)> {
        let names = self.names.iter();
        names.map(|(dimension, name)| (dimension.to_string(), name.clone()))
    }
}
