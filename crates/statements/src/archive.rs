//! Zip archives: a workbook, or one download that was packed.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::ReadError;
use crate::limits::{MAX_BYTES, MAX_UNPACKED_BYTES};

/// An archive that holds one of these is a workbook.
const WORKBOOK_PARTS: [&str; 3] = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The file to read, unpacked if need be, unless it is too large.
pub fn contents(bytes: &[u8]) -> Result<Cow<'_, [u8]>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    let file = unpacked(bytes, MAX_BYTES + 1)?;
    if file.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(file)
}

/// The first `max_bytes` of the one file in an archive. A workbook or any other file is left whole.
pub fn unpacked(bytes: &[u8], max_bytes: usize) -> Result<Cow<'_, [u8]>, ReadError> {
    if !is_zip(bytes) {
        return Ok(bytes.into());
    }
    let mut archive = open(bytes)?;
    let is_workbook = WORKBOOK_PARTS
        .iter()
        .any(|name| archive.index_for_name(name).is_some());
    if is_workbook {
        return Ok(bytes.into());
    }
    let [only] = visible_files(&mut archive)[..] else {
        return Err(ReadError::Unsupported(
            "a document, or an archive of several files",
        ));
    };
    let packed = archive.by_index(only).map_err(|_| cannot_open())?;
    let mut file = Vec::new();
    packed
        .take(max_bytes as u64)
        .read_to_end(&mut file)
        .map_err(|_| cannot_open())?;
    Ok(file.into())
}

/// Counts what the archive unpacks to, because the sizes it declares can lie.
pub fn check_size(bytes: &[u8]) -> Result<(), ReadError> {
    let mut archive = open(bytes)?;
    let mut room = MAX_UNPACKED_BYTES as u64;
    let declared_size = archive.decompressed_size();
    if declared_size.is_some_and(|size| size > room.into()) {
        return Err(ReadError::TooLarge);
    }
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|_| cannot_open())?;
        let size =
            io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(|_| cannot_open())?;
        room = room.checked_sub(size).ok_or(ReadError::TooLarge)?;
    }
    Ok(())
}

pub fn cannot_open() -> ReadError {
    ReadError::damaged("it cannot be opened, or needs a password")
}

fn open(bytes: &[u8]) -> Result<Archive<'_>, ReadError> {
    ZipArchive::new(Cursor::new(bytes)).map_err(|_| cannot_open())
}

/// The indexes of the files, without folders and the hidden files that macOS adds.
fn visible_files(archive: &mut Archive<'_>) -> Vec<usize> {
    let mut visible = Vec::new();
    for index in 0..archive.len() {
        let Ok(file) = archive.by_index_raw(index) else {
            continue;
        };
        let name = String::from_utf8_lossy(file.name_raw());
        let is_folder = name.ends_with('/');
        let is_hidden = name.split('/').any(|part| part.starts_with('.'));
        if !is_folder && !is_hidden {
            visible.push(index);
        }
    }
    visible
}
