//! Logging, splitting and describing.

use ledger::*;
use serde_json::json;

use crate::support::*;

fn texts(row: &[Cell]) -> Vec<String> {
    row.iter().map(Cell::to_string).collect()
}

#[tokio::test]
async fn the_card_shows_the_rows_and_what_is_created_for_them() {
    let books = Books::new().await;
    let mut draft = books.draft().await;
    let lunch = NewTransaction {
        payee: " Noodle\0 Bar ".into(),
        ..spent("12", "Dining")
    };
    draft.log(&lunch).unwrap();
    let id = draft.log(&spent("-2", "dining")).unwrap();
    let changes = draft.finish();
    let card = books.ledger.describe(&books.user, &changes).await.unwrap();
    let titles: Vec<_> = card.tables.iter().map(|table| &table.title).collect();
    assert_eq!(
        titles,
        [
            "Add 2 transactions",
            "Add 1 account",
            "Add 1 category",
            "Set the home currency"
        ]
    );
    let rows = &card.tables[0].rows;
    assert_eq!(
        texts(&rows[0]),
        [
            "2026-03-10",
            "Noodle Bar",
            "Dining",
            "Cash",
            "expense",
            "$12.00"
        ]
    );
    assert_eq!(texts(&rows[1])[4..], ["refund", "-$2.00"]);
    assert_eq!(card.totals[0].label, "Spending");
    assert_eq!(card.totals[0].text, "$10.00");

    books.apply(&changes).await.unwrap();
    let changes = books
        .preview(async |d| d.recategorize(&[id], "Travel").await)
        .await;
    let card = books.ledger.describe(&books.user, &changes).await.unwrap();
    assert_eq!(texts(&card.tables[0].rows[0])[1], "Dining → Travel");
}

#[tokio::test]
async fn a_split_must_sum_and_its_parts_are_edited_by_their_own_ids() {
    let books = Books::new().await;
    let id = books.log(spent("10", "Shopping")).await;
    let short = [part("4", "A"), part("5", "B")];
    let error = books.draft().await.split(id, &short).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "The parts add up to $9.00, which is $1.00 less than the transaction. Correct an amount."
    );

    books
        .change(async |d| d.split(id, &[part("4", "A"), part("6", "B")]).await)
        .await;
    let found = books
        .rows("SELECT id FROM transactions WHERE category = 'B'")
        .await;
    let second = TransactionId(found[0][0].as_i64().unwrap());
    books
        .change(async |d| d.recategorize(&[second], "C").await)
        .await;
    let rows = books
        .rows("SELECT transaction_id, category, amount FROM transactions ORDER BY 3")
        .await;
    assert_eq!(rows, json!([[id, "A", 4], [id, "C", 6]]));
    assert!(books.draft().await.delete(&[second]).await.is_err());
}

#[tokio::test]
async fn input_past_a_bound_is_refused() {
    let books = Books::new().await;
    let mut draft = books.draft().await;
    for n in 0..MAX_MEMORIES {
        draft.remember(&format!("Fact {n}")).unwrap();
    }
    let error = draft.remember("One more").unwrap_err();
    assert!(error.to_string().contains("at most 30"));
    assert!(books.draft().await.remember(&"é".repeat(201)).is_err());

    let too_early = NewTransaction {
        date: Some(day("0026-03-10")),
        ..spent("1", "")
    };
    assert!(draft.log(&too_early).is_err());
    let too_long = NewTransaction {
        note: "x".repeat(2001),
        ..spent("1", "")
    };
    assert!(draft.log(&too_long).is_err());
}

#[tokio::test]
async fn a_transfer_takes_no_category() {
    let books = Books::new().await;
    let moved = NewTransaction {
        kind: TransactionType::Transfer,
        ..spent("10", "Savings")
    };
    let id = books.log(moved).await;
    let refusal = books
        .draft()
        .await
        .recategorize(&[id], "Dining")
        .await
        .unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("A transfer has no category.")
    );
    assert_eq!(books.state().await.categories, []);
}

#[tokio::test]
async fn one_category_for_many_rows_keeps_what_a_split_divides() {
    let books = Books::new().await;
    books.log(spent("1", "Old")).await;
    for parts in [
        [part("2", "A"), part("8", "B")],
        [part("3", "A"), part("7", "")],
        [part("4", "A"), part("6", "A")],
    ] {
        let id = books.log(spent("10", "")).await;
        books.change(async |d| d.split(id, &parts).await).await;
    }
    let ids_where = async |condition: &str| -> Vec<TransactionId> {
        let query = format!("SELECT id FROM transactions WHERE {condition}");
        let rows: Vec<[TransactionId; 1]> =
            serde_json::from_value(books.rows(&query).await).unwrap();
        rows.concat()
    };

    let mut draft = books.draft().await;
    let splits_left = draft.recategorize(&ids_where("TRUE").await, "New").await;
    assert_eq!(splits_left.unwrap(), 1);
    books.apply(&draft.finish()).await.unwrap();
    let filed = "SELECT group_concat(category, ' ' ORDER BY amount) FROM transactions";
    assert_eq!(books.rows(filed).await, json!([["New A A New New New B"]]));

    let one_split = ids_where("amount IN (2, 8)").await;
    let refused = books.draft().await.recategorize(&one_split, "New").await;
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .starts_with("A split keeps")
    );
}
