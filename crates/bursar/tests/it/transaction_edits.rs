//! Adding and changing transactions through the pages, over HTTP.

use serde_json::json;

use crate::site::Site;
use crate::support::text::between;

#[tokio::test]
async fn a_stale_form_keeps_newer_changes_and_refuses_to_overwrite_one() {
    let site = Site::new().await;
    let path = format!("/transactions/{}", site.add("Bakery", "5", &[]).await);
    let was = site.was(&path).await;
    let form = |payee, amount| [("was", was.as_str()), ("payee", payee), ("amount", amount)];
    site.save(&path, &form("Bakery", "6.50")).await;
    site.save(&path, &form("Baker", "5.00")).await;
    let message = site.refusal(&path, &form("Bakery", "7")).await;
    assert!(message.contains("amount was changed elsewhere"));
    let rows = site
        .install
        .rows("SELECT payee, amount FROM transactions")
        .await;
    assert_eq!(rows, json!([["Baker", 6.5]]));
}

#[tokio::test]
async fn the_type_gives_the_direction_and_amounts_follow_the_locale() {
    let site = Site::new().await;
    site.save(
        "/settings/profile",
        &[
            ("currency", "USD"),
            ("locale", "de-DE"),
            ("time_zone", "UTC"),
        ],
    )
    .await;
    let path = format!("/transactions/{}", site.add("Laden", "1.500", &[]).await);
    for (kind, expected) in [
        ("refund", json!([["expense", -1500, 1500]])),
        ("income", json!([["income", 1500, 1500]])),
        ("transfer-out", json!([["transfer", -1500, -1500]])),
    ] {
        site.save(&path, &[("was", &site.was(&path).await), ("type", kind)])
            .await;
        let rows = site
            .install
            .rows("SELECT type, amount, flow FROM transactions")
            .await;
        assert_eq!(rows, expected);
    }
    let signed = [("was", &*site.was(&path).await), ("amount", "-3")];
    let message = site.refusal(&path, &signed).await;
    assert!(message.contains("without a sign"));
}

#[tokio::test]
async fn a_transfer_is_added_as_two_linked_rows_and_can_be_unlinked_and_linked_again() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "500").await;
    site.account("Euro", "savings", "EUR", "").await;
    let transfer = [
        ("type", "transfer-out"),
        ("account", "Main"),
        ("other_account", "Euro"),
    ];
    let lacking = [&transfer[..], &[("amount", "110"), ("date", "2026-03-10")]].concat();
    let message = site.refusal("/transactions/new", &lacking).await;
    assert!(message.contains("Euro is in EUR"));
    let whole = [&transfer[..], &[("other_amount", "100")]].concat();
    let id = site.add("", "110", &whole).await;
    assert_eq!(site.totals("").await, "2 transactions");
    let balances = site
        .install
        .rows("SELECT name, balance FROM accounts ORDER BY 1")
        .await;
    assert_eq!(balances, json!([["Euro", 100], ["Main", 390]]));

    let path = format!("/transactions/{id}/link");
    site.delete(&path).await;
    assert!(site.totals("").await.contains("Spent $110.00"));
    let page = site.client.page(&path).await;
    site.save(between(&page, "hx-post=\"", "\""), &[]).await;
    assert_eq!(site.totals("").await, "2 transactions");
}

#[tokio::test]
async fn a_split_must_add_up_and_a_filter_counts_only_its_matching_parts() {
    let site = Site::new().await;
    let id = site.add("Market", "50", &[]).await;
    let over = site
        .split(&id, &[["30", "Food", ""], ["25", "Home", ""]])
        .await;
    let body = over.text().await.unwrap();
    assert!(body.contains("$5.00 more than the transaction"));
    site.split(&id, &[["30", "Food", ""], ["", "Home", ""]])
        .await;
    assert_eq!(
        site.totals("category=home").await,
        "1 transaction Spent $20.00"
    );

    let everything = |count| {
        [
            ("all", count),
            ("action", "categorize"),
            ("category", "Garden"),
        ]
    };
    let path = "/transactions/bulk?category=Home";
    let message = site.refusal(path, &everything("2")).await;
    assert!(message.contains("The list changed"));
    site.save(path, &everything("1")).await;
    let rows = site
        .install
        .rows("SELECT category, amount FROM transactions ORDER BY 1")
        .await;
    assert_eq!(rows, json!([["Food", 30], ["Garden", 20]]));
}

#[tokio::test]
async fn always_files_the_next_import_even_after_the_payee_was_renamed() {
    let site = Site::new().await;
    site.import("Date,Description,Amount\n2026-03-14,QUILLON 4471,-9.00\n")
        .await;
    let id = site.one("SELECT id FROM transactions").await;
    let path = format!("/transactions/{id}");
    let was = site.was(&path).await;
    site.save(
        &path,
        &[
            ("was", &was),
            ("payee", "Fencing"),
            ("category", "Sport"),
            ("always", "on"),
        ],
    )
    .await;
    site.delete(&path).await;
    site.import("Date,Description,Amount\n2026-04-14,QUILLON 9920,-11.00\n")
        .await;
    let rows = site.install.rows("SELECT category FROM transactions").await;
    assert_eq!(rows, json!([["Sport"]]));
}

#[tokio::test]
async fn suggested_duplicates_are_merged_or_dismissed() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "").await;
    let file = "Date,Description,Amount\n2026-03-11,QUILLON,-9.00\n2026-03-11,TARN BOOKS,-31.00\n";
    site.import(file).await;
    site.add("Quillon", "9", &[("account", "Main"), ("note", "lesson")])
        .await;
    site.add("Tarn Books", "31", &[("account", "Main")]).await;
    assert_eq!(site.client.page("/transactions/review/count").await, "2");

    let page = site.client.page("/transactions/review").await;
    let pair = |payee| {
        page.split("<section")
            .find(|pair| pair.contains(payee))
            .unwrap()
    };
    let merge = between(pair("Quillon"), "type=\"button\" hx-post=\"", "\"");
    site.save(merge, &[]).await;
    let key = between(pair("Tarn Books"), r#"name="key" value=""#, "\"");
    site.save("/transactions/review/dismiss", &[("key", key)])
        .await;
    assert_eq!(site.client.page("/transactions/review/count").await, "");
    let rows = site
        .install
        .rows("SELECT amount, note FROM transactions ORDER BY 1")
        .await;
    assert_eq!(rows, json!([[9, "lesson"], [31, ""], [31, ""]]));
}
