use crate::support::*;

const FILED: &str = "SELECT type, category, amount FROM transactions ORDER BY date";

#[tokio::test]
async fn money_back_is_a_refund_only_within_recent_unrefunded_spending() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Category\n\
        2026-01-01,Thread & Thimble,-60.00,Clothes\n\
        2026-01-10,THREAD & THIMBLE REFUND,40.00,\n\
        2026-01-11,Thread & Thimble,40.00,\n\
        2026-06-01,Thread & Thimble,10.00,\n\
        2026-06-02,Lumenworks salary,-50.00,Canteen\n\
        2026-06-03,Lumenworks salary,30.00,\n";
    books.import("Main", file).await;
    let expected = json!([
        ["expense", "Clothes", 60],
        ["expense", "Clothes", -40],
        ["income", "Uncategorized", 40],
        ["income", "Uncategorized", 10],
        ["expense", "Canteen", 50],
        ["income", "Salary", 30],
    ]);
    assert_eq!(books.rows(FILED).await, expected);
}

#[tokio::test]
async fn income_becomes_a_refund_when_its_purchase_is_imported_later() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-02-03,Willowbark Pharmacy,20.00"]))
        .await;
    let before = books.state().await;
    books
        .import("Main", &csv(&["2026-01-20,Willowbark Pharmacy,-35.00"]))
        .await;
    assert_eq!(
        books.rows(FILED).await,
        json!([["expense", "Health", 35], ["expense", "Health", -20]])
    );
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn categories_come_from_rules_then_history_then_the_merchant() {
    let books = Books::new().await;
    books
        .import(
            "Main",
            &csv(&[
                "2025-12-01,Pine Pharmacy,-1.00",
                "2025-12-02,Oak Pharmacy,-1.00",
            ]),
        )
        .await;
    let ids = [
        books.id_of("Pine Pharmacy").await,
        books.id_of("Oak Pharmacy").await,
    ];
    let edit = TransactionEdit {
        payee: Some("Vet".into()),
        category: Some("Pets".into()),
        ..Default::default()
    };
    books
        .change(async |d| {
            d.edit(&ids, &edit)
                .await
                .and(d.set_rule("oak", "Baby", "Oaks"))
        })
        .await;
    let file = "Date,Description,Amount,Category\n\
        2026-01-01,Oak Pharmacy,-1.00,Gifts\n\
        2026-01-02,Oak Pharmacy,-1.00,\n\
        2026-01-03,Pine Pharmacy,-1.00,\n\
        2026-01-04,Elm Pharmacy,-1.00,\n\
        2026-01-05,Everything Barn,-1.00,\n";
    books.import("Main", file).await;
    let filed =
        books.rows("SELECT payee, category FROM transactions WHERE date > '2026' ORDER BY date");
    let expected = json!([
        ["Oaks", "Baby"],
        ["Oaks", "Baby"],
        ["Pine Pharmacy", "Pets"],
        ["Elm Pharmacy", "Health"],
        ["Everything Barn", "Uncategorized"],
    ]);
    assert_eq!(filed.await, expected);
}

#[tokio::test]
async fn a_split_in_the_file_stays_split() {
    let books = Books::new().await;
    let file = "!Type:Bank\nD01/20/2026\nT-30.00\nPEverything Barn\nSGroceries\n$-20.00\nSGarden\n$-10.00\n^\n";
    books.import("Main", file).await;
    let parts = books
        .rows("SELECT category, amount FROM transactions ORDER BY amount")
        .await;
    assert_eq!(parts, json!([["Garden", 10], ["Groceries", 20]]));
}

#[tokio::test]
async fn amounts_keep_every_minor_unit_of_their_currency() {
    for (code, amount, minor) in [
        ("USD", "\"-1,234.56\"", -123_456),
        ("USD", "\"2,500.00\"", 250_000),
        ("EUR", "\"-1.234,56\"", -123_456),
        ("JPY", "\"-1,500\"", -1500),
        ("DEM", "-12.50", -1250),
        ("KWD", "-1.234", -1234),
        ("IDR", "\"-25,000,000\"", -2_500_000_000),
    ] {
        let books = Books::new().await;
        let options = Options {
            currency: Some(currency(code)),
            ..into("Main")
        };
        books
            .import_with(
                &csv(&[&format!("2026-01-05,Parcelbird,{amount}")]),
                &options,
            )
            .await;
        let State { catalog, rows, .. } = books.state().await;
        assert_eq!(rows[0].money(), Money::new(minor, currency(code)));
        assert_eq!(catalog.home(), currency(code));
    }
}

#[tokio::test]
async fn an_amount_that_the_currency_cannot_hold_is_refused_with_its_line() {
    let books = Books::new().await;
    let yen = Options {
        currency: Some(Currency::JPY),
        ..into("Main")
    };
    let file = csv(&["2026-01-05,Kiosk,-100.00", "2026-01-06,Kiosk,-12.50"]);
    let error = books
        .try_import("a.csv", &file, &yen)
        .await
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.starts_with("Line 3: -12.5 is no amount in JPY"),
        "{error}"
    );
    assert!(books.contents().await.is_empty());
}

#[tokio::test]
async fn a_refund_worded_unlike_its_purchase_is_found_but_pay_from_a_shop_stays_income() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Category\n\
        2026-01-02,AMZN Mktp US*2K4LM1AB2,-80.00,\n\
        2026-01-03,Bonus Supermarket,-40.00,\n\
        2026-01-04,PURCHASE AUTHORIZED ON 01/03 DOGEAR BOOKS S123456789,-70.00,\n\
        2026-01-05,EVERYTHING BARN,-900.00,\n\
        2026-01-10,Amazon.com Refund,1.00,\n\
        2026-01-11,Bonus Supermarket refund,2.00,\n\
        2026-01-12,PURCHASE RETURN AUTHORIZED ON 01/11 DOGEAR BOOKS S987654321,4.00,\n\
        2026-01-13,DIRECT DEPOSIT EVERYTHING BARN,100.00,\n\
        2026-01-14,EVERYTHING BARN,200.00,Paycheck\n\
        2026-01-15,Dogear Tutoring,8.00,\n";
    books.import("Main", file).await;
    assert_eq!(books.totals().await, json!([1083.0, 308.0]));
}

#[tokio::test]
async fn an_apps_own_income_and_expense_stand_whatever_the_sign() {
    let books = Books::new().await;
    let file = "Date,Account,Payee,Category,Type,Amount,Currency,Note\n\
        2026-01-01,Main,Ninepin Lanes,Fun,expense,-50.00,USD,\n\
        2026-01-02,Main,Parcelbird,Post,expense,5.00,USD,\n\
        2026-01-03,Main,Ninepin Lanes,Prizes,income,20.00,USD,\n\
        2026-01-04,Main,Kiosk,Fun,expense,-1.00,USD,\n";
    books.import_with(file, &Options::default()).await;
    let expected = json!([
        ["expense", "Fun", 50],
        ["expense", "Post", -5],
        ["income", "Prizes", 20],
        ["expense", "Fun", 1],
    ]);
    assert_eq!(books.rows(FILED).await, expected);
}

const FILED_BY: &str = "SELECT payee, category, filed_by FROM transactions ORDER BY date";

#[tokio::test]
async fn a_banks_label_is_mapped_and_counts_only_for_an_unknown_merchant() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Category\n\
        2026-01-01,STARBUCKS STORE 0412,-4.00,Food & Drink\n\
        2026-01-02,COPPER POT,-9.00,Food & Drink\n\
        2026-01-03,Parcelbird,-5.00,Other\n\
        2026-01-04,ATM WITHDRAWAL 0412 TESCO,-20.00,\n";
    books.import("Main", file).await;
    // What a bank's label filed is no habit of the user's.
    books
        .import("Main", &csv(&["2026-02-01,COPPER POT,-8.00"]))
        .await;
    let expected = json!([
        ["Starbucks", "Coffee", "merchant"],
        ["Copper Pot", "Dining", "file"],
        ["Parcelbird", "Uncategorized", ""],
        ["ATM Withdrawal", "Cash", "merchant"],
        ["Copper Pot", "Uncategorized", ""],
    ]);
    assert_eq!(books.rows(FILED_BY).await, expected);
}

#[tokio::test]
async fn a_label_in_the_users_own_words_beats_the_merchant() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Category\n2026-01-21,STARBUCKS 0412,-4.00,Treats\n";
    books.import("Main", file).await;
    assert_eq!(
        books.rows(FILED_BY).await,
        json!([["Starbucks", "Treats", "file"]])
    );
}

#[tokio::test]
async fn a_rule_matches_the_banks_words_and_not_the_merchants_name() {
    let books = Books::new().await;
    books
        .change(async |d| d.set_rule("amazon", "Books", ""))
        .await;
    let file = csv(&[
        "2026-01-21,AMZN Mktp US*2K4LM1AB2,-4.00",
        "2026-01-22,Amazon.com,-5.00",
    ]);
    books.import("Main", &file).await;
    let expected = json!([
        ["Amazon", "Shopping", "merchant"],
        ["Amazon", "Books", "rule"]
    ]);
    assert_eq!(books.rows(FILED_BY).await, expected);
}

#[tokio::test]
async fn a_merchant_category_code_files_an_unknown_shop() {
    let books = Books::new().await;
    let file = ofx("11", &["2026-01-21,Parcelbird,-4.00,1"]).replace("<NAME>", "<SIC>5411<NAME>");
    books.import("Main", &file).await;
    assert_eq!(
        books.rows(FILED_BY).await,
        json!([["Parcelbird", "Groceries", "merchant"]])
    );
}

#[tokio::test]
async fn a_merchant_category_code_is_read_from_any_kind_of_file() {
    let column = "Date,Description,Amount,MCC\n2026-01-21,Parcelbird,-4.00,5411\n";
    let note = "Date,Description,Amount,Memo\n2026-01-21,Parcelbird,-4.00,MCC 5411\n";
    let camt = r#"<Document><BkToCstmrStmt><Stmt><Ntry><Amt Ccy="USD">4</Amt>
<CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2026-01-21</Dt></BookgDt><NtryDtls><TxDtls>
<RltdPties><Cdtr><Nm>Parcelbird</Nm></Cdtr></RltdPties><CardTx><MrchntCtgyCd>5411</MrchntCtgyCd></CardTx>
</TxDtls></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>"#;
    for file in [column, note, camt] {
        let books = Books::new().await;
        books.import("Main", file).await;
        let filed = books.rows("SELECT payee, category FROM transactions").await;
        assert_eq!(filed, json!([["Parcelbird", "Groceries"]]), "{file}");
    }
}

#[tokio::test]
async fn an_iban_settles_a_name_that_two_countries_use() {
    for (iban, category) in [
        ("IT60X0542811101000000123456", "Home"),
        ("11", "Uncategorized"),
    ] {
        let books = Books::new().await;
        let file = ofx(iban, &["2026-01-21,Satur,-4.00,1"]).replace("USD", "EUR");
        books.import("Main", &file).await;
        let filed = books.rows("SELECT category FROM transactions").await;
        assert_eq!(filed, json!([[category]]));
    }
}

#[tokio::test]
async fn a_note_names_a_trade_only_if_it_adds_to_the_banks_text() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Memo\n\
        2026-01-01,SQ *WRENS BARDENVER CO,-1.00,C8B3N7A11S6 0666741249 SQ *WRENS BAR DENVER CO\n\
        2026-01-02,Zorvex,-2.00,C8B3N7A11S7 0666741250 Zorvex RESTAURANT\n";
    books.import("Main", file).await;
    let filed = books.rows("SELECT category FROM transactions ORDER BY date");
    assert_eq!(filed.await, json!([["Uncategorized"], ["Dining"]]));
}

#[tokio::test]
async fn a_note_is_kept_only_if_it_says_something() {
    let books = Books::new().await;
    let file = "Date,Description,Amount,Memo\n\
        2026-01-01,Parcelbird,-1.00,DEBIT\n\
        2026-01-02,Copper Pot,-2.00,E3UX6X31GDB 1792276988 Copper Pot\n\
        2026-01-03,Willow Joinery,-3.00,Invoice 20260113\n\
        2026-01-04,Alder Court rent,-4.00,rent\n\
        2026-01-05,Copper Pot,-5.00,EKUXBXQAGDB 1792276989 Copper Pot\n\
        2026-01-06,Alder Court,-6.00,KINDERGARTEN 20260113\n\
        2026-01-07,Copper Pot,-7.00,E3UX6X31GDC 1792276990 Copper P SAN DIEGO CA\n";
    books.import("Main", file).await;
    let notes = books
        .rows("SELECT note FROM transactions ORDER BY date")
        .await;
    let expected = json!([
        [""],
        [""],
        ["Invoice 20260113"],
        ["rent"],
        [""],
        ["KINDERGARTEN 20260113"],
        [""]
    ]);
    assert_eq!(notes, expected);
}

#[tokio::test]
async fn money_from_a_tax_office_is_other_income() {
    let books = Books::new().await;
    let file = csv(&[
        "2026-01-01,IRS USATAXPYMT,-9.00",
        "2026-06-02,IRS TREAS 310 TAX REF,50.00",
    ]);
    books.import("Main", &file).await;
    let filed = books
        .rows("SELECT category FROM transactions ORDER BY date")
        .await;
    assert_eq!(filed, json!([["Taxes"], ["Other income"]]));
}

#[tokio::test]
async fn a_name_that_the_bank_cut_short_joins_its_payee() {
    let books = Books::new().await;
    let file = csv(&[
        "2026-01-21,AplPay COPPER KETTDENVER CO,-4.00",
        "2026-01-22,SQ *COPPER KETTLE DENVER CO,-5.00",
    ]);
    books.import("Main", &file).await;
    let payees = books.rows("SELECT DISTINCT payee FROM transactions").await;
    assert_eq!(payees, json!([["Copper Kettle"]]));
}

#[tokio::test]
async fn a_known_trade_makes_no_spending_of_savings_and_no_refund_of_earnings() {
    let file = "Date,Description,Memo,Amount
2026-01-05,Transfer to savings,new furniture,-200.00
2026-01-06,UBER TRIP,,-90.00
2026-01-09,UBER DRIVER PAYOUT,,40.00";
    let books = Books::new().await;
    books.import("Main", file).await;
    assert_eq!(books.totals().await, json!([90.0, 40.0]));
}

#[tokio::test]
async fn the_users_own_labels_and_payees_outrank_the_merchant() {
    let sheet = "Date,Description,Category,Amount
2026-01-05,Northgate Kiosk,Groceries,-5.00
2026-01-06,Taco Comet,Restaurants,-9.00
2026-01-07,Dogear Books,Gifts,-7.00
2026-01-08,AMZN Mktp US,Allotment shed,-40.00";
    let app = "Account,Date,Payee,Category,Amount
Joint,2026-01-09,Neighbour (Costco run),Favours,-30.00";
    let books = Books::new().await;
    books.import("Main", sheet).await;
    books.import("Joint", app).await;
    let sql = "SELECT payee, category FROM transactions WHERE amount > 10 ORDER BY date";
    assert_eq!(
        books.rows(sql).await,
        json!([
            ["Amazon", "Allotment shed"],
            ["Neighbour (Costco run)", "Favours"]
        ])
    );
}

#[tokio::test]
async fn a_way_of_paying_teaches_nothing_but_where_cash_goes() {
    let filed = TransactionEdit {
        category: Some("Piano".into()),
        ..TransactionEdit::default()
    };
    let renamed = TransactionEdit {
        payee: Some("Keystone Music".into()),
        ..filed.clone()
    };
    let moved = TransactionEdit {
        kind: Some(TransactionType::Transfer),
        ..TransactionEdit::default()
    };
    for (text, sign, edit, kind) in [
        ("CHECK 104", "-", &filed, "expense"),
        ("CHECK 104", "-", &renamed, "expense"),
        ("CHECK 104", "-", &moved, "expense"),
        ("CASH DEPOSIT 104", "", &filed, "income"),
        ("CASH DEPOSIT 104", "", &moved, "income"),
        ("ATM WITHDRAWAL 104", "-", &moved, "transfer"),
    ] {
        let books = Books::new().await;
        let first = csv(&[&format!("2026-01-05,{text}1,{sign}500.00")]);
        books.import("Main", &first).await;
        let id = books.state().await.rows[0].id;
        books.change(async |d| d.edit(&[id], edit).await).await;
        let later = csv(&[&format!("2026-02-05,{text}2,{sign}90.00")]);
        books.import("Main", &later).await;
        let sql = "SELECT type, category FROM transactions WHERE date > '2026-02'";
        let expected = json!([[kind, "Uncategorized"]]);
        assert_eq!(books.rows(sql).await, expected, "{text}");
    }
}
