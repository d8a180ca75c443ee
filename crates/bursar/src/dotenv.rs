//! Reads `.env` in the working folder.

use std::collections::HashMap;
use std::io::ErrorKind;

use anyhow::{Context, Result, bail};

/// The values by name, in upper case. There need be no such file.
pub fn read() -> Result<HashMap<String, String>> {
    let bytes = match std::fs::read(".env") {
        Ok(bytes) => bytes,
        // A folder of that name is usually a Python virtual environment.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) => {
            return Ok(HashMap::new());
        }
        Err(error) => return Err(error).context("cannot read .env"),
    };
    // This follows a byte-order mark, so the UTF-16 that Windows tools write is read too.
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn parse(text: &str) -> Result<HashMap<String, String>> {
    let mut values = HashMap::new();
    for assignment in dotenvy::from_read_iter(text.as_bytes()) {
        match assignment {
            Ok((name, value)) => {
                values.insert(name.to_uppercase(), value);
            }
            // The line may hold a key, so only its number is shown.
            Err(dotenvy::Error::LineParse(faulty_part, _)) => bail!(
                ".env, line {}: write NAME=value, and put a value with spaces or backslashes in \
                 single quotes",
                line_number(text, faulty_part.trim())
            ),
            Err(error) => return Err(error).context("cannot read .env"),
        }
    }
    Ok(values)
}

/// The line of `text` on which `part` begins.
fn line_number(text: &str, part: &str) -> usize {
    let start = text.find(part).unwrap_or(0);
    text[..start].matches('\n').count() + 1
}
