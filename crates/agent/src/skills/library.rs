//! Reading, saving, restoring, switching and deleting skills.

use std::sync::Arc;

use skills_core::{Registry, Skill};
use store::{Store, UserId};

use crate::error::{Error, Result};
use crate::skills::archive::{blocking, fetch_skill, store_skill};
use crate::skills::catalog::{Catalog, Switch};
use crate::skills::sync::Catalogs;
use crate::storage::skills;

/// Says what is wrong with a skill's bundled tools. It may block.
pub type SkillCheck = Arc<dyn Fn(&Skill) -> Result<(), String> + Send + Sync>;

pub struct Skills {
    store: Store,
    built_in: Registry,
    catalogs: Catalogs,
    check_tools: SkillCheck,
}

impl Skills {
    pub(crate) fn new(store: Store, built_in: Registry, check_tools: SkillCheck) -> Self {
        Self {
            catalogs: Catalogs::new(store.clone(), built_in.clone()),
            store,
            built_in,
            check_tools,
        }
    }

    pub fn built_in(&self) -> &Registry {
        &self.built_in
    }

    /// The user's skills as they are now, at the cost of one small query when nothing changed.
    /// On any failure it logs and gives what it has.
    pub async fn sync(&self, user: UserId) -> Arc<Catalog> {
        self.catalogs.sync(user).await
    }

    /// A built-in skill or the user's own, with the content of every file.
    pub async fn whole(&self, user: UserId, name: &str) -> Result<Arc<Skill>> {
        match self.built_in.get(name) {
            Some(skill) => Ok(skill.clone()),
            None => self.fetch(user, name).await.map(Arc::new),
        }
    }

    /// The user's own skill, with the content of every file.
    pub async fn fetch(&self, user: UserId, name: &str) -> Result<Skill> {
        fetch_skill(&self.store, user, name).await
    }

    /// Says why this server would not take the skill as a user's own. It may block.
    pub fn check(&self, skill: &Skill) -> Result<()> {
        if self.built_in.get(&skill.name).is_some() {
            return Err(Error::Refused(format!(
                "{} is the name of a built-in skill. Choose another name.",
                skill.name
            )));
        }
        (self.check_tools)(skill).map_err(Error::Refused)
    }

    pub(crate) async fn save(self: &Arc<Self>, user: UserId, skill: Arc<Skill>) -> Result<()> {
        let library = self.clone();
        let unchecked = skill.clone();
        let packing = blocking(move || -> Result<Vec<u8>> {
            library.check(&unchecked)?;
            Ok(unchecked.pack())
        });
        let archive = packing.await?;
        let mut tx = self.store.begin().await?;
        store_skill(&mut tx, user, &skill, archive).await?;
        Ok(tx.commit().await?)
    }

    /// The hash of the version that the user's skill last replaced, if any.
    pub async fn replaced_hash(&self, user: UserId, name: &str) -> Result<Option<String>> {
        skills::replaced_hash(&self.store, user, name).await
    }

    /// Brings back the replaced version, and keeps the present one in its place. It is named by
    /// its hash, so that asking twice does not swap them back.
    pub async fn restore(&self, user: UserId, name: &str, hash: &str) -> Result<()> {
        let catalog = self.sync(user).await;
        let present = catalog.own.get(name).ok_or(Error::NotFound("skill"))?;
        if present.hash == hash {
            return Ok(());
        }
        let mut tx = self.store.begin().await?;
        let was_kept = skills::restore(&mut tx, user, name, hash).await?;
        if !was_kept {
            let message = "The skill has changed again, and that version is no longer kept.";
            return Err(Error::Refused(message.into()));
        }
        Ok(tx.commit().await?)
    }

    pub async fn delete(&self, user: UserId, name: &str) -> Result<()> {
        let was_deleted = skills::delete(&self.store, user, name).await?;
        let is_built_in = self.built_in.get(name).is_some();
        if !was_deleted && is_built_in {
            let message = "A built-in skill cannot be deleted. Switch it off instead.";
            return Err(Error::Refused(message.into()));
        }
        if !was_deleted {
            return Err(Error::NotFound("skill"));
        }
        // The switch goes too, unless it belongs to a built-in skill of the same name.
        if !is_built_in {
            skills::set_switch(&self.store, user, name, Switch::default()).await?;
        }
        Ok(())
    }

    pub async fn set_switch(&self, user: UserId, name: &str, switch: Switch) -> Result<()> {
        let catalog = self.sync(user).await;
        let exists = catalog.is_built_in(name) || catalog.own.contains_key(name);
        if !exists {
            return Err(Error::NotFound("skill"));
        }
        skills::set_switch(&self.store, user, name, switch).await
    }
}
