use std::time::Duration;

use serde_json::json;
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

use crate::support::{Browser, Install};

const BY_CATEGORY: &str = "SELECT category, SUM(amount) AS total FROM transactions \
    WHERE type = 'expense' GROUP BY category ORDER BY total DESC";

fn logs(amount: &str, note: &str, category: &str) -> (&'static str, serde_json::Value) {
    let row = json!({ "amount": amount, "type": "expense", "note": note, "category": category });
    ("log_transactions", json!({ "transactions": [row] }))
}

async fn walk_through(install: &Install, name: &str) {
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.screenshot(&format!("{name}-empty")).await;
    let messages = [
        ("Log a $12 lunch under Dining", "$12.00"),
        ("Log a $30 grocery purchase under Groceries", "$30.00"),
        ("I spent $5 on a bus ride under Transport", "$5.00"),
    ];
    for (logged, (message, amount)) in messages.into_iter().enumerate() {
        browser.say(message).await;
        browser.sees(".card.pending td", amount).await;
        let rows = install.rows("SELECT COUNT(*) FROM transactions").await;
        assert_eq!(rows, json!([[logged]]));
        browser.screenshot(&format!("{name}-card")).await;
        browser.press("Approve").await;
        browser.sees_count(".card.approved", logged + 1).await;
        browser.sees_count(".working", 0).await;
    }

    browser.click(".history [aria-label='New chat']").await;
    browser.sees_count(".turn", 0).await;
    browser
        .say("Show me a chart of my spending by category.")
        .await;
    let mut tools = browser.texts(".activity code").await;
    tools.dedup();
    assert_eq!(tools, ["load_skill", "run_sql", "render_chart"]);
    let marks = browser.texts(".when-wide .chart-mark title").await;
    assert_eq!(
        marks,
        ["Groceries: $30.00", "Dining: $12.00", "Transport: $5.00"]
    );
    browser.screenshot(&format!("{name}-chart")).await;

    browser.visit("/").await;
    browser.say("How much have I spent on Dining?").await;
    assert_eq!(browser.texts(".figure.traced").await, ["$12.00"]);
    assert!(browser.texts(".plot").await.is_empty());
    browser.click("button.traced").await;
    browser.sees("dialog[open] mark", "12").await;
    browser.sees("dialog[open] pre", "Dining").await;
    browser.screenshot(&format!("{name}-source")).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_walk_through_works_with_no_model() {
    walk_through(&Install::new().await, "offline").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_walk_through_works_with_a_model() {
    let chart = json!({ "query": BY_CATEGORY, "chartType": "bar", "x": "category", "y": "total" });
    let table = "| Category | Spent |\n|---|--:|\n| Groceries | $30.00 |\n| Dining | $12.00 |";
    let on_dining = "SELECT SUM(amount) FROM transactions WHERE category = 'Dining'";
    let model = ScriptedModel::start([
        calls_all([logs("12", "lunch", "Dining")]),
        says("Logged."),
        calls_all([logs("30", "groceries", "Groceries")]),
        says("Logged."),
        calls_all([logs("5", "bus ride", "Transport")]),
        says("Logged."),
        calls("load_skill", json!({ "name": "expense-reporter" })),
        calls_all([
            ("run_sql", json!({ "query": BY_CATEGORY })),
            ("render_chart", chart),
        ]),
        says(&format!("**Groceries** leads.\n\n{table}")),
        calls("run_sql", json!({ "query": on_dining })),
        says("You spent $12.00 on Dining."),
    ])
    .await;
    walk_through(&Install::new().await.with_model(&model), "model").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_answer_survives_a_reload_and_can_be_stopped_and_retried() {
    let model = ScriptedModel::start([
        says("The first words arrive")
            .slowly(Duration::from_millis(20))
            .hanging(),
        Reply::error(401, "invalid_api_key", "no"),
        says("You spent $99.00 on yachts."),
        says("You spent $99.00 on yachts."),
        says("You spent $99.00 on yachts."),
        says("I cannot find that."),
    ])
    .await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser
        .sees("#provider", "OpenAI-compatible server at 127.0.0.1")
        .await;

    browser.send("Tell me something").await;
    browser.sees("#draft", "The first words arrive").await;
    browser.client.refresh().await.unwrap();
    browser.sees("#draft", "The first words arrive").await;
    browser.screenshot("streaming").await;
    browser.click("#stop").await;
    browser.sees(".answer", "The first words arrive").await;

    browser.press("Retry").await;
    browser
        .sees(".notice.problem", "did not accept the API key")
        .await;
    browser.screenshot("failed").await;
    browser.press("Retry").await;
    browser.sees(".figure.untraced", "$99.00").await;
    browser
        .sees("#usage", "300 tokens in (120 cached), 30 out")
        .await;
    browser.screenshot("untraced").await;
    browser.click(".figure.untraced").await;
    browser.sees(".said", "Check $99.00").await;
    browser.sees(".answer", "I cannot find that.").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_figure_that_a_query_worked_out_is_underlined_as_calculated() {
    let query = json!({ "query": "SELECT 450 * 12 AS yearly" });
    let script = [calls("run_sql", query), says("That is $5,400 a year.")];
    let model = ScriptedModel::start(script).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("What is $450 a month over 12 months?").await;
    browser.sees(".figure.traced.calculated", "$5,400").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn cards_are_denied_singly_approved_together_and_undone() {
    let three = [
        logs("1", "tea", "Dining"),
        logs("2", "bun", "Dining"),
        logs("4", "soup", "Dining"),
    ];
    let model = ScriptedModel::start([calls_all(three), says("Two are logged.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("Log my snacks").await;
    browser.sees("#pending", "3 to approve").await;
    browser.screenshot("three-cards").await;

    browser
        .fill(".deny [name=reason]", "That was a gift\n")
        .await;
    browser.sees(".card.denied", "That was a gift").await;
    browser.press("Approve all 2").await;
    browser.sees(".answer", "Two are logged.").await;
    let rows = install.rows("SELECT SUM(amount) FROM transactions").await;
    assert_eq!(rows, json!([[6]]));
    assert!(model.last_request().to_string().contains("That was a gift"));

    browser.press("Undo").await;
    browser.sees(".card.undone", "Undone").await;
    browser.screenshot("receipts").await;
    let rows = install.rows("SELECT SUM(amount) FROM transactions").await;
    assert_eq!(rows, json!([[2]]));
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn chats_are_renamed_searched_and_deleted_and_skills_switched_by_slash() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "sample").await;
    browser.screenshot("starters").await;
    for starter in browser.texts(".starters button").await {
        browser.visit("/").await;
        browser.press(&starter).await;
        browser.find(".answer .figure.traced").await;
    }
    browser.screenshot("sample-trend").await;

    browser.fill("#title", "Übersicht\n").await;
    browser.sees("#threads [aria-current]", "Übersicht").await;
    browser.fill("#find-chats", "übers").await;
    browser.sees_count("#threads a", 1).await;
    browser.script("document.body.id = 'left'").await;
    browser.click("#threads a").await;
    browser.sees_count("#left", 0).await;
    browser.sees_value("#find-chats", "übers").await;
    browser.sees_count("#threads a", 1).await;
    browser.screenshot("search-kept").await;

    browser.fill("#message", "/debt").await;
    browser.screenshot("completion").await;
    browser
        .find("#message")
        .await
        .send_keys("\thello\n")
        .await
        .unwrap();
    browser.sees("#state .chip", "debt-payoff").await;
    browser
        .click("[aria-label^='Remove the debt-payoff']")
        .await;
    browser
        .sees_count("[aria-label^='Remove the debt-payoff']", 0)
        .await;

    browser.click("[aria-label='Delete this chat']").await;
    browser.client.accept_alert().await.unwrap();
    browser.sees_count("#threads a", 3).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_model_chosen_in_settings_is_tested_and_used_and_its_key_never_shown() {
    let model = ScriptedModel::start([says("OK"), says("Hello from the model.")]).await;
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.sees("#provider", "No AI model is connected").await;

    browser.press("Connect one").await;
    browser.select("#provider-choice", "compatible").await;
    browser.fill("[name=base_url]", &model.url()).await;
    browser.fill("[name=key]", "sk-invented-key").await;
    browser.press("Save and test").await;
    browser.sees(".toast", "The model answered").await;
    browser.sees("#model", "Your key is stored").await;
    browser.screenshot("settings-model").await;
    let key_field = browser.find("[name=key]").await;
    assert_eq!(key_field.prop("value").await.unwrap().unwrap(), "");
    let html = browser.client.source().await.unwrap();
    assert!(!html.contains("sk-invented-key"));
    for tab in ["profile", "access", "data"] {
        browser.visit(&format!("/settings/{tab}")).await;
        browser.screenshot(&format!("settings-{tab}")).await;
    }

    browser.visit("/").await;
    browser.say("Hello").await;
    browser.sees(".answer", "Hello from the model.").await;
    assert_eq!(
        model.headers()[1]["authorization"],
        "Bearer sk-invented-key"
    );
}
