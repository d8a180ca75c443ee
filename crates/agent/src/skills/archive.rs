//! A user's own skill is stored as a zip archive.

use std::panic::resume_unwind;

use skills_core::Skill;
use store::{Store, Tx, UserId};

use crate::error::{Error, Result};
use crate::storage::skills;

const MAX_SKILLS_PER_USER: i64 = 200;

/// Writes a checked skill, as [`Skill::pack`] packed it.
pub async fn store_skill(tx: &mut Tx, user: UserId, skill: &Skill, archive: Vec<u8>) -> Result<()> {
    if skills::count_others(tx, user, &skill.name).await? >= MAX_SKILLS_PER_USER {
        return Err(Error::Refused(format!(
            "You can have {MAX_SKILLS_PER_USER} skills at most. Delete one first."
        )));
    }
    skills::save(tx, user, skill, archive).await
}

/// The archive is checked again as it is unpacked.
pub async fn fetch_skill(store: &Store, user: UserId, name: &str) -> Result<Skill> {
    let archive = skills::find_archive(store, user, name).await?;
    let archive = archive.ok_or(Error::NotFound("skill"))?;
    let unpacked = blocking(move || Skill::from_upload(&archive)).await;
    unpacked.map_err(|_| {
        Error::Refused("The stored copy of this skill is damaged. Upload it again.".into())
    })
}

/// Packing and unpacking can take long enough to hold up other requests.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| resume_unwind(error.into_panic()))
}
