//! Users, and the ways to become one.

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use store::credentials::{self, Kind as CredentialKind};
use store::passwords;
use store::{Store, User};

use super::Invocation;
use crate::Settings;
use crate::wiring::open_store;

#[derive(Args)]
pub struct Token {
    /// What Settings lists it as
    #[arg(long, default_value = "Command line")]
    name: String,
    /// Make it for MCP alone: it can read and propose, but not approve, import or undo
    #[arg(long)]
    mcp: bool,
}

impl Token {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let (ledger, user) = invocation.open().await?;
        let kind = if self.mcp {
            CredentialKind::McpToken
        } else {
            CredentialKind::ApiToken
        };
        println!(
            "{}",
            credentials::issue(ledger.store(), user.id, kind, &self.name).await?
        );
        Ok(())
    }
}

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
    pub async fn run(self, mut invocation: Invocation) -> Result<()> {
        match self {
            Self::Add { name } => {
                let store = open_store(&invocation.settings).await?;
                print_link(&invocation.settings, &store, &store.add_user(&name).await?).await
            }
            Self::List => {
                open_store(&invocation.settings)
                    .await?
                    .users()
                    .await?
                    .iter()
                    .for_each(|user| println!("{}", user.name));
                Ok(())
            }
            Self::Remove { name, .. } => {
                let store = open_store(&invocation.settings).await?;
                let user = store.user_named(&name).await?;
                let user = user.with_context(|| format!("there is no user called {name}"))?;
                store.delete_user(user.id).await?;
                println!("Deleted {} and all their data", user.name);
                Ok(())
            }
            Self::ResetPassword { name } => {
                invocation.user = name.unwrap_or(invocation.user);
                let (ledger, user) = invocation.open().await?;
                passwords::replace(ledger.store(), user.id, None).await?;
                print_link(&invocation.settings, ledger.store(), &user).await
            }
        }
    }
}

pub async fn print_sign_in_link(invocation: &Invocation) -> Result<()> {
    let (ledger, user) = invocation.open().await?;
    print_link(&invocation.settings, ledger.store(), &user).await
}

async fn print_link(settings: &Settings, store: &Store, user: &User) -> Result<()> {
    println!(
        "{}",
        credentials::sign_in_link(store, user.id, &settings.public_url(settings.address()?)?)
            .await?
    );
    Ok(())
}
