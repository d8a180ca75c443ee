//! Works out whether a file's dates put the day, the month or the year first.

use jiff::civil::Date;

use super::written::{DateCell, ORDERS, WrittenDate};
use crate::text::quote;
use crate::{DateOrder, Need, Question, ReadError};

/// With fewer different days, a file can be sorted by chance.
const DAYS_TO_TRUST_SORTING: usize = 4;
const ABOUT_A_YEAR: i32 = 360;

/// The orders that a file's dates may be in. There is always at least one.
pub struct PossibleOrders<Cells> {
    cells: Cells,
    orders: Vec<DateOrder>,
}

impl<'a, Cells: Iterator<Item = DateCell<'a>> + Clone> PossibleOrders<Cells> {
    /// The orders in which every transaction's date can be read.
    pub fn of(cells: Cells) -> Result<Self, ReadError> {
        let mut orders = ORDERS.to_vec();
        for cell in cells.clone() {
            orders.retain(|&order| cell.written.read(order).is_some());
            if orders.is_empty() {
                let problem = format!(
                    "{} has its day and month in another order than the dates above it",
                    quote(cell.text)
                );
                return Err(ReadError::bad_line(cell.line, problem));
            }
        }
        Ok(Self { cells, orders })
    }

    /// The order that we were told if it is possible, and else the one that the evidence points to.
    /// `other_dates` are those in the file's titles and other columns.
    pub fn choose(
        mut self,
        told: Option<DateOrder>,
        other_dates: impl IntoIterator<Item = WrittenDate>,
    ) -> Result<DateOrder, Question> {
        if let Some(told) = told
            && self.orders.contains(&told)
        {
            return Ok(told);
        }
        if let Some(order) = self.settled() {
            return Ok(order);
        }

        for other in other_dates {
            self.prefer(|order| other.read(order).is_some());
        }
        if self.cells.clone().all(|cell| cell.written.is_dotted) {
            self.prefer(|order| order != DateOrder::Mdy);
        }
        let spans = self.orders.iter().map(|&order| self.days_spanned(order));
        let shortest_span = spans.min().unwrap_or(0);
        if self.is_scattered_unless_year_first() {
            self.prefer(|order| order == DateOrder::Ymd);
        } else {
            self.prefer(|order| order != DateOrder::Ymd);
        }
        self.prefer_sorted(shortest_span);
        self.settled().ok_or_else(|| self.question())
    }

    /// Keeps the orders that pass, unless none does.
    fn prefer(&mut self, passes: impl Fn(DateOrder) -> bool) {
        if self.orders.iter().any(|&order| passes(order)) {
            self.orders.retain(|&order| passes(order));
        }
    }

    /// An order to use, if all that are left give the same days.
    fn settled(&self) -> Option<DateOrder> {
        let (&first, others) = self.orders.split_first()?;
        let all_agree = others
            .iter()
            .all(|&other| self.days(other).eq(self.days(first)));
        all_agree.then_some(first)
    }

    /// Mistaking days for two-digit years scatters a statement over decades.
    fn is_scattered_unless_year_first(&self) -> bool {
        let longest_likely = ABOUT_A_YEAR.max(4 * self.days_spanned(DateOrder::Ymd));
        self.orders
            .iter()
            .all(|&order| order == DateOrder::Ymd || self.days_spanned(order) > longest_likely)
    }

    /// If some order jumbles the rows, prefers one that sorts them and spans the fewest days.
    fn prefer_sorted(&mut self, shortest_span: i32) {
        let days = self.days(self.orders[0]);
        let neighbours = days.clone().zip(days.skip(1));
        let different_days = 1 + neighbours.filter(|(day, next)| day != next).count();
        let some_order_jumbles = self.orders.iter().any(|&order| !self.is_sorted(order));
        if different_days < DAYS_TO_TRUST_SORTING || !some_order_jumbles {
            return;
        }
        let mut best = self.orders.clone();
        best.retain(|&order| self.is_sorted(order) && self.days_spanned(order) == shortest_span);
        self.prefer(|order| best.contains(&order));
    }

    fn days(&self, order: DateOrder) -> impl Iterator<Item = Date> + Clone {
        self.cells
            .clone()
            .filter_map(move |cell| cell.written.read(order))
    }

    fn days_spanned(&self, order: DateOrder) -> i32 {
        match (self.days(order).min(), self.days(order).max()) {
            (Some(first), Some(last)) => (last - first).get_days(),
            _ => 0,
        }
    }

    /// Oldest first or newest first.
    fn is_sorted(&self, order: DateOrder) -> bool {
        self.days(order).is_sorted() || self.days(order).is_sorted_by(|day, next| day >= next)
    }

    fn question(&self) -> Question {
        let example = self.cells.clone().find_map(both_readings);
        Question {
            need: Need::DateOrder,
            message: format!(
                "Are the dates day-first or month-first? {}",
                example.unwrap_or_default()
            ),
        }
    }
}

/// A sentence that spells out the two days that `cell` could mean, if they differ.
fn both_readings(cell: DateCell<'_>) -> Option<String> {
    let day_first = cell.written.day_first?;
    let month_first = cell.written.month_first?;
    if day_first == month_first {
        return None;
    }
    Some(format!(
        "{} on line {} could be {} or {}.",
        quote(cell.text),
        cell.line,
        day_first.strftime("%-d %B %Y"),
        month_first.strftime("%-d %B %Y"),
    ))
}

/// The order of the dates, for a format that has no other question to ask.
pub fn require_order<'a>(
    cells: impl Iterator<Item = DateCell<'a>> + Clone,
    told: Option<DateOrder>,
    layout: &str,
) -> Result<DateOrder, ReadError> {
    PossibleOrders::of(cells)?
        .choose(told, [])
        .map_err(|question| ReadError::Needs {
            questions: vec![question],
            layout: layout.to_owned(),
            table: None,
        })
}
