use agent::{Cell, Section};
use serde_json::json;

use crate::support::*;

const MARKET: &str = "SELECT id FROM transactions WHERE payee = 'Market'";
const SPENT: &str = "SELECT SUM(amount) FROM transactions WHERE type = 'expense'";

#[tokio::test]
async fn many_rows_change_under_one_card_with_count_total_and_samples() {
    let app = App::new().await;
    let row = json!({ "amount": "2.50", "type": "expense", "payee": "Kiosk", "category": "Misc" });
    for _ in 0..2 {
        app.log(json!(vec![&row; 150])).await;
    }
    let edit = json!({ "query": "SELECT id FROM transactions", "category": "Coffee", "payee": "" });
    let card = app.change("edit_transactions", edit).await.card;
    assert_has(&card.summary, "Change 300 transactions");
    assert_eq!(card.sections[0], Section::Note("Spending: $750.00".into()));
    let refiled = Cell::change("Misc".into(), "Coffee".into());
    assert_has(json!(card), &json!(refiled).to_string());
    assert_has(json!(card), "And 275 more.");
    let filed = app
        .rows("SELECT payee, category, COUNT(*) FROM transactions GROUP BY 1, 2")
        .await;
    assert_eq!(filed, json!([["Kiosk", "Coffee", 300]]));
}

#[tokio::test]
async fn a_query_that_chooses_nothing_usable_gets_no_card() {
    let app = App::with_expenses().await;
    for (query, code, part) in [
        (
            "SELECT id FROM transactions WHERE payee = 'Markt'",
            "no_rows",
            "payee 'Market'",
        ),
        (
            "SELECT payee FROM transactions",
            "invalid_arguments",
            "column named id",
        ),
        (
            "SELECT id FROM categories",
            "invalid_arguments",
            "no transaction",
        ),
        (
            "DELETE FROM transactions RETURNING id",
            "query_refused",
            "SELECT",
        ),
    ] {
        assert_refused(
            &app.call("delete_transactions", json!({ "query": query }))
                .await,
            code,
            part,
        );
    }
    let same = app
        .call(
            "edit_transactions",
            json!({ "query": MARKET, "amount": 30.21 }),
        )
        .await;
    assert_refused(&same, "nothing_to_change", "already");
    app.change("delete_transactions", json!({ "query": MARKET }))
        .await;
    assert_eq!(app.rows(SPENT).await, json!([[18.01]]));
}

#[tokio::test]
async fn a_split_gives_the_rest_to_one_part_and_can_be_redone_and_ended() {
    let app = App::with_expenses().await;
    let split = |parts| json!({ "query": MARKET, "parts": parts });
    let home =
        |amount| split(json!([{ "category": "Food" }, { "category": "Home", "amount": amount }]));
    let parts = "SELECT category, amount FROM transactions WHERE payee = 'Market' ORDER BY 1";
    app.change("split_transactions", home(10)).await;
    assert_eq!(
        app.rows(parts).await,
        json!([["Food", 20.21], ["Home", 10]])
    );
    assert_eq!(
        app.change("split_transactions", home(5)).await.card.summary,
        "Split 1 transaction"
    );
    assert_eq!(app.rows(parts).await, json!([["Food", 25.21], ["Home", 5]]));

    assert_refused(
        &app.call("split_transactions", home(40)).await,
        "invalid_arguments",
        "leave nothing",
    );
    let short = split(json!([{ "category": "A", "amount": 1 }, { "category": "B", "amount": 2 }]));
    assert_refused(
        &app.call("split_transactions", short).await,
        "invalid_arguments",
        "add up to",
    );
    app.change("split_transactions", split(json!([]))).await;
    assert_eq!(app.rows(parts).await, json!([["Food", 30.21]]));
}

#[tokio::test]
async fn linked_transfers_stop_counting_as_spending_until_unlinked() {
    let app = App::with_expenses().await;
    for amount in [100, 200] {
        app.log(json!([
            { "amount": amount, "type": "expense", "account": "Checking", "payee": "Move" },
            { "amount": amount, "type": "income", "account": "Savings", "payee": "Move" },
        ]))
        .await;
    }
    let two = "SELECT id FROM transactions WHERE amount = 100";
    app.change("link_transfers", json!({ "query": two })).await;
    assert_eq!(app.rows(SPENT).await, json!([[248.22]]));

    let skill = BUILT_IN.get("edit-ledger").unwrap();
    let pairs = code_blocks(&skill.body, "sql")
        .filter(|sql| !sql.contains("FROM questions"))
        .last()
        .unwrap();
    let linked = app
        .change("link_transfers", json!({ "query": pairs }))
        .await;
    assert_eq!(linked.card.summary, "Link 1 transfer");
    assert_eq!(app.rows(SPENT).await, json!([[48.22]]));

    let unlink =
        json!({ "query": "SELECT id FROM transactions WHERE payee = 'Move'", "unlink": true });
    assert_eq!(
        app.change("link_transfers", unlink).await.card.summary,
        "Unlink 2 transfers"
    );
    assert_eq!(app.rows(SPENT).await, json!([[348.22]]));
}

#[tokio::test]
async fn a_backlog_is_filed_by_payee_and_filed_rows_are_left_alone() {
    let app = App::with_expenses().await;
    let row = |payee| json!({ "amount": 1, "type": "expense", "payee": payee });
    app.log(json!(
        ["Deli", "Café Ünal 12", "CAFÉ ÜNAL 12", "Sam"].map(row)
    ))
    .await;
    let misspelt = json!({ "payees": [{ "payee": "Dely", "category": "Snacks" }] });
    assert_eq!(
        app.call("categorize_payees", misspelt).await["payees"],
        json!(["Dely"])
    );

    let payees = json!([
        { "payee": "deli", "category": "Snacks" },
        { "payee": "Café Ünal 12", "category": "Coffee", "rule": "Café Ünal" },
    ]);
    let card = app
        .change("categorize_payees", json!({ "payees": payees }))
        .await
        .card;
    assert_eq!(
        card.summary,
        "Categorize 3 transactions from 2 payees, and save 1 rule"
    );
    assert_eq!(
        app.rows("SELECT category FROM transactions ORDER BY id")
            .await,
        json!([
            ["Dining"],
            ["Groceries"],
            ["Transport"],
            ["Snacks"],
            ["Coffee"],
            ["Coffee"],
            ["Uncategorized"]
        ])
    );
    assert_eq!(
        app.rows("SELECT pattern, category FROM rules").await,
        json!([["Café Ünal", "Coffee"]])
    );
}

#[tokio::test]
async fn categories_and_accounts_are_created_renamed_merged_and_deleted() {
    let app = App::with_expenses().await;
    let act = |action, name, to| json!({ "action": action, "name": name, "to": to });
    for step in [
        act("create", "Gifts", ""),
        act("update", "dining", "Food"),
        act("merge", "Groceries", "Food"),
        act("delete", "Transport", ""),
    ] {
        app.change("edit_category", step).await;
    }
    let totals = "SELECT name, SUM(amount) FROM categories c \
        LEFT JOIN transactions ON category_id = c.id GROUP BY 1";
    assert_eq!(
        app.rows(totals).await,
        json!([["Food", 42.55], ["Gifts", null], ["Uncategorized", 5.67]])
    );
    let unknown = app.call("edit_category", act("delete", "Fod", "")).await;
    assert_refused(&unknown, "invalid_arguments", "Food, Gifts");

    let used = app.call("edit_account", act("delete", "Cash", "")).await;
    assert_refused(&used, "invalid_arguments", "3 transactions");
    for step in [
        json!({ "action": "create", "name": "Bank", "kind": "savings", "openingBalance": 100 }),
        act("merge", "Cash", "Bank"),
        act("update", "Bank", "Main"),
        act("create", "Spare", ""),
        act("delete", "Spare", ""),
    ] {
        app.change("edit_account", step).await;
    }
    assert_eq!(
        app.rows("SELECT name, kind, balance FROM accounts").await,
        json!([["Main", "savings", 51.78]])
    );
}

#[tokio::test]
async fn rates_and_rules_are_saved_and_deleted() {
    let app = App::with_expenses().await;
    app.log(json!([{ "amount": 10, "type": "expense", "currency": "EUR" }]))
        .await;
    app.change("set_rate", json!({ "base": "eur", "rate": 1.1 }))
        .await;
    assert_eq!(app.rows(SPENT).await, json!([[59.22]]));
    app.change("set_rate", json!({ "base": "EUR", "delete": true }))
        .await;
    assert_refused(
        &app.call("run_sql", json!({ "query": SPENT })).await,
        "rate_missing",
        "EUR",
    );

    let rules = "SELECT pattern, category FROM rules";
    app.change(
        "save_rule",
        json!({ "pattern": "metro", "category": "Transport" }),
    )
    .await;
    assert_eq!(app.rows(rules).await, json!([["metro", "Transport"]]));
    app.change("save_rule", json!({ "pattern": "Metro", "delete": true }))
        .await;
    assert_eq!(app.rows(rules).await, json!([]));
}

#[tokio::test]
async fn a_blank_argument_leaves_its_field_unchanged() {
    let app = App::new().await;
    app.log(json!([{
        "amount": "9", "type": "income", "currency": "EUR", "payee": "Market", "note": "Bottles",
        "category": "Deposits", "account": "Wallet", "date": "2026-01-20",
    }]))
    .await;
    let fields = "SELECT original_amount, type, original_currency, payee, note, category, \
        account, date FROM transactions";
    let mut expected = app.rows(fields).await;

    for blank in ["", " "] {
        let all_blank = json!({
            "query": MARKET, "amount": blank, "type": blank, "currency": blank, "payee": blank,
            "note": blank, "clearNote": blank, "category": blank, "account": blank, "date": blank,
        });
        let result = app.call("edit_transactions", all_blank).await;
        assert_refused(&result, "nothing_to_change", "already");
    }

    let amount = json!({ "query": MARKET, "amount": "10", "note": "" });
    app.change("edit_transactions", amount).await;
    expected[0][0] = json!(10);
    assert_eq!(app.rows(fields).await, expected);
}

#[tokio::test]
async fn only_clear_note_removes_a_note() {
    let app = App::with_expenses().await;
    let note = "SELECT note FROM transactions WHERE payee = 'Market'";
    app.change(
        "edit_transactions",
        json!({ "query": MARKET, "note": "Party" }),
    )
    .await;
    assert_eq!(app.rows(note).await, json!([["Party"]]));

    let clear = json!({ "query": MARKET, "note": "", "clearNote": true });
    app.change("edit_transactions", clear).await;
    assert_eq!(app.rows(note).await, json!([[""]]));
}

#[tokio::test]
async fn blank_arguments_leave_an_account_and_a_budget_unchanged() {
    let app = App::with_expenses().await;
    let account = json!({
        "action": "create", "name": "Euros", "kind": "savings", "currency": "EUR",
        "openingBalance": "100",
    });
    app.change("edit_account", account).await;
    let blank = json!({
        "action": "update", "name": "Euros", "to": "", "kind": "", "currency": "",
        "openingBalance": "",
    });
    let result = app.call("edit_account", blank).await;
    assert_refused(&result, "nothing_to_change", "already");

    let budget = json!({ "category": "Dining", "amount": "50", "rollover": true });
    app.change("set_budgets", json!({ "budgets": [budget] }))
        .await;
    let budget = json!({ "category": "Dining", "amount": "50", "rollover": "" });
    let blank = json!({ "budgets": [budget], "month": "", "onlyThisMonth": "" });
    let result = app.call("set_budgets", blank).await;
    assert_refused(&result, "nothing_to_change", "already");
}

#[tokio::test]
async fn a_new_amount_is_in_each_rows_own_currency() {
    let app = App::new().await;
    app.log(json!([
        { "amount": "1", "type": "expense", "currency": "USD" },
        { "amount": "2", "type": "expense", "currency": "JPY" },
    ]))
    .await;
    let edit = json!({ "query": "SELECT id FROM transactions", "amount": "20" });
    app.change("edit_transactions", edit).await;
    let amounts = "SELECT original_amount, original_currency FROM transactions ORDER BY id";
    assert_eq!(app.rows(amounts).await, json!([[20, "USD"], [20, "JPY"]]));
}

#[tokio::test]
async fn filing_a_payee_by_rule_keeps_the_name_that_an_earlier_rule_gives_it() {
    let app = App::new().await;
    app.log(json!([{ "amount": "3", "type": "expense", "payee": "SQ KIOSK" }]))
        .await;
    app.change(
        "save_rule",
        json!({ "pattern": "kiosk", "payee": "The Kiosk" }),
    )
    .await;
    let payee = json!({ "payee": "SQ KIOSK", "category": "Snacks", "rule": "kiosk" });
    app.change("categorize_payees", json!({ "payees": [payee] }))
        .await;
    assert_eq!(
        app.rows("SELECT pattern, category, payee FROM rules").await,
        json!([["kiosk", "Snacks", "The Kiosk"]])
    );
}
