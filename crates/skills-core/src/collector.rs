//! Gathers a skill's files from any source, refusing as soon as one breaks a rule or a limit.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Invalid;
use crate::files::{Files, check_length_and_depth, check_path, fold};
use crate::limits::{MAX_FILES, MAX_SKILL_BYTES, MIB};
use crate::text::quoted;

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
        check_length_and_depth(&path)?;
        if self.files.len() == MAX_FILES {
            let problem = format!("The skill has more than {MAX_FILES} files.");
            return Err(Invalid::whole(problem, "Remove or combine some."));
        }
        if self.bytes + content.len() > MAX_SKILL_BYTES {
            let limit = MAX_SKILL_BYTES / MIB;
            let problem = format!("The skill is larger than {limit} MiB unpacked.");
            let fix = "Remove or shrink its largest files.";
            return Err(Invalid::file(&path, problem, fix));
        }
        for (slash, _) in path.match_indices('/') {
            self.claim(&path[..=slash])?;
        }
        self.claim(&path)?;
        self.bytes += content.len();
        self.files.insert(path, content);
        Ok(())
    }

    /// Reserves the name of a file or a folder, in every letter case.
    fn claim(&mut self, spelling: &str) -> Result<(), Invalid> {
        let name = spelling.trim_end_matches('/');
        let Some(earlier) = self.spellings.insert(fold(name), spelling.to_owned()) else {
            return Ok(());
        };
        let is_same_folder = spelling.ends_with('/') && earlier == spelling;
        if is_same_folder {
            return Ok(());
        }
        let problem = if earlier.trim_end_matches('/') == name {
            "The name is used twice.".to_owned()
        } else {
            format!("The name differs only by case from {}.", quoted(&earlier))
        };
        let fix = "Rename or remove one of the two.";
        Err(Invalid::file(spelling, problem, fix))
    }
}
