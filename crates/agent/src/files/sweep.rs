//! Deletes uploads that nobody has used for a week.
//!
//! Images and PDFs stay, because chats and cards go on showing them; `deleted_thread.rs` deletes
//! those. A file that a waiting card or the host's own data refers to stays too.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use store::{Job, Store, UserId};

use crate::files::file::{DAY_MS, OTHER_TYPE};
use crate::host::Host;
use crate::storage::files;

const KEEP_DAYS: i64 = 7;
const INTERVAL: Duration = Duration::from_secs(60 * 60);

pub fn job(store: Store, host: Arc<dyn Host>) -> Job {
    Job::new("sweep-unused-files", INTERVAL, move || {
        sweep(store.clone(), host.clone())
    })
}

async fn sweep(store: Store, host: Arc<dyn Host>) -> Result<(), Box<dyn Error + Send + Sync>> {
    let cutoff = store.clock().now_ms() - KEEP_DAYS * DAY_MS;
    let unused = files::unused(&store, OTHER_TYPE, cutoff).await?;
    for users_files in unused.chunk_by(|a, b| a.user_id == b.user_id) {
        let in_use = match host.files_in_use(UserId(users_files[0].user_id)).await {
            Ok(in_use) => in_use,
            Err(error) => {
                tracing::warn!(error, "kept one user's files, not knowing which are in use");
                continue;
            }
        };
        for file in users_files {
            if !in_use.contains(&file.id) {
                files::delete_unused(&store, &file.id, cutoff).await?;
            }
        }
    }
    Ok(())
}
