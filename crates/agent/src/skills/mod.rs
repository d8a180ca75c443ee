//! The skills each user has: the built-in ones and their own.

mod catalog;
mod sync;
mod tools;
mod uploads;

use skills_core::Registry;
use store::Store;

pub use catalog::{Catalog, Switch};
pub(crate) use tools::{SkillTools, add_instructions};
pub use uploads::{MAX_SKILLS_PER_USER, store_skill};

pub struct Skills {
    store: Store,
    built_in: Registry,
    cache: sync::Cache,
}

impl Skills {
    pub(crate) fn new(store: Store, built_in: Registry) -> Self {
        Self {
            store,
            built_in,
            cache: sync::Cache::default(),
        }
    }

    pub fn built_in(&self) -> &Registry {
        &self.built_in
    }
}
