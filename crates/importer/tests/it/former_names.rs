//! What the user did to a category holds for later imports.

use crate::support::*;

/// A starter category by the merchant, a bank's label, and a label of the user's own.
async fn import_month(books: &Books, month: u8) -> Value {
    let file = format!(
        "Date,Description,Amount,Category\n\
         2026-0{month}-01,STARBUCKS STORE 123,-4.00,\n\
         2026-0{month}-02,Zorvex {month},-30.00,Merchandise\n\
         2026-0{month}-03,Quillon {month},-12.00,Boat\n"
    );
    books.import("Main", &file).await;
    let sql =
        format!("SELECT category FROM transactions WHERE month = '2026-0{month}' ORDER BY date");
    let rows = books.rows(&sql).await;
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[0].clone()).collect()
}

async fn rename(books: &Books, from: &str, to: &str) {
    books
        .change(async |d| d.rename_category(d.existing_category(from)?, to))
        .await;
}

async fn merge(books: &Books, from: &str, into: &str) {
    books
        .change(async |d| {
            d.merge_categories(d.existing_category(from)?, d.existing_category(into)?)
                .await
        })
        .await;
}

#[tokio::test]
async fn renames_and_merges_hold_through_any_chain_until_they_are_undone() {
    let books = Books::new().await;
    let first = import_month(&books, 1).await;
    assert_eq!(first, json!(["Coffee", "Shopping", "Boat"]));

    rename(&books, "Coffee", "Treats").await;
    rename(&books, "Shopping", "Stuff").await;
    rename(&books, "Boat", "Sailing").await;
    let renamed = json!(["Treats", "Stuff", "Sailing"]);
    assert_eq!(import_month(&books, 2).await, renamed);

    merge(&books, "Treats", "Stuff").await;
    merge(&books, "Stuff", "Sailing").await;
    let merged = json!(["Sailing", "Sailing", "Sailing"]);
    assert_eq!(import_month(&books, 3).await, merged);

    for _the_import_and_both_merges in 0..3 {
        books.undo_latest().await.unwrap();
    }
    assert_eq!(import_month(&books, 4).await, renamed);
}

#[tokio::test]
async fn a_deleted_category_comes_back_only_when_the_user_adds_it() {
    let books = Books::new().await;
    import_month(&books, 1).await;
    rename(&books, "Coffee", "Treats").await;
    for name in ["Treats", "Shopping", "Boat"] {
        books
            .change(async |d| d.delete_category(d.existing_category(name)?).await)
            .await;
    }
    let unfiled = json!([UNCATEGORIZED, UNCATEGORIZED, UNCATEGORIZED]);
    assert_eq!(import_month(&books, 2).await, unfiled);

    books.change(async |d| d.category("coffee").map(drop)).await;
    assert_eq!(import_month(&books, 3).await[0], "coffee");
}

#[tokio::test]
async fn a_renamed_group_takes_its_starter_categories_that_come_later() {
    let books = Books::new().await;
    books.change(async |d| d.category("Dining").map(drop)).await;
    books
        .change(async |d| d.rename_group("food", "Eating").await.map(drop))
        .await;
    import_month(&books, 1).await;
    let groups = "SELECT DISTINCT group_name FROM categories WHERE name IN ('Coffee', 'Dining')";
    assert_eq!(books.rows(groups).await, json!([["Eating"]]));
}

#[tokio::test]
async fn pay_from_a_shop_is_no_refund_though_salary_has_another_name() {
    let books = Books::new().await;
    let january = [
        "2026-01-05,Dogear Books,90.00",
        "2026-01-20,Dogear Books,-95.00",
    ];
    books.import("Main", &csv(&january)).await;
    let pay = books.state().await.rows[0].id;
    books
        .change(async |draft| {
            draft.recategorize(&[pay], "Salary").await?;
            draft.rename_category(draft.existing_category("Salary")?, "Day job")
        })
        .await;
    let february = csv(&["2026-02-05,Dogear Books,90.00"]);
    assert_eq!(books.import("Main", &february).await.refunds, 0);
    assert_eq!(books.totals().await, json!([95.0, 180.0]));
}

#[tokio::test]
async fn a_former_name_that_is_typed_leads_on_until_it_is_added_again() {
    let books = Books::new().await;
    import_month(&books, 1).await;
    merge(&books, "Coffee", "Shopping").await;
    let id = books.id_of("Quillon 1").await;
    books
        .change(async |d| d.recategorize(&[id], " coffee").await.map(drop))
        .await;
    let filed = books.rows("SELECT DISTINCT category FROM transactions");
    assert_eq!(filed.await, json!([["Shopping"]]));
    assert_eq!(import_month(&books, 2).await[0], "Shopping");

    books
        .change(async |d| d.add_category("Coffee").map(drop))
        .await;
    assert_eq!(import_month(&books, 3).await[0], "Coffee");
}
