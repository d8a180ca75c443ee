//! `bursar restore`. It covers every user, and works while a server runs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use store::{Backup, Store, User, credentials, random_id};

use super::backup::describe_data;
use crate::settings::Settings;
use crate::wiring::{open_store, private_data_dir};

pub async fn run(settings: &Settings, file: &Path) -> Result<()> {
    let source = open_source(file)?;
    let safety_copy = safety_copy_path(settings)?;
    let backup = Backup::read(source, &safety_copy, schema::MIGRATIONS)
        .await
        .context("nothing was restored")?;
    let store = open_store(settings).await.context(
        "nothing was restored (if the present database is damaged, move it aside and try again)",
    )?;

    let restored = replace_data(&store, &backup, &safety_copy).await;
    backup.store().close().await;
    let users = restored.context("nothing was restored")?;

    println!("Restored {}", describe_data(&users));
    eprintln!(
        "What was here before is saved in {}\n\
         Passwords, API tokens, bank connections and the members of each ledger are as they were in the backup. \
         Stored keys and connections work only with the same secret key; otherwise enter them again in Settings.",
        safety_copy.display()
    );
    Ok(())
}

fn open_source(file: &Path) -> Result<Box<dyn Read>> {
    let name = file.display();
    ensure!(
        !file.is_dir(),
        "{name} is a folder; name a file that `bursar backup` wrote"
    );
    if file == "-" {
        return Ok(Box::new(std::io::stdin()));
    }
    let file = File::open(file).with_context(|| format!("cannot read {name}"))?;
    Ok(Box::new(file))
}

/// Where the present data is saved before it is replaced.
fn safety_copy_path(settings: &Settings) -> Result<PathBuf> {
    let now = Timestamp::now().strftime("%Y-%m-%d-%H%M%S");
    let name = format!("before-restore-{now}-{}.bursar", random_id::<2>());
    Ok(private_data_dir(settings)?.join(name))
}

/// Returns the users that the backup holds.
async fn replace_data(store: &Store, backup: &Backup, safety_copy: &Path) -> Result<Vec<User>> {
    let users = backup.store().users().await?;
    let mut tx = store.begin_restore(backup, safety_copy).await?;
    ledger::start_new_epoch(&mut tx).await?;
    agent::disown_runs(&mut tx).await?;
    for user in &users {
        credentials::revoke_links(&mut tx, user.id).await?;
    }
    tx.commit().await?;
    Ok(users)
}
