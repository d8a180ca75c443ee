//! Pairs anywhere in the ledger that may be a transfer or the same payment twice.

use std::collections::{BTreeSet, HashMap, HashSet};

use store::UserId;
use tokio::task::spawn_blocking;

use super::pairing::NEAR_DAYS;
use super::wording::Wording;
use super::{merges, record, transfers};
use crate::error::invalid;
use crate::{
    Catalog, Dismissal, Draft, Import, Ledger, RateTable, Result, Transaction, TransactionType,
    table,
};

/// Each list has the newest first.
#[derive(Clone, Debug, Default)]
pub struct Suggestions {
    /// Money out, then money in. [`Draft::link`] takes one.
    pub transfers: Vec<Suggestion>,
    /// The logged or earlier row, then the bank's. [`Draft::merge`] takes one.
    pub duplicates: Vec<Suggestion>,
}

#[derive(Clone, Debug)]
pub struct Suggestion {
    /// [`Draft::dismiss`] takes this.
    pub key: String,
    pub first: Transaction,
    pub second: Transaction,
}

const UNLINKED_INFLOW: &str = "flow > 0 AND counterpart_id IS NULL AND kind <> 'expense'";

impl Ledger {
    /// Leaves out what the user has dismissed.
    pub async fn suggestions(&self, user: UserId) -> Result<Suggestions> {
        let mut tx = self.store.snapshot().await?;
        let catalog = Catalog::load(&mut tx, user).await?;
        let dismissed = table::all::<Dismissal>(&mut tx, user).await?;
        let imports = table::all::<Import>(&mut tx, user).await?;
        let doubts: Vec<(i64, i64)> = record::sources(&imports)
            .flat_map(|(_, source)| &source.doubts)
            .copied()
            .collect();
        let ids: Vec<i64> = doubts.iter().flat_map(|&(a, b)| [a, b]).collect();
        let doubted = table::by_ids::<Transaction>(&mut tx, user, &ids).await?;

        // Few rows are inflows or typed in, so they pick the others out and the rest is never read.
        let mut inflows = table::select::<Transaction>(&mut tx, user, UNLINKED_INFLOW).await?;
        inflows.retain(|row| {
            row.kind == TransactionType::Transfer || !Wording::of_row(row).is_ordinary()
        });
        let currencies: HashSet<_> = catalog
            .accounts
            .iter()
            .map(|account| account.currency)
            .collect();
        let is_moved = |row: &&Transaction| {
            currencies.len() > 1
                && (row.kind == TransactionType::Transfer || Wording::of_row(row).transfer)
        };
        let condition = format!(
            "flow < 0 AND counterpart_id IS NULL AND ({} OR date IN ({}))",
            near_any(inflows.iter(), -1),
            dates_near(inflows.iter().filter(is_moved))
        );
        inflows.extend(table::select::<Transaction>(&mut tx, user, &condition).await?);
        let rates = match currencies.len() {
            0 | 1 => Vec::new(),
            _ => transfers::rates_of(&mut tx, user, &currencies).await?,
        };
        let (mut logged, mut bank) = (Vec::new(), Vec::new());
        if !imports.is_empty() {
            logged = table::select::<Transaction>(&mut tx, user, "import_key IS NULL").await?;
            let condition = format!("import_key IS NOT NULL AND {}", near_any(logged.iter(), 1));
            bank = table::select::<Transaction>(&mut tx, user, &condition).await?;
        }
        tx.commit().await?;

        let find = move || {
            let dismissed: HashSet<String> =
                dismissed.into_iter().map(|row| row.suggestion).collect();
            let list = |kind: &str, pairs: Vec<(&Transaction, &Transaction)>| {
                let suggestion = |(first, second): (&Transaction, &Transaction)| {
                    let key = format!("{kind}:{}:{}", first.id, second.id);
                    let (first, second) = (first.clone(), second.clone());
                    (!dismissed.contains(&key)).then_some(Suggestion { key, first, second })
                };
                let mut list: Vec<_> = pairs.into_iter().filter_map(suggestion).collect();
                list.sort_by_key(|one| std::cmp::Reverse((one.second.date, one.second.id)));
                list
            };
            let rows: Vec<&Transaction> = inflows.iter().collect();
            let moved = transfers::find(&rows, &catalog, &RateTable::new(rates));
            let moved = moved
                .iter()
                .map(|found| (rows[found.from], rows[found.to]))
                .collect();

            let doubted: HashMap<i64, &Transaction> =
                doubted.iter().map(|row| (row.id, row)).collect();
            let doubts = doubts
                .iter()
                .filter_map(|(a, b)| Some((*doubted.get(a)?, *doubted.get(b)?)));
            let matches = merges::find(&numbered(&logged), &numbered(&bank), &catalog);
            let twice = matches
                .iter()
                .map(|found| (&logged[found.logged], &bank[found.bank]));
            let twice = twice
                .chain(doubts.filter(|(a, b)| a.money() == b.money()))
                .collect();
            Suggestions {
                transfers: list("transfer", moved),
                duplicates: list("duplicate", twice),
            }
        };
        Ok(spawn_blocking(find).await?)
    }
}

fn numbered(rows: &[Transaction]) -> Vec<(usize, &Transaction)> {
    rows.iter().enumerate().collect()
}

/// SQL for the dates near any of the rows.
fn dates_near<'a>(rows: impl Iterator<Item = &'a Transaction>) -> String {
    let days: BTreeSet<_> = rows.map(|row| record::day(row.date)).collect();
    let days: BTreeSet<_> = days
        .iter()
        .flat_map(|day| day - NEAR_DAYS..=day + NEAR_DAYS)
        .collect();
    days.iter().fold("''".into(), |list, day| {
        list + &format!(",'{}'", record::date(*day))
    })
}

/// An SQL condition that holds for whatever is near one of the rows with its flow times `sign`.
fn near_any<'a>(rows: impl Iterator<Item = &'a Transaction> + Clone, sign: i64) -> String {
    let flows: BTreeSet<i64> = rows
        .clone()
        .map(|row| row.flow * sign)
        .chain([i64::MAX])
        .collect();
    format!(
        "(flow IN ({}) AND date IN ({}))",
        table::id_list(&Vec::from_iter(flows)),
        dates_near(rows)
    )
}

impl Draft {
    /// Makes one row of two that record the same payment. The bank's date, account and text stay,
    /// with the payee, category, note, split and receipt that the user gave. Returns its id.
    pub async fn merge(&mut self, a: i64, b: i64) -> Result<i64> {
        let mut rows = [self.transaction(a).await?, self.transaction(b).await?];
        rows.sort_by_key(|row| (row.import_key.is_none(), row.id));
        let [kept, gone] = rows;
        if kept.id == gone.id || kept.money() != gone.money() {
            return Err(invalid!(
                "Choose two different transactions of the same amount to merge."
            ));
        }
        // Of two rows of one origin, the earlier is the one that the user has worked on.
        let is_earlier = kept.import_key.is_some() == gone.import_key.is_some();
        let merged = match is_earlier && kept.counterpart_id.is_none() {
            true => merges::merged(&kept, &gone),
            false => merges::merged(&gone, &kept),
        };
        let counterpart = merged
            .counterpart_id
            .filter(|_| kept.counterpart_id.is_none());
        let Transaction {
            id,
            account_id,
            date,
            counterpart_id,
            import_key,
            ..
        } = kept;
        let (bank_text, bank_id) = (kept.bank_text.clone(), kept.bank_id.clone());
        let merged = Transaction {
            id,
            account_id,
            date,
            counterpart_id,
            import_key,
            bank_text,
            bank_id,
            ..merged
        };
        self.delete(&[gone.id]).await?;
        self.replace(kept, merged)?;
        if let Some(counterpart) = counterpart {
            self.link(id, counterpart).await?;
        }
        Ok(id)
    }

    /// The imported row that most likely records the same payment as a logged one, such as a
    /// receipt's, and whether their payees agree with no other candidate.
    pub async fn bank_row_for(&self, logged: i64) -> Result<Option<(Transaction, bool)>> {
        let logged = self.transaction(logged).await?;
        let condition = near_any([&logged].into_iter(), 1);
        let bank = self
            .find(&condition, |row: &Transaction| row.import_key.is_some())
            .await?;
        let found = merges::find(&[(0, &logged)], &numbered(&bank), self.catalog()).pop();
        Ok(found.map(|found| (bank[found.bank].clone(), found.is_likely)))
    }
}
