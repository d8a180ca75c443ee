//! The symbols, codes and words that mark a number as money.

use ledger::Currency;

use super::word_lists::is_in;

/// The codes that a mark can stand for, with spaces between them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Currencies(&'static str);

const DOLLARS: &str = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BSD BBD \
                       BZD BMD FJD GYD KYD LRD NAD SBD SRD XCD BND CUP CVE";

/// What a shared mark means to someone whose own currency it cannot be.
const BEST_KNOWN: &str = "USD GBP JPY INR CHF";

/// Written before or after the number, in this letter case.
const SYMBOLS: &[(&str, &str)] = &[
    ("$", DOLLARS),
    ("€", "EUR"),
    ("£", "GBP EGP GIP FKP SHP"),
    ("¥ ￥", "JPY CNY"),
    ("US$ U$S", "USD"),
    ("CA$ C$", "CAD"),
    ("A$ AU$", "AUD"),
    ("NZ$", "NZD"),
    ("HK$", "HKD"),
    ("S$", "SGD"),
    ("NT$", "TWD"),
    ("MX$", "MXN"),
    ("R$", "BRL"),
    ("JP¥ 円", "JPY"),
    ("CN¥ 元 RMB", "CNY"),
    ("₹", "INR"),
    ("Rs Rs. ₨", "INR PKR LKR NPR MUR"),
    ("₩ 원", "KRW"),
    ("₪", "ILS"),
    ("₫", "VND"),
    ("₺ TL", "TRY"),
    ("₽", "RUB"),
    ("₴", "UAH"),
    ("₱", "PHP"),
    ("฿", "THB"),
    ("₦", "NGN"),
    ("kr kr.", "SEK NOK DKK ISK"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
    ("Ft", "HUF"),
    ("Fr.", "CHF"),
    ("Rp", "IDR"),
    ("RM", "MYR"),
    ("KD", "KWD"),
    ("R", "ZAR"),
];

/// Written after the number, in any letter case, with or without a final "s".
const WORDS: &[(&str, &str)] = &[
    ("dollar buck", DOLLARS),
    ("euro eur", "EUR"),
    ("pound quid", "GBP EGP"),
    ("usd", "USD"),
    ("gbp", "GBP"),
    ("cad", "CAD"),
    ("aud", "AUD"),
    ("chf", "CHF"),
    ("yen jpy", "JPY"),
    ("yuan", "CNY"),
    ("rupee inr", "INR PKR LKR NPR"),
    ("franc", "CHF XOF XAF"),
    ("peso", "MXN ARS CLP COP PHP UYU DOP"),
    ("krona kronor krone kroner", "SEK NOK DKK ISK"),
    ("reais", "BRL"),
    ("zloty złoty", "PLN"),
    ("lei", "RON"),
    ("rand", "ZAR"),
    ("baht", "THB"),
    ("won", "KRW"),
    ("dirham", "AED MAD"),
    ("dinar", "KWD BHD JOD TND"),
];

impl Currencies {
    /// From a symbol or an upper-case code.
    pub fn of_symbol(mark: &str) -> Option<Self> {
        find(SYMBOLS, mark).or_else(|| code(mark).map(Self::from))
    }

    pub fn of_word(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        find(WORDS, &word).or_else(|| find(WORDS, word.strip_suffix('s')?))
    }

    /// From a heading such as "Total (EUR)".
    pub fn in_heading(heading: &str) -> Option<Self> {
        heading.split([' ', '(', ')']).find_map(Self::of_symbol)
    }

    pub fn each(self) -> impl Iterator<Item = Currency> {
        self.0.split(' ').filter_map(code)
    }

    /// Whether the mark is shared, as "$" is.
    pub fn is_ambiguous(self) -> bool {
        self.0.contains(' ')
    }

    /// What someone with this home currency means by the mark, if that is clear.
    pub fn meant(self, home: Currency) -> Option<Currency> {
        if is_in(self.0, home.code()) {
            return Some(home);
        }
        self.each()
            .find(|currency| !self.is_ambiguous() || is_in(BEST_KNOWN, currency.code()))
    }

    /// An unknown currency agrees with any.
    pub fn agree(a: Option<Self>, b: Option<Self>) -> bool {
        match (a, b) {
            (Some(a), Some(b)) => a.0.split(' ').any(|code| is_in(b.0, code)),
            _ => true,
        }
    }
}

impl From<Currency> for Currencies {
    fn from(currency: Currency) -> Self {
        Self(currency.code())
    }
}

/// Upper case only: "all", "try" and "top" are codes too.
pub(super) fn code(text: &str) -> Option<Currency> {
    let looks_like_code = text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase());
    if !looks_like_code {
        return None;
    }
    text.parse().ok()
}

fn find(table: &[(&str, &'static str)], mark: &str) -> Option<Currencies> {
    let (_, codes) = table.iter().find(|(marks, _)| is_in(marks, mark))?;
    Some(Currencies(codes))
}
