//! Currencies as files name them.

use crate::text::{is_blank, plain_digits};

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

/// An ISO 4217 code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(&'static str);

impl Currency {
    /// The currency with this code, sign or name, in any letter case.
    pub fn named(text: &str) -> Option<Self> {
        if text.len() > 16 {
            return None;
        }
        let text = plain_digits(text.trim_matches(|c| c == '.' || is_blank(c)));
        if let Ok(mut code) = <[u8; 3]>::try_from(text.trim_end_matches('$').as_bytes())
            && code.iter().all(u8::is_ascii_alphabetic)
        {
            code.make_ascii_uppercase();
            let code = str::from_utf8(&code).ok().filter(|&code| code != "XXX")?;
            let current = iso_currency::Currency::from_code(code).map(|currency| currency.code());
            if let Some(code) = current.or_else(|| WITHDRAWN.split(' ').find(|&old| old == code)) {
                return Some(Self(code));
            }
        }
        Some(Self(match text.to_lowercase().as_str() {
            "€" | "euro" | "euros" | "euroa" | "eurot" | "евро" | "欧元" => "EUR",
            "£" | "￡" | "英镑" => "GBP",
            // The same byte in other code pages. When it is the only one past ASCII, nothing tells them apart.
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
        }))
    }

    /// Whether `text` marks money without saying which currency.
    pub fn is_shared_sign(text: &str) -> bool {
        SHARED_SIGNS
            .iter()
            .any(|sign| sign.eq_ignore_ascii_case(text))
    }

    /// The one currency that a header or title mentions, as `Amount (EUR)` does.
    pub fn mentioned(text: &str) -> Option<Self> {
        let words = text.split(|c: char| {
            c.is_ascii_digit() || is_blank(c) || "()[]（）:：,;_-/.'\"".contains(c)
        });
        let is_code = |word: &str| {
            let shouted =
                word.bytes().all(|b| b.is_ascii_uppercase()) && !ALSO_WORDS.contains(&word);
            word.len() != 3
                || !word.is_ascii()
                || shouted
                || ["eur", "usd", "gbp", "chf"].contains(&&*word.to_lowercase())
        };
        // Chinese joins the currency to its word for "amount".
        let mut found = words
            .map(|word| word.trim_end_matches("金额").trim_end_matches("金額"))
            .filter(|word| is_code(word) && !matches!(*word, "р" | "FT" | "RM"))
            .filter_map(Self::named);
        // The yuan's sign is shared, but this spelling of "amount" is the mainland's.
        let first = found
            .next()
            .or_else(|| (text.contains('额') && text.contains('元')).then_some(Self("CNY")))?;
        found.all(|other| other == first).then_some(first)
    }

    pub fn code(self) -> &'static str {
        self.0
    }

    pub fn has_three_decimals(self) -> bool {
        self.has_decimals(3)
    }

    pub fn has_no_decimals(self) -> bool {
        self.has_decimals(0)
    }

    fn has_decimals(self, count: u16) -> bool {
        iso_currency::Currency::from_code(self.0).and_then(|currency| currency.exponent())
            == Some(count)
    }
}
