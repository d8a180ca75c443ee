//! Days and digests, as an import's record holds them.

use jiff::civil::Date;
use ledger::Import;
pub(crate) use ledger::{
    Answers, Day, ImportContents as Contents, ImportedLine as Line, ImportedPart as Source,
};
use serde::Serialize;
use sha2::{Digest, Sha256};

pub(crate) fn day(date: Date) -> Day {
    Line::day_of(date)
}

pub(crate) fn date(day: Day) -> Date {
    Line::date_of(day)
}

/// The earliest and the latest of some days.
pub(crate) fn span(days: impl Iterator<Item = Day> + Clone) -> Option<(Day, Day)> {
    days.clone().min().zip(days.max())
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(128)).expect("it is plain data")
}

/// The same in every version, so it may be stored.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    Sha256::digest(encode(value))[..8]
        .iter()
        .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

/// Each source with its import, oldest first.
pub(crate) fn sources(imports: &[Import]) -> impl DoubleEndedIterator<Item = (&Import, &Source)> {
    imports.iter().flat_map(|import| {
        import
            .contents
            .parts
            .iter()
            .map(move |source| (import, source))
    })
}
