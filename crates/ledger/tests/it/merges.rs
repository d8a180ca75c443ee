//! Merging categories, accounts and transactions.

use ledger::BudgetEdit;
use ledger::{NewTransaction, Transaction};
use serde_json::json;

use crate::support::*;

async fn merge_cafes_into_dining(books: &Books) {
    books
        .change(async |d| {
            d.merge_categories(
                d.existing_category("cafes")?,
                d.existing_category("Dining")?,
            )
            .await
        })
        .await;
}

#[tokio::test]
async fn merging_categories_moves_rows_rules_and_budgets() {
    let books = Books::new().await;
    books.log(spent("3", "Cafes")).await;
    books.log(spent("4", "Dining")).await;
    books
        .change(async |d| {
            d.set_rule("kettle", "Cafes", "")?;
            d.edit_budget(&budget("Cafes", "2026-03", money("50", "USD")))
        })
        .await;
    merge_cafes_into_dining(&books).await;

    let sums = books
        .rows("SELECT category, SUM(amount) FROM transactions GROUP BY 1")
        .await;
    assert_eq!(sums, json!([["Dining", 7]]));
    let rules = books.rows("SELECT pattern, category FROM rules").await;
    assert_eq!(rules, json!([["kettle", "Dining"]]));
    let catalog = books.read().await.catalog().await.unwrap();
    assert_eq!(
        catalog.budgets[0].category_id,
        Some(catalog.categories[0].id)
    );
}

#[tokio::test]
async fn the_budgets_of_merged_categories_add_up_in_every_month() {
    let books = Books::new().await;
    for (category, month, amount) in [
        ("Dining", "2026-01", "200"),
        ("Cafes", "2026-02", "50"),
        ("Dining", "2026-03", "220"),
        ("Cafes", "2026-04", "0"),
    ] {
        books
            .change(async |d| d.edit_budget(&budget(category, month, money(amount, "USD"))))
            .await;
    }
    let before = books.state().await;
    merge_cafes_into_dining(&books).await;

    let mut budgets = books.read().await.catalog().await.unwrap().budgets;
    budgets.sort_by_key(|budget| budget.from_month);
    let by_month: Vec<_> = budgets
        .iter()
        .map(|budget| (budget.from_month.month(), budget.amount / 100))
        .collect();
    assert_eq!(by_month, [(1, 200), (2, 250), (3, 270), (4, 220)]);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn one_month_amounts_stay_so_when_their_categories_merge() {
    let books = Books::new().await;
    for (category, month, amount, only_this_month) in [
        ("Dining", "2026-01", "200", false),
        ("Cafes", "2026-01", "50", false),
        ("Cafes", "2026-04", "60", true),
        ("Dining", "2026-05", "220", true),
    ] {
        let edit = BudgetEdit {
            only_this_month,
            ..budget(category, month, money(amount, "USD"))
        };
        books.change(async |d| d.edit_budget(&edit)).await;
    }
    merge_cafes_into_dining(&books).await;

    let raise = budget("Dining", "2026-03", money("300", "USD"));
    assert_eq!(
        books.draft().await.edit_budget(&raise).unwrap(),
        "Budget $300.00 for Dining from March 2026, except 2 months with their own"
    );
}

#[tokio::test]
async fn merging_accounts_unlinks_the_transfers_between_them_and_no_others() {
    let books = Books::new().await;
    for (to, amount) in [("Checking", "10"), ("Savings", "20")] {
        let amount = money(amount, "USD");
        books
            .change(async |d| d.log_transfer(&transfer("Old", amount, to, amount)).await)
            .await;
    }
    let before = books.state().await;
    books
        .change(async |d| {
            d.merge_accounts(d.existing_account("Old")?, d.existing_account("Checking")?)
                .await
        })
        .await;

    let query =
        "SELECT account, flow, type, counterpart_id IS NOT NULL FROM transactions ORDER BY flow";
    let rows = json!([
        ["Checking", -20, "transfer", 1],
        ["Checking", -10, "transfer", 0],
        ["Checking", 10, "transfer", 0],
        ["Savings", 20, "transfer", 1],
    ]);
    assert_eq!(books.rows(query).await, rows);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn rows_of_two_accounts_merge_only_as_a_cash_row_and_the_banks_row_for_it() {
    for (account, date, is_imported, merges) in [
        ("", "2026-03-12", true, true),
        ("Visa", "2026-01-02", true, true),
        ("", "2026-01-02", true, false),
        ("", "2026-03-10", false, false),
        ("Checking", "2026-03-10", true, false),
    ] {
        let books = Books::new().await;
        let typed = NewTransaction {
            account: account.into(),
            ..spent("10", "Dining")
        };
        let on_card = NewTransaction {
            account: "Visa".into(),
            date: Some(day(date)),
            ..spent("10", "")
        };
        let mut draft = books.draft().await;
        let typed = draft.log(&typed).unwrap();
        let on_card = draft.log(&on_card).unwrap();
        let row = draft.transaction(on_card).await.unwrap();
        let with_origin = Transaction {
            import_key: is_imported.then_some(1),
            ..row.clone()
        };
        draft.replace(row, with_origin).unwrap();

        let merged = draft.merge(typed, on_card).await;
        assert_eq!(merged.is_ok(), merges, "{account} {date}: {merged:?}");
    }
}

#[tokio::test]
async fn merging_keeps_what_the_user_gave_either_row() {
    use ledger::{Source, Sources, TransactionEdit};

    // Rows from before sources were recorded have none.
    for source in [Source::File, Source::Unknown] {
        for (renamed, split) in [(0, 1), (1, 0), (1, 1)] {
            let books = Books::new().await;
            let mut draft = books.draft().await;
            let mut ids = Vec::new();
            for key in [1, 2] {
                let id = draft.log(&spent("10", "Shopping")).unwrap();
                let row = draft.transaction(id).await.unwrap();
                let imported = Transaction {
                    payee: statements::clean_payee("TARN"),
                    bank_text: "TARN".into(),
                    import_key: Some(key),
                    sources: Sources {
                        payee: source,
                        category: source,
                        kind: source,
                    },
                    ..row.clone()
                };
                draft.replace(row, imported).unwrap();
                ids.push(id);
            }
            let rename = TransactionEdit {
                payee: Some("Bookshop".into()),
                ..TransactionEdit::default()
            };
            draft.edit(&[ids[renamed]], &rename).await.unwrap();
            let parts = [part("4", "Books"), part("6", "Gifts")];
            draft.split(ids[split], &parts).await.unwrap();
            books.apply(&draft.finish()).await.unwrap();

            books.change(async |d| d.merge(ids[0], ids[1]).await).await;
            assert_eq!(
                books
                    .rows("SELECT payee, category FROM transactions ORDER BY 2")
                    .await,
                json!([["Bookshop", "Books"], ["Bookshop", "Gifts"]])
            );
        }
    }
}
