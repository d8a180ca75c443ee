//! Deletes a thread's images and PDFs with it, unless something else has a use for them.
//!
//! A file stays if another thread shows it, a waiting card names it, or the host's data refers to
//! it. It also stays if an approved change ever named it: the host's data may have let go of it
//! since, but an undo could bring it back.

use store::{Store, UserId};

use crate::error::Result;
use crate::files::file::{DAY_MS, OTHER_TYPE};
use crate::host::Host;
use crate::storage::files;

pub struct ThreadDocuments {
    user: UserId,
    ids: Vec<String>,
    found_at: i64,
}

impl ThreadDocuments {
    /// For just before the thread is deleted, since its messages and cards go with it.
    pub async fn find(store: &Store, user: UserId, thread: &str) -> Result<Self> {
        files::mark_approved_in_thread(store, user, thread).await?;
        let found_at = store.clock().now_ms();
        // One that is spared as recent is left to the sweep.
        let recently = found_at - DAY_MS;
        let ids = files::attached_in_thread(store, user, thread, OTHER_TYPE, recently).await?;
        Ok(Self {
            user,
            ids,
            found_at,
        })
    }

    /// For after the thread is deleted.
    pub async fn delete_unused(self, store: &Store, host: &dyn Host) -> Result<()> {
        if self.ids.is_empty() {
            return Ok(());
        }
        let in_use = match host.files_in_use(self.user).await {
            Ok(in_use) => in_use,
            Err(error) => {
                tracing::warn!(%error, "kept a deleted chat's files, which may be in use");
                return Ok(());
            }
        };
        for id in self.ids.iter().filter(|id| !in_use.contains(id)) {
            if !files::is_referred_to(store, self.user, id).await? {
                files::delete_unused(store, id, self.found_at + 1).await?;
            }
        }
        Ok(())
    }
}
