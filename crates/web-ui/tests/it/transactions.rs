use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn a_bulk_edit_changes_every_ticked_row_and_no_other() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let bakery = owner.spend("2026-03-01", "4.20", "Bakery").await;
    owner.spend("2026-03-02", "30", "Garage").await;
    let cafe = owner.spend("2026-03-03", "3.10", "Cafe").await;

    let form = [
        ("action", "categorize"),
        ("category", "Dining"),
        ("row", &bakery),
        ("row", &cafe),
    ];
    owner.submit("/transactions/bulk", &form).await;
    let dining = "SELECT payee FROM transactions WHERE category = 'Dining' ORDER BY date";
    assert_eq!(owner.rows(dining).await, json!([["Bakery"], ["Cafe"]]));
}
