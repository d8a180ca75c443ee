//! What is typed outside the message box, or while the page changes around it.

use super::*;

/// The Transactions page, with the newest row's editor open.
async fn open_editor(install: &Install, server: &Server) -> Browser {
    let browser = Browser::first_visit(server, "empty").await;
    install.write("bank.csv", STATEMENT);
    let import = ["import", "bank.csv", "--account", "Main"];
    install.run(&import).await;
    browser.visit("/transactions").await;
    browser.click(".ledger .plain").await;
    browser.find(".editor").await;
    browser
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_save_refused_for_a_conflict_keeps_the_editor_its_message_and_the_text() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = open_editor(&install, &server).await;
    let change_elsewhere = "const form = document.querySelector('.editor form');
        const body = new URLSearchParams(new FormData(form));
        body.set('note', 'theirs');
        await fetch(form.getAttribute('hx-post'), { method: 'POST', body })";
    browser.script(change_elsewhere).await;

    browser.fill(".editor [name=note]", "mine").await;
    for button in ["Save", "Split"] {
        browser.press(button).await;
        browser.sees(".editor .problem", "changed elsewhere").await;
        browser
            .sees(".editor .problem", "It is now “theirs”.")
            .await;
        browser.sees_count("[data-busy]", 0).await;
        browser.sees_value(".editor [name=note]", "mine").await;
    }
    browser.sees_count("dialog[open]", 0).await;
    browser.screenshot("conflict").await;
    assert_eq!(install.rows(NEWEST).await[0][1], "theirs");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn split_and_link_first_save_what_was_typed() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = open_editor(&install, &server).await;
    browser.fill(".editor [name=note]", "paint").await;
    browser.press("Link a transfer").await;
    browser.sees("dialog[open] h2", "The other side").await;
    browser.click("dialog [data-close]").await;
    browser.sees(".ledger .hint", "paint").await;

    browser.click(".ledger .plain").await;
    browser.fill(".editor [name=payee]", "Tarn Supply").await;
    browser.press("Split").await;
    browser.sees("dialog[open] h2", "Tarn Supply").await;
    browser.fill(".split [name=amount]", "60").await;
    browser.fill(".split [name=category]", "Home").await;
    browser.press("Save the split").await;
    browser.sees(".part", "Home $60.00").await;
    browser.sees(".ledger .hint", "paint").await;
    assert_eq!(install.rows(NEWEST).await[0][0], "Tarn Supply");
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_unsaved_edit_outlasts_a_click_on_another_row_and_another_change() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = open_editor(&install, &server).await;
    browser.fill(".editor [name=note]", "paint").await;
    browser.click(".ledger tr:last-child .plain").await;
    browser.sees(".editor .problem", "Save or cancel").await;

    browser.press("Add").await;
    browser.fill("dialog [name=amount]", "3").await;
    for kind in ["mousePressed", "mouseReleased"] {
        let beside = json!({ "type": kind, "x": 5, "y": 5, "button": "left", "clickCount": 1 });
        browser.devtools("Input.dispatchMouseEvent", beside).await;
    }
    browser.press("Add transaction").await;
    browser.sees("#totals", "3 transactions").await;

    browser.sees_value(".editor [name=note]", "paint").await;
    browser.press("Save").await;
    browser.sees(".ledger .hint", "paint").await;
    browser.sees_count(".editor", 0).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_unsaved_edit_outlasts_a_search_that_hides_its_row() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = open_editor(&install, &server).await;
    browser.fill(".editor [name=note]", "paint").await;
    browser.fill("#search", "nothing").await;
    browser.sees(".empty", "Nothing matches").await;
    browser.sees_value(".editor [name=note]", "paint").await;
    browser.fill("#search", "tarn").await;
    browser.find("tr + .editor").await;
    browser.fill("#search", "quillon").await;
    browser.sees(".plain", "Quillon").await;
    browser.find("#set-aside .editor").await;
    browser.screenshot("set-aside").await;
    browser.press("Save").await;
    browser.sees_count(".editor, #set-aside", 0).await;
    assert_eq!(install.rows(NEWEST).await[0][1], "paint");
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn unlink_succeeds_when_the_amount_typed_has_parted_the_sides() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    for (account, amount) in [("Main", -50), ("Savings", 50)] {
        let statement = format!("Date,Payee,Amount\n2026-03-14,Transfer to savings,{amount}\n");
        install.write("bank.csv", &statement);
        let sign = "--positive-is=income";
        let import = ["import", "bank.csv", "--account", account, sign];
        install.run(&import).await;
    }
    browser.visit("/transactions").await;
    browser.click(".ledger .plain").await;
    browser.fill(".editor [name=amount]", "40").await;
    let record_unlinking = "document.addEventListener('htmx:after:request', ({ detail }) => {
        const { request, response } = detail.ctx;
        if (request.method === 'DELETE') document.documentElement.dataset.status = response.status;
    })";
    browser.script(record_unlinking).await;
    browser.press("Unlink").await;
    browser.find("[data-status='204']").await;
    browser.sees(".ledger .number", "40.00").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn unsaved_text_in_a_skill_outlasts_the_switch_and_another_file_and_a_save_is_undone() {
    let saved = "---\nname: brief\ndescription: Use for reports.\n---\nOne sentence.";
    let edited = format!("{saved} Or two.");
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/skills/_new").await;
    browser.fill("#source", saved).await;
    browser.press("Save").await;
    browser.sees("h1", "brief").await;

    browser.type_into("#source", " Or two.").await;
    browser.select("#switch-brief", "always-on").await;
    browser.sees(".toast", "brief is always on").await;
    browser.find("[value=always-on][selected]").await;
    browser.sees("#unsaved-files", "SKILL.md").await;
    browser.sees_value("#source", &edited).await;

    browser.fill("[name=file]", "notes.md\n").await;
    browser.sees("#editor label", "notes.md").await;
    browser.fill("#source", "Half a note").await;
    browser.click("#unsaved-files a").await;
    browser.sees_value("#source", &edited).await;
    browser.press("Save").await;
    browser.sees("button", "Restore the previous version").await;
    assert_eq!(browser.texts("#unsaved-files a").await, ["notes.md"]);
    browser.screenshot("skill-unsaved").await;
    browser.press("Restore the previous version").await;
    browser.sees_value("#source", saved).await;

    browser.click("#unsaved-files a").await;
    browser.sees_value("#source", "Half a note").await;
    browser.press("Discard unsaved text").await;
    browser.sees_value("#source", "").await;
    browser.sees_count("#unsaved-files a", 0).await;

    browser.visit("/skills/brief").await;
    let renamed = saved.replace("brief", "terse");
    browser.fill("#source", &renamed).await;
    browser.press("Save").await;
    browser.sees("h1", "terse").await;
    browser.find("[value=always-on][selected]").await;
    browser.visit("/skills/brief").await;
    browser.find("[value=off][selected]").await;
    browser.sees_value("#source", saved).await;
    browser.sees("button", "Restore the previous version").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_draft_stays_while_older_chats_are_listed() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let session = install.session(&server, "owner").await;
    for _ in 0..61 {
        session.form("/chat", &[("text", "Hello")]).await;
    }
    browser.visit("/").await;
    browser.fill("#message", "Half a thought").await;
    browser
        .script("document.querySelector('#older-chats').scrollIntoView()")
        .await;
    browser.screenshot("older-chats").await;
    browser.press("Show older chats").await;
    browser.sees_count("#threads a", 61).await;
    browser.sees_value("#message", "Half a thought").await;

    browser.click("#threads a").await;
    browser.find(".turn").await;
    browser.press("Show older chats").await;
    browser.sees_count("#threads a", 61).await;
    let mark_list = "document.querySelector('#threads').dataset.old = ''";
    browser.script(mark_list).await;
    browser.say("Goodbye").await;
    browser.sees_count("#threads[data-old]", 0).await;
    browser.sees_count("#threads a", 61).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn text_typed_while_a_fact_is_being_saved_stays() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/settings/memory").await;
    let field = "[data-reset] [name=fact]";
    browser.hold_responses().await;
    browser.fill(field, "Rent is due\nPayday is").await;
    browser.release_responses().await;
    browser.sees(".toast", "Remember “Rent is due”").await;
    browser.sees_count("[data-busy]", 0).await;
    browser.sees_value(field, "Payday is").await;
}
