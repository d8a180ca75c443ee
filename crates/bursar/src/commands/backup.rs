//! `bursar backup` and `bursar restore`. Both cover every user, and work while a server runs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use store::credentials;
use store::{Backup, Store, User, random_id};

use crate::Settings;
use crate::wiring::{open_store, private_data_dir};

pub async fn back_up(settings: &Settings, file: &Path) -> Result<()> {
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
    // As when a scheduled job lacks the server's settings. An empty backup would look like success.
    ensure!(
        !users.is_empty(),
        "this database is empty, so no backup was written; check BURSAR_DATA_DIR and DATABASE_URL"
    );
    store.back_up(file).await.context("no backup was written")?;
    println!("Backed up {} to {name}", names(&users));
    Ok(())
}

pub async fn restore(settings: &Settings, file: &Path) -> Result<()> {
    ensure!(
        !file.is_dir(),
        "{} is a folder; name a file that `bursar backup` wrote",
        file.display()
    );
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(std::io::stdin()),
        false => {
            Box::new(File::open(file).with_context(|| format!("cannot read {}", file.display()))?)
        }
    };
    let moment = Timestamp::now().strftime("%Y-%m-%d-%H%M%S");
    let saved = private_data_dir(settings)?.join(format!(
        "before-restore-{moment}-{}.bursar",
        random_id::<2>()
    ));
    let backup = Backup::read(source, &saved, schema::MIGRATIONS)
        .await
        .context("nothing was restored")?;
    let store = open_store(settings).await.context(
        "nothing was restored (if the present database is damaged, move it aside and try again)",
    )?;
    let users = replace(&store, &backup, &saved).await;
    backup.store().close().await;
    println!(
        "Restored {}",
        names(&users.context("nothing was restored")?)
    );
    eprintln!(
        "What was here before is saved in {}\n\
         Passwords and API tokens are as they were in the backup. Stored provider keys work only \
         with the same secret key; otherwise enter them again in Settings.",
        saved.display()
    );
    Ok(())
}

async fn replace(store: &Store, backup: &Backup, saved: &Path) -> Result<Vec<User>> {
    let users = backup.store().users().await?;
    let mut tx = store.begin_restore(backup, saved).await?;
    ledger::start_new_epoch(&mut tx).await?;
    agent::disown_runs(&mut tx).await?;
    for user in &users {
        credentials::revoke_links(&mut tx, user.id).await?;
    }
    tx.commit().await?;
    Ok(users)
}

fn names(users: &[User]) -> String {
    let names: Vec<&str> = users.iter().map(|user| user.name.as_str()).collect();
    if names.is_empty() {
        "an empty database".into()
    } else {
        format!("the data of {}", names.join(", "))
    }
}
