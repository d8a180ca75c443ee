//! ISO 4217 currencies, and those that the euro replaced.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::invalid;
use crate::text::clip;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Currency(Code);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Code {
    Listed(iso_currency::Currency),
    /// An index into [`BEFORE_THE_EURO`].
    Withdrawn(u8),
}

#[derive(Clone, Copy)]
struct Facts {
    code: &'static str,
    number: u16,
    decimals: u16,
}

const fn facts(code: &'static str, number: u16, decimals: u16) -> Facts {
    Facts {
        code,
        number,
        decimals,
    }
}

/// Old statements are in these, which `iso_currency` lacks.
const BEFORE_THE_EURO: [Facts; 19] = [
    facts("ATS", 40, 2),
    facts("BEF", 56, 2),
    facts("CYP", 196, 2),
    facts("DEM", 276, 2),
    facts("EEK", 233, 2),
    facts("ESP", 724, 0),
    facts("FIM", 246, 2),
    facts("FRF", 250, 2),
    facts("GRD", 300, 2),
    facts("IEP", 372, 2),
    facts("ITL", 380, 0),
    facts("LTL", 440, 2),
    facts("LUF", 442, 2),
    facts("LVL", 428, 2),
    facts("MTL", 470, 2),
    facts("NLG", 528, 2),
    facts("PTE", 620, 2),
    facts("SIT", 705, 2),
    facts("SKK", 703, 2),
];

/// Every currency that a row can have, by code.
static KNOWN: LazyLock<Vec<Currency>> = LazyLock::new(|| {
    let listed = (1..1000).filter_map(iso_currency::Currency::from_numeric);
    let listed_codes = listed.map(|iso| iso.code());
    let codes = listed_codes.chain(BEFORE_THE_EURO.map(|old| old.code));
    let mut known: Vec<Currency> = codes.filter_map(Currency::with_code).collect();
    known.sort_by_key(|currency| currency.code());
    known
});

impl Currency {
    pub const EUR: Self = Self(Code::Listed(iso_currency::Currency::EUR));
    pub const JPY: Self = Self(Code::Listed(iso_currency::Currency::JPY));
    pub const USD: Self = Self(Code::Listed(iso_currency::Currency::USD));

    /// The currencies in use today, by code.
    pub fn in_use() -> impl Iterator<Item = Self> {
        KNOWN.iter().copied().filter(Self::is_in_use)
    }

    /// Every other that a row can have, by code: withdrawn ones, and units of account.
    pub fn not_in_use() -> impl Iterator<Item = Self> {
        KNOWN.iter().copied().filter(|it| !it.is_in_use())
    }

    fn is_in_use(&self) -> bool {
        self.listed()
            .is_some_and(|iso| !iso.is_fund() && iso.is_superseded().is_none())
    }

    pub fn code(self) -> &'static str {
        self.facts().code
    }

    pub fn name(&self) -> &str {
        self.listed().map_or(self.code(), |iso| iso.name())
    }

    /// How many decimals it has: 2 for USD, 0 for JPY, 3 for KWD.
    pub fn exponent(self) -> u32 {
        self.facts().decimals.into()
    }

    /// Minor units in one major unit.
    pub fn scale(self) -> i64 {
        10_i64.pow(self.exponent())
    }

    pub(crate) fn number(self) -> i64 {
        self.facts().number.into()
    }

    /// The symbol used where it is the local currency. Many share `$`.
    pub(super) fn local_symbol(self) -> String {
        self.listed()
            .map_or_else(|| self.code().into(), |iso| iso.symbol().symbol)
    }

    pub(super) fn is_used_in(self, region: &str) -> bool {
        let Ok(country) = region.parse() else {
            return false;
        };
        self.listed()
            .is_some_and(|iso| iso.used_by().contains(&country))
    }

    fn listed(&self) -> Option<&iso_currency::Currency> {
        match &self.0 {
            Code::Listed(iso) => Some(iso),
            Code::Withdrawn(_) => None,
        }
    }

    fn facts(self) -> Facts {
        match self.0 {
            Code::Listed(iso) => facts(iso.code(), iso.numeric(), iso.exponent().unwrap_or(0)),
            Code::Withdrawn(index) => BEFORE_THE_EURO[usize::from(index)],
        }
    }

    fn with_code(code: &str) -> Option<Self> {
        if let Some(iso) = iso_currency::Currency::from_code(code) {
            // Gold and the like have no minor unit, and are not money.
            return iso.exponent().is_some().then_some(Self(Code::Listed(iso)));
        }
        let index = BEFORE_THE_EURO.iter().position(|old| old.code == code)?;
        Some(Self(Code::Withdrawn(index as u8)))
    }
}

impl FromStr for Currency {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self> {
        // Every stored row's code comes through here, so the exact one is tried first.
        Self::with_code(code)
            .or_else(|| Self::with_code(&code.trim().to_ascii_uppercase()))
            .ok_or_else(|| {
                invalid!(
                    "{:?} is not a currency. Use a three-letter code such as USD.",
                    clip(code, 20)
                )
            })
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
