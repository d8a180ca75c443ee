//! A shared ledger through the real binary: commands, backups, two servers and two browsers.

use serde_json::{Value, json};
use testkit::TestDatabase;

use crate::support::{Browser, Client, Install, PASSWORD};

const COUNT: &str = "SELECT COUNT(*) FROM transactions";

async fn rows_seen_by(install: &Install, user: &str) -> usize {
    install
        .run(&["export", "--user", user])
        .await
        .lines()
        .count()
        - 1
}

#[tokio::test]
async fn a_user_is_added_to_a_ledger_which_outlasts_its_first_member_and_a_restore() {
    let install = Install::new().await;
    install.run(&["sample-data"]).await;
    let all = rows_seen_by(&install, "owner").await;
    let mistyped = install
        .refusal(&["user", "add", "ana", "--join", "ownr"])
        .await;
    assert!(mistyped.contains("no user called ownr"));
    install
        .run(&["user", "add", "ana", "--join", "owner"])
        .await;
    install.run(&["user", "add", "ben"]).await;
    install.run(&["backup", "shared.bursar"]).await;

    install
        .run(&["user", "remove", "owner", "--yes", "--new-owner", "ben"])
        .await;
    assert_eq!(rows_seen_by(&install, "ana").await, all);
    assert_eq!(rows_seen_by(&install, "ben").await, 0);

    install.run(&["restore", "shared.bursar"]).await;
    assert_eq!(rows_seen_by(&install, "ana").await, all);
    install.run(&["undo"]).await;
    assert_eq!(rows_seen_by(&install, "ana").await, 0);
}

async fn count(client: &Client) -> Value {
    let answer = client.post("/api/query", json!({ "query": COUNT })).await;
    answer.json::<Value>().await.unwrap()["rows"][0][0].take()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_a_member_removed_on_one_server_has_no_access_on_the_other() {
    let install = Install::on(TestDatabase::postgres().await);
    let (first, second) = tokio::join!(install.serve(), install.serve());
    let owner = install.session(&first, "owner").await;
    install.run(&["sample-data"]).await;
    install
        .run(&["user", "add", "ana", "--join", "owner"])
        .await;
    let ana = install.client(&second, "ana").await;
    assert_ne!(count(&ana).await, 0);

    let store = install.open_store().await;
    let id = store.user_named("ana").await.unwrap().unwrap().id.0;
    owner
        .form(
            &format!("/settings/members/{id}"),
            &[("password", PASSWORD)],
        )
        .await;
    assert_eq!(count(&ana).await, 0);
    assert_ne!(count(&owner).await, 0);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn two_people_in_two_browsers_keep_one_ledger_until_one_is_removed() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = Browser::first_visit(&server, "sample").await;
    owner.visit("/settings/access").await;
    owner.press("Invite a member").await;
    owner.sees("#secret", "/invite/").await;
    let link = owner.texts("#secret").await.remove(0);

    let ana = Browser::open(&server).await;
    ana.visit(link.trim_start_matches(&server.url)).await;
    ana.fill("[name=name]", "ana").await;
    ana.screenshot("join").await;
    ana.press("Continue").await;
    ana.fill("[name=password]", PASSWORD).await;
    ana.press("Get started").await;
    ana.sees(".signed-in", "ana").await;

    for browser in [&owner, &ana] {
        browser.visit("/transactions?q=Everything+Barn").await;
        browser.click("[data-field=payee] button").await;
        browser.find(".editor").await;
    }
    ana.fill(".editor [name=member]", "ana").await;
    ana.screenshot("row-member").await;
    ana.press("Save").await;
    ana.sees("#toasts", "Change the member").await;
    owner.fill(".editor [name=note]", "For the study").await;
    owner.press("Save").await;
    owner.sees("[data-field=payee]", "For the study").await;
    owner.sees("[data-field=account]", "ana").await;
    owner.visit("/activity").await;
    owner.sees(".changes", "ana").await;
    owner.screenshot("authors").await;

    owner.visit("/settings/access").await;
    owner.screenshot("sharing").await;
    owner
        .click("[aria-label='Remove ana from this ledger']")
        .await;
    owner.fill("dialog [name=password]", PASSWORD).await;
    owner.press("Remove from the ledger").await;
    owner.sees("#toasts", "Removed ana").await;
    ana.visit("/transactions").await;
    ana.sees("h2", "No transactions yet").await;
    owner.assert_no_errors().await;
    ana.assert_no_errors().await;
}
