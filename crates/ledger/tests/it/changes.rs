//! Applying and storing change sets.

use ledger::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_change_set_applies_once_and_leaves_the_callers_transaction_usable() {
    let books = Books::new().await;
    let changes = books.preview(async |d| d.log(&spent("12", "Dining"))).await;
    let changes = ChangeSet::from_bytes(&changes.to_bytes()).unwrap();

    let Books { ledger, user, .. } = &books;
    let mut tx = ledger.store().begin().await.unwrap();
    let applied = ledger
        .apply_in(&mut tx, user.id, &changes, Origin::Chat)
        .await;
    let again = ledger
        .apply_in(&mut tx, user.id, &changes, Origin::Chat)
        .await;
    tx.commit().await.unwrap();

    assert_eq!(applied.unwrap().summary, "Log $12.00 under Dining");
    assert!(matches!(again, Err(Error::Stale { .. })));
    assert_eq!(books.rows(TOTAL).await, json!([[1, 12]]));
    assert_eq!(ledger.revision(user.id).await.unwrap().number, 1);
}

#[tokio::test]
async fn each_change_has_its_author() {
    let books = Books::new().await;
    books.log(spent("12", "Dining")).await;
    let lines = books.read().await.activity(None, 1).await.unwrap();
    assert_eq!(lines[0].author, Some(books.user.id));
}

#[test]
fn a_change_set_of_an_unknown_format_is_refused() {
    assert!(matches!(
        ChangeSet::from_bytes(b"\x63"),
        Err(Error::Unreadable(_))
    ));
}

#[tokio::test]
async fn a_preview_goes_stale_when_what_it_assumed_changes() {
    let books = Books::new().await;
    let id = books.log(spent("1", "Dining")).await;
    books
        .change(async |d| d.category("Spare").and(d.category("Empty")))
        .await;
    let same_name = books.preview(async |d| d.category("CAFÉ")).await;
    let uses_deleted = books.preview(async |d| d.log(&spent("2", "Spare"))).await;
    let edits_changed = books
        .preview(async |d| d.recategorize(&[id], "").await)
        .await;
    let deletes_used = books
        .preview(async |d| d.delete_category(d.existing_category("Empty")?).await)
        .await;

    books
        .change(async |d| {
            d.split(id, &[part("0.40", "café"), part("0.60", "Empty")])
                .await?;
            d.delete_category(d.existing_category("Spare")?).await
        })
        .await;

    let state = books.state().await;
    for changes in [same_name, uses_deleted, edits_changed, deletes_used] {
        let outcome = books.apply(&changes).await;
        assert!(matches!(outcome, Err(Error::Stale { .. })), "{changes:?}");
    }
    assert_eq!(books.state().await, state);
}

#[tokio::test]
async fn a_split_that_does_not_add_up_is_not_stored_however_it_was_made() {
    let books = Books::new().await;
    let id = books.log(spent("10", "Shopping")).await;
    let parts = [part("4", "A"), part("6", "B")];
    let mut changes = books.preview(async |d| d.split(id, &parts).await).await;
    changes.transactions[0].after.as_mut().unwrap().parts[1].flow = -500;

    assert_eq!(
        books.apply(&changes).await.unwrap_err().to_string(),
        "The parts add up to 9.00 USD, but the transaction is 10.00 USD. Make them equal."
    );
    assert_eq!(books.rows(TOTAL).await, json!([[1, 10]]));
}

#[tokio::test]
async fn another_user_can_neither_see_nor_change_a_ledger() {
    let books = Books::new().await;
    let id = books.log(spent("1", "Dining")).await;
    let change = books.read().await.activity(None, 1).await.unwrap()[0].id;
    let other = Books {
        user: books.ledger.store().add_user("guest").await.unwrap(),
        ..books
    };
    assert_eq!(other.rows(TOTAL).await, json!([[0, null]]));
    assert!(matches!(other.undo(change).await, Err(Error::NoSuchChange)));
    assert!(other.draft().await.delete(&[id]).await.is_err());
}
