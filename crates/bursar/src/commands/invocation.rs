//! What every command is given.

use anyhow::{Context, Result};
use ledger::Ledger;
use store::{OWNER, Store, User};

use crate::settings::Settings;
use crate::wiring::open_store;

pub struct Invocation {
    pub settings: Settings,
    /// From `--user`.
    pub user_name: String,
}

impl Invocation {
    /// The ledger, and the user that the command acts as.
    pub async fn open(&self) -> Result<(Ledger, User)> {
        let store = open_store(&self.settings).await?;
        let user = find_user(&store, &self.user_name).await?;
        Ok((Ledger::new(store), user))
    }
}

/// The owner is created on first use. Any other user must have been added.
pub async fn find_user(store: &Store, name: &str) -> Result<User> {
    if name.eq_ignore_ascii_case(OWNER) {
        return Ok(store.owner().await?);
    }
    store.user_named(name).await?.with_context(|| {
        format!("there is no user called {name}; add one with `bursar user add {name}`")
    })
}
