use serde_json::json;
use testkit::{calls, says};

use crate::support::Site;

#[tokio::test]
async fn what_is_logged_in_a_chat_is_dated_today_and_stored_only_once_approved() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let query = "SELECT date, amount, category FROM transactions";

    let asked = owner.say("Log a $12 lunch under Dining").await;
    assert_eq!(owner.rows(query).await, json!([]));
    owner.approve(&asked).await;
    assert_eq!(
        owner.rows(query).await,
        json!([["2026-03-15", 12, "Dining"]])
    );
}

#[tokio::test]
async fn an_answer_links_only_to_our_own_pages_and_its_markup_stays_text() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let answer = "See [budgets](/budgets), [this](https://bank.example/a) or <b>that</b>.";
    site.model.then([says(answer)]);
    let thread = owner.new_thread().await;
    assert_eq!(owner.say_in(&thread, "Where?").await.text(), answer);

    let page = owner.page(&format!("/chat/{thread}")).await;
    let drawn = "See <a href=\"/budgets\">budgets</a>, this (https://bank.example/a) or \
                 &lt;b&gt;that&lt;/b&gt;.";
    assert!(page.contains(drawn), "{page}");
}

#[tokio::test]
async fn a_chat_with_an_artifact_that_is_no_chart_still_opens() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "4.20", "Bakery").await;
    let thread = owner.new_thread().await;
    let chart = owner
        .say_in(&thread, "Show me a chart of my spending by category")
        .await
        .chart();
    // As a tool of another kind would have stored it.
    let replace = sqlx::query("UPDATE artifacts SET kind = 'letter', body = '\"Dear bank\"'");
    replace.execute(site.store.writer()).await.unwrap();

    let page = owner.page(&format!("/chat/{thread}")).await;
    assert!(
        page.contains("spending by category") && !page.contains(&chart),
        "{page}"
    );
    assert_eq!(owner.get(&format!("/charts/{chart}")).await.status, 404);
}

#[tokio::test]
async fn a_failed_step_never_shows_what_the_model_was_told() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let no_rows = json!({ "transactions": [] });
    site.model
        .then([calls("log_transactions", no_rows), says("Sorry.")]);
    let thread = owner.new_thread().await;
    owner.say_in(&thread, "Log it").await;

    let advice = "items in one call";
    assert!(site.model.last_request().to_string().contains(advice));
    let page = owner.page(&format!("/chat/{thread}")).await;
    assert!(page.contains("This did not work") && !page.contains(advice));
}
