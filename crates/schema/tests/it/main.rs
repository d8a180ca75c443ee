//! Each rewrite, on values written out byte by byte. `bursar`'s tests upgrade whole databases.

use ledger::{AccountKind, BudgetEdit, ChangeId, Currency, Error, Ledger, Money, TransactionType};
use serde_json::{Value, json};
use store::{Store, UserId};
use testkit::TestDatabase;

/// A format 4 change set with one edit in each table.
const POSITIONAL: &[u8] = b"\x01\x02Hi\x01\x00\x01\x00\x03EUR\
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

/// With every table, but none of the rewrites.
async fn before_rewrites(database: &TestDatabase) -> (Store, UserId) {
    let store = database
        .open(&[agent::MIGRATIONS, ledger::MIGRATIONS])
        .await;
    let user = store.owner().await.unwrap();
    let ledger = Ledger::new(store.clone());
    let mut draft = ledger.draft(&user).await.unwrap();
    draft
        .remember("A ledger is made by its first change")
        .unwrap();
    ledger
        .apply(user.id, &draft.finish(), ledger::Origin::Page)
        .await
        .unwrap();
    (store, user.id)
}

/// Stores `body` as a change, migrates, and reads it.
async fn migrated_change(body: &[u8]) -> ledger::Result<ledger::ChangeSet> {
    let database = TestDatabase::new().await;
    let (old, user) = before_rewrites(&database).await;
    let replace = sqlx::query("UPDATE changes SET id = 1, body = $1").bind(body);
    replace.execute(old.writer()).await.unwrap();

    let ledger = Ledger::new(database.open(schema::MIGRATIONS).await);
    ledger.read(user).await?.change(ChangeId(1)).await
}

#[tokio::test]
async fn a_positional_change_set_keeps_every_row() {
    let changes = migrated_change(POSITIONAL).await.unwrap();
    assert_eq!(changes.len(), 10);
    assert_eq!(
        changes.transactions[0].row().money(),
        Money::new(-10, Currency::EUR)
    );
    assert_eq!(changes.accounts[0].row().kind, AccountKind::Card);
    assert_eq!(changes.rates[0].row().value.to_string(), "1.1");
    let import = changes.imports[0].row();
    assert_eq!(import.lines().next().unwrap().kind, TransactionType::Income);
    let answers = json!({ "date_order": "mdy", "positive_is": "spending", "overrules_sign": false, "columns": ["amount"] });
    assert_eq!(json!(import.contents.answers), answers);
}

#[tokio::test]
async fn a_damaged_change_does_not_stop_the_upgrade() {
    let outcome = migrated_change(&POSITIONAL[..40]).await;
    assert!(matches!(outcome, Err(Error::Unreadable(_))));
}

#[tokio::test]
async fn the_dates_and_amounts_of_an_old_card_get_their_types() {
    let database = TestDatabase::new().await;
    let (old, user) = before_rewrites(&database).await;
    let card = |rows: Value| {
        let table =
            json!({ "title": "", "columns": ["Date", "Payee", "With", "Amount"], "rows": rows });
        json!({ "summary": "Merge", "sections": [{ "note": "2026-03-01" }, { "table": table }] })
    };
    let untyped = card(json!([[
        "2026-03-01 → 2026-03-02",
        "2026-01-01",
        "2026-03-03 Bakery",
        "$4.20"
    ]]));
    sqlx::query(
        "INSERT INTO approvals (id, user_id, call, card, payload, status, created_at) \
         VALUES ('a', $1, '{}', $2, $3, 'approved', 0)",
    )
    .bind(user.0)
    .bind(untyped.to_string())
    .bind(b"{}".as_slice())
    .execute(old.writer())
    .await
    .unwrap();

    let store = database.open(schema::MIGRATIONS).await;
    let select = sqlx::query_scalar("SELECT card FROM approvals");
    let stored: String = select.fetch_one(store.reader()).await.unwrap();
    let typed = card(json!([[
        { "change": { "before": { "date": "2026-03-01" }, "after": { "date": "2026-03-02" } } },
        "2026-01-01",
        { "dated": { "date": "2026-03-03", "text": "Bakery" } },
        { "number": "$4.20" },
    ]]));
    assert_eq!(
        json!(serde_json::from_str::<agent::Card>(&stored).unwrap()),
        typed
    );
}

/// Stores `payload` on a waiting card, migrates, and reads it.
async fn migrated_payload(payload: &[u8]) -> Vec<u8> {
    let database = TestDatabase::new().await;
    let (old, user) = before_rewrites(&database).await;
    sqlx::query(
        "INSERT INTO approvals (id, user_id, call, card, payload, status, created_at) \
         VALUES ('a', $1, '{}', '{}', $2, 'pending', 0)",
    )
    .bind(user.0)
    .bind(payload)
    .execute(old.writer())
    .await
    .unwrap();

    let store = database.open(schema::MIGRATIONS).await;
    let select = sqlx::query_scalar("SELECT payload FROM approvals");
    select.fetch_one(store.reader()).await.unwrap()
}

#[tokio::test]
async fn a_documents_payload_gets_its_names() {
    let stored = migrated_payload(br#"[{"file":"f"},{"summary":"Log"}]"#).await;
    assert_eq!(
        serde_json::from_slice::<Value>(&stored).unwrap(),
        json!({ "call": { "file": "f" }, "shown": { "summary": "Log" } })
    );
}

/// The format 4 change set that added the last two budgets of [`BUDGETS`].
const ONLY_IN_MAY: &[u8] = b"\x01\x02Hi\x00\x00\x00\x00\x00\x00\x02\
    \x00\x01\x04\x02\x0a2026-05-01\x1e\x03USD\x00\
    \x00\x01\x06\x02\x0a2026-06-01\x14\x03USD\x00\
    \x00\x00\x00";
/// Each one's id, first day and amount.
const BUDGETS: [(i64, &str, i64); 3] = [
    (1, "2026-01-01", 10),
    (2, "2026-05-01", 15),
    (3, "2026-06-01", 10),
];

#[tokio::test]
async fn a_month_between_equal_budgets_becomes_a_one_month_amount_that_can_be_undone() {
    let database = TestDatabase::new().await;
    let (old, user) = before_rewrites(&database).await;
    let category = sqlx::query("INSERT INTO categories SELECT id, 1, 'Food', NULL FROM ledgers");
    category.execute(old.writer()).await.unwrap();
    for (id, from_month, amount) in BUDGETS {
        sqlx::query(
            "INSERT INTO budgets SELECT id, $1, 1, $2, $3, 'USD', 0, 'lasting', NULL FROM ledgers",
        )
        .bind(id)
        .bind(from_month)
        .bind(amount)
        .execute(old.writer())
        .await
        .unwrap();
    }
    let replace = sqlx::query("UPDATE changes SET id = 1, body = $1").bind(ONLY_IN_MAY);
    replace.execute(old.writer()).await.unwrap();

    let store = database.open(schema::MIGRATIONS).await;
    let ledger = Ledger::new(store.clone());
    let amounts = async || -> Vec<i64> {
        let select = sqlx::query_scalar("SELECT amount FROM budgets ORDER BY from_month");
        select.fetch_all(store.reader()).await.unwrap()
    };
    assert_eq!(amounts().await, [10, 15, 10]);

    let mut draft = ledger.draft(&store.owner().await.unwrap()).await.unwrap();
    let raise = BudgetEdit {
        category: "Food",
        month: "2026-03".parse().unwrap(),
        amount: Money::new(20, Currency::USD),
        rollover: None,
        only_this_month: false,
    };
    draft.edit_budget(&raise).unwrap();
    let origin = ledger::Origin::Page;
    ledger.apply(user, &draft.finish(), origin).await.unwrap();
    assert_eq!(amounts().await, [10, 20, 15, 20]);

    ledger.undo_latest(user, origin).await.unwrap();
    ledger.undo(user, ChangeId(1), origin).await.unwrap();
    assert_eq!(amounts().await, [10]);
}

#[tokio::test]
async fn a_one_month_amount_on_a_waiting_card_is_still_one() {
    let payload = migrated_payload(ONLY_IN_MAY).await;
    let changes = ledger::ChangeSet::from_bytes(&payload).unwrap();
    let scopes: Vec<_> = ledger::afters(&changes.budgets)
        .map(|it| it.scope)
        .collect();
    assert_eq!(
        scopes,
        [ledger::BudgetScope::OneMonth, ledger::BudgetScope::Return]
    );
}

/// The format 4 change set that undid [`ONLY_IN_MAY`].
const NOT_IN_MAY: &[u8] = b"\x01\x02Hi\x00\x00\x00\x00\x00\x00\x02\
    \x01\x06\x02\x0a2026-06-01\x14\x03USD\x00\x00\
    \x01\x04\x02\x0a2026-05-01\x1e\x03USD\x00\x00\
    \x00\x00\x00";

#[tokio::test]
async fn a_one_month_amount_that_was_undone_is_still_one_when_it_is_redone() {
    let database = TestDatabase::new().await;
    let (old, user) = before_rewrites(&database).await;
    let ledger = Ledger::new(old.clone());
    let origin = ledger::Origin::Page;
    ledger.undo_latest(user, origin).await.unwrap();
    let category = sqlx::query("INSERT INTO categories SELECT id, 1, 'Food', NULL FROM ledgers");
    category.execute(old.writer()).await.unwrap();
    let select = sqlx::query_scalar("SELECT id FROM changes ORDER BY id");
    let ids: Vec<i64> = select.fetch_all(old.reader()).await.unwrap();
    for (id, body) in ids.iter().zip([ONLY_IN_MAY, NOT_IN_MAY]) {
        let replace = sqlx::query("UPDATE changes SET body = $2 WHERE id = $1");
        let replace = replace.bind(id).bind(body);
        replace.execute(old.writer()).await.unwrap();
    }

    let store = database.open(schema::MIGRATIONS).await;
    let ledger = Ledger::new(store.clone());
    ledger.undo(user, ChangeId(ids[1]), origin).await.unwrap();
    let select = sqlx::query_scalar("SELECT scope FROM budgets ORDER BY from_month");
    let scopes: Vec<String> = select.fetch_all(store.reader()).await.unwrap();
    assert_eq!(scopes, ["one_month", "return"]);
}

#[tokio::test]
async fn a_locale_typed_as_uk_becomes_british() {
    for (stored, migrated) in [("UK", "en-GB"), ("en-UK", "en-GB"), ("uk", "uk")] {
        let database = TestDatabase::new().await;
        let (old, user) = before_rewrites(&database).await;
        old.set_region(user, "UTC", stored).await.unwrap();
        let forget = sqlx::query("DELETE FROM migrations WHERE version = 12");
        forget.execute(old.writer()).await.unwrap();

        let store = database.open(schema::MIGRATIONS).await;
        assert_eq!(store.owner().await.unwrap().locale, migrated);
    }
}

#[tokio::test]
async fn earlier_changes_to_memory_become_private() {
    let database = TestDatabase::new().await;
    let (old, _) = before_rewrites(&database).await;
    let user = old.owner().await.unwrap();
    let ledger = Ledger::new(old.clone());
    let mut draft = ledger.draft(&user).await.unwrap();
    draft.set_home_currency(Currency::EUR).unwrap();
    let changes = draft.finish();
    ledger
        .apply(user.id, &changes, ledger::Origin::Page)
        .await
        .unwrap();
    // As they were just before this rewrite: in today's encoding, and with no mark.
    for statement in [
        "UPDATE changes SET private_to = NULL",
        "INSERT INTO migrations VALUES (8)",
    ] {
        sqlx::query(statement).execute(old.writer()).await.unwrap();
    }

    let store = database.open(schema::MIGRATIONS).await;
    let select = sqlx::query_scalar("SELECT private_to FROM changes ORDER BY revision");
    let marks: Vec<Option<i64>> = select.fetch_all(store.reader()).await.unwrap();
    assert_eq!(marks, [Some(user.id.0), None]);
}

#[tokio::test]
async fn the_upgrade_notes_how_an_import_left_its_rows() {
    let database = TestDatabase::new().await;
    let (old, _) = before_rewrites(&database).await;
    let replace = sqlx::query("UPDATE changes SET body = $1").bind(POSITIONAL);
    replace.execute(old.writer()).await.unwrap();

    let store = database.open(schema::MIGRATIONS).await;
    let select = sqlx::query_as("SELECT transaction_id, kind, category_id FROM imported_filings");
    let noted: Vec<(i64, String, i64)> = select.fetch_all(store.reader()).await.unwrap();
    assert_eq!(noted, [(3, "income".to_owned(), 2)]);
}
