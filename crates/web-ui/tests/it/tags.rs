//! Tags and paybacks on the Transactions and Rules pages.

use reports::listing::LINES_PER_PAGE;
use serde_json::json;

use crate::support::Site;

const TAGS: &str = "SELECT tags FROM transactions ORDER BY date, amount";

#[tokio::test]
async fn the_editor_and_the_split_form_set_tags_and_the_list_filters_by_them() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "4", "Bakery").await;
    let market = owner.spend("2026-03-02", "30", "Market").await;
    let path = format!("/transactions/{market}");
    owner.edit(&path, &[("tags", "Old, Trip")]).await;
    owner.edit(&path, &[("tags", "<b>Trip")]).await;
    let part = |amount, tags| {
        [
            ("amount", amount),
            ("category", "Home"),
            ("note", ""),
            ("tags", tags),
            ("type", "expense"),
        ]
    };
    let parts = [part("10", "Tax"), part("", "")].concat();
    owner.edit(&format!("{path}/split"), &parts).await;
    let expected = json!([[""], ["<b>Trip, Tax"], ["<b>Trip"]]);
    assert_eq!(owner.rows(TAGS).await, expected);

    let page = owner.page("/transactions?tag=tax").await;
    assert!(page.contains("$10.00") && !page.contains("Bakery"));
    assert!(!page.contains("<b>Trip"));
}

#[tokio::test]
async fn a_bulk_edit_adds_and_removes_tags_and_keeps_the_others() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let bakery = owner.spend("2026-03-01", "4", "Bakery").await;
    owner.spend("2026-03-02", "30", "Market").await;
    let bulk = "/transactions/bulk";
    owner
        .submit(bulk, &[("row", &bakery), ("tags", "Tax")])
        .await;
    owner.submit(bulk, &[("all", "2"), ("tags", "Trip")]).await;
    assert_eq!(owner.rows(TAGS).await, json!([["Tax, Trip"], ["Trip"]]));

    let untag = |tags| [("all", "2"), ("action", "untag"), ("tags", tags)];
    assert_eq!(owner.post(bulk).form(&untag(" ")).await.status, 422);
    owner.submit(bulk, &untag("trip")).await;
    assert_eq!(owner.rows(TAGS).await, json!([["Tax"], [""]]));
}

#[tokio::test]
async fn a_rule_that_only_tags_is_listed_and_reaches_past_rows() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "4", "Bakery").await;
    owner.spend("2026-03-02", "30", "Market").await;
    let rule = [("text", "market"), ("tags", "Tax"), ("past", "on")];
    owner.submit("/settings/rules", &rule).await;
    assert_eq!(owner.rows(TAGS).await, json!([[""], ["Tax"]]));
    assert!(owner.page("/settings/rules").await.contains("Tag with Tax"));
}

#[tokio::test]
async fn the_purchase_that_names_the_payer_is_offered_first_and_can_be_paid_back() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let tickets = owner.spend("2026-03-01", "60", "Bandshell").await;
    let owed = [("tags", "owed by Robin"), ("category", "Concerts")];
    owner.edit(&format!("/transactions/{tickets}"), &owed).await;
    for _ in 0..LINES_PER_PAGE {
        owner.spend("2026-03-02", "25", "Market").await;
    }
    let payment = owner.spend("2026-03-03", "25", "Robin Ashdown").await;
    let editor = format!("/transactions/{payment}");
    owner.edit(&editor, &[("type", "income")]).await;

    let path = format!("{editor}/payback");
    let offered = owner.page(&path).await;
    assert!(offered.find("Bandshell").unwrap() < offered.find("Market").unwrap());
    owner.submit(&format!("{path}/{tickets}"), &[]).await;
    let concerts = "SELECT SUM(amount) FROM transactions WHERE category = 'Concerts'";
    assert_eq!(owner.rows(concerts).await, json!([[35]]));
    owner.edit(&editor, &[("note", "Thanks")]).await;
    assert!(owner.page(&editor).await.contains("Not a payback"));

    owner.delete(&path).await;
    assert_eq!(owner.rows(concerts).await, json!([[60]]));
}
