//! Files that only their owner can read.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind};
use std::path::Path;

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
