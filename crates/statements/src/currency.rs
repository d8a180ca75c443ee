//! Currencies as files name them.

use crate::text::{is_blank, is_capitals, is_one_of, plain_digits};

/// Codes no longer in ISO 4217 that old statements still hold.
const WITHDRAWN: &str =
    "ANG ATS BEF BYR CYP DEM EEK ESP FIM FRF GRD IEP ITL LTL LUF LVL MTL NLG PTE SIT SKK VEF";
/// Codes that are more often words.
const ALSO_WORDS: [&str; 9] = [
    "ALL", "TOP", "CUP", "SOS", "BOB", "BAM", "MOP", "CHE", "XXX",
];
/// Signs that several currencies share, and what a lost sign turns into.
const SHARED_SIGNS: [&str; 17] = [
    "$", "¥", "￥", "\\", "kr", "r", "rs", "₨", "fr", "元", "圓", "k", "q", "?", "\u{fffd}", "¤",
    "ريال",
];

const LONGEST_NAME: usize = 16;

/// An ISO 4217 code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(&'static str);

impl Currency {
    pub const USD: Self = Self("USD");

    /// The currency with this code, sign or name, in any letter case.
    pub fn named(text: &str) -> Option<Self> {
        if text.len() > LONGEST_NAME {
            return None;
        }
        let text = plain_digits(text.trim_matches(|c| c == '.' || is_blank(c)));
        let code = known_code(text.trim_end_matches('$'))
            .or_else(|| code_of_sign_or_name(&text.to_lowercase()))?;
        Some(Self(code))
    }

    /// Whether `text` marks money without saying which currency.
    pub fn is_shared_sign(text: &str) -> bool {
        is_one_of(text, &SHARED_SIGNS)
    }

    /// The one currency that a header or title mentions, as `Amount (EUR)` does.
    pub fn mentioned(text: &str) -> Option<Self> {
        let is_separator =
            |c: char| c.is_ascii_digit() || is_blank(c) || "()[]（）:：,;_-/.'\"".contains(c);
        let mut found = text
            .split(is_separator)
            // Chinese joins the currency to its word for "amount".
            .map(|word| word.trim_end_matches("金额").trim_end_matches("金額"))
            .filter(|word| !is_likelier_a_word(word))
            .filter_map(Self::named);
        let Some(first) = found.next() else {
            // Several currencies use 元, but only mainland China spells "amount" with 额.
            let is_mainland_yuan = text.contains('额') && text.contains('元');
            return is_mainland_yuan.then_some(Self("CNY"));
        };
        found.all(|other| other == first).then_some(first)
    }

    /// The one currency among `currencies`, unless there are none or several.
    pub fn if_all_same(currencies: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut currencies = currencies.into_iter();
        let first = currencies.next()?;
        currencies.all(|other| other == first).then_some(first)
    }

    pub fn code(self) -> &'static str {
        self.0
    }

    pub fn has_dollar_sign(self) -> bool {
        iso_currency::Currency::from_code(self.0)
            .is_some_and(|currency| currency.symbol().symbol.contains('$'))
    }

    pub fn has_three_decimals(self) -> bool {
        self.decimals() == Some(3)
    }

    pub fn has_no_decimals(self) -> bool {
        self.decimals() == Some(0)
    }

    pub fn decimals(self) -> Option<u16> {
        iso_currency::Currency::from_code(self.0)?.exponent()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.0.to_owned()
    }
}

/// Whether something that could name a currency more often means something else in a header or title.
fn is_likelier_a_word(word: &str) -> bool {
    let is_shaped_like_code = word.len() == 3 && word.is_ascii();
    if !is_shaped_like_code {
        matches!(word, "р" | "FT" | "RM")
    } else if is_capitals(word) {
        ALSO_WORDS.contains(&word)
    } else {
        !is_one_of(word, &["eur", "usd", "gbp", "chf"])
    }
}

/// The current or withdrawn code that `text` spells in any letter case.
fn known_code(text: &str) -> Option<&'static str> {
    let mut letters = <[u8; 3]>::try_from(text.as_bytes()).ok()?;
    if !letters.iter().all(u8::is_ascii_alphabetic) {
        return None;
    }
    letters.make_ascii_uppercase();
    let code = str::from_utf8(&letters).ok()?;
    // ISO 4217 lists XXX, which means "no currency".
    if code == "XXX" {
        return None;
    }
    match iso_currency::Currency::from_code(code) {
        Some(currency) => Some(currency.code()),
        None => WITHDRAWN.split(' ').find(|&withdrawn| withdrawn == code),
    }
}

fn code_of_sign_or_name(lower_case: &str) -> Option<&'static str> {
    let code = match lower_case {
        "€" | "euro" | "euros" | "euroa" | "eurot" | "евро" | "欧元" => "EUR",
        "£" | "￡" | "英镑" => "GBP",
        // What £ and € become in the wrong encoding, which a file that is otherwise ASCII cannot rule out.
        "ł" | "ŗ" | "ј" | "｣" | "â£" => "GBP",
        "ђ" | "â‚¬" => "EUR",
        "us$" | "u$s" | "美元" | "美金" => "USD",
        "c$" | "ca$" => "CAD",
        "a$" | "au$" => "AUD",
        "nz$" => "NZD",
        "s$" => "SGD",
        "hk$" | "港币" | "港元" | "港幣" => "HKD",
        "nt$" | "ntd" | "新臺幣" | "新台幣" | "臺幣" | "台幣" => "TWD",
        "mx$" => "MXN",
        "r$" => "BRL",
        "s/" => "PEN",
        "rmb" | "cnh" | "cn¥" | "人民币" | "人民币元" | "人民幣" => "CNY",
        "円" | "日元" | "日本円" | "jp¥" => "JPY",
        "₩" | "￦" | "원" => "KRW",
        "₹" => "INR",
        "₽" | "руб" | "р" | "rur" => "RUB",
        "₴" | "грн" => "UAH",
        "₸" => "KZT",
        "₺" | "tl" => "TRY",
        "₪" | "nis" | "ש\"ח" => "ILS",
        "₫" | "đ" | "vnđ" => "VND",
        "₱" => "PHP",
        "₦" => "NGN",
        "฿" | "บาท" => "THB",
        "zł" | "zl" => "PLN",
        "kč" => "CZK",
        "ft" => "HUF",
        "lei" => "RON",
        "лв" => "BGN",
        "rp" => "IDR",
        "rm" => "MYR",
        "ksh" => "KES",
        "sfr" => "CHF",
        "د.ا" | "د.أ" => "JOD",
        "د.إ" => "AED",
        "د.ك" | "kd" => "KWD",
        "د.ب" => "BHD",
        "د.ت" => "TND",
        "ر.س" => "SAR",
        "ر.ع" => "OMR",
        "ر.ق" => "QAR",
        "ج.م" => "EGP",
        _ => return None,
    };
    Some(code)
}
