//! Money from someone that pays back a purchase.

use ledger::*;
use serde_json::json;

use crate::support::*;
use crate::tags::{retag, tagged, tagged_part};

const TOTALS: &str = "SELECT type, category, tags, SUM(amount) FROM transactions GROUP BY 1, 2, 3";
const PAID_BACK: &str = "SELECT purchase.amount FROM transactions payment \
    JOIN transactions purchase ON purchase.id = payment.pays_back";

async fn receive(books: &Books, amount: &str) -> TransactionId {
    let payment = NewTransaction {
        kind: TransactionType::Income,
        ..spent(amount, "Other income")
    };
    books.log(payment).await
}

/// A dinner of $90, and $30 that pays it back.
async fn dinner_and_payback(books: &Books) -> (TransactionId, TransactionId) {
    let dinner = NewTransaction {
        payee: "Copper Pot".into(),
        ..tagged("90", "Dining", "Trip")
    };
    let dinner = books.log(dinner).await;
    let payment = receive(books, "30").await;
    books
        .change(async |d| d.pay_back(payment, dinner).await)
        .await;
    (dinner, payment)
}

#[tokio::test]
async fn a_payback_lowers_the_spending_until_it_is_made_income_again() {
    let books = Books::new().await;
    let (_, payment) = dinner_and_payback(&books).await;
    let lowered = json!([["expense", "Dining", "Trip", 60]]);
    assert_eq!(books.rows(TOTALS).await, lowered);

    let ended = books.change(async |d| d.end_payback(payment).await).await;
    let apart = json!([
        ["expense", "Dining", "Trip", 90],
        ["income", "Uncategorized", "", 30]
    ]);
    assert_eq!(books.rows(TOTALS).await, apart);
    books.undo(ended).await.unwrap();
    assert_eq!(books.rows(TOTALS).await, lowered);
}

#[tokio::test]
async fn a_payback_follows_its_purchase_into_other_categories_and_tags() {
    let books = Books::new().await;
    let (dinner, _) = dinner_and_payback(&books).await;
    books
        .change(async |d| d.recategorize(&[dinner], "Gifts").await)
        .await;
    retag(&books, dinner, "Trip", "Lisbon").await;
    let moved = json!([["expense", "Gifts", "Lisbon", 60]]);
    assert_eq!(books.rows(TOTALS).await, moved);

    let edits = ["Home", "Travel"].map(|category| PayeeEdit {
        payees: vec!["Copper Pot".into()],
        category: category.into(),
        ..PayeeEdit::default()
    });
    books.change(async |d| d.edit_payees(&edits).await).await;
    let rule = NewRule {
        pattern: "copper".into(),
        tags: Tags::parse("Work"),
        ..NewRule::default()
    };
    books
        .change(async |d| {
            let rule = d.save_rule(&rule)?;
            d.apply_rule(&rule).await
        })
        .await;
    let moved = json!([["expense", "Travel", "Lisbon, Work", 60]]);
    assert_eq!(books.rows(TOTALS).await, moved);
}

#[tokio::test]
async fn a_payback_goes_to_the_likeliest_part_of_a_later_split() {
    let books = Books::new().await;
    let (dinner, _) = dinner_and_payback(&books).await;
    let parts = [
        part("60", "Dining"),
        tagged_part("30", "Dining", "owed by Robin"),
    ];
    books.change(async |d| d.split(dinner, &parts).await).await;
    assert_eq!(books.rows(PAID_BACK).await, json!([[30]]));
    let settled = json!([
        ["expense", "Dining", "owed by Robin, Trip", 0],
        ["expense", "Dining", "Trip", 60]
    ]);
    assert_eq!(books.rows(TOTALS).await, settled);

    let parts = [
        tagged_part("40", "Dining", "owed by Robin"),
        tagged_part("50", "Dining", ""),
    ];
    books.change(async |d| d.split(dinner, &parts).await).await;
    assert_eq!(books.rows(PAID_BACK).await, json!([[40]]));
    books.change(async |d| d.end_split(dinner).await).await;
    assert_eq!(books.rows(PAID_BACK).await, json!([[90]]));
}

#[tokio::test]
async fn only_money_in_pays_back_and_only_a_purchase_is_paid_back() {
    let books = Books::new().await;
    let (dinner, payment) = dinner_and_payback(&books).await;
    let salary = receive(&books, "900").await;
    for (from, to, problem) in [
        (dinner, dinner, "Only money that came in"),
        (payment, salary, "Only spending"),
        (payment, payment, "Only spending"),
        (payment, TransactionId(1), "a purchase that exists"),
    ] {
        let error = books.draft().await.pay_back(from, to).await.unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}
