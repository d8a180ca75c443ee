//! How people in different places write amounts.

use super::amount::Money;
use super::currency::Currency;
use crate::text::group_digits;

const UNKNOWN_SYMBOL: char = '¤';
const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locale {
    pub group_mark: char,
    pub decimal_mark: char,
    /// 12,34,567 as in India.
    pub groups_in_lakhs: bool,
    position: Position,
    region: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    Before,
    BeforeWithSpace,
    After,
}

/// What goes around the digits of one currency. A minus sign goes before `prefix`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoneyStyle {
    pub symbol: String,
    /// The symbol and any space, or nothing.
    pub prefix: String,
    pub suffix: String,
    pub decimals: u32,
}

impl Default for Locale {
    fn default() -> Self {
        Self::new("en-US")
    }
}

impl Locale {
    /// From a BCP 47 tag. An unknown language is written as English is.
    pub fn new(tag: &str) -> Self {
        use Position::*;
        let mut subtags = tag.split(['-', '_']);
        let language = subtags.next().unwrap_or_default().to_ascii_lowercase();
        let region = subtags
            .find(|subtag| subtag.len() == 2)
            .map(str::to_ascii_uppercase);
        let region = region.unwrap_or_else(|| main_region(&language));
        let (group_mark, decimal_mark, position) = match (language.as_str(), region.as_str()) {
            ("de" | "it" | "en", "CH" | "LI") => ('’', '.', BeforeWithSpace),
            ("es", "MX" | "US" | "PE" | "GT" | "DO" | "PR") => (',', '.', Before),
            ("es", "AR" | "CO" | "CL" | "UY") | ("pt", "BR") | ("de", "AT") | ("nl", _) => {
                ('.', ',', BeforeWithSpace)
            }
            ("en", "ZA") => (NO_BREAK_SPACE, ',', Before),
            ("id" | "tr", _) => ('.', ',', Before),
            (
                "de" | "es" | "it" | "da" | "el" | "ro" | "hr" | "sl" | "sr" | "ca" | "is" | "vi",
                _,
            ) => ('.', ',', After),
            ("fr" | "pt" | "sv" | "nb" | "nn" | "no" | "fi" | "pl" | "cs" | "sk" | "hu", _)
            | ("ru" | "uk" | "bg" | "et" | "lv" | "lt", _) => (NO_BREAK_SPACE, ',', After),
            _ => (',', '.', Before),
        };
        Self {
            group_mark,
            decimal_mark,
            groups_in_lakhs: region == "IN",
            position,
            region,
        }
    }

    /// The money of its region, if that is known.
    pub fn currency(&self) -> Option<Currency> {
        let is_local = |currency: &Currency| currency.is_used_in(&self.region);
        // Where the US dollar circulates beside a local currency, prices are mostly in dollars.
        [Currency::USD]
            .into_iter()
            .chain(Currency::in_use())
            .find(is_local)
    }

    pub fn money_style(&self, currency: Currency) -> MoneyStyle {
        let symbol = self.symbol(currency);
        let (prefix, suffix) = match self.position {
            Position::After => (String::new(), format!("{NO_BREAK_SPACE}{symbol}")),
            Position::Before if !symbol.ends_with(char::is_alphabetic) => {
                (symbol.clone(), String::new())
            }
            _ => (format!("{symbol}{NO_BREAK_SPACE}"), String::new()),
        };
        MoneyStyle {
            symbol,
            prefix,
            suffix,
            decimals: currency.exponent(),
        }
    }

    /// `-$1,234.50`, `-1.234,50 €`.
    pub fn money(&self, money: Money) -> String {
        let MoneyStyle { prefix, suffix, .. } = self.money_style(money.currency);
        let sign = if money.minor < 0 { "-" } else { "" };
        format!(
            "{sign}{prefix}{}{suffix}",
            self.number(money.decimal().trim_start_matches('-'))
        )
    }

    /// Rewrites plain decimal text such as `-1234.5` with this locale's marks.
    pub fn number(&self, decimal: &str) -> String {
        let (sign, digits) = decimal.split_at(usize::from(decimal.starts_with('-')));
        match digits.split_once('.') {
            Some((whole, fraction)) => {
                format!(
                    "{sign}{}{}{fraction}",
                    self.group_digits(whole),
                    self.decimal_mark
                )
            }
            None => format!("{sign}{}", self.group_digits(digits)),
        }
    }

    fn group_digits(&self, digits: &str) -> String {
        let group_size = if self.groups_in_lakhs { 2 } else { 3 };
        group_digits(digits, self.group_mark, group_size)
    }

    /// A shared symbol such as `$` or `kr` is kept for the local currency.
    fn symbol(&self, currency: Currency) -> String {
        let local = currency.local_symbol();
        // Right-to-left symbols would reorder the digits around them.
        let is_right_to_left = |c: char| ('\u{590}'..='\u{8ff}').contains(&c) || c == '﷼';
        let is_usable = !local.contains(is_right_to_left) && !local.contains(UNKNOWN_SYMBOL);
        let symbol = match currency.code() {
            "CHF" => "CHF",
            "EUR" | "GBP" | "INR" | "KRW" | "ILS" | "VND" => &local,
            _ if is_usable && currency.is_used_in(&self.region) => &local,
            "USD" if DOLLAR_REGIONS.contains(&self.region.as_str()) => "US$",
            "USD" => "$",
            "JPY" if self.region == "CN" => "JP¥",
            "JPY" => "¥",
            "CAD" => "CA$",
            "AUD" => "A$",
            "NZD" => "NZ$",
            "HKD" => "HK$",
            "MXN" => "MX$",
            "BRL" => "R$",
            "CNY" => "CN¥",
            code => code,
        };
        symbol.to_owned()
    }
}

/// Where a bare `$` means the local money.
const DOLLAR_REGIONS: [&str; 11] = [
    "AR", "AU", "CA", "CL", "CO", "HK", "MX", "NZ", "SG", "TW", "UY",
];

fn main_region(language: &str) -> String {
    let region = match language {
        "en" => "US",
        "pt" => "BR",
        "sv" => "SE",
        "da" => "DK",
        "nb" | "nn" => "NO",
        "cs" => "CZ",
        "uk" => "UA",
        "zh" => "CN",
        "hi" => "IN",
        "ca" => "ES",
        "ja" => "JP",
        "ko" => "KR",
        "el" => "GR",
        "he" => "IL",
        "vi" => "VN",
        "et" => "EE",
        "sl" => "SI",
        "sr" => "RS",
        "no" | "de" | "fr" | "es" | "it" | "nl" | "pl" | "fi" | "ro" | "ru" | "hu" | "hr"
        | "bg" | "sk" | "lt" | "lv" | "is" | "id" | "tr" | "th" => language,
        // Other codes name an unrelated country: `ar` is Arabic, and `AR` Argentina.
        _ => "",
    };
    region.to_ascii_uppercase()
}
