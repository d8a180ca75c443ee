//! A statement or a transaction, which OFX calls an aggregate.

use crate::date::{self, WrittenDate};
use crate::tags::Tag;
use crate::text::{is_digits, is_one_of, split_digits, tidy};

/// A group's opening tag and its fields are at most this many.
const MAX_GROUP_FIELDS: usize = 4;

/// Everything inside it is one flat list, since SGML need not close its tags.
#[derive(Default)]
pub struct Aggregate {
    pub line: u32,
    pub name: String,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    value: String,
}

impl Aggregate {
    pub fn new(tag: Tag<'_>) -> Self {
        Self {
            line: tag.line,
            name: tag.name,
            fields: Vec::new(),
        }
    }

    pub fn add_field(&mut self, tag: Tag<'_>) {
        self.fields.push(Field {
            value: tidy(&tag.text()),
            name: tag.name,
        });
    }

    /// The first value with this name that is not empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|field| field.name == name && !field.value.is_empty())
            .map(|field| field.value.as_str())
    }

    /// The value for each of these names that has one.
    pub fn get_each(&self, names: &[&str]) -> impl Iterator<Item = &str> {
        names.iter().filter_map(|name| self.get(name))
    }

    /// A field among the few that follow the opening of `group`.
    pub fn get_in(&self, group: &str, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .skip_while(|field| field.name != group)
            .take(MAX_GROUP_FIELDS)
            .find(|field| field.name == name)
            .map(|field| field.value.as_str())
    }

    /// Whether it is a transaction of one of these types.
    pub fn is_type(&self, types: &[&str]) -> bool {
        self.get("TRNTYPE")
            .is_some_and(|found| is_one_of(found, types))
    }
}

/// A date should be `YYYYMMDD` and perhaps a time, but banks also write it as people do.
pub fn parse_date(value: &str) -> Option<WrittenDate> {
    if has_six_digits(value) {
        return date::parse_expected(split_digits(value).0);
    }
    match value.get(.."YYYYMMDD".len()) {
        Some(day) if is_digits(day) => date::parse(day),
        _ => date::parse(value),
    }
}

/// Whether a date is written as in 260302, with a year of two digits.
pub fn has_six_digits(value: &str) -> bool {
    split_digits(value).0.len() == "YYMMDD".len()
}
