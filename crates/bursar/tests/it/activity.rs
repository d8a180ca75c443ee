//! The Activity page, over HTTP.

use crate::site::Site;
use crate::support::text::between;

#[tokio::test]
async fn activity_pages_through_the_rows_of_a_change_that_only_its_owner_sees() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let page = site.client.page("/activity").await;
    assert!(page.contains("Command line"));
    let id = between(&page, "id=\"change-", "\"");
    assert_eq!(
        site.totals(&format!("change={id}")).await,
        site.totals("").await
    );
    let page = site.client.page(&format!("/activity/{id}?page=3")).await;
    assert!(page.contains("51–75 of"));

    site.install.run(&["user", "add", "guest"]).await;
    let guest = site.install.session(&site.server, "guest").await;
    let row = site.one("SELECT transaction_id FROM transactions").await;
    for path in [format!("/activity/{id}"), format!("/transactions/{row}")] {
        assert_eq!(guest.get(&path).await.status(), 404, "{path}");
    }
}
