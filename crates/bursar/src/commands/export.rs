//! `bursar export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use reports::Reports;
use reports::export::Format;
use tempfile::NamedTempFile;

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
        let (ledger, user) = invocation.open().await?;
        let bytes = Reports::new(ledger).export(&user, format).await?;
        match self.output {
            Some(path) if path != Path::new("-") => write_private(&path, &bytes)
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
fn write_private(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A device or a pipe is written to, never replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    // A symbolic link stays, and the file that it points to is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
