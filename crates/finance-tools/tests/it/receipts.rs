use agent::{Approval, ApprovalStatus, Section};
use importer::{Options, PositiveIs, Upload};
use jiff::ToSpan;
use ledger::Origin;
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::*;

const TOOL: &str = "log_document";
const TYPED: &str = "log_transactions";
const ROWS: &str = "SELECT date, account, payee, category, amount, file_id FROM transactions \
    ORDER BY date, amount";

async fn file(app: &App, content: &str) -> String {
    let content = format!("%PDF-1.4 {content}");
    app.upload("scan.pdf", content.as_bytes()).await
}

fn receipt(file: &str) -> Value {
    let receipt = json!({ "amount": 18.4, "payee": "Taco Comet", "date": "2026-01-11", "category": "Dining" });
    json!({ "file": file, "receipts": [receipt] })
}

/// The same payment as [`receipt`], with no file.
fn typed() -> Value {
    json!({ "transactions": [{ "amount": "18.40", "type": "expense", "date": "2026-01-11" }] })
}

fn another(mut call: Value) -> Value {
    for list in ["receipts", "transactions"] {
        if let Some(items) = call.get_mut(list) {
            items[0]["anotherPurchase"] = json!(true);
        }
    }
    call
}

fn with(mut call: Value, more: Value) -> Value {
    call.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    call
}

fn row(date: &str, text: &str, amount: &str, direction: &str) -> Value {
    json!({ "date": date, "text": text, "amount": amount, "direction": direction })
}

fn statement(file: &str) -> Value {
    let rows = [
        row("2026-01-20", "PAYMENT THANK YOU", "100.00", "in"),
        row("2026-01-13", "TACO COMET 0042", "18.40", "out"),
        row("2026-01-05", "TOTAL \"WINE\", & MORE", "1,200.00", "out"),
    ];
    json!({ "file": file, "account": "Visa", "kind": "card", "rows": rows,
        "openingBalance": "-100", "closingBalance": "-1218.40" })
}

async fn import(app: &App, account: &str, lines: &str) {
    let upload = Upload::new(
        "bank.csv",
        format!("Date,Description,Amount\n{lines}").into(),
    );
    let options = Options {
        account: Some(account.into()),
        positive_is: Some(PositiveIs::Income),
        merge: true,
        ..Options::default()
    };
    importer::import(&app.ledger, &app.user, &upload, &options, Origin::Cli)
        .await
        .unwrap();
}

fn notes(card: &Approval) -> String {
    let mut notes = String::new();
    for section in &card.card.sections {
        if let Section::Note(note) = section {
            notes += note;
        }
    }
    notes
}

#[tokio::test]
async fn a_split_receipt_is_shown_with_its_document_and_keeps_it() {
    let app = App::new().await;
    let id = file(&app, "market").await;
    let parts = json!([{ "category": "Home", "amount": "4.50" }, { "category": "Groceries" }]);
    let split = json!({ "amount": "30", "payee": "Market", "date": "2026-01-11", "parts": parts });
    let card = app
        .change(TOOL, json!({ "file": id, "receipts": [split] }))
        .await;
    assert!(matches!(&card.card.sections[0], Section::Document { id: shown, .. } if *shown == id));
    assert_eq!(
        app.rows(ROWS).await,
        json!([
            ["2026-01-11", "Cash", "Market", "Home", 4.5, id],
            ["2026-01-11", "Cash", "Market", "Groceries", 25.5, id]
        ])
    );
}

#[tokio::test]
async fn a_file_is_logged_once_until_that_is_undone() {
    for call in [receipt, statement] {
        let app = App::new().await;
        let id = file(&app, "once").await;
        let first = app.propose(TOOL, call(&id)).await;
        let thread = app.thread().await;
        let other_account = with(call(&id), json!({ "account": "Other" }));
        app.model
            .then([calls(TOOL, other_account), says("It is there.")]);
        app.chat_with_files(&thread, "", vec![id.clone()]).await;
        app.approve(&first).await;
        let logged = app.transaction_count().await;
        let second = app.approve(&app.pending().await[0]).await;
        assert_eq!(second.status, ApprovalStatus::Failed);
        let reason = second.reason().unwrap();
        assert!(reason.ends_with(" already."), "{reason}");
        let log = app.log_of(&thread).await;
        let refusal = log.turn_exchanges()[0].result.unwrap().output();
        assert_refused(&refusal, "already_logged", "already");
        for again in [receipt, statement] {
            let again = with(again(&file(&app, "once").await), json!({ "merge": false }));
            assert_refused(&app.call(TOOL, again).await, "already_logged", "already");
        }
        assert_eq!(app.transaction_count().await, logged);

        app.ledger
            .undo_latest(app.user.id, Origin::Cli)
            .await
            .unwrap();
        assert_eq!(app.transaction_count().await, 0);
        app.change(TOOL, call(&id)).await;
        assert_eq!(app.transaction_count().await, logged);
    }
}

#[tokio::test]
async fn two_cards_for_one_file_approved_at_once_log_it_once() {
    let app = App::with_expenses().await;
    let call = receipt(&file(&app, "once").await);
    let first = app.propose(TOOL, call.clone()).await;
    let second = app.propose(TOOL, call).await;
    tokio::join!(app.approve(&first), app.approve(&second));
    assert_eq!(app.transaction_count().await, 4);
    assert!(app.pending().await.is_empty());
}

#[tokio::test]
async fn attaching_brings_the_tool_and_says_whether_the_file_is_logged() {
    let app = App::new().await;
    let id = file(&app, "taco").await;
    let request = async || {
        app.model.then([says("I see.")]);
        let thread = app.thread().await;
        app.chat_with_files(&thread, "", vec![id.clone()]).await;
        app.model.last_request()
    };
    let first = request().await;
    assert_has(&first["tools"], TOOL);
    assert_has(
        &first,
        &format!("file id {id}. To record it, use log_document"),
    );
    app.change(TOOL, receipt(&id)).await;
    assert_has(
        request().await,
        &format!("file id {id}. It is in the ledger already"),
    );
}

#[tokio::test]
async fn a_receipt_and_its_bank_row_become_one_whichever_comes_first() {
    for order in ["bank first", "bank while the card waits", "bank last"] {
        let app = App::new().await;
        let id = file(&app, "taco").await;
        let bank = async |when| {
            if order == when {
                import(&app, "Checking", "2026-01-13,TACO COMET 0042,-18.40").await;
            }
        };
        bank("bank first").await;
        let card = app.propose(TOOL, receipt(&id)).await;
        assert_eq!(
            notes(&card).contains("matches $18.40 on 2026-01-13"),
            order == "bank first"
        );
        bank("bank while the card waits").await;
        if app.approve(&card).await.status == ApprovalStatus::Stale {
            app.approve(&app.pending().await[0]).await;
        }
        bank("bank last").await;
        let merged = json!([["2026-01-13", "Checking", "Taco Comet", "Dining", 18.4, id]]);
        assert_eq!(app.rows(ROWS).await, merged, "{order}");
    }
}

#[tokio::test]
async fn a_receipt_never_takes_the_row_of_another_and_can_be_kept_apart() {
    let app = App::new().await;
    import(
        &app,
        "Checking",
        "2026-01-11,TACO COMET,-18.40\n2026-01-14,SQ *TC 77,-18.40",
    )
    .await;
    let ids = [
        file(&app, "1").await,
        file(&app, "2").await,
        file(&app, "3").await,
    ];
    let apart = app
        .propose(TOOL, with(receipt(&ids[0]), json!({ "merge": false })))
        .await;
    assert_eq!(
        apart.card.summary,
        "Log the receipt for $18.40 from Taco Comet"
    );
    for (id, note) in ids
        .iter()
        .zip(["matches", "may be the same payment", "already has"])
    {
        assert_has(notes(&app.change(TOOL, another(receipt(id))).await), note);
    }
    assert_eq!(
        app.rows("SELECT account, file_id FROM transactions ORDER BY account DESC, date")
            .await,
        json!([["Checking", ids[0]], ["Checking", ids[1]], ["Cash", ids[2]]])
    );
}

#[tokio::test]
async fn each_receipt_of_a_file_joins_at_most_one_typed_row() {
    let app = App::with_expenses().await;
    let id = file(&app, "two").await;
    let deli = json!({ "amount": "12.34", "payee": "Deli", "date": "2026-01-05" });
    app.change(TOOL, json!({ "file": id, "receipts": [deli, deli] }))
        .await;
    assert_eq!(
        app.rows("SELECT category, file_id FROM transactions WHERE payee = 'Deli' ORDER BY 1")
            .await,
        json!([["Dining", id], ["Uncategorized", id]])
    );
}

#[tokio::test]
async fn a_statement_must_add_up_to_its_printed_figures() {
    let app = App::new().await;
    let call = statement(&file(&app, "january").await);
    let totals = |out| json!({ "openingBalance": "", "closingBalance": "", "totalOut": out });
    for (change, code, part) in [
        (
            json!({ "closingBalance": "-1218.90" }),
            "does_not_add_up",
            "$0.50 apart",
        ),
        (
            json!({ "openingBalance": 100, "closingBalance": 1218.4 }),
            "does_not_add_up",
            "negative",
        ),
        (totals("1200"), "does_not_add_up", "total out of $1,218.40"),
        (
            json!({ "totalIn": "10" }),
            "does_not_add_up",
            "total in of $100.00",
        ),
        (
            json!({ "openingBalance": null }),
            "invalid_arguments",
            "both balances",
        ),
        (json!({ "account": " " }), "invalid_arguments", "`account`"),
        (json!({ "rows": [] }), "invalid_arguments", "either"),
        (
            json!({ "file": "nothing" }),
            "invalid_arguments",
            "no such file",
        ),
    ] {
        assert_refused(
            &app.call(TOOL, with(call.clone(), change)).await,
            code,
            part,
        );
    }
    for (change, note) in [
        (json!({}), "add up to the closing balance of -$1,218.40"),
        (totals("1218.40"), "add up to the total out of $1,218.40"),
        (totals(""), "Not checked"),
    ] {
        assert_has(
            notes(&app.propose(TOOL, with(call.clone(), change)).await),
            note,
        );
    }
}

#[tokio::test]
async fn a_statement_doubles_neither_a_receipt_nor_a_bank_file() {
    for is_receipt_first in [true, false] {
        let app = App::new().await;
        let pdf = file(&app, "january").await;
        let photo = file(&app, "taco").await;
        let mut documents = [receipt(&photo), statement(&pdf)];
        if !is_receipt_first {
            documents.reverse();
        }
        for call in documents {
            app.change(TOOL, call).await;
        }
        let same = "2026-01-05,TOTAL WINE,-1200\n2026-01-13,TACO COMET,-18.40\n\
            2026-01-20,PAYMENT THANK YOU,100";
        import(&app, "Visa", same).await;
        assert_eq!(
            app.rows("SELECT account, type, flow, file_id FROM transactions ORDER BY date")
                .await,
            json!([
                ["Visa", "expense", -1200, pdf],
                ["Visa", "expense", -18.4, photo],
                ["Visa", "transfer", 100, pdf]
            ])
        );
        let balance = app
            .rows("SELECT balance FROM accounts WHERE name = 'Visa'")
            .await;
        assert_eq!(balance, json!([[-1218.4]]));
    }
}

#[tokio::test]
async fn a_statement_keeps_its_amounts_in_any_currency() {
    for (currency, amount, expected) in
        [("KWD", "1.250", json!(1.25)), ("JPY", "1250", json!(1250))]
    {
        for balances in [
            json!({}),
            json!({ "openingBalance": amount, "closingBalance": 0 }),
        ] {
            let app = App::new().await;
            let rows = [row("2026-01-05", "Bakery", amount, "out")];
            let call = json!({ "file": file(&app, "one").await, "account": "Main", "rows": rows });
            app.change(
                TOOL,
                with(with(call, balances), json!({ "currency": currency })),
            )
            .await;
            let logged = app.rows("SELECT original_amount, original_currency FROM transactions");
            assert_eq!(logged.await, json!([[expected, currency]]));
        }
    }
}

#[tokio::test]
async fn a_receipt_takes_its_accounts_currency_and_the_day_of_its_call() {
    let app = App::with_expenses().await;
    let euros = json!({ "action": "create", "name": "Euros", "currency": "EUR" });
    app.change("edit_account", euros).await;
    let receipt = json!({ "amount": "20", "payee": "Museum", "date": "", "type": "" });
    let id = file(&app, "museum").await;
    let call = json!({ "file": id, "receipts": [receipt], "account": "Euros", "currency": "" });
    let day_of_call = app.today();
    let card = app.propose(TOOL, call).await;

    let clock = app.ledger.store().clock();
    clock.set(clock.now() + 24.hours());
    assert_eq!(app.approve(&card).await.status, ApprovalStatus::Approved);
    let logged = "SELECT date, type, original_amount, original_currency FROM transactions \
        WHERE payee = 'Museum'";
    assert_eq!(
        app.rows(logged).await,
        json!([[day_of_call, "expense", 20, "EUR"]])
    );
}

#[tokio::test]
async fn a_logged_receipt_is_refused_again_unless_it_is_another_purchase() {
    let kinds: [(&str, &[u8]); 2] = [
        ("scan.pdf", b"%PDF-1.4 "),
        ("photo.png", b"\x89PNG\r\n\x1a\n"),
    ];
    for ((name, start), is_merged) in kinds.into_iter().zip([false, true]) {
        let app = App::new().await;
        let mut logged = "$18.40 on 2026-01-11 in Cash";
        if is_merged {
            import(&app, "Checking", "2026-01-13,TACO COMET 0042,-18.40").await;
            logged = "$18.40 on 2026-01-13 in Checking";
        }
        let first = app.upload(name, &[start, b"first"].concat()).await;
        assert!(!notes(&app.change(TOOL, receipt(&first)).await).contains("already has"));

        let second = app.upload(name, &[start, b"second"].concat()).await;
        let apart = with(receipt(&second), json!({ "merge": false }));
        for (tool, call) in [(TOOL, receipt(&second)), (TOOL, apart), (TYPED, typed())] {
            let refusal = app.call(tool, call.clone()).await;
            assert_refused(&refusal, "already_logged", "`anotherPurchase`");
            assert_has(&refusal["forUser"], logged);
            assert_has(notes(&app.propose(tool, another(call)).await), logged);
        }
        app.change(TOOL, another(receipt(&second))).await;
        app.change(TYPED, another(typed())).await;
        assert_eq!(app.transaction_count().await, 3);

        let mut later = typed();
        later["transactions"][0]["date"] = json!("2026-01-25");
        assert_eq!(notes(&app.propose(TYPED, later).await), "");
    }
}

#[tokio::test]
async fn of_two_cards_for_one_purchase_only_one_applies_as_it_was_shown() {
    for tools in [[TOOL, TOOL], [TOOL, TYPED], [TYPED, TOOL], [TYPED, TYPED]] {
        for is_at_once in [false, true] {
            let app = App::with_expenses().await;
            let propose = async |tool, photo| {
                if tool == TYPED {
                    return app.propose(tool, another(typed())).await;
                }
                let call = another(receipt(&file(&app, photo).await));
                app.propose(tool, with(call, json!({ "merge": false })))
                    .await
            };
            let first = propose(tools[0], "first").await;
            let second = propose(tools[1], "second").await;
            if is_at_once {
                tokio::join!(app.approve(&first), app.approve(&second));
            } else {
                app.approve(&first).await;
                assert_eq!(app.approve(&second).await.status, ApprovalStatus::Stale);
            }
            assert_eq!(app.transaction_count().await, 4, "{tools:?}");

            let again = &app.pending().await[0];
            assert_has(notes(again), "already has $18.40 on 2026-01-11");
            assert_eq!(app.approve(again).await.status, ApprovalStatus::Approved);
        }
    }
}

#[tokio::test]
async fn a_waiting_card_is_refused_once_its_receipt_has_been_logged() {
    let app = App::new().await;
    let photo = app
        .propose(TOOL, receipt(&file(&app, "second").await))
        .await;
    let typed = app.propose(TYPED, typed()).await;
    app.change(TOOL, receipt(&file(&app, "first").await)).await;
    for card in [photo, typed] {
        let decided = app.approve(&card).await;
        assert_has(decided.reason().unwrap(), "already has a receipt");
    }
    assert_eq!(app.transaction_count().await, 1);
}
