//! The settings that change the ledger, over HTTP.

use serde_json::json;

use crate::site::Site;
use crate::support::text::between;

#[tokio::test]
async fn settings_change_accounts_categories_rules_and_memory() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "10").await;
    site.add("Bakery", "5", &[("account", "Main"), ("category", "Bread")])
        .await;
    let id = site.one("SELECT id FROM accounts").await;
    let account = format!("/settings/accounts/{id}");
    site.save(
        &account,
        &[("was", &site.was(&account).await), ("balance", "1,000")],
    )
    .await;
    let rows = site
        .install
        .rows("SELECT opening_balance, balance FROM accounts")
        .await;
    assert_eq!(rows, json!([[1005, 1000]]));

    site.save(
        "/settings/rules",
        &[("text", "bakery"), ("category", "Bread")],
    )
    .await;
    let twice = [("text", "BAKERY"), ("category", "Cake")];
    let message = site.refusal("/settings/rules", &twice).await;
    assert!(message.contains("already a rule"));
    let rule = format!("/settings/rules/{}", site.one("SELECT id FROM rules").await);
    site.save(&rule, &[("was", &site.was(&rule).await), ("text", "baker")])
        .await;
    site.save("/settings/categories", &[("name", "Food")]).await;
    let bread = site
        .one("SELECT id FROM categories WHERE name = 'Bread'")
        .await;
    site.save(
        &format!("/settings/categories/{bread}/merge"),
        &[("into", "Food")],
    )
    .await;
    let rows = site
        .install
        .rows("SELECT t.category, pattern, r.category FROM transactions t, rules r");
    assert_eq!(rows.await, json!([["Food", "baker", "Food"]]));

    site.save("/settings/memory", &[("fact", "Paid on the 25th")])
        .await;
    let page = site.client.page("/settings/memory").await;
    let memory = between(&page, "hx-delete=\"", "\"");
    site.save(
        memory,
        &[
            ("was", &site.was("/settings/memory").await),
            ("fact", "Paid weekly"),
        ],
    )
    .await;
    let page = site.client.page("/settings/memory").await;
    assert!(page.contains("value=\"Paid weekly\""));
    site.delete(memory).await;
    let page = site.client.page("/settings/memory").await;
    assert!(!page.contains("Paid weekly"));
}
