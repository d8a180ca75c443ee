//! All of this crate's SQL, a file to each table. The tables are made in `migrations/`.

pub mod approvals;
pub mod artifacts;
pub mod events;
pub mod files;
pub mod leases;
pub mod models;
pub mod sent_messages;
pub mod skills;
pub mod task_runs;
pub mod tasks;
pub mod threads;

use store::Migration;

/// The agent's tables, for [`store::Store::sqlite`] or [`store::Store::postgres`].
pub const MIGRATIONS: &[Migration] = &[
    Migration::sql(2, include_str!("../../migrations/0002_threads.sql")),
    Migration::sql(6, include_str!("../../migrations/0006_artifact_kinds.sql")),
    Migration::sql(9, include_str!("../../migrations/0009_approved_files.sql")),
    Migration::sql(
        10,
        include_str!("../../migrations/0010_retries_and_replaced_skills.sql"),
    ),
    Migration::sql(20, include_str!("../../migrations/0020_tasks.sql")),
];
