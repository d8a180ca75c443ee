//! Finds the payee and the note in a `:86:` narrative, which banks write in three ways.

use crate::Row;
use crate::text::{append, non_empty, split_digits};

/// A line of this many characters was cut by the format, perhaps inside a word.
const FULL_LINE: usize = 60;
/// The codes of `/CODE/value` narratives.
const CODES: [&str; 22] = [
    "NAME", "REMI", "CNTP", "EREF", "MARF", "CSID", "BENM", "ORDP", "ADDR", "IBAN", "BIC", "TRTP",
    "ISDT", "PREF", "PURP", "RTRN", "ULTC", "ULTD", "ID", "ACCW", "CDTRREF", "SVCL",
];
/// These say what form a `/REMI/` note has, and are no part of it.
const NOTE_FORMS: [&str; 3] = ["USTD", "STRD", "CUR"];
const ULTIMATE_ORIGINATOR: &str = "ABWA+";
const ULTIMATE_RECIPIENT: &str = "ABWE+";
/// The codes of transfers that the account's holder ordered, and so is the originator of.
const OWN_ORDERS: [&str; 6] = ["116", "117", "118", "119", "177", "191"];

/// Either may be empty.
struct Narrative {
    name: String,
    note: String,
}

pub fn describe(row: &mut Row, lines: &[&str]) {
    let joined = lines.concat();
    let narrative = numbered(joined.trim())
        .or_else(|| coded(joined.trim()))
        .unwrap_or_else(|| free_text(lines));
    // A row can have several narratives, and the first one names the payee.
    if row.payee.is_empty() {
        append(&mut row.payee, &narrative.name);
    } else {
        append(&mut row.note, &narrative.name);
    }
    if let Some(note) = non_empty(&narrative.note) {
        row.note = note;
    }
}

/// `166?00Transfer?20Rent?32Name`, with whatever separator follows the three-digit code.
fn numbered(text: &str) -> Option<Narrative> {
    let (code, parts) = split_digits(text);
    let separator = parts.chars().next().filter(|&c| "?~<>^".contains(c))?;
    let mut kind_of_payment = String::new();
    let mut name = String::new();
    let mut details = String::new();
    for part in parts.split(separator) {
        let Some((number, value)) = part.split_at_checked(2) else {
            continue;
        };
        match number.parse::<u8>() {
            Ok(0) => kind_of_payment.push_str(value),
            Ok(20..=29 | 60..=63) => details.push_str(value),
            Ok(32 | 33) => name.push_str(value),
            _ => {}
        }
    }
    // German banks put references first, and the purpose after this marker.
    let purpose = match details.split_once("SVWZ+") {
        Some((_, purpose)) => purpose,
        None => &details,
    };
    let note = non_empty(before_ultimate_parties(purpose)).unwrap_or(kind_of_payment);
    let name = ultimate_party(code, &details).unwrap_or(name);
    Some(Narrative { name, note })
}

/// The shop or person for whom the named party, such as a payment processor, acts.
fn ultimate_party(code: &str, details: &str) -> Option<String> {
    let marker = if OWN_ORDERS.contains(&code) {
        ULTIMATE_RECIPIENT
    } else {
        ULTIMATE_ORIGINATOR
    };
    let (_, name) = details.split_once(marker)?;
    // Another marker of four letters and a plus may follow.
    let is_marker_at = |&start: &usize| {
        let marker = name.get(start..start + ULTIMATE_RECIPIENT.len());
        let letters = marker.and_then(|marker| marker.strip_suffix('+'));
        letters.is_some_and(|letters| letters.bytes().all(|byte| byte.is_ascii_uppercase()))
    };
    let end = (0..name.len()).find(is_marker_at).unwrap_or(name.len());
    non_empty(&name[..end])
}

fn before_ultimate_parties(purpose: &str) -> &str {
    let markers = [ULTIMATE_ORIGINATOR, ULTIMATE_RECIPIENT];
    let starts = markers.iter().filter_map(|marker| purpose.find(marker));
    &purpose[..starts.min().unwrap_or(purpose.len())]
}

/// `/NAME/Someone/REMI/Rent`.
fn coded(text: &str) -> Option<Narrative> {
    let parts: Vec<&str> = text.strip_prefix('/')?.split('/').collect();
    let values = |code: &'static str| {
        parts
            .iter()
            .copied()
            .skip_while(move |&part| part != code)
            .skip(1)
            .take_while(|part| !CODES.contains(part))
    };
    // The counterparty's values are its account, its bank and then its name.
    let name = values("NAME").next().or_else(|| values("CNTP").nth(2));
    let note: Vec<&str> = values("REMI")
        .filter(|part| !part.is_empty() && !NOTE_FORMS.contains(part))
        .collect();
    if name.is_none() && note.is_empty() {
        return None;
    }
    Some(Narrative {
        name: name.unwrap_or_default().to_owned(),
        note: note.join("/"),
    })
}

fn free_text(lines: &[&str]) -> Narrative {
    let mut name = String::new();
    for line in lines {
        name.push_str(line);
        if line.len() < FULL_LINE {
            name.push(' ');
        }
    }
    let note = String::new();
    Narrative { name, note }
}
