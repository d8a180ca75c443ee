//! Reads a skill's files from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::diagnostic::Invalid;
use crate::files::{self, Collector, Files};

/// The names in a folder, sorted, without litter.
pub(crate) fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !files::is_litter(name));
    names.sort();
    Ok(names)
}

pub(crate) fn read(folder: &Path) -> Result<Files, Invalid> {
    let mut collector = Collector::default();
    collect(folder, "", &mut collector)?;
    Ok(collector.files)
}

fn collect(folder: &Path, prefix: &str, collector: &mut Collector) -> Result<(), Invalid> {
    for name in names(folder).map_err(|error| unreadable(prefix, &error))? {
        let (on_disk, path) = (folder.join(&name), format!("{prefix}{name}"));
        files::check_extent(&path)?;
        // A link is never followed: it could hand the model any file the server can read.
        let kind = fs::symlink_metadata(&on_disk).map_err(|error| unreadable(&path, &error))?;
        if kind.is_dir() {
            collect(&on_disk, &format!("{path}/"), collector)?;
        } else if kind.is_file() {
            let mut content = Vec::new();
            File::open(&on_disk)
                .and_then(|file| file.take(collector.read_limit()).read_to_end(&mut content))
                .map_err(|error| unreadable(&path, &error))?;
            collector.add(&path, content)?;
        } else {
            return Err(files::link_refused(&path));
        }
    }
    Ok(())
}

fn unreadable(path: &str, error: &io::Error) -> Invalid {
    Invalid::file(
        path,
        format!("It cannot be read: {error}."),
        "Check its permissions.",
    )
}
