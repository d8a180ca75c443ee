//! Ledgers and waiting cards hold these values, so no version may compute others.

use crate::support::*;

const MAIN: AccountId = AccountId(7);

async fn books_with_main() -> Books {
    let books = Books::new().await;
    let main = Account {
        id: MAIN,
        name: "Main".into(),
        kind: AccountKind::Checking,
        currency: Currency::USD,
        opening_balance: 0,
        number: None,
        holder: None,
        closed_on: None,
        merged: Vec::new(),
    };
    books.change(async |d| d.put_account(main)).await;
    books
}

fn spent(id: i64, date: &str, amount: &str, payee: &str) -> Transaction {
    Transaction {
        id: TransactionId(id),
        payee: payee.into(),
        ..Transaction::new(MAIN, day(date), -dollars(amount), TransactionType::Expense)
    }
}

#[tokio::test]
async fn digests_and_import_keys_never_change() {
    let books = books_with_main().await;
    let line = "2026-01-02,Café München 12,-3.50,A-1001";
    books.import("Main", &ofx("11", &[line, line])).await;

    let state = books.state().await;
    let line = state.imports[0].lines().next().unwrap();
    assert_eq!(
        (line.day, line.text, line.bank_id),
        (46_022, 3_842_235_896, Some(437_278_883))
    );
    let keys = Vec::from_iter(state.rows.iter().filter_map(|row| row.import_key));
    assert_eq!(keys, [1_619_261_968_379_165_444, 1_619_261_968_379_165_445]);
}

#[tokio::test]
async fn a_fingerprint_never_changes() {
    let books = books_with_main().await;
    let exchange = Transaction {
        bank_text: "Converted to EUR".into(),
        note: "Trip".into(),
        bank_id: Some("A-1".into()),
        import_key: Some(99),
        file_id: Some("f1".into()),
        ..spent(11, "2026-01-05", "110", "Exchange")
    };
    books.change(async |d| d.insert(exchange)).await;
    let rates = "Date,USD,JPY,\n2026-01-05,1.12,160.00,\n";
    books.import_with(rates, &Options::default()).await;

    // A new account with a balance, a new category, a link to a stored row, and a replaced rate.
    let file = "Date,Description,Amount,Balance\n\
        2026-01-06,Transfer in,100.00,150.00\n\
        2026-01-07,Oak Pharmacy,-5.00,145.00\n";
    let euros = Options {
        currency: Some(Currency::EUR),
        ..into("Abroad")
    };
    assert_eq!(
        books.preview(file, &euros).await.fingerprint(),
        "73a50f1f698eaf1da0b214c71d4be5640db94019b6ba0b81081acd8455b64d40"
    );
}

#[tokio::test]
async fn the_keys_of_offers_and_suggestions_never_change() {
    let books = books_with_main().await;
    let lunch = spent(11, "2026-01-05", "18.40", "Taco Comet");
    books.change(async |d| d.insert(lunch)).await;
    let first = ["2026-01-04,Ref 5531,-70.00", "2026-01-06,TACO COMET,-18.40"];
    let merge = books.import("Main", &csv(&first)).await;
    let reworded = ofx("11", &["2026-01-04,Standing order,-70.00,1"]);
    let duplicate = books.preview(&reworded, &into("Main")).await.report;
    let other_side = csv(&["2026-01-05,Ref 9920,70.00"]);
    let transfer = books.import("Joint", &other_side).await;

    let rows = books.state().await.rows;
    let [_, out, bank, back] = Vec::from_iter(rows.iter().map(|row| row.id))[..] else {
        panic!("{rows:?}")
    };
    assert_eq!(merge.offers[0].key, "0-0.1-11");
    assert_eq!(duplicate.offers[0].key, format!("1-0.0-{out}"));
    assert_eq!(transfer.offers[0].key, format!("2-0.0-{out}"));
    let suggestions = books.suggestions().await;
    assert_eq!(
        suggestions.duplicates[0].key,
        format!("duplicate:11:{bank}")
    );
    assert_eq!(
        suggestions.transfers[0].key,
        format!("transfer:{out}:{back}")
    );
}
