//! What an earlier version imported: Review's corrections, and importing its files again.

use crate::meaning::WALLET_WITH_SOURCES;
use crate::review::{answer, asked};
use crate::support::*;

const FILED: &str = "SELECT payee, category FROM transactions ORDER BY date";

async fn import_as_old_version(books: &Books, account: &str, lines: &[&str]) {
    let preview = books.preview(&csv(lines), &into(account)).await;
    apply_as_old_version(books, preview.changes).await;
}

/// As the last release did with words that it did not know: typed by sign, named by the bank's text,
/// with no sources and none of the newer kinds of account. Then as the upgrade notes that.
async fn apply_as_old_version(books: &Books, mut changes: ChangeSet) {
    let by_sign = |flow: i64| {
        if flow > 0 {
            TransactionType::Income
        } else {
            TransactionType::Expense
        }
    };
    changes.balances.clear();
    changes.transactions.retain(Edit::is_insert);
    for edit in &mut changes.transactions {
        let row = edit.after.as_mut().unwrap();
        row.kind = by_sign(row.flow);
        row.payee = cleaned_text(&row.bank_text);
        row.counterpart_id = None;
        row.sources = Sources::default();
    }
    for edit in &mut changes.accounts {
        let account = edit.after.as_mut().unwrap();
        if matches!(account.kind, AccountKind::Wallet | AccountKind::Investment) {
            account.kind = AccountKind::Checking;
        }
    }
    let record = changes.imports[0].after.as_mut().unwrap();
    for line in record
        .contents
        .parts
        .iter_mut()
        .flat_map(|part| &mut part.lines)
    {
        line.kind = by_sign(line.flow);
    }
    books.apply(&changes).await.unwrap();
    note_filings(books).await;
}

/// Takes each row that has no filing yet to be as its import left it.
pub async fn note_filings(books: &Books) {
    let insert = sqlx::query(
        "INSERT INTO imported_filings \
         SELECT t.ledger_id, t.id, t.kind, t.counterpart_id, t.category_id, COALESCE(c.name, '') \
         FROM transactions AS t LEFT JOIN categories AS c ON c.id = t.category_id \
         WHERE t.id NOT IN (SELECT transaction_id FROM imported_filings)",
    );
    let writer = books.ledger.store().writer();
    insert.execute(writer).await.unwrap();
}

async fn accept_corrections(books: &Books) {
    let open = asked(books).await;
    let question = open.iter().find(|it| it.kind == QuestionKind::Corrections);
    answer(books, question.unwrap(), Answer::Yes).await;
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

/// A card's rows, all under the bank's one label.
async fn import_labelled(books: &Books, label: &str, lines: &[&str]) {
    let mut changes = books.preview(&csv(lines), &into("Visa")).await.changes;
    let category = Category {
        id: new_id(),
        name: label.into(),
        group_name: None,
    };
    for edit in &mut changes.transactions {
        edit.after.as_mut().unwrap().category_id = Some(category.id);
    }
    changes.categories = vec![Edit::insert(category)];
    apply_as_old_version(books, changes).await;
}

#[tokio::test]
async fn payees_and_categories_are_corrected_unless_the_user_chose_them() {
    let books = Books::new().await;
    let lines = [
        "2026-01-03,AMZN Mktp US*2K4,-20.00",
        "2026-01-04,NETFLIX.COM,-15.00",
        "2026-01-05,SPOTIFY USA,-11.00",
    ];
    import_labelled(&books, "Other", &lines).await;
    // As an earlier version's edit, which leaves no source.
    let mut rows = books.state().await.rows;
    let (spotify, netflix) = (rows.remove(2), rows.remove(1));
    books
        .change(async |draft| {
            let refiled = Transaction {
                category_id: draft.category("Films")?,
                ..netflix.clone()
            };
            let renamed = Transaction {
                payee: "Music".into(),
                ..spotify.clone()
            };
            draft.replace(netflix, refiled)?;
            draft.replace(spotify, renamed)
        })
        .await;

    let before = books.state().await;
    accept_corrections(&books).await;
    assert_eq!(
        books.rows(FILED).await,
        json!([
            ["Amazon", "Shopping"],
            ["Netflix", "Films"],
            ["Music", "Subscriptions"]
        ])
    );
    assert_eq!(books.state().await.catalog.category_named("Other"), None);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn rows_stay_in_a_category_that_the_user_has_renamed() {
    let books = Books::new().await;
    import_labelled(&books, "Other", &["2026-01-03,AMZN Mktp US*2K4,-20.00"]).await;
    books
        .change(async |d| d.rename_category(d.existing_category("Other")?, "Bills"))
        .await;
    accept_corrections(&books).await;
    assert_eq!(books.rows(FILED).await, json!([["Amazon", "Bills"]]));
}

#[tokio::test]
async fn a_wallets_purchase_is_spent_once_and_trades_not_at_all() {
    let books = Books::new().await;
    let main = [
        "2026-01-05,PAYPAL INST XFER DOGEAR,-30.00",
        "2026-01-20,PAYPAL INST XFER NINEPIN,-12.00",
    ];
    import_as_old_version(&books, "Main", &main).await;
    import_as_old_version(&books, "PayPal", &["2026-01-03,Dogear Books,-30.00"]).await;
    let trades = [
        "2026-01-08,YOU BOUGHT QXV,-500.00",
        "2026-01-09,DIVIDEND QXV TOTAL STK MKT ETF,4.00",
    ];
    import_as_old_version(&books, "Harbour", &trades).await;
    assert_eq!(books.totals().await, json!([572.0, 4.0]));

    accept_corrections(&books).await;
    assert_eq!(books.totals().await, json!([42.0, 0.0]));
    let kinds = books.rows("SELECT kind FROM accounts ORDER BY name").await;
    assert_eq!(kinds, json!([["investment"], ["checking"], ["wallet"]]));
}

const LOAN: &str = "Date,Description,Amount,Principal,Interest\n\
                    2026-01-02,Payment,1000.00,400.00,600.00\n\
                    2026-02-02,Payment,1000.00,402.00,598.00\n";

/// The first payment of `LOAN`, as spending from a checking account.
async fn import_loan_with_wrong_sign(books: &Books) {
    let today = books.preview(LOAN, &into("House")).await.changes;
    let layout = today.imports[0].row().contents.layout.clone();
    let misread = csv(&["2026-01-02,Payment,-1000.00"]);
    let mut changes = books.preview(&misread, &into("Lender")).await.changes;
    changes.imports[0].after.as_mut().unwrap().contents.layout = layout;
    apply_as_old_version(books, changes).await;
}

#[tokio::test]
async fn a_loan_that_was_read_with_the_wrong_sign_is_put_right_by_a_later_download() {
    let books = Books::new().await;
    import_loan_with_wrong_sign(&books).await;
    let before = books.state().await;

    assert_eq!(books.import("Lender", LOAN).await.merged, 1);
    assert_eq!(books.totals().await, json!([1198.0, 0.0]));
    let account = books.rows("SELECT kind, balance FROM accounts").await;
    assert_eq!(account, json!([["loan", 802]]));
    assert_eq!(books.import("Lender", LOAN).await.change, None);
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn a_foreign_row_moves_back_from_the_account_that_was_made_for_it() {
    let books = Books::new().await;
    let with_hotel = |currency: &str| {
        let hotel =
            format!("2026-01-06,HOTEL QUAI<CURRENCY>{currency}<CURSYM>EUR</CURRENCY>,-50.00,2");
        ofx("11", &["2026-01-05,Dogear Books,-45.00,1", &hotel])
    };
    // With no rate, the row gets an account of its own, as it always used to.
    let old = books.preview(&with_hotel(""), &Options::default()).await;
    apply_as_old_version(&books, old.changes).await;
    let before = books.state().await;
    assert_eq!(before.catalog.accounts.len(), 2);

    let file = with_hotel("<CURRATE>1.10");
    let report = books.import_with(&file, &Options::default()).await;
    assert_eq!((report.added, report.merged), (0, 1));
    assert_eq!(
        books.rows("SELECT balance FROM accounts").await,
        json!([[-100]])
    );
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);
}

#[tokio::test]
async fn a_bill_that_was_split_by_card_gets_no_third_account_and_is_merged() {
    let books = Books::new().await;
    let file = "Date,Description,Card Member,Account #,Amount\n\
                2026-01-05,Dogear Books,A QUILL,-41007,-45.00\n\
                2026-01-06,Ninepin Lanes,B QUILL,-41015,-20.00\n\
                2026-01-20,PAYMENT THANK YOU,A QUILL,-41007,65.00\n";
    let mut changes = books.preview(file, &into("Visa")).await.changes;
    let mut second = changes.accounts[0].row().clone();
    second.id = new_id();
    second.name = "Visa 1015".into();
    changes.accounts[0].after.as_mut().unwrap().name = "Visa 1007".into();
    changes.transactions[1].after.as_mut().unwrap().account_id = second.id;
    let parts = &mut changes.imports[0].after.as_mut().unwrap().contents.parts;
    parts[0].number = Some("-41007".into());
    let second_part = ImportedPart {
        account_id: second.id,
        number: Some("-41015".into()),
        lines: vec![parts[0].lines.remove(1)],
        ..parts[0].clone()
    };
    parts.push(second_part);
    changes.accounts.push(Edit::insert(second));
    apply_as_old_version(&books, changes).await;

    let names = async || books.rows("SELECT name FROM accounts ORDER BY 1").await;
    assert_eq!(books.import("Visa", file).await.added, 0);
    assert_eq!(names().await, json!([["Visa 1007"], ["Visa 1015"]]));
    accept_corrections(&books).await;
    assert_eq!(books.import("Visa", file).await.added, 0);
    assert_eq!(names().await, json!([["Visa 1007"]]));
}

#[tokio::test]
async fn a_link_that_hid_a_loans_interest_is_parted_until_the_file_brings_it() {
    let books = Books::new().await;
    import_as_old_version(&books, "Main", &["2026-01-01,Harbour Servicing,-1000.00"]).await;
    import_as_old_version(&books, "Mortgage", &["2026-01-02,Payment,1000.00"]).await;
    let rows = books.state().await.rows;
    books
        .change(async |draft| {
            for (row, other) in [(&rows[0], &rows[1]), (&rows[1], &rows[0])] {
                let mut linked = row.clone();
                linked.link_to(other.id);
                draft.replace(row.clone(), linked)?;
            }
            Ok(())
        })
        .await;
    let forget = sqlx::query("DELETE FROM imported_filings");
    forget.execute(books.ledger.store().writer()).await.unwrap();
    note_filings(&books).await;
    assert_eq!(books.totals().await, json!([0.0, 0.0]));

    accept_corrections(&books).await;
    assert_eq!(books.totals().await, json!([1000.0, 0.0]));
    let file = "Date,Description,Amount,Principal,Interest\n\
                2026-01-02,Payment,1000.00,400.00,600.00\n";
    books.import("Mortgage", file).await;
    assert_eq!(books.totals().await, json!([600.0, 0.0]));
}

#[tokio::test]
async fn the_payees_and_categories_of_an_apps_export_stay() {
    let books = Books::new().await;
    let file = csv(&["2026-01-03,Netflix for Gran,-15.00"]);
    let mut changes = books.preview(&file, &into("Main")).await.changes;
    changes.categories[0].after.as_mut().unwrap().name = "Gifts".into();
    apply_as_old_version(&books, changes).await;
    assert!(asked(&books).await.is_empty());
    let filed = books.rows(FILED).await;
    assert_eq!(filed, json!([["Netflix for Gran", "Gifts"]]));
}

#[tokio::test]
async fn a_misread_row_that_the_user_deleted_stays_deleted() {
    let books = Books::new().await;
    import_loan_with_wrong_sign(&books).await;
    let misread = books.id_of("Payment").await;
    books.change(async |d| d.delete(&[misread]).await).await;
    assert_eq!(books.import("Lender", LOAN).await.deleted, 1);
    let payments = books.rows("SELECT date FROM transactions WHERE type = 'transfer'");
    assert_eq!(payments.await, json!([["2026-02-02"]]));
}

#[tokio::test]
async fn a_kind_that_the_user_sets_back_stays() {
    let books = Books::new().await;
    import_loan_with_wrong_sign(&books).await;
    books.import("Lender", LOAN).await;
    let edit = AccountEdit {
        kind: Some(AccountKind::Checking),
        ..AccountEdit::default()
    };
    books
        .change(async |d| d.edit_account(d.existing_account("Lender")?, &edit).await)
        .await;
    books.import("Lender", LOAN).await;
    let kind = books.rows("SELECT kind FROM accounts").await;
    assert_eq!(kind, json!([["checking"]]));
}

#[tokio::test]
async fn a_card_that_was_read_as_a_checking_account_is_turned_round() {
    let books = Books::new().await;
    let file = "Trans. Date,Post Date,Description,Amount\n\
                2026-01-03,2026-01-03,DOGEAR BOOKS,40.00\n\
                2026-01-09,2026-01-09,DOGEAR BOOKS,-15.00\n\
                2026-01-20,2026-01-20,INTERNET PAYMENT - THANK YOU,-300.00\n";
    let options = Options {
        positive_is: None,
        ..into("Harbour")
    };
    let mut changes = books.preview(file, &options).await.changes;
    changes.accounts[0].after.as_mut().unwrap().kind = AccountKind::Checking;
    for edit in &mut changes.transactions {
        edit.after.as_mut().unwrap().flow *= -1;
    }
    for line in &mut changes.imports[0].after.as_mut().unwrap().contents.parts[0].lines {
        line.flow *= -1;
    }
    apply_as_old_version(&books, changes).await;
    assert_eq!(books.totals().await, json!([315.0, 40.0]));

    assert_eq!(books.import_with(file, &options).await.merged, 3);
    assert_eq!(books.totals().await, json!([25.0, 0.0]));
    let kind = books.rows("SELECT kind FROM accounts").await;
    assert_eq!(kind, json!([["card"]]));
}

#[tokio::test]
async fn a_file_whose_accounts_were_put_into_one_is_not_added_again() {
    let books = Books::new().await;
    let file = "Date,Account,Description,Amount\n\
                2026-01-03,Main,Dogear Books,-40.00\n\
                2026-01-04,Main,Payroll,900.00\n\
                2026-01-09,Spare,Ninepin Lanes,-15.00\n";
    let options = Options::default();
    let mut changes = books.preview(file, &options).await.changes;
    let parts = &mut changes.imports[0].after.as_mut().unwrap().contents.parts;
    let spare = parts.pop().unwrap();
    parts[0].lines.extend(spare.lines);
    let main = parts[0].account_id;
    changes.accounts.retain(|edit| edit.row().id == main);
    for edit in &mut changes.transactions {
        edit.after.as_mut().unwrap().account_id = main;
    }
    apply_as_old_version(&books, changes).await;

    let again = books.try_import("export.csv", file, &options).await;
    assert!(matches!(again, Err(Error::ImportedDifferently { .. })));
}

#[tokio::test]
async fn a_wallet_that_got_an_account_for_each_source_becomes_one() {
    let books = Books::new().await;
    let as_accounts = WALLET_WITH_SOURCES.replace("Your Cash", "Own");
    let changes = books.preview(&as_accounts, &into("Pocket")).await.changes;
    assert_eq!(changes.accounts.len(), 2);
    apply_as_old_version(&books, changes).await;

    let report = books.import("Pocket Own", WALLET_WITH_SOURCES).await;
    assert_eq!((report.implied, report.added), (1, 1));
    assert_eq!(books.totals().await, json!([52.5, 0.0]));
    let accounts = books.rows("SELECT name, balance FROM accounts").await;
    assert_eq!(accounts, json!([["Pocket Own", 87.5]]));
}
