//! What counts as spending and income, in whatever order a household's files arrive.

mod evidence;

use fastrand::Rng;
use statements::{Columns, Role};

use crate::review::{answer, asked};
use crate::support::*;

/// An account's name, and the text of its file.
type File = (&'static str, String);

fn wallet_with_funding_rows() -> File {
    let text = "Date,Name,Type,Status,Currency,Amount,Balance
2026-03-14,Gullwing Records,Checkout Payment,Completed,USD,-30.00,-30.00
2026-03-14,,Bank Deposit to PP Account,Pending,USD,30.00,0.00
2026-03-16,PayPal,Account Hold for Open Authorization,Pending,USD,-18.00,-18.00
2026-03-17,PayPal,Reversal of General Account Hold,Completed,USD,18.00,0.00
2026-03-18,Slow Pour Coffee,Checkout Payment,Completed,USD,-6.00,-6.00
2026-03-18,,General Card Deposit,Completed,USD,6.00,0.00";
    ("Online", text.into())
}

fn wallet_with_funding_column() -> File {
    let text = "Date,Type,Note,To,Amount,Funding Source
2026-03-03,Payment,Lesson,Keystone Music,-45.00,Quayside Checking *2051
2026-03-09,Payment,Desk,Flea Market,120.00,
2026-03-14,Payment,Plants,Fern Stall,-14.00,Wallet balance
2026-03-16,Standard Transfer,,,-106.00,";
    ("Venmo", text.into())
}

fn mortgage() -> File {
    let text = "Date,Description,Total,Principal,Interest,Escrow,Principal Balance
2026-04-02,Payment,1500.00,402.00,798.00,300.00,99198.00
2026-03-20,County tax paid,-900.00,0.00,0.00,-900.00,99600.00
2026-03-02,Payment,1500.00,400.00,800.00,300.00,99600.00";
    ("Home", text.into())
}

fn broker() -> File {
    let text = "Date,Action,Symbol,Quantity,Price,Amount
2026-03-19,Funds transfer received,,,,500.00
2026-03-20,You bought WORLD INDEX,WIX,5,100.00,-500.00
2026-03-27,Dividend WORLD INDEX,WIX,,,41.20";
    ("Nest egg", text.into())
}

fn travel_money() -> File {
    let text = "Date,Description,Amount,Currency
2026-03-06,Topped up account,200.00,EUR
2026-03-08,Pastelaria Aurora,-20.00,EUR";
    ("Farthing", text.into())
}

fn card() -> File {
    let lines = [
        "2026-03-02,Thread & Thimble,25.00",
        "2026-03-05,Dogear Books,-60.00",
        "2026-03-18,PAYPAL *SLOWPOUR COFFEE,-6.00",
        "2026-03-25,Payment thank you,41.00",
    ];
    ("Visa", csv(&lines))
}

fn savings() -> File {
    let lines = [
        "2026-03-06,Transfer from Quayside,50.00",
        "2026-03-13,Transfer from Quayside,50.00",
        "2026-03-20,Transfer from Quayside,50.00",
    ];
    ("Savings", csv(&lines))
}

fn bank() -> File {
    let lines = [
        "2026-03-01,Lumenworks Payroll,4000.00",
        "2026-03-01,GABLE SERVICING,-1500.00",
        "2026-03-02,Larch Bank transfer,-50.00",
        "2026-03-04,VENMO PAYMENT,-45.00",
        "2026-03-05,FARTHING INC WEB,-220.00",
        "2026-03-09,Larch Bank transfer,-50.00",
        "2026-03-10,Lumenworks expense reimbursement,80.00",
        "2026-03-11,State tax refund,300.00",
        "2026-03-16,Larch Bank transfer,-50.00",
        "2026-03-16,PAYPAL INST XFER GULLWING,-30.00",
        "2026-03-17,VENMO CASHOUT,106.00",
        "2026-03-18,BKG SVC MONEYLINE,-500.00",
        "2026-03-24,TESCO BANK DD,-41.00",
        "2026-03-27,Northgate Kiosk,-41.20",
        "2026-04-01,GABLE SERVICING,-1500.00",
    ];
    ("Main", csv(&lines))
}

pub const WALLET_WITH_SOURCES: &str = "Date,Transaction Type,Amount,Notes,Name of receiver,Account
2026-03-02,Cash in,100.00,,,Visa Debit 2051
2026-03-03,Card purchase,-12.50,,Taco Comet,Your Cash
2026-03-14,Sent P2P,-40.00,Lesson,Keystone Music,Visa Debit 2051";

async fn books_of(files: &[File]) -> Books {
    let books = Books::new().await;
    books
        .change(async |draft| draft.default_home(Currency::USD))
        .await;
    for (account, text) in files {
        books.import(account, text).await;
    }
    books
}

async fn accounts(books: &Books) -> Value {
    books.rows("SELECT kind, balance FROM accounts").await
}

#[tokio::test]
async fn a_wallets_funding_and_holds_are_neither_spending_nor_income() {
    let books = books_of(&[wallet_with_funding_rows()]).await;
    assert_eq!(books.totals().await, json!([36.0, 0.0]));
    assert_eq!(accounts(&books).await, json!([["wallet", 0]]));
}

#[tokio::test]
async fn a_funding_column_implies_a_transfer_that_the_files_totals_leave_out() {
    let books = Books::new().await;
    let (account, text) = wallet_with_funding_column();
    let report = books.import(account, &text).await;
    assert_eq!((report.rows, report.added), (4, 5));
    assert_eq!(report.net, [dollars("-45.00")]);
    assert_eq!(books.totals().await, json!([59.0, 120.0]));
    assert_eq!(accounts(&books).await, json!([["wallet", 0]]));
}

#[tokio::test]
async fn a_loans_interest_and_escrow_are_spending_and_its_principal_lowers_the_debt() {
    let books = books_of(&[mortgage()]).await;
    assert_eq!(books.totals().await, json!([2198.0, 0.0]));
    assert_eq!(accounts(&books).await, json!([["loan", -99198]]));
}

#[tokio::test]
async fn nothing_in_an_investment_account_is_spending_or_income() {
    let books = books_of(&[broker()]).await;
    assert_eq!(books.totals().await, json!([0.0, 0.0]));
    let kinds = books.rows("SELECT kind FROM accounts").await;
    assert_eq!(kinds, json!([["investment"]]));
}

#[tokio::test]
async fn a_conversion_gives_its_rate_and_leaves_the_home_currency_alone() {
    let text = "Date,Name,Type,Currency,Amount
2026-03-13,Gullwing Records,Payment,USD,-30.00
2026-03-16,Atelier Nuage,Payment,EUR,-50.00
2026-03-16,,Currency Conversion,USD,-56.00
2026-03-16,,Currency Conversion,EUR,50.00
2026-03-18,Atelier Nuage,Payment,EUR,-10.00
2026-03-18,,Currency Conversion,USD,-12.00
2026-03-18,,Currency Conversion,EUR,10.00";
    let books = Books::new().await;
    books.import("Online", text).await;
    assert_eq!(books.state().await.catalog.home(), Currency::USD);
    assert_eq!(books.totals().await, json!([98.0, 0.0]));
}

#[tokio::test]
async fn a_rate_that_the_file_states_is_stored() {
    let text = "Date,Description,Amount,Currency,Exchange From,Exchange To,Exchange Rate
2026-03-06,Topped up account,200.00,EUR,USD,EUR,0.80000
2026-03-08,Pastelaria Aurora,-20.00,EUR,,,";
    let books = books_of(&[("Farthing", text.into())]).await;
    assert_eq!(books.totals().await, json!([25.0, 0.0]));
}

#[tokio::test]
async fn money_sent_to_the_holders_own_name_is_a_transfer_but_a_fee_is_not() {
    let text = "Account holder:,Ada Quill

Date,Payee,Memo,Amount
2026-03-02,QUILL ADA,rainy day,-200.00
2026-03-03,Ada Quill,Account fee,-5.00
2026-03-04,Ada Quill-Marsh,,-30.00";
    let books = books_of(&[("Main", text.into())]).await;
    assert_eq!(books.totals().await, json!([35.0, 0.0]));
}

#[tokio::test]
async fn a_fee_that_may_be_included_or_not_is_asked_about() {
    let text = "Date,Description,Amount,Fee\n2026-03-02,Parcelbird,-20.00,1.50";
    let books = Books::new().await;
    let outcome = books.try_import("a.csv", text, &into("Main")).await;
    assert!(matches!(outcome.unwrap(), Outcome::Needs(_)));

    for (role, spending) in [(Role::Ignore, 20.0), (Role::Fee, 21.5)] {
        let books = Books::new().await;
        let options = Options {
            columns: Some(Columns(vec![Role::Date, Role::Payee, Role::Amount, role])),
            ..into("Main")
        };
        books.import_with(text, &options).await;
        assert_eq!(books.totals().await, json!([spending, 0.0]));
    }
}

#[tokio::test]
async fn any_order_of_a_households_files_gives_the_same_right_totals() {
    let mut files = [
        bank(),
        card(),
        savings(),
        wallet_with_funding_rows(),
        wallet_with_funding_column(),
        mortgage(),
        broker(),
        travel_money(),
    ];
    // Wallets 36 and 59, the loan's charges 2,198, euros 22, the card 35, the kiosk 41.20, less 80.
    let spending = 2311.2;
    let income = 4420;
    let first = books_of(&files).await.contents().await;
    for seed in 0..8 {
        Rng::with_seed(seed).shuffle(&mut files);
        let books = books_of(&files).await;
        let sql = "SELECT ROUND(SUM(amount), 2) FROM transactions WHERE type <> 'transfer' \
                   GROUP BY type ORDER BY type";
        let totals = books.rows(sql).await;
        assert_eq!(totals, json!([[spending], [income]]), "seed {seed}");
        assert_eq!(books.contents().await, first, "seed {seed}");
    }
}

#[tokio::test]
async fn a_lone_refund_takes_the_category_of_a_purchase_that_comes_later_and_can_still_be_undone() {
    let books = Books::new().await;
    let refund = csv(&["2026-03-20,Thread & Thimble refund,25.00"]);
    let first = books.import("Main", &refund).await;
    assert_eq!(books.totals().await, json!([-25.0, 0.0]));

    let purchase = "Date,Description,Category,Amount\n2026-03-02,Thread & Thimble,Sewing,-60.00";
    books.import("Main", purchase).await;
    let sql = "SELECT category, filed_by FROM transactions ORDER BY date";
    assert_eq!(
        books.rows(sql).await,
        json!([["Sewing", "file"], ["Sewing", "history"]])
    );

    books.undo(first.change.unwrap()).await.unwrap();
    assert_eq!(books.totals().await, json!([60.0, 0.0]));
}

#[tokio::test]
async fn each_row_remembers_who_filed_it() {
    let books = Books::new().await;
    books
        .change(async |draft| draft.always_file("Dogear", "Books"))
        .await;
    let first = [
        "2026-01-05,Dogear Books,-10.00",
        "2026-01-06,Slow Pour Coffee,-4.00",
        "2026-01-07,Ninepin Lanes,-20.00",
        "2026-01-08,Parcelbird,-9.00",
    ];
    books.import("Main", &csv(&first)).await;
    let bowling = books.id_of("Ninepin Lanes").await;
    books
        .change(async |draft| draft.recategorize(&[bowling], "Fun").await.map(drop))
        .await;
    let later = ["2026-02-07,Ninepin Lanes,-22.00"];
    books.import("Main", &csv(&later)).await;

    let sql = "SELECT filed_by FROM transactions ORDER BY date";
    assert_eq!(
        books.rows(sql).await,
        json!([["rule"], ["merchant"], ["user"], [""], ["history"]])
    );
}

#[tokio::test]
async fn a_row_that_the_user_made_spending_is_not_linked_unasked() {
    let books = Books::new().await;
    let sent = ["2026-01-05,Transfer to savings,-70.00"];
    books.import("Main", &csv(&sent)).await;
    let id = books.state().await.rows[0].id;
    let edit = TransactionEdit {
        kind: Some(TransactionType::Expense),
        ..TransactionEdit::default()
    };
    books
        .change(async |draft| draft.edit(&[id], &edit).await)
        .await;

    let received = ["2026-01-06,Transfer from checking,70.00"];
    let report = books.import("Savings", &csv(&received)).await;
    assert_eq!((report.transfers, report.offers.len()), (0, 1));
    assert_eq!(books.totals().await, json!([70.0, 0.0]));
}
