//! Files that only their owner can read, and that appear whole or not at all.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Error, Result};

/// SQLite gives its WAL and shared-memory files the mode of the database file.
pub(crate) fn create_private(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never open an existing database: closing it would drop this process's SQLite locks.
    match options.write(true).create_new(true).open(path) {
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            for suffix in ["", "-wal", "-shm"] {
                let mut file = path.as_os_str().to_owned();
                file.push(suffix);
                keep_private(file.as_ref());
            }
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Takes away the access that others got when the file was copied into place.
pub fn keep_private(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata().map_or(0, |file| file.permissions().mode());
        if mode & 0o077 != 0
            && let Err(error) =
                std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !0o077))
        {
            tracing::warn!(%error, file = %path.display(), "others can read this file");
        }
    }
}

/// An empty private file in a folder of its own, which goes when this is dropped.
pub(crate) struct Scratch {
    pub file: PathBuf,
    folder: TempDir,
}

impl Scratch {
    /// On the same disk as `path`, so that it can be moved there.
    pub fn beside(path: &Path) -> Result<Self> {
        Self::create(path).map_err(Error::file(path))
    }

    fn create(beside: &Path) -> io::Result<Self> {
        let path = std::path::absolute(beside)?;
        let parent = path.parent().unwrap_or(&path);
        let folder = tempfile::Builder::new()
            .prefix(".bursar-")
            .tempdir_in(parent)?;
        let file = folder.path().join("scratch.db");
        create_private(&file)?;
        Ok(Self { file, folder })
    }

    pub fn move_to(self, path: &Path) -> io::Result<()> {
        OpenOptions::new()
            .write(true)
            .open(&self.file)?
            .sync_all()?;
        std::fs::rename(&self.file, path)?;
        // The new name must survive a power cut too. Not every system can sync a folder.
        drop(File::open(self.folder.path().join("..")).and_then(|parent| parent.sync_all()));
        Ok(())
    }
}
