use axum::http::Method;
use store::credentials::{self, Kind};

use crate::support::Site;

#[tokio::test]
async fn a_session_is_found_among_other_cookies_until_it_is_thirty_days_old() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let secret = credentials::issue(&site.store, owner.user.id, Kind::Session, "").await;
    let cookies = format!("theme=dark; bursar_session={}; unnamed", secret.unwrap());
    let browser = site.stranger().with_header("cookie", &cookies);

    site.set_clock("2026-04-14T11:00:00Z");
    assert_eq!(browser.get("/budgets").await.status, 200);
    site.set_clock("2026-04-14T13:00:00Z");
    let expired = browser.get("/budgets").await;
    assert_eq!(expired.header("location"), Some("/sign-in?next=%2Fbudgets"));
}

#[tokio::test]
async fn a_token_opens_the_api_and_no_page() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let token = credentials::issue(&site.store, owner.user.id, Kind::ApiToken, "Script").await;
    let authorization = format!("bearer {}", token.unwrap());
    let script = site.stranger().with_header("authorization", &authorization);

    assert_eq!(script.get("/api/changes").await.status, 200);
    assert_eq!(script.get("/activity").await.status, 303);
}

#[tokio::test]
async fn a_link_checker_does_not_use_a_sign_in_link_up() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let secret = credentials::issue(&site.store, owner.user.id, Kind::SignInLink, "").await;
    let link = format!("/sign-in/{}", secret.unwrap());
    let browser = site.stranger();

    assert_eq!(browser.request(Method::HEAD, &link).await.status, 405);
    assert_eq!(browser.get(&link).await.status, 303);
    assert_eq!(browser.get(&link).await.status, 401);
}

#[tokio::test]
async fn an_error_is_a_page_for_a_browser_and_json_for_anything_else() {
    let site = Site::new().await;
    let browser = site.stranger().with_header("accept", "text/html");

    let page = browser.get("/nowhere").await;
    assert_eq!(page.status, 404);
    assert!(page.text.contains("<html") && page.text.contains("There is no such page."));
    for client in [site.stranger(), browser.with_header("hx-request", "true")] {
        let problem = client.get("/nowhere").await.json();
        assert_eq!(problem["message"], "There is no such page.");
    }
}
