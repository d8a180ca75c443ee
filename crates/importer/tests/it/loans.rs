//! Loans whose files do not give each payment's interest in a column.

use crate::support::*;

const PAID: [&str; 3] = [
    "2026-01-01,LAKEVIEW MTG PYMT,-1500.00",
    "2026-02-01,LAKEVIEW MTG PYMT,-1500.00",
    "2026-03-01,LAKEVIEW MTG PYMT,-1500.00",
];
const HEADER: &str = "Date,Description,Amount,Principal Balance";
const HISTORY: [&str; 3] = [
    "2026-01-02,Payment,1500.00,99600.00",
    "2026-02-02,Payment,1500.00,99198.00",
    "2026-03-02,Payment,1500.00,98795.00",
];

/// The loan's file and the bank's, in both orders.
async fn with_payments(loan: &str) -> [Books; 2] {
    let bank = csv(&PAID);
    let loan_first = Books::new().await;
    loan_first.import("Mortgage", loan).await;
    loan_first.import("Main", &bank).await;
    let bank_first = Books::new().await;
    bank_first.import("Main", &bank).await;
    bank_first.import("Mortgage", loan).await;
    [loan_first, bank_first]
}

fn history(lines: &[&str]) -> String {
    format!("{HEADER}\n{}\n", lines.join("\n"))
}

async fn owed(books: &Books) -> Value {
    let sql = "SELECT balance, unexplained FROM accounts WHERE kind = 'loan'";
    books.rows(sql).await
}

#[tokio::test]
async fn payments_to_a_loan_that_shows_no_interest_stay_spending_and_are_asked_about() {
    let received = [
        "2026-01-02,Payment received,1500.00",
        "2026-02-02,Payment received,1500.00",
    ];
    for books in with_payments(&csv(&received)).await {
        assert_eq!(books.totals().await, json!([4500.0, 0.0]));
        let asked = questions(&books.ledger, &books.user).await.unwrap();
        assert_eq!(asked.len(), 1);
        assert_eq!(asked[0].effect.spending, dollars("-3000"));
        assert!(asked[0].warning.is_some());
    }
}

#[tokio::test]
async fn a_charge_in_unknown_words_shows_that_a_loan_lists_its_interest() {
    let rows = [
        "2026-01-02,Payment received,1500.00",
        "2026-01-31,Korko,-900.00",
    ];
    for books in with_payments(&csv(&rows)).await {
        assert_eq!(books.totals().await, json!([3900.0, 0.0]));
    }
}

#[tokio::test]
async fn principal_is_what_the_principal_balance_falls_by() {
    let mut lines = vec!["2025-12-31,Beginning balance,,100000.00"];
    lines.extend(HISTORY);
    for books in with_payments(&history(&lines)).await {
        assert_eq!(books.totals().await, json!([3295.0, 0.0]));
        assert_eq!(owed(&books).await, json!([[-98795, 0]]));
    }
}

#[tokio::test]
async fn a_payment_with_no_balance_before_it_is_spending_until_an_earlier_file_gives_one() {
    let [_, books] = with_payments(&history(&[HISTORY[2], HISTORY[1]])).await;
    assert_eq!(books.totals().await, json!([4097.0, 0.0]));
    books.import("Mortgage", &history(&HISTORY)).await;
    assert_eq!(books.totals().await, json!([3695.0, 0.0]));
    assert_eq!(owed(&books).await, json!([[-98795, 0]]));
}

#[tokio::test]
async fn a_loans_parts_need_no_column_of_their_sum() {
    let text = "Datum;Text;Rate;Zinsen;Tilgung;Restschuld\n\
                2026-01-02;Annuität;1.500,00;500,00;1.000,00;119.000,00\n";
    for books in with_payments(text).await {
        assert_eq!(books.totals().await, json!([3500.0, 0.0]));
    }
}

#[tokio::test]
async fn a_month_missing_from_a_loans_file_is_a_gap() {
    let text = "Date,Description,Total,Principal,Interest,Principal Balance\n\
                2026-01-02,Payment,1500.00,400.00,1100.00,99600.00\n\
                2026-02-02,Payment,1500.00,400.00,1100.00,99200.00\n\
                2026-04-02,Payment,1500.00,400.00,1100.00,98400.00\n\
                2026-05-02,Payment,1500.00,400.00,1100.00,98000.00\n";
    let books = Books::new().await;
    books.import("Mortgage", text).await;
    assert_eq!(owed(&books).await, json!([[-98000, 400]]));
}

#[tokio::test]
async fn charges_that_may_hold_escrow_give_no_interest_and_no_rate() {
    let books = Books::new().await;
    books.import("Mortgage", &history(&HISTORY)).await;
    let sql = "SELECT principal_paid, interest_paid, charges_paid, apr FROM loans";
    assert_eq!(books.rows(sql).await, json!([[805, 0, 2195, null]]));
}

#[tokio::test]
async fn interest_is_spent_though_only_the_principal_has_a_minus() {
    let loan = "Date,Description,Principal,Interest,Balance
2026-01-02,Payment,-400.00,1100.00,99600.00
2026-02-02,Payment,-402.00,1098.00,99198.00
2026-03-02,Payment,-403.00,1097.00,98795.00";
    for books in with_payments(loan).await {
        assert_eq!(books.totals().await, json!([3295.0, 0.0]));
        assert_eq!(owed(&books).await[0][0], -98795);
    }
}
