//! Recognises transactions that the bank has not booked.

use super::refunds::is_refund;
use crate::Role;
use crate::skip_reason::SkipReason;
use crate::table::codes::{CodeCache, is_nothing};
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::table::wallet::is_booked_though_pending;
use crate::wording::starts_with_pending;
use crate::words::sense::{BOOKED, FAILED, NEITHER, PENDING, POSTED, YES};

/// Why a row with an amount is left out, if it is.
pub fn why_not_booked<'a>(
    record: Record<'a>,
    is_dated: bool,
    under_pending_title: bool,
    layout: &Layout<'_>,
    codes: &mut CodeCache<'a>,
) -> Option<SkipReason> {
    let status = codes.sense(layout.cell(record, Role::Status));
    let direction = codes.sense(layout.cell(record, Role::Direction));
    let is_pending = under_pending_title
        || status.any(PENDING)
        || direction == PENDING
        || starts_with_pending(layout.cell(record, Role::Payee))
        || has_pending_flag(record, layout, codes)
        || (!is_dated && !status.any(BOOKED) && awaits_date(record, layout, codes));
    if status.any(FAILED) {
        Some(SkipReason::Declined)
    } else if is_pending && !is_booked_though_pending(record, layout) {
        Some(SkipReason::Pending)
    } else if direction.any(NEITHER) && !is_refund(record, layout) {
        Some(SkipReason::NeitherInNorOut)
    } else {
        None
    }
}

/// Whether a column headed "Pending" says yes.
fn has_pending_flag<'a>(
    record: Record<'a>,
    layout: &Layout<'_>,
    codes: &mut CodeCache<'a>,
) -> bool {
    layout.profile(Role::Status).is_some_and(|column| {
        column.header.any(PENDING) && codes.sense(record.cell(column.index)).any(YES)
    })
}

/// Whether a row has no date because it has not been booked yet.
fn awaits_date<'a>(record: Record<'a>, layout: &Layout<'_>, codes: &mut CodeCache<'a>) -> bool {
    let date_cell = layout.cell(record, Role::Date);
    let date_says_pending = codes.sense(date_cell).any(PENDING);
    let lacks_only_booking_date = is_nothing(date_cell)
        && layout.header(Role::Date).any(POSTED)
        && layout.fallback_date(record).is_some();
    date_says_pending || lacks_only_booking_date
}
