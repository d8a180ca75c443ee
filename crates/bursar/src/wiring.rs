//! Builds the store, the ledger and the agent from the settings.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agent::Agent;
use agent::model::{SecretKey, ServerSettings};
use anyhow::{Context, Result, anyhow};
use finance_tools::Finance;
use reports::Reports;
use skills_core::{Diagnostic, Mode, Registry};
use store::Store;

use crate::Settings;

pub async fn open_store(settings: &Settings) -> Result<Store> {
    match settings.get("DATABASE_URL") {
        Some(url) => Store::postgres(url, schema::MIGRATIONS)
            .await
            .context("cannot open the database in DATABASE_URL"),
        None => Ok(Store::sqlite(
            &private_data_dir(settings)?.join("bursar.db"),
            schema::MIGRATIONS,
        )
        .await?),
    }
}

pub fn build_agent(settings: &Settings, reports: &Reports) -> Result<Agent> {
    let (skills, problems) =
        built_in_skills(settings.path("BURSAR_SKILLS_DIR").as_deref(), Mode::Lenient)?;
    for problem in problems {
        tracing::warn!("left a skill out: {problem}");
    }
    let models = ServerSettings {
        keys: settings.provider_keys(),
        ..ServerSettings::new(settings.model()?, secret_key(settings)?)
    };
    let host = Finance::new(reports.clone());
    Ok(Agent::new(
        reports.ledger().store().clone(),
        Arc::new(host),
        skills,
        models,
    ))
}

/// Those in `folder`, or else those inside the binary.
pub fn built_in_skills(folder: Option<&Path>, mode: Mode) -> Result<(Registry, Vec<Diagnostic>)> {
    match folder {
        Some(folder) => Registry::from_dir(folder, mode).context("cannot read the skills folder"),
        None => Ok(Registry::from_files(embedded_skill_files()?, mode)),
    }
}

#[cfg(feature = "embedded-skills")]
fn embedded_skill_files() -> Result<Vec<(String, Vec<u8>)>> {
    static SKILLS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../skills");
    let (mut files, mut folders) = (Vec::new(), vec![&SKILLS]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| {
            (
                file.path().to_string_lossy().replace('\\', "/"),
                file.contents().to_vec(),
            )
        }));
    }
    Ok(files)
}

#[cfg(not(feature = "embedded-skills"))]
fn embedded_skill_files() -> Result<Vec<(String, Vec<u8>)>> {
    Err(anyhow!("this build holds no skills; set BURSAR_SKILLS_DIR"))
}

pub fn private_data_dir(settings: &Settings) -> Result<PathBuf> {
    let (folder, mut builder) = (settings.data_dir()?, std::fs::DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .with_context(|| format!("cannot create the data folder {}", folder.display()))?;
    Ok(folder)
}

fn secret_key(settings: &Settings) -> Result<SecretKey> {
    if let Some(text) = settings.get("BURSAR_SECRET_KEY") {
        return text
            .parse()
            .map_err(|problem| anyhow!("BURSAR_SECRET_KEY: {problem}"));
    }
    let folder = private_data_dir(settings)?;
    let path = folder.join("secret.key");
    if !path.exists() {
        // Written aside, readable only by its owner, and moved in whole. If two processes race, one wins.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        writeln!(file, "{}", store::random_id::<32>())?;
        file.as_file().sync_all()?;
        if let Err(failed) = file.persist_noclobber(&path)
            && failed.error.kind() != ErrorKind::AlreadyExists
        {
            return Err(failed.error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    store::keep_private(&path);
    let text = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    text.parse()
        .map_err(|problem| anyhow!("{}: {problem}", path.display()))
}
