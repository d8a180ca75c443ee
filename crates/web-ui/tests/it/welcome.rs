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
