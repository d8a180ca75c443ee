//! What a server keeps in memory for each user or ledger, within a budget of bytes.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

/// Evicts whatever was used longest ago. Each value has a lock of its own, so that it is refreshed
/// once however many ask for it.
pub struct Cache<K, V> {
    budget_bytes: usize,
    slots: Mutex<HashMap<K, Slot<V>>>,
}

struct Slot<V> {
    value: Arc<AsyncMutex<Option<V>>>,
    bytes: usize,
    used_at: Instant,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn new(budget_bytes: usize) -> Self {
        Self {
            budget_bytes,
            slots: Mutex::default(),
        }
    }

    /// Waits for the key's value, which is `None` at first and after an eviction. Having changed
    /// it, call [`resize`](Self::resize).
    pub async fn lock(&self, key: K) -> OwnedMutexGuard<Option<V>> {
        self.touch(key).lock_owned().await
    }

    /// Records the size of the key's value, and evicts others until all fit.
    pub fn resize(&self, key: K, bytes: usize) {
        let mut slots = self.slots();
        if let Some(slot) = slots.get_mut(&key) {
            slot.bytes = bytes;
        }
        while slots.values().map(|slot| slot.bytes).sum::<usize>() > self.budget_bytes {
            let others = slots.iter().filter(|(other, _)| **other != key);
            let Some((&oldest, _)) = others.min_by_key(|(_, slot)| slot.used_at) else {
                return;
            };
            slots.remove(&oldest);
        }
    }

    fn touch(&self, key: K) -> Arc<AsyncMutex<Option<V>>> {
        let used_at = Instant::now();
        let mut slots = self.slots();
        let slot = slots.entry(key).or_insert_with(|| Slot {
            value: Arc::default(),
            bytes: 0,
            used_at,
        });
        slot.used_at = used_at;
        slot.value.clone()
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<K, Slot<V>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
