//! What the user decided of the rows that an earlier version imported, which recorded no sources.

use std::collections::{BTreeSet, HashSet};

use ledger::{
    AccountKind, Catalog, CategoryId, Filing, Import, Source, Transaction, TransactionId,
    TransactionType,
};

use crate::accounts::is_split_by_card;
use crate::context::Context;
use crate::stored::Stored;

/// A finance app has a category for nearly all spending. The earlier version's own list did not.
const FILED_IN_APP_PERCENT: usize = 90;

/// Gives each old row its sources, and makes `stored.filings` follow. So filing learns from the
/// user's choices alone.
pub(super) fn fill_in_sources(context: &Context, stored: &mut Stored) {
    let from_apps: HashSet<TransactionId> = context
        .imports
        .iter()
        .filter(|import| may_be_from_app(import, &context.catalog, stored))
        .flat_map(Import::lines)
        .map(|line| line.transaction_id)
        .collect();
    let chosen = chosen_categories(&context.catalog, stored);
    stored
        .filings
        .retain(|filing| filing.source != Source::Unknown);
    for index in 0..stored.rows.len() {
        let known = stored.rows[index].sources;
        let sources = stored.sources_of_old(&stored.rows[index]);
        let row = &mut stored.rows[index];
        row.sources = sources.unwrap_or(known);
        let is_from_app = from_apps.contains(&row.id);
        if is_from_app && known.payee == Source::Unknown {
            row.sources.payee = Source::User;
        }
        let Some(category_id) = row.category_id else {
            continue;
        };
        if known.category != Source::Unknown {
            continue;
        }
        if is_from_app {
            row.sources.category = Source::User;
        }
        if row.sources.category != Source::File {
            stored.filings.push(filing_of(row, category_id));
        } else if chosen.contains(&category_id) {
            // The row stays in it, but says nothing of where its payee's other rows belong.
            row.sources.category = Source::History;
        }
    }
}

/// The categories in which nothing is but by an earlier import's own choice. Call it once the
/// sources are filled in.
pub(super) fn spare_categories(catalog: &Catalog, stored: &Stored) -> BTreeSet<CategoryId> {
    let mut spare = BTreeSet::new();
    let mut used = chosen_categories(catalog, stored);
    for row in &stored.rows {
        if stored.old_filings.contains_key(&row.id) && row.sources.category == Source::File {
            spare.extend(row.category_id);
        } else {
            used.extend(row.category_ids());
        }
    }
    used.extend(stored.filings.iter().map(|filing| filing.category_id));
    &spare - &used
}

/// Those that the user has renamed, merged into, or given a group, a budget or a rule.
fn chosen_categories(catalog: &Catalog, stored: &Stored) -> BTreeSet<CategoryId> {
    let filings = stored.old_filings.values();
    let renamed = filings.filter_map(|filing| filing.renamed_category(catalog));
    let budgeted = catalog
        .budgets
        .iter()
        .filter_map(|budget| budget.category_id);
    let ruled = catalog.rules.iter().filter_map(|rule| rule.category_id);
    let merged_into = catalog.former_names.iter().filter_map(|it| it.category_id);
    let grouped = catalog
        .categories
        .iter()
        .filter(|it| it.group_name.is_some());
    let mut chosen: BTreeSet<CategoryId> = renamed.chain(budgeted).chain(ruled).collect();
    chosen.extend(merged_into.chain(grouped.map(|category| category.id)));
    chosen
}

/// The record does not say so, and such a file's payees and categories are the user's. Banks label all
/// the rows of a card too, so a card's file is taken for the bank's.
fn may_be_from_app(import: &Import, catalog: &Catalog, stored: &Stored) -> bool {
    let is_one_card = match &import.contents.parts[..] {
        [part] => catalog
            .account(part.account_id)
            .is_some_and(|account| account.kind == AccountKind::Card),
        _ => is_split_by_card(import, catalog),
    };
    let lines = import.lines();
    let rows = lines.filter_map(|line| stored.row(line.transaction_id));
    let spending = Vec::from_iter(rows.filter(|row| row.kind == TransactionType::Expense));
    let is_filed = |row: &&&Transaction| row.category_ids().next().is_some();
    let filed = spending.iter().filter(is_filed).count();
    !is_one_card && filed > 0 && filed * 100 >= spending.len() * FILED_IN_APP_PERCENT
}

fn filing_of(row: &Transaction, category_id: CategoryId) -> Filing {
    Filing {
        payee: row.payee.clone(),
        kind: row.kind,
        category_id,
        last_date: row.date,
        source: row.sources.category,
    }
}
