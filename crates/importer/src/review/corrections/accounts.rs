//! Accounts that an earlier version could not tell for what they are.

use std::collections::{BTreeMap, HashSet};

use ledger::{Account, AccountId, AccountKind, Catalog, Transaction, TransactionType};

use crate::accounts::is_split_by_card;
use crate::context::Context;
use crate::stored::Stored;
use crate::wording::Wording;

/// With trades in one row of this many, an account is for investments whatever its name.
const ROWS_PER_TRADE: usize = 3;
/// With a shop in one row of this many, it is for spending whatever its name.
const ROWS_PER_PURCHASE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccountCorrection {
    /// To a kind that the earlier version lacked, so that the user cannot have chosen against it.
    Kind {
        account: AccountId,
        kind: AccountKind,
    },
    /// Two cards of one bill.
    Merge { from: AccountId, into: AccountId },
}

impl AccountCorrection {
    pub fn in_words(&self, catalog: &Catalog) -> String {
        let name = |id| catalog.account_name(id);
        match *self {
            Self::Kind { account, kind } => {
                format!("The kind of {} becomes {kind}.", name(account))
            }
            Self::Merge { from, into } => format!(
                "{} is merged into {}, as they share one bill.",
                name(from),
                name(into)
            ),
        }
    }
}

pub(super) fn find(context: &Context, stored: &Stored) -> Vec<AccountCorrection> {
    let mut old_rows: BTreeMap<AccountId, Vec<&Transaction>> = BTreeMap::new();
    for row in &stored.rows {
        if stored.old_filings.contains_key(&row.id) {
            old_rows.entry(row.account_id).or_default().push(row);
        }
    }
    let mut corrections = Vec::new();
    for (&id, rows) in &old_rows {
        let account = context.catalog.account(id);
        if let Some(kind) = account.and_then(|account| better_kind(account, rows)) {
            corrections.push(AccountCorrection::Kind { account: id, kind });
        }
    }
    corrections.extend(shared_bills(context, &old_rows));
    corrections
}

/// The earlier version made a checking or a cash account of what it did not know.
fn better_kind(account: &Account, rows: &[&Transaction]) -> Option<AccountKind> {
    if !matches!(account.kind, AccountKind::Checking | AccountKind::Cash) {
        return None;
    }
    let by_name = AccountKind::guess(&account.name);
    if by_name == AccountKind::Wallet {
        return Some(by_name);
    }
    let mut trades = 0;
    let mut purchases = 0;
    for row in rows {
        let wording = Wording::of_row(row);
        // A fund's name may read as a shop's, on its trades and on its dividends.
        let pays_shop = wording.names_shop && !wording.says_trade && row.flow < 0;
        trades += usize::from(wording.says_trade);
        purchases += usize::from(wording.says_spent || pays_shop);
    }
    let seems_invested =
        by_name == AccountKind::Investment || trades * ROWS_PER_TRADE >= rows.len();
    let is_for_spending = purchases * ROWS_PER_PURCHASE >= rows.len();
    (seems_invested && !is_for_spending).then_some(AccountKind::Investment)
}

/// Cards that came in one file share a bill if only one of them ever gets a payment.
fn shared_bills(
    context: &Context,
    old_rows: &BTreeMap<AccountId, Vec<&Transaction>>,
) -> Vec<AccountCorrection> {
    let is_payment = |row: &&Transaction| {
        let is_transfer = row.kind == TransactionType::Transfer;
        row.flow > 0 && (is_transfer || Wording::of_row(row).repays_card(row.flow))
    };
    let mut merged = HashSet::new();
    let mut merges = Vec::new();
    for import in &context.imports {
        if !is_split_by_card(import, &context.catalog) {
            continue;
        }
        let parts = import.contents.parts.iter();
        // A card with a balance of its own has a bill of its own.
        if parts.clone().any(|part| part.opening.is_some()) {
            continue;
        }
        let (paid, unpaid): (Vec<AccountId>, Vec<AccountId>) = parts
            .map(|part| part.account_id)
            .filter(|id| old_rows.contains_key(id))
            .partition(|id| old_rows[id].iter().any(is_payment));
        if let [into] = paid[..] {
            let unmerged = unpaid.into_iter().filter(|&from| merged.insert(from));
            merges.extend(unmerged.map(|from| AccountCorrection::Merge { from, into }));
        }
    }
    merges
}
