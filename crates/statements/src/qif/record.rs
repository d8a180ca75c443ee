//! A QIF record: lines that each start with a code for what they hold.

use crate::date::{self, WrittenDate};

pub const DATE: char = 'D';
pub const TOTAL: char = 'T';
/// Newer versions of Quicken write the total twice.
pub const SECOND_TOTAL: char = 'U';
pub const PAYEE: char = 'P';
pub const MEMO: char = 'M';
pub const CATEGORY: char = 'L';
pub const SPLIT_CATEGORY: char = 'S';
pub const SPLIT_MEMO: char = 'E';
pub const SPLIT_AMOUNT: char = '$';
/// In a list of accounts.
pub const ACCOUNT_NAME: char = 'N';
/// In a list of investments.
pub const ACTION: char = 'N';
pub const SECURITY: char = 'Y';
pub const QUANTITY: char = 'Q';

pub struct QifRecord<'a> {
    pub line: u32,
    pub fields: Vec<Field<'a>>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub code: char,
    pub value: &'a str,
}

impl Field<'_> {
    pub fn is_date(&self) -> bool {
        self.code == DATE && parse_date(self.value).is_some()
    }
}

impl<'a> QifRecord<'a> {
    /// The values with this code that are not empty.
    pub fn all(&self, code: char) -> impl Iterator<Item = &'a str> {
        self.fields
            .iter()
            .filter(move |field| field.code == code && !field.value.is_empty())
            .map(|field| field.value)
    }

    pub fn get(&self, code: char) -> Option<&'a str> {
        self.all(code).next()
    }

    /// Prefers a value that `parse` can read, because a memo that runs on to a second line can
    /// start with any code.
    pub fn get_readable<T>(&self, code: char, parse: fn(&str) -> Option<T>) -> Option<&'a str> {
        self.all(code)
            .find(|value| parse(value).is_some())
            .or_else(|| self.get(code))
    }

    pub fn has_date(&self) -> bool {
        self.fields.iter().rev().any(Field::is_date)
    }
}

/// A date, perhaps with text stuck to its end.
pub fn parse_date(value: &str) -> Option<WrittenDate> {
    date::parse_expected(value).or_else(|| {
        let before_letters = value.split(char::is_alphabetic).next()?;
        date::parse(before_letters)
    })
}
