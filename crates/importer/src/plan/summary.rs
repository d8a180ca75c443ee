//! The report's totals, once the rows are settled.

use std::collections::BTreeMap;

use ledger::text::counted;
use ledger::{Currency, Money, Transaction, TransactionType};
use statements::AccountStatement;

use super::balances::is_balance_known;
use super::state::Plan;
use crate::days::date_of;
use crate::offer::Brief;
use crate::report::AccountReport;

/// How many of the new rows a report shows.
const MAX_SAMPLES: usize = 8;

pub(super) fn sum_up(plan: &mut Plan) {
    let accounts = (0..plan.accounts.len()).map(|index| account_report(plan, index));
    plan.report.accounts = accounts.collect();

    let report = &mut plan.report;
    report.added = plan.rows.new.len();
    report.first_date = Some(date_of(plan.days.first));
    report.last_date = Some(date_of(plan.days.last));
    report.totals = totals_by_type(plan.rows.new_transactions());
    for row in plan.rows.new_transactions().take(MAX_SAMPLES) {
        report.samples.push(Brief::new(row, plan.draft.catalog()));
    }
    if report.deleted > 0 {
        let rows = counted(report.deleted, "row", "rows");
        report.warnings.push(format!(
            "Left out {rows} that you deleted after an earlier import."
        ));
    }
}

fn account_report(plan: &Plan, part_index: usize) -> AccountReport {
    let before = &plan.accounts[part_index];
    let after = plan.draft.catalog().account(before.id).unwrap_or(before);
    let has_new_opening = after.opening_balance != before.opening_balance;
    let new_rows = plan.rows.new.iter();
    AccountReport {
        name: after.name.clone(),
        kind: after.kind,
        currency: after.currency,
        is_new: plan.context.catalog.account(after.id).is_none(),
        rows: plan.record.contents.parts[part_index].lines.len(),
        added: new_rows
            .filter(|row| row.position.part == part_index)
            .count(),
        opening_balance: has_new_opening.then_some(after.opening()),
        is_balance_known: is_balance_known(plan, part_index),
    }
}

/// The rows and the net that the user can check against the file, so without the implied rows. The
/// currencies are in the file's order.
pub(super) fn count_lines(plan: &mut Plan, parts: &[AccountStatement]) {
    let nets = &mut plan.report.net;
    for (part, account) in parts.iter().zip(&plan.accounts) {
        let lines = part.rows.iter().filter(|row| !row.is_implied);
        plan.report.rows += lines.clone().count();
        plan.report.implied += part.rows.iter().filter(|row| row.is_implied).count();
        // An amount that the currency cannot hold is refused when its row is converted.
        let flows = lines.filter_map(|row| row.amount.to_minor(account.currency.exponent()));
        let sum = flows.fold(0, i64::saturating_add);
        match nets.iter_mut().find(|net| net.currency == account.currency) {
            Some(net) => net.minor = net.minor.saturating_add(sum),
            None => nets.push(Money::new(sum, account.currency)),
        }
    }
}

/// Spending is positive. Each part of a split counts under its own type.
fn totals_by_type<'a>(
    rows: impl Iterator<Item = &'a Transaction>,
) -> Vec<(TransactionType, Money)> {
    let mut sums: BTreeMap<(TransactionType, Currency), i64> = BTreeMap::new();
    for row in rows {
        let mut add = |kind: TransactionType, flow: i64| {
            *sums.entry((kind, row.currency)).or_default() += flow * kind.sign();
        };
        if row.is_split() {
            for part in &row.parts {
                add(part.kind, part.flow);
            }
        } else {
            add(row.kind, row.flow);
        }
    }
    sums.into_iter()
        .map(|((kind, currency), minor)| (kind, Money::new(minor, currency)))
        .collect()
}
