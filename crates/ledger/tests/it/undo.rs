//! Undo and redo.

use ledger::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn undo_goes_further_back_each_time_and_never_redoes() {
    let books = Books::new().await;
    let empty = books.state().await;
    books.log(spent_in("EUR", "1", "A")).await;
    books.log(spent_in("EUR", "2", "B")).await;
    let undo = async || books.undo_latest().await.map(|applied| applied.summary);
    assert_eq!(undo().await.unwrap(), "Undid: Log €2.00 under B");
    assert_eq!(undo().await.unwrap(), "Undid: Log €1.00 under A");
    assert!(matches!(undo().await, Err(Error::NothingToUndo)));
    assert_eq!(books.state().await, empty);

    let mut log = books.read().await;
    let newest = log.activity(None, 2).await.unwrap();
    let older = log.activity(Some(newest[1].revision), 9).await.unwrap();
    let flags = |lines: &[Activity]| -> Vec<_> {
        lines
            .iter()
            .map(|line| (line.origin, line.is_undo, line.is_undone))
            .collect()
    };
    assert_eq!(flags(&newest), [(Origin::Cli, true, false); 2]);
    assert_eq!(flags(&older), [(Origin::Page, false, true); 2]);
    let standing = log.in_effect(&[newest[0].id, older[0].id]).await.unwrap();
    assert_eq!(standing, [(newest[0].id, newest[0].id)].into());
    drop(log);
    assert!(matches!(
        books.undo(older[0].id).await,
        Err(Error::AlreadyUndone)
    ));

    let redone = books.undo(newest[0].id).await.unwrap();
    assert_eq!(redone.summary, "Log €1.00 under A");
    assert_eq!(books.rows(TOTAL).await, json!([[1, 1]]));
}

#[tokio::test]
async fn undo_keeps_the_account_category_and_home_currency_that_later_changes_use() {
    let books = Books::new().await;
    let first = books
        .change(async |d| d.log(&spent_in("EUR", "1", "Dining")))
        .await;
    books.log(spent_in("EUR", "2", "dining")).await;
    books.undo(first).await.unwrap();
    let query = "SELECT account, category, amount, original_currency FROM transactions";
    assert_eq!(
        books.rows(query).await,
        json!([["Cash", "Dining", 2, "EUR"]])
    );
}

#[tokio::test]
async fn a_blocked_undo_names_the_later_change() {
    let books = Books::new().await;
    let id = books.log(spent("1", "Dining")).await;
    let logged = books.read().await.activity(None, 1).await.unwrap()[0].id;
    let mut draft = books.draft().await;
    draft.recategorize(&[id], "Travel").await.unwrap();
    books
        .apply(&draft.finish_as("Move lunch to Travel"))
        .await
        .unwrap();
    books.log(spent("2", "Dining")).await;
    let error = books.undo(logged).await.unwrap_err().to_string();
    assert!(error.contains("“Move lunch to Travel”"), "{error}");
}

#[tokio::test]
async fn adding_an_account_or_a_category_cannot_be_undone_while_a_later_row_uses_it() {
    let books = Books::new().await;
    let opening = money("50", "USD");
    let account = books
        .change(async |d| d.create_account("Bank", AccountKind::Checking, opening))
        .await;
    let category = books.change(async |d| d.category("Dining")).await;
    books
        .log(NewTransaction {
            account: "Bank".into(),
            ..spent("12", "Dining")
        })
        .await;
    books
        .change(async |d| d.remember("Rent is due on the 1st"))
        .await;

    let state = books.state().await;
    for change in [account, category] {
        let error = books.undo(change).await.unwrap_err().to_string();
        assert!(error.contains("“Log $12.00 under Dining”"), "{error}");
    }
    assert_eq!(books.state().await, state);
}

#[tokio::test]
async fn undo_gives_a_name_back_from_the_row_that_took_it() {
    let books = Books::new().await;
    books.log(spent("1", "Food")).await;
    let before = books.state().await;
    books
        .change(async |d| {
            d.rename_category(d.existing_category("Food")?, "Dining")?;
            d.category("Food")
        })
        .await;
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn redo_does_not_log_a_receipt_that_has_been_logged_again_since() {
    let books = Books::new().await;
    let receipt = NewTransaction {
        file_id: Some("receipt".into()),
        ..spent("12", "Dining")
    };
    books.log(receipt.clone()).await;
    let undo = books.undo_latest().await.unwrap();
    books.log(receipt).await;

    let error = books.undo(undo.id).await.unwrap_err();
    assert!(matches!(error, Error::Conflict(_)), "{error}");
    assert_eq!(books.rows(TOTAL).await, json!([[1, 12]]));
}

#[tokio::test]
async fn undo_does_not_bring_back_a_receipt_that_an_older_row_has_taken_since() {
    let books = Books::new().await;
    let older = books.log(spent("12", "Dining")).await;
    let file_id = Some("receipt".to_owned());
    let logged = books
        .log(NewTransaction {
            file_id: file_id.clone(),
            ..spent("12", "Dining")
        })
        .await;
    let deletion = books.change(async |d| d.delete(&[logged]).await).await;
    books
        .change(async |d| {
            let row = d.transaction(older).await?;
            d.replace(row.clone(), Transaction { file_id, ..row })
        })
        .await;

    assert!(matches!(
        books.undo(deletion).await,
        Err(Error::Conflict(_))
    ));
    assert_eq!(books.rows(TOTAL).await, json!([[1, 12]]));
}

#[tokio::test]
async fn one_of_two_receipts_on_a_photo_can_be_deleted_and_brought_back() {
    let books = Books::new().await;
    let receipt = NewTransaction {
        file_id: Some("photo".into()),
        ..spent("12", "Dining")
    };
    books
        .change(async |d| d.log(&receipt).and(d.log(&receipt)))
        .await;
    let first = books.state().await.transactions[0].id();
    books.change(async |d| d.delete(&[first]).await).await;

    books.undo_latest().await.unwrap();
    assert_eq!(books.rows(TOTAL).await, json!([[2, 24]]));
}
