//! What a sync records. Each day's repeats a month of rows, so only its news is kept: undoing it
//! then takes out what it brought, and a sync with no news changes nothing.

use std::collections::HashSet;
use std::sync::Arc;

use ledger::{BalanceHistory, Covers, Day, ImportedLine, TransactionId};

use super::balances::{flow_moved_before, flows_after_import, note};
use super::state::Plan;
use crate::days::{DaySpan, date_of, day_of};
use crate::sync::SyncedPart;

/// Does nothing for a file. It drops parts from the record, so it is the last step before writing.
pub(super) fn record_news(plan: &mut Plan) {
    let context = Arc::clone(&plan.context);
    let mut without_news = HashSet::new();
    for (index, synced) in context.synced.iter().enumerate() {
        let earlier = EarlierSyncs::of(plan, synced);
        let mut lines = plan.record.contents.parts[index].lines.clone();
        lines.retain(|line| !earlier.lines.contains(&identity(line)));
        let has_new_balance = note_balances(plan, index, synced, !lines.is_empty());
        let has_new_days = synced.covered.is_some_and(|days| !earlier.cover(days));
        if lines.is_empty() && !has_new_balance && !has_new_days {
            without_news.insert(synced.account.id);
        }
        let part = &mut plan.record.contents.parts[index];
        part.lines = lines;
        part.covers = synced.covered.map_or(Covers::Nothing, |days| Covers::Days {
            first: days.first,
            last: days.last,
        });
    }
    let parts = &mut plan.record.contents.parts;
    parts.retain(|part| !without_news.contains(&part.account_id));
}

type LineIdentity = (TransactionId, Day, i64, u32, Option<u32>);

fn identity(line: &ImportedLine) -> LineIdentity {
    (
        line.transaction_id,
        line.day,
        line.flow,
        line.text,
        line.bank_id,
    )
}

/// What is on record from this provider, for one account.
#[derive(Default)]
struct EarlierSyncs {
    lines: HashSet<LineIdentity>,
    covered: HashSet<Day>,
}

impl EarlierSyncs {
    fn of(plan: &Plan, synced: &SyncedPart) -> Self {
        let mut earlier = Self::default();
        let imports = plan.context.imports.iter();
        let syncs = imports.filter(|import| import.contents.layout == plan.record.contents.layout);
        for part in syncs.flat_map(|import| import.parts_in(synced.account.id)) {
            earlier.lines.extend(part.lines.iter().map(identity));
            if let Covers::Days { first, last } = part.covers {
                earlier.covered.extend(first.max(plan.days.first)..=last);
            }
        }
        earlier
    }

    fn cover(&self, days: DaySpan) -> bool {
        (days.first..=days.last).all(|day| self.covered.contains(&day))
    }
}

/// Says whether it noted any. A bank gives its balance in the middle of a day, and may add rows to
/// that day later. With a balance at each end, a later sync overrules those that it runs through.
fn note_balances(plan: &mut Plan, index: usize, synced: &SyncedPart, has_new_lines: bool) -> bool {
    let Some((day, stated)) = synced.balance else {
        return false;
    };
    let moved = flow_moved_before(plan, index, day + 1);
    let closing = if synced.account.kind.is_owed() {
        signed_debt(plan, index, day, stated, moved)
    } else {
        stated
    };
    let known = plan.context.catalog.balances_of(synced.account.id);
    let latest = known.max_by_key(|balance| (balance.date, balance.id));
    if !has_new_lines && latest.is_some_and(|latest| latest.amount == closing + moved) {
        return false;
    }
    note(plan, index, day, closing + moved);

    if let Some(covered) = synced.covered
        && covered.first <= day
        && !synced.account.kind.has_market_value()
    {
        let lines = plan.record.contents.parts[index].lines.iter();
        let between = lines.filter(|line| (covered.first..=day).contains(&line.day));
        let flows = between.map(|line| line.flow);
        let opening = flows.fold(closing, i64::saturating_sub);
        let moved = flow_moved_before(plan, index, covered.first);
        note(plan, index, covered.first - 1, opening + moved);
    }
    true
}

/// Banks differ in the sign of a debt. It is owed, unless the rows since a known balance lead to
/// exactly that much in credit.
fn signed_debt(plan: &Plan, index: usize, day: Day, stated: i64, moved: i64) -> i64 {
    let account = &plan.accounts[index];
    let catalog = &plan.context.catalog;
    if catalog.has_balances(account.id) {
        let flows = flows_after_import(plan, index);
        let history = BalanceHistory::of(account, catalog, |date| flows.before(day_of(date) + 1));
        let expected = history.base_on(date_of(day)).minor + flows.before(day + 1) - moved;
        if expected == stated.abs() {
            return expected;
        }
    }
    -stated.abs()
}
