//! `bursar export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use reports::Reports;
use reports::export::Format;

use super::Invocation;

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
        let by_extension = || self.output.as_ref()?.extension()?.to_str()?.parse().ok();
        let format = self.format.or_else(by_extension).unwrap_or(Format::Csv);
        let (ledger, user) = invocation.open().await?;
        let bytes = Reports::new(ledger).export(&user, format).await?;
        match self.output.filter(|path| path != Path::new("-")) {
            None => Ok(std::io::stdout().write_all(&bytes)?),
            Some(path) => write_private(&path, &bytes)
                .with_context(|| format!("cannot write {}", path.display())),
        }
    }
}

/// An earlier file is replaced only once the new one is whole.
fn write_private(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A device or a pipe is written to, never replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
