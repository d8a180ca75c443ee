use super::*;

fn moved(account: &str, code: &str, amount: &str) -> NewTransaction {
    NewTransaction {
        account: Some(account.into()),
        ..spent_in(code, amount, "")
    }
}

#[tokio::test]
async fn the_card_shows_the_rows_and_what_is_created_for_them() {
    let books = Books::new().await;
    let mut draft = books.draft().await;
    draft
        .log(&NewTransaction {
            payee: Some(" Noodle\0 Bar ".into()),
            ..spent("12", "Dining")
        })
        .unwrap();
    let id = draft.log(&spent("-2", "dining")).unwrap();
    let changes = draft.finish();
    let card = books.ledger.describe(&books.user, &changes).await.unwrap();
    let titles: Vec<_> = card
        .tables
        .iter()
        .map(|table| table.title.as_str())
        .collect();
    assert_eq!(
        titles,
        [
            "Add 2 transactions",
            "Add 1 account",
            "Add 1 category",
            "Set the home currency"
        ]
    );
    assert_eq!(
        card.tables[0].rows[0],
        [
            "2026-03-10",
            "Noodle Bar",
            "Dining",
            "Cash",
            "expense",
            "$12.00"
        ]
    );
    assert_eq!(card.tables[0].rows[1][4..], ["refund", "-$2.00"]);
    assert_eq!(
        (card.totals[0].label.as_str(), card.totals[0].text.as_str()),
        ("Spending", "$10.00")
    );

    books.apply(&changes).await.unwrap();
    let mut draft = books.draft().await;
    draft.recategorize(&[id], "Travel").await.unwrap();
    let card = books
        .ledger
        .describe(&books.user, &draft.finish())
        .await
        .unwrap();
    assert_eq!(card.tables[0].rows[0][1], "Dining → Travel");
}

#[tokio::test]
async fn a_split_must_sum_and_its_parts_are_edited_by_their_own_ids() {
    let books = Books::new().await;
    let id = books.log(spent("10", "Shopping")).await;
    let error = books
        .draft()
        .await
        .split(id, &[part("4", "A"), part("5", "B")])
        .await
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "The parts add up to 9.00 USD, but the transaction is 10.00 USD. Make them equal."
    );

    books
        .change(async |d| d.split(id, &[part("4", "A"), part("6", "B")]).await)
        .await;
    let second = books
        .rows("SELECT id FROM transactions WHERE category = 'B'")
        .await[0][0]
        .as_i64()
        .unwrap();
    books
        .change(async |d| d.recategorize(&[second], "C").await)
        .await;
    let rows = books
        .rows("SELECT transaction_id, category, amount FROM transactions ORDER BY 3")
        .await;
    assert_eq!(rows, json!([[id, "A", 4], [id, "C", 6]]));
    assert!(books.draft().await.delete(&[second]).await.is_err());
}

#[tokio::test]
async fn a_link_across_currencies_implies_a_rate_that_follows_the_link() {
    let books = Books::new().await;
    let out = books.log(moved("Checking", "USD", "100")).await;
    let into = books.log(moved("Yen", "JPY", "-15000")).await;
    books.change(async |d| d.link(out, into).await).await;
    assert_eq!(
        books
            .rows("SELECT type, flow FROM transactions ORDER BY id")
            .await,
        json!([["transfer", -100], ["transfer", 100]])
    );

    let edit = TransactionEdit {
        amount: Some("16000".into()),
        ..Default::default()
    };
    books.change(async |d| d.edit(&[into], &edit).await).await;
    assert_eq!(
        books.rows("SELECT base, quote, rate FROM rates").await,
        json!([["USD", "JPY", 160]])
    );

    books.change(async |d| d.delete(&[into]).await).await;
    assert_eq!(
        books
            .rows("SELECT type, counterpart_id FROM transactions")
            .await,
        json!([["transfer", null]])
    );
    assert_eq!(books.rows("SELECT COUNT(*) FROM rates").await, json!([[0]]));
}

#[tokio::test]
async fn merging_categories_moves_rows_rules_and_budgets() {
    let books = Books::new().await;
    books.log(spent("3", "Cafes")).await;
    books.log(spent("4", "Dining")).await;
    books
        .change(async |d| {
            d.set_rule("kettle", Some("Cafes"), None)
                .and(d.set_budget("Cafes", day("2026-03-09"), "50", true))
                .map(drop)
        })
        .await;
    books
        .change(async |d| {
            d.merge_categories(
                d.existing_category("cafes")?,
                d.existing_category("Dining")?,
            )
            .await
        })
        .await;
    assert_eq!(
        books
            .rows("SELECT category, SUM(amount) FROM transactions GROUP BY 1")
            .await,
        json!([["Dining", 7]])
    );
    assert_eq!(
        books.rows("SELECT pattern, category FROM rules").await,
        json!([["kettle", "Dining"]])
    );
    let catalog = books.state().await.0;
    assert_eq!(catalog.budgets[0].category_id, catalog.categories[0].id);
}

#[tokio::test]
async fn input_past_a_bound_is_refused() {
    let books = Books::new().await;
    let mut draft = books.draft().await;
    for n in 0..MAX_MEMORIES {
        draft.remember(&format!("Fact {n}")).unwrap();
    }
    assert!(
        draft
            .remember("One more")
            .unwrap_err()
            .to_string()
            .contains("at most 30")
    );
    assert!(books.draft().await.remember(&"é".repeat(201)).is_err());
    assert!(
        draft
            .log(&NewTransaction {
                date: Some(day("0026-03-10")),
                ..spent("1", "")
            })
            .is_err()
    );
    assert!(
        draft
            .log(&NewTransaction {
                note: Some("x".repeat(2001)),
                ..spent("1", "")
            })
            .is_err()
    );
}
