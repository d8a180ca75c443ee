//! A date as written, before its file's order of day and month is known.

use jiff::civil::Date;

use crate::{DateOrder, ReadError};

pub const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

/// The day that some text means in each order. Any time and zone are dropped, never applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenDate {
    pub day_first: Option<Date>,
    pub month_first: Option<Date>,
    pub year_first: Option<Date>,
    /// As in 01.02.2026, which nobody writes month first.
    pub is_dotted: bool,
}

impl WrittenDate {
    /// A date that means the same in every order.
    pub fn certain(day: Date) -> Self {
        Self {
            day_first: Some(day),
            month_first: Some(day),
            year_first: Some(day),
            is_dotted: false,
        }
    }

    /// `None` if it is no date in any order.
    pub fn if_readable(self) -> Option<Self> {
        self.readings().next().is_some().then_some(self)
    }

    pub fn read(&self, order: DateOrder) -> Option<Date> {
        match order {
            DateOrder::Dmy => self.day_first,
            DateOrder::Mdy => self.month_first,
            DateOrder::Ymd => self.year_first,
        }
    }

    /// The day, if the order makes no difference.
    pub fn only_reading(&self) -> Option<Date> {
        let first = self.readings().next()?;
        self.readings().all(|day| day == first).then_some(first)
    }

    fn readings(&self) -> impl Iterator<Item = Date> {
        ORDERS.into_iter().filter_map(|order| self.read(order))
    }
}

/// A transaction's date, and where it was written.
#[derive(Clone, Copy)]
pub struct DateCell<'a> {
    pub line: u32,
    pub text: &'a str,
    pub written: WrittenDate,
}

impl<'a> DateCell<'a> {
    /// Reads a transaction's date, which must be readable.
    pub fn required(
        line: u32,
        text: &'a str,
        parse: fn(&str) -> Option<WrittenDate>,
    ) -> Result<Self, ReadError> {
        let written = parse(text).ok_or_else(|| ReadError::expected("a date", line, text))?;
        Ok(Self {
            line,
            text,
            written,
        })
    }

    /// The day in the order that was chosen for the file, in which all its dates can be read.
    pub fn read(&self, chosen: DateOrder) -> Date {
        self.written.read(chosen).unwrap_or_default()
    }
}
