//! `bursar backup`. It covers every user, and works while a server runs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use store::User;

use crate::settings::Settings;
use crate::wiring::open_store;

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
    let store = open_store(settings).await?;
    let users = store.users().await?;
    // A scheduled job that lacks the server's settings finds an empty database. A backup of that
    // would look like success.
    ensure!(
        !users.is_empty(),
        "this database is empty, so no backup was written; check BURSAR_DATA_DIR and DATABASE_URL"
    );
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
