//! Keeps each user's sandbox up to date, and all of them within a memory budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use ledger::Ledger;
use store::UserId;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::spawn_blocking;

use super::copy::LedgerCopy;
use super::{Sandbox, lock};
use crate::Result;
use ledger::{ChangeSet, Rate, RateTable, Transaction};

pub(crate) const MEMORY_BUDGET: usize = 256 << 20;
/// Past this much of the change log, rebuilding is about as quick as patching.
const MAX_PATCH_BYTES: i64 = 1 << 20;
/// How long to let running queries finish before giving up on a patch and building a new copy.
const PATCH_WAIT: Duration = Duration::from_millis(50);
const ROWS_PER_BATCH: usize = 1000;

type Slot = Arc<tokio::sync::Mutex<Option<Arc<Sandbox>>>>;

struct Entry {
    slot: Slot,
    bytes: usize,
    used_at: Instant,
}

pub(crate) struct Sandboxes {
    budget: usize,
    entries: Mutex<HashMap<UserId, Entry>>,
}

impl Sandboxes {
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            entries: Mutex::default(),
        }
    }

    pub(super) async fn current(
        self: &Arc<Self>,
        ledger: &Ledger,
        user: UserId,
    ) -> Result<Arc<Sandbox>> {
        let wanted = ledger.revision(user).await?;
        let mut slot = self.slot(user).lock_owned().await;
        if let Some(sandbox) = slot.as_ref().filter(|sandbox| sandbox.revision == wanted) {
            return Ok(sandbox.clone());
        }
        // A task of its own, so that the work is kept even if the caller goes away.
        let (sandboxes, ledger) = (self.clone(), ledger.clone());
        let refresh = tokio::spawn(async move {
            let sandbox = match patched(slot.take(), &ledger, user).await? {
                Some(sandbox) => sandbox,
                None => build(&ledger, user).await?,
            };
            let bytes =
                lock(&sandbox.copy).bytes()? + sandbox.rates.rates().count() * size_of::<Rate>();
            sandboxes.account_for(user, bytes);
            Ok(slot.insert(Arc::new(sandbox)).clone())
        });
        refresh.await?
    }

    fn slot(&self, user: UserId) -> Slot {
        let used_at = Instant::now();
        let mut entries = lock(&self.entries);
        let entry = entries.entry(user).or_insert_with(|| Entry {
            slot: Slot::default(),
            bytes: 0,
            used_at,
        });
        entry.used_at = used_at;
        entry.slot.clone()
    }

    /// Evicts the least recently used of the others until all fit.
    fn account_for(&self, user: UserId, bytes: usize) {
        let mut entries = lock(&self.entries);
        entries.entry(user).and_modify(|entry| entry.bytes = bytes);
        while entries.values().map(|entry| entry.bytes).sum::<usize>() > self.budget {
            let others = entries.iter().filter(|(other, _)| **other != user);
            let Some((&oldest, _)) = others.min_by_key(|(_, entry)| entry.used_at) else {
                break;
            };
            entries.remove(&oldest);
        }
    }
}

async fn build(ledger: &Ledger, user: UserId) -> Result<Sandbox> {
    let mut reader = ledger.read(user).await?;
    let revision = reader.revision();
    let catalog = reader.catalog().await?;
    let rates = reader.all::<Rate>().await?;
    // The copy is written while the store is still being read, so the rows are never all held.
    let (sender, mut batches) = mpsc::channel::<Vec<Transaction>>(4);
    let building = spawn_blocking(move || {
        let rates = RateTable::new(rates);
        let transactions = std::iter::from_fn(|| batches.blocking_recv()).flatten();
        let copy = Mutex::new(LedgerCopy::build(&catalog, &rates, transactions)?);
        Ok(Sandbox {
            revision,
            catalog,
            rates,
            copy,
            turn: Arc::new(Semaphore::new(1)),
        })
    });
    let mut rows = reader.stream_all().try_chunks(ROWS_PER_BATCH);
    while let Some(batch) = rows.try_next().await.map_err(|failed| failed.1)? {
        if sender.send(batch).await.is_err() {
            break;
        }
    }
    drop((sender, rows));
    drop(reader);
    building.await?
}

/// `None` when it must be rebuilt instead.
async fn patched(
    old: Option<Arc<Sandbox>>,
    ledger: &Ledger,
    user: UserId,
) -> Result<Option<Sandbox>> {
    let Some(old) = old else { return Ok(None) };
    let deadline = Instant::now() + PATCH_WAIT;
    while Arc::strong_count(&old) > 1 && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    let Some(mut sandbox) = Arc::into_inner(old) else {
        return Ok(None);
    };
    let mut reader = ledger.read(user).await?;
    let revision = reader.revision();
    let Some(bodies) = reader
        .changes_since(sandbox.revision, MAX_PATCH_BYTES)
        .await?
    else {
        return Ok(None);
    };
    drop(reader);
    let patch = move || {
        for body in bodies {
            let changes = ChangeSet::from_bytes(&body)?;
            sandbox.catalog.advance(&changes);
            if !lock(&sandbox.copy).patch(&sandbox.catalog, &sandbox.rates, &changes)? {
                return Ok(None);
            }
        }
        Ok(Some(Sandbox {
            revision,
            ..sandbox
        }))
    };
    spawn_blocking(patch).await?
}
