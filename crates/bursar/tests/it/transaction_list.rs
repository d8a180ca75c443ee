//! The Transactions page's filters, pages and totals, over HTTP.

use serde_json::{Value, json};

use crate::site::Site;
use crate::support::html::words;
use crate::support::text::{between, each_between};

#[tokio::test]
async fn totals_agree_with_bursar_sql_under_every_filter() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let pick = "SELECT month, account, category, payee, date, transaction_id FROM transactions \
                WHERE type = 'expense' AND category_id > 0 ORDER BY date LIMIT 1 OFFSET 300";
    let row = site.install.rows(pick).await[0].take();
    let cells = row.as_array().unwrap().iter().map(|cell| match cell {
        Value::String(text) => text.clone(),
        number => number.to_string(),
    });
    let [month, account, category, payee, date, id]: [String; 6] =
        cells.collect::<Vec<_>>().try_into().unwrap();
    let filters = [
        ("q", "", "'' ="),
        ("month", &month, "month ="),
        ("account", &account, "account ="),
        ("category", &category, "category ="),
        ("payee", &payee, "payee ="),
        ("from", &date, "date >="),
        ("to", &date, "date <="),
        ("ids", &id, "transaction_id ="),
        ("type", "income", "type ="),
    ];
    for (name, value, condition) in filters {
        let query = format!(
            "SELECT COUNT(DISTINCT transaction_id), SUM(amount) FILTER (WHERE type = 'expense'), \
             SUM(amount) FILTER (WHERE type = 'income') FROM transactions WHERE {condition} '{}'",
            value.replace('\'', "''")
        );
        let expected = site.install.rows(&query).await[0].take();
        let value: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let shown = site
            .totals(&format!("{name}={value}"))
            .await
            .replace([',', '$'], "");
        assert!(
            shown.starts_with(&format!("{} transaction", expected[0])),
            "{name}: {shown}"
        );
        for (label, sum) in [("Spent ", &expected[1]), ("Income ", &expected[2])] {
            let figure = shown
                .contains(label)
                .then(|| between(&shown, label, " ").parse().unwrap());
            assert_eq!(figure, sum.as_f64(), "{name}: {shown}");
        }
    }
}

#[tokio::test]
async fn the_pages_of_the_list_hold_every_transaction_once() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let query = "SELECT DISTINCT transaction_id FROM transactions WHERE type = 'transfer' \
                 ORDER BY date DESC, transaction_id DESC";
    let expected = site.install.rows(query).await;
    let pages = expected.as_array().unwrap().len().div_ceil(50);
    assert!(pages > 1);
    let mut listed = Vec::new();
    for number in (1..pages).chain([9999]) {
        let page = site
            .client
            .page(&format!("/transactions?type=transfer&page={number}"))
            .await;
        for id in each_between(&page, r#"<tr id="row-"#, "\"") {
            listed.push([id.parse::<i64>().unwrap()]);
        }
    }
    assert_eq!(json!(listed), expected);
}

#[tokio::test]
async fn search_ignores_case_and_accents_and_finds_amounts() {
    let site = Site::new().await;
    site.add("Café Ærø", "4.20", &[("note", "100% oat")]).await;
    site.add("ПЕКАРНЯ", "1,234.56", &[]).await;
    let id = site.add("Market", "84.20", &[]).await;
    site.split(&id, &[["60", "Food", ""], ["", "Home", ""]])
        .await;
    for (search, found) in [
        ("CAFE+ærø", "1 transaction Spent $4.20"),
        ("oat+4.2", "1 transaction Spent $4.20"),
        ("%25", "1 transaction Spent $4.20"),
        ("пекарня", "1 transaction Spent $1,234.56"),
        ("$1,234.56", "1 transaction Spent $1,234.56"),
        ("1234", "1 transaction Spent $1,234.56"),
        ("84.20", "1 transaction Spent $84.20"),
        ("24.20", "1 transaction Spent $24.20"),
        ("1234.57", "0 transactions"),
        ("_", "0 transactions"),
    ] {
        assert_eq!(site.totals(&format!("q={search}")).await, found, "{search}");
    }
    for bad in ["from=soon", "month=2026-13", "type=gift", "ids=1,x"] {
        let response = site.client.get(&format!("/transactions?{bad}")).await;
        assert_eq!(response.status(), 422, "{bad}");
    }
}

#[tokio::test]
async fn rows_with_no_rate_stand_beside_the_total_until_one_is_added() {
    let site = Site::new().await;
    site.add("Bakery", "5", &[]).await;
    site.add("Ramen", "1800", &[("currency", "JPY")]).await;
    assert_eq!(
        site.totals("").await,
        "2 transactions Spent $5.00 plus ¥1,800 not converted"
    );
    let accounts = words(&site.client.page("/settings/accounts").await);
    assert!(
        accounts.contains("-$5.00 plus -¥1,800 not converted"),
        "{accounts}"
    );
    let page = site.client.page("/settings/rates").await;
    assert!(page.contains("Amounts in JPY have no rate"));

    let rate = |value| {
        [
            ("base", "USD"),
            ("quote", "JPY"),
            ("value", value),
            ("date", "2026-03-01"),
        ]
    };
    let message = site.refusal("/settings/rates", &rate("1,500")).await;
    assert!(message.contains("two ways"));
    site.save("/settings/rates", &rate("150")).await;
    assert_eq!(site.totals("").await, "2 transactions Spent $17.00");
}
