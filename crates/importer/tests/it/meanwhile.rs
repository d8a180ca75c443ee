//! Other changes are saved while an import is worked out.

use std::cell::Cell;

use crate::support::*;

fn expense(date: &str, amount: &str) -> NewTransaction {
    NewTransaction {
        date: Some(day(date)),
        ..NewTransaction::new(dollars(amount), TransactionType::Expense)
    }
}

#[tokio::test]
async fn a_preview_outlives_other_edits_but_not_one_that_adds_its_row() {
    let books = Books::new().await;
    books.log(expense("2025-01-01", "1")).await;
    let january = csv(&["2026-01-09,Northgate Kiosk,-12.00"]);
    let preview = books.preview(&january, &into("Main")).await;
    books.log(expense("2026-01-09", "3")).await;
    books.log(expense("2026-03-09", "12")).await;
    books.apply_preview(&preview).await.unwrap();
    assert_eq!(books.totals().await, json!([28.0, 0.0]));

    let february = csv(&["2026-02-09,Corner Bakery,-7.00"]);
    let preview = books.preview(&february, &into("Main")).await;
    books.log(expense("2026-02-08", "7")).await;
    assert!(books.apply_preview(&preview).await.unwrap_err().is_stale());
    assert_eq!(books.totals().await, json!([35.0, 0.0]));
}

#[tokio::test]
async fn a_large_import_lands_once_while_its_user_keeps_saving_edits() {
    let lines: Vec<String> = (0..2000)
        .map(|row| format!("2026-01-{:02},Shop,-{}.50", row % 28 + 1, row + 1))
        .collect();
    let file = csv(&lines.iter().map(String::as_str).collect::<Vec<_>>());
    let upload = Upload::new("statement.csv", file.clone().into());
    let options = into("Main");
    for is_shown_first in [false, true] {
        let books = Books::new().await;
        let shown = books.preview(&file, &options).await.fingerprint();
        let is_done = Cell::new(false);
        let importing = async {
            let outcome = if is_shown_first {
                import_as_shown(&books.ledger, &books.user, &upload, &options, &shown).await
            } else {
                import(&books.ledger, &books.user, &upload, &options, Origin::Cli).await
            };
            is_done.set(true);
            ready(outcome).report
        };
        let editing = async {
            while !is_done.get() {
                books.log(expense("2026-01-15", "0.01")).await;
            }
        };
        let (report, ()) = tokio::join!(importing, editing);
        assert!(report.change.is_some());
        let sql = "SELECT COUNT(*) FROM transactions WHERE account = 'Main'";
        assert_eq!(books.rows(sql).await, json!([[2000]]));
    }
}
