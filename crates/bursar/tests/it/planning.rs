//! The Overview, Budgets and Recurring pages, and the skills that read the same figures.

use ledger::{Currency, Locale, Money};
use serde_json::{Value, json};
use testkit::{ScriptedModel, calls, calls_all, says};

use crate::support::text::between;
use crate::support::{Browser, Client, Install};

fn dollars(figure: &Value) -> String {
    Locale::default().money(Money::from_major(figure.as_f64().unwrap(), Currency::USD))
}

/// The section of a page that has this id.
fn card<'a>(page: &'a str, id: &str) -> &'a str {
    between(page, &format!("<section id=\"{id}\""), "</section>")
}

/// The first row of each result since the model's last reply, by column name.
fn first_rows(model: &ScriptedModel) -> Vec<Value> {
    let request = model.last_request();
    let messages = request["messages"].as_array().unwrap();
    let last_reply = messages
        .iter()
        .rposition(|message| message["role"] != "tool");
    let results = &messages[last_reply.unwrap() + 1..];
    results.iter().map(first_row).collect()
}

fn first_row(message: &Value) -> Value {
    let result: Value = message["content"].as_str().unwrap().parse().unwrap();
    assert_eq!(result["ok"], true, "{result}");
    let mut row = json!({});
    for (index, name) in result["columns"].as_array().unwrap().iter().enumerate() {
        row[name.as_str().unwrap()] = result["rows"][0][index].clone();
    }
    row
}

/// Loads the three skills and calls each tool that reads.
async fn ask_every_tool(model: &ScriptedModel, client: &Client, month: &str) -> Vec<Value> {
    let skills = ["budget-planner", "subscription-audit", "monthly-review"];
    let monthly = [
        "month_totals",
        "budget_status",
        "month_categories",
        "budget_suggestions",
        "average_income",
    ];
    let others = [
        "recurring_payments",
        "balance_forecast",
        "worth_a_look",
        "net_worth_by_month",
    ];
    let tools = monthly.map(|name| (name, json!({ "month": month })));
    model.then([
        calls_all(skills.map(|name| ("load_skill", json!({ "name": name })))),
        calls_all(
            tools
                .into_iter()
                .chain(others.map(|name| (name, json!({})))),
        ),
        says("Done."),
    ]);
    let events = client.say_in_new_thread("How am I doing?").await;
    assert_eq!(events.status(), "finished");
    first_rows(model)
}

#[tokio::test]
async fn pages_skills_and_plain_sql_give_the_same_figures() {
    let model = ScriptedModel::start([]).await;
    let install = Install::new().await.with_model(&model);
    install.run(&["sample-data"]).await;
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let month = install
        .rows("SELECT date(max(date), 'start of month', '-1 day') FROM transactions")
        .await;
    let month = &month[0][0].as_str().unwrap()[..7];
    let spent = format!(
        "SELECT SUM(amount) FROM transactions WHERE type = 'expense' AND month = '{month}'"
    );
    let budgeted = format!("{spent} AND category IN ('Groceries', 'Dining', 'Shopping', 'Coffee')");

    let api = install.client(&server, "owner").await;
    let [totals, status, moved, suggested, _, paid, forecast, ..] =
        &ask_every_tool(&model, &api, month).await[..]
    else {
        panic!("a tool gave no result");
    };
    assert_eq!(totals["spending"], install.rows(&spent).await[0][0]);
    assert_eq!(status["total_spent"], install.rows(&budgeted).await[0][0]);
    let worth = install.rows("SELECT SUM(home_balance) FROM accounts").await;
    let name = forecast["account"].as_str().unwrap();
    let account = install
        .rows(&format!("SELECT id FROM accounts WHERE name = '{name}'"))
        .await;
    assert!(moved["change"].is_number());
    let overview = format!("/overview?month={month}");
    let budgets = format!("/budgets?month={month}");
    for (path, id, figure) in [
        (overview.as_str(), "spending", &totals["spending"]),
        (&overview, "cash-flow", &totals["income"]),
        (&overview, "cash-flow", &totals["net"]),
        (&overview, "budgets", &status["total_remaining"]),
        ("/overview", "net-worth", &worth[0][0]),
        (&budgets, "summary", &status["total_spent"]),
        (&budgets, "budgeted", &status["remaining"]),
        ("/budgets", "unbudgeted", &suggested["suggested_budget"]),
        ("/recurring", "subscriptions", &paid["total_a_year"]),
        ("/recurring", "subscriptions", &paid["total_a_month"]),
        (
            &format!("/recurring?account={}", account[0][0]),
            "forecast",
            &forecast["lowest"],
        ),
    ] {
        // An overspend is worded as one, with no sign.
        let shown = format!(">{}<", dollars(figure)).replace('-', "");
        let card = card(&client.page(path).await, id).replace('-', "");
        assert!(card.contains(&shown), "{shown} in {id} of {path}");
    }
}

#[tokio::test]
async fn a_budget_from_chat_waits_for_approval_and_a_missing_rate_fails_no_page_or_tool() {
    let rows = json!([
        { "amount": "12", "type": "expense", "category": "Food & <Drink>" },
        { "amount": "1800", "type": "expense", "category": "Food & <Drink>", "currency": "JPY" },
    ]);
    let model = ScriptedModel::start([
        calls("log_transactions", json!({ "transactions": rows })),
        calls("load_skill", json!({ "name": "budget-planner" })),
        calls(
            "set_budgets",
            json!({ "budgets": [{ "category": "food & <drink>", "amount": 300 }] }),
        ),
        says("Set."),
    ])
    .await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let api = install.client(&server, "owner").await;
    let logged = api.say_in_new_thread("Log these and set a budget").await;
    let proposed = api.approve(logged.approval()).await;
    assert_eq!(install.rows("SELECT amount FROM budgets").await, json!([]));
    api.approve(proposed.approval()).await;
    let set = install
        .rows("SELECT amount, status, month FROM budgets")
        .await;
    assert_eq!(set[0][0], 300);
    assert_eq!(set[0][1], "unknown");

    for (path, id) in [
        ("/overview", "spending"),
        ("/overview", "budgets"),
        ("/budgets", "budgeted"),
    ] {
        let page = client.page(path).await;
        assert!(
            card(&page, id).contains("plus ¥1,800 not converted"),
            "{id} of {path}"
        );
        assert!(!page.contains("<Drink>"));
    }
    client.page("/recurring").await;
    let results = ask_every_tool(&model, &api, set[0][2].as_str().unwrap()).await;
    assert_eq!(results[0]["spending"], 12);
    let not_converted = results[0]["not_converted"].as_str().unwrap();
    assert!(not_converted.contains("JPY"));
}

#[tokio::test]
async fn a_budget_that_cannot_be_read_is_refused_and_saves_nothing() {
    let install = Install::new().await;
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    for (month, category, amount) in [
        ("2026-13", "Food", "5"),
        ("2026-03", "Food", "-5"),
        ("2026-03", "Food", "0"),
        ("2026-03", "Food", "lots"),
        ("2026-03", "Food", ""),
        ("2026-03", " ", "5"),
    ] {
        let fields = [("month", month), ("category", category), ("amount", amount)];
        let response = client.form("/budgets", &fields).await;
        assert_eq!(response.status(), 422, "{fields:?}");
    }
    let rows = install
        .rows("SELECT COUNT(*) FROM categories WHERE id <> 0")
        .await;
    assert_eq!(rows, json!([[0]]));
    install.run(&["sample-data"]).await;
    for path in ["/overview", "/budgets"] {
        client.page(&format!("{path}?month=1900-01")).await;
        client.page(&format!("{path}?month=2199-12")).await;
    }
}

#[tokio::test]
async fn suggestions_fill_only_the_gaps_and_a_removed_budget_keeps_its_past() {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let before = install
        .rows("SELECT month, amount FROM budgets WHERE category = 'Dining'")
        .await;
    let (latest, past) = before.as_array().unwrap().split_last().unwrap();
    let month = latest[0].as_str().unwrap();

    client.form("/budgets/suggested", &[("month", month)]).await;
    let set = format!(
        "SELECT amount FROM budgets WHERE month = '{month}' \
         AND category IN ('Dining', 'Rent', 'Uncategorized') ORDER BY category"
    );
    assert_eq!(install.rows(&set).await, json!([[latest[1]], [1700]]));

    let fields = [
        ("month", month),
        ("category", "Dining"),
        ("amount", "5"),
        ("remove", "yes"),
    ];
    client.form("/budgets", &fields).await;
    let after = install
        .rows("SELECT month, amount FROM budgets WHERE category = 'Dining'")
        .await;
    assert_eq!(after, json!(past));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_sets_a_budget_sees_it_on_the_overview_and_finds_the_price_rise() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    for name in ["budgets", "recurring", "overview"] {
        browser.visit(&format!("/{name}")).await;
        browser.find(".empty").await;
        browser.screenshot(&format!("{name}-empty")).await;
    }
    browser.press("Try sample data").await;
    browser
        .sees(
            "#findings li",
            "Streamloft Price rise Up from $14.99 to $17.99",
        )
        .await;

    browser.press("Budgets").await;
    browser.press("Set a budget for Rent").await;
    browser.sees("dialog", "Suggested: $1,700.00").await;
    browser.fill("dialog [name=amount]", "1,600").await;
    browser.screenshot("budget-form").await;
    browser.press("Save budget").await;
    browser.sees(".toast", "Budget $1,600.00 for Rent").await;
    browser.sees("#budgeted tr", "-$50.00").await;
    browser.screenshot("budgets").await;

    browser.press("Overview").await;
    browser
        .sees("#budgets li", "Rent Over $1,650.00 of $1,600.00")
        .await;
    browser.screenshot("overview").await;
    browser.press("All recurring").await;
    browser
        .sees("#subscriptions th", "Streamloft Up from $14.99")
        .await;
    browser.sees("#stopped th", "Morning Quill News").await;
    browser.screenshot("recurring").await;
    browser.assert_no_errors().await;
}
