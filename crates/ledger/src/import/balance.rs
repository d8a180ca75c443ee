//! Keeping an account's opening balance right as statements come and go, in any order.
//!
//! Of the statements that give a balance, the earliest is the anchor: the opening balance is
//! whatever makes the account agree with it.

use sqlx::AnyConnection;
use store::UserId;

use super::record::{self, Day, Source};
use crate::{Account, Import, Result, Transaction};

/// An account's net flow on each day that has any rows, in date order.
#[derive(Clone, Default)]
pub(super) struct Balance(std::collections::BTreeMap<Day, i64>);

impl Balance {
    pub async fn load(
        connection: &mut AnyConnection,
        user: UserId,
        account: &Account,
    ) -> Result<Self> {
        let select = sqlx::query_as(
            "SELECT date, CAST(SUM(flow) AS BIGINT) FROM transactions \
             WHERE user_id = $1 AND account_id = $2 AND currency = $3 GROUP BY date",
        );
        let select = select
            .bind(user.0)
            .bind(account.id)
            .bind(account.currency.code());
        let days: Vec<(String, i64)> = select.fetch_all(connection).await?;
        let days = days
            .into_iter()
            .filter_map(|(date, flow)| Some((date.parse().ok()?, flow)));
        Ok(Self(
            days.map(|(date, flow)| (record::day(date), flow)).collect(),
        ))
    }

    /// Follows one row's change, if it is in `account`.
    pub fn follow(
        &mut self,
        account: &Account,
        before: Option<&Transaction>,
        after: Option<&Transaction>,
    ) {
        for (row, sign) in [(before, -1), (after, 1)] {
            if let Some(row) = row
                && (row.account_id, row.currency) == (account.id, account.currency)
            {
                *self.0.entry(record::day(row.date)).or_default() += sign * row.flow;
            }
        }
    }

    pub fn first_day(&self) -> Option<Day> {
        self.0.keys().next().copied()
    }

    pub fn before(&self, day: Day) -> i64 {
        self.0.range(..day).map(|(_, flow)| flow).sum()
    }

    /// The opening balance that the account's statements imply, if any gives a balance.
    pub fn implied<'a>(&self, sources: impl Iterator<Item = &'a Source>) -> Option<i64> {
        let anchors = sources.filter_map(|source| {
            let first = source.lines.iter().map(|line| line.day).min()?;
            // A download that starts in the middle of a day has fewer of its rows.
            let on_first = source.lines.iter().filter(|line| line.day == first).count();
            Some((first, std::cmp::Reverse(on_first), source.opening?))
        });
        anchors
            .min()
            .map(|(first, _, opening)| opening - self.before(first))
    }
}

pub(super) fn sources_of(imports: &[Import], account_id: i64) -> impl Iterator<Item = &Source> {
    let sources = record::sources(imports).map(|(_, source)| source);
    sources.filter(move |source| source.account_id == account_id)
}
