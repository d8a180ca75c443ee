//! Amounts as people write them.

use crate::currency::Currency;
use crate::direction::Direction;
use crate::text::{is_blank, is_digits, is_one_of, plain_digits};
use crate::{Decimal, ReadError};

const LONGEST_NUMBER: usize = 64;
const IN_WORDS: [&str; 5] = ["cr", "c", "h", "credit", "bij"];
const OUT_WORDS: [&str; 7] = ["dr", "db", "d", "s", "od", "debit", "af"];
/// What follows a whole amount, as in "12,-". It is no minus sign.
const NO_CENTS: [&str; 5] = [",--", ".--", ",-", ".-", "/-"];
const GROUP_MARKS: [char; 9] = [
    '.', ',', '\'', '’', '`', ' ', '\u{a0}', '\u{202f}', '\u{2009}',
];

/// One of these marks the decimals, and the other may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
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

/// A number as written, before its file's decimal mark is known.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// With an unclear mark taken as decimal. Its sign is right either way.
    pub face_value: Decimal,
    pub shape: Shape,
    /// From a word beside it, such as `CR` or `DR`.
    pub direction: Option<Direction>,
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
        let Pieces {
            before,
            digits,
            after,
        } = Pieces::of(&text)?;
        let Size { value, shape } = Size::marked(digits).or_else(|| Size::scientific(digits))?;
        let looks_like_money = shape != Shape::Whole || !before.is_empty() || !after.is_empty();
        let after = without_no_cents(after);

        let mut direction = None;
        let mut currency = None;
        for word in words(before).chain(words(after)) {
            if is_one_of(word, &IN_WORDS) {
                direction = Some(Direction::In);
            } else if is_one_of(word, &OUT_WORDS) {
                direction = Some(Direction::Out);
            } else if !Currency::is_shared_sign(word) {
                // With any other word beside it, the cell is text.
                currency = Some(Currency::named(word)?);
            }
        }

        // Programs that put a minus before every amount write money in as "--12.00".
        let has_leading_minus = before.contains(is_minus) && !before.contains("--");
        let has_trailing_minus = after.contains('-');
        Some(Self {
            face_value: value.negated_if(has_leading_minus || has_trailing_minus),
            shape,
            direction,
            has_plus: before.contains('+') || after.contains('+'),
            currency,
            looks_like_money,
        })
    }

    /// Reads a transaction's amount, which must be readable.
    pub fn required(text: &str, line: u32) -> Result<Self, ReadError> {
        Self::parse(text).ok_or_else(|| ReadError::expected("an amount", line, text))
    }

    /// The value in a file whose decimal mark is `decimal_mark`.
    pub fn value(&self, decimal_mark: Mark) -> Decimal {
        match self.shape {
            Shape::Unclear(mark) if mark != decimal_mark => self.face_value.times_1000(),
            _ => self.face_value,
        }
    }

    /// The value by the decimal mark if that is known, and else at face value.
    pub fn likely_value(&self, decimal_mark: Option<Mark>) -> Decimal {
        decimal_mark.map_or(self.face_value, |mark| self.value(mark))
    }

    /// The decimal mark that this shows, given that its currency has no decimals.
    pub fn mark_if_whole(&self) -> Option<Mark> {
        let Shape::Unclear(mark) = self.shape else {
            return None;
        };
        // "500.000" may be 500 with zeros added.
        let may_be_padded = mark == Mark::Point && self.face_value.to_minor(0).is_some();
        if may_be_padded {
            None
        } else {
            Some(mark.other())
        }
    }
}

pub fn is_number(text: &str) -> bool {
    Number::parse(text).is_some()
}

/// Whether `text` is a number other than zero.
pub fn is_nonzero(text: &str) -> bool {
    Number::parse(text).is_some_and(|number| !number.face_value.is_zero())
}

/// A number's text, cut at its first and last digits.
struct Pieces<'a> {
    before: &'a str,
    digits: &'a str,
    after: &'a str,
}

impl<'a> Pieces<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let mut start = text.bytes().position(|byte| byte.is_ascii_digit())?;
        let end = text.bytes().rposition(|byte| byte.is_ascii_digit())? + 1;
        // In ".50" the point is decimal; in "Rs.50" it is not.
        if let Some(before_mark) = text[..start].strip_suffix(['.', ','])
            && !before_mark.ends_with(char::is_alphabetic)
        {
            start -= 1;
        }
        Some(Self {
            before: &text[..start],
            digits: &text[start..end],
            after: &text[end..],
        })
    }
}

fn without_no_cents(after: &str) -> &str {
    NO_CENTS
        .iter()
        .find_map(|ending| after.strip_prefix(ending))
        .unwrap_or(after)
}

/// Accountants write a minus as brackets, and in Japan as a triangle.
fn is_minus(c: char) -> bool {
    matches!(c, '-' | '(' | '△' | '▲')
}

/// The words and currency signs on one side of the digits.
fn words(side: &str) -> impl Iterator<Item = &str> {
    side.split(|c| is_minus(c) || is_blank(c) || matches!(c, '+' | ')' | '\'' | '*'))
        .map(|word| word.trim_matches(['.', '"']))
        .filter(|word| !word.is_empty())
}

/// What the digits of a number say, without its sign.
struct Size {
    value: Decimal,
    shape: Shape,
}

impl Size {
    fn new(whole: &str, fraction: &str, shape: Shape) -> Option<Self> {
        let value = Decimal::from_digits(whole, fraction)?;
        Some(Self { value, shape })
    }

    /// Reads digits with marks between them.
    fn marked(text: &str) -> Option<Self> {
        let Some(last_mark) = text.bytes().rposition(|byte| byte == b'.' || byte == b',') else {
            return Self::without_decimals(text, Shape::Whole);
        };
        let symbol = text.as_bytes()[last_mark];
        let mark = if symbol == b'.' {
            Mark::Point
        } else {
            Mark::Comma
        };
        let whole = &text[..last_mark];
        let fraction = &text[last_mark + 1..];

        // A mark that occurs twice groups thousands, so the other one is decimal.
        if whole.as_bytes().contains(&symbol) {
            return Self::without_decimals(text, Shape::Proves(mark.other()));
        }
        if !is_whole_number(whole) || !is_digits(fraction) {
            return None;
        }
        let may_group_thousands =
            fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        if may_group_thousands {
            Self::new(whole, fraction, Shape::Unclear(mark))
        } else {
            Self::new(whole, fraction, Shape::Proves(mark))
        }
    }

    fn without_decimals(text: &str, shape: Shape) -> Option<Self> {
        if is_whole_number(text) {
            Self::new(text, "", shape)
        } else {
            None
        }
    }

    /// Reads 1.25E+03, as a spreadsheet may save a number.
    fn scientific(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E'])?;
        if !exponent.starts_with(['+', '-']) {
            return None;
        }
        let exponent: i8 = exponent.parse().ok()?;
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        if !is_digits(whole) || !is_digits(fraction) {
            return None;
        }
        // With enough zeros on each side, the exponent only moves the point.
        let zeros = "0".repeat(i8::MAX as usize);
        let digits = format!("{zeros}{whole}{fraction}{zeros}");
        let point = (zeros.len() + whole.len()).checked_add_signed(exponent.into())?;
        let (whole, fraction) = digits.split_at(point);
        Self::new(whole, fraction, Shape::Whole)
    }
}

/// Whether this is plain digits, or digits in groups of three (or in India, two and then three).
fn is_whole_number(text: &str) -> bool {
    if is_digits(text) {
        return true;
    }
    let is_group =
        |group: &str, shortest| (shortest..=3).contains(&group.len()) && is_digits(group);
    let mut groups = text.split(GROUP_MARKS);
    groups.next().is_some_and(|first| is_group(first, 1))
        && groups.next_back().is_some_and(|last| is_group(last, 3))
        && groups.all(|middle| is_group(middle, 2))
}
