//! Review's questions, and what an answer settles.

use crate::support::*;

async fn asked(books: &Books) -> Vec<ReviewQuestion> {
    questions(&books.ledger, &books.user).await.unwrap()
}

async fn answer(books: &Books, question: &ReviewQuestion, answer: Answer) {
    let mut draft = books.draft().await;
    let summary = question.answer(answer, &mut draft).await.unwrap();
    books.apply(&draft.finish_as(summary)).await.unwrap();
}

/// Two pairs that nothing but their amounts speaks for. Returns the second file's report.
async fn import_month(books: &Books, month: u8) -> Report {
    let day = |day: &str| format!("2026-{month:02}-{day}");
    let sent = [
        format!("{},Quill A{month}7X,-70.00", day("05")),
        format!("{},Harbour,-400.00", day("15")),
    ];
    let received = [
        format!("{},Deposit B{month}9Y,70.00", day("06")),
        format!("{},Deposit,400.00", day("16")),
    ];
    books.import("Main", &csv(&[&sent[0], &sent[1]])).await;
    let file = csv(&[&received[0], &received[1]]);
    books.import("Joint", &file).await
}

/// As the last release did with words that it did not know: typed by sign, with no sources.
async fn import_as_old_version(books: &Books, account: &str, lines: &[&str]) {
    let preview = books.preview(&csv(lines), &into(account)).await;
    let mut changes = preview.changes.clone();
    let by_sign = |flow: i64| {
        if flow > 0 {
            TransactionType::Income
        } else {
            TransactionType::Expense
        }
    };
    changes.transactions.retain(|edit| edit.before.is_none());
    for edit in &mut changes.transactions {
        let row = edit.after.as_mut().unwrap();
        row.kind = by_sign(row.flow);
        row.counterpart_id = None;
        row.sources = Sources::default();
    }
    let record = changes.imports[0].after.as_mut().unwrap();
    for line in &mut record.contents.parts[0].lines {
        line.kind = by_sign(line.flow);
    }
    books.apply(&changes).await.unwrap();
}

#[tokio::test]
async fn one_answer_settles_a_pattern_past_and_future() {
    let books = Books::new().await;
    for month in 1..=3 {
        import_month(&books, month).await;
    }
    let open = asked(&books).await;
    let listed = open.iter().map(|it| (it.row_count(), it.effect.amount));
    assert_eq!(
        Vec::from_iter(listed),
        [(3, dollars("1200")), (3, dollars("210"))]
    );
    assert_eq!(open[0].effect.spending, dollars("-1200"));
    assert_eq!(open[0].effect.income, dollars("-1200"));

    let before = books.state().await;
    answer(&books, &open[0], Answer::Yes).await;
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
    assert_eq!(import_month(&books, 4).await.transfers, 0);

    let open = asked(&books).await;
    answer(&books, &open[0], Answer::Yes).await;
    answer(&books, &open[1], Answer::No).await;
    assert_eq!(books.totals().await, json!([280.0, 280.0]));
    let report = import_month(&books, 5).await;
    assert_eq!((report.transfers, report.offers.len()), (1, 1));
    assert_eq!(books.totals().await, json!([350.0, 350.0]));
    assert!(asked(&books).await.is_empty());
}

#[tokio::test]
async fn a_pair_that_was_dismissed_or_unlinked_stays_out_of_its_pattern() {
    let books = Books::new().await;
    for month in 1..=3 {
        import_month(&books, month).await;
    }
    let pairs = asked(&books).await.remove(0).pairs;
    books.change(async |d| d.dismiss(&pairs[0].key)).await;
    let (sent, received) = (pairs[1].first.id, pairs[1].second.id);
    books.change(async |d| d.link(sent, received).await).await;
    books.change(async |d| d.unlink(sent).await).await;
    assert_eq!(asked(&books).await[0].effect.amount, dollars("400"));
}

#[tokio::test]
async fn a_yes_to_duplicates_merges_them_at_later_imports() {
    let books = Books::new().await;
    let log = async |date| {
        let lesson = NewTransaction {
            date: Some(day(date)),
            payee: "Piano".into(),
            account: "Main".into(),
            ..NewTransaction::new(dollars("30"), TransactionType::Expense)
        };
        books.log(lesson).await
    };
    log("2026-01-05").await;
    books
        .import("Main", &csv(&["2026-01-06,J OKAFOR,-30.00"]))
        .await;
    let question = asked(&books).await.remove(0);
    assert_eq!(question.effect.spending, dollars("-30"));
    answer(&books, &question, Answer::Yes).await;

    log("2026-02-05").await;
    books
        .import("Main", &csv(&["2026-02-06,J OKAFOR,-30.00"]))
        .await;
    assert_eq!(books.totals().await, json!([60.0, 0.0]));
}

#[tokio::test]
async fn a_payment_to_a_loan_that_shows_no_interest_is_warned_of_and_never_corrected() {
    let books = Books::new().await;
    let payment = ["2026-01-01,Online transfer to mortgage,-1500.00"];
    import_as_old_version(&books, "Main", &payment).await;
    import_as_old_version(&books, "Mortgage", &["2026-01-02,Payment received,1500.00"]).await;
    for question in asked(&books).await {
        if question.warning.is_none() {
            answer(&books, &question, Answer::Yes).await;
        }
    }
    assert_eq!(books.totals().await[0], 1500.0);
    let warning = asked(&books).await.remove(0).warning.unwrap();
    assert!(warning.starts_with("Mortgage shows no interest"));

    let interest = csv(&["2026-01-31,Interest charged,-900.00"]);
    books.import("Mortgage", &interest).await;
    assert_eq!(asked(&books).await[0].warning, None);
}

#[tokio::test]
async fn an_old_ledger_is_corrected_in_one_change_that_spares_what_the_user_changed() {
    let books = Books::new().await;
    let main = [
        "2026-01-03,Transfer to savings,-200.00",
        "2026-01-09,Quillon refund,25.00",
        "2026-01-12,Tarn refund,40.00",
        "2026-01-20,Orchard,-60.00",
    ];
    import_as_old_version(&books, "Main", &main).await;
    import_as_old_version(&books, "Pot", &["2026-01-04,Transfer from Main,200.00"]).await;
    let rows = books.state().await.rows;
    let tarn = rows.iter().find(|row| row.flow == 4000).unwrap().id;
    books
        .change(async |d| d.recategorize(&[tarn], "Side job").await.map(drop))
        .await;
    assert_eq!(books.totals().await, json!([260.0, 265.0]));

    let [question] = &asked(&books).await[..] else {
        panic!("one question covers it all")
    };
    assert_eq!(question.kind, QuestionKind::Corrections);
    assert_eq!(question.row_count(), 3);
    assert_eq!(question.effect.spending, dollars("-225"));
    assert_eq!(question.effect.income, dollars("-225"));
    answer(&books, question, Answer::Yes).await;
    assert_eq!(books.totals().await, json!([35.0, 40.0]));
    let linked = books.rows("SELECT COUNT(counterpart_id) FROM transactions");
    assert_eq!(linked.await, json!([[2]]));
    assert!(asked(&books).await.is_empty());

    books.undo_latest().await.unwrap();
    assert_eq!(asked(&books).await[0].id, question.id);
}

#[tokio::test]
async fn rows_that_two_merged_accounts_both_had_are_asked_about() {
    let books = Books::new().await;
    let january = "2026-01-05,Dogear Books,-60.00";
    let february = "2026-02-05,Ninepin Lanes,-90.00";
    books.import("Main", &csv(&[january])).await;
    books.import("Copy", &csv(&[january, february])).await;
    let catalog = books.state().await.catalog;
    let [from, into] = ["Copy", "Main"].map(|name| catalog.account_named(name).unwrap().id);
    books
        .change(async |draft| draft.merge_accounts(from, into).await)
        .await;

    answer(&books, &asked(&books).await[0], Answer::Yes).await;
    assert_eq!(books.totals().await, json!([150.0, 0.0]));
}
