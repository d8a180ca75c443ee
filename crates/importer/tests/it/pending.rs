//! A row that was downloaded while pending, and again once it had posted.

use crate::support::*;

const ROWS: &str = "SELECT date, flow FROM transactions ORDER BY 1, 2";
const KIOSK: &str = "2026-05-04,Northgate Kiosk,-4.00";

/// With the id `k`, a row of the kiosk's that does not change.
fn with_ids(lines: &[&str]) -> String {
    ofx("11", &[&[&*format!("{KIOSK},k")], lines].concat())
}

fn without_ids(lines: &[&str]) -> String {
    csv(&[&[KIOSK], lines].concat())
}

/// The rows other than the kiosk's are `expected` in either order, and a second round does nothing.
async fn check(older: &str, newer: &str, expected: Value) {
    for files in [[older, newer], [newer, older]] {
        let books = Books::new().await;
        for file in files {
            books.import("Main", file).await;
        }
        let sql = "SELECT date, flow FROM transactions WHERE flow <> -4 ORDER BY 1, 2";
        assert_eq!(books.rows(sql).await, expected, "{files:?}");
        for file in files {
            assert_eq!(books.import("Main", file).await.change, None, "{files:?}");
        }
    }
}

#[tokio::test]
async fn a_row_that_keeps_its_id_takes_the_posted_day_and_amount() {
    let older = with_ids(&["2026-05-08,Taco Comet,-30.00,p"]);
    for (day, flow) in [("08", -36), ("11", -36), ("11", -30), ("11", -9)] {
        let date = format!("2026-05-{day}");
        let newer = with_ids(&[&format!("{date},TACO COMET 0042,{flow}.00,p")]);
        check(&older, &newer, json!([[date, flow]])).await;
    }
}

#[tokio::test]
async fn a_tip_may_be_all_that_changes() {
    let older = with_ids(&["2026-05-08,Taco Comet,-30.00,p"]);
    let newer = with_ids(&["2026-05-08,Taco Comet,-36.00,p"]);
    check(&older, &newer, json!([["2026-05-08", -36]])).await;
}

#[tokio::test]
async fn a_long_id_needs_no_overlap() {
    let older = with_ids(&["2026-05-08,Taco Comet,-30.00,7730918842"]);
    let newer = ofx("11", &["2026-05-10,Taco Comet,-36.00,7730918842"]);
    check(&older, &newer, json!([["2026-05-10", -36]])).await;
}

#[tokio::test]
async fn an_id_that_is_a_rows_position_joins_nothing() {
    let both = json!([["2026-05-08", -30], ["2026-05-10", -36]]);
    let older = ofx("11", &["2026-05-08,Taco Comet,-30.00,1"]);
    let newer = ofx("11", &["2026-05-10,Taco Comet,-36.00,1"]);
    check(&older, &newer, both.clone()).await;

    let older = [
        "2026-05-07,Dogear Books,-4.00,900000001",
        "2026-05-08,Taco Comet,-30.00,900000002",
    ];
    let newer = [
        "2026-05-09,Ninepin Lanes,-4.00,900000002",
        "2026-05-10,Taco Comet,-36.00,900000001",
    ];
    check(&ofx("11", &older), &ofx("11", &newer), both.clone()).await;
    let newer = [
        "2026-05-09,Ninepin Lanes,-4.00,900000001",
        "2026-05-10,Taco Comet,-36.00,900000002",
    ];
    let older = ["2026-04-07,Dogear Books,-4.00,900000001", older[1]];
    check(&ofx("11", &older), &ofx("11", &newer), both).await;
}

#[tokio::test]
async fn a_row_that_a_later_download_no_longer_lists_has_moved() {
    let older = without_ids(&["2026-05-08,Taco Comet,-30.00"]);
    for (text, flow) in [("Taco Comet", -30), ("TACO COMET 0042", -36)] {
        let newer = without_ids(&[&format!("2026-05-11,{text},{flow}.00")]);
        check(&older, &newer, json!([["2026-05-11", flow]])).await;
    }
}

#[tokio::test]
async fn two_equal_purchases_stay_two() {
    let first = "2026-05-08,Taco Comet,-30.00";
    let second = "2026-05-11,Taco Comet,-30.00";
    let older = without_ids(&[first]);
    let both = json!([["2026-05-08", -30], ["2026-05-11", -30]]);
    check(&older, &without_ids(&[first, second]), both.clone()).await;
    check(&older, &csv(&[second]), both.clone()).await;
    // A download that is cut by posting date starts with a row that was slow to post.
    let shared = "2026-05-09,Ninepin Lanes,-4.00";
    let cut = csv(&["2026-05-07,Skylark Airways,-4.00", shared, second]);
    check(&csv(&[first, shared]), &cut, both.clone()).await;
    // With no row in common, this may be the download of another card on the same bill.
    let other_card = csv(&["2026-05-02,Ninepin Lanes,-4.00", second]);
    check(&older, &other_card, both).await;
}

#[tokio::test]
async fn the_newest_of_three_downloads_decides_in_any_order() {
    let files = [
        with_ids(&["2026-05-08,Taco Comet,-1.00,p"]),
        with_ids(&["2026-05-09,Taco Comet,-30.00,p"]),
        with_ids(&["2026-05-11,Taco Comet,-36.00,p"]),
    ];
    for order in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        let books = Books::new().await;
        for index in order {
            books.import("Main", &files[index]).await;
        }
        let expected = json!([["2026-05-04", -4], ["2026-05-11", -36]]);
        assert_eq!(books.rows(ROWS).await, expected, "{order:?}");
    }
}

/// Returns the pending row's id, and the import that brought it.
async fn import_pending(books: &Books) -> (TransactionId, ChangeId) {
    let file = with_ids(&["2026-05-08,Taco Comet,-30.00,p"]);
    let change = books.import("Main", &file).await.change.unwrap();
    (books.id_of("Taco Comet").await, change)
}

async fn import_posted(books: &Books) -> Report {
    let file = with_ids(&["2026-05-11,Taco Comet,-36.01,p"]);
    books.import("Main", &file).await
}

#[tokio::test]
async fn the_users_words_stay_and_undo_gives_the_pending_row_back() {
    let books = Books::new().await;
    let (id, _) = import_pending(&books).await;
    let edit = TransactionEdit {
        payee: Some("Team lunch".into()),
        category: Some("Work meals".into()),
        ..Default::default()
    };
    books.change(async |d| d.edit(&[id], &edit).await).await;
    let before = books.state().await;

    let report = import_posted(&books).await;
    assert_eq!((report.added, report.duplicates, report.merged), (0, 1, 1));
    let sql = "SELECT date, payee, category, amount FROM transactions WHERE amount > 4";
    assert_eq!(
        books.rows(sql).await,
        json!([["2026-05-11", "Team lunch", "Work meals", 36.01]])
    );
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn an_amount_and_a_date_that_the_user_set_stay() {
    let books = Books::new().await;
    let (id, _) = import_pending(&books).await;
    let edit = TransactionEdit {
        amount: Some(dollars("15")),
        date: Some(day("2026-05-07")),
        ..Default::default()
    };
    books.change(async |d| d.edit(&[id], &edit).await).await;
    import_posted(&books).await;
    assert_eq!(
        books.rows(ROWS).await,
        json!([["2026-05-04", -4], ["2026-05-07", -15]])
    );
}

#[tokio::test]
async fn the_parts_of_a_split_share_the_tip() {
    let books = Books::new().await;
    let (id, _) = import_pending(&books).await;
    let stored = async || {
        let rows = books.state().await.rows;
        rows.into_iter().find(|row| row.id == id).unwrap()
    };
    let whole = stored().await;
    let part = |flow| Part {
        id: new_id(),
        flow,
        kind: TransactionType::Expense,
        category_id: None,
        note: String::new(),
        tags: Tags::default(),
    };
    let split = Transaction {
        parts: vec![part(-2000), part(-1000)],
        category_id: None,
        ..whole.clone()
    };
    books.change(async |d| d.replace(whole, split)).await;
    import_posted(&books).await;
    let flows: Vec<i64> = stored().await.parts.iter().map(|part| part.flow).collect();
    assert_eq!(flows, [-2401, -1200]);
}

#[tokio::test]
async fn a_transfer_that_posts_with_another_amount_is_unlinked() {
    let books = Books::new().await;
    let other_side = csv(&["2026-05-08,Transfer from checking,30.00"]);
    books.import("Savings", &other_side).await;
    let older = with_ids(&["2026-05-08,Transfer to savings,-30.00,p"]);
    assert_eq!(books.import("Main", &older).await.transfers, 1);
    let before = books.state().await;

    let newer = with_ids(&["2026-05-09,Transfer to savings,-31.00,p"]);
    assert_eq!(books.import("Main", &newer).await.merged, 1);
    assert!(!books.state().await.rows.iter().any(Transaction::is_linked));
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn the_older_import_can_be_undone_first() {
    let books = Books::new().await;
    let empty = books.state().await;
    let (_, older) = import_pending(&books).await;
    let newer = import_posted(&books).await.change.unwrap();
    books.undo(older).await.unwrap();
    assert_eq!(books.totals().await, json!([40.01, 0.0]));
    books.undo(newer).await.unwrap();
    assert_eq!(books.state().await, empty);
}

#[tokio::test]
async fn a_payee_that_the_user_chose_stays_even_if_it_is_the_pending_rows_text() {
    let books = Books::new().await;
    let (id, _) = import_pending(&books).await;
    for payee in ["Lunch", "Taco Comet"] {
        let edit = TransactionEdit {
            payee: Some(payee.into()),
            ..Default::default()
        };
        books.change(async |d| d.edit(&[id], &edit).await).await;
    }
    let reworded = with_ids(&["2026-05-11,Taco Comet Cantina,-36.00,p"]);
    assert_eq!(books.import("Main", &reworded).await.merged, 1);
    assert_eq!(books.id_of("Taco Comet").await, id);
}

#[tokio::test]
async fn undoing_downloads_in_any_order_leaves_the_row_as_the_others_have_it() {
    let later = "2026-05-12,Dogear Books,-4.00,d";
    let files = [
        with_ids(&["2026-05-08,Taco Comet,-1.00,p"]),
        with_ids(&["2026-05-09,TACO COMET 0042,-30.00,p"]),
        with_ids(&["2026-05-11,Taco Comet Cantina,-36.00,p"]),
        with_ids(&["2026-05-11,Taco Comet Cantina,-36.00,p", later]),
    ];
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut order = Vec::from_iter(&files);
        rng.shuffle(&mut order);
        let books = Books::new().await;
        let mut standing = Vec::new();
        for file in order {
            standing.push((books.import("Main", file).await.change.unwrap(), file));
        }
        rng.shuffle(&mut standing);
        while let Some((change, _)) = standing.pop() {
            let undone = books.undo(change).await;
            undone.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let rest = Books::new().await;
            for (_, file) in &standing {
                rest.import("Main", file).await;
            }
            assert_eq!(books.rows(ROWS).await, rest.rows(ROWS).await, "seed {seed}");
        }
    }
}
