//! Splits `SKILL.md` into YAML and body, mending the YAML that people write by hand.

use crate::diagnostic::Report;
use crate::text::quoted;
use crate::yaml::{self, Node};

const FENCE: &str = "---";

pub(crate) struct Document<'a> {
    pub frontmatter: Node,
    pub body: &'a str,
    /// The line of the closing fence.
    pub last_line: usize,
}

pub(crate) fn split<'a>(text: &'a str, report: &mut Report) -> Option<Document<'a>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let first = lines.iter().position(|line| !line.trim().is_empty());
    let Some(open) = first.filter(|&index| lines[index].trim() == FENCE) else {
        report.error(
            1,
            "The file does not start with frontmatter.",
            "Start it with four lines: `---`, `name: my-skill`, \
             `description: What it does and when to use it`, `---`.",
        );
        return None;
    };
    if !text.starts_with(FENCE) {
        report.tolerate(
            1,
            "The frontmatter does not start the file.",
            "Remove what comes before `---`.",
        );
    }
    let Some(close) = (open + 1..lines.len()).find(|&index| lines[index].trim_end() == FENCE)
    else {
        report.error(
            open + 1,
            "The frontmatter never ends.",
            "Add a `---` line after it.",
        );
        return None;
    };

    let source = quote_prose(&lines[open + 1..close], open + 1, report);
    let mut frontmatter = yaml::read(&source, report)?;
    frontmatter.line = open + 1;
    let body_start: usize = lines[..=close].iter().map(|line| line.len()).sum();
    let body = text[body_start..].trim_start_matches('\n').trim_end();
    Some(Document {
        frontmatter,
        body,
        last_line: close + 1,
    })
}

/// Joins the lines, quoting each value that is prose to its author and syntax to YAML.
/// Blank lines stand in for the `skipped` ones, so that line numbers stay the file's.
fn quote_prose(lines: &[&str], skipped: usize, report: &mut Report) -> String {
    let mut source = "\n".repeat(skipped);
    let is_invalid_yaml = yaml::parse(&lines.concat()).is_err();
    let mut line = skipped + 1;
    // An entry is a line with the indented lines under it.
    for entry_lines in lines.chunk_by(|_, next| next.starts_with(char::is_whitespace)) {
        let entry = entry_lines.concat();
        if let Some((key, value)) = entry.split_once(':')
            && is_misread_prose(key, value, is_invalid_yaml)
        {
            let problem = format!(
                "The value of {} holds YAML syntax, such as `: ` or ` #`.",
                quoted(key)
            );
            report.tolerate(line, problem, "Put quotes around the whole value.");
            let prose = value.trim_end();
            let ending = &value[prose.len()..];
            source += &format!("{key}: '{}'{ending}", prose.replace('\'', "''"));
        } else {
            source += &entry;
        }
        line += entry_lines.len();
    }
    source
}

/// `is_invalid_yaml` is about the whole frontmatter that this entry is in.
fn is_misread_prose(key: &str, value: &str, is_invalid_yaml: bool) -> bool {
    let is_key = key
        .chars()
        .all(|character| character.is_alphanumeric() || "-_".contains(character));
    let is_block_or_comment = value.trim_start().starts_with(['|', '>', '#']);
    if !is_key || key == "metadata" || is_block_or_comment {
        return false;
    }
    // Valid YAML is taken at its word, except that a description may have lost some of its text.
    let is_description = key.eq_ignore_ascii_case("description");
    let is_alias = value.trim_start().starts_with('*');
    let may_be_misread = is_invalid_yaml || (is_description && !is_alias);
    if !may_be_misread {
        return false;
    }
    match yaml::parse(&format!("{key}:{value}")) {
        Ok(node) if is_description => {
            let is_text = node.get(key).and_then(Node::text).is_some();
            !is_text || loses_hashtag(value) || loses_first_word(value)
        }
        Ok(_) => false,
        Err(error) => error.budget_breach().is_none(),
    }
}

/// YAML ends `Post to #general` after `to`. A `#` with a space after it is taken for a comment.
fn loses_hashtag(value: &str) -> bool {
    let first_hash = value.split_whitespace().find(|word| word.starts_with('#'));
    let is_quoted = value.trim_start().starts_with(['"', '\'']);
    !is_quoted && first_hash.is_some_and(|word| word.len() > 1)
}

/// YAML drops `!important` from the start of a value, as a tag.
fn loses_first_word(value: &str) -> bool {
    value
        .trim_start()
        .strip_prefix('!')
        .is_some_and(|rest| !rest.starts_with('!'))
}
