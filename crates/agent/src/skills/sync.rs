//! Keeps this server's copy of each user's skills in step with the database, by content hash.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use skills_core::{Skill, ToolKind};
use store::UserId;

use super::{Catalog, Skills, Switch};
use crate::Result;

const CACHE_BYTES: usize = 32 << 20;
const BYTES_PER_USER: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<UserId, Entry>>);

struct Entry {
    /// Its lock serialises the user's syncs.
    catalog: Arc<tokio::sync::Mutex<Arc<Catalog>>>,
    bytes: usize,
    used: Instant,
}

impl Cache {
    fn lock(&self) -> MutexGuard<'_, HashMap<UserId, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records the user's new size, and evicts those who were served longest ago.
    fn resize(&self, user: UserId, catalog: &Catalog) {
        let mut entries = self.lock();
        if let Some(entry) = entries.get_mut(&user) {
            entry.bytes = BYTES_PER_USER
                + catalog
                    .own()
                    .map(|skill| skill.size() + skill.body.len())
                    .sum::<usize>();
        }
        while entries.values().map(|entry| entry.bytes).sum::<usize>() > CACHE_BYTES {
            let others = entries.iter().filter(|(other, _)| **other != user);
            let Some((&oldest, _)) = others.min_by_key(|(_, entry)| entry.used) else {
                return;
            };
            entries.remove(&oldest);
        }
    }
}

impl Skills {
    /// The user's skills as they are now, at the cost of one small query when nothing changed.
    /// On any failure it logs and gives what it has.
    pub async fn sync(&self, user: UserId) -> Arc<Catalog> {
        let slot = {
            let mut entries = self.cache.lock();
            let entry = entries.entry(user).or_insert_with(|| {
                let empty = Catalog::new(&self.built_in, BTreeMap::new(), BTreeMap::new());
                Entry {
                    catalog: Arc::new(Arc::new(empty).into()),
                    bytes: BYTES_PER_USER,
                    used: Instant::now(),
                }
            });
            entry.used = Instant::now();
            entry.catalog.clone()
        };
        let mut cached = slot.lock().await;
        match self.refreshed(user, &cached).await {
            Ok(None) => {}
            Ok(Some(catalog)) => {
                self.cache.resize(user, &catalog);
                *cached = Arc::new(catalog);
            }
            Err(error) => tracing::warn!(%error, "could not sync skills; using the cached ones"),
        }
        cached.clone()
    }

    async fn refreshed(&self, user: UserId, cached: &Catalog) -> Result<Option<Catalog>> {
        let manifest: Vec<(String, String, String)> = sqlx::query_as(
            "SELECT name, hash, '' FROM user_skills WHERE user_id = $1 \
             UNION ALL SELECT name, '', switch FROM skill_switches WHERE user_id = $1",
        )
        .bind(user.0)
        .fetch_all(self.store.reader())
        .await?;

        let (mut own, mut switches, mut fetched) = (BTreeMap::new(), BTreeMap::new(), false);
        for (name, hash, switch) in manifest {
            if let Some(switch) = Switch::parse(&switch) {
                switches.insert(name, switch);
                continue;
            }
            let mut skill = cached.own.get(&name).cloned();
            if skill.as_ref().is_none_or(|skill| skill.hash != hash) {
                match self.fetch(user, &name).await {
                    Ok(whole) => (skill, fetched) = (Some(Arc::new(without_bulk(whole))), true),
                    Err(error) => {
                        tracing::warn!(%error, "could not fetch a skill; using the cached one, if any")
                    }
                }
            }
            own.extend(skill.map(|skill| (name, skill)));
        }
        let changed = fetched || own.len() != cached.own.len() || switches != cached.switches;
        Ok(changed.then(|| Catalog::new(&self.built_in, own, switches)))
    }
}

/// Keeps the names of all files, but only the content that a tool needs to run.
fn without_bulk(mut skill: Skill) -> Skill {
    for (path, content) in &mut skill.files {
        if !skill
            .tools
            .iter()
            .any(|tool| matches!(&tool.kind, ToolKind::Script(script) if script == path))
        {
            *content = Vec::new();
        }
    }
    skill
}
