//! Settings that decide who gets in, in a browser.

use crate::support::{Browser, Install, PASSWORD};

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_owner_sends_a_new_link_and_signs_out_and_its_user_gets_back_in() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.run(&["user", "add", "ana"]).await;
    install.session(&server, "ana").await;
    browser.visit("/settings/data").await;
    browser.screenshot("hand-over").await;

    browser.visit("/settings/access").await;
    browser.screenshot("people").await;
    browser.click("[aria-label='Manage ana']").await;
    browser.fill("dialog [name=password]", PASSWORD).await;
    browser.screenshot("person").await;
    browser.press("Make a new link").await;
    browser.sees("#secret", "/invite/").await;
    let link = browser.texts("#secret").await.remove(0);
    browser.click("dialog [data-close]").await;
    browser.press("Sign out").await;
    browser.sees("h1", "Sign in").await;
    browser.screenshot("signed-out").await;

    browser.visit(link.trim_start_matches(&server.url)).await;
    browser.screenshot("new-link").await;
    browser.press("Continue").await;
    browser.fill("[name=password]", "a new password").await;
    browser.screenshot("new-password").await;
    browser.press("Save password").await;
    browser.sees(".signed-in", "ana").await;
    browser.visit("/settings?provider=gemini").await;
    browser.screenshot("gemini").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_old_profile_tab_keeps_a_newer_currency_however_often_it_is_saved() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let other_tab = install.session(&server, "owner").await;
    browser.visit("/settings/profile").await;
    browser.select("[name=currency]", "GBP").await;
    browser.press("Save").await;
    browser.sees("form .hint", "£").await;

    other_tab
        .form("/settings/profile", &[("currency", "EUR")])
        .await;
    for (locale, example) in [("de-DE", "1.234.567,89"), ("en-IN", "€12,34,567.89")] {
        browser.fill("[name=locale]", locale).await;
        browser.press("Save").await;
        browser.sees("form .hint", example).await;
    }
}
