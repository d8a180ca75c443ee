use ledger::{Currency, Money, NewPart, TransactionId, TransactionType};
use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn an_add_form_that_is_sent_again_adds_nothing_but_a_new_form_does() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for name in ["Main", "Spare"] {
        let account = [("name", name), ("kind", "cash"), ("currency", "USD")];
        owner.submit("/settings/accounts", &account).await;
    }
    let mut count = 0;
    for (movement, rows) in [("expense", 1), ("expense", 1), ("transfer-out", 2)] {
        let form = owner.page("/transactions/new").await;
        let (_, rest) = form.split_once(r#"name="opened" value=""#).unwrap();
        let (opened, _) = rest.split_once('"').unwrap();
        let fields = [
            ("opened", opened),
            ("type", movement),
            ("date", "2026-03-01"),
            ("amount", "5"),
            ("account", "Main"),
            ("other_account", "Spare"),
        ];
        let send = || owner.submit("/transactions/new", &fields);
        tokio::join!(send(), send());
        assert!(send().await.text.contains("added already"));
        count += rows;
        let stored = owner.rows("SELECT COUNT(*) FROM transactions").await;
        assert_eq!(stored, json!([[count]]));
    }
}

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

#[tokio::test]
async fn categorizing_everything_leaves_a_split_as_it_is_and_says_so() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "4", "Bakery").await;
    let market = owner.spend("2026-03-02", "30", "Market").await;
    let part = |cents: Option<i64>, category: &str| NewPart {
        amount: cents.map(|cents| Money::new(cents, Currency::USD)),
        category: category.into(),
        ..NewPart::default()
    };
    let parts = [part(Some(1000), "Home"), part(None, "Food")];
    let market = TransactionId(market.parse().unwrap());
    site.change(&owner, async |draft| draft.split(market, &parts).await)
        .await;

    let form = [("all", "2"), ("category", "Dining")];
    owner.submit("/transactions/bulk", &form).await;
    let filed = owner
        .rows("SELECT category FROM transactions ORDER BY amount")
        .await;
    assert_eq!(filed, json!([["Dining"], ["Home"], ["Food"]]));
    let summary = "Categorize 1 transaction as Dining, leaving 1 split unchanged";
    assert!(owner.page("/activity").await.contains(summary));
}

#[tokio::test]
async fn every_currency_list_has_a_withdrawn_currency_that_is_in_the_ledger() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for code in ["BGN", "HRK", "DEM", "CLF"] {
        let account = [("name", code), ("kind", "cash"), ("currency", code)];
        owner.submit("/settings/accounts", &account).await;
        let row = [
            ("type", "expense"),
            ("date", "2026-03-01"),
            ("amount", "5"),
            ("account", code),
        ];
        owner.submit("/transactions/new", &row).await;
        owner
            .submit("/settings/profile", &[("currency", code)])
            .await;
        let query = format!("SELECT id, account_id FROM transactions WHERE account = '{code}'");
        let ids = owner.rows(&query).await;
        for path in [
            format!("/transactions/{}", ids[0][0]),
            format!("/settings/accounts/{}", ids[0][1]),
            "/settings/profile".into(),
            "/settings/rates".into(),
        ] {
            let page = owner.page(&path).await;
            let words: Vec<&str> = page.split_whitespace().collect();
            let selected = format!(r#"value="{code}" selected"#);
            assert!(words.join(" ").contains(&selected), "{code} at {path}");
        }
    }
}

#[tokio::test]
async fn categorizing_passes_over_a_transfer_and_refuses_one_alone() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let market = owner.spend("2026-03-02", "30", "Market").await;
    let cash_back = NewPart {
        amount: Some(Money::new(1000, Currency::USD)),
        kind: Some(TransactionType::Transfer),
        ..NewPart::default()
    };
    let parts = [cash_back, NewPart::default()];
    let market = TransactionId(market.parse().unwrap());
    site.change(&owner, async |draft| draft.split(market, &parts).await)
        .await;

    let alone = owner.post("/transactions/bulk?type=transfer");
    let form = [("all", "1"), ("category", "Dining")];
    let refused = alone.form(&form).await;
    assert_eq!(refused.status, 422);
    assert!(refused.text.contains("A transfer has no category."));

    owner.submit("/transactions/bulk", &form).await;
    let dining = "SELECT type FROM transactions WHERE category = 'Dining'";
    assert_eq!(owner.rows(dining).await, json!([["expense"]]));
}

#[tokio::test]
async fn a_bulk_edit_sets_the_payee_type_and_category_that_are_given() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "4", "Tarn 1").await;
    owner.spend("2026-03-02", "6", "Tarn 2").await;
    let edit = async |fields: &[(&str, &str)]| {
        let form = [&[("all", "2"), ("action", "edit")], fields].concat();
        owner.post("/transactions/bulk").form(&form).await.status
    };
    let rows = "SELECT payee, type, category, SUM(flow) FROM transactions GROUP BY 1, 2, 3";

    assert_eq!(edit(&[("payee", " ")]).await, 422);
    assert_eq!(
        edit(&[("type", "transfer"), ("category", "Boat")]).await,
        422
    );
    edit(&[("payee", "Tarn"), ("type", "transfer")]).await;
    let moved = json!([["Tarn", "transfer", "Uncategorized", -10]]);
    assert_eq!(owner.rows(rows).await, moved);
    edit(&[("payee", ""), ("type", "expense"), ("category", "Boat")]).await;
    assert_eq!(
        owner.rows(rows).await,
        json!([["Tarn", "expense", "Boat", -10]])
    );
}
