//! Adding and correcting items on the Recurring page.

use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn an_item_is_ended_dismissed_and_added() {
    let site = Site::new().await;
    site.set_clock("2026-03-20T12:00:00Z");
    let owner = site.member("owner").await;
    for date in ["2026-01-10", "2026-02-10", "2026-03-10"] {
        owner.spend(date, "12", "Lantern").await;
    }
    let key = &owner.rows("SELECT item_id FROM recurring").await[0][0];
    let path = format!("/recurring/{key}");
    assert!(owner.page(&path).await.contains("I cancelled it"));
    for (action, shown) in [
        ("end", "2 payments left"),
        ("cancel", "Cancelled"),
        ("dismiss", "Not recurring (1)"),
    ] {
        let fields = [("action", action), ("ends_on", "2026-05-31")];
        owner.submit(&path, &fields).await.accepted();
        assert!(owner.page("/recurring").await.contains(shown), "{shown}");
    }

    let add = async |amount, ends_on| {
        let fields = [
            ("payee", "<Tutor>"),
            ("account", "Cash"),
            ("amount", amount),
            ("frequency", "twice a month"),
            ("first_due", "2026-04-01"),
            ("ends_on", ends_on),
        ];
        owner.post("/recurring/new").form(&fields).await
    };
    assert!(add("0", "").await.text.contains("above zero"));
    assert!(
        add("40", "2026-03-01")
            .await
            .text
            .contains("before its first payment")
    );
    for _ in 0..2 {
        add("40", "").await.accepted();
    }
    let added = "SELECT next_date, yearly_cost FROM recurring WHERE status = 'active'";
    assert_eq!(owner.rows(added).await, json!([["2026-04-01", 960]]));
    let page = owner.page("/recurring?year=true").await;
    assert!(page.contains("Not seen yet") && page.contains("The next 12 months"));
    assert!(!page.contains("<Tutor>"));
}
