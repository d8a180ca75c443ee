use serde_json::{Value, json};

use crate::support::*;

const FILED: &str = "SELECT payee, category, type FROM transactions ORDER BY id";

fn spent(payee: &str, category: &str) -> Value {
    json!({ "amount": "5", "type": "expense", "payee": payee, "category": category })
}

#[tokio::test]
async fn one_card_renames_merges_and_files_whatever_filed_them_before() {
    let app = App::new().await;
    app.log(json!([
        spent("Copperpot", "Eating out"),
        spent("Copper Pot", "Takeaway"),
        spent("Fernway", "Gifts"),
        spent("Harbor", "Gifts"),
    ]))
    .await;
    let arguments = json!({
        "categories": [{ "names": ["Eating out", "Takeaway"], "to": "Meals" }],
        "payees": [
            { "names": ["copperpot"], "to": "Copper Pot" },
            { "names": ["Fernway"], "category": "Takeaway" },
            { "names": ["Harbor"], "to": "Harbor Brokerage", "type": "transfer" },
        ],
    });
    assert_eq!(
        app.change("tidy_up", arguments).await.card.summary,
        "Rename 1 category, merge 1 category, rename 1 payee, merge 1 payee, file 2 payees, \
         change 4 transactions, save 4 rules"
    );
    let expected = json!([
        ["Copper Pot", "Meals", "expense"],
        ["Copper Pot", "Meals", "expense"],
        ["Fernway", "Meals", "expense"],
        ["Harbor Brokerage", "Uncategorized", "transfer"],
    ]);
    assert_eq!(app.rows(FILED).await, expected);
}

#[tokio::test]
async fn a_tidy_up_takes_more_payees_than_other_lists_and_names_all_that_are_misspelt() {
    let app = App::new().await;
    let names: Vec<String> = (0..300).map(|number| format!("Shop {number}")).collect();
    for chunk in names.chunks(150) {
        app.log(chunk.iter().map(|name| spent(name, "")).collect())
            .await;
    }
    let misspelt = json!({ "payees": [{ "names": ["Shop 1", "Shp 2", "Shp 3"], "to": "Shop" }] });
    assert_has(
        app.call("tidy_up", misspelt).await,
        r#"\"Shp 2\", \"Shp 3\""#,
    );

    let item = |name| json!({ "names": [name], "category": "Shopping", "pastOnly": true });
    let payees: Vec<Value> = names.iter().map(item).collect();
    let card = app
        .change("tidy_up", json!({ "payees": payees }))
        .await
        .card;
    assert_eq!(card.summary, "File 300 payees, change 300 transactions");
    assert_has(json!(card), "Shop 299");
}

#[tokio::test]
async fn a_rules_card_says_what_it_matches_and_can_reach_past_rows() {
    let app = App::new().await;
    app.log(json!([
        spent("Metro", ""),
        spent("Metro Deli", "Snacks"),
        spent("Metropol", "")
    ]))
    .await;
    let rule = json!({
        "pattern": "metro", "direction": "out", "maxAmount": "5", "category": "Transport",
        "applyToPast": true,
    });
    let card = app.change("save_rule", rule).await.card;
    assert_eq!(
        card.summary,
        "Save the rule for “metro”, money out, up to $5.00, and apply it to 1 transaction"
    );
    assert_has(
        json!(card),
        "It matches 2 transactions so far: Metro, Metro Deli.",
    );
    let categories = app.rows("SELECT category FROM transactions ORDER BY id");
    assert_eq!(
        categories.await,
        json!([["Transport"], ["Snacks"], ["Uncategorized"]])
    );
    let rules = app.rows("SELECT matching, direction, max_amount, currency FROM rules");
    assert_eq!(rules.await, json!([["words", "out", "5.00", "USD"]]));
}
