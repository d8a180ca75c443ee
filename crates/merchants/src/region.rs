//! Where an account's purchases are likely to be made.

/// Countries, as lower-case ISO codes with spaces between them. Empty if unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region(&'static str);

impl Region {
    /// The countries that pay in the currency with this ISO code.
    pub fn of_currency(code: &str) -> Self {
        Self(match code {
            "EUR" => "at be de ee es fi fr gr hr ie it lt lu lv nl pt si sk",
            "USD" => "us",
            "GBP" => "gb",
            "CAD" => "ca",
            "AUD" => "au",
            "NZD" => "nz",
            "INR" => "in",
            "BRL" => "br",
            "SEK" => "se",
            "NOK" => "no",
            "DKK" => "dk",
            "ISK" => "is",
            "CHF" => "ch",
            "PLN" => "pl",
            "CZK" => "cz",
            "HUF" => "hu",
            "RON" => "ro",
            "MXN" => "mx",
            "ZAR" => "za",
            "JPY" => "jp",
            "SGD" => "sg",
            "HKD" => "hk",
            "TRY" => "tr",
            "AED" => "ae",
            "PHP" => "ph",
            _ => "",
        })
    }

    /// No `countries` means everywhere.
    pub(crate) fn is_among(self, countries: &str) -> bool {
        countries.is_empty() || countries.split(' ').any(|code| self.0.contains(code))
    }
}
