//! The way in for a bank connection. Unlike a file, a sync knows each part's account, says which
//! days it covers, and may have no rows.

use std::collections::HashMap;
use std::sync::Arc;

use ledger::{Account, AccountId, Covers, Currency, Day, Import, Ledger, Money, Period};
use statements::{AccountStatement, DatedBalance, Row};
use store::{User, UserId};
use tokio::task::spawn_blocking;
use unicode_normalization::UnicodeNormalization;

use crate::accounts::account_of_part;
use crate::context::Context;
use crate::days::{DaySpan, date_of, day_of};
use crate::error::Result;
use crate::input::{Options, ReadStatement, SourceFile};
use crate::plan::plan;
use crate::preview::Preview;

/// What a bank lists for one account, in that account's currency.
#[derive(Clone, Debug)]
pub struct BankList {
    pub account: AccountId,
    /// Booked ones only.
    pub rows: Vec<Row>,
    /// The days for which these are all the rows. `None` if some may be missing.
    pub covered: Option<Period>,
    /// A debt's may have either sign.
    pub balance: Option<DatedBalance>,
}

/// A [`BankList`] without its rows.
pub(crate) struct SyncedPart {
    pub account: Account,
    pub covered: Option<DaySpan>,
    /// A day, and the minor units at its end.
    pub balance: Option<(Day, i64)>,
}

impl SyncedPart {
    fn new(list: &BankList, account: &Account) -> Self {
        let in_minor_units = |balance: DatedBalance| {
            let minor = balance.amount.to_minor(account.currency.exponent())?;
            Money::new(minor, account.currency).checked().ok()?;
            Some((day_of(balance.date), minor))
        };
        Self {
            account: account.clone(),
            covered: list.covered.map(|period| DaySpan {
                first: day_of(period.from),
                last: day_of(period.to),
            }),
            balance: list.balance.and_then(in_minor_units),
        }
    }

    /// The days that it speaks of, beside those of its rows.
    pub fn days(&self) -> Vec<Day> {
        let ends = self.covered.iter().flat_map(|days| [days.first, days.last]);
        ends.chain(self.balance.map(|(day, _)| day)).collect()
    }
}

/// Works out one change for all the `lists`, of which there must be at least one. `layout` names
/// the provider, as [`ReadStatement::layout`] does a format.
pub async fn preview_sync(
    ledger: &Ledger,
    user: &User,
    name: &str,
    layout: &str,
    lists: Vec<BankList>,
) -> Result<Preview> {
    let (context, draft) = Context::load(ledger, user, &Options::default()).await?;
    let mut context = Arc::into_inner(context).expect("nothing else has it yet");
    let mut statement = ReadStatement {
        file: SourceFile {
            name: name.to_owned(),
            // No sync is a file that was imported before.
            sha256: store::random_id::<32>(),
            file_id: None,
        },
        layout: layout.to_owned(),
        ..ReadStatement::default()
    };
    for mut list in lists {
        let Some(account) = context.catalog.account(list.account) else {
            return Err(ledger::Error::stale("an account was deleted").into());
        };
        context.synced.push(SyncedPart::new(&list, account));
        for row in &mut list.rows {
            row.payee = row.payee.nfc().collect();
            row.note = row.note.nfc().collect();
        }
        statement.parts.push(AccountStatement {
            currency: Some(account.currency.code().to_owned()),
            rows: list.rows,
            ..AccountStatement::default()
        });
    }
    plan(ledger, Arc::new(context), draft, statement).await
}

/// For each account, from the first day to the last that the syncs of this `layout` cover.
pub async fn synced_days(
    ledger: &Ledger,
    user: UserId,
    layout: &str,
) -> Result<HashMap<AccountId, Period>> {
    let mut imports: Vec<Import> = ledger.all(user).await?;
    imports.retain(|import| import.contents.layout == layout);
    let mut periods = HashMap::<AccountId, Period>::new();
    for part in imports.iter().flat_map(|import| &import.contents.parts) {
        if let Covers::Days { first, last } = part.covers {
            let from = date_of(first);
            let to = date_of(last);
            let period = periods
                .entry(part.account_id)
                .or_insert(Period { from, to });
            period.from = period.from.min(from);
            period.to = period.to.max(to);
        }
    }
    Ok(periods)
}

/// For each part, the account that has its number, else the one that has its rows. The rows count
/// also under another number, which a replaced card has.
pub async fn recognize_accounts(
    ledger: &Ledger,
    user: &User,
    parts: Vec<AccountStatement>,
) -> Result<Vec<Option<AccountId>>> {
    let (context, _) = Context::load(ledger, user, &Options::default()).await?;
    let recognize = move |mut part: AccountStatement| {
        let currency: Currency = part.currency.as_deref()?.parse().ok()?;
        let by_number = account_of_part(&context, &part, currency);
        part.number = None;
        let account = by_number.or_else(|| account_of_part(&context, &part, currency))?;
        Some(account.id)
    };
    Ok(spawn_blocking(move || parts.into_iter().map(recognize).collect()).await?)
}
