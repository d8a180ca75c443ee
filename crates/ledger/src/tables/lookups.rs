//! Questions that SQL answers without loading every row.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use sqlx::{AssertSqlSafe, FromRow};
use store::{Store, UserId};

use super::filter::TransactionFilter;
use super::reader::{Reader, id_list};
use crate::change::{ChangeSet, Edit, for_each_table};
use crate::error::Result;
use crate::ids::{AccountId, CategoryId, Id};
use crate::money::Currency;
use crate::opening_balance::DailyFlows;
use crate::rows::*;

/// A payee has been filed under a category, most recently on a date.
pub struct Filing {
    pub payee: String,
    pub kind: TransactionType,
    pub category_id: CategoryId,
    pub last_date: Date,
    /// Who chose the category.
    pub source: Source,
}

impl Reader<'_> {
    /// Every way in which a payee's spending or income has been filed.
    /// A payback is left out: its category is its purchase's, and says nothing of its payee.
    pub async fn filings(&mut self) -> Result<Vec<Filing>> {
        #[derive(FromRow)]
        struct FilingRow {
            payee: String,
            kind: String,
            category_id: i64,
            last_date: String,
            sources: String,
        }
        let rows: Vec<FilingRow> = sqlx::query_as(
            "SELECT payee, kind, category_id, sources, MAX(date) AS last_date FROM transactions \
             WHERE ledger_id = $1 AND category_id IS NOT NULL AND kind <> 'transfer' AND payee <> '' \
             AND pays_back IS NULL GROUP BY payee, kind, category_id, sources",
        )
        .bind(self.ledger_id())
        .fetch_all(self.connection())
        .await?;
        let mut filings = Vec::with_capacity(rows.len());
        for row in rows {
            filings.push(Filing {
                payee: row.payee,
                kind: row.kind.parse()?,
                category_id: CategoryId(row.category_id),
                last_date: stored_date(&row.last_date)?,
                source: row
                    .sources
                    .parse::<Sources>()
                    .map_err(sqlx::Error::decode)?
                    .category,
            });
        }
        Ok(filings)
    }

    pub async fn daily_flows(&mut self, account: &Account) -> Result<DailyFlows> {
        #[derive(FromRow)]
        struct DayRow {
            date: String,
            flow: i64,
        }
        let rows: Vec<DayRow> = sqlx::query_as(
            "SELECT date, CAST(SUM(flow) AS BIGINT) AS flow FROM transactions \
             WHERE ledger_id = $1 AND account_id = $2 AND currency = $3 GROUP BY date",
        )
        .bind(self.ledger_id())
        .bind(account.id.0)
        .bind(account.currency.code())
        .fetch_all(self.connection())
        .await?;
        let mut by_day = BTreeMap::new();
        for row in rows {
            by_day.insert(ImportedLine::day_of(stored_date(&row.date)?), row.flow);
        }
        Ok(DailyFlows::new(account, by_day))
    }

    /// For each currency that has a transaction.
    pub async fn first_date_by_currency(&mut self) -> Result<HashMap<Currency, Date>> {
        #[derive(FromRow)]
        struct FirstRow {
            currency: String,
            date: String,
        }
        let rows: Vec<FirstRow> = sqlx::query_as(
            "SELECT currency, MIN(date) AS date FROM transactions \
             WHERE ledger_id = $1 GROUP BY currency",
        )
        .bind(self.ledger_id())
        .fetch_all(self.connection())
        .await?;
        let read = |row: FirstRow| Ok((row.currency.parse()?, stored_date(&row.date)?));
        rows.into_iter().map(read).collect()
    }

    /// The rates between these currencies, or through the euro.
    pub async fn rates_among(&mut self, currencies: &HashSet<Currency>) -> Result<Vec<Rate>> {
        if currencies.len() < 2 {
            return Ok(Vec::new());
        }
        let codes: Vec<String> = currencies
            .iter()
            .chain([&Currency::EUR])
            .map(|code| format!("'{code}'"))
            .collect();
        let codes = codes.join(",");
        self.select(&format!("base IN ({codes}) AND quote IN ({codes})"))
            .await
    }

    /// The transactions that a receipt or statement is attached to.
    pub async fn transactions_with_file(&mut self, file_id: &str) -> Result<Vec<Transaction>> {
        let ids: Vec<i64> =
            sqlx::query_scalar("SELECT id FROM transactions WHERE ledger_id = $1 AND file_id = $2")
                .bind(self.ledger_id())
                .bind(file_id)
                .fetch_all(self.connection())
                .await?;
        let ids: Vec<_> = ids.into_iter().map(Into::into).collect();
        self.by_ids(&ids).await
    }

    /// The ids of all files that are attached to a transaction.
    pub async fn attached_files(&mut self) -> Result<Vec<String>> {
        let select = sqlx::query_scalar(
            "SELECT DISTINCT file_id FROM transactions WHERE ledger_id = $1 AND file_id IS NOT NULL",
        );
        Ok(select
            .bind(self.ledger_id())
            .fetch_all(self.connection())
            .await?)
    }

    /// Whether an import of the file with this content stands.
    pub async fn has_imported(&mut self, sha256: &str) -> Result<bool> {
        let imports: i64 =
            sqlx::query_scalar("SELECT COUNT(*) FROM imports WHERE ledger_id = $1 AND sha256 = $2")
                .bind(self.ledger_id())
                .bind(sha256)
                .fetch_one(self.connection())
                .await?;
        Ok(imports > 0)
    }

    /// Those of the accounts that any row refers to.
    pub(crate) async fn accounts_in_use(
        &mut self,
        ids: &[AccountId],
    ) -> Result<HashSet<AccountId>> {
        self.ids_in_any_table("account_id", ids).await
    }

    /// Those of the categories that any row refers to.
    pub(crate) async fn categories_in_use(
        &mut self,
        ids: &[CategoryId],
    ) -> Result<HashSet<CategoryId>> {
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let mut used = self.ids_in_any_table("category_id", ids).await?;
        let splits = TransactionFilter {
            is_split: Some(true),
            ..TransactionFilter::default()
        };
        for split in self.transactions(&splits).await? {
            used.extend(split.category_ids().filter(|id| ids.contains(id)));
        }
        Ok(used)
    }

    /// Those of the ids that any table has in a column of this name.
    async fn ids_in_any_table<I: Id>(&mut self, column: &str, ids: &[I]) -> Result<HashSet<I>> {
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let condition = format!("ledger_id = $1 AND {column} IN ({})", id_list(ids));
        let selects: Vec<String> = tables_with(column)
            .iter()
            .map(|table| format!("SELECT DISTINCT {column} FROM {table} WHERE {condition}"))
            .collect();
        let found: Vec<i64> = sqlx::query_scalar(AssertSqlSafe(selects.join(" UNION ")))
            .persistent(false)
            .bind(self.ledger_id())
            .fetch_all(self.connection())
            .await?;
        Ok(found.into_iter().map(I::from).collect())
    }
}

fn tables_with(column: &str) -> Vec<&'static str> {
    fn table_of<R: Row>(_: &[Edit<R>], column: &str) -> Option<&'static str> {
        R::COLUMNS.contains(&column).then_some(R::TABLE)
    }
    let mut tables = Vec::new();
    for_each_table!(edits in ChangeSet::default() => tables.extend(table_of(&edits, column)));
    tables
}

/// The home currency, if chosen, and the remembered facts, oldest first. It is one query, since
/// every chat message needs it.
pub(crate) async fn home_and_facts(
    store: &Store,
    user: UserId,
) -> Result<(Option<Currency>, Vec<String>)> {
    #[derive(FromRow)]
    struct NoteRow {
        currency: Option<String>,
        fact: Option<String>,
    }
    let rows: Vec<NoteRow> = sqlx::query_as(
        "SELECT id, currency, NULL AS fact FROM home_currencies JOIN ledger_members USING (ledger_id) WHERE user_id = $1 \
         UNION ALL SELECT id, NULL, fact FROM memories WHERE user_id = $1 \
         ORDER BY id",
    )
    .bind(user.0)
    .fetch_all(store.reader())
    .await?;
    let code = rows.iter().find_map(|row| row.currency.as_deref());
    let home = code.map(str::parse).transpose()?;
    Ok((home, rows.into_iter().filter_map(|row| row.fact).collect()))
}

fn stored_date(text: &str) -> sqlx::Result<Date> {
    text.parse().map_err(sqlx::Error::decode)
}
