//! Settings > Connections, and where a connection's trouble shows.

use axum::http::Method;
use serde_json::json;
use testkit::banks::{APPLICATION_ID, application_key};

use crate::support::{Member, PASSWORD, Site};

const LIST: &str = "/settings/connections";
const SETUP: &str = "/settings/connections/enable-banking";
const COUNT: &str = "SELECT COUNT(*) FROM transactions";

async fn site_with_a_bank() -> (Site, Member) {
    let site = Site::offline().await;
    site.banks.world().open("Harbor <b>Bank", "Checking", "USD");
    site.banks.book("Checking", 2, -1250, "Corner Grocer");
    let owner = site.member("owner").await;
    (site, owner)
}

/// Takes the page of links, and returns the connection's path.
async fn link_to_a_new_account(owner: &Member, links: &str) -> String {
    let page = owner.page(links).await;
    let (_, rest) = page.split_once(r#"<select name=""#).unwrap();
    let (field, _) = rest.split_once('"').unwrap();
    // Twice, as after a lost answer.
    for _ in 0..2 {
        owner.submit(links, &[(field, "new:checking")]).await;
    }
    links.trim_end_matches("/links").to_owned()
}

async fn connect_simplefin(site: &Site, owner: &Member) -> String {
    let token = site.banks.setup_token();
    let connected = owner
        .submit(&format!("{LIST}/simplefin"), &[("token", &token)])
        .await;
    link_to_a_new_account(owner, connected.header("hx-redirect").unwrap()).await
}

/// Returns the address that the bank sends them back to.
async fn visit_bank(site: &Site, owner: &Member) -> String {
    let key = application_key();
    let application = [("id", APPLICATION_ID), ("key", key.as_str())];
    owner
        .submit(&format!("{SETUP}/application"), &application)
        .await;
    let bank = [("country", "FI"), ("bank", "Harbor <b>Bank")];
    let sent = owner.submit(SETUP, &bank).await;
    site.banks.consent_at(sent.header("hx-redirect").unwrap())
}

#[tokio::test]
async fn a_token_leads_to_the_choice_of_accounts_and_a_first_sync() {
    let (site, owner) = site_with_a_bank().await;
    let connection = connect_simplefin(&site, &owner).await;
    assert_eq!(
        owner.rows("SELECT name FROM accounts").await,
        json!([["Checking"]])
    );
    assert_eq!(owner.rows(COUNT).await, json!([[1]]));

    site.banks.book("Checking", 0, -350, "Bean There");
    let toast = owner.submit(&format!("{connection}/sync"), &[]).await.text;
    assert!(
        toast.contains("1 new transaction") && toast.contains("/undo"),
        "{toast}"
    );
    for page in [LIST, "/activity"] {
        let page = owner.page(page).await;
        assert!(
            page.contains("SimpleFIN (Harbor") && !page.contains("<b>Bank"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn trouble_shows_on_the_overview_and_accounts_until_a_reconnection() {
    let (site, owner) = site_with_a_bank().await;
    let connection = connect_simplefin(&site, &owner).await;
    site.banks.revoke_tokens();
    owner.submit(&format!("{connection}/sync"), &[]).await;
    for page in ["/overview", "/accounts", LIST] {
        assert!(owner.page(page).await.contains("new setup token"), "{page}");
    }

    let token = site.banks.setup_token();
    owner
        .submit(&format!("{connection}/token"), &[("token", &token)])
        .await;
    assert!(!owner.page("/overview").await.contains("new setup token"));
    assert_eq!(owner.rows(COUNT).await, json!([[1]]));
}

#[tokio::test]
async fn a_bank_sends_the_user_back_or_they_paste_the_address() {
    let (site, owner) = site_with_a_bank().await;
    let address = visit_bank(&site, &owner).await;
    assert!(
        owner
            .page(&format!("{SETUP}?country=FI"))
            .await
            .contains("Harbor")
    );
    assert!(
        owner
            .page(&format!("{SETUP}?country=DE"))
            .await
            .contains("lists no bank")
    );
    let (_, query) = address.split_once('?').unwrap();
    let back = owner.get(&format!("{SETUP}/return?{query}")).await;
    let connection = link_to_a_new_account(&owner, back.header("location").unwrap()).await;
    assert!(!owner.page(LIST).await.contains(r#"name="address""#));

    site.banks.book("Checking", 0, -350, "Bean There");
    let sent = owner.submit(&format!("{connection}/consent"), &[]).await;
    let address = site.banks.consent_at(sent.header("hx-redirect").unwrap());
    assert!(owner.page(LIST).await.contains(r#"name="address""#));
    owner
        .submit(&format!("{SETUP}/return"), &[("address", &address)])
        .await;
    assert_eq!(owner.rows(COUNT).await, json!([[2]]));
}

#[tokio::test]
async fn saving_the_links_says_when_the_quota_is_used_up() {
    let (site, owner) = site_with_a_bank().await;
    let address = visit_bank(&site, &owner).await;
    let back = owner
        .submit(&format!("{SETUP}/return"), &[("address", &address)])
        .await;
    let links = back.header("hx-redirect").unwrap();
    let connection = link_to_a_new_account(&owner, links).await;
    owner.submit(&format!("{connection}/sync"), &[]).await;
    let toast = owner.submit(links, &[]).await.text;
    assert!(toast.contains("used up"), "{toast}");
}

#[tokio::test]
async fn the_rates_are_turned_on_and_off() {
    let (site, owner) = site_with_a_bank().await;
    assert!(owner.page(LIST).await.contains("Turn on"));
    assert!(site.banks.world().requests.is_empty());
    owner.submit(&format!("{LIST}/ecb"), &[]).await;
    assert_eq!(site.banks.world().requests.len(), 1);

    let page = owner.page(LIST).await;
    assert!(!page.contains("Turn on"));
    let (_, rest) = page.split_once(r#"hx-delete=""#).unwrap();
    owner.delete(rest.split_once('"').unwrap().0).await;
    assert!(owner.page(LIST).await.contains("Turn on"));
}

#[tokio::test]
async fn secrets_are_stored_sealed_and_go_with_the_connection_or_the_user() {
    let (site, owner) = site_with_a_bank().await;
    let connection = connect_simplefin(&site, &owner).await;
    visit_bank(&site, &owner).await;
    let dump = site.dump().await;
    let export = owner.page("/settings/export/json").await;
    let everything = format!("{dump:?}{export}{}", owner.page(LIST).await);
    let key_line = application_key().lines().nth(1).unwrap().to_owned();
    for secret in [site.banks.passwords().remove(0), key_line] {
        assert!(!everything.contains(&secret));
        assert!(!everything.contains(&hex::encode_upper(&secret)));
    }

    owner.request(Method::DELETE, &connection).await.accepted();
    assert!(site.dump().await["connections"].is_empty());
    assert_eq!(owner.rows(COUNT).await, json!([[1]]));

    owner.submit(&format!("{LIST}/ecb"), &[]).await;
    owner
        .submit("/settings/delete-everything", &[("password", PASSWORD)])
        .await;
    let dump = site.dump().await;
    for table in ["connections", "connection_requests", "bank_applications"] {
        assert!(dump[table].is_empty(), "{table}");
    }
}

#[tokio::test]
async fn a_partner_sees_trouble_and_a_member_who_leaves_feeds_the_ledger_no_longer() {
    let (site, owner) = site_with_a_bank().await;
    let partner = site.member("partner").await;
    let address = visit_bank(&site, &partner).await;
    let paste = format!("{SETUP}/return");
    let back = partner.submit(&paste, &[("address", &address)]).await;
    link_to_a_new_account(&partner, back.header("hx-redirect").unwrap()).await;
    partner.join(&owner).await;
    assert!(partner.page(LIST).await.contains("Paused"));

    let address = visit_bank(&site, &partner).await;
    let back = partner.submit(&paste, &[("address", &address)]).await;
    let shared = link_to_a_new_account(&partner, back.header("hx-redirect").unwrap()).await;
    assert_eq!(owner.rows(COUNT).await, json!([[1]]));
    site.banks.revoke_consents();
    partner.submit(&format!("{shared}/sync"), &[]).await;
    assert!(
        owner
            .page("/overview")
            .await
            .contains("Only partner can change")
    );

    owner.remove(&partner).await;
    assert!(!owner.page(LIST).await.contains("Harbor"));
    assert!(!partner.page(LIST).await.contains("Paused"));
    assert_eq!(site.dump().await["connections"].len(), 1);
}
