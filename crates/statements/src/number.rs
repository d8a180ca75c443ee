//! Amounts as people write them.

use crate::currency::Currency;
use crate::text::{is_blank, plain_digits, quote};
use crate::words::Flow;
use crate::{Decimal, ReadError};

const LONGEST_NUMBER: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// What a number shows about its file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Whole,
    /// The decimal mark must be this one.
    Proves(Mark),
    /// As in 1.250, this mark may be decimal or may group thousands.
    Unclear(Mark),
}

#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// With an unclear mark taken as decimal.
    value: Decimal,
    pub shape: Shape,
    /// From a tag such as `CR` or `DR`.
    pub tag: Option<Flow>,
    pub has_plus: bool,
    pub currency: Option<Currency>,
    /// It has a sign, a mark or a currency, as a count or an id would not.
    pub looks_like_money: bool,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST_NUMBER {
            return None;
        }
        let text = plain_digits(text);
        let mut start = text.bytes().position(|b| b.is_ascii_digit())?;
        let end = text.bytes().rposition(|b| b.is_ascii_digit())? + 1;
        // In ".50" the point is decimal; in "Rs.50" it is not.
        if text[..start]
            .strip_suffix(['.', ','])
            .is_some_and(|before| !before.ends_with(char::is_alphabetic))
        {
            start -= 1;
        }
        let (value, shape) = digits(&text[start..end]).or_else(|| scientific(&text[start..end]))?;
        let looks_like_money = shape != Shape::Whole || end - start < text.len();
        let mut number = Self {
            value,
            shape,
            tag: None,
            has_plus: false,
            currency: None,
            looks_like_money,
        };
        // "12,-" is a whole amount, not a negative one.
        let after = [",--", ".--", ",-", ".-", "/-"]
            .iter()
            .find_map(|dash| text[end..].strip_prefix(dash));
        let (before, after) = (&text[..start], after.unwrap_or(&text[end..]));
        let is_sign = |c| matches!(c, '-' | '(' | '△' | '▲');
        for affix in [before, after] {
            let words =
                affix.split(|c| is_sign(c) || is_blank(c) || matches!(c, '+' | ')' | '\'' | '*'));
            for word in words
                .map(|word| word.trim_matches(['.', '"']))
                .filter(|word| !word.is_empty())
            {
                number.take_word(word)?;
            }
        }
        number.has_plus = before.contains('+') || after.contains('+');
        // Programs that put a minus before every amount write money in as "--12.00".
        let is_negative = before.contains(is_sign) && !before.contains("--") || after.contains('-');
        number.value = value.negated_if(is_negative);
        Some(number)
    }

    fn take_word(&mut self, word: &str) -> Option<()> {
        let is = |tags: &[&str]| tags.iter().any(|tag| tag.eq_ignore_ascii_case(word));
        if is(&["cr", "c", "h", "credit", "bij"]) {
            self.tag = Some(Flow::In);
        } else if is(&["dr", "db", "d", "s", "od", "debit", "af"]) {
            self.tag = Some(Flow::Out);
        } else if !Currency::is_shared_sign(word) {
            self.currency = Some(Currency::named(word)?);
        }
        Some(())
    }

    /// Reads a transaction's amount, which must be readable.
    pub fn required(text: &str, line: u32) -> Result<Self, ReadError> {
        Self::parse(text)
            .ok_or_else(|| ReadError::at(line, format!("{} is not an amount", quote(text))))
    }

    /// The value in a file whose decimal mark is `decimal`.
    pub fn value(&self, decimal: Mark) -> Decimal {
        match self.shape {
            Shape::Unclear(mark) if mark != decimal => self.value.thousands(),
            _ => self.value,
        }
    }

    /// The decimal mark that this shows in a currency without decimals. "500.000" may be padding.
    pub fn mark_if_whole(&self) -> Option<Mark> {
        let Shape::Unclear(mark) = self.shape else {
            return None;
        };
        (mark == Mark::Comma || self.value.to_minor(0).is_none()).then_some(mark.other())
    }

    /// The value in a format that never groups thousands.
    pub fn ungrouped(&self) -> Decimal {
        self.value
    }
}

impl Mark {
    pub fn other(self) -> Self {
        if self == Self::Point {
            Self::Comma
        } else {
            Self::Point
        }
    }
}

/// Reads digits with marks between them.
fn digits(text: &str) -> Option<(Decimal, Shape)> {
    let Some(at) = text.bytes().rposition(|b| b == b'.' || b == b',') else {
        return is_grouped(text).then(|| Some((Decimal::from_digits(text, "")?, Shape::Whole)))?;
    };
    let (whole, fraction, symbol) = (&text[..at], &text[at + 1..], text.as_bytes()[at]);
    let mark = if symbol == b'.' {
        Mark::Point
    } else {
        Mark::Comma
    };
    if whole.as_bytes().contains(&symbol) {
        return is_grouped(text)
            .then(|| Some((Decimal::from_digits(text, "")?, Shape::Proves(mark.other()))))?;
    }
    if !is_grouped(whole) || !fraction.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    let unclear = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    Some((
        Decimal::from_digits(whole, fraction)?,
        if unclear {
            Shape::Unclear(mark)
        } else {
            Shape::Proves(mark)
        },
    ))
}

/// Reads 1.25E+03, as a spreadsheet may save a number.
fn scientific(text: &str) -> Option<(Decimal, Shape)> {
    let (mantissa, exponent) = text
        .split_once(['e', 'E'])
        .filter(|(_, exponent)| exponent.starts_with(['+', '-']))?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let padding = "0".repeat(i8::MAX as usize);
    let digits = format!("{padding}{whole}{fraction}{padding}");
    let point =
        (padding.len() + whole.len()).checked_add_signed(exponent.parse::<i8>().ok()?.into())?;
    let (whole, fraction) = digits
        .bytes()
        .all(|b| b.is_ascii_digit())
        .then(|| digits.split_at(point))?;
    Some((Decimal::from_digits(whole, fraction)?, Shape::Whole))
}

/// Whether this is plain digits, or digits in groups of three (or in India, two and then three).
fn is_grouped(whole: &str) -> bool {
    let is_digits = |group: &str| group.bytes().all(|b| b.is_ascii_digit());
    if is_digits(whole) {
        return true;
    }
    let mut groups = whole.split([
        '.', ',', '\'', '’', '`', ' ', '\u{a0}', '\u{202f}', '\u{2009}',
    ]);
    let fits = |group: &str, shortest| (shortest..=3).contains(&group.len()) && is_digits(group);
    groups.next().is_some_and(|first| fits(first, 1))
        && groups.next_back().is_some_and(|last| fits(last, 3))
        && groups.all(|group| fits(group, 2))
}

/// Gathers what a file's amounts show about its decimal mark.
#[derive(Default)]
pub struct MarkEvidence {
    points: usize,
    commas: usize,
    has_whole: bool,
    unclear: Option<(u32, Mark, Decimal)>,
}

impl MarkEvidence {
    pub fn see(&mut self, number: &Number, line: u32) {
        match number.shape {
            Shape::Whole => self.has_whole |= !number.value.is_zero(),
            Shape::Proves(Mark::Point) => self.points += 1,
            Shape::Proves(Mark::Comma) => self.commas += 1,
            Shape::Unclear(mark) => _ = self.unclear.get_or_insert((line, mark, number.value)),
        }
    }

    /// The decimal mark that most amounts prove.
    pub fn proven(&self) -> Option<Mark> {
        (self.points != self.commas).then_some(if self.points > self.commas {
            Mark::Point
        } else {
            Mark::Comma
        })
    }

    /// The decimal mark, given the currency that the file names and the one that the user chose.
    pub fn decimal_mark(
        &self,
        named: Option<Currency>,
        chosen: Option<Currency>,
    ) -> Result<Mark, ReadError> {
        let Some((line, mark, value)) = self.unclear else {
            return Ok(Mark::Point);
        };
        if let Some(proven) = self.proven() {
            return Ok(proven);
        }
        if named.or(chosen).is_some_and(Currency::has_three_decimals) {
            return Ok(if self.has_whole { Mark::Point } else { mark });
        }
        // Where the point is the usual decimal mark, the user's currency is no sign that it groups.
        let point_may_group = chosen.is_some_and(|chosen| {
            !["USD", "GBP", "CAD", "AUD", "NZD", "INR"].contains(&chosen.code())
        });
        if mark == Mark::Comma || self.has_whole || named.is_some() || point_may_group {
            return Ok(mark.other());
        }
        let problem = format!(
            "the amount could be {value} or {}, and no other amount shows which (write it without the point, or choose the currency it is in)",
            value.thousands()
        );
        Err(ReadError::at(line, problem))
    }
}
