use crate::support::{PASSWORD, Site};

#[tokio::test]
async fn the_first_visit_leads_to_the_chosen_start_though_the_time_zone_is_unknown() {
    let site = Site::new().await;
    let newcomer = site.newcomer("owner").await;
    let early = newcomer.get("/import").await;
    assert_eq!(early.header("location"), Some("/welcome"));

    let form = [
        ("password", PASSWORD),
        ("currency", "EUR"),
        ("locale", "de-DE"),
        ("time_zone", "Nowhere/Special"),
        ("start", "import"),
    ];
    let welcomed = newcomer.submit("/welcome", &form).await;
    assert_eq!(welcomed.header("hx-redirect"), Some("/import"));
    let owner = site.store.owner().await.unwrap();
    assert_eq!(owner.locale, "de-DE");
    assert_eq!(owner.time_zone, "UTC");
}

/// A browser sends no cookie for these.
#[tokio::test]
async fn a_phone_gets_the_manifest_and_its_icon_without_signing_in() {
    let site = Site::new().await;
    let page = site.member("owner").await.page("/").await;
    let (_, link) = page.split_once(r#"rel="manifest" href=""#).unwrap();
    let (address, _) = link.split_once('"').unwrap();

    let manifest = site.stranger().get(address).await.json();
    assert_eq!(manifest["display"], "standalone");
    let icon = manifest["icons"][0]["src"].as_str().unwrap();
    let icon_address = address.replace("manifest.json", icon);
    let response = site.stranger().get(&icon_address).await;
    assert_eq!(response.header("content-type"), Some("image/png"));
}
