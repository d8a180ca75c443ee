//! Builds the store and the agent from the settings.

use std::fs::DirBuilder;
use std::path::PathBuf;
use std::sync::Arc;

use agent::Agent;
use agent::model::SecretKey;
use anyhow::{Context, Result, anyhow};
use finance_tools::Finance;
use reports::Reports;
use skills_core::Mode;
use store::Store;

use crate::settings::Settings;
use crate::{built_in_skills, secret_key};

pub async fn open_store(settings: &Settings) -> Result<Store> {
    if let Some(url) = settings.get("DATABASE_URL") {
        return Store::postgres(url, schema::MIGRATIONS)
            .await
            .context("cannot open the database in DATABASE_URL");
    }
    let file = private_data_dir(settings)?.join("bursar.db");
    Ok(Store::sqlite(&file, schema::MIGRATIONS).await?)
}

pub fn build_agent(settings: &Settings, reports: &Reports) -> Result<Agent> {
    let (skills, problems) =
        built_in_skills::load(settings.skills_dir().as_deref(), Mode::Lenient)?;
    for problem in problems {
        tracing::warn!("left a skill out: {problem}");
    }
    let models = settings.models(settings.model_choice()?, load_secret_key(settings)?);
    let store = reports.ledger().store().clone();
    let host = Arc::new(Finance::new(reports.clone()));
    Ok(Agent::new(store, host, skills, models))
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
