//! Recording a statement's balances, checking them against the account's, and keeping its opening
//! balance right.

use std::collections::BTreeMap;

use ledger::{
    Account, BalanceHistory, Catalog, DailyFlows, Day, ImportId, ImportedLine, KnownBalance, Money,
};

use super::state::Plan;
use crate::convert::StatedBalances;
use crate::days::{DaySpan, date_of, day_of};
use crate::error::Result;

pub(super) fn set_opening_balance(
    plan: &mut Plan,
    part_index: usize,
    stated: &StatedBalances,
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

pub(super) fn note_stated(plan: &mut Plan, part_index: usize, stated: &StatedBalances) {
    let Some(days) = plan.record.contents.parts[part_index].days() else {
        return;
    };
    let mut by_day: BTreeMap<Day, i64> = stated.dated.iter().copied().collect();
    if by_day.is_empty() {
        by_day.extend(stated.closing.map(|closing| (*days.end(), closing)));
    }
    by_day.extend(stated.opening.map(|opening| (days.start() - 1, opening)));
    for (day, amount) in by_day {
        let moved = flow_moved_before(plan, part_index, day + 1);
        note(plan, part_index, day, amount + moved);
    }
}

/// How much more of the statement's lines comes before `day` in the ledger than in the statement.
/// Another file may have dated a payment differently, and a balance must go by the ledger's dates.
pub(super) fn flow_moved_before(plan: &Plan, part_index: usize, day: Day) -> i64 {
    let stored = &plan.rows.stored;
    let moved = |line: &ImportedLine| {
        let index = stored.index_of(line.transaction_id)?;
        let row = plan.rows.edited.get(&index).unwrap_or(&stored.rows[index]);
        match (day_of(row.date) < day, line.day < day) {
            (true, false) => Some(line.flow),
            (false, true) => Some(-line.flow),
            _ => None,
        }
    };
    let lines = plan.record.contents.parts[part_index].lines.iter();
    lines.filter_map(moved).sum()
}

pub(super) fn note(plan: &mut Plan, part_index: usize, day: Day, amount: i64) {
    let balance = KnownBalance {
        id: ledger::new_id(),
        account_id: plan.accounts[part_index].id,
        date: date_of(day),
        amount,
        import_id: Some(plan.record.id),
    };
    if plan.context.options.restore_deleted || !was_removed(plan, &balance) {
        plan.balances.push(balance);
    }
}

/// By the user, after an earlier import of this file.
fn was_removed(plan: &Plan, balance: &KnownBalance) -> bool {
    let imports = plan.context.imports.iter();
    let mut of_this_file = imports.filter(|import| import.sha256 == plan.record.sha256);
    of_this_file.any(|import| {
        let prefix = balance.removal_prefix(import.id);
        plan.context.answers.has_dismissed_any(&prefix)
    })
}

/// From the statement or the ledger.
pub(super) fn is_balance_known(plan: &Plan, part_index: usize) -> bool {
    let account = &plan.accounts[part_index];
    let mut stated = plan.balances.iter();
    let imports = plan.context.imports.iter();
    let mut earlier_parts = imports.flat_map(|import| import.parts_in(account.id));
    account.opening_balance != 0
        || plan.context.catalog.has_balances(account.id)
        || stated.any(|balance| balance.account_id == account.id)
        || earlier_parts.any(|part| part.opening.is_some())
}

/// Hands the draft the statement's balances, or the one that the user gave for want of any. They
/// belong to `import_id`, which may be on record with some of them or none.
pub(super) fn record_balances(plan: &mut Plan, import_id: ImportId) -> Result<()> {
    if let Some(given) = &plan.context.options.closing_balance
        && let [account] = &plan.accounts[..]
        && !is_balance_known(plan, 0)
    {
        let amount = Money::parse_in(given, account.currency, plan.draft.locale())?;
        note(plan, 0, plan.days.last, amount.minor);
    }
    for (account, flows) in plan.accounts.iter().zip(&plan.rows.stored.daily_flows) {
        let mut stated = plan.balances.iter();
        if stated.any(|balance| balance.account_id == account.id) {
            let start = date_of(plan.days.first);
            plan.draft
                .date_opening_balance(account, flows, &plan.context.imports, start)?;
        }
    }
    for mut balance in std::mem::take(&mut plan.balances) {
        balance.import_id = Some(import_id);
        let is_on_record = plan
            .draft
            .catalog()
            .balances_of(balance.account_id)
            .any(|known| known.import_id == balance.import_id && known.date == balance.date);
        if !is_on_record {
            plan.draft.put_balance(balance)?;
        }
    }
    Ok(())
}

/// The account's balance less its transactions, by what other files and the user say of the days
/// before `day`.
fn base_before(plan: &Plan, account: &Account, flows: &DailyFlows, day: Day) -> i64 {
    let is_of_this_file = |balance: &KnownBalance| {
        let mut imports = plan.context.imports.iter();
        imports.any(|import| {
            balance.import_id == Some(import.id) && import.sha256 == plan.record.sha256
        })
    };
    let known = plan.context.catalog.balances_of(account.id);
    let earlier = known.filter(|balance| day_of(balance.date) < day && !is_of_this_file(balance));
    let catalog = Catalog {
        balances: earlier.cloned().collect(),
        ..Catalog::default()
    };
    let history = BalanceHistory::of(account, &catalog, |date| flows.before(day_of(date) + 1));
    history.base_on(date_of(day)).minor
}

pub(super) fn flows_after_import(plan: &Plan, part_index: usize) -> DailyFlows {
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
    stated: &StatedBalances,
) {
    let Some(stated_start) = stated.opening else {
        return;
    };
    if account.kind.has_market_value() {
        return;
    }
    let base = base_before(plan, account, flows, days.first);
    let start = base + flows.before(days.first);
    let end = base + flows.before(days.last + 1);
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
