//! Reads `SKILL.md` or `tools.yaml` as text, however an editor or a chat left it.

use crate::diagnostic::Report;
use crate::limits::{KIB, MAX_DEFINITION_BYTES};
use crate::text::decode;

/// The file's text, with `\n` ending each line.
pub(crate) fn read(bytes: &[u8], report: &mut Report) -> Option<String> {
    if bytes.len() > MAX_DEFINITION_BYTES {
        let limit = MAX_DEFINITION_BYTES / KIB;
        let problem = format!("The file is larger than {limit} KiB.");
        let fix = "Move the detail into other files in the skill.";
        report.error(None, problem, fix);
        return None;
    }
    let Some(text) = decode(bytes) else {
        let fix = "Save it as plain text in UTF-8.";
        report.error(None, "The file is not UTF-8 text.", fix);
        return None;
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Some(unfence(&text).unwrap_or(&text).to_owned())
}

/// The inside of a file copied from a chat with its code fence. Line numbers stay the same.
fn unfence(text: &str) -> Option<&str> {
    let inside = text
        .strip_prefix("```")?
        .trim_end()
        .strip_suffix("```")?
        .trim_end_matches('`');
    Some(&inside[inside.find('\n')?..])
}
