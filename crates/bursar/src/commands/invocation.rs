//! What every command is given.

use anyhow::{Context, Result, ensure};
use ledger::Ledger;
use store::{OWNER, Store, User};

use crate::settings::Settings;
use crate::wiring::{open_existing_store, open_store};

pub struct Invocation {
    pub settings: Settings,
    /// From `--user`.
    pub user_name: Option<String>,
}

impl Invocation {
    /// The ledger, and the user that the command acts as.
    pub async fn open(&self) -> Result<(Ledger, User)> {
        self.act_on(open_store(&self.settings).await?).await
    }

    /// Like [`open`](Self::open), for a command that would mislead on a new, empty ledger.
    pub async fn open_existing(&self) -> Result<(Ledger, User)> {
        self.act_on(open_existing_store(&self.settings).await?)
            .await
    }

    async fn act_on(&self, store: Store) -> Result<(Ledger, User)> {
        let user = find_user(&store, self.user_name.as_deref().unwrap_or(OWNER)).await?;
        Ok((Ledger::new(store), user))
    }
}

/// The first owner is created on first use. Any other user must have been added.
pub async fn find_user(store: &Store, name: &str) -> Result<User> {
    if name.eq_ignore_ascii_case(OWNER) {
        let owner = store.owner().await?;
        // A script left over from the first owner must not reach their successor's ledger.
        ensure!(
            owner.name == OWNER,
            "this server was handed over to {}; name a user with --user",
            owner.name
        );
        return Ok(owner);
    }
    store.user_named(name).await?.with_context(|| {
        format!("there is no user called {name}; add one with `bursar user add {name}`")
    })
}
