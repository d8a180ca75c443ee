//! What Bursar is to remember: facts, and suggestions that the user turned down.

use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::{MemoryId, new_id};
use crate::invalid;
use crate::rows::{Dismissal, MAX_MEMORIES, Memory};
use crate::text::{same_name, tidy};

impl Draft {
    /// A fact that is known already changes nothing.
    pub fn remember(&mut self, fact: &str) -> Result<()> {
        self.put_memory(new_id(), fact)
    }

    pub fn edit_memory(&mut self, id: MemoryId, fact: &str) -> Result<()> {
        self.forget(id)?;
        self.put_memory(id, fact)
    }

    pub fn forget(&mut self, id: MemoryId) -> Result<()> {
        self.remove::<Memory>(id)
    }

    pub fn dismiss(&mut self, suggestion: &str) -> Result<()> {
        self.record(Edit::insert(Dismissal {
            id: new_id(),
            suggestion: suggestion.into(),
        }))
    }

    fn put_memory(&mut self, id: MemoryId, fact: &str) -> Result<()> {
        let fact = tidy(fact);
        let memories = &self.catalog().memories;
        if memories.iter().any(|known| same_name(&known.fact, &fact)) {
            return Ok(());
        }
        if memories.len() >= MAX_MEMORIES {
            return Err(invalid!(
                "Bursar remembers at most {MAX_MEMORIES} facts. Forget one first."
            ));
        }
        self.put(Memory { id, fact })
    }
}
