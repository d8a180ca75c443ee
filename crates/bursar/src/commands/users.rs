//! `bursar user` and `bursar sign-in-link`.

use anyhow::{Context, Result};
use clap::Subcommand;
use store::{Store, User, credentials, passwords};

use super::invocation::{Invocation, find_user};
use crate::settings::Settings;
use crate::wiring::open_store;

#[derive(Subcommand)]
pub enum UserCommand {
    /// Add a user, and print their sign-in link
    Add { name: String },
    /// List the users
    List,
    /// Clear a password, sign the user out everywhere, and print a link to set a new one
    ResetPassword { name: Option<String> },
    /// Delete a user and all their data, for good
    Remove {
        name: String,
        /// Confirm that this cannot be undone
        #[arg(long, required = true)]
        yes: bool,
    },
}

impl UserCommand {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let settings = &invocation.settings;
        let store = open_store(settings).await?;
        match self {
            Self::Add { name } => {
                let user = store.add_user(&name).await?;
                print_link(settings, &store, &user).await?;
            }
            Self::List => {
                for user in store.users().await? {
                    println!("{}", user.name);
                }
            }
            Self::ResetPassword { name } => {
                let name = name.as_ref().unwrap_or(&invocation.user_name);
                let user = find_user(&store, name).await?;
                passwords::replace(&store, user.id, None).await?;
                print_link(settings, &store, &user).await?;
            }
            Self::Remove { name, .. } => {
                let user = store
                    .user_named(&name)
                    .await?
                    .with_context(|| format!("there is no user called {name}"))?;
                store.delete_user(user.id).await?;
                println!("Deleted {} and all their data", user.name);
            }
        }
        Ok(())
    }
}

pub async fn print_sign_in_link(invocation: &Invocation) -> Result<()> {
    let (ledger, user) = invocation.open().await?;
    print_link(&invocation.settings, ledger.store(), &user).await
}

async fn print_link(settings: &Settings, store: &Store, user: &User) -> Result<()> {
    let public_url = settings.public_url(settings.address()?)?;
    let link = credentials::sign_in_link(store, user.id, &public_url).await?;
    println!("{link}");
    Ok(())
}
