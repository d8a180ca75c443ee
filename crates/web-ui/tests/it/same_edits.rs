//! A page and a tool that are asked for the same edit make the same change set.

use std::collections::HashMap;

use ledger::{ChangeSet, Ledger};
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::{Member, Site};

const DATE: &str = "2026-03-10";

/// Two users whose ledgers start alike. One uses the pages, and the other asks in a chat.
struct Twins {
    site: Site,
    by_page: Member,
    by_tool: Member,
}

impl Twins {
    async fn new() -> Self {
        let site = Site::new().await;
        let by_page = site.member("page").await;
        let by_tool = site.member("tool").await;
        for member in [&by_page, &by_tool] {
            for (name, currency) in [("Checking", "USD"), ("Savings", "USD"), ("Euros", "EUR")] {
                let account = [("name", name), ("kind", "checking"), ("currency", currency)];
                member.submit("/settings/accounts", &account).await;
            }
            for (kind, amount, payee, category, account) in [
                ("expense", "30", "Market", "Shopping", "Checking"),
                ("refund", "12", "Outfitter", "Clothes", "Checking"),
                ("expense", "4", "Kettle", "", "Checking"),
                ("expense", "100", "Sent", "", "Checking"),
                ("income", "90", "Arrived", "", "Euros"),
            ] {
                let row = [
                    ("type", kind),
                    ("amount", amount),
                    ("payee", payee),
                    ("category", category),
                    ("account", account),
                    ("date", DATE),
                ];
                member.submit("/transactions/new", &row).await;
            }
        }
        Self {
            site,
            by_page,
            by_tool,
        }
    }

    /// The page user's id of the transaction with this payee.
    async fn row(&self, payee: &str) -> String {
        let query = format!("SELECT transaction_id FROM transactions WHERE payee = '{payee}'");
        self.by_page.rows(&query).await[0][0].to_string()
    }

    /// The page user's id of an account or a category.
    async fn id(&self, table: &str, name: &str) -> String {
        let query = format!("SELECT id FROM {table} WHERE name = '{name}'");
        self.by_page.rows(&query).await[0][0].to_string()
    }

    /// Has the model make this call, and compares its change with the page user's latest.
    async fn assert_same_as(&self, tool: &str, arguments: Value) {
        let skill = match tool {
            "tidy_up" => "categorize",
            "set_budgets" => "budget-planner",
            _ => "edit-ledger",
        };
        self.site.model.then([
            calls("load_skill", json!({ "name": skill })),
            calls(tool, arguments),
            says("Done."),
        ]);
        let asked = self.by_tool.say("Please do it").await;
        self.by_tool.approve(&asked).await;

        let by_page = self.latest_change(&self.by_page).await;
        assert_eq!(by_page, self.latest_change(&self.by_tool).await, "{tool}");
    }

    /// Its edits, with each id replaced by what its row is called.
    async fn latest_change(&self, member: &Member) -> Vec<String> {
        let ledger = Ledger::new(self.site.store.clone());
        let mut reader = ledger.read(member.user.id).await.unwrap();
        let latest = reader.activity(None, 1).await.unwrap()[0].id;
        let change = reader.change(latest).await.unwrap();
        let mut names = names_by_id(&reader.everything().await.unwrap());
        names.extend(names_by_id(&change));

        let mut edits = Vec::new();
        for (table, list) in json!(change).as_object().unwrap() {
            for edit in list.as_array().into_iter().flatten() {
                edits.push(format!("{table} {}", with_names(edit.clone(), &names)));
            }
        }
        edits.sort();
        edits
    }
}

fn names_by_id(changes: &ChangeSet) -> HashMap<i64, String> {
    let accounts = changes
        .accounts
        .iter()
        .map(|edit| (edit.id().0, edit.row().name.clone()));
    let categories = changes
        .categories
        .iter()
        .map(|edit| (edit.id().0, edit.row().name.clone()));
    let rows = changes
        .transactions
        .iter()
        .map(|edit| (edit.id().0, edit.row().payee.clone()));
    accounts.chain(categories).chain(rows).collect()
}

fn with_names(value: Value, names: &HashMap<i64, String>) -> Value {
    let field = |(key, value): (String, Value)| {
        let is_id = key == "id" || key.ends_with("_id");
        match value.as_i64() {
            Some(id) if is_id => (key, json!(names.get(&id).map_or("unnamed", String::as_str))),
            _ => (key, with_names(value, names)),
        }
    };
    match value {
        Value::Object(fields) => fields.into_iter().map(field).collect(),
        Value::Array(items) => items
            .into_iter()
            .map(|item| with_names(item, names))
            .collect(),
        other => other,
    }
}

fn query(payee: &str) -> String {
    format!("SELECT id FROM transactions WHERE payee = '{payee}'")
}

#[tokio::test]
async fn logging_to_a_foreign_account_with_no_currency_named() {
    let twins = Twins::new().await;
    let form = [
        ("type", "expense"),
        ("amount", "20"),
        ("account", "Euros"),
        ("category", "Dining"),
        ("date", DATE),
    ];
    twins.by_page.submit("/transactions/new", &form).await;
    let row = json!({ "type": "expense", "amount": "20", "account": "Euros", "category": "Dining", "date": DATE });
    twins
        .assert_same_as("log_transactions", json!({ "transactions": [row] }))
        .await;

    let logged =
        "SELECT original_amount, original_currency FROM transactions WHERE category = 'Dining'";
    assert_eq!(twins.by_tool.rows(logged).await, json!([[20, "EUR"]]));
}

#[tokio::test]
async fn logging_both_sides_of_a_transfer() {
    let twins = Twins::new().await;
    let form = [
        ("type", "transfer-out"),
        ("amount", "50"),
        ("account", "Checking"),
        ("other_account", "Savings"),
        ("date", DATE),
    ];
    twins.by_page.submit("/transactions/new", &form).await;
    let row = json!({ "type": "transfer", "amount": "50", "account": "checking", "toAccount": "savings", "date": DATE });
    twins
        .assert_same_as("log_transactions", json!({ "transactions": [row] }))
        .await;
}

#[tokio::test]
async fn editing_and_deleting_a_transaction() {
    let twins = Twins::new().await;
    let path = format!("/transactions/{}", twins.row("Market").await);
    let form = [
        ("amount", "31.50"),
        ("note", "Weekly"),
        ("category", "Food"),
        ("account", "Savings"),
    ];
    twins.by_page.edit(&path, &form).await;
    let edit = json!({ "query": query("Market"), "amount": "31.50", "note": "Weekly", "category": "Food", "account": "Savings" });
    twins.assert_same_as("edit_transactions", edit).await;

    twins.by_page.edit(&path, &[("type", "transfer-out")]).await;
    twins
        .assert_same_as(
            "edit_transactions",
            json!({ "query": query("Market"), "type": "transfer" }),
        )
        .await;

    twins.by_page.delete(&path).await;
    twins
        .assert_same_as("delete_transactions", json!({ "query": query("Market") }))
        .await;
}

#[tokio::test]
async fn splitting_a_purchase_and_a_refund() {
    let twins = Twins::new().await;
    for (payee, signed_amount) in [("Market", "10"), ("Outfitter", "-10")] {
        let path = format!("/transactions/{}/split", twins.row(payee).await);
        let line = |amount, category| {
            [
                ("amount", amount),
                ("category", category),
                ("note", ""),
                ("type", "expense"),
            ]
        };
        twins
            .by_page
            .edit(&path, &[line("10", "Gifts"), line("", "Home")].concat())
            .await;
        let parts =
            json!([{ "amount": signed_amount, "category": "Gifts" }, { "category": "Home" }]);
        twins
            .assert_same_as(
                "split_transactions",
                json!({ "query": query(payee), "parts": parts }),
            )
            .await;
    }
}

#[tokio::test]
async fn linking_and_unlinking_an_exchange() {
    let twins = Twins::new().await;
    let link = format!("/transactions/{}/link", twins.row("Sent").await);
    twins
        .by_page
        .submit(&format!("{link}/{}", twins.row("Arrived").await), &[])
        .await;
    let both = "SELECT id FROM transactions WHERE payee IN ('Sent', 'Arrived')";
    twins
        .assert_same_as("link_transfers", json!({ "query": both }))
        .await;

    twins.by_page.delete(&link).await;
    twins
        .assert_same_as(
            "link_transfers",
            json!({ "query": query("Sent"), "unlink": true }),
        )
        .await;
}

#[tokio::test]
async fn always_filing_a_payee_keeps_the_name_that_its_rule_gives() {
    let twins = Twins::new().await;
    twins
        .by_page
        .submit(
            "/settings/rules",
            &[
                ("text", "Kettle"),
                ("matching", "payee"),
                ("payee", "The Kettle"),
            ],
        )
        .await;
    twins
        .assert_same_as(
            "save_rule",
            json!({ "pattern": "Kettle", "matching": "payee", "payee": "The Kettle" }),
        )
        .await;

    let row = twins.row("Kettle").await;
    let form = [
        ("row", row.as_str()),
        ("category", "Cafes"),
        ("always", "on"),
    ];
    twins.by_page.submit("/transactions/bulk", &form).await;
    let payees = json!([{ "names": ["Kettle"], "category": "Cafes" }]);
    twins
        .assert_same_as("tidy_up", json!({ "payees": payees }))
        .await;
    let rules = twins
        .by_tool
        .rows("SELECT payee, category FROM rules")
        .await;
    assert_eq!(rules, json!([["The Kettle", "Cafes"]]));
}

#[tokio::test]
async fn merging_payees() {
    let twins = Twins::new().await;
    let form = [("payee", "Kettle"), ("name", "Market")];
    twins.by_page.submit("/settings/payees", &form).await;
    let payees = json!([{ "names": ["Kettle"], "to": "Market" }]);
    twins
        .assert_same_as("tidy_up", json!({ "payees": payees }))
        .await;
}

#[tokio::test]
async fn setting_a_balance_and_merging_accounts() {
    let twins = Twins::new().await;
    let path = format!(
        "/settings/accounts/{}",
        twins.id("accounts", "Checking").await
    );
    // Its transactions come to -122.
    twins.by_page.edit(&path, &[("balance", "378")]).await;
    let edit = json!({ "action": "update", "name": "Checking", "openingBalance": "500" });
    twins.assert_same_as("edit_account", edit).await;

    twins
        .by_page
        .submit(&format!("{path}/merge"), &[("into", "Savings")])
        .await;
    twins
        .assert_same_as(
            "edit_account",
            json!({ "action": "merge", "name": "Checking", "to": "Savings" }),
        )
        .await;
}

#[tokio::test]
async fn budgeting_and_merging_categories() {
    let twins = Twins::new().await;
    for (category, amount) in [("Shopping", "200"), ("Clothes", "50")] {
        let form = [
            ("month", "2026-03"),
            ("category", category),
            ("amount", amount),
        ];
        twins.by_page.submit("/budgets", &form).await;
        let budgets = json!([{ "category": category, "amount": amount }]);
        twins
            .assert_same_as("set_budgets", json!({ "budgets": budgets }))
            .await;
    }
    let path = format!(
        "/settings/categories/{}/merge",
        twins.id("categories", "Clothes").await
    );
    twins.by_page.submit(&path, &[("into", "Shopping")]).await;
    twins
        .assert_same_as(
            "edit_category",
            json!({ "action": "merge", "name": "Clothes", "to": "Shopping" }),
        )
        .await;
}

#[tokio::test]
async fn regrouping_and_budgeting_a_group() {
    let twins = Twins::new().await;
    let id = twins.id("categories", "Clothes").await;
    let path = format!("/settings/categories/{id}/group");
    twins.by_page.submit(&path, &[("group", "Needs")]).await;
    let groups = json!({ "groups": [{ "name": "Needs", "categories": ["Clothes"] }] });
    twins.assert_same_as("group_categories", groups).await;

    let form = [("month", "2026-03"), ("group", "Needs"), ("amount", "90")];
    twins.by_page.submit("/budgets", &form).await;
    let budgets = json!({ "month": "2026-03", "budgets": [{ "group": "Needs", "amount": "90" }] });
    twins.assert_same_as("set_budgets", budgets).await;

    let form = [("group", "Needs"), ("name", "Musts")];
    twins.by_page.submit("/settings/groups", &form).await;
    let groups = json!({ "groups": [{ "name": "Musts", "replaces": "Needs" }] });
    twins.assert_same_as("group_categories", groups).await;
}

#[tokio::test]
async fn setting_a_rate() {
    let twins = Twins::new().await;
    let form = [
        ("base", "EUR"),
        ("quote", "USD"),
        ("value", "1.08"),
        ("date", DATE),
    ];
    twins.by_page.submit("/settings/rates", &form).await;
    twins
        .assert_same_as(
            "set_rate",
            json!({ "base": "EUR", "rate": "1.08", "date": DATE }),
        )
        .await;
}
