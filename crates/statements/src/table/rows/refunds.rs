//! Refunds that a payment app marks as neither money in nor money out, since they are no income.

use std::collections::HashMap;

use super::found::TableRow;
use crate::builder::StatementBuilder;
use crate::skip_reason::SkipReason;
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::text::is_one_of;
use crate::words::sense::{IN, NEITHER};
use crate::{Decimal, Role};

const REFUND_LABELS: [&str; 3] = ["退款", "退款成功", "refund"];

pub fn is_refund(record: Record<'_>, layout: &Layout<'_>) -> bool {
    [Role::Status, Role::Category]
        .into_iter()
        .any(|role| is_one_of(layout.cell(record, role), &REFUND_LABELS))
}

/// Makes money in of the refunds among `rows`. A purchase that was refunded in full may be listed
/// as `cancelled`, and since it was left out, so is its refund.
pub fn settle<'a>(
    rows: &mut Vec<TableRow<'a>>,
    cancelled: &[Record<'a>],
    layout: &Layout<'_>,
    builder: &mut StatementBuilder<'_>,
) {
    let payee_and_size = |record: Record<'a>| -> (&'a str, Decimal) {
        let size = layout.amount_sizes(record).sum();
        (layout.cell(record, Role::Payee), size)
    };
    let mut unmatched = HashMap::new();
    for &record in cancelled {
        *unmatched.entry(payee_and_size(record)).or_insert(0_usize) += 1;
    }
    rows.retain_mut(|row| {
        if !row.direction_code.any(NEITHER) {
            return true;
        }
        if let Some(count @ 1..) = unmatched.get_mut(&payee_and_size(row.record)) {
            *count -= 1;
            builder.skip(row.record.line, SkipReason::RefundOfCancelled);
            return false;
        }
        row.direction_code = IN;
        true
    });
}
