//! Which files a skill may hold, and their identity.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Invalid;
use crate::limits::{MAX_DEPTH, MAX_PATH_BYTES};
use crate::text::printable;

/// A skill's files by path, relative to its folder and separated by `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The file that makes a folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";
/// The file that defines a skill's tools.
pub const TOOLS_FILE: &str = "tools.yaml";

/// Left behind by an operating system or by Git, and no part of a skill.
pub(crate) fn is_litter(path: &str) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"];
    path.split('/').any(|part| {
        part.starts_with("._") || NAMES.iter().any(|name| part.eq_ignore_ascii_case(name))
    })
}

pub(crate) fn is_skill_file(path: &str) -> bool {
    path.eq_ignore_ascii_case(SKILL_FILE)
}

/// Refuses a path that could lead out of a folder it was unpacked into.
pub(crate) fn check_path(path: &str) -> Result<(), Invalid> {
    const RELATIVE: &str =
        "Use a plain path inside the skill's folder, such as `references/tone.md`.";
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let refuse = |problem, fix| Err(Invalid::file(&printable(path), problem, fix));
    if path.contains('\\') {
        let fix = "Use `/`. On Windows, make the zip with File Explorer.";
        refuse("The path has a backslash.", fix)
    } else if path.starts_with('/') || has_drive {
        refuse("The path is absolute.", RELATIVE)
    } else if path.split('/').any(|part| part == "..") {
        refuse("The path has `..` in it.", RELATIVE)
    } else if path.split('/').any(|part| matches!(part, "" | ".")) {
        refuse("The path has an empty part.", RELATIVE)
    } else if path.contains(char::is_control) {
        refuse("The path has a control character.", "Rename the file.")
    } else {
        Ok(())
    }
}

pub(crate) fn link_refused(path: &str) -> Invalid {
    let problem = "This is a link or a special file.";
    Invalid::file(
        &printable(path),
        problem,
        "Replace it with an ordinary file.",
    )
}

pub(crate) fn check_length_and_depth(path: &str) -> Result<(), Invalid> {
    let problem = if path.len() > MAX_PATH_BYTES {
        format!("The path is longer than {MAX_PATH_BYTES} bytes.")
    } else if path.split('/').count() > MAX_DEPTH {
        format!("The path is more than {MAX_DEPTH} levels deep.")
    } else {
        return Ok(());
    };
    Err(Invalid::file(
        &printable(path),
        problem,
        "Give it a shorter path.",
    ))
}

/// The same for paths that some file system would take for one.
pub(crate) fn fold(path: &str) -> String {
    path.nfc().flat_map(char::to_lowercase).collect()
}

/// Finds a file as a person or a model might name it: with `./`, or in another case.
pub(crate) fn find<'a>(files: &'a Files, path: &str) -> Option<(&'a String, &'a Vec<u8>)> {
    let path = path.trim().trim_start_matches("./");
    files.get_key_value(path).or_else(|| {
        let folded = fold(path);
        files
            .iter()
            .find(|(candidate, _)| fold(candidate) == folded)
    })
}

/// Lengths go in too, so that no two sets of files are the same run of bytes.
pub(crate) fn hash(files: &Files) -> String {
    let mut hasher = Sha256::new();
    for (path, content) in files {
        for part in [path.as_bytes(), content] {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
    }
    hex::encode(hasher.finalize())
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| {
        extensions
            .iter()
            .any(|extension| ending.eq_ignore_ascii_case(extension))
    })
}
