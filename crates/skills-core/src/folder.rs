//! Reads a skill's files from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::collector::Collector;
use crate::diagnostic::Invalid;
use crate::files::{self, Files};

/// The names in a folder, sorted, without litter.
pub(crate) fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !files::is_litter(&name) {
            names.push(name);
        }
    }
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
        let on_disk = folder.join(&name);
        let path = format!("{prefix}{name}");
        files::check_length_and_depth(&path)?;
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
