//! Keeps each user's sandbox up to date, and all of them within a memory budget.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use futures::stream::TryChunksError;
use ledger::{ChangeSet, Import, Ledger, Rate, RateTable, Reader, Transaction};
use store::{Cache, UserId};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use super::copy::LedgerCopy;
use super::state::Sandbox;
use crate::coverage::Coverage;
use crate::error::Result;
use crate::user_queue::UserQueue;

/// For the sandboxes of all users together. The latest used always stays.
const MEMORY_BUDGET: usize = 256 << 20;
/// Past this much of the change log, rebuilding is about as quick as patching.
const MAX_PATCH_BYTES: i64 = 1 << 20;
/// How long to let idle snapshots end before giving up on a patch and building a new copy.
const PATCH_WAIT: Duration = Duration::from_millis(50);
const ROWS_PER_BATCH: usize = 1000;
const BATCHES_IN_FLIGHT: usize = 4;

pub(crate) struct Sandboxes {
    cache: Cache<UserId, Arc<Sandbox>>,
    /// For all work in a user's sandboxes, of whichever revision.
    pub queue: UserQueue,
}

impl Sandboxes {
    pub fn new() -> Self {
        Self {
            cache: Cache::new(MEMORY_BUDGET),
            queue: UserQueue::default(),
        }
    }

    pub async fn current(self: &Arc<Self>, ledger: &Ledger, user: UserId) -> Result<Arc<Sandbox>> {
        let revision = ledger.revision(user).await?;
        let mut slot = self.cache.lock(user).await;
        if let Some(sandbox) = &*slot
            && sandbox.revision == revision
        {
            return Ok(sandbox.clone());
        }
        // A task of its own, so that the work is kept even if the caller goes away.
        let sandboxes = self.clone();
        let ledger = ledger.clone();
        let refreshing = tokio::spawn(async move {
            // The queries before it finish first, so that their copy is patched and not doubled.
            let _turn = sandboxes.queue.turn(user).await;
            let sandbox = Arc::new(refresh(slot.take(), &ledger, user).await?);
            sandboxes.cache.resize(user, sandbox.bytes()?);
            *slot = Some(sandbox.clone());
            Ok(sandbox)
        });
        refreshing.await?
    }
}

async fn refresh(old: Option<Arc<Sandbox>>, ledger: &Ledger, user: UserId) -> Result<Sandbox> {
    if let Some(old) = old
        && let Some(old) = once_unused(old).await
        && let Some(sandbox) = patched(old, ledger, user).await?
    {
        return Ok(sandbox);
    }
    build(ledger, user).await
}

/// `None` if a snapshot still holds it after a short wait.
async fn once_unused(sandbox: Arc<Sandbox>) -> Option<Sandbox> {
    let deadline = Instant::now() + PATCH_WAIT;
    while Arc::strong_count(&sandbox) > 1 && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    Arc::into_inner(sandbox)
}

/// `None` when it must be rebuilt instead.
async fn patched(mut sandbox: Sandbox, ledger: &Ledger, user: UserId) -> Result<Option<Sandbox>> {
    let mut reader = ledger.read(user).await?;
    let revision = reader.revision();
    let log = reader.changes_since(sandbox.revision, MAX_PATCH_BYTES);
    let Some(bodies) = log.await? else {
        return Ok(None);
    };
    drop(reader);
    let patching = spawn_blocking(move || {
        for body in bodies {
            let changes = ChangeSet::from_bytes(&body)?;
            sandbox.catalog.advance(&changes);
            sandbox.coverage.follow(&changes.imports);
            let mut copy = sandbox.copy();
            if !copy.can_follow(&changes, &sandbox.catalog) {
                return Ok(None);
            }
            copy.follow(&changes, &sandbox.catalog, &sandbox.rates)?;
        }
        sandbox.revision = revision;
        Ok(Some(sandbox))
    });
    patching.await?
}

/// The copy is written while the store is still being read, so the rows are never all held.
async fn build(ledger: &Ledger, user: UserId) -> Result<Sandbox> {
    let mut reader = ledger.read(user).await?;
    let revision = reader.revision();
    let catalog = reader.catalog().await?;
    let rates = reader.all::<Rate>().await?;
    let (sender, mut batches) = mpsc::channel(BATCHES_IN_FLIGHT);
    let building = spawn_blocking(move || {
        let rates = RateTable::new(rates);
        let transactions = std::iter::from_fn(|| batches.blocking_recv()).flatten();
        let copy = LedgerCopy::build(&catalog, &rates, transactions)?;
        Result::<Sandbox>::Ok(Sandbox::new(revision, catalog, rates, copy))
    });
    send_transactions(&mut reader, sender).await?;
    // Read while the copy makes its indexes.
    let coverage = read_coverage(reader).await?;
    let mut sandbox = building.await??;
    sandbox.coverage = coverage;
    Ok(sandbox)
}

async fn read_coverage(mut reader: Reader<'static>) -> ledger::Result<Coverage> {
    let mut coverage = Coverage::default();
    let mut imports = reader.stream_all::<Import>();
    while let Some(import) = imports.try_next().await? {
        coverage.add(&import);
    }
    Ok(coverage)
}

async fn send_transactions(
    reader: &mut Reader<'static>,
    sender: mpsc::Sender<Vec<Transaction>>,
) -> ledger::Result<()> {
    let mut batches = reader.stream_all().try_chunks(ROWS_PER_BATCH);
    let cause = |TryChunksError(_rows, error)| error;
    while let Some(batch) = batches.try_next().await.map_err(cause)? {
        let builder_has_failed = sender.send(batch).await.is_err();
        if builder_has_failed {
            break;
        }
    }
    Ok(())
}
