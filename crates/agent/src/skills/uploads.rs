//! Saving, reading and deleting a user's own skills.

use std::sync::Arc;

use skills_core::Skill;
use store::{Tx, UserId};

use super::{Skills, Switch};
use crate::{Agent, Error, Result};

pub const MAX_SKILLS_PER_USER: i64 = 200;

impl Agent {
    /// Says why this server would not take the skill as a user's own. It may block.
    pub fn check_user_skill(&self, skill: &Skill) -> Result<()> {
        if self.skills.built_in.get(&skill.name).is_some() {
            return Err(Error::Refused(format!(
                "{} is the name of a built-in skill. Choose another name.",
                skill.name
            )));
        }
        if let Some(tool) = skill
            .tools
            .iter()
            .find(|tool| self.is_taken(&tool.name, skill))
        {
            return Err(Error::Refused(format!(
                "tools.yaml: {} is the name of a built-in tool. Choose another name.",
                tool.name
            )));
        }
        self.host.check_skill(skill).map_err(Error::Refused)
    }

    /// Adds the skill, or replaces the user's skill of that name.
    pub async fn save_skill(&self, user: UserId, skill: Arc<Skill>) -> Result<()> {
        let (agent, packed) = (self.clone(), skill.clone());
        let archive =
            blocking(move || agent.check_user_skill(&packed).map(|()| packed.pack())).await?;
        let mut tx = self.store.begin().await?;
        store_skill(&mut tx, user, &skill, archive).await?;
        Ok(tx.commit().await?)
    }
}

/// Writes a checked skill, as [`Skill::pack`] packed it.
pub async fn store_skill(tx: &mut Tx, user: UserId, skill: &Skill, archive: Vec<u8>) -> Result<()> {
    let others = sqlx::query_scalar::<_, i64>(
        "SELECT COUNT(*) FROM user_skills WHERE user_id = $1 AND name <> $2",
    );
    if others
        .bind(user.0)
        .bind(&skill.name)
        .fetch_one(&mut **tx)
        .await?
        >= MAX_SKILLS_PER_USER
    {
        return Err(Error::Refused(format!(
            "You can have {MAX_SKILLS_PER_USER} skills at most. Delete one first."
        )));
    }
    sqlx::query(
        "INSERT INTO user_skills (user_id, name, hash, archive) VALUES ($1, $2, $3, $4) \
         ON CONFLICT (user_id, name) DO UPDATE SET hash = excluded.hash, archive = excluded.archive",
    )
    .bind(user.0)
    .bind(&skill.name)
    .bind(&skill.hash)
    .bind(archive)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

impl Skills {
    /// A built-in skill or the user's own, with the content of every file.
    pub async fn whole(&self, user: UserId, name: &str) -> Result<Arc<Skill>> {
        match self.built_in.get(name) {
            Some(skill) => Ok(skill.clone()),
            None => self.fetch(user, name).await.map(Arc::new),
        }
    }

    /// The user's own skill. The archive is checked again as it is unpacked.
    pub async fn fetch(&self, user: UserId, name: &str) -> Result<Skill> {
        let select =
            sqlx::query_scalar("SELECT archive FROM user_skills WHERE user_id = $1 AND name = $2");
        let archive: Vec<u8> = select
            .bind(user.0)
            .bind(name)
            .fetch_optional(self.store.reader())
            .await?
            .ok_or(Error::NotFound("skill"))?;
        let damaged =
            |_| Error::Refused("The stored copy of this skill is damaged. Upload it again.".into());
        blocking(move || Skill::from_upload(&archive))
            .await
            .map_err(damaged)
    }

    pub async fn delete(&self, user: UserId, name: &str) -> Result<()> {
        let is_built_in = self.built_in.get(name).is_some();
        let delete = sqlx::query("DELETE FROM user_skills WHERE user_id = $1 AND name = $2")
            .bind(user.0)
            .bind(name);
        match (
            delete.execute(self.store.writer()).await?.rows_affected(),
            is_built_in,
        ) {
            (0, true) => Err(Error::Refused(
                "A built-in skill cannot be deleted. Switch it off instead.".into(),
            )),
            (0, false) => Err(Error::NotFound("skill")),
            (_, true) => Ok(()),
            (_, false) => self.write_switch(user, name, Switch::OnDemand).await,
        }
    }

    pub async fn set_switch(&self, user: UserId, name: &str, switch: Switch) -> Result<()> {
        let catalog = self.sync(user).await;
        if !catalog.is_built_in(name) && !catalog.own.contains_key(name) {
            return Err(Error::NotFound("skill"));
        }
        self.write_switch(user, name, switch).await
    }

    async fn write_switch(&self, user: UserId, name: &str, switch: Switch) -> Result<()> {
        let write = match switch {
            Switch::OnDemand => sqlx::query(
                "DELETE FROM skill_switches WHERE user_id = $1 AND name = $2 AND switch <> $3",
            ),
            _ => sqlx::query(
                "INSERT INTO skill_switches (user_id, name, switch) VALUES ($1, $2, $3) \
                 ON CONFLICT (user_id, name) DO UPDATE SET switch = excluded.switch",
            ),
        };
        Ok(write
            .bind(user.0)
            .bind(name)
            .bind(switch.as_str())
            .execute(self.store.writer())
            .await
            .map(drop)?)
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
