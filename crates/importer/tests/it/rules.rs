use crate::old_ledgers::note_filings;
use crate::support::*;

const FILED: &str = "SELECT payee, category FROM transactions ORDER BY date";
const FILED_LATER: &str =
    "SELECT payee, category FROM transactions WHERE date >= '2026-02' ORDER BY date";

fn filing(pattern: &str, category: &str) -> NewRule {
    NewRule {
        pattern: pattern.into(),
        category: category.into(),
        ..NewRule::default()
    }
}

fn renaming(payees: &[&str], name: &str) -> PayeeEdit {
    PayeeEdit {
        payees: payees.iter().map(ToString::to_string).collect(),
        name: name.into(),
        ..PayeeEdit::default()
    }
}

impl Books {
    async fn save_rule(&self, new: NewRule) {
        self.change(async |d| d.save_rule(&new).map(drop)).await;
    }

    async fn edit_payees(&self, edit: PayeeEdit) {
        self.change(async |d| d.edit_payees(&[edit]).await.map(drop))
            .await;
    }

    async fn always_file(&self, payee: &str, category: &str) {
        let id = self.id_of(payee).await;
        self.change(async |d| {
            let row = d.transaction(id).await?;
            d.always_file_payees(&[row], category).map(drop)
        })
        .await;
    }
}

#[tokio::test]
async fn a_rule_matches_whole_words_in_any_case_and_script() {
    for (pattern, text, matches) in [
        ("quill", "POS QUILL 0412", true),
        ("quill", "QUILLON", false),
        ("quill", "TRANQUILL", false),
        ("quill", "SQ*QUILL0412", true),
        ("quill barn", "QUILL-BARN", true),
        ("quill barn", "QUILL OLD BARN", false),
        ("quills", "QUILL'S 12", true),
        ("quill’s", "QUILLS 12", true),
        ("quill's", "QUILL S 12", true),
        ("quill", "QUILL'S 12", true),
        ("12", "QUILL 3124", false),
        ("Ünal", "UNAL 12", true),
        ("山田", "カード山田商店", true),
    ] {
        let books = Books::new().await;
        books.save_rule(filing(pattern, "Mine")).await;
        let line = format!("2026-01-05,{text},-4.00");
        books.import("Main", &csv(&[&line])).await;
        let found = books.rows("SELECT category = 'Mine' FROM transactions");
        assert_eq!(
            found.await,
            json!([[u8::from(matches)]]),
            "{pattern} in {text}"
        );
    }
}

#[tokio::test]
async fn a_rule_stored_by_an_earlier_version_matches_inside_words_even_once_replaced() {
    let books = Books::new().await;
    let stored = json!({ "id": 1, "pattern": "quill", "category_id": null, "payee": "Pens" });
    let changes = ChangeSet {
        rules: vec![Edit::insert(serde_json::from_value(stored).unwrap())],
        ..ChangeSet::default()
    };
    books.apply(&changes).await.unwrap();
    books
        .change(async |d| d.always_file("Quill", "Office"))
        .await;
    books
        .change(async |d| d.set_rule("QUILL", "Desk", "Pens"))
        .await;
    books
        .import("Main", &csv(&["2026-01-05,TRANQUILLO,-4.00"]))
        .await;
    assert_eq!(books.rows(FILED).await, json!([["Pens", "Desk"]]));
}

#[tokio::test]
async fn always_on_a_cheque_files_only_cheques() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-05,CHECK 1044,-500.00"]))
        .await;
    books.always_file("Check", "Childcare").await;
    let later = csv(&[
        "2026-02-01,CHECK 1045,-510.00",
        "2026-02-02,CHECKERS DRIVE IN,-9.00",
        "2026-02-03,Transfer to checking,-90.00",
        "2026-02-04,CHECK CARD QUILLON,-7.00",
    ]);
    books.import("Main", &later).await;
    let sql = "SELECT category = 'Childcare', type FROM transactions WHERE date > '2026-02' ORDER BY date";
    let expected = json!([
        [1, "expense"],
        [0, "expense"],
        [0, "transfer"],
        [0, "expense"]
    ]);
    assert_eq!(books.rows(sql).await, expected);
}

#[tokio::test]
async fn conditions_narrow_a_rule_and_teach_no_habit() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2025-12-01,Opening,1.00"]))
        .await;
    let amounts = AmountRange::between(Some(dollars("100")), Some(dollars("200")));
    books
        .save_rule(NewRule {
            account: "Main".into(),
            direction: Some(FlowDirection::Out),
            amounts: amounts.unwrap(),
            ..filing("quillon", "Gear")
        })
        .await;
    books
        .import("Main", &csv(&["2026-01-01,Quillon,-100.00"]))
        .await;
    let later = csv(&[
        "2026-08-01,Quillon,150.00",
        "2026-08-02,Quillon,-200.00",
        "2026-08-03,Quillon,-200.01",
        "2026-08-04,Quillon,-99.99",
    ]);
    books.import("Main", &later).await;
    books
        .import("Other", &csv(&["2026-09-05,Quillon,-120.00"]))
        .await;
    let filed = books.rows("SELECT amount FROM transactions WHERE category = 'Gear' ORDER BY date");
    assert_eq!(filed.await, json!([[100], [200]]));
}

#[tokio::test]
async fn the_rule_with_more_conditions_wins_then_the_longer_text_or_the_newer_word() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-01,QUILLON 0412 GIFT,-1.00"]))
        .await;
    books.save_rule(filing("quillon 0412", "Old")).await;
    books.always_file("Quillon", "Sport").await;
    books.save_rule(filing("gift wrap", "Gifts")).await;
    books
        .save_rule(NewRule {
            amounts: AmountRange::between(Some(dollars("500")), None).unwrap(),
            ..filing("quillon", "Gear")
        })
        .await;
    books.save_rule(filing("gift wrap desk", "Office")).await;
    let later = csv(&[
        "2026-02-01,QUILLON 0412,-2.00",
        "2026-02-02,QUILLON 0977 GIFT WRAP,-3.00",
        "2026-02-03,QUILLON 0977 GIFT WRAP DESK,-4.00",
        "2026-02-04,QUILLON 0977 GIFT WRAP DESK,-600.00",
    ]);
    books.import("Main", &later).await;
    let filed =
        books.rows("SELECT category FROM transactions WHERE date > '2026-02' ORDER BY date");
    assert_eq!(
        filed.await,
        json!([["Sport"], ["Gifts"], ["Office"], ["Gear"]])
    );
}

#[tokio::test]
async fn a_rules_type_outranks_the_wording_refunds_and_links() {
    let books = Books::new().await;
    for (pattern, kind) in [
        ("harbor", TransactionType::Transfer),
        ("quillon", TransactionType::Income),
        ("savings", TransactionType::Expense),
    ] {
        let direction = (kind == TransactionType::Income).then_some(FlowDirection::In);
        let rule = NewRule {
            kind: Some(kind),
            direction,
            ..filing(pattern, "")
        };
        books.save_rule(rule).await;
    }
    books.save_rule(filing("harbor fee", "Fees")).await;
    let file = csv(&[
        "2026-01-01,Harbor,-50.00",
        "2026-01-02,Harbor fee,-2.00",
        "2026-01-03,Quillon,-30.00",
        "2026-01-04,Quillon,30.00",
        "2026-01-05,Transfer to savings,-70.00",
    ]);
    books.import("Main", &file).await;
    books
        .import("Other", &csv(&["2026-01-06,Transfer from checking,70.00"]))
        .await;
    let types = books.rows("SELECT type FROM transactions WHERE account = 'Main' ORDER BY date");
    let expected = json!([
        ["transfer"],
        ["expense"],
        ["expense"],
        ["income"],
        ["expense"]
    ]);
    assert_eq!(types.await, expected);
}

#[tokio::test]
async fn a_rule_reaches_past_rows_but_not_what_the_user_chose_and_is_undone_whole() {
    let books = Books::new().await;
    let file = csv(&[
        "2026-01-01,Oak Pharmacy,-1.00",
        "2026-01-02,Elm Pharmacy,-2.00",
        "2026-01-03,Ash Pharmacy,-3.00",
    ]);
    books.import("Main", &file).await;
    note_filings(&books).await;
    let elm = books.id_of("Elm Pharmacy").await;
    books
        .change(async |d| d.recategorize(&[elm], "Pets").await.map(drop))
        .await;
    books.save_rule(filing("ash pharmacy", "Kids")).await;
    let before = books.state().await;

    let new = NewRule {
        payee: "Chemist".into(),
        ..filing("pharmacy", "Medicine")
    };
    let matches = books.draft().await.try_rule(&new).await.unwrap();
    let held = matches
        .iter()
        .map(|it| (it.is_held_by_user, it.is_overruled));
    assert_eq!(
        Vec::from_iter(held),
        [(false, true), (true, false), (false, false)]
    );
    books
        .change(async |d| {
            let rule = d.save_rule(&new)?;
            d.apply_rule(&rule).await.map(drop)
        })
        .await;
    let expected = json!([
        ["Chemist", "Medicine"],
        ["Chemist", "Pets"],
        ["Chemist", "Health"]
    ]);
    assert_eq!(books.rows(FILED).await, expected);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn of_rows_with_no_sources_a_rule_changes_only_those_still_as_imported() {
    let books = Books::new().await;
    let file = csv(&[
        "2026-01-01,Oak Pharmacy,-1.00",
        "2026-01-02,Elm Pharmacy,-2.00",
    ]);
    books.import("Main", &file).await;
    note_filings(&books).await;
    let elm = books.id_of("Elm Pharmacy").await;
    books
        .change(async |d| d.recategorize(&[elm], "Pets").await.map(drop))
        .await;
    books
        .change(async |d| {
            for row in d.find(&TransactionFilter::default()).await? {
                let sources = Sources::default();
                d.replace(row.clone(), Transaction { sources, ..row })?;
            }
            let rule = d.save_rule(&filing("pharmacy", "Medicine"))?;
            d.apply_rule(&rule).await.map(drop)
        })
        .await;
    let expected = json!([["Oak Pharmacy", "Medicine"], ["Elm Pharmacy", "Pets"]]);
    assert_eq!(books.rows(FILED).await, expected);
}

#[tokio::test]
async fn renames_and_merges_hold_for_later_imports_and_take_the_category_along() {
    let books = Books::new().await;
    let file = csv(&[
        "2026-01-01,QUILLON 0412,-1.00",
        "2026-01-02,QLLN ONLINE,-2.00",
    ]);
    books.import("Main", &file).await;
    let payee_of = async |date| {
        books
            .rows(&format!(
                "SELECT payee FROM transactions WHERE date = '{date}'"
            ))
            .await
    };
    let online = payee_of("2026-01-02").await;
    books
        .edit_payees(renaming(
            &["quillon", online[0][0].as_str().unwrap()],
            "The Q",
        ))
        .await;
    books.always_file("The Q", "Sport").await;
    books
        .edit_payees(renaming(&["The Q"], "Quillon Sports"))
        .await;
    let later = csv(&[
        "2026-02-01,QUILLON 0977,-3.00",
        "2026-02-02,QLLN ONLINE,-4.00",
        "2026-02-03,QUILLON HOLDINGS,-5.00",
    ]);
    books.import("Main", &later).await;
    let expected = json!([
        ["Quillon Sports", "Sport"],
        ["Quillon Sports", "Sport"],
        ["Quillon Holdings", "Uncategorized"],
    ]);
    assert_eq!(books.rows(FILED_LATER).await, expected);

    books
        .edit_payees(renaming(&["Quillon Sports"], "Quillon"))
        .await;
    books
        .import("Main", &csv(&["2026-03-01,QUILLON 0977,-6.00"]))
        .await;
    assert_eq!(
        books.rows(FILED_LATER).await[3],
        json!(["Quillon", "Sport"])
    );
}

#[tokio::test]
async fn a_rename_holds_for_a_name_that_the_bank_cuts_short() {
    let books = Books::new().await;
    books
        .import(
            "Main",
            &csv(&["2026-01-22,SQ *COPPER KETTLE DENVER CO,-5.00"]),
        )
        .await;
    books
        .edit_payees(renaming(&["Copper Kettle"], "Tea Room"))
        .await;
    books
        .import(
            "Main",
            &csv(&["2026-02-21,AplPay COPPER KETTDENVER CO,-4.00"]),
        )
        .await;
    assert_eq!(books.rows(FILED_LATER).await[0][0], "Tea Room");
}

#[tokio::test]
async fn renaming_a_name_given_to_one_cheque_leaves_later_cheques_alone() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-05,CHECK 1044,-500.00"]))
        .await;
    let id = books.id_of("Check").await;
    let edit = TransactionEdit {
        payee: Some("Plumber".into()),
        ..TransactionEdit::default()
    };
    books.change(async |d| d.edit(&[id], &edit).await).await;
    books.edit_payees(renaming(&["Plumber"], "Pipeworks")).await;
    books
        .import("Main", &csv(&["2026-02-05,CHECK 1045,-90.00"]))
        .await;
    let payees = books.rows("SELECT payee FROM transactions ORDER BY date");
    assert_eq!(payees.await, json!([["Pipeworks"], ["Check"]]));
}

#[tokio::test]
async fn an_accounts_rules_follow_a_merge_and_go_with_a_deletion() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-01,Quillon,-1.00"]))
        .await;
    books
        .import("Other", &csv(&["2026-02-01,Harbor,-2.00"]))
        .await;
    let rule = NewRule {
        account: "Other".into(),
        ..filing("", "Business")
    };
    books.save_rule(rule).await;
    books
        .change(async |d| {
            let from = d.existing_account("Other")?;
            let into = d.existing_account("Main")?;
            d.merge_accounts(from, into).await
        })
        .await;
    assert_eq!(
        books.rows("SELECT account FROM rules").await,
        json!([["Main"]])
    );
    books
        .change(async |d| {
            let id = d.existing_account("Main")?;
            d.delete_account(id).await
        })
        .await;
    assert_eq!(books.rows("SELECT account FROM rules").await, json!([]));
}

#[tokio::test]
async fn filing_a_payee_for_good_beats_a_rule_with_more_conditions_for_that_payee_alone() {
    for is_tidy_up in [true, false] {
        let books = Books::new().await;
        let stronger = NewRule {
            direction: Some(FlowDirection::Out),
            ..filing("quill", "Pens")
        };
        books.save_rule(stronger).await;
        let january = csv(&["2026-01-05,Quill Barn,-4.00"]);
        books.import("Main", &january).await;
        if is_tidy_up {
            let edit = PayeeEdit {
                category: "Hay".into(),
                ..renaming(&["Quill Barn"], "")
            };
            books.edit_payees(edit).await;
        } else {
            books.always_file("Quill Barn", "Hay").await;
        }
        let february = csv(&["2026-02-05,Quill Barn,-5.00", "2026-02-06,Quill Loft,-6.00"]);
        books.import("Main", &february).await;
        let expected = json!([["Quill Barn", "Hay"], ["Quill Loft", "Pens"]]);
        assert_eq!(books.rows(FILED_LATER).await, expected);
    }
}

#[tokio::test]
async fn saying_always_again_beats_a_rule_that_came_in_between() {
    let books = Books::new().await;
    let january = csv(&["2026-01-05,Quill Barn,-4.00"]);
    books.import("Main", &january).await;
    books.always_file("Quill Barn", "Hay").await;
    books.save_rule(filing("quill", "Pens")).await;
    books.always_file("Quill Barn", "Hay").await;
    let february = csv(&["2026-02-05,Quill Barn,-5.00"]);
    books.import("Main", &february).await;
    let expected = json!([["Quill Barn", "Hay"]]);
    assert_eq!(books.rows(FILED_LATER).await, expected);
}

#[tokio::test]
async fn a_habit_holds_for_a_name_that_the_bank_cuts_short() {
    let books = Books::new().await;
    let january = csv(&["2026-01-05,ZORVEX QUILLON,-4.00"]);
    books.import("Main", &january).await;
    let id = books.id_of("Zorvex Quillon").await;
    books
        .change(async |d| d.recategorize(&[id], "Boat").await.map(drop))
        .await;
    let february = csv(&["2026-02-05,AplPay ZORVEX QUILDENVER CO,-5.00"]);
    books.import("Main", &february).await;
    let expected = json!([["Zorvex Quillon", "Boat"]]);
    assert_eq!(books.rows(FILED_LATER).await, expected);
}
