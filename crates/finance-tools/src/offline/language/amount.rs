//! An amount, with the symbols, codes and words around it that name its currency.

use ledger::Currency;

use super::cursor::Cursor;
use crate::figures::currencies::Currencies;

const DIGIT_SEPARATORS: &str = ".,'’";

#[derive(Clone, Copy)]
pub struct TypedAmount<'a> {
    /// With their separators, whose meaning depends on the user's locale.
    pub digits: &'a str,
    pub currency: Option<Currency>,
}

/// "4.50", "$20 CAD", "GBP 9.99" or "1800 yen".
pub fn take_amount<'a>(words: &mut Cursor<'a>, home: Currency) -> Option<TypedAmount<'a>> {
    words.attempt(|words| {
        let mut marks = Vec::new();
        marks.extend(take_mark(words));

        let word = words.take_word()?.typed;
        let start = word.find(is_digit)?;
        let end = word.rfind(is_digit)? + 1;
        let digits = &word[start..end];
        if !digits
            .chars()
            .all(|c| is_digit(c) || DIGIT_SEPARATORS.contains(c))
        {
            return None;
        }
        for attached in [&word[..start], &word[end..]] {
            if !attached.is_empty() {
                marks.push(currencies_marked_by(attached)?);
            }
        }
        marks.extend(take_mark(words));

        let currency = if marks.is_empty() {
            None
        } else {
            Some(currency_meant(&marks, home)?)
        };
        Some(TypedAmount { digits, currency })
    })
}

fn take_mark(words: &mut Cursor) -> Option<Currencies> {
    words.attempt(|words| currencies_marked_by(words.take_word()?.typed))
}

fn currencies_marked_by(mark: &str) -> Option<Currencies> {
    Currencies::of_symbol(mark).or_else(|| Currencies::of_word(mark))
}

/// In "$20 CAD" the narrower mark decides. "$20 EUR" means nothing.
fn currency_meant(marks: &[Currencies], home: Currency) -> Option<Currency> {
    let last = *marks.last()?;
    let all_agree = marks
        .iter()
        .all(|&mark| Currencies::agree(Some(mark), Some(last)));
    if !all_agree {
        return None;
    }
    let narrowest = marks.iter().min_by_key(|mark| mark.each().count())?;
    narrowest.meant(home)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
