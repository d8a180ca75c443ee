//! `bursar backup`. It covers every user, and works while a server runs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use store::User;

use crate::settings::Settings;
use crate::wiring::open_existing_store;

pub async fn run(settings: &Settings, file: &Path) -> Result<()> {
    let name = file.display();
    ensure!(
        file != "-",
        "a backup goes to a file, not to standard output; give it a name"
    );
    ensure!(
        !file.exists(),
        "{name} exists already and was not touched; choose another name"
    );
    let store = open_existing_store(settings)
        .await
        .context("no backup was written")?;
    let users = store.users().await?;
    store.back_up(file).await.context("no backup was written")?;
    println!("Backed up {} to {name}", describe_data(&users));
    Ok(())
}

/// What a backup with these users holds, in words.
pub fn describe_data(users: &[User]) -> String {
    if users.is_empty() {
        return "an empty database".into();
    }
    let names: Vec<&str> = users.iter().map(|user| user.name.as_str()).collect();
    format!("the data of {}", names.join(", "))
}
