//! Reads a locale into the one spelling that is stored, such as `en-GB`.

use crate::{Error, Result};

const MAX_BYTES: usize = 35;

/// As a browser gives it.
pub fn parse(text: &str) -> Option<String> {
    let mut subtags = text.split(['-', '_']);
    let language = subtags.next()?;
    let is_language =
        matches!(language.len(), 2 | 3) && language.bytes().all(|c| c.is_ascii_alphabetic());
    if !is_language || text.len() > MAX_BYTES {
        return None;
    }
    let mut tag = language.to_ascii_lowercase();
    for subtag in subtags {
        if subtag.is_empty() || !subtag.bytes().all(|c| c.is_ascii_alphanumeric()) {
            return None;
        }
        tag.push('-');
        if subtag.len() == 2 {
            tag += &country_code(subtag);
        } else {
            tag += subtag;
        }
    }
    Some(tag)
}

/// As a person types it. They may give only a country, whose code can be an unrelated language's:
/// `uk` is Ukrainian, and `ca` Catalan.
pub fn parse_typed(text: &str) -> Result<String> {
    let Some(tag) = parse(text) else {
        return Err(Error::refused("A locale looks like en-GB or de-DE."));
    };
    let is_written_as_country = tag.len() == 2 && tag != text;
    if is_written_as_country || tag == "uk" {
        return Err(Error::refused(
            "Give the language and then the country, such as en-GB for the United Kingdom, \
             fr-CA for Canada or uk-UA for Ukraine.",
        ));
    }
    Ok(tag)
}

fn country_code(subtag: &str) -> String {
    if subtag.eq_ignore_ascii_case("UK") {
        "GB".into()
    } else {
        subtag.to_ascii_uppercase()
    }
}
