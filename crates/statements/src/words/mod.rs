//! What words mean, in the languages banks write in. The lists are the text files beside this one.

mod vocabulary;

use std::collections::HashMap;
use std::ops::BitOr;
use std::sync::LazyLock;

use crate::text::fold;
use vocabulary::Vocabulary;

pub static DATE_PARTS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("date_parts.txt")));
pub static HEADERS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("headers.txt")));
pub static LABELS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("labels.txt")));
pub static VALUES: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("values.txt")));
pub static WORDING: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("wording.txt")));

/// A set of meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sense(u64);

macro_rules! senses {
    ($($name:ident)*) => {
        #[expect(clippy::upper_case_acronyms, reason = "the names are those of the constants")]
        enum Bit { $($name),* }
        $(pub const $name: Sense = Sense(1 << Bit::$name as u64);)*
        const NAMES: &[(&str, Sense)] = &[$((stringify!($name), $name)),*];
    };
}

senses! {
    DATE POSTED VALUE DUE AMOUNT NET GROSS TOTAL OUT IN BALANCE CURRENCY FOREIGN BILLED FEE
    MEASURE PAYEE PAYER TEXT NOTE CATEGORY TYPE STATUS ACCOUNT BANK OTHER CARD HOLDER NUMBER ID
    OPENING CLOSING BILL TURNOVER NEW PENDING FILLER NEITHER FAILED BOOKED TRANSFER REPAYMENT
    SOURCE TARGET EXCHANGE YES CENTS YEAR MONTH DAY
}

impl Sense {
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    pub fn all(self, of: Self) -> bool {
        self.0 & of.0 == of.0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The direction, if exactly one is meant.
    pub fn flow(self) -> Option<Flow> {
        match (self.any(IN), self.any(OUT)) {
            (true, false) => Some(Flow::In),
            (false, true) => Some(Flow::Out),
            _ => None,
        }
    }
}

impl BitOr for Sense {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Which way money went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    In,
    Out,
}

/// The month that a folded name or abbreviation stands for.
pub fn month(word: &str) -> Option<i8> {
    static PREFIXES: LazyLock<HashMap<String, Option<i8>>> = LazyLock::new(|| {
        let names = || {
            let lines = include_str!("months.txt").lines().zip(1..);
            lines.flat_map(|(line, month)| line.split(' ').map(move |name| (fold(name), month)))
        };
        let mut prefixes = HashMap::new();
        for (name, month) in names() {
            for (end, _) in name.char_indices().skip(3).take(3) {
                let known = prefixes
                    .entry(name[..end].to_owned())
                    .or_insert(Some(month));
                *known = known.filter(|&known| known == month);
            }
        }
        // "mar" also starts the Finnish for November, which is never cut so short.
        prefixes.extend(
            names()
                .chain([("mar".to_owned(), 3)])
                .map(|(name, month)| (name, Some(month))),
        );
        prefixes
    });
    PREFIXES.get(word).copied().flatten()
}

/// What a row that is not a transaction states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Opening,
    Closing,
    Other,
    /// Also the name of a shop, as "Total" and "New Balance" are.
    Doubtful,
}

impl Summary {
    pub const REASON: &str = "a balance or total, not a transaction";

    pub fn of(text: &str) -> Option<Self> {
        let sense = LABELS.covering(text)?;
        if sense.all(BALANCE | OPENING) || sense.all(BILL | OPENING) {
            Some(Self::Opening)
        } else if sense.all(BALANCE | CLOSING) {
            Some(Self::Closing)
        } else if sense.all(BALANCE | NEW) || sense == TOTAL {
            Some(Self::Doubtful)
        } else {
            sense.any(BALANCE | TOTAL | TURNOVER).then_some(Self::Other)
        }
    }
}
