use ledger::*;
use reports::Query;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn the_sample_is_believable_in_any_home_currency_and_undoes_cleanly() {
    for code in ["USD", "JPY", "KWD", "IDR"] {
        let books = Books::new().await;
        books.log(spent_in(code, "5", "groceries")).await;
        let before = books.state().await;
        let today = day("2028-02-29");
        // Spawned, as a server would: its futures must be `Send`.
        let ledger = books.ledger.clone();
        let user = books.user.clone();
        let load = async move {
            let changes = ledger.sample_data(&user, today).await?;
            ledger.apply(user.id, &changes, Origin::Cli).await
        };
        tokio::spawn(load).await.unwrap().unwrap();

        let overview = books.reports.overview(&books.user).await.unwrap();
        assert!(overview.transaction_count > 1000);
        assert_eq!(overview.dates, Some((day("2026-03-01"), today)));
        for claim in [
            "SELECT SUM(flow) = 0 AND COUNT(*) = COUNT(counterpart_id) FROM transactions WHERE type = 'transfer'",
            "SELECT SUM(iif(type = 'expense', amount, 0)) / SUM(iif(type = 'income', amount, 0)) BETWEEN 0.7 AND 0.95 FROM transactions",
            "SELECT MIN((balance > 0) = (kind NOT IN ('card', 'loan'))) FROM accounts WHERE name LIKE 'Sample%' AND closed_on IS NULL",
            "SELECT AVG(total > amount) BETWEEN 0.02 AND 0.25 FROM (SELECT DISTINCT category, amount FROM budgets) \
             JOIN (SELECT category, SUM(amount) AS total FROM transactions GROUP BY category, month) USING (category)",
            "SELECT COUNT(DISTINCT amount) = 2 FROM transactions WHERE payee = 'Streamloft'",
            "SELECT COUNT(DISTINCT original_currency) = 2 AND COUNT(*) > COUNT(DISTINCT transaction_id) FROM transactions",
        ] {
            assert_eq!(books.rows(claim).await, json!([[1]]), "{code}: {claim}");
        }
        assert!(books.ledger.sample_data(&books.user, today).await.is_err());
        let ledger = books.ledger.clone();
        let user = books.user.id;
        tokio::spawn(async move { ledger.undo_latest(user, Origin::Cli).await })
            .await
            .unwrap()
            .unwrap();
        assert_eq!(books.state().await, before);
    }
}

/// Compiles only if a server can hold these across threads.
#[tokio::test]
async fn drafts_and_queries_can_run_in_spawned_tasks() {
    let books = Books::new().await;
    let id = books.log(spent("10", "A")).await;
    let ledger = books.ledger.clone();
    let user = books.user.clone();
    let reports = books.reports.clone();
    let work = async move {
        let mut draft = ledger.draft(&user).await?;
        draft.split(id, &[part("3", "B"), part("7", "C")]).await?;
        draft.recategorize(&[id], "B").await?;
        draft.unlink(id).await.unwrap_err();
        draft.delete_category(draft.existing_category("A")?).await?;
        draft.dismiss("suggestion")?;
        draft
            .delete_account(draft.existing_account("Cash")?)
            .await?;
        ledger.apply(user.id, &draft.finish(), Origin::Api).await?;
        reports
            .query(&user, Query::new("SELECT 1 FROM transactions"))
            .await
    };
    assert_eq!(tokio::spawn(work).await.unwrap().unwrap().row_count, 0);
}
