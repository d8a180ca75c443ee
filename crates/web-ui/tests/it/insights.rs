use crate::support::Site;

#[tokio::test]
async fn the_overview_opens_on_the_month_that_it_is_in_the_users_time_zone() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-10", "4.20", "Corner Bakery").await;
    site.set_clock("2026-03-31T20:00:00Z");
    let in_march = owner.page("/overview").await;
    assert!(in_march.contains("<strong>March 2026</strong>"));

    let region = [("currency", "USD"), ("time_zone", "Asia/Tokyo")];
    owner.submit("/settings/profile", &region).await;
    let in_april = owner.page("/overview").await;
    assert!(in_april.contains("<strong>April 2026</strong>"));
}
