//! Deletes uploads that nobody has used for a week.
//!
//! A file that a waiting card or the host's own data refers to stays. So does an image or a PDF that
//! a chat shows, which `deleted_thread.rs` deletes with that chat.

use std::sync::Arc;
use std::time::Duration;

use store::{Job, Store, UserId};

use crate::error::Result;
use crate::files::file::{DAY_MS, OTHER_TYPE};
use crate::host::Host;
use crate::storage::files::{self, UnusedFile};

const KEEP_DAYS: i64 = 7;
const INTERVAL: Duration = Duration::from_secs(60 * 60);

pub fn job(store: Store, host: Arc<dyn Host>) -> Job {
    Job::new("sweep-unused-files", INTERVAL, move || {
        sweep(store.clone(), host.clone())
    })
}

async fn sweep(store: Store, host: Arc<dyn Host>) -> Result<()> {
    let week = KEEP_DAYS * DAY_MS;
    let cutoff = store.clock().now_ms() - week;
    let unused = files::unused(&store, OTHER_TYPE, cutoff).await?;
    for file in not_needed_by_host(&*host, &unused).await {
        files::delete_unused(&store, &file.id, cutoff).await?;
    }

    // Looking through every chat is slow, so a document is looked for only in its second week.
    let documents = files::last_used_during(&store, OTHER_TYPE, cutoff - week..cutoff).await?;
    for file in not_needed_by_host(&*host, &documents).await {
        if !files::is_referred_to(&store, UserId(file.user_id), &file.id).await? {
            files::delete_unused(&store, &file.id, cutoff).await?;
        }
    }
    Ok(())
}

/// `files` are ordered by user.
async fn not_needed_by_host<'a>(host: &dyn Host, files: &'a [UnusedFile]) -> Vec<&'a UnusedFile> {
    let mut not_needed = Vec::new();
    let by_user: Vec<_> = files.chunk_by(|a, b| a.user_id == b.user_id).collect();
    for users_files in by_user {
        match host.files_in_use(UserId(users_files[0].user_id)).await {
            Ok(in_use) => {
                not_needed.extend(users_files.iter().filter(|file| !in_use.contains(&file.id)))
            }
            Err(error) => {
                tracing::warn!(error, "kept one user's files, not knowing which are in use")
            }
        }
    }
    not_needed
}
