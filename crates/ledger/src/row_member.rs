//! Who spent or earned a row. A member here is a name, so a child with a card needs no sign-in.

use crate::catalog::Catalog;
use crate::rows::Transaction;
use crate::text::same_name;

impl Catalog {
    /// The name that a user gave the row, else its [default](Self::default_member_of).
    pub fn member_of<'a>(&'a self, row: &'a Transaction) -> &'a str {
        let given = row.member.as_deref();
        given.unwrap_or_else(|| self.default_member_of(row))
    }

    /// The file's cardholder, else the account's holder, else empty.
    pub fn default_member_of<'a>(&'a self, row: &'a Transaction) -> &'a str {
        if let Some(cardholder) = &row.cardholder {
            return self.holder_called(cardholder).unwrap_or(cardholder);
        }
        let account = self.account(row.account_id);
        let holder = account.and_then(|account| account.holder.as_deref());
        holder.unwrap_or_default()
    }

    /// With a name for each account that has one, so some may repeat.
    pub fn holders(&self) -> impl Iterator<Item = &str> {
        let accounts = self.accounts.iter();
        accounts.filter_map(|account| account.holder.as_deref())
    }

    /// A card says "Ana M Silva" where the user typed "Ana". `None` unless just one holder fits.
    fn holder_called(&self, full_name: &str) -> Option<&str> {
        let is_in_full_name = |word| words(full_name).any(|other| same_name(word, other));
        let mut fitting = self.holders().filter(|holder| {
            let has_words = words(holder).next().is_some();
            has_words && words(holder).all(is_in_full_name)
        });
        let first = fitting.next()?;
        let is_only_one = fitting.all(|other| same_name(first, other));
        is_only_one.then_some(first)
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    let pieces = name.split([' ', ',', '.', '/']);
    pieces.filter(|word| !word.is_empty())
}
