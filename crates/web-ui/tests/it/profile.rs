use store::credentials::{self, Kind};
use store::passwords;

use crate::support::{Member, PASSWORD, Site};

const PROFILE: &str = "/settings/profile";

/// The home currency, the locale and the time zone.
async fn region(site: &Site) -> [String; 3] {
    let user = site.store.owner().await.unwrap();
    let ledger = ledger::Ledger::new(site.store.clone());
    let home = ledger.catalog(user.id).await.unwrap().home();
    [home.to_string(), user.locale, user.time_zone]
}

/// From a tab that was opened when nothing had been changed.
async fn save_old_tab(owner: &Member, currency: &str, time_zone: &str) -> u16 {
    let form = [
        (
            "was",
            r#"{"currency":"USD","locale":"en-US","time_zone":"UTC"}"#,
        ),
        ("currency", currency),
        ("locale", "en-US"),
        ("time_zone", time_zone),
    ];
    owner.post(PROFILE).form(&form).await.status.as_u16()
}

#[tokio::test]
async fn an_old_tab_saves_only_what_was_changed_in_it() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner
        .edit(PROFILE, &[("currency", "EUR"), ("locale", "de-DE")])
        .await;

    assert_eq!(save_old_tab(&owner, "USD", "Asia/Tokyo").await, 200);
    assert_eq!(region(&site).await, ["EUR", "de-DE", "Asia/Tokyo"]);
    assert_eq!(save_old_tab(&owner, "GBP", "UTC").await, 409);
    assert_eq!(region(&site).await, ["EUR", "de-DE", "Asia/Tokyo"]);
}

#[tokio::test]
async fn a_password_reset_leaves_the_region_alone() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let chosen = [("locale", "de-DE"), ("time_zone", "Europe/Berlin")];
    owner.edit(PROFILE, &chosen).await;

    let user = owner.user.id;
    passwords::replace(&site.store, user, None).await.unwrap();
    let secret = credentials::issue(&site.store, user, Kind::SignInLink, "").await;
    let link = format!("/sign-in/{}", secret.unwrap());
    let abroad = owner.with_cookie_from(&site.stranger().get(&link).await);
    assert!(!abroad.page("/welcome").await.contains("Home currency"));
    let form = [
        ("password", PASSWORD),
        ("currency", "JPY"),
        ("locale", "ja-JP"),
        ("time_zone", "Asia/Tokyo"),
    ];
    abroad.submit("/welcome", &form).await;
    assert_eq!(region(&site).await, ["USD", "de-DE", "Europe/Berlin"]);
}

#[tokio::test]
async fn a_country_is_not_taken_for_a_language() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for typed in ["UK", "uk", "CA", "US", "English", "en-"] {
        let refused = owner.post(PROFILE).form(&[("locale", typed)]).await;
        assert_eq!(refused.status, 422, "{typed}");
        assert!(refused.text.contains("en-GB"), "{typed}");
    }
    for (typed, stored) in [
        ("en-UK", "en-GB"),
        ("EN_us", "en-US"),
        ("uk-UA", "uk-UA"),
        ("de", "de"),
        ("zh-Hant-tw", "zh-Hant-TW"),
    ] {
        owner.edit(PROFILE, &[("locale", typed)]).await;
        assert_eq!(region(&site).await[1], stored);
    }
}

#[tokio::test]
async fn a_browser_that_says_uk_means_ukrainian() {
    let site = Site::new().await;
    let newcomer = site.newcomer("owner").await;
    let form = [
        ("password", PASSWORD),
        ("currency", "UAH"),
        ("locale", "uk"),
    ];
    newcomer.submit("/welcome", &form).await;
    assert_eq!(region(&site).await, ["UAH", "uk", "UTC"]);
}
