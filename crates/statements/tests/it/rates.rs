use statements::{is_ecb_rates, read_ecb_rates};

fn rates(text: &str) -> Vec<String> {
    let rates = read_ecb_rates(text.as_bytes()).unwrap();
    rates
        .iter()
        .map(|rate| format!("{} {} {}", rate.date, rate.currency, rate.per_euro))
        .collect()
}

#[test]
fn the_daily_and_the_historical_file_are_read() {
    assert_eq!(
        rates("Date, USD, JPY, \n02 March 2026, 1.125, 160.50, \n"),
        ["2026-03-02 USD 1.125", "2026-03-02 JPY 160.5"]
    );
    let history = "Date,USD,CYP,\n2026-03-02,1.125,N/A,\n2005-03-02,1.3,0.58,\n";
    assert_eq!(
        rates(history),
        [
            "2026-03-02 USD 1.125",
            "2005-03-02 USD 1.3",
            "2005-03-02 CYP 0.58"
        ]
    );
}

#[test]
fn a_statement_is_not_taken_for_rates() {
    assert!(!is_ecb_rates(b"Date,USD,Payee\n2026-03-02,-1.10,Bakery\n"));
}

#[test]
fn the_download_is_read_without_unzipping_it() {
    let zip = crate::zipped(&[(
        "eurofxref.csv",
        b"Date, USD, JPY, \n02 March 2026, 1.125, 160.50, \n",
    )]);
    assert!(is_ecb_rates(&zip));
    assert_eq!(
        read_ecb_rates(&zip).unwrap()[1].per_euro.to_string(),
        "160.5"
    );
}
