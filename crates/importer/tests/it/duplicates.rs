use crate::support::*;

const JANUARY: [&str; 4] = [
    "2026-01-02,Corner Bakery,-3.50",
    "2026-01-02,Corner Bakery,-3.50",
    "2026-01-09,Northgate Kiosk,-12.00",
    "2026-01-20,Lumenworks Payroll,2000.00",
];

#[tokio::test]
async fn a_file_imported_again_adds_nothing_and_equal_rows_are_all_kept() {
    let books = Books::new().await;
    assert_eq!(books.import("Main", &csv(&JANUARY)).await.added, 4);
    let before = books.state().await;
    let again = books.import("Main", &csv(&JANUARY)).await;
    assert_eq!(
        (again.rows, again.added, again.duplicates, again.change),
        (4, 0, 4, None)
    );
    assert_eq!(books.state().await, before);

    let third_coffee = csv(&[JANUARY[0], JANUARY[0], JANUARY[0]]);
    assert_eq!(books.import("Main", &third_coffee).await.added, 1);
}

#[tokio::test]
async fn two_previews_of_one_file_cannot_both_land() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2025-12-01,Northgate Kiosk,-1.00"]))
        .await;
    let file = csv(&JANUARY[2..3]);
    let first = books.preview(&file, &into("Main")).await;
    let second = books.preview(&file, &into("Main")).await;
    let as_ofx = ofx("1", &["2026-01-09,NORTHGATE KIOSK 22,-12.00,a"]);
    let other_format = books.preview(&as_ofx, &into("Main")).await;
    assert_eq!(first.fingerprint(), second.fingerprint());
    assert_ne!(first.fingerprint(), other_format.fingerprint());

    let (a, b) = tokio::join!(books.apply_preview(&first), books.apply_preview(&second));
    assert_eq!(u8::from(a.is_ok()) + u8::from(b.is_ok()), 1);
    assert!(matches!(
        books.apply_preview(&other_format).await,
        Err(Error::Ledger(ledger::Error::Stale { .. }))
    ));
    assert!(matches!(
        books.apply(&second.changes).await,
        Err(ledger::Error::Stale { .. })
    ));
    assert_eq!(books.totals().await, json!([13.0, 0.0]));
}

#[tokio::test]
async fn a_reused_or_blank_bank_id_loses_nothing() {
    let books = Books::new().await;
    let first = [
        "2026-01-02,Bakery,-5.00,1",
        "2026-01-02,Kiosk,-6.00,1",
        "2026-01-03,Kiosk,-6.00,",
    ];
    assert_eq!(books.import("Main", &ofx("11", &first)).await.added, 3);
    let next = ["2026-01-03,Florist,-6.00,", "2026-01-04,Bakery,-5.00,1"];
    assert_eq!(books.import("Main", &ofx("11", &next)).await.added, 2);
    assert_eq!(books.import("Other", &ofx("22", &first)).await.added, 3);
}

#[tokio::test]
async fn a_bank_may_change_its_ids_or_its_wording_between_downloads() {
    let books = Books::new().await;
    let first = [
        "2026-01-02,Bakery,-5.00,a1",
        "2026-01-05,PENDING Kiosk,-6.00,20260105771",
    ];
    books.import("Main", &ofx("11", &first)).await;
    let reworded = ["2026-01-06,Kiosk Northgate,-6.00,20260105771"];
    assert_eq!(books.import("Main", &ofx("11", &reworded)).await.added, 0);
    let new_ids = [
        "2026-01-02,Bakery,-5.00,b1",
        "2026-01-06,Kiosk Northgate,-6.00,b2",
    ];
    assert_eq!(books.import("Main", &ofx("11", &new_ids)).await.added, 0);

    // One row with another id proves nothing: it is added, and offered as a possible duplicate.
    let report = books
        .import("Main", &ofx("11", &["2026-01-02,Bakery,-5.00,c1"]))
        .await;
    assert_eq!(
        (report.added, report.offers[0].kind),
        (1, OfferKind::Duplicate)
    );
    let pair = books.suggestions().await.duplicates.remove(0);
    books
        .change(async |d| d.merge(pair.first.id, pair.second.id).await.map(drop))
        .await;
    assert_eq!(books.totals().await, json!([11.0, 0.0]));
}

#[tokio::test]
async fn the_same_period_in_another_format_adds_only_what_is_new() {
    for lag in [0, 2] {
        let books = Books::new().await;
        let mut rows: Vec<(i8, &str, i32)> = (1..=20).map(|day| (day, "Slow Pour", 3)).collect();
        rows.extend([
            (3, "Dogear Books", 21),
            (8, "Milepost", 40),
            (12, "Ninepin", 17),
        ]);
        let first = rows.iter().filter(|row| row.0 <= 14);
        let first: Vec<_> = first
            .map(|(d, payee, n)| format!("2026-01-{d:02},{payee},-{n}.00"))
            .collect();
        let second = rows
            .iter()
            .map(|(d, _, n)| format!("2026-01-{:02},POS {n},-{n}.00,{d}x{n}", d + lag));
        let second: Vec<_> = second.collect();
        books.import("Main", &csv(&[&first.join("\n")])).await;
        let report = books
            .import(
                "Main",
                &ofx("11", &Vec::from_iter(second.iter().map(|s| &**s))),
            )
            .await;
        assert_eq!(
            (report.added, report.duplicates),
            (6, 17),
            "{lag} days later"
        );
    }
}

#[tokio::test]
async fn the_next_months_coffee_is_not_taken_for_last_months() {
    let books = Books::new().await;
    books
        .import(
            "Main",
            &csv(&["2026-01-30,Loopline,-2.00", "2026-01-31,Slow Pour,-3.00"]),
        )
        .await;
    let next = ofx(
        "11",
        &[
            "2026-02-01,Loopline,-2.00,1",
            "2026-02-02,Slow Pour,-3.00,2",
        ],
    );
    assert_eq!(books.import("Main", &next).await.added, 2);
}

#[tokio::test]
async fn edits_survive_and_a_deleted_row_comes_back_only_when_asked() {
    let books = Books::new().await;
    books.import("Main", &csv(&JANUARY)).await;
    let kiosk = books.id_of("Northgate Kiosk").await;
    let pay = books.id_of("Lumenworks Payroll").await;
    let edit = TransactionEdit {
        amount: Some(dollars("11")),
        payee: Some("Newspapers".into()),
        date: Some(day("2020-06-01")),
        account: Some("Wallet".into()),
        ..Default::default()
    };
    books
        .change(async |d| d.edit(&[kiosk], &edit).await.and(d.delete(&[pay]).await))
        .await;
    let edited = books.contents().await;

    let again = books.import("Main", &csv(&JANUARY)).await;
    assert_eq!((again.added, again.deleted), (0, 1));
    assert_eq!(
        again.warnings,
        ["Left out 1 row that you deleted after an earlier import."]
    );
    assert_eq!(books.contents().await, edited);

    let restore = Options {
        restore_deleted: true,
        ..into("Main")
    };
    assert_eq!(books.import_with(&csv(&JANUARY), &restore).await.added, 1);
    assert_eq!(books.import_with(&csv(&JANUARY), &restore).await.added, 0);
    assert_eq!(books.totals().await, json!([18.0, 2000.0]));
}

#[tokio::test]
async fn rows_are_known_again_after_their_account_is_merged_into_another() {
    let books = Books::new().await;
    books.import("Old", &csv(&JANUARY)).await;
    books
        .change(async |d| {
            let new = d.create_account("New", AccountKind::Checking, dollars("0"))?;
            d.merge_accounts(d.existing_account("Old")?, new).await
        })
        .await;
    assert_eq!(books.import("New", &csv(&JANUARY)).await.added, 0);
}

fn lunch() -> NewTransaction {
    NewTransaction {
        payee: "Taco Comet".into(),
        note: "With the team".into(),
        category: "Work meals".into(),
        date: Some(day("2026-03-10")),
        ..NewTransaction::new(dollars("18.40"), TransactionType::Expense)
    }
}

const LUNCH: &str = "2026-03-12,TACO COMET 0042,-18.40";
const MERGED: &str = "SELECT date, account, payee, note, category, amount FROM transactions";

fn merged() -> Value {
    json!([[
        "2026-03-12",
        "Main",
        "Taco Comet",
        "With the team",
        "Work meals",
        18.4
    ]])
}

#[tokio::test]
async fn a_logged_row_is_offered_as_a_merge_and_undo_gives_it_back() {
    let books = Books::new().await;
    books.log(lunch()).await;
    let before = books.state().await;
    let offer = books
        .preview(&csv(&[LUNCH]), &into("Main"))
        .await
        .report
        .offers
        .remove(0);
    assert_eq!((offer.kind, offer.taken), (OfferKind::Merge, false));

    let take = Options {
        choices: [(offer.key, true)].into(),
        ..into("Main")
    };
    assert_eq!(books.import_with(&csv(&[LUNCH]), &take).await.merged, 1);
    assert_eq!(books.rows(MERGED).await, merged());
    assert_eq!(books.import("Main", &csv(&[LUNCH])).await.change, None);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn a_receipt_finds_its_bank_row_and_a_suggestion_can_be_dismissed() {
    let books = Books::new().await;
    books.import("Main", &csv(&[LUNCH])).await;
    let logged = books.log(lunch()).await;
    let suggested = async || books.suggestions().await.duplicates;
    let key = suggested().await.remove(0).key;
    books.change(async |d| d.dismiss(&key)).await;
    assert!(suggested().await.is_empty());

    let (bank, is_likely) = bank_row_for(&books.draft().await, logged)
        .await
        .unwrap()
        .unwrap();
    assert!(is_likely);
    books
        .change(async |d| d.merge(logged, bank.id).await.map(drop))
        .await;
    assert_eq!(books.rows(MERGED).await, merged());
    assert_eq!(books.import("Main", &csv(&[LUNCH])).await.deleted, 0);
}

#[tokio::test]
async fn a_row_goes_with_the_last_import_that_contained_it() {
    for order in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        let books = Books::new().await;
        let mut files = Vec::new();
        for days in [[1, 2, 3], [2, 3, 4], [3, 4, 5]] {
            let lines = days
                .map(|n| format!("2026-01-0{n},Kiosk,-{n}.00"))
                .join("\n");
            files.push(Some((
                books.import("Main", &csv(&[&lines])).await.change.unwrap(),
                days,
            )));
        }
        for index in order {
            books.undo(files[index].take().unwrap().0).await.unwrap();
            let left = (1..=5).filter(|n| files.iter().flatten().any(|file| file.1.contains(n)));
            let amounts = books
                .rows("SELECT amount FROM transactions ORDER BY 1")
                .await;
            assert_eq!(
                amounts,
                json!(Vec::from_iter(left.map(|n| [n]))),
                "{order:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_bill_that_is_on_record_as_an_account_for_each_card_is_not_doubled() {
    let bill = |first_holder: &str, second_holder: &str| {
        format!(
            "Date,Account #,Description,Card Member,Amount
2026-03-02,-41007,Dogear Books,{first_holder},-10.00
2026-03-03,-41015,Ninepin Lanes,{second_holder},-20.00
2026-03-04,-41007,Parcelbird,{first_holder},-30.00
2026-03-05,-41015,Taco Comet,{second_holder},-40.00"
        )
    };
    let books = Books::new().await;
    let options = Options {
        kind: Some(AccountKind::Card),
        ..into("Amex")
    };
    books.import_with(&bill("", ""), &options).await;
    assert_eq!(books.state().await.catalog.accounts.len(), 2);

    let report = books
        .import_with(&bill("A QUILL", "B QUILL"), &options)
        .await;
    assert_eq!((report.added, report.duplicates), (0, 4));
}
