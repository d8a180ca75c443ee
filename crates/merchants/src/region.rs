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

    /// The one of its countries that an account is in, by its IBAN or else by its holder's locale.
    /// None if neither narrows the region.
    pub fn country_of_account(self, number: Option<&str>, locale: &str) -> Option<Self> {
        let of_iban = number.and_then(country_of_iban);
        // A locale ends with its country. A bare language such as "fr" mostly has its country's code.
        let of_locale = locale.rsplit(['-', '_']).next();
        let country = [of_iban, of_locale]
            .into_iter()
            .flatten()
            .find_map(|code| {
                let mut countries = self.0.split(' ');
                countries.find(|country| country.eq_ignore_ascii_case(code))
            })?;
        (country != self.0).then_some(Self(country))
    }

    /// No `countries` means everywhere.
    pub(crate) fn is_among(self, countries: &str) -> bool {
        countries.is_empty() || countries.split(' ').any(|code| self.0.contains(code))
    }
}

fn country_of_iban(number: &str) -> Option<&str> {
    const SHORTEST_IBAN: usize = 15;
    let has_check_digits = number.get(2..4)?.bytes().all(|byte| byte.is_ascii_digit());
    number
        .get(..2)
        .filter(|_| has_check_digits && number.len() >= SHORTEST_IBAN)
}
