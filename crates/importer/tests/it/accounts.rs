use crate::support::*;

const BALANCES: &str = "Date,Description,Amount,Balance";

async fn opening(books: &Books) -> i64 {
    books.state().await.catalog.accounts[0].opening_balance
}

async fn account_of(books: &Books, name: &str, text: &str) -> String {
    let options = Options {
        account: None,
        ..into("")
    };
    ready(books.try_import(name, text, &options).await)
        .report
        .accounts
        .remove(0)
        .name
}

#[tokio::test]
async fn the_opening_balance_stays_right_when_earlier_statements_come_later() {
    let books = Books::new().await;
    let march =
        format!("{BALANCES}\n2026-03-02,Kiosk,-10.00,890.00\n2026-03-09,Florist,-5.00,885.00\n");
    books.import("Main", &march).await;
    assert_eq!(opening(&books).await, 90_000);
    let february = books
        .import("Main", &csv(&["2026-02-02,Kiosk,-100.00"]))
        .await;
    assert_eq!(opening(&books).await, 100_000);
    let january =
        format!("{BALANCES}\n2026-01-02,Kiosk,-1.00,1002.00\n2026-01-09,Florist,-2.00,1000.00\n");
    books.import("Main", &january).await;
    assert_eq!(opening(&books).await, 100_300);

    books.undo(february.change.unwrap()).await.unwrap();
    let warning = books
        .preview(&march, &into("Main"))
        .await
        .report
        .warnings
        .remove(0);
    assert!(
        warning.contains("$900.00 on 2026-03-02, but Main stands at $1,000.00"),
        "{warning}"
    );
}

#[tokio::test]
async fn a_typed_opening_balance_moves_back_with_earlier_rows() {
    let books = Books::new().await;
    let typed = Money::new(5000, Currency::USD);
    books
        .change(async |d| {
            d.create_account("Main", AccountKind::Checking, typed)
                .map(drop)
        })
        .await;
    books
        .import("Main", &csv(&["2026-02-02,Kiosk,-1.00"]))
        .await;
    books
        .import("Main", &csv(&["2026-01-02,Kiosk,-7.00"]))
        .await;
    assert_eq!(opening(&books).await, 5700);
    books.undo_latest().await.unwrap();
    assert_eq!(opening(&books).await, 5000);
}

#[tokio::test]
async fn the_account_is_recognised_by_number_name_rows_or_layout() {
    let books = Books::new().await;
    books
        .import(
            "Bills",
            &ofx("GB00BANK00001234", &["2026-01-02,Kiosk,-1.00,1"]),
        )
        .await;
    let february = ["2026-02-02,Kiosk,-1.00,1"];
    assert_eq!(
        account_of(&books, "x.ofx", &ofx("XXXX1234", &february)).await,
        "Bills"
    );
    assert_eq!(
        account_of(&books, "x.ofx", &ofx("99995678", &february)).await,
        "Checking 5678"
    );

    let month = |n: u8| {
        csv(&[&format!(
            "2026-0{n}-02,Kiosk,-1.00\n2026-0{n}-03,Florist {n},-2.00"
        )])
    };
    assert_eq!(
        account_of(&books, "harbor-2026-01.csv", &month(1)).await,
        "Harbor"
    );
    assert_eq!(
        account_of(&books, "export (3).csv", &month(2)).await,
        "Harbor"
    );
    assert_eq!(
        account_of(&books, "savings_march.csv", &month(3)).await,
        "Savings"
    );
    assert_eq!(
        account_of(&books, "Harbor April.csv", &month(4)).await,
        "Harbor"
    );
    assert_eq!(
        account_of(
            &books,
            "renamed.csv",
            &(month(3) + "2026-03-04,Kiosk,-9.00\n")
        )
        .await,
        "Savings"
    );
}

#[tokio::test]
async fn currencies_in_one_file_are_kept_apart() {
    let books = Books::new().await;
    let header = "Date,Description,Amount,Currency\n";
    let file = format!(
        "{header}2026-01-02,Kiosk,-1.00,GBP\n2026-01-02,Kiosk,-1.00,EUR\n2026-01-03,Florist,-2.00,EUR\n"
    );
    let report = books.import("Travel", &file).await;
    assert_eq!(
        json!(report)["net"],
        json!({ "GBP": "-1.00", "EUR": "-3.00" })
    );
    assert_eq!(books.state().await.catalog.home(), Currency::EUR);
    let later = books
        .import("Travel", &format!("{header}2026-01-02,Kiosk,-1.00,GBP\n"))
        .await;
    assert_eq!(
        (later.accounts[0].name.as_str(), later.added),
        ("Travel GBP", 0)
    );
    assert_eq!(books.import("Travel", &file).await.added, 0);
}

#[tokio::test]
async fn an_answer_is_remembered_for_its_account_but_never_outranks_the_file() {
    let books = Books::new().await;
    let unclear = |month: u8| csv(&[&format!("02/0{month}/2026,Kiosk,-1.00")]);
    let asks = async |account| {
        let outcome = books
            .try_import("a.csv", &unclear(4), &into(account))
            .await
            .unwrap();
        matches!(outcome, Outcome::Needs(question) if question.needs == [Need::DateOrder])
    };
    assert!(asks("Main").await);
    let answered = Options {
        date_order: Some(DateOrder::Dmy),
        ..into("Main")
    };
    books.import_with(&unclear(3), &answered).await;
    assert!(asks("Other").await);
    assert_eq!(
        books.import("Main", &unclear(5)).await.first_date,
        Some(day("2026-05-02"))
    );
    let proven = csv(&["06/07/2026,Kiosk,-1.00", "06/25/2026,Kiosk,-1.00"]);
    assert_eq!(
        books.import("Main", &proven).await.first_date,
        Some(day("2026-06-07"))
    );

    while books.undo_latest().await.is_ok() {}
    assert!(asks("Main").await);
}

#[tokio::test]
async fn corrected_columns_and_a_corrected_sign_are_remembered() {
    let books = Books::new().await;
    let file = |month: u8| {
        format!("Date,Description,Amount,Remark\n2026-0{month}-02,Card purchase,-1.00,Kiosk\n")
    };
    let columns = Some(Columns(vec![
        Role::Date,
        Role::Ignore,
        Role::Amount,
        Role::Payee,
    ]));
    let corrected = Options {
        columns,
        positive_is: Some(PositiveIs::Spending),
        ..into("Main")
    };
    books.import_with(&file(1), &corrected).await;
    books
        .import_with(
            &file(2),
            &Options {
                positive_is: None,
                ..into("Main")
            },
        )
        .await;
    let rows = books.rows("SELECT payee, flow FROM transactions").await;
    assert_eq!(rows, json!([["Kiosk", 1], ["Kiosk", 1]]));
}

#[tokio::test]
async fn the_rows_themselves_tell_one_account_from_another() {
    let books = Books::new().await;
    let first = [
        "2026-01-02,Kiosk,-1.00",
        "2026-01-09,Florist,-2.00",
        "2026-01-20,Bakery,-3.00",
    ];
    assert_eq!(
        account_of(&books, "export.csv", &csv(&first)).await,
        "Checking"
    );
    let booked_later = [
        "2026-01-03,POS 1,-1.00,a",
        "2026-01-10,POS 2,-2.00,b",
        "2026-01-21,POS 3,-3.00,c",
    ];
    assert_eq!(
        account_of(&books, "download.ofx", &ofx("55501", &booked_later)).await,
        "Checking"
    );
    let same_days = csv(&[
        "2026-01-01,Dogear Books,-7.00",
        "2026-01-31,Ninepin Lanes,-8.00",
    ]);
    assert_eq!(
        account_of(&books, "export (1).csv", &same_days).await,
        "Checking 2"
    );
    assert_eq!(books.totals().await, json!([21.0, 0.0]));
}

#[tokio::test]
async fn a_file_cannot_be_added_again_by_answering_differently() {
    let books = Books::new().await;
    let file = csv(&["02/03/2026,Kiosk,-1.00"]);
    let order = |order| Options {
        date_order: Some(order),
        ..into("Main")
    };
    books.import_with(&file, &order(DateOrder::Dmy)).await;
    let refusal = books
        .try_import("a.csv", &file, &order(DateOrder::Mdy))
        .await
        .err()
        .unwrap();
    assert!(refusal.to_string().ends_with("Undo that import first."));
    books
        .import_with(&csv(&["04/05/2026,Kiosk,-1.00"]), &order(DateOrder::Mdy))
        .await;
    assert_eq!(books.import("Main", &file).await.duplicates, 1);
}

#[tokio::test]
async fn a_date_order_that_one_month_proved_settles_the_next() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["25/01/2026,Kiosk,-1.00"]))
        .await;
    let next = books
        .import("Main", &csv(&["03/02/2026,Kiosk,-2.00"]))
        .await;
    assert_eq!(next.first_date, Some(day("2026-02-03")));
}

#[tokio::test]
async fn a_card_with_cash_in_its_name_is_a_card_and_a_bank_with_credit_is_not() {
    let books = Books::new().await;
    for (name, kind) in [
        ("Double Cash Card", AccountKind::Card),
        ("Credit Union Visa", AccountKind::Card),
        ("Credit Agricole", AccountKind::Checking),
        ("Amex Checking", AccountKind::Checking),
        ("Cash ISA", AccountKind::Savings),
    ] {
        let report = books.import(name, &csv(&["2026-01-05,Kiosk,-1.00"])).await;
        assert_eq!(report.accounts[0].kind, kind, "{name}");
    }
}
