//! Prices are written in US cents, and scaled to look plausible in the home currency.

use crate::money::{Currency, Money};

/// Where a dollar is this many hundredths of a unit or more, prices have no decimals.
const WHOLE_PRICES_FROM: i64 = 5000;

pub(super) fn price(cents: i64, currency: Currency) -> Money {
    let per_dollar = hundredths_per_dollar(currency);
    let mut hundredths = cents * per_dollar / 100;
    if per_dollar >= WHOLE_PRICES_FROM {
        hundredths -= hundredths % 100;
    }
    Money::new(hundredths * currency.scale() / 100, currency)
}

/// Round figures that make prices look plausible. They are not exchange rates.
fn hundredths_per_dollar(currency: Currency) -> i64 {
    match currency.code() {
        "KWD" | "BHD" | "OMR" => 30,
        "AUD" | "CAD" | "NZD" | "SGD" => 150,
        "AED" | "BRL" | "ILS" | "MYR" | "PEN" | "PLN" | "QAR" | "RON" | "SAR" | "TND" => 400,
        "CNY" | "DKK" | "HKD" => 700,
        "MAD" | "NOK" | "SEK" => 1000,
        "CZK" | "MXN" | "ZAR" => 2000,
        "EGP" | "THB" | "TRY" | "TWD" | "UAH" => 4000,
        "INR" | "PHP" | "RUB" => 6000,
        "BDT" | "ISK" | "JPY" | "KES" | "RSD" => 15_000,
        "HUF" | "KZT" | "LKR" | "PKR" => 35_000,
        "ARS" | "CLP" | "KRW" | "NGN" => 120_000,
        "COP" => 400_000,
        "IDR" | "VND" => 2_000_000,
        _ if currency.exponent() == 0 => 50_000,
        _ => 100,
    }
}
