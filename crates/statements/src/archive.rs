//! Zip archives: a workbook, or one download that was packed.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::{MAX_BYTES, MAX_UNPACKED_BYTES, ReadError};

const WORKBOOK_PARTS: [&str; 3] = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];

fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, ReadError> {
    ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)
}

pub fn unreadable<E>(_: E) -> ReadError {
    ReadError::Damaged("it cannot be opened, or needs a password".to_owned())
}

/// The first `most` bytes of the one file in an archive. A workbook or any other file is left whole.
pub fn unpacked(bytes: &[u8], most: usize) -> Result<Cow<'_, [u8]>, ReadError> {
    if !bytes.starts_with(b"PK\x03\x04") {
        return Ok(bytes.into());
    }
    let mut archive = open(bytes)?;
    if WORKBOOK_PARTS
        .iter()
        .any(|name| archive.index_for_name(name).is_some())
    {
        return Ok(bytes.into());
    }
    // Folders end in a slash, and macOS adds hidden files of its own.
    let is_shown =
        |name: &str| !name.ends_with('/') && !name.split('/').any(|part| part.starts_with('.'));
    let shown: Vec<usize> = (0..archive.len())
        .filter(|&at| {
            archive
                .by_index_raw(at)
                .is_ok_and(|file| is_shown(&String::from_utf8_lossy(file.name_raw())))
        })
        .collect();
    let [only] = shown[..] else {
        return Err(ReadError::Unsupported(
            "a document, or an archive of several files",
        ));
    };
    let mut file = Vec::new();
    let entry = archive.by_index(only).map_err(unreadable)?;
    entry
        .take(most as u64)
        .read_to_end(&mut file)
        .map_err(unreadable)?;
    Ok(file.into())
}

/// Counts what the archive unpacks to, because the sizes it declares can lie.
pub fn check_size(bytes: &[u8]) -> Result<(), ReadError> {
    let mut archive = open(bytes)?;
    let mut room = MAX_UNPACKED_BYTES as u64;
    if archive
        .decompressed_size()
        .is_some_and(|size| size > room.into())
    {
        return Err(ReadError::TooLarge);
    }
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let size = io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(unreadable)?;
        room = room.checked_sub(size).ok_or(ReadError::TooLarge)?;
    }
    Ok(())
}

/// The file to read, unpacked if need be, unless it is too large.
pub fn contents(bytes: &[u8]) -> Result<Cow<'_, [u8]>, ReadError> {
    let file = if bytes.len() > MAX_BYTES {
        bytes.into()
    } else {
        unpacked(bytes, MAX_BYTES + 1)?
    };
    if file.len() > MAX_BYTES {
        Err(ReadError::TooLarge)
    } else {
        Ok(file)
    }
}
