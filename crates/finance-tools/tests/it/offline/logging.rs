use agent::{Decision, Log};
use serde_json::json;

use super::support::{answer, ask, decide, offline};
use crate::support::{App, assert_has};

/// The transaction on the turn's card: its amount, then `name=value` for its other fields.
fn proposed(log: &Log) -> Option<String> {
    let exchanges = log.turn_exchanges();
    let exchange = exchanges.first().filter(|first| first.approval.is_some())?;
    let fields = exchange.call.arguments["transactions"][0].as_object()?;
    let mut words = Vec::new();
    for (name, value) in fields {
        match (name.as_str(), value.as_str()?) {
            ("type", "expense") => {}
            ("amount", amount) => words.push(amount.to_owned()),
            (name, value) => words.push(format!("{name}={value}")),
        }
    }
    Some(words.join(" "))
}

#[tokio::test]
async fn each_phrasing_proposes_the_transaction_it_describes() {
    let app = offline(App::with_sample_data().await).await;
    let yesterday = app.today().yesterday().unwrap().to_string();
    let mut wrong = Vec::new();
    for (text, expected) in [
        (
            "Log a $12 lunch under Dining",
            "12.00 currency=USD note=lunch category=Dining",
        ),
        (
            "Log $30 under Groceries",
            "30.00 currency=USD category=Groceries",
        ),
        ("log 30 under grocery", "30.00 category=Groceries"),
        ("Add $8 to Dining", "8.00 currency=USD category=Dining"),
        (
            "Log $40 under Pet Care.",
            "40.00 currency=USD category=Pet Care",
        ),
        (
            "Log 12 for lunch under Dining",
            "12.00 note=lunch category=Dining",
        ),
        ("coffee 4.50", "4.50 note=coffee category=Coffee"),
        ("4,50 coffee", "4.50 note=coffee category=Coffee"),
        ("taxi 20 yesterday", "20.00 note=taxi date=YESTERDAY"),
        ("I spent 2000 on rent", "2000.00 note=rent category=Rent"),
        (
            "$11 at Five Lanterns",
            "11.00 currency=USD payee=Five Lanterns",
        ),
        ("log 7 at The Dollar Barn", "7.00 payee=The Dollar Barn"),
        ("Lunch: $12", "12.00 currency=USD note=Lunch"),
        (
            "Yesterday I spent 18 bucks on pizza",
            "18.00 currency=USD note=pizza date=YESTERDAY",
        ),
        (
            "I just spent $30 on groceries",
            "30.00 currency=USD note=groceries category=Groceries",
        ),
        ("I bought a book for $15", "15.00 currency=USD note=book"),
        (
            "spent $7.25 at Kettle & Crumb",
            "7.25 currency=USD payee=Kettle & Crumb",
        ),
        (
            "$3 snack at 7-Eleven",
            "3.00 currency=USD payee=7-Eleven note=snack",
        ),
        (
            "Can you log $9 at Joe’s Diner, please?",
            "9.00 currency=USD payee=Joe’s Diner",
        ),
        (
            "Paid $1,200 rent to Oak Lettings",
            "1200.00 currency=USD payee=Oak Lettings note=rent category=Rent",
        ),
        (
            "log $45 fuel on my credit card",
            "45.00 currency=USD note=fuel category=Fuel account=Sample Card",
        ),
        (
            "log 6 parking from checking",
            "6.00 note=parking account=Sample Checking",
        ),
        (
            "paid 10 in cash for a haircut",
            "10.00 note=haircut account=Cash",
        ),
        ("I spent $4 on a card", "4.00 currency=USD note=card"),
        (
            "Log €14,50 museum on 3 March 2025",
            "14.50 currency=EUR note=museum date=2025-03-03",
        ),
        (
            "log 1800 yen ramen on 2025-04-02",
            "1800 currency=JPY note=ramen date=2025-04-02",
        ),
        ("Log GBP 9.99 for a map", "9.99 currency=GBP note=map"),
        ("log $20 CAD parking", "20.00 currency=CAD note=parking"),
        ("Log $500 income tax", "500.00 currency=USD note=income tax"),
        (
            "Log $2,000 salary",
            "2000.00 type=income currency=USD note=salary category=Salary",
        ),
        (
            "I received $50 from Grandma",
            "50.00 type=income currency=USD payee=Grandma",
        ),
        (
            "I got paid 2500 into savings",
            "2500.00 type=income account=Sample Savings",
        ),
        (
            "record $80 tutoring as income",
            "80.00 type=income currency=USD note=tutoring",
        ),
    ] {
        let log = ask(&app, text).await;
        let read = proposed(&log).map(|read| read.replace(&yesterday, "YESTERDAY"));
        if read.as_deref() != Some(expected) {
            wrong.push((text, read));
        }
    }
    assert_eq!(wrong, []);
}

#[tokio::test]
async fn a_denied_entry_is_not_logged_and_not_called_done() {
    let app = offline(App::new().await).await;
    ask(&app, "coffee 4.50").await;
    let said = decide(&app, Decision::Deny { reason: None }).await;
    assert_eq!(said, "You denied that, so nothing was changed.");
    assert_eq!(app.transaction_count().await, 0);
}

#[tokio::test]
async fn an_amount_that_could_be_read_two_ways_is_asked_about() {
    let app = offline(App::new().await).await;
    assert_has(
        answer(&ask(&app, "log 1.500 for rent").await),
        "could mean 1500",
    );
    assert!(app.pending().await.is_empty());
}

#[tokio::test]
async fn a_stopped_entry_is_proposed_again_on_retry() {
    let app = offline(App::new().await).await;
    let thread = app.thread().await;
    app.chat(&thread, "coffee 4.50").await;
    app.agent.stop(app.user.id, &thread).await.unwrap();
    let cursor = app.agent.retry(&app.user, &thread).await.unwrap();
    app.follow(&thread, cursor).await;
    assert_eq!(decide(&app, Decision::Approve).await, "Done: Log $4.50.");
    assert_eq!(
        app.rows("SELECT amount FROM transactions").await,
        json!([[4.5]])
    );
}

#[tokio::test]
async fn an_amount_is_read_in_the_currency_of_the_account_that_is_named() {
    let app = offline(App::with_expenses().await).await;
    let dinars = json!({ "action": "create", "name": "Gulf", "currency": "KWD" });
    app.change("edit_account", dinars).await;
    ask(&app, "log 0.125 for tea from Gulf").await;
    decide(&app, Decision::Approve).await;
    let logged = "SELECT original_amount, original_currency FROM transactions WHERE note = 'tea'";
    assert_eq!(app.rows(logged).await, json!([[0.125, "KWD"]]));
}
