//! Which files a skill may hold, and their identity.

use std::collections::{BTreeMap, HashMap};

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Invalid;
use crate::limits::{MAX_DEPTH, MAX_FILES, MAX_PATH_BYTES, MAX_SKILL_BYTES, MIB};
use crate::text::{printable, quoted};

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
    let (problem, fix) = if path.contains('\\') {
        (
            "The path has a backslash.",
            "Use `/`. On Windows, make the zip with File Explorer.",
        )
    } else if path.starts_with('/') || has_drive {
        ("The path is absolute.", RELATIVE)
    } else if path.split('/').any(|part| part == "..") {
        ("The path has `..` in it.", RELATIVE)
    } else if path.split('/').any(|part| matches!(part, "" | ".")) {
        ("The path has an empty part.", RELATIVE)
    } else if path.contains(char::is_control) {
        ("The path has a control character.", "Rename the file.")
    } else {
        return Ok(());
    };
    Err(Invalid::file(&printable(path), problem, fix))
}

pub(crate) fn link_refused(path: &str) -> Invalid {
    let problem = "This is a link or a special file.";
    Invalid::file(
        &printable(path),
        problem,
        "Replace it with an ordinary file.",
    )
}

/// Gathers a skill's files from any source, refusing as soon as one breaks a rule or a limit.
#[derive(Default)]
pub(crate) struct Collector {
    pub files: Files,
    bytes: usize,
    /// Each file and folder so far, by its folded name. A folder's spelling ends in `/`.
    spellings: HashMap<String, String>,
}

impl Collector {
    /// How much of the next file to read: one byte more than fits, so that `add` sees the excess.
    pub fn read_limit(&self) -> u64 {
        (MAX_SKILL_BYTES - self.bytes + 1) as u64
    }

    pub fn add(&mut self, path: &str, content: Vec<u8>) -> Result<(), Invalid> {
        // macOS writes accents as separate marks; the same skill must hash the same from anywhere.
        let path: String = path.nfc().collect();
        check_path(&path)?;
        check_extent(&path)?;
        if self.files.len() == MAX_FILES {
            let problem = format!("The skill has more than {MAX_FILES} files.");
            return Err(Invalid::whole(problem, "Remove or combine some."));
        }
        if self.bytes + content.len() > MAX_SKILL_BYTES {
            let problem = format!(
                "The skill is larger than {} MiB unpacked.",
                MAX_SKILL_BYTES / MIB
            );
            return Err(Invalid::file(
                &path,
                problem,
                "Remove or shrink its largest files.",
            ));
        }
        for (slash, _) in path.match_indices('/') {
            self.claim(&path[..=slash])?;
        }
        self.claim(&path)?;
        self.bytes += content.len();
        self.files.insert(path, content);
        Ok(())
    }

    fn claim(&mut self, spelling: &str) -> Result<(), Invalid> {
        let name = spelling.trim_end_matches('/');
        let problem = match self.spellings.insert(fold(name), spelling.to_owned()) {
            Some(other) if other.trim_end_matches('/') != name => {
                format!("The name differs only by case from {}.", quoted(&other))
            }
            Some(other) if other != spelling || name == spelling => {
                "The name is used twice.".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Invalid::file(
            spelling,
            problem,
            "Rename or remove one of the two.",
        ))
    }
}

pub(crate) fn check_extent(path: &str) -> Result<(), Invalid> {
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

fn fold(path: &str) -> String {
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
    for part in files
        .iter()
        .flat_map(|(path, content)| [path.as_bytes(), content.as_slice()])
    {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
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
