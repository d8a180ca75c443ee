//! Keeping each account's opening balance right, and checking the statement's balances against it.

use ledger::{Account, DailyFlows, Money};

use super::state::Plan;
use crate::convert::StatedBalances;
use crate::days::{DaySpan, date_of};
use crate::error::Result;

pub(super) fn set_opening_balance(
    plan: &mut Plan,
    part_index: usize,
    stated: StatedBalances,
) -> Result<()> {
    let flows_after = flows_after_import(plan, part_index);
    let flows_before = &plan.rows.stored.daily_flows[part_index];
    let mut account = plan.accounts[part_index].clone();
    let earlier_parts = || {
        let imports = plan.context.imports.iter();
        imports.flat_map(|import| import.parts_in(account.id))
    };

    let implied_before = flows_before.implied_opening(earlier_parts());
    let was_typed = implied_before.is_none() && account.opening_balance != 0;
    let shift = if was_typed {
        // It is the balance before the rows that there were, so it moves to allow for earlier ones.
        let first_day = flows_before.first_day();
        first_day.map_or(0, |day| -flows_after.before(day))
    } else {
        let part = &mut plan.record.contents.parts[part_index];
        part.opening = stated.opening;
        let implied_after = flows_after.implied_opening(earlier_parts().chain([&*part]));
        implied_after.unwrap_or(0) - implied_before.unwrap_or(0)
    };
    account.opening_balance += shift;

    let lines = &plan.record.contents.parts[part_index].lines;
    let days = DaySpan::of(lines.iter().map(|line| line.day));
    warn_if_balances_disagree(plan, &account, &flows_after, days, stated);
    Ok(plan.draft.put_account(account)?)
}

fn flows_after_import(plan: &Plan, part_index: usize) -> DailyFlows {
    let stored = &plan.rows.stored;
    let mut flows = stored.daily_flows[part_index].clone();
    for (&index, row) in &plan.rows.edited {
        flows.follow(Some(&stored.rows[index]), Some(row));
    }
    for row in plan.rows.new_transactions() {
        flows.follow(None, Some(row));
    }
    flows
}

/// A download may start or end in the middle of a day, so one balance that agrees is enough.
fn warn_if_balances_disagree(
    plan: &mut Plan,
    account: &Account,
    flows: &DailyFlows,
    days: DaySpan,
    stated: StatedBalances,
) {
    let Some(stated_start) = stated.opening else {
        return;
    };
    let start = account.opening_balance + flows.before(days.first);
    let end = account.opening_balance + flows.before(days.last + 1);
    if stated_start == start || stated.closing == Some(end) {
        return;
    }
    let locale = plan.draft.locale();
    let money = |minor| locale.money(Money::new(minor, account.currency));
    plan.report.warnings.push(format!(
        "The statement starts from a balance of {} on {}, but {} stands at {} then. An earlier \
         statement may be missing.",
        money(stated_start),
        date_of(days.first),
        account.name,
        money(start),
    ));
}
