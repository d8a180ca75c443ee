//! `bursar export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use reports::Reports;
use reports::export::Format;
use store::Store;

use super::invocation::Invocation;

#[derive(Args)]
pub struct Export {
    /// csv, json or journal [default: by the file's extension, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, which only you can read, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let format = self
            .format
            .or_else(|| self.format_by_extension())
            .unwrap_or(Format::Csv);
        let (ledger, user) = invocation.open_existing().await?;
        let bytes = Reports::new(ledger.clone()).export(&user, format).await?;
        match self.output {
            Some(path) if path != Path::new("-") => write_private(ledger.store(), &path, &bytes)
                .with_context(|| format!("cannot write {}", path.display())),
            _ => Ok(std::io::stdout().write_all(&bytes)?),
        }
    }

    fn format_by_extension(&self) -> Option<Format> {
        let extension = self.output.as_ref()?.extension()?;
        extension.to_str()?.parse().ok()
    }
}

/// An earlier file is replaced only once the new one is whole.
fn write_private(store: &Store, path: &Path, bytes: &[u8]) -> Result<()> {
    // A device or a pipe is written to, never replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(std::fs::write(path, bytes)?);
    }
    // A symbolic link stays, and the file that it points to is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let scratch = store.scratch_beside(&path)?;
    std::fs::write(&scratch.file, bytes)?;
    Ok(scratch.move_to(&path)?)
}
