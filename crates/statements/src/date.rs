//! Dates as people write them, and the order of day and month in a file.

use jiff::Span;
use jiff::civil::{Date, date};

use crate::text::{fold, is_blank, plain_digits, quote};
use crate::words::month;
use crate::{DateOrder, Need, Question, ReadError};

const LONGEST_DATE: usize = 72;
/// Two-digit years from here on are in the 1900s.
const CENTURY_PIVOT: u32 = 70;
const BUDDHIST_ERA: u32 = 543;
/// With fewer different days, a file can be in order by chance.
const DAYS_TO_TRUST_ORDER: usize = 4;
const LEAP_YEAR: u32 = 2000;
/// How many days before and after the dates in its titles a statement's rows may lie.
const AROUND_PERIOD: [i32; 2] = [100, 31];
const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

/// The day that some text means in each order. Any time and zone are dropped, never applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenDate {
    readings: [Option<Date>; 3],
    /// As in 01.02.2026, which nobody writes month first.
    dotted: bool,
}

/// The first and the last of some dates, in each order that can read them all.
#[derive(Default)]
pub struct Period([Option<(Date, Date)>; 3]);

impl Period {
    pub fn of(dates: &[WrittenDate]) -> Self {
        Self(ORDERS.map(|order| {
            let days: Vec<Date> = dates
                .iter()
                .map(|date| date.read(order))
                .collect::<Option<_>>()?;
            Some((*days.iter().min()?, *days.iter().max()?))
        }))
    }
}

/// A run of digits.
#[derive(Clone, Copy, Default)]
struct Part {
    value: u32,
    digits: usize,
}

impl WrittenDate {
    pub fn parse(text: &str) -> Option<Self> {
        if !(6..=LONGEST_DATE).contains(&text.len()) || !text.chars().any(char::is_numeric) {
            return None;
        }
        let text = plain_digits(text);
        let text = text.trim_matches(is_blank);
        numeric(text)
            .or_else(|| compact(text))
            .or_else(|| worded(text))
    }

    /// A date followed by a document number, or by "as of" and another date. A period is neither.
    fn leading(text: &str) -> Option<Self> {
        let (first, rest) = text.split_once(is_blank)?;
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit())
            && !rest.split(is_blank).any(|word| numeric(word).is_some());
        numeric(first).filter(|_| is_number || rest.starts_with("as of "))
    }

    /// Also reads bare numbers and leading dates, for a cell that is known to hold a date.
    pub fn parse_expected(text: &str) -> Option<Self> {
        Self::parse(text)
            .or_else(|| Self::leading(text))
            .or_else(|| {
                let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
                let number = whole
                    .parse::<i64>()
                    .ok()
                    .filter(|_| fraction.bytes().all(|b| b.is_ascii_digit()))?;
                let in_utc = |seconds: i64| {
                    date(1970, 1, 1)
                        .checked_add(Span::new().days(seconds / 86_400))
                        .ok()
                };
                match (whole.len(), number) {
                    (5, 25_569..=73_050) => Self::certain(
                        date(1899, 12, 30)
                            .checked_add(Span::new().days(number))
                            .ok(),
                    ),
                    (6, 0..) => from_parts([0, 2, 4].map(|at| Part::of(&whole[at..at + 2])), false),
                    (8, 0..) => compact(whole),
                    (10, 1_000_000_000..4_000_000_000) => Self::certain(in_utc(number)),
                    (13, 1_000_000_000_000..4_000_000_000_000) => {
                        Self::certain(in_utc(number / 1000))
                    }
                    _ => None,
                }
            })
    }

    /// A day and a month with no year, read as if in a year that has every day.
    pub fn in_leap_year(text: &str) -> Option<Self> {
        let text = text.trim_end_matches('.');
        let mark = text
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .chars()
            .next()?;
        Self::parse(&match mark {
            '月' | '월' => format!("{LEAP_YEAR}年{text}"),
            '/' | '-' | '.' if !text.contains(char::is_alphabetic) => {
                format!("{text}{mark}{LEAP_YEAR}")
            }
            _ => format!("{text} {LEAP_YEAR}"),
        })
    }

    /// A day and a month with no year, in the one year that puts it in or near `period`.
    pub fn in_period(text: &str, period: &Period) -> Option<Self> {
        let mut written = Self::in_leap_year(text)?;
        for (reading, span) in written.readings.iter_mut().zip(period.0) {
            *reading = reading.zip(span).and_then(|(day, (first, last))| {
                [[0, 0], AROUND_PERIOD].into_iter().find_map(|slack| {
                    let [before, after] = slack.map(|days| Span::new().days(days));
                    let near = first.saturating_sub(before)..=last.saturating_add(after);
                    let mut days = (near.start().year()..=near.end().year())
                        .filter_map(|year| day.with().year(year).build().ok())
                        .filter(|day| near.contains(day));
                    days.next().filter(|_| days.next().is_none())
                })
            });
        }
        written
            .readings
            .iter()
            .any(Option::is_some)
            .then_some(written)
    }

    /// The dates in a title. A month with its year stands for its first and its 28th day.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut dates: Vec<Self> = text.split(' ').filter_map(Self::parse).collect();
        let folded = fold(text);
        let words: Vec<&str> = folded.split(' ').collect();
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.len() == 4) {
            let named = words[at.saturating_sub(2)..at]
                .iter()
                .find_map(|word| month(word));
            let numbered = match words[at + 1..] {
                ["年", number, ..] => number.parse().ok(),
                _ => None,
            };
            if let (Some(year), Some(month)) = (full_year(word), named.or(numbered)) {
                let day = |day| Self::certain(civil(year, month.unsigned_abs().into(), day));
                dates.extend([1, 28].into_iter().filter_map(day));
            }
        }
        dates
    }

    fn certain(day: Option<Date>) -> Option<Self> {
        day.map(|day| Self {
            readings: [Some(day); 3],
            dotted: false,
        })
    }

    pub fn read(&self, order: DateOrder) -> Option<Date> {
        self.readings[order as usize]
    }

    /// The day, if the order makes no difference.
    pub fn only_reading(&self) -> Option<Date> {
        let mut days = self.readings.iter().flatten();
        days.next()
            .copied()
            .filter(|first| days.all(|day| day == first))
    }
}

impl Part {
    fn of(digits: &str) -> Self {
        Self {
            value: digits.parse().unwrap_or(u32::MAX),
            digits: digits.len(),
        }
    }

    fn year(self) -> Option<u32> {
        match (self.digits, self.value) {
            (2, year @ 0..CENTURY_PIVOT) => Some(2000 + year),
            // Old programs wrote the years since 1900, so 099 and then 100.
            (2, year @ 0..100) | (3, year @ 70..200) => Some(1900 + year),
            (4, year @ 1900..2200) => Some(year),
            (4, year @ 2500..2700) => Some(year - BUDDHIST_ERA),
            _ => None,
        }
    }
}

pub fn civil(year: u32, month: u32, day: u32) -> Option<Date> {
    Date::new(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    )
    .ok()
}

/// The year that two digits stand for.
pub fn full_year(digits: &str) -> Option<u32> {
    Part::of(digits).year()
}

fn from_parts([a, b, c]: [Part; 3], dotted: bool) -> Option<WrittenDate> {
    let day = |year: Option<u32>, month: Part, day: Part| {
        civil(
            year.filter(|_| month.digits <= 2 && day.digits <= 2)?,
            month.value,
            day.value,
        )
    };
    match a.digits {
        4 => WrittenDate::certain(day(a.year(), b, c)),
        // Taiwan counts years from 1912.
        3 if (100..150).contains(&a.value) => WrittenDate::certain(day(Some(a.value + 1911), b, c)),
        _ => {
            let readings = [
                day(c.year(), b, a),
                day(c.year(), a, b),
                day(a.year(), b, c),
            ];
            readings
                .iter()
                .any(Option::is_some)
                .then_some(WrittenDate { readings, dotted })
        }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .position(|b| !b.is_ascii_digit())
            .unwrap_or(text.len()),
    )
}

/// Three numbers with marks between them, then perhaps a time.
fn numeric(text: &str) -> Option<WrittenDate> {
    let (mut parts, mut marks, mut rest) = ([Part::default(); 3], [""; 2], text);
    for at in 0..3 {
        let (digits, after) = split_digits(rest);
        if !(1..=4).contains(&digits.len()) {
            return None;
        }
        (parts[at], rest) = (Part::of(digits), after);
        if at < 2 {
            rest = after.trim_start_matches(['/', '-', '.', ' ', '\'', '年', '月', '년', '월']);
            marks[at] = after[..after.len() - rest.len()].trim();
        }
    }
    let is_date = marks[0] == marks[1] || marks[1] == "'" || !marks[0].is_ascii();
    let has_year = !marks[0].is_empty() || parts[0].digits == 4 || parts[2].digits == 4;
    if !is_date || !has_year || !is_time(rest.trim_start_matches(['日', '일', '.'])) {
        return None;
    }
    if marks[1] == "'" && parts[2].digits == 1 {
        parts[2].digits = 2;
    }
    let mut written = from_parts(parts, marks == ["."; 2])?;
    if !marks[0].is_ascii() {
        return WrittenDate::certain(written.read(DateOrder::Ymd));
    } else if marks[1] == "'" {
        written.readings[DateOrder::Ymd as usize] = None;
    }
    Some(written)
}

/// Whether what follows a date is nothing, a time or a weekday.
fn is_time(rest: &str) -> bool {
    let time = rest.trim_start_matches(|c| is_blank(c) || matches!(c, 'T' | ',' | '-' | '_' | '/'));
    let (hour, after) = split_digits(time);
    let is_clock = |c: char| c.is_alphanumeric() || is_blank(c) || ":.+-/[]()_".contains(c);
    match hour.len() {
        _ if !time
            .replacen(',', "", usize::from(!hour.is_empty()))
            .chars()
            .all(is_clock) =>
        {
            false
        }
        0 => {
            time.chars().count() <= 5
                || time.contains(':') && time.len() <= 24
                || time.len() <= 11 && time.ends_with(['y', ')'])
        }
        1 | 2 => {
            after.starts_with([':', 'h', '時', '时'])
                || after.matches('.').count() >= 2
                || rest.starts_with(' ') && after.len() == 3
        }
        4 | 6 => after.len() <= 6,
        _ => false,
    }
}

/// 20260201 or 01022026, perhaps with a time.
fn compact(text: &str) -> Option<WrittenDate> {
    let (digits, rest) = split_digits(text);
    if !matches!(digits.len(), 8 | 12 | 14)
        || digits.len() == 8 && (rest.starts_with([',', '.']) || !is_time(rest))
    {
        return None;
    }
    let cut = |first, second| {
        [&digits[..first], &digits[first..second], &digits[second..8]].map(Part::of)
    };
    let year_last = || {
        from_parts(cut(2, 4), false)
            .filter(|_| digits.len() == 8 && matches!(&digits[4..6], "19" | "20"))
    };
    from_parts(cut(4, 6), false)
        .filter(|_| digits.starts_with("19") || digits.starts_with("20"))
        .or_else(year_last)
}

/// A date with a month name, a weekday, an era or a leading time.
fn worded(text: &str) -> Option<WrittenDate> {
    const JOINERS: [&str; 18] = [
        "de", "del", "of", "st", "nd", "rd", "th", "er", "at", "um", "г", "r", "am", "pm", "utc",
        "gmt", "z", "uhr",
    ];
    if let Some(rest) = text.strip_prefix("令和").or_else(|| text.strip_prefix('R')) {
        let (year, rest) = split_digits(rest);
        if let Ok(year) = year.parse::<u8>() {
            return numeric(&format!("{}{rest}", 2018 + u32::from(year)));
        }
    }
    if text.contains([';', '|', '\t']) || text.matches(',').count() > 2 {
        return None;
    }
    let is_kept = |word: &&str| {
        !(word.contains(':') || word.starts_with('+') || word.len() == 5 && word.starts_with("-0"))
    };
    let words: Vec<&str> = text.split(is_blank).filter(is_kept).collect();
    // A weekday or a time, then a date in digits.
    if let [.., last] = words[..]
        && last.len() < text.len()
        && (words.len() == 1 || words.len() == 2 && is_weekday(&fold(words[0])))
        && let Some(written) = numeric(last)
    {
        return Some(written);
    }
    let folded = fold(&words.join(" "));
    let (mut numbers, mut named, mut strays) = (Vec::new(), None, 0);
    for word in folded.split(' ') {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            numbers.push(Part::of(word));
        } else if let Some(month) = month(word).filter(|_| numbers.len() < 2) {
            named = Some(month.unsigned_abs().into());
        } else if !JOINERS.contains(&word) {
            let is_zone = text.contains(':') && word.len() <= 4;
            strays += usize::from(!is_zone && !is_weekday(word));
        }
    }
    let (day, year) = match numbers[..] {
        [year, day] if year.digits == 4 => (day, year),
        [day, year] => (day, year),
        _ => return None,
    };
    WrittenDate::certain(
        civil(year.year()?, named?, day.value).filter(|_| strays == 0 && day.digits <= 2),
    )
}

fn is_weekday(word: &str) -> bool {
    const NAMES: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag freitag \
        samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo";
    word.len() >= 2 && NAMES.split(' ').any(|name| name.starts_with(word))
}

/// A transaction's date, and where it was written.
#[derive(Clone, Copy)]
pub struct DateCell<'a> {
    pub line: u32,
    pub text: &'a str,
    pub written: WrittenDate,
}

/// The order of a file's dates, or the question to ask. `others` are the file's other dates.
pub fn settle_order<'a>(
    cells: impl Iterator<Item = DateCell<'a>> + Clone,
    others: impl Iterator<Item = WrittenDate>,
    told: Option<DateOrder>,
) -> Result<Result<DateOrder, Question>, ReadError> {
    let mut orders = ORDERS.to_vec();
    for cell in cells.clone() {
        if !narrow(&mut orders, |order| cell.written.read(order).is_some()) {
            let problem = format!(
                "{} has its day and month in another order than the dates above it",
                quote(cell.text)
            );
            return Err(ReadError::at(cell.line, problem));
        }
    }
    if let Some(told) = told.filter(|told| orders.contains(told)) {
        return Ok(Ok(told));
    }
    let days = |order| {
        cells
            .clone()
            .filter_map(move |cell| cell.written.read(order))
    };
    let agree = |orders: &[DateOrder]| {
        orders[1..]
            .iter()
            .all(|&order| days(order).eq(days(orders[0])))
    };
    if agree(&orders) {
        return Ok(Ok(orders[0]));
    }
    for other in others {
        narrow(&mut orders, |order| other.read(order).is_some());
    }
    if cells.clone().all(|cell| cell.written.dotted) {
        narrow(&mut orders, |order| order != DateOrder::Mdy);
    }
    let spans = ORDERS.map(|order| {
        days(order)
            .min()
            .zip(days(order).max())
            .map_or(0, |(first, last)| (last - first).get_days())
    });
    let span = |order| spans[order as usize];
    // Mistaking days for two-digit years scatters a statement over decades.
    let tightest = orders.iter().map(|&order| span(order)).min().unwrap_or(0);
    let year_first = span(DateOrder::Ymd);
    if orders
        .iter()
        .all(|&order| order == DateOrder::Ymd || span(order) > 360.max(year_first * 4))
    {
        narrow(&mut orders, |order| order == DateOrder::Ymd);
    }
    narrow(&mut orders, |order| order != DateOrder::Ymd);
    let is_sorted = |order| days(order).is_sorted() || days(order).is_sorted_by(|a, b| a >= b);
    let changes = days(orders[0])
        .zip(days(orders[0]).skip(1))
        .filter(|(a, b)| a != b)
        .count();
    if changes + 1 >= DAYS_TO_TRUST_ORDER && orders.iter().any(|&order| !is_sorted(order)) {
        narrow(&mut orders, |order| {
            is_sorted(order) && span(order) == tightest
        });
    }
    Ok(if agree(&orders) {
        Ok(orders[0])
    } else {
        Err(question(cells))
    })
}

/// The order of the dates, for a format that has no other question to ask.
pub fn require_order<'a>(
    cells: impl Iterator<Item = DateCell<'a>> + Clone,
    told: Option<DateOrder>,
    layout: &str,
) -> Result<DateOrder, ReadError> {
    settle_order(cells, std::iter::empty(), told)?.map_err(|question| ReadError::Needs {
        questions: vec![question],
        layout: layout.to_owned(),
        table: None,
    })
}

/// Keeps the orders that pass, unless none does. Says whether any did.
fn narrow(orders: &mut Vec<DateOrder>, passes: impl Fn(DateOrder) -> bool) -> bool {
    let any = orders.iter().any(|&order| passes(order));
    orders.retain(|&order| !any || passes(order));
    any
}

fn question<'a>(cells: impl Iterator<Item = DateCell<'a>>) -> Question {
    let mut examples = cells.filter_map(|cell| {
        let (day_first, month_first) = (
            cell.written.read(DateOrder::Dmy)?,
            cell.written.read(DateOrder::Mdy)?,
        );
        (day_first != month_first).then(|| {
            let [day_first, month_first] =
                [day_first, month_first].map(|day| day.strftime("%-d %B %Y"));
            format!(
                "{} on line {} could be {day_first} or {month_first}.",
                quote(cell.text),
                cell.line
            )
        })
    });
    let message = format!(
        "Are the dates day-first or month-first? {}",
        examples.next().unwrap_or_default()
    );
    Question {
        need: Need::DateOrder,
        message,
    }
}
