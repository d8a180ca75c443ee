//! `bursar user` and `bursar sign-in-link`.

use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use finance_tools::sharing;
use ledger::Ledger;
use store::{OWNER, Store, User, credentials, passwords};

use super::invocation::{Invocation, find_user};
use crate::settings::Settings;
use crate::wiring::{open_existing_store, open_store};

#[derive(Subcommand)]
pub enum UserCommand {
    /// Add a user, and print their sign-in link
    Add {
        name: String,
        /// Make them a member of this user's ledger, instead of giving them a private one
        #[arg(long, value_name = "USER")]
        join: Option<String>,
    },
    /// List the users
    List,
    /// Clear a password, sign the user out everywhere, and print a link to set a new one
    ResetPassword {
        /// Required once the server has a second user
        name: Option<String>,
    },
    /// Delete a user and all their data, for good
    Remove {
        name: String,
        /// Confirm that this cannot be undone
        #[arg(long, required = true)]
        yes: bool,
        /// Who takes the server over, if this removes its owner
        #[arg(long, value_name = "NAME")]
        new_owner: Option<String>,
    },
}

impl UserCommand {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let settings = &invocation.settings;
        match self {
            Self::Add { name, join } => add(settings, &name, join).await,
            Self::List => {
                for user in open_store(settings).await?.users().await? {
                    println!("{}", user.name);
                }
                Ok(())
            }
            Self::ResetPassword { name } => {
                reset_password(settings, name.or(invocation.user_name.clone())).await
            }
            Self::Remove {
                name, new_owner, ..
            } => remove(settings, &name, new_owner).await,
        }
    }
}

async fn add(settings: &Settings, name: &str, join: Option<String>) -> Result<()> {
    let store = open_store(settings).await?;
    // First, so that a mistyped name adds nobody.
    let host = match join {
        Some(name) => Some(find_user(&store, &name).await?),
        None => None,
    };
    let user = store.add_user(name).await?;
    if let Some(host) = host {
        sharing::join(&Ledger::new(store.clone()), user.id, host.id).await?;
        eprintln!("{} now shares the ledger of {}.", user.name, host.name);
    }
    print_link(settings, &store, &user).await
}

async fn reset_password(settings: &Settings, name: Option<String>) -> Result<()> {
    let store = open_existing_store(settings).await?;
    let users = store.users().await?;
    let names: Vec<&str> = users.iter().map(|user| user.name.as_str()).collect();
    ensure!(
        name.is_some() || names == [OWNER],
        "say whose password to clear: `bursar user reset-password NAME`. The users are: {}",
        names.join(", ")
    );
    let user = find_user(&store, name.as_deref().unwrap_or(OWNER)).await?;
    passwords::replace(&store, user.id, None).await?;
    eprintln!(
        "Cleared the password of {}, and signed them out.",
        user.name
    );
    print_link(settings, &store, &user).await
}

async fn remove(settings: &Settings, name: &str, new_owner: Option<String>) -> Result<()> {
    let store = open_existing_store(settings).await?;
    let user = existing_user(&store, name).await?;
    let successor = match new_owner {
        Some(name) => Some(existing_user(&store, &name).await?),
        None => None,
    };
    let ledger = Ledger::new(store);
    let was_sharing = ledger.is_shared(user.id).await?;
    let removed = sharing::delete_user(&ledger, &user, successor.as_ref()).await;
    if let Err(refusal @ sharing::Error::Store(store::Error::NeedsNewOwner)) = &removed {
        bail!("{refusal} Name them with --new-owner.");
    }
    removed?;
    println!("Deleted {} and all their data", user.name);
    if was_sharing {
        println!("The ledger that they shared stays with its other members");
    }
    Ok(())
}

async fn existing_user(store: &Store, name: &str) -> Result<User> {
    let user = store.user_named(name).await?;
    user.with_context(|| format!("there is no user called {name}"))
}

pub async fn print_sign_in_link(invocation: &Invocation, name: Option<String>) -> Result<()> {
    let store = open_store(&invocation.settings).await?;
    let name = name.or(invocation.user_name.clone());
    let user = find_user(&store, name.as_deref().unwrap_or(OWNER)).await?;
    print_link(&invocation.settings, &store, &user).await
}

/// Standard output has the link alone, for scripts.
async fn print_link(settings: &Settings, store: &Store, user: &User) -> Result<()> {
    let public_url = settings.public_url(settings.address()?)?;
    let link = credentials::sign_in_link(store, user.id, &public_url).await?;
    eprintln!(
        "This link signs in as {}, so give it to no one else:",
        user.name
    );
    println!("{link}");
    Ok(())
}
