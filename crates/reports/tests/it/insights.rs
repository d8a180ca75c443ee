use jiff::ToSpan;
use ledger::{BudgetEdit, Currency, Money, Month, NewTransaction};
use reports::Query;
use serde_json::{Value, json};

use crate::support::{Books, day, money, spent};

/// From that month on, without rollover.
fn budget<'a>(category: &'a str, month: &str, amount: &str) -> BudgetEdit<'a> {
    BudgetEdit {
        category,
        month: month.parse().unwrap(),
        amount: money(amount),
        rollover: Some(false),
        only_this_month: false,
    }
}

fn rolling_budget<'a>(category: &'a str, month: &str, amount: &str) -> BudgetEdit<'a> {
    BudgetEdit {
        rollover: Some(true),
        ..budget(category, month, amount)
    }
}

impl Books {
    /// Each is a date, a payee that is also the category, and an amount with an optional currency.
    pub async fn pay(&self, rows: &[(&str, &str, &str)]) {
        self.change(async |draft| {
            draft.default_home(Currency::USD)?;
            for &(date, payee, amount) in rows {
                draft.log(&NewTransaction {
                    date: Some(day(date)),
                    payee: payee.into(),
                    account: "Main".into(),
                    ..spent(amount, payee)
                })?;
            }
            Ok(())
        })
        .await;
    }

    async fn plan(&self, edit: BudgetEdit<'_>) {
        self.change(async |draft| draft.edit_budget(&edit)).await;
    }

    pub async fn rows_on(&self, today: &str, sql: &str) -> Value {
        json!(self.on(today).await.query(&Query::new(sql)).unwrap().rows)
    }
}

#[tokio::test]
async fn rollover_carries_both_surplus_and_overspend_and_refunds_net_out() {
    let books = Books::new().await;
    books.plan(rolling_budget("Food", "2026-01", "100")).await;
    books
        .plan(BudgetEdit {
            only_this_month: true,
            ..rolling_budget("Food", "2026-03", "150")
        })
        .await;
    books.plan(budget("Food", "2026-05", "100")).await;
    books.plan(budget("Food", "2026-06", "0")).await;
    let rows = [
        ("2026-01-31", "Food", "70"),
        ("2026-02-01", "Food", "200"),
        ("2026-02-09", "Food", "-20"),
    ];
    books.pay(&rows).await;
    let sql = "SELECT month, amount, carried, spent, remaining, status FROM budgets";
    assert_eq!(
        books.rows_on("2026-07-04", sql).await,
        json!([
            ["2026-01", 100, 0, 70, 30, "within"],
            ["2026-02", 100, 30, 180, -50, "over"],
            ["2026-03", 150, -50, 0, 100, "within"],
            ["2026-04", 100, 100, 0, 200, "within"],
            ["2026-05", 100, 0, 0, 100, "within"],
        ])
    );
}

#[tokio::test]
async fn what_has_no_rate_fails_a_query_and_stays_beside_a_reports_total() {
    let books = Books::new().await;
    books.pay(&[("2026-01-20", "Food", "12")]).await;
    books.plan(rolling_budget("Food", "2026-01", "100")).await;
    let months = ["2026-01-05", "2026-02-05", "2026-03-05"];
    books
        .pay(&months.map(|date| (date, "Food", "1800 JPY")))
        .await;
    let snapshot = books.on("2026-04-01").await;
    for sql in [
        "SELECT spent FROM budgets WHERE month = '2026-01'",
        "SELECT remaining FROM budgets WHERE month = '2026-04'",
        "SELECT SUM(yearly_cost) FROM recurring",
        "SELECT typical FROM typical_spending",
        "SELECT MIN(balance) FROM forecast",
        "SELECT amount FROM net_worth",
    ] {
        let error = snapshot.query(&Query::new(sql)).unwrap_err();
        assert!(
            error.to_string().starts_with("Some rows are in JPY"),
            "{sql}: {error}"
        );
    }
    let spending = snapshot
        .month_report("2026-01".parse().unwrap())
        .unwrap()
        .spending
        .now;
    assert_eq!(
        (spending.money.minor, spending.unconverted),
        (1200, vec![Money::new(1800, Currency::JPY)])
    );
    drop(snapshot);

    let date = day("2026-01-01");
    let rate = "100".parse().unwrap();
    books
        .change(async |draft| {
            draft
                .set_rate(date, Currency::USD, Currency::JPY, rate)
                .await
        })
        .await;
    let sql = "SELECT remaining, (SELECT yearly_cost FROM recurring) FROM budgets WHERE \
        month = '2026-04'";
    assert_eq!(books.rows_on("2026-04-01", sql).await, json!([[334, 216]]));
}

#[tokio::test]
async fn a_part_month_is_compared_with_the_same_days_of_the_last() {
    let books = Books::new().await;
    books
        .pay(&[
            ("2026-02-10", "A", "1"),
            ("2026-02-11", "A", "20"),
            ("2026-03-02", "A", "300"),
        ])
        .await;
    for (today, before) in [
        ("2026-03-10", 100),
        ("2026-03-30", 2100),
        ("2026-04-02", 2100),
    ] {
        let report = books
            .on(today)
            .await
            .month_report(Month::of(day("2026-03-01")))
            .unwrap();
        assert_eq!(
            (
                report.spending.now.money.minor,
                report.spending.before.money.minor
            ),
            (30_000, before)
        );
    }
}

#[tokio::test]
async fn suggestions_come_from_whole_months_and_ignore_a_one_off() {
    let books = Books::new().await;
    let food = [
        ("01-25", "5"),
        ("02-10", "412"),
        ("03-10", "2000"),
        ("04-28", "380"),
        ("05-02", "9"),
    ];
    let food = food.map(|(date, amount)| (format!("2026-{date}"), amount));
    books
        .pay(
            &food
                .each_ref()
                .map(|(date, amount)| (date.as_str(), "Food", *amount)),
        )
        .await;
    books.pay(&[("2026-03-03", "Boiler", "900")]).await;
    let sql = "SELECT category, months, typical, suggested_budget FROM typical_spending";
    let expected = json!([["Food", 3, 412, 420], ["Boiler", 3, 0, null]]);
    assert_eq!(books.rows_on("2026-05-03", sql).await, expected);
}

#[tokio::test]
async fn findings_name_what_is_odd_and_pass_over_what_is_not() {
    let books = Books::new().await;
    for month in ["01", "02", "03", "04"] {
        let [first, late] = ["01", "26"].map(|day| format!("2026-{month}-{day}"));
        books
            .pay(&[
                (&first, "Rent", "900"),
                (&late, "Food", "90"),
                (&late, "Books", "20"),
            ])
            .await;
    }
    books.plan(budget("Food", "2026-05", "100")).await;
    books.plan(budget("Rent", "2026-05", "900")).await;
    books
        .pay(&[
            ("2026-05-01", "Rent", "900"),
            ("2026-05-09", "Food", "60"),
            ("2026-05-04", "Books", "200"),
        ])
        .await;
    books
        .pay(&[("2026-05-05", "Shoes", "15"), ("2026-05-06", "Shoes", "15")])
        .await;
    books
        .pay(&[
            ("2026-05-05", "Hat", "9"),
            ("2026-05-05", "Hat", "9"),
            ("2026-05-08", "Hat", "-9"),
        ])
        .await;
    books.pay(&[("2026-05-07", "Bus", "2"); 4]).await;
    assert_eq!(
        books
            .rows_on(
                "2026-05-12",
                "SELECT kind, subject, amount, compared_with FROM findings"
            )
            .await,
        json!([
            ["possible double charge", "Shoes", 15, 15],
            ["budget at risk", "Food", 150, 100],
            ["unusual spending", "Books", 200, 20],
        ])
    );
}

#[tokio::test]
async fn the_forecast_adds_schedules_and_the_everyday_average_to_the_balance() {
    let books = Books::new().await;
    let rent = ["2025-12-31", "2026-01-31", "2026-02-28", "2026-03-31"];
    books.pay(&rent.map(|date| (date, "Rent", "1000"))).await;
    books
        .pay(&[
            ("2026-04-10", "Sofa", "900"),
            ("2026-04-20", "Deposit", "50"),
        ])
        .await;
    let sql = "SELECT date, balance FROM forecast \
        WHERE date IN ('2026-04-10', '2026-04-20', '2026-04-30', '2026-05-30', '2026-05-31')";
    assert_eq!(
        books.rows_on("2026-04-10", sql).await,
        json!([
            ["2026-04-10", -4900],
            ["2026-04-20", -5050],
            ["2026-04-30", -6150],
            ["2026-05-30", -6450],
            ["2026-05-31", -7460],
        ])
    );
}

#[tokio::test]
async fn a_statement_that_is_not_imported_yet_stops_nothing() {
    let books = Books::new().await;
    books
        .pay(&["2026-01-05", "2026-02-05", "2026-03-05"].map(|date| (date, "Gym", "30")))
        .await;
    let sql = "SELECT status, next_date, yearly_cost FROM recurring";
    assert_eq!(
        books.rows_on("2026-05-25", sql).await,
        json!([["active", "2026-06-05", 360]])
    );
    books.pay(&[("2026-05-24", "Food", "8")]).await;
    assert_eq!(
        books.rows_on("2026-05-25", sql).await,
        json!([["stopped", null, 0]])
    );
}

#[tokio::test]
async fn the_samples_subscriptions_and_price_rise_are_found_on_any_day() {
    for today in day("2027-01-02").series(73.days()).take(5) {
        let books = Books::new().await;
        let sample = books.ledger().sample_data(&books.user, today).await;
        books.apply(&sample.unwrap()).await;
        let rows = async |sql| books.rows_on(&today.to_string(), sql).await;
        let payees = "SELECT group_concat(payee, ', ' ORDER BY payee) FROM recurring \
            WHERE type = 'expense' GROUP BY status ORDER BY status";
        let active = "Alder Court Lettings, Brightcurrent Energy, Fiberfinch Internet, \
            Ironbark Gym, Pocketwave Mobile, Roadwell Finance, Steadfast Harbor Insurance, \
            Streamloft, Tunewell Music, Vaultleaf Backup, Vehicle registration";
        assert_eq!(
            rows(payees).await,
            json!([[active], ["Cloudcrate Storage"], ["Morning Quill News"]]),
            "{today}"
        );
        let pay = "SELECT cadence, latest_amount, previous_amount FROM recurring WHERE \
            category = 'Salary'";
        assert_eq!(
            rows(pay).await,
            json!([["twice a month", 2245, 2120]]),
            "{today}"
        );
        let rises = "SELECT subject, amount, compared_with FROM findings WHERE kind = 'price rise'";
        assert_eq!(
            rows(rises).await,
            json!([["Streamloft", 17.99, 14.99]]),
            "{today}"
        );
    }
}

/// A ledger with these charges at the gym, from January on, and some other spending on `today`.
async fn gym(charges: &[(&str, &str)], today: &str) -> Books {
    let books = Books::new().await;
    for (date, amount) in charges {
        books.pay(&[(&format!("2026-{date}"), "Gym", amount)]).await;
    }
    books.pay(&[(today, "Food", "8")]).await;
    books
}

#[tokio::test]
async fn a_plan_goes_on_when_its_price_and_day_change_together() {
    let old = ["01-04", "02-04", "03-04", "04-04"].map(|date| (date, "30"));
    let sql = "SELECT status, latest_amount, previous_amount, next_date FROM recurring";
    let cases: [(&[&str], &str, Value); 5] = [
        (
            &["05-20"],
            "2026-05-25",
            json!([["active", 45, 30, "2026-06-20"]]),
        ),
        (
            &["04-20", "05-20"],
            "2026-05-25",
            json!([["active", 45, 30, "2026-06-20"]]),
        ),
        (
            &["05-20", "06-20", "07-20"],
            "2026-08-01",
            json!([["active", 45, 30, "2026-08-20"]]),
        ),
        // Until the usual charge fails to come, the other is a purchase.
        (
            &["04-20"],
            "2026-04-25",
            json!([["active", 30, 30, "2026-05-04"]]),
        ),
        (&["09-20"], "2026-09-25", json!([["stopped", 30, 30, null]])),
    ];
    for (dates, today, expected) in cases {
        let mut charges = old.to_vec();
        charges.extend(dates.iter().map(|date| (*date, "45")));
        let books = gym(&charges, today).await;
        assert_eq!(books.rows_on(today, sql).await, expected, "{dates:?}");
    }
}

#[tokio::test]
async fn a_rise_is_told_from_cents_and_from_one_discounted_month() {
    let dates = ["01-04", "02-04", "03-04", "04-04", "05-04", "06-04"];
    let sql = "SELECT date, compared_with, amount FROM findings WHERE kind = 'price rise'";
    for (amounts, rises) in [
        (
            "20.02 19.97 20.05 20.01 25.03 24.98",
            json!([["2026-05-04", 20.01, 24.98]]),
        ),
        ("20 20 20 20 25 25.01", json!([["2026-05-04", 20, 25.01]])),
        ("50 50 50 50 50 51", json!([["2026-06-04", 50, 51]])),
        ("20 20 20 20 10 22", json!([["2026-06-04", 20, 22]])),
        ("20.02 19.97 20.05 20.01 19.99 20.08", json!([])),
        ("20 20 20 20 10 20", json!([])),
        ("20 20 20 20 20 20.01", json!([])),
        ("40 65 52 80 47 90", json!([])),
    ] {
        let charges: Vec<_> = dates.into_iter().zip(amounts.split(' ')).collect();
        let books = gym(&charges, "2026-06-10").await;
        assert_eq!(books.rows_on("2026-06-10", sql).await, rises, "{amounts}");
    }
}

#[tokio::test]
async fn a_bill_dated_ahead_is_upcoming_and_not_yet_spent() {
    let charges = ["01-25", "02-25", "03-25", "04-25"].map(|date| (date, "30"));
    let books = gym(&charges, "2026-04-10").await;
    books.plan(budget("Gym", "2026-04", "40")).await;
    let snapshot = books.on("2026-04-10").await;
    let recurring = snapshot.recurring(30).unwrap();
    let bills: Vec<_> = recurring
        .bills
        .iter()
        .map(|it| (it.date, it.amount))
        .collect();
    assert_eq!(bills, [(day("2026-04-25"), money("30"))]);
    let report = snapshot.month_report("2026-04".parse().unwrap()).unwrap();
    assert_eq!(report.spending.now.money, money("8"));
    drop(snapshot);

    let sql = "SELECT spent, projected, (SELECT next_date FROM recurring) FROM budgets";
    assert_eq!(
        books.rows_on("2026-04-10", sql).await,
        json!([[0, 30, "2026-04-25"]])
    );
    assert_eq!(
        books.rows_on("2026-04-25", sql).await,
        json!([[30, 30, "2026-05-25"]])
    );
}
