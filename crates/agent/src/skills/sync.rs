//! Keeps this server's copy of each user's skills in step with the database, by content hash.

use std::collections::BTreeMap;
use std::sync::Arc;

use skills_core::{Registry, Skill, ToolKind};
use store::{Cache, Store, UserId};

use crate::error::Result;
use crate::skills::archive::fetch_skill;
use crate::skills::catalog::Catalog;
use crate::storage::skills;

const CACHE_BYTES: usize = 32 << 20;
/// What a user with no skills of their own counts for.
const BYTES_PER_USER: usize = 1 << 10;

pub struct Catalogs {
    store: Store,
    built_in: Registry,
    cache: Cache<UserId, Arc<Catalog>>,
}

impl Catalogs {
    pub fn new(store: Store, built_in: Registry) -> Self {
        Self {
            store,
            built_in,
            cache: Cache::new(CACHE_BYTES),
        }
    }

    pub async fn sync(&self, user: UserId) -> Arc<Catalog> {
        // Held to the end, so that syncs that come together fetch a changed skill once.
        let mut slot = self.cache.lock(user).await;
        let cached = slot.get_or_insert_with(|| {
            self.cache.resize(user, BYTES_PER_USER);
            Arc::new(Catalog::new(
                &self.built_in,
                BTreeMap::new(),
                BTreeMap::new(),
            ))
        });
        match self.newer_than(cached, user).await {
            Ok(None) => {}
            Ok(Some(catalog)) => {
                self.cache.resize(user, size_in_bytes(&catalog));
                *cached = Arc::new(catalog);
            }
            Err(error) => tracing::warn!(%error, "could not sync skills; using the cached ones"),
        }
        cached.clone()
    }

    /// `None` if nothing has changed.
    async fn newer_than(&self, cached: &Catalog, user: UserId) -> Result<Option<Catalog>> {
        let manifest = skills::manifest(&self.store, user).await?;
        let mut own = cached.own.clone();
        own.retain(|name, _| manifest.hashes.contains_key(name));
        let mut has_changed = own.len() != cached.own.len() || manifest.switches != cached.switches;

        for (name, hash) in manifest.hashes {
            let is_current = own.get(&name).is_some_and(|skill| skill.hash == hash);
            if is_current {
                continue;
            }
            match fetch_skill(&self.store, user, &name).await {
                Ok(skill) => {
                    own.insert(name, Arc::new(without_bulk(skill)));
                    has_changed = true;
                }
                Err(error) => {
                    tracing::warn!(%error, "could not fetch a skill; using the cached one, if any");
                }
            }
        }
        Ok(has_changed.then(|| Catalog::new(&self.built_in, own, manifest.switches)))
    }
}

fn size_in_bytes(catalog: &Catalog) -> usize {
    let own = catalog.own().map(|skill| skill.size() + skill.body.len());
    BYTES_PER_USER + own.sum::<usize>()
}

/// Keeps the names of all files, but only the content that a tool needs to run.
fn without_bulk(mut skill: Skill) -> Skill {
    for (path, content) in &mut skill.files {
        let is_script = skill
            .tools
            .iter()
            .any(|tool| matches!(&tool.kind, ToolKind::Script(script) if script == path));
        if !is_script {
            *content = Vec::new();
        }
    }
    skill
}
