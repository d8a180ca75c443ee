//! Why a chart is refused.

use crate::limits::{MAX_CATEGORIES, MAX_MAGNITUDE, MAX_SERIES, MAX_TIME_POINTS};

/// Why rows cannot be drawn. Messages go to the model, which must never see chart rows, so no
/// variant holds a cell value: only column names and counts.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ChartError {
    #[error("Unknown chart type. Use bar, grouped_bar, stacked_bar, line, area or donut.")]
    #[strum(to_string = "unknown_chart_type")]
    UnknownKind,
    #[error(
        "`{field}` names {name:?}, which the query does not return. Its columns are: {}. \
         Use one of these, or name the column with AS.",
        .columns.join(", ")
    )]
    UnknownColumn {
        field: &'static str,
        name: String,
        columns: Vec<String>,
    },
    #[error(
        "`y` lists several columns and `series` is set too. Give one `y` column with `series`, \
         or several without it."
    )]
    SeriesTwice,
    #[error(
        "The query returned no rows, or only NULL values, so there is nothing to draw. \
         Check the spelling of its filters and its date range."
    )]
    #[strum(to_string = "empty_result")]
    Empty,
    #[error(
        "Column {column:?} is not a number in {count} row(s). `y` must name plain numbers, with \
         no currency signs or separators; labels belong in `x`."
    )]
    NotNumeric { column: String, count: usize },
    #[error("Column {column:?} has values beyond {MAX_MAGNITUDE:e}. Check the query's arithmetic.")]
    ValueTooLarge { column: String },
    #[error(
        "{count} row(s) repeat an earlier row's {group_by}. Aggregate with GROUP BY {group_by}, \
         or name the column that tells the rows apart in `series`."
    )]
    DuplicateX { group_by: String, count: usize },
    #[error(
        "Column {column:?} has {count} categories and a chart holds {MAX_CATEGORIES}. Keep the \
         largest with ORDER BY and LIMIT, or sum the rest as 'Other'. Dates must all be written \
         one way: YYYY-MM-DD, YYYY-Www, YYYY-MM, YYYY-Qn or YYYY."
    )]
    TooManyCategories { column: String, count: usize },
    #[error(
        "Column {column:?} has {count} points in time and a chart holds {MAX_TIME_POINTS}. \
         Group by week or month, or shorten the period."
    )]
    TooManyPoints { column: String, count: usize },
    #[error(
        "There are {count} series and a chart holds {MAX_SERIES}. Keep the largest and sum the \
         rest as 'Other'."
    )]
    TooManySeries { count: usize },
    #[error(
        "There are {count} slices and a donut holds {MAX_SERIES}. Use a bar chart, or keep the \
         largest and sum the rest as 'Other'."
    )]
    TooManySlices { count: usize },
    #[error(
        "A donut shows one series and there are {count}. Give one `y` column and no `series`, \
         or use stacked_bar."
    )]
    DonutSeries { count: usize },
    #[error(
        "{count} slice(s) are negative, which a donut cannot show. Use a bar chart, or negate \
         the values if they are all money going out."
    )]
    NegativeSlices { count: usize },
    #[error("Every slice is zero, so a donut has no shares to show. Check the query's filters.")]
    ZeroSlices,
}

impl ChartError {
    /// A stable name for the refusal.
    pub fn code(&self) -> &'static str {
        self.into()
    }
}
