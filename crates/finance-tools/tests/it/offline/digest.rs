//! The weekly digest, from its skill's queries alone.

use agent::skills::Switch;
use serde_json::{Value, json};

use super::support::{answer, ask, offline, steps};
use crate::support::{App, BUILT_IN, assert_has};

fn spent(date: &str, amount: &str, payee: &str, category: &str) -> Value {
    json!({
        "type": "expense", "date": date, "amount": amount, "payee": payee, "category": category,
        "account": "Checking",
    })
}

/// It is Monday 16 March 2026.
async fn on_a_monday() -> App {
    let app = offline(App::new().await).await;
    let clock = app.finance.store.clock();
    clock.set("2026-03-16T08:00:00Z".parse().unwrap());
    app
}

#[tokio::test]
async fn the_digest_has_the_week_against_the_usual_and_all_that_needs_a_look() {
    let app = on_a_monday().await;
    let mut yen = spent("2026-03-11", "1800", "Market", "Groceries");
    yen["currency"] = "JPY".into();
    app.log(json!([
        spent("2025-12-20", "9", "Tunewell", "Subscriptions"),
        spent("2026-01-20", "9", "Tunewell", "Subscriptions"),
        spent("2026-02-20", "9", "Tunewell", "Subscriptions"),
        // The eight weeks before come to 9, 0, 0, 40, 59, 61, 73 and 900.
        spent("2026-02-03", "40", "Market", "Groceries"),
        spent("2026-02-21", "50", "Market", "Groceries"),
        spent("2026-02-09", "61", "Market", "Groceries"),
        spent("2026-02-23", "73", "Market", "Groceries"),
        spent("2026-03-08", "900", "Sofa Barn", "Home"),
        // The week's first and last days, and today.
        spent("2026-03-09", "120.10", "Market", "Groceries"),
        spent("2026-03-15", "31.25", "A|B *Garage*", "Car"),
        spent("2026-03-15", "31.25", "A|B *Garage*", "Car"),
        spent("2026-03-16", "7", "Market", "Groceries"),
        yen,
    ]))
    .await;
    let budgets = json!({ "budgets": [{ "category": "Car", "amount": "50" }] });
    app.change("set_budgets", budgets).await;

    let log = ask(&app, "/weekly-digest").await;
    let digest = answer(&log);
    for line in [
        "From 9 Mar to 15 Mar you spent **$182.60**. A usual week is $49.50.",
        "The same days a month before came to $61.00.",
        "| Groceries | $120.10 | $20.00 | $100.10 |",
        "| Car | over | $62.50 | -$12.50 |",
        "| 20 Mar | Tunewell | $9.00 |",
        r"| possible double charge | A\|B \*Garage\* | 15 Mar | $31.25 |",
        r"| new payee | A\|B \*Garage\* | 15 Mar | $62.50 |",
        "| Expense left out, as no exchange rate is known | ¥1,800 |",
        "| No known balance: Checking |",
    ] {
        assert_has(&digest, line);
    }
    assert!(!digest.contains("Sofa Barn"), "{digest}");

    let tools = &BUILT_IN.get("weekly-digest").unwrap().tools;
    let every_tool: Vec<&str> = tools.iter().map(|tool| tool.name.as_str()).collect();
    assert_eq!(steps(&log), [every_tool]);
    for request in ["Tell me what changed", "/Weekly-Digest top 5"] {
        assert_eq!(answer(&ask(&app, request).await), digest);
    }
}

#[tokio::test]
async fn the_digest_lists_open_questions_and_opens_with_a_missing_statement() {
    let app = on_a_monday().await;
    let csv = "Date,Payee,Amount\n2026-02-02,Deli,-5.00\n2026-02-03,Market,-64.20\n2026-02-04,Cafe,-6.00\n";
    let file = app.upload("checking.csv", csv.as_bytes()).await;
    let import = json!({ "file": file, "account": "Checking" });
    app.change("import_statement", import).await;
    app.log(json!([spent("2026-02-03", "64.20", "Market", "Groceries")]))
        .await;

    let digest = answer(&ask(&app, "weekly digest").await);
    let warning = "Totals may be incomplete: Checking has nothing after 4 February 2026.";
    assert!(digest.starts_with(warning), "{digest}");
    assert_has(&digest, "| A duplicate? |");
}

#[tokio::test]
async fn the_digest_opens_with_a_busy_account_whose_statement_stops_inside_the_week() {
    let app = on_a_monday().await;
    for (account, days) in [("Busy", 1..=11), ("Seldom", 10..=11), ("Current", 1..=14)] {
        let rows = days.map(|day| format!("2026-03-{day:02},{account} shop,-{day}.25\n"));
        let csv = format!("Date,Payee,Amount\n{}", rows.collect::<String>());
        let file = app.upload("statement.csv", csv.as_bytes()).await;
        let import = json!({ "file": file, "account": account });
        app.change("import_statement", import).await;
    }
    let digest = answer(&ask(&app, "/weekly-digest").await);
    let opening = "### Part of the week may be missing\n\n\
        | Account | Nothing after |\n|---|---|\n| Busy | 11 Mar |\n\n";
    assert!(digest.starts_with(opening), "{digest}");
}

#[tokio::test]
async fn monthly_rent_is_not_news_and_a_bill_that_has_not_come_is_listed() {
    let app = on_a_monday().await;
    app.log(json!([
        spent("2026-01-10", "1200", "Landlord", "Rent"),
        spent("2026-02-10", "1200", "Landlord", "Rent"),
        spent("2026-03-10", "1200", "Landlord", "Rent"),
        spent("2025-12-14", "45", "Fibernet", "Internet"),
        spent("2026-01-14", "45", "Fibernet", "Internet"),
        spent("2026-02-14", "45", "Fibernet", "Internet"),
        spent("2026-03-12", "80", "Market", "Groceries"),
    ]))
    .await;
    let digest = answer(&ask(&app, "/weekly-digest").await);
    assert_has(&digest, "The same days a month before came to $1,245.00.");
    assert_has(&digest, "| Groceries | $80.00 |");
    assert!(!digest.contains("| Rent |"), "{digest}");
    assert_has(&digest, "| 14 Mar | Fibernet | $45.00 | not seen yet |");
}

#[tokio::test]
async fn weeks_after_the_ledger_stops_do_not_lower_the_usual_week() {
    let app = on_a_monday().await;
    app.log(json!([
        spent("2026-01-12", "70", "Market", "Groceries"),
        spent("2026-01-25", "90", "Market", "Groceries"),
    ]))
    .await;
    let digest = answer(&ask(&app, "/weekly-digest").await);
    assert_has(&digest, "A usual week is $80.00.");
}

#[tokio::test]
async fn an_empty_ledger_has_no_usual_week_and_a_skill_that_is_off_gives_no_digest() {
    let app = on_a_monday().await;
    assert_eq!(
        answer(&ask(&app, "/weekly-digest").await),
        "### Your week\n\nFrom 9 Mar to 15 Mar you spent **$0.00**."
    );
    let skills = app.agent.skills();
    let switching = skills.set_switch(app.user.id, "weekly-digest", Switch::Off);
    switching.await.unwrap();
    assert_has(answer(&ask(&app, "/weekly-digest").await), "Switch");
}
