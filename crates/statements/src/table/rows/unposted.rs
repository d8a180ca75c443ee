//! Pending rows that only a blank balance gives away. A bank that prints a balance beside every
//! booked row lists the pending ones after the latest, with none.

use std::ops::Range;

use jiff::civil::Date;

use super::found::{FoundRows, TableRow};
use crate::builder::StatementBuilder;
use crate::skip_reason::SkipReason;
use crate::table::codes::{code_sense, is_nothing};
use crate::table::layout::Layout;
use crate::words::sense::BOOKED;
use crate::{DateOrder, Role};

/// Further than this from the latest balance, a blank is more likely a sum that nobody kept up.
const MAX_PENDING_DAYS: i32 = 7;

pub fn leave_out_unposted(
    found: &mut FoundRows<'_>,
    layout: &Layout<'_>,
    order: DateOrder,
    builder: &mut StatementBuilder<'_>,
) {
    let Some(pending) = pending_rows(&found.rows, layout, order) else {
        return;
    };
    builder.warn(
        "The latest rows have no balance, so they were left out as pending. A later download \
         will have them.",
    );
    for opening in &mut found.openings {
        opening.next_row -= opening.next_row.clamp(pending.start, pending.end) - pending.start;
    }
    for row in found.rows.drain(pending) {
        builder.skip(row.record.line, SkipReason::Pending);
    }
}

fn pending_rows(
    rows: &[TableRow<'_>],
    layout: &Layout<'_>,
    order: DateOrder,
) -> Option<Range<usize>> {
    let has_balance = |row: &TableRow<'_>| !is_nothing(layout.cell(row.record, Role::Balance));
    let first = rows.iter().position(has_balance)?;
    let last = rows.iter().rposition(has_balance)?;
    let booked = &rows[first..=last];
    if booked.len() < 2 || booked.len() == rows.len() || !booked.iter().all(has_balance) {
        return None;
    }
    let (blank, latest, earliest) = if first == 0 {
        (last + 1..rows.len(), last, first)
    } else if last + 1 == rows.len() {
        (0..first, first, last)
    } else {
        return None;
    };

    let day = |row: &TableRow<'_>| row.date.read(order);
    let latest_day = day(&rows[latest]);
    // Some banks print one balance a day. Then a blank on that day says nothing.
    let prints_every_balance = booked.windows(2).any(|pair| day(&pair[0]) == day(&pair[1]));
    let may_be_pending = |row: &TableRow<'_>| {
        let is_booked = code_sense(layout.cell(row.record, Role::Status)).any(BOOKED);
        is_near(day(row), latest_day)
            && (day(row) != latest_day || prints_every_balance)
            && !is_booked
    };
    let blank_rows = &rows[blank.clone()];
    let earliest_day = day(&rows[earliest]);
    let is_newest_end = latest_day > earliest_day
        || (latest_day == earliest_day && blank_rows.iter().all(|row| day(row) > latest_day));
    (is_newest_end && blank_rows.iter().all(may_be_pending)).then_some(blank)
}

fn is_near(a: Date, b: Date) -> bool {
    (a - b).get_days().abs() <= MAX_PENDING_DAYS
}
