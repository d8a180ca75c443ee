//! What a newcomer types first.

use agent::Decision;
use agent::skills::Switch;
use ledger::Origin;
use serde_json::{Value, json};

use super::support::{answer, ask, decide, offline, steps};
use crate::support::{App, assert_has};

const QUESTIONS: &str = include_str!("../../../src/offline/questions/questions.yaml");

async fn on(day: &str) -> App {
    let app = offline(App::new().await).await;
    let noon = format!("{day}T12:00:00Z").parse().unwrap();
    app.finance.store.clock().set(noon);
    app
}

async fn with_sample() -> App {
    let app = on("2027-01-05").await;
    let sample = app.ledger.sample_data(&app.user, app.today()).await;
    let sample = sample.unwrap();
    let applying = app.ledger.apply(app.user.id, &sample, Origin::Cli);
    applying.await.unwrap();
    app
}

fn spent(date: &str, amount: &str, payee: &str, category: &str) -> Value {
    json!({
        "type": "expense", "date": date, "amount": amount, "payee": payee, "category": category,
        "account": "Checking",
    })
}

/// It is 16 March 2026.
async fn with_three_months() -> App {
    let app = on("2026-03-16").await;
    app.log(json!([
        spent("2026-01-10", "30", "Joe's Diner", "Restaurants"),
        spent("2026-02-10", "50", "Joe's Diner", "Restaurants"),
        spent("2026-02-20", "70", "Joe's Diner", "Restaurants"),
        spent("2026-03-02", "42", "Joe's Diner", "Restaurants"),
        spent("2026-03-03", "61", "Total", "Fuel"),
        spent("2025-12-20", "9", "Tunewell", "Subscriptions"),
        spent("2026-01-20", "9", "Tunewell", "Subscriptions"),
        spent("2026-02-20", "9", "Tunewell", "Subscriptions"),
        { "type": "income", "date": "2026-02-27", "amount": "900", "payee": "Mill", "category": "Salary", "account": "Checking" },
    ]))
    .await;
    app
}

async fn reply(app: &App, text: &str) -> String {
    answer(&ask(app, text).await)
}

#[tokio::test]
async fn each_first_question_gets_its_answer() {
    let app = with_sample().await;
    let mut wrong = Vec::new();
    for line in include_str!("asked.txt").lines() {
        let (text, expected) = line.split_once(" => ").unwrap();
        let log = ask(&app, text).await;
        let has_failed = log.turn_exchanges().iter().any(|it| !it.result.unwrap().ok);
        if has_failed || !answer(&log).contains(expected) {
            wrong.push((text, answer(&log)));
        }
    }
    assert_eq!(wrong, []);
}

#[tokio::test]
async fn every_question_that_a_reply_offers_is_acted_on() {
    let app = with_sample().await;
    let examples = QUESTIONS
        .lines()
        .filter_map(|it| it.strip_prefix("- example: "));
    let abilities = reply(&app, "help").await;
    let quoted = abilities.split(['“', '”']).skip(1).step_by(2);
    let offered: Vec<&str> = examples.chain(quoted).collect();
    assert!(offered.len() > 20);
    for text in offered {
        assert!(!steps(&ask(&app, text).await).is_empty(), "{text}");
    }
}

#[tokio::test]
async fn the_figures_are_those_worked_out_by_hand() {
    let app = with_three_months().await;
    for (text, part) in [
        ("joes diner", "**$192.00** in 4 transactions"),
        (
            "how much did i spend at total",
            "**$61.00** in 1 transaction",
        ),
        // The ledger starts on 20 December, so that month does not count.
        (
            "how much do i spend eating out",
            "2 months that your ledger covers in full: **$75.00**",
        ),
        // $150 over the 59 days of January and February.
        (
            "average weekly restaurant spending",
            "**$17.80** a week, or **$2.54** a day",
        ),
        (
            "am i spending more than usual on restaurants",
            "so far in March 2026: **$42.00**",
        ),
        ("spending month to date", "**$103.00** in 2 transactions"),
        (
            "eating out last month",
            "I read “eating out” as Restaurants.",
        ),
        (
            "how much did i save last month",
            "**$771.00**. You earned $900.00 and spent $129.00.",
        ),
        (
            "compare restaurants to last month",
            "| Restaurants | $42.00 | $50.00 | -$8.00 |",
        ),
        (
            "compare jan and feb",
            "| Restaurants | $120.00 | $30.00 | $90.00 |",
        ),
        ("my subscriptions", "**$9.00** a month, or $108.00 a year"),
        ("subscriptions in 2026", "**$18.00** in 2 transactions"),
        ("upcoming bills", "| 20 Mar | Tunewell | $9.00 |"),
        (
            "biggest purchase in feb",
            "|\n| 20 Feb | Joe's Diner | $70.00 |\n| 10 Feb |",
        ),
        (
            "last 1 transaction",
            "--:|\n| 3 Mar | Total | -$61.00 |\n\n",
        ),
        ("checking balance", "| $620.00 |"),
        ("checking balance", "only the sum of their transactions"),
        ("net worth", "**$620.00**"),
    ] {
        assert_has(reply(&app, text).await, part);
    }
}

#[tokio::test]
async fn a_budget_is_set_on_approval_and_then_reported() {
    let app = with_three_months().await;
    assert_has(
        reply(&app, "am i on budget").await,
        "You have no budgets for March 2026.",
    );
    ask(&app, "set my eating out budget to $40 a month").await;
    assert_eq!(app.rows("SELECT amount FROM budgets").await, json!([]));
    assert_has(decide(&app, Decision::Approve).await, "$40.00");

    let status = reply(&app, "am i on budget").await;
    assert_has(&status, "At least one budget is overspent.");
    assert_has(&status, "| Restaurants | $42.00 | -$2.00 | over |");
    assert_has(
        reply(&app, "fuel budget").await,
        "There is no budget for Fuel in March 2026.",
    );
}

#[tokio::test]
async fn words_that_were_in_the_way_are_quoted_with_the_nearest_question_and_its_page() {
    let app = with_three_months().await;
    for (text, words, nearest, page) in [
        (
            "how much did i spend at Blue Heron",
            "“Blue Heron”",
            "How much did I spend last month?",
            "/transactions",
        ),
        (
            "net worth last month",
            "“last month”",
            "What is my net worth?",
            "/accounts",
        ),
        (
            "am i on budget this week",
            "“this week”",
            "Am I on budget?",
            "/budgets",
        ),
        (
            "subscriptions excluding *tax*",
            r"“excluding \*tax\*”",
            "What subscriptions do I have?",
            "/recurring",
        ),
        (
            "set a budget of €40 for fuel",
            "“€40”",
            "Set a budget",
            "/budgets",
        ),
    ] {
        let log = ask(&app, text).await;
        assert!(steps(&log).is_empty(), "{text}");
        for part in [words, nearest, page] {
            assert_has(answer(&log), part);
        }
    }
}

#[tokio::test]
async fn directions_say_when_they_answer_only_part_of_a_message() {
    let app = with_three_months().await;
    let part = "I understood only part of that.";
    assert!(reply(&app, "export my yachts").await.starts_with(part));
    assert!(!reply(&app, "how do i export").await.contains(part));
}

#[tokio::test]
async fn what_lacks_an_exchange_rate_is_never_left_out_in_silence() {
    let app = with_three_months().await;
    let mut yen = spent("2026-03-04", "1800", "Joe's Diner", "Restaurants");
    yen["currency"] = "JPY".into();
    app.log(json!([yen])).await;
    let budgets = json!({ "budgets": [{ "category": "Restaurants", "amount": "50" }] });
    app.change("set_budgets", budgets).await;
    for text in [
        "net worth",
        "my balances",
        "am i on budget",
        "largest purchases",
        "compare months",
        "compare restaurants to last month",
        "how much did i save",
        "joes diner",
    ] {
        let reply = reply(&app, text).await;
        let says_so = reply.contains("JPY") || reply.contains("no exchange rate");
        assert!(says_so && !reply.contains("****"), "{text}: {reply}");
    }
}

#[tokio::test]
async fn an_empty_ledger_is_told_how_to_start_and_can_be_given_a_budget() {
    let app = on("2026-03-16").await;
    for text in ["whats my net worth", "how much did i spend at Blue Heron"] {
        assert_has(
            reply(&app, text).await,
            "no transactions yet. [Import](/import)",
        );
    }
    ask(&app, "budget 2000 for rent").await;
    assert_has(decide(&app, Decision::Approve).await, "$2,000.00");
}

#[tokio::test]
async fn a_question_whose_skill_is_off_says_so() {
    let app = with_three_months().await;
    let skills = app.agent.skills();
    let switching = skills.set_switch(app.user.id, "net-worth", Switch::Off);
    switching.await.unwrap();
    assert_eq!(
        reply(&app, "net worth").await,
        "Switch net-worth on in [Skills](/skills) first."
    );
}
