use crate::support::*;

#[tokio::test]
async fn a_problem_says_whether_naming_the_currency_may_help() {
    let books = Books::new().await;
    let yen = Options {
        currency: Some(Currency::JPY),
        ..into("Main")
    };
    let with_currency_column = Options {
        columns: Some(Columns(vec![
            Role::Date,
            Role::Payee,
            Role::Amount,
            Role::Currency,
        ])),
        ..into("Main")
    };
    let unknown = "Date,Description,Amount,Currency\n2026-01-05,Kiosk,-1.00,points\n";
    let cents = csv(&["2026-01-05,Kiosk,-12.50"]);
    let bad_amount = csv(&[
        "2026-01-04,Kiosk,-1.00",
        "2026-01-05,Kiosk,-2.00",
        "2026-01-06,Kiosk,-3.00",
        "2026-01-07,Kiosk,currency",
    ]);
    for (file, options, may_help) in [
        (unknown, with_currency_column, true),
        (&cents, yen, true),
        (&bad_amount, into("Main"), false),
        ("", into("Main"), false),
    ] {
        let error = books.try_import("a.csv", file, &options).await.err();
        let error = error.unwrap_or_else(|| panic!("{file} was taken"));
        assert_eq!(error.is_about_currency(), may_help, "{error}");
        assert!(!error.is_internal(), "{error}");
    }
}
