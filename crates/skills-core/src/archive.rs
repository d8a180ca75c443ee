//! Skills in and out of zip files.

use std::fmt::Display;
use std::io::{Cursor, Read, Write};

use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{System, ZipArchive, ZipWriter};

use crate::collector::Collector;
use crate::diagnostic::Invalid;
use crate::files::{self, Files};
use crate::text::{listed, printable};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) struct Unpacked {
    /// `None` when `SKILL.md` is at the top of the zip.
    pub folder: Option<String>,
    pub files: Files,
    /// Paths beside the skill's folder, which were never inflated.
    pub left_out: Vec<String>,
}

struct ZippedFile {
    index: usize,
    path: String,
}

pub(crate) fn unpack(bytes: &[u8]) -> Result<Unpacked, Invalid> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable("", error))?;
    if archive.has_duplicate_names() {
        return Err(Invalid::whole(
            "A name is used twice in the zip.",
            "Zip the folder again.",
        ));
    }
    let zipped = list(&archive)?;
    let root = skill_root(&zipped)?;
    let mut collector = Collector::default();
    let mut left_out = Vec::new();
    for ZippedFile { index, path } in &zipped {
        match path.strip_prefix(root) {
            Some(path) => {
                let content = inflate(&mut archive, *index, path, collector.read_limit())?;
                collector.add(path, content)?;
            }
            None => left_out.push(path.clone()),
        }
    }
    let folder = root
        .split('/')
        .rfind(|part| !part.is_empty())
        .map(str::to_owned);
    Ok(Unpacked {
        folder,
        files: collector.files,
        left_out,
    })
}

/// One unsafe path anywhere refuses the zip.
fn list(archive: &Archive) -> Result<Vec<ZippedFile>, Invalid> {
    let mut zipped = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name.map_err(|error| unreadable("", error))?;
        let path = name.trim_start_matches("./");
        // Some tools list the top folder itself, as `./` or `/`.
        if matches!(path, "" | "/") {
            continue;
        }
        files::check_path(path.strip_suffix('/').unwrap_or(path))?;
        if !path.ends_with('/') && !files::is_litter(path) {
            let path = path.to_owned();
            zipped.push(ZippedFile { index, path });
        }
    }
    Ok(zipped)
}

/// The one folder with a `SKILL.md`, as a prefix. One nested inside it is only a bundled file.
fn skill_root(zipped: &[ZippedFile]) -> Result<&str, Invalid> {
    let mut roots = Vec::new();
    for ZippedFile { path, .. } in zipped {
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let (folder, name) = path.split_at(name_start);
        if files::is_skill_file(name) {
            roots.push(folder);
        }
    }
    roots.sort_unstable();
    roots.dedup_by(|inner, outer| inner.starts_with(*outer));
    match roots[..] {
        [root] => Ok(root),
        [] => Err(Invalid::whole(
            "The zip has no SKILL.md.",
            "Zip the folder that holds it.",
        )),
        _ => Err(Invalid::whole(
            format!(
                "The zip holds {} skills: {}.",
                roots.len(),
                listed(roots.iter().copied())
            ),
            "Zip and upload each folder by itself.",
        )),
    }
}

fn inflate(
    archive: &mut Archive,
    index: usize,
    path: &str,
    limit: u64,
) -> Result<Vec<u8>, Invalid> {
    let header = archive
        .by_index_data(index)
        .map_err(|error| unreadable(path, error))?;
    if header.is_symlink() {
        return Err(files::link_refused(path));
    }
    if header.encrypted() {
        let fix = "Zip the folder again without a password.";
        return Err(Invalid::file(
            &printable(path),
            "The file is encrypted.",
            fix,
        ));
    }
    let mut content = Vec::new();
    let file = archive
        .by_index(index)
        .map_err(|error| unreadable(path, error))?;
    file.take(limit)
        .read_to_end(&mut content)
        .map_err(|error| unreadable(path, error))?;
    Ok(content)
}

fn unreadable(path: &str, error: impl Display) -> Invalid {
    let problem = format!("The zip cannot be read ({error}).");
    Invalid::file(
        &printable(path),
        problem,
        "Zip the folder again with ordinary compression.",
    )
}

/// The same files always give the same bytes: path order, one timestamp, one platform.
pub(crate) fn pack(folder: &str, files: &Files) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT.system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(format!("{folder}/{path}"), options)?;
        zip.write_all(content).map_err(ZipError::Io)?;
    }
    Ok(zip.finish()?.into_inner())
}
