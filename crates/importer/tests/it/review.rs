//! Review's questions, and what an answer settles.

use crate::support::*;

pub async fn asked(books: &Books) -> Vec<ReviewQuestion> {
    questions(&books.ledger, &books.user).await.unwrap()
}

pub async fn answer(books: &Books, question: &ReviewQuestion, answer: Answer) {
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

#[tokio::test]
async fn a_merged_accounts_name_and_answers_pass_to_the_account_that_took_it_in() {
    let books = Books::new().await;
    import_month(&books, 1).await;
    let open = asked(&books).await;
    answer(&books, &open[0], Answer::Yes).await;
    answer(&books, &open[1], Answer::No).await;
    for (from, into) in [("Joint", "Shared"), ("Shared", "Household")] {
        books
            .change(async |draft| {
                let from = draft.existing_account(from)?;
                let into = draft.create_account(into, AccountKind::Checking, dollars("0"))?;
                draft.merge_accounts(from, into).await
            })
            .await;
    }

    let report = import_month(&books, 2).await;
    assert_eq!(report.accounts[0].name, "Household");
    assert_eq!(report.transfers, 1);
    assert!(asked(&books).await.is_empty());

    let reopen = async |draft: &mut Draft| {
        let created = draft.create_account("Joint", AccountKind::Checking, dollars("0"));
        created.map(drop)
    };
    books.change(reopen).await;
    assert_eq!(import_month(&books, 3).await.accounts[0].name, "Joint");
}

const BANKS_DAYS: [&str; 5] = [
    "2026-01-05,DOGEAR BOOKS 12,-60.00",
    "2026-01-09,CITY TRANSIT,-3.00",
    "2026-01-09,SLOW POUR,-3.00",
    "2026-01-14,NINEPIN LANES,-90.00",
    "2026-01-20,PAYROLL,900.00",
];

/// Imports `lines` into an account of their own and merges that into Main. Returns the summary.
async fn merge_into_main(books: &Books, account: &str, lines: &[&str]) -> String {
    books.import(account, &csv(lines)).await;
    let mut draft = books.draft().await;
    let [from, into] = [account, "Main"].map(|name| draft.existing_account(name).unwrap());
    let summary = draft.account_merge_summary(from, into).await.unwrap();
    draft.merge_accounts(from, into).await.unwrap();
    books.apply(&draft.finish()).await.unwrap();
    summary
}

#[tokio::test]
async fn the_history_that_merged_accounts_share_is_one_question_though_its_dates_differ() {
    let books = Books::new().await;
    books.import("Main", &csv(&BANKS_DAYS)).await;
    let apps_days = [
        "2026-01-03,Dogear,-60.00",
        "2026-01-09,SLOW POUR,-3.00",
        "2026-01-09,CITY TRANSIT,-3.00",
        "2026-01-12,Bowling,-90.00",
        "2026-01-20,Work,900.00",
    ];
    // The second time, the rows of the first copy are gone, and must take no row's place.
    for account in ["App", "Other app"] {
        let summary = merge_into_main(&books, account, &apps_days).await;
        assert!(summary.ends_with("5 transactions that both had for Review"));
        let open = asked(&books).await;
        assert_eq!((open.len(), open[0].kind), (1, QuestionKind::Overlap));
        assert_eq!(open[0].effect.spending, dollars("-156"));
        let mut small = open[0].pairs.iter().filter(|it| it.first.flow == -300);
        assert!(small.all(|pair| pair.first.bank_text == pair.second.bank_text));
        answer(&books, &open[0], Answer::Yes).await;
        assert_eq!(books.totals().await, json!([156.0, 900.0]));
    }
}

#[tokio::test]
async fn keeping_a_shared_history_says_nothing_of_the_next_merge() {
    let books = Books::new().await;
    books.import("Main", &csv(&BANKS_DAYS)).await;
    merge_into_main(&books, "Copy", &BANKS_DAYS).await;
    answer(&books, &asked(&books).await[0], Answer::No).await;
    assert!(asked(&books).await.is_empty());
    assert_eq!(books.totals().await, json!([312.0, 1800.0]));

    let march = BANKS_DAYS.map(|line| line.replace("-01-", "-03-"));
    let march = march.each_ref().map(String::as_str);
    books.import("Main", &csv(&march)).await;
    merge_into_main(&books, "Third", &march).await;
    assert_eq!(asked(&books).await.len(), 1);
}

#[tokio::test]
async fn equal_fares_in_statements_that_follow_each_other_are_no_shared_history() {
    let books = Books::new().await;
    let fares = |days: [&str; 3]| days.map(|day| format!("2026-01-{day},CITY TRANSIT,-3.00"));
    let [earlier, later] = [fares(["10", "11", "12"]), fares(["13", "14", "15"])];
    let [earlier, later] = [&earlier, &later].map(|it| it.each_ref().map(String::as_str));
    books.import("Main", &csv(&earlier)).await;
    let summary = merge_into_main(&books, "Next", &later).await;
    assert_eq!(summary, "Merge the account Next into Main");
    assert!(asked(&books).await.is_empty());
}
