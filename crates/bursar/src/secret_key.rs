//! The file that holds the key with which users' provider keys are encrypted.

use std::io::{ErrorKind, Write};
use std::path::Path;

use agent::model::SecretKey;
use anyhow::{Context, Result, anyhow};
use tempfile::NamedTempFile;

pub fn read_or_create(data_dir: &Path) -> Result<SecretKey> {
    let path = data_dir.join("secret.key");
    if !path.exists() {
        create(data_dir, &path)?;
    }
    store::keep_private(&path);
    let text = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    text.parse()
        .map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

/// Writes the key aside, readable only by its owner, and moves it in whole.
fn create(data_dir: &Path, path: &Path) -> Result<()> {
    let mut file = NamedTempFile::new_in(data_dir)?;
    writeln!(file, "{}", store::random_id::<32>())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(()),
        // Another process was quicker, and both use its key.
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(failure) => Err(failure.error).context(format!("cannot write {}", path.display())),
    }
}
