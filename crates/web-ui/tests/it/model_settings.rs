use testkit::says;

use crate::support::Site;

/// What a text field of the page holds.
fn value_of<'a>(page: &'a str, field: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!(r#"name="{field}""#)).unwrap();
    let (_, rest) = rest.split_once(r#"value=""#).unwrap();
    rest.split_once('"').unwrap().0
}

#[tokio::test]
async fn coming_back_to_a_provider_finds_its_model_address_window_and_key() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let address = site.model.url();
    let fields = [
        ("model", "small-7b"),
        ("base_url", &address),
        ("context_tokens", "64000"),
    ];
    let with_key = [("provider", "compatible"), ("key", "sk-invented")];
    owner
        .submit("/settings", &[&with_key[..], &fields].concat())
        .await;
    owner.submit("/settings", &[("provider", "offline")]).await;

    let unused = owner.page("/settings?provider=ollama").await;
    assert_eq!(value_of(&unused, "model"), "");
    let page = owner.page("/settings?provider=compatible").await;
    let shown = fields.map(|(name, _)| (name, value_of(&page, name)));
    assert_eq!(shown, fields);

    // Format 4 remembered only the address that a key was entered for.
    sqlx::query("DELETE FROM preferences")
        .execute(site.store.writer())
        .await
        .unwrap();
    let upgraded = owner.page("/settings?provider=compatible").await;
    assert_eq!(value_of(&upgraded, "base_url"), address);

    let without_key = [("provider", "compatible"), ("key", "")];
    owner
        .submit("/settings", &[&without_key[..], &shown].concat())
        .await;
    site.model.then([says("Hello.")]);
    owner.say("Hello").await;
    assert_eq!(
        site.model.headers()[0]["authorization"],
        "Bearer sk-invented"
    );
}

#[tokio::test]
async fn gemini_comes_with_a_warning_about_its_free_tier() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    assert!(
        owner
            .page("/settings?provider=gemini")
            .await
            .contains("free tier")
    );
    assert!(
        !owner
            .page("/settings?provider=ollama")
            .await
            .contains("free tier")
    );
}
