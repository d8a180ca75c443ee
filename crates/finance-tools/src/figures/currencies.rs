//! The symbols, codes and words that mark a number as money.

use ledger::Currency;

/// The codes that a mark can stand for, with spaces between them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Currencies(&'static str);

const DOLLARS: &str = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BSD BBD \
                       BZD BMD FJD GYD KYD LRD NAD SBD SRD XCD BND CUP CVE";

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

    pub fn each(self) -> impl Iterator<Item = Currency> {
        self.0.split(' ').filter_map(code)
    }

    /// What someone with this home currency means by the mark, if that is clear.
    pub fn meant(self, home: Currency) -> Option<Currency> {
        let usual = |currency: &Currency| {
            self.0.len() == 3 || ["USD", "GBP", "JPY", "INR", "CHF"].contains(&currency.code())
        };
        self.each()
            .find(|currency| *currency == home)
            .or_else(|| self.each().find(usual))
    }

    /// An unknown currency agrees with any.
    pub fn agree(a: Option<Self>, b: Option<Self>) -> bool {
        a.zip(b)
            .is_none_or(|(a, b)| a.0.split(' ').any(|code| b.0.contains(code)))
    }
}

impl From<Currency> for Currencies {
    fn from(currency: Currency) -> Self {
        Self(currency.code())
    }
}

/// Upper case only: "all", "try" and "top" are codes too.
pub(super) fn code(text: &str) -> Option<Currency> {
    (text.len() == 3 && text.bytes().all(|b| b.is_ascii_uppercase())).then(|| text.parse().ok())?
}

fn find(table: &[(&str, &'static str)], mark: &str) -> Option<Currencies> {
    let row = table
        .iter()
        .find(|(marks, _)| super::names::is_in(marks, mark));
    row.map(|(_, codes)| Currencies(codes))
}
