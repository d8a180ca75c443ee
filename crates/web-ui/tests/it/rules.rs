use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn a_rule_shows_its_matches_as_typed_and_then_explains_the_row() {
    let site = Site::new().await;
    let member = site.member("ada").await;
    let row = member.spend("2026-01-05", "4", "<b>Kettle</b>").await;
    member.spend("2026-01-06", "9", "Kettlebell").await;
    let before = site.dump().await;
    let typed =
        async |fields: &[(&str, &str)]| member.submit("/settings/rules/matches", fields).await.text;
    let found = typed(&[("text", "kettle")]).await;
    assert!(
        found.contains("It matches 1 transaction so far."),
        "{found}"
    );
    assert!(!found.contains("<b>"));
    let found = typed(&[
        ("text", "kettle"),
        ("matching", "anywhere"),
        ("category", "Tea"),
    ])
    .await;
    assert!(found.contains("2 would change."), "{found}");
    let found = typed(&[("least", "9"), ("most", "4")]).await;
    assert!(found.contains("Swap them."), "{found}");
    assert_eq!(site.dump().await, before);

    let rule = [("text", "kettle"), ("category", "Tea"), ("past", "on")];
    member.submit("/settings/rules", &rule).await;
    let editor = format!("/transactions/{row}");
    assert!(
        member
            .page(&editor)
            .await
            .contains("Filed by your rule for “kettle”.")
    );
    let id = member.rows("SELECT id FROM rules").await[0][0].clone();
    member.delete(&format!("/settings/rules/{id}")).await;
    assert!(
        member
            .page(&editor)
            .await
            .contains("since been changed or deleted")
    );
}

#[tokio::test]
async fn an_old_tab_is_told_that_its_rule_may_have_been_edited() {
    let site = Site::new().await;
    let member = site.member("ada").await;
    let was = r#"{"category": "Tea"}"#;
    let filing = |category| [("text", "kettle"), ("category", category), ("was", was)];
    member.submit("/settings/rules", &filing("Tea")).await;
    let id = member.rows("SELECT id FROM rules").await[0][0].clone();
    let address = format!("/settings/rules/{id}");
    member.submit(&address, &filing("Home")).await;

    let refusal = member.post(&address).form(&filing("Gifts")).await.text;
    assert!(refusal.contains("edited or deleted"), "{refusal}");
    let categories = member.rows("SELECT category FROM rules").await;
    assert_eq!(categories, json!([["Home"]]));
}

#[tokio::test]
async fn ticked_payees_are_merged() {
    let site = Site::new().await;
    let member = site.member("ada").await;
    for payee in ["Kettle", "Kettle Ltd", "Harbor"] {
        member.spend("2026-01-05", "4", payee).await;
    }
    let page = member.page("/settings/payees?q=kett").await;
    assert!(page.contains("Kettle Ltd") && !page.contains("Harbor"));
    let form = [
        ("payee", "Kettle"),
        ("payee", "Kettle Ltd"),
        ("name", "The Kettle"),
    ];
    let toast = member.submit("/settings/payees", &form).await.text;
    assert!(toast.contains("Merge 2 payees into The Kettle"), "{toast}");
    let payees = member.rows("SELECT DISTINCT payee FROM transactions ORDER BY 1");
    assert_eq!(payees.await, json!([["Harbor"], ["The Kettle"]]));
}
