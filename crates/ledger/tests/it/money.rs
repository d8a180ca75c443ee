use ledger::*;

use crate::support::*;

#[test]
fn typed_amounts_are_read_exactly() {
    for (text, code, minor) in [
        ("12", "USD", 1200),
        ("$1,234.56", "USD", 123_456),
        ("-1,234.56", "USD", -123_456),
        ("$1,200", "USD", 120_000),
        ("1.234,56", "EUR", 123_456),
        ("4,50 €", "EUR", 450),
        ("1\u{202f}234,5", "EUR", 123_450),
        ("1.234.567", "EUR", 123_456_700),
        ("1'234.50 CHF", "CHF", 123_450),
        ("1,23,456.00", "INR", 12_345_600),
        ("(4.50)", "USD", -450),
        ("−.5", "USD", -50),
        ("US$ 3", "USD", 300),
        ("45 kr.", "DKK", 4500),
        ("¥1,500", "JPY", 1500),
        ("1500.00", "JPY", 1500),
        ("1.234", "KWD", 1234),
        ("25,000,000", "IDR", 2_500_000_000),
    ] {
        assert_eq!(
            Money::parse(text, currency(code)).unwrap().minor,
            minor,
            "{text}"
        );
    }
}

#[test]
fn doubtful_amounts_are_refused_with_the_cause() {
    for (text, code, cause) in [
        ("1.234", "USD", "could mean"),
        ("1,234", "KWD", "could mean"),
        ("0.125", "USD", "too many decimals"),
        ("12.5", "JPY", "too many decimals"),
        ("€5", "USD", "not an amount in USD"),
        ("5k", "USD", "not an amount"),
        ("1e3", "USD", "not an amount"),
        ("1.2.3", "USD", "not an amount"),
        ("12 50", "USD", "not an amount"),
        ("--5", "USD", "not an amount"),
        ("", "USD", "not an amount"),
        ("99999999999999999999999", "USD", "at most"),
    ] {
        let error = Money::parse(text, currency(code)).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_locale_settles_an_ambiguous_mark() {
    let german = Locale::new("de-DE");
    assert_eq!(
        Money::parse_in("1.500", Currency::EUR, &german)
            .unwrap()
            .minor,
        150_000
    );
    assert!(Money::parse_in("1,505", Currency::EUR, &german).is_err());
}

#[test]
fn amounts_are_written_for_the_locale() {
    for (tag, minor, code, text) in [
        ("en-US", -123_450, "USD", "-$1,234.50"),
        ("en-US", 1800, "JPY", "¥1,800"),
        ("en-US", 1234, "KWD", "KWD 1.234"),
        ("en-US", 500, "CAD", "CA$5.00"),
        ("en-CA", 500, "CAD", "$5.00"),
        ("en-CA", 500, "USD", "US$5.00"),
        ("de", 123_450, "EUR", "1.234,50 €"),
        ("fr-FR", 123_450, "EUR", "1 234,50 €"),
        ("de-CH", 123_450, "CHF", "CHF 1’234.50"),
        ("en-IN", 123_456_700, "INR", "₹12,34,567.00"),
    ] {
        let written = Locale::new(tag).money(Money::new(minor, currency(code)));
        assert_eq!(written.replace('\u{a0}', " "), text);
    }
}

#[test]
fn rates_convert_by_date_inverted_and_through_the_euro() {
    let rate = |date, base, quote, value: &str| {
        Rate::new(
            day(date),
            currency(base),
            currency(quote),
            value.parse().unwrap(),
            RateSource::Ecb,
        )
    };
    let rates = RateTable::new([
        rate("2026-03-01", "EUR", "USD", "1.25"),
        rate("2026-02-01", "EUR", "USD", "1.10"),
        rate("2026-03-01", "EUR", "JPY", "160"),
        rate("2026-04-01", "USD", "JPY", "100"),
    ]);
    let convert = |minor, from, to, date| {
        rates
            .convert(Money::new(minor, currency(from)), currency(to), day(date))
            .map(|money| money.minor)
    };
    assert_eq!(convert(1000, "EUR", "USD", "2026-02-28"), Some(1100));
    assert_eq!(convert(1000, "EUR", "USD", "2020-01-01"), Some(1100));
    assert_eq!(convert(-1000, "USD", "EUR", "2026-03-01"), Some(-800));
    assert_eq!(convert(1600, "JPY", "USD", "2026-03-31"), Some(1250));
    assert_eq!(convert(1600, "JPY", "USD", "2026-04-02"), Some(1600));
    assert_eq!(convert(1600, "KWD", "USD", "2026-04-02"), None);
}
