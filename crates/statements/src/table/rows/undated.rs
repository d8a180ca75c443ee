//! Rows with an amount but no date. Some files write each date once, on the day's first row, and
//! some list the parts of a payment under it. Elsewhere a missing date is a fault.

use super::found::TableRow;
use crate::builder::StatementBuilder;
use crate::date::DateCell;
use crate::skip_reason::SkipReason;
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::{Decimal, ReadError, Role};

pub struct UndatedRow<'a> {
    pub record: Record<'a>,
    pub section: usize,
    /// How many dated transactions come before it.
    pub rows_above: usize,
}

/// A row that takes the date of the transaction above it.
pub struct RedatedRow<'a> {
    pub record: Record<'a>,
    pub section: usize,
    pub date: DateCell<'a>,
    /// It is a part of that transaction, and not another one.
    pub is_part: bool,
}

impl<'a> UndatedRow<'a> {
    fn dated_like(&self, above: &TableRow<'a>, is_part: bool) -> RedatedRow<'a> {
        let line = self.record.line;
        RedatedRow {
            record: self.record,
            section: self.section,
            date: DateCell { line, ..above.date },
            is_part,
        }
    }
}

/// The undated rows that are transactions or parts of one. The others are listed as skipped.
pub fn resolve<'a>(
    undated: &[UndatedRow<'a>],
    dated: &[TableRow<'a>],
    layout: &Layout<'_>,
    builder: &mut StatementBuilder<'_>,
) -> Result<Vec<RedatedRow<'a>>, ReadError> {
    let has_text = |row: &UndatedRow<'_>| layout.texts(row.record).next().is_some();
    // If they are all above or below the transactions, they are more likely totals.
    let some_are_among_transactions = undated
        .iter()
        .any(|row| (1..dated.len()).contains(&row.rows_above) && has_text(row));
    let each_date_is_written_once = dated
        .windows(2)
        .all(|pair| pair[0].date.written != pair[1].date.written);

    let mut redated = Vec::new();
    for run in undated.chunk_by(|row, next| row.rows_above == next.rows_above) {
        let above = dated[..run[0].rows_above].last();
        let is_breakdown = above.is_some_and(|above| adds_up_to(run, above, layout));
        let is_split = above.is_some_and(|above| are_filed_parts(run, above, layout));
        for row in run {
            let line = row.record.line;
            let is_transaction = some_are_among_transactions && has_text(row);
            if is_split && let Some(above) = above {
                redated.push(row.dated_like(above, true));
            } else if is_breakdown {
                builder.skip(line, SkipReason::PartOfRowAbove);
            } else if is_transaction && let Some(above) = above {
                if !each_date_is_written_once {
                    return Err(ReadError::bad_line(
                        line,
                        "the row has an amount but no date",
                    ));
                }
                redated.push(row.dated_like(above, false));
            } else {
                if has_text(row) {
                    builder.warn(format!(
                        "Line {line} has an amount but no date, and was left out."
                    ));
                }
                builder.skip(line, SkipReason::NoDate);
            }
        }
    }
    if let Some(first) = redated.iter().find(|row| !row.is_part) {
        builder.warn(format!(
            "Rows with no date, such as line {}, were given the date above them.",
            first.record.line
        ));
    }
    Ok(redated)
}

fn adds_up_to(parts: &[UndatedRow<'_>], whole: &TableRow<'_>, layout: &Layout<'_>) -> bool {
    let size = |record| layout.amount_sizes(record).sum::<Decimal>();
    parts.len() > 1 && size(whole.record) == parts.iter().map(|part| size(part.record)).sum()
}

/// Whether the rows add up to the one above with their signs, and each has a category to keep.
fn are_filed_parts(parts: &[UndatedRow<'_>], whole: &TableRow<'_>, layout: &Layout<'_>) -> bool {
    let written = |record: Record<'_>| {
        let value = |role| {
            layout
                .number(record, role)
                .map_or(Decimal::ZERO, |number| number.face_value)
        };
        value(Role::Amount) + value(Role::MoneyIn) - value(Role::MoneyOut)
    };
    let is_filed = |part: &UndatedRow<'_>| {
        part.section == whole.section && !layout.cell(part.record, Role::Category).is_empty()
    };
    parts.len() > 1
        && !layout.has(Role::Direction)
        && parts.iter().all(is_filed)
        && written(whole.record) == parts.iter().map(|part| written(part.record)).sum()
}
