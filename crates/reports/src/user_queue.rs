//! Lets each user do one thing at a time, so that nobody's load falls on the others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use store::UserId;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

/// First come, first served. Waiting holds no thread. Clones share their queues.
#[derive(Clone, Default)]
pub struct UserQueue(Arc<Mutex<HashMap<UserId, Weak<AsyncMutex<()>>>>>);

/// The user's next piece of work starts when this is dropped.
pub struct Turn {
    _held: OwnedMutexGuard<()>,
}

impl UserQueue {
    pub async fn turn(&self, user: UserId) -> Turn {
        Turn {
            _held: self.queue_of(user).lock_owned().await,
        }
    }

    /// A queue exists only while something holds its turn or waits for it.
    fn queue_of(&self, user: UserId) -> Arc<AsyncMutex<()>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(queue) = queues.get(&user).and_then(Weak::upgrade) {
            return queue;
        }
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = Arc::default();
        queues.insert(user, Arc::downgrade(&queue));
        queue
    }
}
