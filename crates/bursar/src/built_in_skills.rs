//! The skills that every user has.

use std::path::Path;

use anyhow::{Context, Result};
use skills_core::{Diagnostic, Mode, Registry};

/// The skills in `folder`, or else those inside the binary, and why any were left out.
pub fn load(folder: Option<&Path>, mode: Mode) -> Result<(Registry, Vec<Diagnostic>)> {
    match folder {
        Some(folder) => Registry::from_dir(folder, mode).context("cannot read the skills folder"),
        None => load_embedded(mode),
    }
}

#[cfg(feature = "embedded-skills")]
fn load_embedded(mode: Mode) -> Result<(Registry, Vec<Diagnostic>)> {
    static SKILLS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../skills");

    let mut files = Vec::new();
    let mut folders = vec![&SKILLS];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().to_string_lossy().replace('\\', "/");
            files.push((path, file.contents().to_vec()));
        }
    }
    Ok(Registry::from_files(files, mode))
}

#[cfg(not(feature = "embedded-skills"))]
fn load_embedded(_mode: Mode) -> Result<(Registry, Vec<Diagnostic>)> {
    anyhow::bail!("this build holds no skills; set BURSAR_SKILLS_DIR")
}
