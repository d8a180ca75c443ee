//! The period of a report, by name or by its dates.

use jiff::civil::Date;
use ledger::text::parse_choice;
use ledger::{FIRST_DATE, LAST_DATE, Month, Period};
use strum::{AsRefStr, VariantArray};

use crate::fields::{Fields, date, given};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum PeriodName {
    ThisMonth,
    LastMonth,
    #[strum(serialize = "3-months")]
    ThreeMonths,
    #[strum(serialize = "12-months")]
    TwelveMonths,
    ThisYear,
    LastYear,
    All,
    Custom,
}

impl PeriodName {
    pub fn label(self) -> &'static str {
        match self {
            Self::ThisMonth => "This month",
            Self::LastMonth => "Last month",
            Self::ThreeMonths => "Past 3 months",
            Self::TwelveMonths => "Past 12 months",
            Self::ThisYear => "This year",
            Self::LastYear => "Last year",
            Self::All => "All time",
            Self::Custom => "Choose dates",
        }
    }
}

#[derive(Clone, Copy)]
pub struct ChosenPeriod {
    pub name: PeriodName,
    /// It has begun, and may end after today.
    pub days: Period,
}

impl ChosenPeriod {
    /// A name wins over dates. `start` is the first day of all time.
    pub fn read(fields: &Fields, start: Date, today: Date) -> Result<Self> {
        let from = given(fields.get("from"));
        let to = given(fields.get("to"));
        let name = match given(fields.get("period")) {
            Some(name) => parse_choice("The period", name)?,
            None if from.is_some() || to.is_some() => PeriodName::Custom,
            None => PeriodName::TwelveMonths,
        };
        let month = Month::of(today);
        let january = Month::of(today.first_of_year());
        let days = match name {
            PeriodName::ThisMonth => month.days(),
            PeriodName::LastMonth => month.plus(-1).days(),
            PeriodName::ThreeMonths => months(month.plus(-2), month),
            PeriodName::TwelveMonths => months(month.plus(-11), month),
            PeriodName::ThisYear => months(january, january.plus(11)),
            PeriodName::LastYear => months(january.plus(-12), january.plus(-1)),
            PeriodName::All => months(Month::of(start), month),
            PeriodName::Custom => {
                let to = to.map_or(Ok(today), date)?;
                let from = from.map_or(Ok(start.min(to)), date)?;
                checked(Period { from, to }, today)?
            }
        };
        Ok(Self { name, days })
    }

    /// As an address holds it.
    pub fn pairs(&self) -> Vec<(String, String)> {
        if self.name == PeriodName::Custom {
            date_pairs(self.days)
        } else {
            vec![("period".into(), self.name.as_ref().into())]
        }
    }
}

pub fn date_pairs(days: Period) -> Vec<(String, String)> {
    vec![
        ("from".into(), days.from.to_string()),
        ("to".into(), days.to.to_string()),
    ]
}

fn months(first: Month, last: Month) -> Period {
    Period {
        from: first.first(),
        to: last.last(),
    }
}

fn checked(days: Period, today: Date) -> Result<Period> {
    if days.from < FIRST_DATE || days.to > LAST_DATE {
        return Err(Error::refused(format!(
            "A period lies between {FIRST_DATE} and {LAST_DATE}. Check the years."
        )));
    }
    if days.from > today {
        return Err(Error::refused(
            "That period has not begun. Start it today or earlier.",
        ));
    }
    if days.from > days.to {
        return Err(Error::refused(
            "That period ends before it starts. Check the dates.",
        ));
    }
    Ok(days)
}
