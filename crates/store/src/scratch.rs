//! A file that is written aside, so that it appears whole or not at all.
//!
//! It may hold every user's data, so it must not stay behind. It goes when it is dropped, or when
//! the process is told to end. What a crash leaves is found by its lock, which no process holds.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::files::create_private;
use crate::ids::random_id;

/// How the name of each scratch folder starts.
const PREFIX: &str = ".bursar-";
const FILE: &str = "scratch.db";
const LOCK: &str = "lock";
/// SQLite may add a journal to a folder while it is being emptied.
const REMOVAL_ATTEMPTS: u32 = 3;

static IN_USE: Mutex<InUse> = Mutex::new(InUse {
    locations: Vec::new(),
    is_process_ending: false,
});

/// This process's scratch folders.
struct InUse {
    locations: Vec<Location>,
    is_process_ending: bool,
}

fn in_use() -> MutexGuard<'static, InUse> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An empty private file in a folder of its own.
pub struct Scratch {
    pub file: PathBuf,
    location: Location,
    lock: Option<File>,
}

impl Scratch {
    /// On the same disk as `path`, so that it can be moved there.
    pub(crate) fn beside(path: &Path, data_folder: Option<&Path>) -> Result<Self> {
        Self::create(path, data_folder).map_err(Error::file(path))
    }

    fn create(beside: &Path, data_folder: Option<&Path>) -> io::Result<Self> {
        let path = std::path::absolute(beside)?;
        let parent = path.parent().unwrap_or(&path);
        remove_abandoned(parent);

        let name = format!("{PREFIX}{}", random_id::<8>());
        let folder = parent.join(&name);
        let pointer = data_folder.map(|data_folder| data_folder.join(format!("{name}.path")));
        let mut scratch = Self {
            file: folder.join(FILE),
            location: Location { folder, pointer },
            lock: None,
        };
        scratch.lock = Some(scratch.location.create()?);
        Ok(scratch)
    }

    pub fn move_to(self, path: &Path) -> io::Result<()> {
        OpenOptions::new()
            .write(true)
            .open(&self.file)?
            .sync_all()?;
        fs::rename(&self.file, path)?;
        // The new name must survive a power cut too. Not every system can sync a folder.
        drop(File::open(self.location.folder.join("..")).and_then(|parent| parent.sync_all()));
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut in_use = in_use();
        // Windows may not remove a file that is open.
        self.lock = None;
        self.location.remove();
        in_use.locations.retain(|other| *other != self.location);
    }
}

/// Removes this process's scratch files, and lets it make no more. Call it just before an exit
/// that drops nothing.
pub fn discard_scratch_files() {
    let mut in_use = in_use();
    in_use.is_process_ending = true;
    in_use.locations.iter().for_each(Location::remove);
}

/// Removes what a crash left in `parent`, and wherever the pointers in it lead.
pub(crate) fn remove_abandoned(parent: &Path) {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    for entry in entries {
        if let Some(location) = Location::named_by(entry.path())
            && location.is_abandoned()
        {
            location.remove();
        }
    }
}

#[derive(Clone, PartialEq)]
struct Location {
    folder: PathBuf,
    /// A file in the data folder with the path of `folder`, since a backup can go anywhere.
    pointer: Option<PathBuf>,
}

impl Location {
    /// `entry` may be a scratch folder, a pointer to one, or anything else.
    fn named_by(entry: PathBuf) -> Option<Self> {
        if !entry.file_name()?.to_str()?.starts_with(PREFIX) {
            return None;
        }
        if entry.extension().is_none() {
            return Some(Self {
                folder: entry,
                pointer: None,
            });
        }
        if entry.extension()? != "path" {
            return None;
        }
        let folder = PathBuf::from(fs::read_to_string(&entry).ok()?);
        if folder.file_name() != entry.file_stem() {
            return None;
        }
        Some(Self {
            folder,
            pointer: Some(entry),
        })
    }

    /// Returns the lock. It is taken before the file exists, so a new file never looks abandoned.
    fn create(&self) -> io::Result<File> {
        let mut in_use = in_use();
        if in_use.is_process_ending {
            return Err(ErrorKind::Interrupted.into());
        }
        in_use.locations.push(self.clone());

        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&self.folder)?;
        let lock = File::create(self.folder.join(LOCK))?;
        // Some network disks have no locks, and a server on PostgreSQL needs no data folder.
        // Neither is a reason to go without a backup.
        let _ = lock.lock();
        if let Some(pointer) = &self.pointer {
            let _ = fs::write(pointer, self.folder.as_os_str().as_encoded_bytes());
        }
        create_private(&self.folder.join(FILE))?;
        Ok(lock)
    }

    fn is_abandoned(&self) -> bool {
        // With no pointer, only the file shows that this is a scratch folder, and not a new one.
        if self.pointer.is_none() && !self.folder.join(FILE).exists() {
            return false;
        }
        match File::open(self.folder.join(LOCK)) {
            Ok(lock) => lock.try_lock_shared().is_ok(),
            // Earlier versions took no lock.
            Err(error) => error.kind() == ErrorKind::NotFound,
        }
    }

    fn remove(&self) {
        let is_gone = (0..REMOVAL_ATTEMPTS)
            .any(|_| fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists());
        if !is_gone {
            tracing::warn!(folder = %self.folder.display(), "could not remove a scratch folder");
        } else if let Some(pointer) = &self.pointer {
            let _ = fs::remove_file(pointer);
        }
    }
}
