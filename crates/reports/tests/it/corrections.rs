//! Correcting recurring items, and what the forecast makes of it.

use ledger::{
    AccountKind, Correction, Frequency, NewRecurring, NewTransaction, NewTransfer, Origin,
    TransactionType, TransferSide,
};
use serde_json::{Value, json};

use crate::support::{Books, day, money};

const TODAY: &str = "2026-04-10";
const STATE: &str = "SELECT status, next_date, yearly_cost FROM recurring";

impl Books {
    async fn correct(&self, correction: Correction) {
        let item = self.snapshot().await.recurring(0).unwrap().series[0].to_item();
        self.change(async |draft| draft.correct_recurring(item, correction))
            .await;
    }

    async fn balance_on(&self, date: &str) -> Value {
        let sql =
            format!("SELECT balance FROM forecast WHERE account = 'Main' AND date = '{date}'");
        self.rows(&sql).await[0][0].clone()
    }
}

/// 120 has been paid.
async fn gym() -> Books {
    let books = Books::new().await;
    let days = ["2026-01-05", "2026-02-05", "2026-03-05", "2026-04-05"];
    books.pay(&days.map(|date| (date, "Gym", "30"))).await;
    books.on(TODAY).await;
    books
}

#[tokio::test]
async fn the_forecast_follows_each_correction_for_twelve_months() {
    let books = gym().await;
    let usual = json!([["active", "2026-05-05", 360]]);
    for (correction, state, in_a_year) in [
        (Correction::Cancel, json!([["cancelled", null, 0]]), -120),
        (
            Correction::EndOn(day("2026-06-05")),
            json!([["active", "2026-05-05", 60]]),
            -180,
        ),
        (
            Correction::EndOn(day("2026-04-30")),
            json!([["ended", null, 0]]),
            -120,
        ),
        // 90 in 90 days is everyday spending now, also for the 5 days since the last row.
        (
            Correction::Dismiss,
            json!([["dismissed", null, 0]]),
            -120 - 370,
        ),
        (Correction::Restore, usual.clone(), -480),
    ] {
        books.correct(correction).await;
        assert_eq!(books.rows(STATE).await, state, "{correction:?}");
        assert_eq!(
            books.balance_on("2027-04-10").await,
            in_a_year,
            "{correction:?}"
        );
    }
    books.correct(Correction::Cancel).await;
    books
        .ledger()
        .undo_latest(books.user.id, Origin::Page)
        .await
        .unwrap();
    assert_eq!(books.rows(STATE).await, usual);
}

#[tokio::test]
async fn a_charge_after_a_cancellation_brings_the_item_back() {
    let books = gym().await;
    books.correct(Correction::Cancel).await;
    books.pay(&[("2026-05-05", "Gym", "30")]).await;
    let series = books.on("2026-05-06").await.recurring(0).unwrap().series;
    assert!(series[0].outlived_end);
    assert_eq!(series[0].next, Some(day("2026-06-05")));
}

#[tokio::test]
async fn a_correction_outlasts_its_transactions_being_entered_again() {
    let books = gym().await;
    books.correct(Correction::Dismiss).await;
    let ids: Vec<_> = books.snapshot().await.recurring(0).unwrap().series[0]
        .ids()
        .collect();
    books.change(async |draft| draft.delete(&ids).await).await;
    let days = ["2026-02-05", "2026-03-05", "2026-04-05"];
    books.pay(&days.map(|date| (date, "Gym", "30"))).await;
    assert_eq!(books.rows(STATE).await, json!([["dismissed", null, 0]]));
}

#[tokio::test]
async fn an_added_item_takes_up_its_payments_and_never_counts_twice() {
    let books = Books::new().await;
    books.pay(&[("2025-01-01", "Key", "1")]).await;
    books.on(TODAY).await;
    books
        .change(async |draft| {
            draft.add_recurring(&NewRecurring {
                payee: "Rent".into(),
                account_id: draft.existing_account("Main")?,
                amount: money("900"),
                is_income: false,
                frequency: Frequency::Monthly,
                first_due: day("2026-05-01"),
                ends_on: Some(day("2026-09-01")),
            })
        })
        .await;
    assert_eq!(
        books.rows(STATE).await,
        json!([["active", "2026-05-01", 4500]])
    );

    // With the third payment, it is also found in the transactions.
    for (paid_on, next, left) in [
        ("2026-05-01", "2026-06-01", 3600),
        ("2026-06-01", "2026-07-01", 2700),
        ("2026-07-01", "2026-08-01", 1800),
    ] {
        books.pay(&[(paid_on, "Alder Lettings", "900")]).await;
        assert_eq!(
            books.rows_on(paid_on, STATE).await,
            json!([["active", next, left]])
        );
        assert_eq!(books.balance_on("2026-12-31").await, -4501);
    }
}

#[tokio::test]
async fn rent_and_pay_since_an_old_statement_count_unless_a_newer_balance_has_them() {
    let books = Books::new().await;
    for month in ["2026-01", "2026-02", "2026-03"] {
        books
            .pay(&[(format!("{month}-01").as_str(), "Rent", "1000")])
            .await;
        books
            .log(NewTransaction {
                account: "Main".into(),
                payee: "Lumenworks".into(),
                date: Some(day(&format!("{month}-03"))),
                ..NewTransaction::new(money("2500"), TransactionType::Income)
            })
            .await;
    }
    books.on("2026-04-20").await;
    assert_eq!(books.balance_on("2026-04-20").await, 4 * 1500);

    books
        .change(async |draft| {
            let id = draft.existing_account("Main")?;
            draft
                .record_balance(id, day("2026-04-02"), money("70"))
                .await
        })
        .await;
    assert_eq!(books.balance_on("2026-04-20").await, 70 + 2500);
}

#[tokio::test]
async fn payments_to_a_card_or_a_loan_stop_when_it_is_closed() {
    for kind in [AccountKind::Card, AccountKind::Loan] {
        let books = Books::new().await;
        books.on(TODAY).await;
        books
            .change(async |draft| draft.create_account("Lender", kind, money("-400")))
            .await;
        let side = |account: &str| TransferSide {
            account: account.into(),
            amount: Some(money("100")),
        };
        for date in ["2026-01-05", "2026-02-05", "2026-03-05", "2026-04-05"] {
            let payment = NewTransfer {
                from: side("Main"),
                to: side("Lender"),
                payee: "Roadwell".into(),
                note: String::new(),
                date: Some(day(date)),
            };
            books
                .change(async |draft| draft.log_transfer(&payment).await)
                .await;
        }
        assert_eq!(books.balance_on("2027-04-10").await, -1600, "{kind:?}");

        books
            .change(async |draft| {
                let id = draft.existing_account("Lender")?;
                draft.close_account(id, day(TODAY)).await
            })
            .await;
        assert_eq!(books.balance_on("2027-04-10").await, -400, "{kind:?}");
    }
}

#[tokio::test]
async fn one_dear_season_does_not_set_the_pace_of_the_whole_year() {
    let books = Books::new().await;
    books
        .pay(&[("2025-01-01", "Key", "1"), (TODAY, "Sofa", "6570")])
        .await;
    books.on(TODAY).await;
    // 73 a day over 90 days, and 18 a day over a year.
    let in_90_days = -6571 - 90 * 73;
    assert_eq!(books.balance_on("2026-07-09").await, in_90_days);
    assert_eq!(books.balance_on("2027-04-10").await, in_90_days - 275 * 18);
}

#[tokio::test]
async fn an_added_item_is_not_taken_for_a_listed_one_of_the_same_price() {
    let books = gym().await;
    books
        .change(async |draft| {
            draft.add_recurring(&NewRecurring {
                payee: "Choir".into(),
                account_id: draft.existing_account("Main")?,
                amount: money("30"),
                is_income: false,
                frequency: Frequency::Monthly,
                first_due: day(TODAY),
                ends_on: None,
            })
        })
        .await;
    let both = "SELECT payee, charges FROM recurring ORDER BY payee";
    assert_eq!(books.rows(both).await, json!([["Choir", 0], ["Gym", 4]]));

    let in_may = [("2026-05-05", "Gym", "30"), ("2026-05-10", "Parish", "30")];
    books.pay(&in_may).await;
    let after = books.rows_on("2026-05-11", both).await;
    assert_eq!(after, json!([["Choir", 1], ["Gym", 5]]));
}

#[tokio::test]
async fn cancelling_a_wallets_bill_stops_what_the_wallet_draws_for_it() {
    let books = Books::new().await;
    books.on(TODAY).await;
    books
        .change(async |draft| draft.create_account("Purse", AccountKind::Wallet, money("0")))
        .await;
    let side = |account: &str| TransferSide {
        account: account.into(),
        amount: Some(money("20")),
    };
    for date in ["2026-01-05", "2026-02-05", "2026-03-05", "2026-04-05"] {
        let drawn = NewTransfer {
            from: side("Main"),
            to: side("Purse"),
            payee: "Bank deposit".into(),
            note: String::new(),
            date: Some(day(date)),
        };
        books
            .change(async |draft| draft.log_transfer(&drawn).await)
            .await;
        books
            .log(NewTransaction {
                account: "Purse".into(),
                payee: "Reelhouse".into(),
                date: Some(day(date)),
                ..NewTransaction::new(money("20"), TransactionType::Expense)
            })
            .await;
    }
    let in_a_year = "SELECT balance FROM forecast WHERE date = '2027-04-10' ORDER BY account";
    assert_eq!(books.rows(in_a_year).await, json!([[-320], [0]]));

    let all = books.snapshot().await.recurring(0).unwrap().series;
    let bill = all.iter().find(|it| it.payee == "Reelhouse").unwrap();
    books
        .change(async |draft| draft.correct_recurring(bill.to_item(), Correction::Cancel))
        .await;
    assert_eq!(books.rows(in_a_year).await, json!([[-80], [0]]));
}

async fn expect_monthly(books: &Books, payee: &str, amount: &str) {
    books
        .change(async |draft| {
            draft.add_recurring(&NewRecurring {
                payee: payee.into(),
                account_id: draft.existing_account("Main")?,
                amount: money(amount),
                is_income: false,
                frequency: Frequency::Monthly,
                first_due: day(TODAY),
                ends_on: None,
            })
        })
        .await;
}

#[tokio::test]
async fn an_added_bill_that_another_account_paid_is_no_everyday_flow_in_either() {
    let books = Books::new().await;
    books
        .pay(&[("2025-01-01", "Key", "1"), (TODAY, "Bolt", "90")])
        .await;
    books.on(TODAY).await;
    expect_monthly(&books, "Tutor", "180").await;
    books
        .log(NewTransaction {
            account: "Visa".into(),
            payee: "Tutor".into(),
            date: Some(day(TODAY)),
            ..NewTransaction::new(money("180"), TransactionType::Expense)
        })
        .await;
    let in_60_days = "SELECT account, balance FROM forecast WHERE date = '2026-06-09' ORDER BY 1";
    // 1 a day, and the tutor in May.
    let expected = json!([["Main", -91 - 60 - 180], ["Visa", -180]]);
    assert_eq!(books.rows(in_60_days).await, expected);
}

#[tokio::test]
async fn a_payment_that_fits_two_added_bills_is_no_everyday_income() {
    let books = Books::new().await;
    books
        .pay(&[("2025-01-01", "Key", "1"), (TODAY, "Parish", "90")])
        .await;
    books.on(TODAY).await;
    expect_monthly(&books, "Choir", "90").await;
    expect_monthly(&books, "Scouts", "90").await;
    let tonight = books.balance_on(TODAY).await;
    assert_eq!(books.balance_on("2026-05-09").await, tonight);
}
