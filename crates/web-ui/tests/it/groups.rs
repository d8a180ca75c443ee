use serde_json::json;

use crate::support::{Member, Site};

const GROUPS: &str = "SELECT name, group_name FROM categories WHERE id <> 0 ORDER BY name";
const BUDGETS: &str = "SELECT category, budget_group, amount, spent, in_total FROM budgets \
    WHERE month = '2026-03'";

async fn with_spending(site: &Site) -> Member {
    site.set_clock("2026-03-20T12:00:00Z");
    let owner = site.member("owner").await;
    for (category, amount) in [("Groceries", "70"), ("Dining", "40"), ("Boat", "5")] {
        let row = [
            ("type", "expense"),
            ("date", "2026-03-10"),
            ("amount", amount),
            ("payee", &format!("{category} shop")),
            ("category", category),
        ];
        owner.submit("/transactions/new", &row).await;
    }
    owner
}

async fn path_of(owner: &Member, category: &str) -> String {
    let query = format!("SELECT id FROM categories WHERE name = '{category}'");
    format!("/settings/categories/{}", owner.rows(&query).await[0][0])
}

async fn set_budget(owner: &Member, target: (&str, &str), amount: &str) {
    let form = [("month", "2026-03"), target, ("amount", amount)];
    owner.submit("/budgets", &form).await;
}

#[tokio::test]
async fn a_category_keeps_its_group_through_a_rename_until_it_is_moved() {
    let site = Site::new().await;
    let owner = with_spending(&site).await;
    let dining = path_of(&owner, "Dining").await;
    owner.submit(&dining, &[("name", "Meals")]).await;
    let boat = path_of(&owner, "Boat").await + "/group";
    owner.submit(&boat, &[("group", " fOOD ")]).await;
    let groceries = path_of(&owner, "Groceries").await + "/group";
    owner.submit(&groceries, &[("group", "")]).await;
    owner
        .submit("/settings/categories", &[("name", "Auto:Tyres")])
        .await;
    let expected = json!([
        ["Auto:Tyres", "Auto"],
        ["Boat", "Food"],
        ["Groceries", ""],
        ["Meals", "Food"]
    ]);
    assert_eq!(owner.rows(GROUPS).await, expected);

    let listed = owner.page("/transactions?group=food").await;
    assert!(listed.contains("Boat shop") && !listed.contains("Groceries shop"));
    let csv = owner.page("/settings/export/csv").await;
    assert!(
        csv.contains(r#""Meals","expense",-40.00,"USD","","Food""#),
        "{csv}"
    );
    let journal = owner.page("/settings/export/journal").await;
    assert!(journal.contains("account expenses:Meals  ; group: Food\n"));
}

#[tokio::test]
async fn a_groups_budget_covers_its_categories_and_counts_them_once() {
    let site = Site::new().await;
    let owner = with_spending(&site).await;
    set_budget(&owner, ("group", "food"), "100").await;
    set_budget(&owner, ("category", "Dining"), "50").await;
    set_budget(&owner, ("category", "Boat"), "20").await;
    let expected = json!([
        ["Boat", null, 20, 5, 1],
        [null, "Food", 100, 110, 1],
        ["Dining", null, 50, 40, 0]
    ]);
    assert_eq!(owner.rows(BUDGETS).await, expected);
    let page = owner.page("/budgets").await;
    assert!(page.contains("$120.00") && !page.contains("Not budgeted"));
    let over = "SELECT subject FROM findings WHERE kind = 'over budget'";
    assert_eq!(owner.rows(over).await, json!([["Food"]]));

    let unknown = [("month", "2026-03"), ("group", "Fod"), ("amount", "1")];
    let refused = owner.post("/budgets").form(&unknown).await;
    assert!(refused.text.contains("Choose from: Food."));
}

#[tokio::test]
async fn merging_groups_adds_up_their_budgets_and_removing_one_ends_it() {
    let site = Site::new().await;
    let owner = with_spending(&site).await;
    let boat = path_of(&owner, "Boat").await + "/group";
    owner.submit(&boat, &[("group", "Fun")]).await;
    set_budget(&owner, ("group", "Food"), "100").await;
    set_budget(&owner, ("group", "Fun"), "30").await;
    let rename = async |from: &str, to: &str| {
        let form = [("group", from), ("name", to)];
        owner.submit("/settings/groups", &form).await;
        owner.rows(BUDGETS).await
    };
    assert_eq!(
        rename("Fun", "food").await,
        json!([[null, "Food", 130, 115, 1]])
    );
    assert_eq!(
        rename("Food", "FOOD").await,
        json!([[null, "FOOD", 130, 115, 1]])
    );
    assert_eq!(rename("Food", "").await, json!([]));
    let groups = owner
        .rows("SELECT DISTINCT group_name FROM categories")
        .await;
    assert_eq!(groups, json!([[""]]));
}
