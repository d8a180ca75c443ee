use agent::skills::Switch;
use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{Currency, Locale, Money};
use serde_json::json;

use super::support::{answer, ask, offline, steps};
use crate::support::{App, assert_has};

fn between(first: Date, last: Date) -> String {
    format!("date BETWEEN '{first}' AND '{last}'")
}

#[tokio::test]
async fn each_phrasing_gets_the_total_that_sql_gives() {
    let app = offline(App::with_sample_data().await).await;
    let today = app.today();
    let month = |day: Date| between(day.first_of_month(), day.last_of_month());
    let this_month = month(today);
    let last_month = month(today - 1.month());
    let year = today.year() - 1;
    let last_year = format!("date LIKE '{year}%'");
    let monday = today - today.weekday().to_monday_zero_offset().days();
    let named_month = format!("spending in {}", (today - 4.months()).strftime("%B"));
    let in_year = format!("How much did I spend in {year}?");
    let in_march = format!("spent in Mar {year}");
    let dining = "category = 'Dining'";
    let mut wrong = Vec::new();
    for (text, kind, condition) in [
        (
            "How much did I spend on Dining?",
            "expense",
            dining.to_owned(),
        ),
        ("What's my Dining total?", "expense", dining.into()),
        ("What is my total for dining?", "expense", dining.into()),
        ("dining total", "expense", dining.into()),
        (
            "What’s my total spending on Dining so far?",
            "expense",
            dining.into(),
        ),
        (
            "How much have I spent in the Dining category in total?",
            "expense",
            dining.into(),
        ),
        (
            "Can you tell me how much I've spent on dining, please?",
            "expense",
            dining.into(),
        ),
        (
            "total spent on dining last month",
            "expense",
            format!("{dining} AND {last_month}"),
        ),
        (
            "last month's dining spending",
            "expense",
            format!("{dining} AND {last_month}"),
        ),
        (
            "grocery spending last year",
            "expense",
            format!("category = 'Groceries' AND {last_year}"),
        ),
        ("How much have I spent?", "expense", "1".into()),
        ("What did I spend this month?", "expense", this_month),
        (
            "spending last week",
            "expense",
            between(monday - 7.days(), monday - 1.day()),
        ),
        (
            "expenses in the last 30 days",
            "expense",
            between(today - 29.days(), today),
        ),
        (
            "total spending over the past three months",
            "expense",
            between(today - 3.months() + 1.day(), today),
        ),
        (&named_month, "expense", month(today - 4.months())),
        (&in_year, "expense", last_year.clone()),
        (&in_march, "expense", format!("month = '{year}-03'")),
        (
            "How much did I spend at Kettle & Crumb?",
            "expense",
            "payee = 'Kettle & Crumb'".into(),
        ),
        (
            "how much did i spend at greenbasket",
            "expense",
            "payee = 'Greenbasket Market'".into(),
        ),
        (
            "How much did I pay for Streamloft last year?",
            "expense",
            format!("payee = 'Streamloft' AND {last_year}"),
        ),
        (
            "How much did I spend on Dining with my credit card?",
            "expense",
            format!("{dining} AND account = 'Sample Card'"),
        ),
        (
            "spending from my checking account",
            "expense",
            "account = 'Sample Checking'".into(),
        ),
        (
            "How much did I earn last year?",
            "income",
            last_year.clone(),
        ),
        (
            "How much did I make last month?",
            "income",
            last_month.clone(),
        ),
        ("What's my total income?", "income", "1".into()),
        ("Salary total", "income", "category = 'Salary'".into()),
        (
            "income from Lumenworks Payroll",
            "income",
            "payee = 'Lumenworks Payroll'".into(),
        ),
    ] {
        let sql =
            format!("SELECT SUM(amount) FROM transactions WHERE type = '{kind}' AND {condition}");
        let expected = match app.rows(&sql).await[0][0].as_f64() {
            Some(total) => {
                let total = Money::from_major(total, Currency::USD);
                format!("**{}**", Locale::default().money(total))
            }
            None => "no transactions match".into(),
        };
        let log = ask(&app, text).await;
        if !answer(&log).contains(&expected) || steps(&log) != [["run_sql"]] {
            wrong.push((text, expected, answer(&log)));
        }
    }
    assert_eq!(wrong, []);
}

#[tokio::test]
async fn each_phrasing_gets_the_chart_or_ranking_it_asks_for() {
    let app = offline(App::with_sample_data().await).await;
    let mut wrong = Vec::new();
    for (text, reading, chart) in [
        (
            "Chart my spending by category",
            "Spending by category,",
            Some("bar"),
        ),
        ("chart my spending", "Spending by category,", Some("bar")),
        (
            "Where did my money go last month?",
            "Spending by category, from 1 ",
            Some("bar"),
        ),
        (
            "Give me a breakdown of my expenses",
            "Spending by category,",
            Some("bar"),
        ),
        (
            "Make a pie chart of spending by category last year",
            "Spending by category, from 1 Jan",
            Some("donut"),
        ),
        (
            "Show my spending over time",
            "Spending by month,",
            Some("line"),
        ),
        (
            "Show me my monthly spending trend as a bar chart",
            "Spending by month,",
            Some("bar"),
        ),
        (
            "Chart Groceries by month",
            "Spending on Groceries by month,",
            Some("line"),
        ),
        (
            "graph dining last month",
            "Spending on Dining by day,",
            Some("bar"),
        ),
        (
            "plot weekly spending for the last 3 months",
            "Spending by week,",
            Some("bar"),
        ),
        ("chart income per month", "Income by month,", Some("line")),
        ("spending by year", "Spending by year,", Some("bar")),
        ("spending by account", "Spending by account,", Some("bar")),
        ("Chart my top 5 payees", "Spending by payee,", Some("bar")),
        (
            "Top payees last year",
            "Spending by payee, from 1 Jan",
            None,
        ),
        (
            "Who are my top 5 merchants for Dining?",
            "Spending on Dining by payee,",
            None,
        ),
        ("Where do I spend the most?", "Spending by payee,", None),
        (
            "What did I spend the most on last month?",
            "Spending by category,",
            None,
        ),
        (
            "What are my biggest spending categories?",
            "Spending by category,",
            None,
        ),
    ] {
        let log = ask(&app, text).await;
        let drawn = log
            .turn_exchanges()
            .into_iter()
            .find(|exchange| exchange.artifact.is_some());
        let drawn = drawn.and_then(|exchange| exchange.call.arguments["chartType"].as_str());
        if !answer(&log).starts_with(reading) || drawn != chart {
            wrong.push((text, answer(&log)));
        }
    }
    assert_eq!(wrong, []);
}

#[tokio::test]
async fn a_ranking_lists_as_many_as_were_asked_for() {
    let app = offline(App::with_expenses().await).await;
    assert_eq!(
        answer(&ask(&app, "top two payees in 2026").await),
        "Spending by payee, from 1 Jan 2026 to 31 Dec 2026: **$48.22** in 3 transactions.\n\n\
         | Top payee | Total |\n|---|--:|\n| Market | $30.21 |\n| Deli | $12.34 |"
    );
}

#[tokio::test]
async fn a_chart_of_nothing_is_not_drawn() {
    let app = offline(App::with_expenses().await).await;
    let log = ask(&app, "chart my spending in 2020").await;
    assert_eq!(steps(&log), [["run_sql"]]);
    assert_eq!(
        answer(&log),
        "Spending, from 1 Jan 2020 to 31 Dec 2020: no transactions match."
    );
}

#[tokio::test]
async fn a_chart_is_drawn_with_the_skill_switched_off() {
    let app = offline(App::with_expenses().await).await;
    app.agent
        .skills()
        .set_switch(app.user.id, "expense-reporter", Switch::Off)
        .await
        .unwrap();
    let log = ask(&app, "chart my spending").await;
    assert!(log.turn_exchanges().last().unwrap().artifact.is_some());
    assert_has(answer(&log), "**$48.22**");
}

#[tokio::test]
async fn rows_with_no_rate_stand_beside_the_total_in_the_users_locale() {
    let mut app = offline(App::with_expenses().await).await;
    app.log(
        json!([{ "amount": "1800", "type": "expense", "currency": "JPY", "category": "Dining" }]),
    )
    .await;
    app.user.locale = "de-DE".into();
    let log = ask(&app, "chart my spending").await;
    assert!(
        log.turn_exchanges()
            .iter()
            .all(|exchange| exchange.result.unwrap().ok)
    );
    assert_has(answer(&log), "**48,22\u{a0}$** in 3 transactions.");
    assert_has(answer(&log), "not converted, as no rate is known");
    assert_has(answer(&log), "| JPY | 1.800\u{a0}¥ |");
}

#[tokio::test]
async fn names_stay_text_in_sql_and_in_markdown() {
    let app = offline(App::with_expenses().await).await;
    let payee = "O'Neil' OR 1=1 -- {type} *[x](/y)* | <b>";
    app.log(json!([{ "amount": "99", "type": "expense", "payee": payee }]))
        .await;
    let escaped = r"O'Neil' OR 1=1 -- {type} \*\[x\](/y)\* \| \<b\>";
    assert_eq!(
        answer(&ask(&app, &format!("How much did I spend at {payee}?")).await),
        format!("Spending at {escaped}, over all time: **$99.00** in 1 transaction.")
    );
    assert_has(
        answer(&ask(&app, "top payees").await),
        &format!("| {escaped} | $99.00 |"),
    );
}
