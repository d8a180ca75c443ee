//! The days that statements cover, and the gaps that are worth a word.

use ledger::{
    Import, ImportContents, ImportedLine, ImportedPart, Month, Origin, TransactionType, add_days,
};
use reports::{Gap, Query, Reports};
use serde_json::json;

use crate::support::{Books, day, spent};

/// Records a file with a row every `step` days.
async fn import(books: &Books, account: &str, first: &str, last: &str, step: i64) {
    let mut draft = books.ledger().draft(&books.user).await.unwrap();
    let dates = std::iter::successors(Some(day(first)), |date| Some(add_days(*date, step)));
    let mut lines = Vec::new();
    for date in dates.take_while(|date| *date <= day(last)) {
        let mut row = spent("1", "Dining");
        row.account = account.into();
        row.date = Some(date);
        lines.push(ImportedLine {
            transaction_id: draft.log(&row).unwrap(),
            day: ImportedLine::day_of(date),
            flow: -100,
            text: 0,
            bank_id: None,
            kind: TransactionType::Expense,
        });
    }
    let part = ImportedPart {
        account_id: draft.catalog().account_named(account).unwrap().id,
        number: None,
        opening: None,
        lines,
        doubts: Vec::new(),
        overlap: Vec::new(),
        covers: ledger::Covers::DaysOfLines,
    };
    let record = Import {
        id: ledger::new_id(),
        file_name: "statement.csv".into(),
        sha256: format!("{account} {first}"),
        contents: ImportContents {
            parts: vec![part],
            ..ImportContents::default()
        },
        inherited: Vec::new(),
    };
    draft.record_import(record).unwrap();
    books.apply(&draft.finish()).await;
}

async fn gaps(books: &Books, today: &str, month: &str) -> Vec<String> {
    let month: Month = month.parse().unwrap();
    let gaps = books.on(today).await.gaps(month.days());
    gaps.iter().map(Gap::in_words).collect()
}

#[tokio::test]
async fn complete_through_follows_imports_and_their_undoing() {
    let mut books = Books::new().await;
    let sql = "SELECT complete_through FROM accounts ORDER BY name";
    books.log(spent("5", "Dining")).await;
    import(&books, "Amex", "2026-10-01", "2026-10-31", 1).await;
    assert_eq!(books.rows(sql).await, json!([["2026-10-31"], [null]]));
    import(&books, "Amex", "2026-11-01", "2026-11-28", 1).await;
    assert_eq!(books.rows(sql).await, json!([["2026-11-28"], [null]]));

    books.reports = Reports::new(books.ledger().clone());
    assert_eq!(books.rows(sql).await, json!([["2026-11-28"], [null]]));
    let undoing = books.ledger().undo_latest(books.user.id, Origin::Page);
    undoing.await.unwrap();
    assert_eq!(books.rows(sql).await, json!([["2026-10-31"], [null]]));
}

#[tokio::test]
async fn lateness_is_judged_by_how_often_the_account_has_rows() {
    let books = Books::new().await;
    import(&books, "Amex", "2026-09-01", "2026-11-28", 1).await;
    import(&books, "Savings", "2026-06-04", "2026-11-01", 30).await;
    let amex = "Amex has nothing after 28 November 2026";
    let savings = "Savings has nothing after 1 November 2026";
    assert!(gaps(&books, "2026-12-03", "2026-12").await.is_empty());
    assert_eq!(gaps(&books, "2026-12-20", "2026-12").await, [amex]);
    assert!(gaps(&books, "2026-12-20", "2026-10").await.is_empty());
    assert_eq!(gaps(&books, "2027-08-20", "2027-08").await, [amex, savings]);
    assert_eq!(gaps(&books, "2027-08-20", "2026-11").await, [amex]);
}

#[tokio::test]
async fn a_hole_between_statements_is_a_gap_until_it_is_filled() {
    let books = Books::new().await;
    import(&books, "Amex", "2026-01-01", "2026-01-31", 2).await;
    import(&books, "Amex", "2026-03-01", "2026-03-31", 2).await;
    let hole = "Amex has nothing between 31 January 2026 and 1 March 2026";
    assert_eq!(gaps(&books, "2026-04-01", "2026-02").await, [hole]);
    assert!(gaps(&books, "2026-04-01", "2026-03").await.is_empty());
    import(&books, "Amex", "2026-02-03", "2026-02-25", 2).await;
    assert!(gaps(&books, "2026-04-01", "2026-02").await.is_empty());
}

#[tokio::test]
async fn an_account_for_trips_is_not_missed_between_or_after_them() {
    let books = Books::new().await;
    import(&books, "Checking", "2026-01-01", "2026-12-20", 2).await;
    import(&books, "Travel card", "2026-02-01", "2026-02-14", 1).await;
    import(&books, "Travel card", "2026-08-01", "2026-08-14", 1).await;
    for month in ["2026-05", "2026-08", "2026-12"] {
        assert!(gaps(&books, "2026-12-21", month).await.is_empty());
    }
}

#[tokio::test]
async fn a_query_is_told_only_of_the_gaps_that_can_affect_it() {
    let books = Books::new().await;
    import(&books, "Amex", "2026-01-01", "2026-11-28", 1).await;
    import(&books, "Visa", "2025-01-01", "2025-01-31", 1).await;
    import(&books, "Visa", "2025-03-01", "2026-12-19", 1).await;
    let snapshot = books.on("2026-12-20").await;
    let check = |sql: &str, expected: &[&str]| {
        let gaps = snapshot.gaps_affecting(&Query::new(sql).bind("month", "2025-02"));
        let accounts: Vec<&str> = gaps.iter().map(|gap| gap.account.as_str()).collect();
        assert_eq!(accounts, expected, "{sql}");
    };
    let both = ["Amex", "Visa"];
    for (filter, expected) in [
        ("type = 'expense'", &both[..]),
        ("month = '2026-10'", &[]),
        ("month = '2026-12'", &["Amex"]),
        ("month = :month", &["Visa"]),
        ("month IN ('2026-09', '2026-10')", &[]),
        ("month IN ('2026-09', '2026-12')", &["Amex"]),
        ("month NOT IN ('2026-09')", &both),
        ("date LIKE '2025%'", &["Visa"]),
        ("date >= '2026-10-01'", &["Amex"]),
        ("date < '2026-10-01'", &["Visa"]),
        ("date >= '2025-01-01' AND date < '2025-02-01'", &[]),
        ("date BETWEEN '2026-10-01' AND '2026-10-31'", &[]),
        ("date BETWEEN '2026-10-01' AND date('now')", &["Amex"]),
        ("month = strftime('%Y-%m', date('now', '-2 months'))", &[]),
        ("date LIKE strftime('%Y', 'now') || '%'", &["Amex"]),
        ("account = 'visa'", &["Visa"]),
        ("account = 'Visa' OR amount > 5", &both),
    ] {
        let sql = format!("SELECT SUM(amount) FROM transactions WHERE {filter}");
        check(&sql, expected);
    }
    check("SELECT name FROM accounts", &[]);
    check("SELECT SUM(balance) FROM accounts", &both);
    check("SELECT * FROM net_worth WHERE month = '2026-01'", &["Visa"]);
}

#[tokio::test]
async fn a_closed_card_is_owed_no_more_statements() {
    let books = Books::new().await;
    import(&books, "Amex", "2026-09-01", "2026-10-20", 1).await;
    assert_eq!(gaps(&books, "2026-11-20", "2026-11").await.len(), 1);
    books
        .change(async |draft| {
            let id = draft.existing_account("Amex")?;
            draft.close_account(id, day("2026-10-31")).await
        })
        .await;
    assert!(gaps(&books, "2026-11-20", "2026-11").await.is_empty());
}
