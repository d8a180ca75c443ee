//! The steps of an import, in order.

use std::sync::Arc;

use ledger::{Account, Draft, Ledger};
use statements::AccountStatement;
use tokio::task::spawn_blocking;

use super::state::Plan;
use super::{
    balances, duplicates, file, merge, notes, old_rows, pending, refunds, summary, sync, transfers,
    write,
};
use crate::accounts::choose_accounts;
use crate::context::Context;
use crate::convert::{StatedBalances, drop_doubtful_categories, rates_of};
use crate::days::{DaySpan, day_of};
use crate::error::Result;
use crate::input::ReadStatement;
use crate::preview::Preview;
use crate::stored::Stored;
use crate::sync::SyncedPart;

/// A statement may be long, so everything but the queries runs on a blocking thread.
pub(crate) async fn plan(
    ledger: &Ledger,
    context: Arc<Context>,
    draft: Draft,
    statement: ReadStatement,
) -> Result<Preview> {
    let start = spawn_blocking(move || Start::new(context, draft, statement)).await??;
    let stored = Stored::load(ledger, &start.context, &start.accounts, start.days).await?;
    let stated_rates = rates_of(&start.statement.parts);
    let mut plan = spawn_blocking(move || run_steps(start, stored)).await??;
    old_rows::delete_emptied(&mut plan.draft, plan.accounts_left).await?;
    if plan.report.added > 0 || !plan.rows.corrected.is_empty() {
        plan.draft.set_rates(stated_rates).await?;
    }
    plan.draft.set_rates(plan.implied_rates).await?;
    Ok(Preview::new(plan.draft, plan.report, plan.context.revision))
}

/// A statement with its accounts and days, which decide what to load from the ledger.
struct Start {
    context: Arc<Context>,
    draft: Draft,
    statement: ReadStatement,
    /// One for each part of the statement.
    accounts: Vec<Account>,
    days: DaySpan,
}

impl Start {
    fn new(context: Arc<Context>, mut draft: Draft, mut statement: ReadStatement) -> Result<Self> {
        drop_doubtful_categories(&mut statement);
        let accounts = choose_accounts(&context, &mut draft, &mut statement)?;
        if let Some(main) = main_part(&statement.parts) {
            draft.default_home(accounts[main].currency)?;
        }
        let rows = statement.parts.iter().flat_map(|part| &part.rows);
        let synced_days = context.synced.iter().flat_map(SyncedPart::days);
        let days = DaySpan::of(rows.map(|row| day_of(row.date)).chain(synced_days));
        Ok(Self {
            context,
            draft,
            statement,
            accounts,
            days,
        })
    }
}

fn run_steps(mut start: Start, stored: Stored) -> Result<Plan> {
    let parts = std::mem::take(&mut start.statement.parts);
    let mut plan = Plan::new(
        start.context,
        start.draft,
        start.statement,
        start.accounts,
        start.days,
        stored,
    );

    summary::count_lines(&mut plan, &parts);
    let mut stated_balances = Vec::new();
    for (index, part) in parts.into_iter().enumerate() {
        old_rows::correct_kind(&mut plan, index, &part)?;
        stated_balances.push(StatedBalances::for_account(&part, &plan.accounts[index]));
        let is_card = part.kind == Some(statements::AccountKind::Card);
        duplicates::add_unless_repeated(&mut plan, index, part)?;
        if is_card {
            old_rows::correct_kind_of_card(&mut plan, index)?;
        }
    }
    old_rows::check_not_in_other_accounts(&plan)?;
    file::apply_rules_to_posted(&mut plan);
    old_rows::file_again(&mut plan)?;
    if !plan.rows.new.is_empty() || !plan.rows.corrected.is_empty() {
        file::file_new_rows(&mut plan)?;
        duplicates::offer_doubts(&mut plan);
        notes::drop_empty_notes(&mut plan);
        merge::merge_with_logged(&mut plan);
        refunds::mark_refunds(&mut plan);
        // Before any link: undoing the other side gives a row this type again.
        file::record_types(&mut plan);
        transfers::link_transfers(&mut plan);
    }
    for (index, stated) in stated_balances.iter().enumerate() {
        balances::set_opening_balance(&mut plan, index, stated)?;
        balances::note_stated(&mut plan, index, stated);
    }
    pending::report_posted(&mut plan);
    old_rows::report_corrected(&mut plan);
    plan.accounts_left = old_rows::accounts_left(&plan.rows);
    summary::sum_up(&mut plan);
    sync::record_news(&mut plan);
    write::write_draft(&mut plan)?;
    Ok(plan)
}

/// The index of the first of the parts with the most rows. A wallet passes a foreign purchase through
/// a currency of which nothing is left, and such a part comes last.
pub(crate) fn main_part(parts: &[AccountStatement]) -> Option<usize> {
    let weight = |part: &AccountStatement| (!part.net().is_zero(), part.rows.len());
    let heaviest = parts.iter().map(weight).max()?;
    parts.iter().position(|part| weight(part) == heaviest)
}
