//! Tags and groups from apps' exports, and tags from rules.

use reports::Reports;
use reports::export::Format;

use crate::support::*;

const TAGS: &str = "SELECT tags FROM transactions ORDER BY date, amount";
const FILED: &str = "SELECT category, group_name, tags FROM transactions t \
    JOIN categories c ON c.id = t.category_id ORDER BY date, amount";
const YNAB: &str = "Account,Flag,Date,Payee,Category Group/Category,Category Group,Category,Memo,Outflow,Inflow,Cleared
Everyday,Red,2026-03-21,Copper Pot,Fun money: Dining,Fun money,Dining,,12.00,0.00,Cleared
Everyday,,2026-03-22,Tarn Mutual,Boat: Insurance,Boat,Insurance,,40.00,0.00,Cleared
Everyday,,2026-03-23,Firth Mutual,Flat: Insurance,Flat,Insurance,,30.00,0.00,Cleared
";

async fn import_export(books: &Books, text: &str) {
    let options = Options {
        currency: Some(Currency::USD),
        ..Options::default()
    };
    books.import_with(text, &options).await;
}

#[tokio::test]
async fn each_apps_way_of_writing_tags_is_read() {
    for (text, expected) in [
        (
            "Date,Merchant,Category,Account,Original Statement,Notes,Amount,Tags
2026-03-21,Copper Pot,Dining,Everyday,COPPER POT 12,,-12.00,\"Tax,Lisbon trip\"
2026-03-22,Quayside,Groceries,Everyday,QUAYSIDE,,-40.00,",
            ["Lisbon trip, Tax", ""],
        ),
        (
            "Date,Description,Original Description,Amount,Transaction Type,Category,Account Name,Labels,Notes
3/21/2026,Copper Pot,COPPER POT 12,12.00,debit,Dining,Everyday,Tax Related Boat fund,
3/22/2026,Quayside,QUAYSIDE,40.00,debit,Groceries,Everyday,Boat fund,",
            ["Boat fund, Tax Related", "Boat fund"],
        ),
        (
            "Account,Date,Payee,Notes,Category,Amount,Split_Amount,Cleared
Everyday,2026-03-21,Copper Pot,lunch #work #trip-2026 at table #12,Dining,-12,0,Cleared
Everyday,2026-03-22,Quayside,,Groceries,-40,0,Cleared",
            ["trip-2026, work", ""],
        ),
        (
            "Date,Account,Payee,Category,Amount,Labels
2026-03-21,Everyday,Copper Pot,Dining,-12.00,work|Tax
2026-03-22,Everyday,Quayside,Groceries,-40.00,-",
            ["Tax, work", ""],
        ),
        (
            "!Type:Bank\nD3/21/2026\nT-52.00\nPQuayside\nLFood/Trip\nSFood/Trip\n$-12.00\nSHome/Tax:Boat\n$-40.00\n^\n",
            ["Trip", "Boat, Tax"],
        ),
    ] {
        let books = Books::new().await;
        import_export(&books, text).await;
        assert_eq!(books.rows(TAGS).await, json!(expected.map(|tags| [tags])), "{text}");
    }
}

#[tokio::test]
async fn a_column_of_groups_groups_new_categories_and_keeps_namesakes_apart() {
    let books = Books::new().await;
    import_export(&books, YNAB).await;
    let expected = json!([
        ["Dining", "Fun money", "Red"],
        ["Boat: Insurance", "Boat", ""],
        ["Flat: Insurance", "Flat", ""]
    ]);
    assert_eq!(books.rows(FILED).await, expected);
}

#[tokio::test]
async fn a_category_that_the_ledger_has_keeps_its_name_and_its_group() {
    for (name, group) in [("Dining", "Food"), ("Fun money: Dining", "Fun money")] {
        let books = Books::new().await;
        books.change(async |d| d.category(name).map(drop)).await;
        import_export(&books, YNAB).await;
        assert_eq!(books.rows(FILED).await[0], json!([name, group, "Red"]));
    }
}

#[tokio::test]
async fn our_own_export_brings_back_its_tags_and_groups() {
    let first = Books::new().await;
    import_export(&first, YNAB).await;
    let id = first.id_of("Tarn Mutual").await;
    let edit = TransactionEdit::tagging(Tags::parse("=a;b"));
    first.change(async |d| d.edit(&[id], &edit).await).await;
    let reports = Reports::new(first.ledger.clone());
    let export = reports.export(&first.user, Format::Csv).await.unwrap();

    let second = Books::new().await;
    import_export(&second, &String::from_utf8(export).unwrap()).await;
    assert_eq!(second.rows(FILED).await, first.rows(FILED).await);
}

#[tokio::test]
async fn every_rule_that_matches_adds_its_tags_also_after_a_rename() {
    let books = Books::new().await;
    for (pattern, matching, tag) in [
        ("copper", Matching::Words, "Work"),
        ("Copper Pot", Matching::Payee, "Tax"),
    ] {
        let rule = NewRule {
            pattern: pattern.into(),
            matching: Some(matching),
            tags: Tags::parse(tag),
            ..NewRule::default()
        };
        books.change(async |d| d.save_rule(&rule).map(drop)).await;
    }
    let march = csv(&["2026-03-21,COPPER POT,-12", "2026-03-22,QUAYSIDE,-4"]);
    books.import("Main", &march).await;
    let rename = [PayeeEdit {
        payees: vec!["Copper Pot".into()],
        name: "The Pot".into(),
        ..PayeeEdit::default()
    }];
    books
        .change(async |d| d.edit_payees(&rename).await.map(drop))
        .await;
    let april = csv(&["2026-04-21,COPPER POT,-9", "2026-04-22,THE POT,-7"]);
    books.import("Main", &april).await;
    let expected = json!([["Tax, Work"], [""], ["Tax, Work"], ["Tax"]]);
    assert_eq!(books.rows(TAGS).await, expected);
}

#[tokio::test]
async fn a_payback_outlasts_later_imports_and_teaches_them_nothing() {
    let books = Books::new().await;
    let march = ["2026-03-21,COPPER POT,-90", "2026-03-22,ROBIN ASHDOWN,30"];
    books.import("Main", &csv(&march)).await;
    let dinner = books.id_of("Copper Pot").await;
    let payment = books.id_of("Robin Ashdown").await;
    books
        .change(async |d| {
            d.recategorize(&[dinner], "Feasts").await?;
            d.pay_back(payment, dinner).await
        })
        .await;

    let later = [march[0], march[1], "2026-04-20,ROBIN ASHDOWN,-500"];
    books.import("Main", &csv(&later)).await;
    let totals = "SELECT category, SUM(amount) FROM transactions GROUP BY 1";
    let expected = json!([["Feasts", 60], ["Uncategorized", 500]]);
    assert_eq!(books.rows(totals).await, expected);
}
