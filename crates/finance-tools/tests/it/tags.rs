//! Tags and paybacks in chat, and the tools of the skills that read them.

use serde_json::{Value, json};

use crate::support::*;

fn spent(date: &str, amount: &str, payee: &str, category: &str, tags: &[&str]) -> Value {
    json!({
        "date": date, "amount": amount, "type": "expense",
        "payee": payee, "category": category, "tags": tags,
    })
}

fn with(mut item: Value, field: &str, value: &str) -> Value {
    item[field] = value.into();
    item
}

/// These columns of a tool's result, which has no hint to distract the model.
async fn columns(app: &App, tool: &str, arguments: Value, names: &[&str]) -> Value {
    let result = app.call(tool, arguments).await;
    assert!(result["ok"] == true && result["hint"].is_null(), "{result}");
    let all = result["columns"].as_array().unwrap();
    let index = |name: &&str| all.iter().position(|column| column == name).unwrap();
    let chosen = |row: &Value| -> Value { names.iter().map(|it| row[index(it)].clone()).collect() };
    result["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(chosen)
        .collect()
}

#[tokio::test]
async fn logging_editing_and_splitting_take_tags() {
    let app = App::new().await;
    let transfer = json!({
        "amount": "50", "type": "transfer", "account": "Main", "toAccount": "Pot", "tags": ["Boat"],
    });
    app.log(json!([
        spent("2026-03-01", "30", "Market", "Home", &["Old"]),
        transfer
    ]))
    .await;
    let query = "SELECT transaction_id AS id FROM transactions WHERE payee = 'Market'";
    let edit = json!({ "query": query, "addTags": ["Trip"], "removeTags": ["old"] });
    app.change("edit_transactions", edit).await;
    let parts =
        json!([{ "category": "Home", "amount": 10, "tags": ["Tax"] }, { "category": "Food" }]);
    app.change(
        "split_transactions",
        json!({ "query": query, "parts": parts }),
    )
    .await;

    let by_tag =
        "SELECT tag, COUNT(*), SUM(flow) FROM transactions JOIN tags USING (id) GROUP BY 1";
    let expected = json!([["Boat", 2, 0], ["Tax", 1, -10], ["Trip", 2, -30]]);
    assert_eq!(app.rows(by_tag).await, expected);
    let misspelt = json!({ "query": "SELECT id FROM tags WHERE tag = 'Trips'" });
    assert_has(&app.call("run_sql", misspelt).await["hint"], "tag 'Trip'");
}

#[tokio::test]
async fn who_owes_takes_off_a_payment_once_it_is_marked() {
    let app = App::new().await;
    app.log(json!([
        spent(
            "2026-03-01",
            "64",
            "Bandshell",
            "Concerts",
            &["owed by Robin"]
        ),
        spent(
            "2026-03-02",
            "21.50",
            "Taco Comet",
            "Dining",
            &["Owed by robin", "Trip"]
        ),
        with(
            spent(
                "2026-03-03",
                "900",
                "Noodle Bar",
                "Dining",
                &["owed by Robin"]
            ),
            "currency",
            "JPY"
        ),
        spent(
            "2026-03-04",
            "12",
            "Zipwheel",
            "Transport",
            &["Reimbursable"]
        ),
        with(
            spent("2026-03-05", "40", "Robin Ashdown", "", &[]),
            "type",
            "income"
        ),
        with(
            spent("2026-03-06", "900", "Payroll", "", &[]),
            "type",
            "income"
        ),
    ]))
    .await;
    let unmarked = columns(&app, "possible_paybacks", json!({}), &["payee"]).await;
    assert_eq!(unmarked, json!([["Robin Ashdown"]]));

    let purchase = app
        .rows("SELECT id FROM transactions WHERE amount_minor = 6400 AND NOT rate_missing")
        .await;
    let query = "SELECT id FROM transactions WHERE payee = 'Robin Ashdown'";
    app.change(
        "pay_back",
        json!({ "query": query, "purchaseId": purchase[0][0] }),
    )
    .await;
    let names = [
        "person",
        "paid_back",
        "still_owed",
        "not_converted",
        "total_owed",
    ];
    let expected = json!([
        ["Robin", 40, 45.5, 1, 57.5],
        ["Reimbursable", 0, 12, 0, 57.5]
    ]);
    assert_eq!(columns(&app, "who_owes", json!({}), &names).await, expected);
    let rows = columns(&app, "owed_rows", json!({ "person": "robin" }), &["owed"]).await;
    assert_eq!(rows, json!([[-40], [null], [21.5], [64]]));
    assert_eq!(
        app.call("possible_paybacks", json!({})).await["rows"],
        json!([])
    );

    app.change("pay_back", json!({ "query": query, "unlink": true }))
        .await;
    let owed = columns(&app, "who_owes", json!({}), &["still_owed"]).await;
    assert_eq!(owed[0][0], 85.5);
}

#[tokio::test]
async fn the_samples_trip_is_found_without_the_bills_and_totalled() {
    let app = App::with_sample_data().await;
    let days = "SELECT MIN(date), MAX(date) FROM transactions WHERE original_currency = 'JPY'";
    let days = app.rows(days).await;
    let days = json!({ "first_day": days[0][0], "last_day": days[0][1] });
    let found = columns(&app, "trip_candidates", days, &["id"]).await;
    let trip = "FROM transactions JOIN tags USING (id) WHERE tag = 'Trip abroad'";
    assert_eq!(
        found,
        app.rows(&format!("SELECT id {trip} ORDER BY date, id"))
            .await
    );

    let total = app.rows(&format!("SELECT SUM(amount) {trip}")).await;
    let tag = json!({ "tag": "trip abroad" });
    assert_eq!(
        columns(&app, "trip_total", tag, &["total"]).await[0],
        total[0]
    );
    let by_tag = columns(&app, "spending_by_tag", json!({}), &["tag", "spent"]).await;
    assert_eq!(by_tag[2], json!(["Trip abroad", total[0][0]]));
}

#[tokio::test]
async fn a_trips_total_takes_off_refunds_and_names_what_has_no_rate() {
    let app = App::new().await;
    app.log(json!([
        spent("2026-03-01", "300", "Skylark", "Travel", &["Kyoto"]),
        spent("2026-03-02", "-45", "Skylark", "Travel", &["Kyoto"]),
        spent("2026-03-03", "20", "Deli", "Dining", &["Kyoto", "Work"]),
        with(
            spent("2026-03-04", "900", "Noodle Bar", "Dining", &["Kyoto"]),
            "currency",
            "JPY"
        ),
    ]))
    .await;
    let names = ["category", "spent", "total", "money_back"];
    let tag = json!({ "tag": "Kyoto" });
    let expected = json!([["Travel", 255, 275, 45], ["Dining", 20, 275, 45]]);
    assert_eq!(
        columns(&app, "trip_total", tag.clone(), &names).await,
        expected
    );
    let left_out = columns(&app, "trip_total", tag, &["not_converted"]).await;
    assert_has(&left_out[0][0], "JPY");
}

#[tokio::test]
async fn tax_totals_keep_to_the_year_and_take_only_a_mortgages_interest() {
    let app = App::new().await;
    let loan = json!({ "action": "create", "name": "House", "kind": "loan" });
    app.change("edit_account", loan).await;
    let on_loan = |amount, payee, category| {
        with(
            spent("2025-05-01", amount, payee, category, &[]),
            "account",
            "House",
        )
    };
    app.log(json!([
        spent("2025-01-01", "150", "Food Bank", "Charity", &["Tax"]),
        spent("2026-01-01", "60", "Food Bank", "Charity", &["Tax"]),
        spent("2025-03-01", "240", "Dentist", "Health", &[]),
        spent("2025-12-31", "-90", "Insurer", "Health", &[]),
        spent("2025-04-01", "880", "Acorns Daycare", "Kids", &[]),
        spent("2025-04-02", "46", "Toy Barn", "Kids", &[]),
        spent(
            "2025-04-03",
            "1500",
            "Lender principal and interest",
            "Mortgage",
            &[]
        ),
        spent("2025-06-01", "319", "Deskwright", "Shopping", &["Tax"]),
        on_loan("700", "Interest", "Mortgage"),
        on_loan("200", "Escrow", "Mortgage"),
        on_loan("33", "Interest", "Loans"),
    ]))
    .await;
    let year = json!({ "first_day": "2025-01-01", "last_day": "2025-12-31" });
    let expected = json!([
        ["charity", 150],
        ["childcare", 880],
        ["medical", 150],
        ["medical", 150],
        ["mortgage interest", 700],
        ["mortgage, interest not known", 1500],
        ["other spending on children", 46]
    ]);
    let names = ["heading", "heading_total"];
    assert_eq!(
        columns(&app, "tax_totals", year.clone(), &names).await,
        expected
    );
    let tagged = columns(&app, "tagged_totals", year, &["category", "tag_total"]).await;
    assert_eq!(tagged, json!([["Shopping", 469], ["Charity", 469]]));
}

#[tokio::test]
async fn childcare_takes_a_known_sitters_other_rows_and_the_payees_that_are_named() {
    let app = App::new().await;
    let evening = spent("2025-02-01", "70", "Kim Aldous", "Kids", &[]);
    app.log(json!([
        with(evening, "note", "babysitting"),
        spent("2025-03-01", "60", "Kim Aldous", "", &[]),
        spent("2025-04-01", "900", "Foxglove School", "Kids", &[]),
    ]))
    .await;
    let year = json!({ "first_day": "2025-01-01", "last_day": "2025-12-31" });
    let names = ["heading", "spent"];
    let found = json!([["childcare", 130], ["other spending on children", 900]]);
    assert_eq!(
        columns(&app, "tax_totals", year.clone(), &names).await,
        found
    );

    let mut named = year;
    named["carers"] = json!(["foxglove school"]);
    let all = json!([["childcare", 900], ["childcare", 130]]);
    assert_eq!(columns(&app, "tax_totals", named, &names).await, all);
}
