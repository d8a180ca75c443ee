//! One gesture is one action, in a real browser.

use serde_json::{Value, json};
use testkit::{ScriptedModel, calls_all, says};

use crate::support::{Browser, Install};

const AMOUNTS: &str = "SELECT amount FROM transactions ORDER BY amount";

/// The middle of an element, in the window.
struct Point {
    x: Value,
    y: Value,
}

async fn middle_of(browser: &Browser, selector: &str) -> Point {
    browser.find(selector).await;
    let script = format!(
        "const element = document.querySelector({selector:?});
         element.scrollIntoView({{ block: 'nearest' }});
         const box = element.getBoundingClientRect();
         return {{ x: box.x + box.width / 2, y: box.y + box.height / 2 }}"
    );
    let mut point = browser.script(&script).await;
    Point {
        x: point["x"].take(),
        y: point["y"].take(),
    }
}

/// `count` is 2 for the second half of a double click.
async fn mouse(browser: &Browser, kind: &str, at: &Point, count: u8) {
    let event =
        json!({ "type": kind, "x": at.x, "y": at.y, "button": "left", "clickCount": count });
    browser.devtools("Input.dispatchMouseEvent", event).await;
}

/// The test decides what happens between the two halves of a double click.
async fn click(browser: &Browser, selector: &str, count: u8) {
    let at = middle_of(browser, selector).await;
    mouse(browser, "mousePressed", &at, count).await;
    mouse(browser, "mouseReleased", &at, count).await;
}

/// The second half of a double click, on what has come under the pointer, sends no request.
async fn assert_second_click_is_ignored(browser: &Browser, selector: &str) {
    browser.sees_count("[data-busy]", 0).await;
    let watch = "window.requests = 0; addEventListener('htmx:before:request', () => requests++)";
    browser.script(watch).await;
    click(browser, selector, 2).await;
    assert_eq!(browser.script("return requests").await, 0, "{selector}");
}

fn logs(amount: &str) -> (&'static str, Value) {
    let row = json!({ "amount": amount, "type": "expense", "payee": "Kiosk" });
    ("log_transactions", json!({ "transactions": [row] }))
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_double_click_approves_one_card_which_keeps_its_place_and_the_focus() {
    let model = ScriptedModel::start([calls_all([logs("1"), logs("2")]), says("Done.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("Log my snacks").await;
    browser.visit("/approvals").await;

    click(&browser, "[value=approve]", 1).await;
    browser.sees(".card.approved:focus", "Done").await;
    assert_second_click_is_ignored(&browser, "[value=approve]").await;
    assert_second_click_is_ignored(&browser, ".card .undo").await;
    assert_eq!(install.rows(AMOUNTS).await, json!([[1]]));
    browser.screenshot("approvals-decided").await;

    browser.click(".card .undo").await;
    browser.sees(".card.undone:focus", "Undone").await;
    browser.sees_count(".card.pending", 1).await;
    assert_eq!(install.rows(AMOUNTS).await, json!([]));
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn in_a_chat_the_phones_badge_follows_the_cards_and_approve_keeps_the_focus() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("Hello").await;
    browser.say("Log a $12 lunch under Dining").await;
    browser.sees(".topbar .badge", "1 to approve").await;
    browser.screenshot("badge").await;

    browser.type_into("[value=approve]", "\n").await;
    browser.sees_count(".topbar .badge", 0).await;
    browser.sees(".card.approved:focus", "Done").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_double_click_on_send_does_not_stop_the_answer() {
    let model = ScriptedModel::start([says("Let me think").hanging()]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.fill("#message", "Hello").await;
    click(&browser, "#send", 1).await;
    browser.sees("#draft", "Let me think").await;
    assert_second_click_is_ignored(&browser, "#stop").await;

    click(&browser, "#stop", 1).await;
    browser.sees(".answer", "Let me think").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_double_click_or_a_double_tap_forgets_one_fact() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/settings/memory").await;
    for (index, fact) in ["I rent\n", "I cycle\n", "I bake\n"].iter().enumerate() {
        browser.fill("#add input", fact).await;
        browser.sees_count("[hx-delete]", index + 1).await;
    }
    click(&browser, "[hx-delete]", 1).await;
    browser.sees_count("[hx-delete]", 2).await;
    assert_second_click_is_ignored(&browser, "[hx-delete]").await;

    // As on a phone that reports each tap as a first click. The second lands on the next fact.
    let tap_both = "for (const button of document.querySelectorAll('[hx-delete]')) {
        const tap = { bubbles: true, cancelable: true, detail: 1, pointerType: 'touch' };
        button.dispatchEvent(new PointerEvent('pointerdown', tap));
        button.dispatchEvent(new PointerEvent('click', tap));
    }
    return requests";
    assert_eq!(browser.script(tap_both).await, 1);
    browser.sees_count("[hx-delete]", 1).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn merge_and_undo_are_sent_once_however_often_they_are_pressed_while_the_server_works() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.write("bank.csv", "Date,Payee,Amount\n2026-03-14,TARN,-9.00\n");
    let import = ["import", "bank.csv", "--account", "Main"];
    install.run(&import).await;
    let session = install.session(&server, "owner").await;
    let fields = [
        ("type", "expense"),
        ("date", "2026-03-14"),
        ("amount", "9"),
        ("payee", "Tarn"),
        ("account", "Main"),
    ];
    session.form("/transactions/new", &fields).await;
    browser.visit("/transactions/review").await;

    for (button, outcome, rows) in [
        (
            ".question .primary",
            "1 payee with no category",
            json!([[9]]),
        ),
        (".toast button", "The same payment", json!([[9], [9]])),
    ] {
        browser.hold_responses().await;
        browser.type_into(button, "\n\n").await;
        browser.click(button).await;
        browser.release_responses().await;
        browser.sees("main h2", outcome).await;
        assert_eq!(install.rows(AMOUNTS).await, rows);
    }
    browser.sees_count(".problem", 0).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_first_click_on_import_after_typing_an_account_imports_into_it() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "import").await;
    // The new preview comes after the click, or in the middle of it.
    for (account, is_slow_click) in [("Pocket", false), ("Purse", true)] {
        browser.visit("/import").await;
        let statement = format!("Date,Payee,Amount\n2026-03-14,{account} shop,-9.00\n");
        let path = install.write("bank.csv", statement);
        browser.pick_file("#picker", &path).await;
        browser.fill("[name=account]", account).await;

        browser.hold_responses().await;
        let at = middle_of(&browser, "[name=apply]").await;
        mouse(&browser, "mousePressed", &at, 1).await;
        if is_slow_click {
            browser.release_responses().await;
            mouse(&browser, "mouseReleased", &at, 1).await;
        } else {
            mouse(&browser, "mouseReleased", &at, 1).await;
            browser.release_responses().await;
        }
        browser.sees(".receipt", &format!("into {account}")).await;
    }
    let accounts = install.rows("SELECT account FROM transactions ORDER BY 1");
    assert_eq!(accounts.await, json!([["Pocket"], ["Purse"]]));
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn guessed_columns_are_confirmed_with_one_click_and_imported() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "import").await;
    let two_amounts = "2026-01-02,Lantern,-12.00,-14.10\n2026-01-03,Orchard,-8.00,-9.40\n";
    let path = install.write("bank.csv", two_amounts);
    browser.pick_file("#picker", &path).await;
    browser.sees(".question", "Which column").await;
    browser.screenshot("import-confirm").await;
    browser.press("These columns are right").await;
    browser.click("[name=apply]").await;
    browser.sees(".receipt", "Done").await;
    assert_eq!(install.rows(AMOUNTS).await, json!([[8], [12]]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_token_and_an_invitation_are_copied_with_or_without_the_clipboard_api() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let copy_and_paste = async || {
        browser.press("Copy").await;
        browser.sees("[data-copy]", "Copied").await;
        let secret = browser.texts("#secret").await.remove(0);
        browser.screenshot("copied").await;
        browser.visit("/").await;
        browser.fill("#message", "\u{e009}v").await;
        browser.sees_value("#message", &secret).await;
    };

    browser.visit("/settings/access").await;
    browser.fill("[hx-post$=tokens] input", "Scripts\n").await;
    copy_and_paste().await;

    browser.visit("/settings/access").await;
    // As on plain HTTP.
    browser.script("delete Navigator.prototype.clipboard").await;
    browser.press("Invite someone").await;
    copy_and_paste().await;
}
