//! What the user has chosen or said: the home currency, facts to remember, and suggestions that
//! they turned down.

use super::row::{Row, row};
use crate::error::Result;
use crate::ids::{DismissalId, HomeCurrencyId, MemoryId};
use crate::money::Currency;
use crate::text::{MAX_MEMORY_CHARS, MAX_NOTE_CHARS, check_required, fold};

pub const MAX_MEMORIES: usize = 30;

row! {
    pub struct HomeCurrency in home_currencies {
        pub id: HomeCurrencyId,
        pub currency: Currency,
    }
}

impl HomeCurrency {
    /// A ledger has at most one, so its id is always the same.
    pub(crate) const ID: HomeCurrencyId = HomeCurrencyId(0);
    /// Until the user picks one or logs something.
    pub(crate) const DEFAULT: Currency = Currency::USD;
}

impl Row for HomeCurrency {
    const NOUN: &str = "home currency";
    const PLURAL: &str = "home currencies";

    fn check(&self) -> Result<()> {
        Ok(())
    }
}

row! {
    pub struct Memory in memories {
        pub id: MemoryId,
        pub fact: String,
    }
}

impl Row for Memory {
    const NOUN: &str = "memory";
    const PLURAL: &str = "memories";
    const IS_PERSONAL: bool = true;

    fn check(&self) -> Result<()> {
        check_required("A memory", &self.fact, MAX_MEMORY_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.fact))
    }
}

row! {
    /// What the user is not to be asked again, and their answer, as a key of the asker's choosing.
    pub struct Dismissal in dismissals {
        pub id: DismissalId,
        pub suggestion: String,
    }
}

impl Row for Dismissal {
    const NOUN: &str = "dismissed suggestion";
    const PLURAL: &str = "dismissed suggestions";

    fn check(&self) -> Result<()> {
        check_required("A suggestion's key", &self.suggestion, MAX_NOTE_CHARS)
    }
}
