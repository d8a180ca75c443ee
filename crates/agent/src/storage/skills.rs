//! The `user_skills`, `replaced_skills` and `skill_switches` tables.

use std::collections::BTreeMap;

use skills_core::Skill;
use sqlx::FromRow;
use store::{Store, Tx, UserId};

use crate::error::Result;
use crate::skills::catalog::Switch;

/// What a user has, by the name of the skill, without any content.
#[derive(Default)]
pub struct Manifest {
    /// The hash of each of their own skills.
    pub hashes: BTreeMap<String, String>,
    pub switches: BTreeMap<String, Switch>,
}

/// It has either a hash or a switch, and the other is empty.
#[derive(FromRow)]
struct ManifestRow {
    name: String,
    hash: String,
    switch: String,
}

/// One query for both tables, because it runs before every message.
pub async fn manifest(store: &Store, user: UserId) -> Result<Manifest> {
    let rows: Vec<ManifestRow> = sqlx::query_as(
        "SELECT name, hash, '' AS switch FROM user_skills WHERE user_id = $1 \
         UNION ALL SELECT name, '', switch FROM skill_switches WHERE user_id = $1",
    )
    .bind(user.0)
    .fetch_all(store.reader())
    .await?;
    let mut manifest = Manifest::default();
    for row in rows {
        if let Ok(switch) = row.switch.parse() {
            manifest.switches.insert(row.name, switch);
        } else {
            manifest.hashes.insert(row.name, row.hash);
        }
    }
    Ok(manifest)
}

pub async fn find_archive(store: &Store, user: UserId, name: &str) -> Result<Option<Vec<u8>>> {
    let archive =
        sqlx::query_scalar("SELECT archive FROM user_skills WHERE user_id = $1 AND name = $2")
            .bind(user.0)
            .bind(name)
            .fetch_optional(store.reader())
            .await?;
    Ok(archive)
}

/// How many skills the user has besides the one of this name.
pub async fn count_others(tx: &mut Tx, user: UserId, name: &str) -> Result<i64> {
    let count =
        sqlx::query_scalar("SELECT COUNT(*) FROM user_skills WHERE user_id = $1 AND name <> $2")
            .bind(user.0)
            .bind(name)
            .fetch_one(&mut **tx)
            .await?;
    Ok(count)
}

/// The version that it replaces is kept, in place of the one before that.
pub async fn save(tx: &mut Tx, user: UserId, skill: &Skill, archive: Vec<u8>) -> Result<()> {
    replace(tx, user, &skill.name, &skill.hash, archive).await
}

async fn replace(
    tx: &mut Tx,
    user: UserId,
    name: &str,
    hash: &str,
    archive: Vec<u8>,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO replaced_skills (user_id, name, hash, archive) \
         SELECT user_id, name, hash, archive FROM user_skills \
         WHERE user_id = $1 AND name = $2 AND hash <> $3 \
         ON CONFLICT (user_id, name) \
         DO UPDATE SET hash = excluded.hash, archive = excluded.archive",
    )
    .bind(user.0)
    .bind(name)
    .bind(hash)
    .execute(&mut **tx)
    .await?;
    sqlx::query(
        "INSERT INTO user_skills (user_id, name, hash, archive) VALUES ($1, $2, $3, $4) \
         ON CONFLICT (user_id, name) \
         DO UPDATE SET hash = excluded.hash, archive = excluded.archive",
    )
    .bind(user.0)
    .bind(name)
    .bind(hash)
    .bind(archive)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn replaced_hash(store: &Store, user: UserId, name: &str) -> Result<Option<String>> {
    let hash =
        sqlx::query_scalar("SELECT hash FROM replaced_skills WHERE user_id = $1 AND name = $2")
            .bind(user.0)
            .bind(name)
            .fetch_optional(store.reader())
            .await?;
    Ok(hash)
}

/// Swaps the skill with its replaced version. Returns whether that version had this hash.
pub async fn restore(tx: &mut Tx, user: UserId, name: &str, hash: &str) -> Result<bool> {
    let archive = sqlx::query_scalar(
        "SELECT archive FROM replaced_skills WHERE user_id = $1 AND name = $2 AND hash = $3",
    )
    .bind(user.0)
    .bind(name)
    .bind(hash)
    .fetch_optional(&mut **tx)
    .await?;
    let Some(archive) = archive else {
        return Ok(false);
    };
    replace(tx, user, name, hash, archive).await?;
    Ok(true)
}

/// Returns whether the user had such a skill. Its replaced version goes with it.
pub async fn delete(store: &Store, user: UserId, name: &str) -> Result<bool> {
    let deleted = sqlx::query("DELETE FROM user_skills WHERE user_id = $1 AND name = $2")
        .bind(user.0)
        .bind(name)
        .execute(store.writer())
        .await?;
    Ok(deleted.rows_affected() > 0)
}

/// The default has no row.
pub async fn set_switch(store: &Store, user: UserId, name: &str, switch: Switch) -> Result<()> {
    let query = if switch == Switch::default() {
        sqlx::query("DELETE FROM skill_switches WHERE user_id = $1 AND name = $2")
            .bind(user.0)
            .bind(name)
    } else {
        sqlx::query(
            "INSERT INTO skill_switches (user_id, name, switch) VALUES ($1, $2, $3) \
             ON CONFLICT (user_id, name) DO UPDATE SET switch = excluded.switch",
        )
        .bind(user.0)
        .bind(name)
        .bind(switch.as_str())
    };
    query.execute(store.writer()).await?;
    Ok(())
}
