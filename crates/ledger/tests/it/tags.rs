//! Tags on rows and on the parts of splits.

use ledger::*;
use reports::export::Format;
use reports::listing::{Filter, Order};
use serde_json::json;

use crate::support::*;

const TAGGED: &str = "SELECT amount, tags FROM transactions ORDER BY amount";

pub fn tagged(amount: &str, category: &str, tags: &str) -> NewTransaction {
    NewTransaction {
        tags: Tags::parse(tags),
        ..spent(amount, category)
    }
}

pub fn tagged_part(amount: &str, category: &str, tags: &str) -> NewPart {
    NewPart {
        tags: Some(Tags::parse(tags)),
        ..part(amount, category)
    }
}

pub async fn retag(books: &Books, id: TransactionId, remove: &str, add: &str) -> ChangeId {
    let edit = TransactionEdit {
        remove_tags: Tags::parse(remove),
        add_tags: Tags::parse(add),
        ..TransactionEdit::default()
    };
    books.change(async |d| d.edit(&[id], &edit).await).await
}

/// $30 tagged Trip, of which $10 is also tagged Tax.
async fn split_purchase(books: &Books) -> Transaction {
    let id = books.log(tagged("30", "", "Trip")).await;
    let parts = [tagged_part("10", "Home", "Tax"), part("20", "Food")];
    books.change(async |d| d.split(id, &parts).await).await;
    books.draft().await.transaction(id).await.unwrap()
}

#[test]
fn a_list_is_tidied_sorted_and_has_each_tag_once() {
    let tags = Tags::parse(" #trip ,, Été  2026,TRIP, c# ,#");
    assert_eq!(tags.to_string(), "c#, trip, Été 2026");
    assert!(tags.contains("ÉTÉ 2026"));
}

#[tokio::test]
async fn too_many_tags_or_too_long_a_one_is_refused() {
    let books = Books::new().await;
    let many: Vec<String> = (0..=MAX_TAGS).map(|number| number.to_string()).collect();
    for (tags, problem) in [
        (many.join(","), "more than 20 tags"),
        ("x".repeat(MAX_TAG_CHARS + 1), "at most 60 characters"),
    ] {
        let error = books.draft().await.log(&tagged("1", "", &tags));
        assert!(error.unwrap_err().to_string().contains(problem));
    }
}

#[tokio::test]
async fn a_part_has_its_own_tags_and_those_of_the_whole() {
    let books = Books::new().await;
    let row = split_purchase(&books).await;
    books.log(tagged("5", "Food", "trip")).await;
    let by_tag =
        "SELECT lower(tag), SUM(amount) FROM transactions JOIN tags USING (id) GROUP BY tag";
    assert_eq!(books.rows(by_tag).await, json!([["tax", 10], ["trip", 35]]));

    let change = retag(&books, row.parts[1].id, "Trip", "Gift").await;
    let expected = json!([[5, "trip"], [10, "Tax, Trip"], [20, "Gift"]]);
    assert_eq!(books.rows(TAGGED).await, expected);
    books.undo(change).await.unwrap();
    assert_eq!(books.rows(by_tag).await, json!([["tax", 10], ["trip", 35]]));
}

#[tokio::test]
async fn tags_outlast_a_new_split_its_end_and_a_merge() {
    let books = Books::new().await;
    let id = split_purchase(&books).await.id;
    let parts = [part("18", "Food"), part("12", "Home")];
    books.change(async |d| d.split(id, &parts).await).await;
    let expected = json!([[12, "Tax, Trip"], [18, "Trip"]]);
    assert_eq!(books.rows(TAGGED).await, expected);

    books.change(async |d| d.end_split(id).await).await;
    let twin = books.log(tagged("30", "", "Gift")).await;
    books.change(async |d| d.merge(id, twin).await).await;
    assert_eq!(books.rows(TAGGED).await, json!([[30, "Gift, Tax, Trip"]]));
}

#[tokio::test]
async fn the_filter_takes_a_whole_tag_and_the_search_any_of_it() {
    let books = Books::new().await;
    books.log(tagged("1", "", "Été, Tax")).await;
    books.log(tagged("2", "", "Taxi")).await;
    books.log(spent("4", "")).await;
    for (tag, text, expected) in [
        (Some("tax"), "", vec![-100]),
        (Some("ÉTÉ"), "", vec![-100]),
        (Some("Untagged"), "", vec![-400]),
        (None, "#tax", vec![-200, -100]),
        (None, "ete", vec![-100]),
    ] {
        let filter = Filter {
            tag: tag.map(str::to_owned),
            text: text.into(),
            ..Filter::default()
        };
        let listing = books.reports.list(&books.user, &filter, Order::Largest, 0);
        let lines = listing.await.unwrap().lines;
        let flows: Vec<i64> = lines.iter().map(|line| line.transaction.flow).collect();
        assert_eq!(flows, expected, "{tag:?} {text}");
    }
}

#[tokio::test]
async fn every_export_holds_the_tags() {
    let books = Books::new().await;
    split_purchase(&books).await;
    for (format, expected) in [
        (Format::Csv, "\"Tax, Trip\""),
        (Format::Json, "\"Tax\""),
        (Format::Journal, "10.00 USD  ; tag: Tax, tag: Trip\n"),
    ] {
        let export = books.reports.export(&books.user, format).await.unwrap();
        let text = String::from_utf8(export).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}
