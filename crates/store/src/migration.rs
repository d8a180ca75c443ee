//! One step in the history of a database's format.

use std::sync::Arc;

use futures::future::BoxFuture;
use sqlx::AnyConnection;

const STORE_MIGRATIONS: &[Migration] = &[
    Migration::sql(1, include_str!("../migrations/0001_users.sql")),
    Migration::sql(4, include_str!("../migrations/0004_sign_in.sql")),
    Migration::sql(5, include_str!("../migrations/0005_jobs.sql")),
    Migration::sql(
        11,
        include_str!("../migrations/0011_owner_and_preferences.sql"),
    ),
    Migration::sql(12, include_str!("../migrations/0012_british_locale.sql")),
];

/// A migration that SQL cannot express.
pub type Rewrite = for<'a> fn(&'a mut AnyConnection) -> BoxFuture<'a, sqlx::Result<()>>;

/// Versions are counted across all crates, and the highest is the database's format. Never change
/// a released migration; add one with the next version.
#[derive(Clone, Copy)]
pub struct Migration {
    pub(crate) version: i64,
    pub(crate) step: Step,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Sql(&'static str),
    Rewrite(Rewrite),
}

impl Migration {
    pub const fn sql(version: i64, statements: &'static str) -> Self {
        Self {
            version,
            step: Step::Sql(statements),
        }
    }

    pub const fn rewrite(version: i64, rewrite: Rewrite) -> Self {
        Self {
            version,
            step: Step::Rewrite(rewrite),
        }
    }
}

/// The store's own migrations and the other crates', oldest first.
pub(crate) fn in_order(others: &[&[Migration]]) -> Arc<[Migration]> {
    let mut all = others.concat();
    all.extend(STORE_MIGRATIONS);
    all.sort_by_key(|migration| migration.version);
    let are_distinct = all.is_sorted_by(|one, next| one.version < next.version);
    assert!(are_distinct, "two migrations have the same version");
    all.into()
}
