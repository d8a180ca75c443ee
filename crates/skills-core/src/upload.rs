//! Makes a skill of what a user uploads.

use crate::diagnostic::{Diagnostic, Invalid, Mode};
use crate::files::{Files, SKILL_FILE};
use crate::limits::{MAX_UPLOAD_BYTES, MIB};
use crate::skill::Skill;
use crate::{archive, text};

impl Skill {
    /// Reads a zip that holds one skill at any depth, or a lone `SKILL.md`, leniently.
    pub fn from_upload(bytes: &[u8]) -> Result<Skill, Invalid> {
        if bytes.len() > MAX_UPLOAD_BYTES {
            let problem = format!("The upload is larger than {} MiB.", MAX_UPLOAD_BYTES / MIB);
            return Err(Invalid::whole(problem, "Zip only the skill's folder."));
        }
        let is_zip = bytes.starts_with(b"PK");
        if is_zip {
            from_zip(bytes)
        } else {
            from_skill_file(bytes)
        }
    }
}

fn from_zip(bytes: &[u8]) -> Result<Skill, Invalid> {
    let zip = archive::unpack(bytes)?;
    let mut skill = Skill::from_files(zip.folder.as_deref(), zip.files, Mode::Lenient)?;
    if !zip.left_out.is_empty() {
        let paths = text::listed(zip.left_out.iter().map(String::as_str));
        let problem = format!("Files outside the skill's folder were left out: {paths}.");
        let fix = "If the skill needs one, move it into the folder.";
        skill.warnings.push(Diagnostic::new("", None, problem, fix));
    }
    Ok(skill)
}

fn from_skill_file(bytes: &[u8]) -> Result<Skill, Invalid> {
    if text::decode(bytes).is_none() {
        let problem = "The upload is neither a zip nor UTF-8 text.";
        let fix = "Upload a zip of the skill's folder, or a SKILL.md saved as UTF-8.";
        return Err(Invalid::whole(problem, fix));
    }
    let files = Files::from([(SKILL_FILE.to_owned(), bytes.to_vec())]);
    Skill::from_files(None, files, Mode::Lenient)
}
