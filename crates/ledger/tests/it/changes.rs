use super::*;

const TOTAL: &str = "SELECT COUNT(*), SUM(amount) FROM transactions";

#[tokio::test]
async fn a_change_set_applies_once_and_leaves_the_callers_transaction_usable() {
    let books = Books::new().await;
    let mut draft = books.draft().await;
    draft.log(&spent("12", "Dining")).unwrap();
    let changes = ChangeSet::from_bytes(&draft.finish().to_bytes()).unwrap();

    let mut tx = books.ledger.store().begin().await.unwrap();
    let applied = apply(&mut tx, books.user.id, &changes, Origin::Chat)
        .await
        .unwrap();
    let again = apply(&mut tx, books.user.id, &changes, Origin::Chat).await;
    tx.commit().await.unwrap();

    assert_eq!(applied.summary, "Log $12.00 under Dining");
    assert!(matches!(again, Err(Error::Stale { .. })));
    assert_eq!(books.rows(TOTAL).await, json!([[1, 12]]));
    assert_eq!(
        books.ledger.revision(books.user.id).await.unwrap().number,
        1
    );
}

#[test]
fn format_one_still_opens() {
    let bytes = b"\x01\x02Hi\x01\x00\x01\x00\x03EUR\
        \x01\x00\x01\x02\x01A\x02\x03EUR\x09\x01\x017\
        \x01\x01\x04\x01C\x00\
        \x01\x00\x01\x06\x02\x0a2026-03-10\x13\x03EUR\x01\x01p\x01b\x01n\x01\x04\x01\x08\x13\x00\x00\x00\x00\x00\x01\x0a\x00\
        \x01\x00\x01\x02\x01r\x01\x04\x00\
        \x01\x00\x01\x02\x0a2026-03-10\x03EUR\x03USD\x16\x01\x02\
        \x01\x00\x01\x02\x04\x0a2026-03-01\x0a\x03EUR\x01\
        \x01\x00\x01\x02\x01m\
        \x01\x00\x01\x02\x01f\x01h\x01l\x01\x01\x01\x00\x00\x01\x01\x02\
            \x01\x02\x00\x01\x04\x01\x06\x02\x13\x05\x00\x01\x00\x00\
        \x01\x00\x01\x02\x01s";
    let changes = ChangeSet::from_bytes(bytes).unwrap();
    assert_eq!(changes.len(), 10);
    assert_eq!(
        changes.transactions[0].row().money(),
        Money::new(-10, Currency::EUR)
    );
    assert_eq!(changes.accounts[0].row().kind, AccountKind::Card);
    assert_eq!(changes.rates[0].row().value.to_string(), "1.1");
    assert_eq!(changes.to_bytes(), bytes);
    assert!(ChangeSet::from_bytes(b"\x63").is_err());
}

#[tokio::test]
async fn a_preview_goes_stale_when_what_it_assumed_changes() {
    let books = Books::new().await;
    let id = books.log(spent("1", "Dining")).await;
    books
        .change(async |d| d.category("Spare").and(d.category("Empty")).map(drop))
        .await;
    let preview = async |build: &dyn Fn(&mut Draft)| {
        let mut draft = books.draft().await;
        build(&mut draft);
        draft.finish()
    };
    let same_name = preview(&|d| assert!(d.category("CAFÉ").is_ok())).await;
    let uses_deleted = preview(&|d| assert!(d.log(&spent("2", "Spare")).is_ok())).await;
    let mut edits_changed = books.draft().await;
    edits_changed.recategorize(&[id], "").await.unwrap();
    let mut deletes_used = books.draft().await;
    deletes_used
        .delete_category(deletes_used.existing_category("Empty").unwrap())
        .await
        .unwrap();

    books
        .change(async |d| {
            d.split(id, &[part("0.40", "café"), part("0.60", "Empty")])
                .await?;
            d.delete_category(d.existing_category("Spare")?).await
        })
        .await;

    let state = books.state().await;
    for changes in [
        same_name,
        uses_deleted,
        edits_changed.finish(),
        deletes_used.finish(),
    ] {
        assert!(
            matches!(books.apply(&changes).await, Err(Error::Stale { .. })),
            "{changes:?}"
        );
    }
    assert_eq!(books.state().await, state);
}

#[tokio::test]
async fn undo_goes_further_back_each_time_and_never_redoes() {
    let books = Books::new().await;
    let empty = books.state().await;
    books.log(spent_in("EUR", "1", "A")).await;
    books.log(spent("2", "B")).await;
    assert_eq!(
        books.undo_latest().await.unwrap().summary,
        "Undid: Log €2.00 under B"
    );
    assert_eq!(
        books.undo_latest().await.unwrap().summary,
        "Undid: Log €1.00 under A"
    );
    assert!(matches!(
        books.undo_latest().await,
        Err(Error::NothingToUndo)
    ));
    assert_eq!(books.state().await, empty);

    let newest = books.ledger.activity(books.user.id, None, 2).await.unwrap();
    let older = books
        .ledger
        .activity(books.user.id, Some(newest[1].revision), 9)
        .await
        .unwrap();
    let flags: Vec<_> = newest
        .iter()
        .chain(&older)
        .map(|line| (line.origin, line.is_undo, line.is_undone))
        .collect();
    assert_eq!(
        flags,
        [
            [(Origin::Cli, true, false); 2],
            [(Origin::Page, false, true); 2]
        ]
        .concat()
    );
    assert_eq!(
        books
            .ledger
            .undone(books.user.id, &[newest[0].id, older[0].id])
            .await
            .unwrap(),
        [older[0].id].into()
    );
    assert!(matches!(
        books.undo(older[0].id).await,
        Err(Error::AlreadyUndone)
    ));

    assert_eq!(
        books.undo(newest[0].id).await.unwrap().summary,
        "Log €1.00 under A"
    );
    assert_eq!(books.rows(TOTAL).await, json!([[1, 1]]));
}

#[tokio::test]
async fn undo_keeps_the_account_category_and_home_currency_that_later_changes_use() {
    let books = Books::new().await;
    let first = books
        .change(async |d| d.log(&spent_in("EUR", "1", "Dining")).map(drop))
        .await;
    books.log(spent("2", "dining")).await;
    books.undo(first).await.unwrap();
    let rows = books
        .rows("SELECT account, category, amount, original_currency FROM transactions")
        .await;
    assert_eq!(rows, json!([["Cash", "Dining", 2, "EUR"]]));
}

#[tokio::test]
async fn a_blocked_undo_names_the_later_change() {
    let books = Books::new().await;
    let id = books.log(spent("1", "Dining")).await;
    let logged = books.ledger.activity(books.user.id, None, 1).await.unwrap()[0].id;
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
async fn undo_gives_a_name_back_from_the_row_that_took_it() {
    let books = Books::new().await;
    books.log(spent("1", "Food")).await;
    let before = books.state().await;
    books
        .change(async |d| {
            d.rename_category(d.existing_category("Food")?, "Dining")
                .and(d.category("Food"))
                .map(drop)
        })
        .await;
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn another_user_can_neither_see_nor_change_a_ledger() {
    let books = Books::new().await;
    let mut id = 0;
    let change = books
        .change(async |d| d.log(&spent("1", "Dining")).map(|new| id = new))
        .await;
    let other = Books {
        user: books.ledger.store().add_user("guest").await.unwrap(),
        ..books
    };
    assert_eq!(other.rows(TOTAL).await, json!([[0, null]]));
    assert!(matches!(other.undo(change).await, Err(Error::NoSuchChange)));
    assert!(other.draft().await.delete(&[id]).await.is_err());
}
