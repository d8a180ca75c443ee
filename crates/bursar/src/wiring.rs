//! Builds the store and the agent from the settings.

use std::fs::DirBuilder;
use std::path::PathBuf;
use std::sync::Arc;

use agent::Agent;
use agent::model::SecretKey;
use anyhow::{Context, Result, anyhow, bail};
use feeds::Feeds;
use finance_tools::Finance;
use ledger::Ledger;
use reports::Reports;
use skills_core::Mode;
use store::Store;

use crate::settings::Settings;
use crate::{built_in_skills, secret_key};

const SQLITE_FILE: &str = "bursar.db";
const POSTGRES_FAILED: &str = "cannot open the database in DATABASE_URL";

/// Creates the database if there is none.
pub async fn open_store(settings: &Settings) -> Result<Store> {
    if let Some(url) = settings.get("DATABASE_URL") {
        let store = Store::postgres(url, schema::MIGRATIONS)
            .await
            .context(POSTGRES_FAILED)?;
        return Ok(match settings.data_dir() {
            Ok(folder) => store.with_data_folder(folder),
            Err(_) => store,
        });
    }
    let file = private_data_dir(settings)?.join(SQLITE_FILE);
    if !file.exists() {
        tracing::info!("starting a new database, {}", file.display());
    }
    Ok(Store::sqlite(&file, schema::MIGRATIONS).await?)
}

/// An assistant or a scheduled job that lacks the server's settings looks in the wrong place. What
/// it did with an empty ledger there would look like success.
pub async fn open_existing_store(settings: &Settings) -> Result<Store> {
    let (place, exists) = match settings.get("DATABASE_URL") {
        Some(url) => {
            let exists = Store::is_in_postgres(url).await.context(POSTGRES_FAILED)?;
            ("the one in DATABASE_URL".to_owned(), exists)
        }
        None => {
            let file = std::path::absolute(settings.data_dir()?.join(SQLITE_FILE))?;
            (file.display().to_string(), file.exists())
        }
    };
    if exists {
        let store = open_store(settings).await?;
        if !store.users().await?.is_empty() {
            return Ok(store);
        }
    }
    bail!(
        "the database is empty or missing ({place}). Give this command the server's settings: \
         BURSAR_DATA_DIR or DATABASE_URL, or --directory with the folder that has its .env"
    )
}

pub fn build_agent(settings: &Settings, reports: &Reports) -> Result<Agent> {
    let (skills, problems) =
        built_in_skills::load(settings.skills_dir().as_deref(), Mode::Lenient)?;
    for problem in problems {
        tracing::warn!("left a skill out: {problem}");
    }
    let mut models = settings.models(settings.model_choice()?, load_secret_key(settings)?);
    models.local_addresses = settings.local_model_urls()?;
    let store = reports.ledger().store().clone();
    let host = Arc::new(Finance::new(reports.clone()));
    Ok(Agent::new(store, host, skills, models))
}

pub fn build_feeds(settings: &Settings, ledger: &Ledger) -> Result<Feeds> {
    let endpoints = settings.endpoints()?;
    Ok(Feeds::new(
        ledger.clone(),
        load_secret_key(settings)?,
        endpoints,
    ))
}

/// The data folder. If it is new, only its owner can open it.
pub fn private_data_dir(settings: &Settings) -> Result<PathBuf> {
    let folder = settings.data_dir()?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .with_context(|| format!("cannot create the data folder {}", folder.display()))?;
    Ok(folder)
}

fn load_secret_key(settings: &Settings) -> Result<SecretKey> {
    match settings.get("BURSAR_SECRET_KEY") {
        Some(text) => text
            .parse()
            .map_err(|problem| anyhow!("BURSAR_SECRET_KEY: {problem}")),
        None => secret_key::read_or_create(&private_data_dir(settings)?),
    }
}
