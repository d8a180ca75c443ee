//! Cuts an MT940 file into its fields, each of which starts with a tag such as `:61:`.

use crate::text::{self, Line, is_blank};

/// Only these start a field, because a narrative's line can start with the end of a time, as in ":12:30".
const TAG_NUMBERS: [&str; 12] = [
    "20", "21", "25", "28", "34", "60", "61", "62", "64", "65", "86", "90",
];
const OTHER_TAGS: [&str; 2] = ["13D", "NS"];

pub struct Field<'a> {
    pub line: u32,
    pub kind: FieldKind,
    /// What follows the tag, and then each line up to the next tag.
    pub lines: Vec<&'a str>,
}

impl Field<'_> {
    /// What follows the tag on its own line.
    pub fn value(&self) -> &str {
        self.lines[0].trim()
    }
}

#[derive(Clone, Copy)]
pub enum FieldKind {
    Account,
    /// The smallest amount that an interim report lists. It starts with the currency.
    FloorLimit,
    OpeningBalance,
    ClosingBalance,
    Transaction,
    Narrative,
    BankExtension,
    Other,
}

impl FieldKind {
    fn of(tag: &str) -> Self {
        match tag {
            "25" | "25P" => Self::Account,
            "34F" => Self::FloorLimit,
            "60" | "60F" | "60M" => Self::OpeningBalance,
            "62" | "62F" | "62M" => Self::ClosingBalance,
            "61" => Self::Transaction,
            "86" => Self::Narrative,
            "NS" => Self::BankExtension,
            _ => Self::Other,
        }
    }

    pub fn is_part_of_row(self) -> bool {
        matches!(
            self,
            Self::Transaction | Self::Narrative | Self::BankExtension
        )
    }
}

pub fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    let mut lines = lines(text).peekable();
    std::iter::from_fn(move || {
        let mut field = lines.find_map(start_field)?;
        while let Some(line) = lines.next_if(|line| continues_field(line.text)) {
            field.lines.push(line.text);
        }
        Some(field)
    })
}

pub fn has_tag(text: &str, wanted: &[&str]) -> bool {
    lines(text)
        .filter_map(|line| split_tag(line.text))
        .any(|(tag, _)| wanted.contains(&tag))
}

/// Home-banking exports may end their lines with "@@".
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text::lines(text).flat_map(|line| line.text.split("@@").map(move |text| Line { text, ..line }))
}

fn start_field(line: Line<'_>) -> Option<Field<'_>> {
    let (tag, value) = split_tag(line.text)?;
    Some(Field {
        line: line.number,
        kind: FieldKind::of(tag),
        lines: vec![value],
    })
}

fn continues_field(line: &str) -> bool {
    let ends_message = line.trim_matches(is_blank) == "-" || line.starts_with("-}");
    !ends_message && split_tag(line).is_none()
}

/// The tag that starts a line, and the rest of the line.
fn split_tag(line: &str) -> Option<(&str, &str)> {
    let after_envelope = line.rsplit("{4:").next()?.trim_start_matches(is_blank);
    let (tag, value) = after_envelope.strip_prefix(':')?.split_once(':')?;
    let number = tag
        .strip_suffix(|c: char| c.is_ascii_uppercase())
        .unwrap_or(tag);
    let is_known = TAG_NUMBERS.contains(&number) || OTHER_TAGS.contains(&tag);
    is_known.then_some((tag, value))
}
