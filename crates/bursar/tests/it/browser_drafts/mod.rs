//! What is typed is neither lost nor sent twice, in a real browser.

mod editors;

use serde_json::json;
use testkit::{ScriptedModel, says};

use crate::support::{Browser, Install, PASSWORD, Server};

const STATEMENT: &str = "Date,Payee,Amount\n2026-03-14,QUILLON,-9.00\n2026-03-16,TARN,-84.20\n";
const NEWEST: &str = "SELECT payee, note FROM transactions ORDER BY date DESC LIMIT 1";

async fn sign_in(browser: &Browser, name: &str) {
    browser.fill("[name=name]", name).await;
    let password = format!("{PASSWORD}\n");
    browser.fill("[name=password]", &password).await;
    browser.find("#sidebar").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn text_typed_just_after_enter_stays_in_a_new_chat_and_an_old_one() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    for (sent, next) in [("Hello", "And then"), ("Goodbye", "One more")] {
        browser.hold_responses().await;
        browser.fill("#message", &format!("{sent}\n{next}")).await;
        browser.script("window.isSamePage = true").await;
        browser.release_responses().await;
        browser.sees(".typed", sent).await;
        browser.sees_value("#message", next).await;
        browser.sees_count(".working", 0).await;
        // Keys that are typed while another page loads are lost.
        assert_eq!(browser.script("return window.isSamePage").await, true);
    }
    assert_eq!(browser.texts(".typed").await, ["Hello", "Goodbye"]);
    browser.visit("/").await;
    browser.sees_value("#message", "").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_message_entered_while_the_last_is_on_its_way_is_said_to_wait() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.hold_responses().await;
    browser.fill("#message", "Hello\n\n").await;
    assert_eq!(browser.texts(".toast").await, [""; 0]);
    browser.type_into("#message", "And then\n").await;
    browser.sees(".toast.problem", "still on its way").await;
    browser.release_responses().await;
    browser.sees(".typed", "Hello").await;
    browser.sees_value("#message", "And then").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_message_whose_response_is_cut_off_is_stored_once_when_sent_again() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    // The first starts a chat, and the second is sent again after a reload.
    for (count, reloads) in [(1, false), (2, true)] {
        browser.hold_responses().await;
        browser.fill("#message", "Hello\n").await;
        browser.lose_responses().await;
        browser.sees(".toast.problem", "cannot be reached").await;
        if reloads {
            browser.client.refresh().await.unwrap();
        }
        browser.sees_count(".working", 0).await;
        browser.sees_value("#message", "Hello").await;
        browser.type_into("#message", "\n").await;
        browser.sees_value("#message", "").await;
        browser.sees_count(".turn", count).await;
        browser.sees_count(".working", 0).await;
    }
    browser.client.refresh().await.unwrap();
    assert_eq!(browser.texts(".typed").await, ["Hello", "Hello"]);
    assert_eq!(browser.texts("#threads a").await, ["Hello"]);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_transaction_whose_response_is_cut_off_is_added_once_when_sent_again() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/transactions").await;
    browser.click("[hx-get^='/transactions/new']").await;
    browser.hold_responses().await;
    browser.fill("dialog [name=amount]", "12\n").await;
    browser.lose_responses().await;
    browser.sees("dialog .problem", "cannot be reached").await;
    browser.type_into("dialog [name=amount]", "\n").await;
    browser.sees(".toast", "added already").await;
    let rows = install.rows("SELECT amount FROM transactions").await;
    assert_eq!(rows, json!([[12]]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_earlier_failure_is_not_shown_beside_a_card_that_is_done() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("Log a $12 lunch under Dining").await;
    let cut_off_once = "const realFetch = window.fetch;
        window.fetch = () => { window.fetch = realFetch; throw new TypeError('cut off'); }";
    browser.script(cut_off_once).await;
    browser.press("Approve").await;
    browser.sees(".toast", "cannot be reached").await;
    browser.type_into("[value=approve]", "\n").await;
    browser.sees(".card", "Done").await;
    assert_eq!(browser.texts(".toast").await, [""; 0]);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_dialog_shows_only_its_latest_problem() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "sample").await;
    browser.visit("/settings/categories").await;
    browser.click("[aria-label='Edit Dining']").await;
    browser.fill("dialog [name=name]", "Groceries\n").await;
    browser.sees("dialog .problem", "Groceries").await;
    browser.hold_responses().await;
    browser.type_into("dialog [name=name]", "\n").await;
    browser.lose_responses().await;
    browser.sees("dialog .problem", "cannot be reached").await;
    browser.sees_count("dialog .problem", 1).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_dialogs_problem_stays_in_sight_when_more_loads_above_it() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "sample").await;
    browser.visit("/settings/categories").await;
    browser.click("[aria-label='Edit Dining']").await;
    browser.fill("dialog [name=name]", "Groceries\n").await;
    browser.sees("dialog .problem", "Groceries").await;
    let is_in_sight = "const dialog = document.querySelector('dialog');
        dialog.querySelector('form').style.height = '200vh';
        dialog.scrollTop = 0;
        const { bottom } = dialog.querySelector('.problem').getBoundingClientRect();
        return bottom <= dialog.getBoundingClientRect().bottom;";
    assert_eq!(browser.script(is_in_sight).await, true);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn text_added_to_a_message_whose_response_is_cut_off_waits_for_its_turn() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.hold_responses().await;
    browser.fill("#message", "Hello\nAnd then").await;
    browser.lose_responses().await;
    browser.sees(".toast.problem", "cannot be reached").await;
    browser.client.refresh().await.unwrap();
    browser.sees_value("#message", "HelloAnd then").await;
    browser.type_into("#message", "\n").await;
    browser.sees(".typed", "Hello").await;
    browser.sees_value("#message", "And then").await;
    assert_eq!(browser.texts(".typed").await, ["Hello"]);
    assert_eq!(browser.texts("#threads a").await, ["Hello"]);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_link_fills_in_a_box_that_was_emptied_before() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let backspace = "\u{e003}";
    browser.visit("/?ask=a").await;
    browser.type_into("#message", backspace).await;
    browser.sees_value("#message", "").await;
    browser.visit("/?ask=a").await;
    browser.sees_value("#message", "a").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn signing_out_or_another_user_signing_in_clears_the_other_tabs() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.run(&["user", "add", "guest"]).await;
    install.session(&server, "guest").await;
    let client = &browser.client;
    let home = client.current_url().await.unwrap();
    let first = client.window().await.unwrap();
    let second = client.new_window(true).await.unwrap().handle;
    let storage = "return JSON.stringify(sessionStorage)";

    browser.fill("#message", "My secret").await;
    client.delete_all_cookies().await.unwrap();
    client.switch_to_window(second.clone()).await.unwrap();
    client.goto(home.as_str()).await.unwrap();
    sign_in(&browser, "guest").await;
    client.switch_to_window(first.clone()).await.unwrap();
    browser.sees_value("#message", "").await;
    let stored = browser.script(storage).await;
    assert!(!stored.to_string().contains("My secret"));

    browser.fill("#message", "Their secret").await;
    client.switch_to_window(second).await.unwrap();
    browser.look(1280, "light").await;
    browser.press("Sign out").await;
    browser.find(".gate").await;
    client.switch_to_window(first).await.unwrap();
    browser.find(".gate").await;
    assert_eq!(browser.script(storage).await, "{}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_draft_outlasts_a_reload_and_a_session_but_never_reaches_the_next_user() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.run(&["user", "add", "guest"]).await;
    install.session(&server, "guest").await;
    let path = install.write("bank.csv", STATEMENT);
    browser.pick_file("#picker", &path).await;
    browser.sees("#attached [data-id]", "bank.csv").await;
    browser.fill("#message", "My secret").await;
    browser.client.refresh().await.unwrap();
    browser.sees_value("#message", "My secret").await;

    browser.client.delete_all_cookies().await.unwrap();
    browser.type_into("#message", "\n").await;
    sign_in(&browser, "owner").await;
    browser.sees_value("#message", "My secret").await;
    browser.sees("#attached [data-id]", "bank.csv").await;

    let stored = async || {
        browser
            .script("return JSON.stringify(sessionStorage)")
            .await
    };
    browser.client.delete_all_cookies().await.unwrap();
    browser.visit("/").await;
    sign_in(&browser, "guest").await;
    browser.type_into("#message", "Their secret").await;
    browser.sees_value("#message", "Their secret").await;
    assert!(!stored().await.to_string().contains("My secret"));

    browser.visit("/settings/profile").await;
    browser.press("Sign out").await;
    browser.find(".gate").await;
    assert_eq!(stored().await, "{}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn checking_a_figure_leaves_an_unfinished_draft_in_the_box() {
    let model = ScriptedModel::start([says("Suppose it is $99.00."), says("I was wrong.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("What did I spend?").await;
    browser.fill("#message", "Half a thought").await;
    browser.click(".figure.untraced").await;
    browser.sees(".answer", "I was wrong.").await;
    browser.sees_value("#message", "Half a thought").await;
    assert!(!model.last_request().to_string().contains("Half a thought"));
    browser.assert_no_errors().await;
}
