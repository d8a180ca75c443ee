//! What is, and what is not, enough to take a row for the user's own money.

use super::*;

#[tokio::test]
async fn two_banks_that_name_one_family_are_linked_and_so_is_a_top_up() {
    let sent = [
        "2026-02-10,Ada Quill,-900.00",
        "2026-03-02,Ben & Ada Quill,-700.00",
        "2026-03-09,Farthing,-80.00",
    ];
    let joint = ["2026-03-03,Ada Quill,700.00"];
    let topped_up = ["2026-03-09,Top-up by *1234,80.00"];
    let files = [
        ("Main", csv(&sent)),
        ("Joint", csv(&joint)),
        ("Farthing USD", csv(&topped_up)),
    ];
    assert_eq!(books_of(&files).await.totals().await, json!([900.0, 0.0]));
}

#[tokio::test]
async fn a_wallet_may_give_its_types_as_descriptions() {
    let text = "Datum,Beschreibung,Netto,Guthaben,Name
13.03.2026,Express-Zahlung,-30.00,-30.00,Gullwing Records
13.03.2026,Bankgutschrift auf PayPal-Konto,30.00,0.00,
14.03.2026,Express-Zahlung,-6.00,-6.00,Parcelbird
14.03.2026,Bankgutschrift auf PayPal-Konto,6.00,0.00,";
    let books = books_of(&[("PayPal", text.into())]).await;
    assert_eq!(books.totals().await, json!([36.0, 0.0]));
}

#[tokio::test]
async fn ordinary_rows_are_not_taken_for_own_money() {
    let lines = [
        "2026-03-01,Lumenworks Payroll,3000.00",
        "2026-02-02,LE PETIT FOUR EUR 50.00 converted to USD,-55.00",
        "2026-03-03,Card payment to Vault Comics,-5.00",
        "2026-03-04,EURO BIKE PARTS,-450.00",
    ];
    let euros = "Date,Description,Amount,Currency\n2026-03-04,Topped up account,20.00,EUR";
    let files = [
        ("Investment property", csv(&lines)),
        ("Euro account", euros.into()),
    ];
    let books = books_of(&files).await;
    let sql = "SELECT COUNT(*) FROM transactions WHERE type = 'transfer'";
    assert_eq!(books.rows(sql).await, json!([[1]]));
}

#[tokio::test]
async fn a_checking_account_with_columns_for_a_loans_parts_is_no_loan() {
    let text = "Date,Description,Amount,Principal,Interest
2026-03-01,Lumenworks Payroll,3000.00,,
2026-03-02,Gable Servicing,-1200.00,400.00,800.00
2026-03-03,Northgate Kiosk,-4.00,,";
    let books = books_of(&[("Main", text.into())]).await;
    assert_eq!(books.totals().await, json!([1204.0, 3000.0]));
}

#[tokio::test]
async fn a_loans_payment_is_linked_whatever_the_bank_calls_it() {
    let paid = csv(&["2026-03-01,HOME LOAN INTEREST AND ESCROW,-1500.00"]);
    let books = books_of(&[("Main", paid), mortgage()]).await;
    assert_eq!(books.totals().await, json!([2198.0, 0.0]));
}

#[tokio::test]
async fn neither_a_refund_nor_another_wallets_purchase_is_a_side() {
    let card = [
        "2026-02-20,Thread & Thimble,-60.00",
        "2026-03-05,Thread & Thimble,60.00",
    ];
    let bank = [
        "2026-03-03,PAYPAL *GULLWING,-45.00",
        "2026-03-04,CHECK 1042,-60.00",
    ];
    let files = [
        ("Visa", csv(&card)),
        ("Main", csv(&bank)),
        wallet_with_funding_column(),
    ];
    let sql = "SELECT COUNT(counterpart_id) FROM transactions";
    assert_eq!(books_of(&files).await.rows(sql).await, json!([[0]]));
}

#[tokio::test]
async fn an_answer_about_fees_is_remembered() {
    let file = |day| format!("Date,Description,Amount,Fee\n{day},Parcelbird,-20.00,1.50");
    for (fees, spending) in [(FeesAre::Included, 40.0), (FeesAre::Extra, 43.0)] {
        let books = Books::new().await;
        let answered = Options {
            fees: Some(fees),
            ..into("Main")
        };
        books.import_with(&file("2026-03-02"), &answered).await;
        books.import("Main", &file("2026-04-02")).await;
        assert_eq!(books.totals().await, json!([spending, 0.0]));
    }
}

#[tokio::test]
async fn a_pot_that_the_user_named_is_own_money_and_a_shop_is_not() {
    let lines = [
        "2026-03-02,To Travel Vault,-200.00",
        "2026-03-03,Transfer to Holiday Saver,-100.00",
        "2026-03-04,Van Oranje spaarrekening V12345678,50.00",
        "2026-03-05,VIR VERS LIVRET A,-400.00",
        "2026-03-06,Top-Up by *4411,300.00",
        "2026-03-07,The Wine Vault,-8.00",
        "2026-03-08,Card payment to Pita Pocket,-4.00",
        "2026-03-09,To pocket USD Holiday from USD,-70.00",
        "2026-03-10,From USD Holiday,25.00",
        "2026-03-11,To EUR Bike Parts,-3.00",
    ];
    let books = books_of(&[("Main", csv(&lines))]).await;
    assert_eq!(books.totals().await, json!([15.0, 0.0]));
}

#[tokio::test]
async fn a_pot_that_only_the_reference_names_is_own_money() {
    let file = "Date,Counter Party,Reference,Amount,Balance
2026-03-01,Lumenworks,March salary,1500.00,1500.00
2026-03-02,Holiday,Transfer into Space,-200.00,1300.00
2026-03-14,Dogear Books,Payment release form,-12.00,1288.00
2026-03-20,Holiday,Transfer from Space,50.00,1338.00";
    let books = books_of(&[("Main", file.into())]).await;
    assert_eq!(books.totals().await, json!([12.0, 1500.0]));
}

#[tokio::test]
async fn rows_are_linked_by_a_familys_name_and_not_by_any_last_word() {
    for (sent, received, total) in [
        ("A & B QUILL", "B QUILL", 0.0),
        ("MR & MRS QUILL", "ADA QUILL", 0.0),
        ("ADA M QUILL", "A QUILL", 0.0),
        ("ADA QUILL", "ALAN QUILL", 450.0),
        ("A QUILL", "B QUILL", 450.0),
        ("OAKLEY SERVICES", "BRAMBLE SERVICES", 450.0),
        ("J PATEL STANDING ORDER", "S OKAFOR STANDING ORDER", 450.0),
    ] {
        let files = [
            ("Main", csv(&[&format!("2026-03-13,{sent},-450.00")])),
            ("Joint", csv(&[&format!("2026-03-16,{received},450.00")])),
        ];
        let totals = books_of(&files).await.totals().await;
        assert_eq!(totals, json!([total, total]), "{sent}");
    }
}

#[tokio::test]
async fn trades_are_known_by_an_isin_or_by_an_apps_category() {
    let by_isin = "Date,ISIN,Description,Amount\n\
                   2026-03-13,,Deposit,500.00\n2026-03-16,IE00B0000001,Buy 4 WORLD,-440.00";
    let by_category = "Date,Merchant,Category,Account,Amount\n\
                       2026-03-25,World Index,Buy,Nest egg,-400.00";
    for text in [by_isin, by_category] {
        let books = books_of(&[("Nest egg", text.into())]).await;
        assert_eq!(books.totals().await, json!([0.0, 0.0]), "{text}");
    }
}

#[tokio::test]
async fn a_wallets_funding_is_known_in_other_languages() {
    for funding in [
        "Virement bancaire sur le compte PayPal",
        "Depósito bancario en cuenta PayPal",
        "Bankstorting naar PayPal-rekening",
    ] {
        let (name, text) = wallet_with_funding_rows();
        let text = text.replace("Bank Deposit to PP Account", funding);
        let books = books_of(&[(name, text)]).await;
        let transfers = "SELECT COUNT(*) FROM transactions WHERE type = 'transfer'";
        assert_eq!(books.rows(transfers).await, json!([[4]]), "{funding}");
    }
}

#[tokio::test]
async fn a_wallets_account_column_gives_the_sources_of_its_payments() {
    let bank = csv(&[
        "2026-03-03,CASH APP*ADD CASH,-100.00",
        "2026-03-15,CASH APP*KEYSTONE MUSIC,-40.00",
    ]);
    let mut files = [("Main", bank.as_str()), ("Pocket", WALLET_WITH_SOURCES)];
    for _ in 0..2 {
        let books = Books::new().await;
        for (account, text) in files {
            books.import(account, text).await;
        }
        assert_eq!(books.totals().await, json!([52.5, 0.0]));
        let accounts = "SELECT kind, balance FROM accounts WHERE name <> 'Main'";
        assert_eq!(books.rows(accounts).await, json!([["wallet", 87.5]]));
        files.reverse();
    }
}

#[tokio::test]
async fn a_dollar_sign_is_the_home_currency_only_if_that_has_one() {
    let table = csv(&["2026-03-01,Payroll,$900.00", "2026-03-14,Kiosk,-$4.00"]);
    let qif = "!Type:Bank\nD03/01/2026\nT$900.00\nPPayroll\n^\nD03/14/2026\nT-$4.00\nPKiosk\n^";
    // Here the sign only marks the amounts of a split.
    let split = "!Type:Bank\nD03/14/2026\nT-4.00\nPKiosk\nSFood\n$-3.00\nSSoap\n$-1.00\n^";
    for (file, home, expected) in [
        (table.as_str(), "EUR", "USD"),
        (&table, "CAD", "CAD"),
        (&table, "MXN", "MXN"),
        (qif, "EUR", "USD"),
        (qif, "CAD", "CAD"),
        (split, "EUR", "EUR"),
    ] {
        let books = Books::new().await;
        let home: Currency = home.parse().unwrap();
        books.change(async |draft| draft.default_home(home)).await;
        books.import("Main", file).await;
        let currencies = books.rows("SELECT currency FROM accounts").await;
        assert_eq!(currencies, json!([[expected]]));
    }
}

#[tokio::test]
async fn two_people_with_one_surname_are_asked_about_once() {
    let books = Books::new().await;
    let import_month = async |month: u8| {
        let sent = csv(&[&format!("2026-0{month}-13,BO QUILL,-450.00")]);
        let received = csv(&[&format!("2026-0{month}-14,ADA QUILL,450.00")]);
        books.import("Main", &sent).await;
        books.import("Joint", &received).await;
    };
    import_month(1).await;
    assert_eq!(books.totals().await, json!([450.0, 450.0]));
    answer(&books, &asked(&books).await[0], Answer::Yes).await;
    import_month(2).await;
    assert_eq!(books.totals().await, json!([0.0, 0.0]));
}
