use agent::Called;
use charts::{Kind, Size, Spec};
use finance_tools::{ChartArtifact, number_format};
use ledger::{Currency, Month};
use serde_json::{Value, json};
use testkit::{calls, calls_all, says};

use crate::support::*;

fn bars(query: &str, y: &str) -> Value {
    json!({ "query": query, "chartType": "bar", "x": "category", "y": y, "title": "Where it went" })
}

fn by_category(selected: &str) -> String {
    format!("SELECT category, {selected} FROM transactions t GROUP BY category ORDER BY category")
}

async fn stored(app: &App, id: &str) -> ChartArtifact {
    app.agent.artifact(app.user.id, id).await.unwrap().unwrap()
}

/// The value that shows on hovering over the first bar.
fn first_hover(chart: &ChartArtifact) -> String {
    let svg = chart.svg(Size::Wide, false);
    let (_, bar) = svg.split_once("chart-mark").unwrap();
    let (_, hover) = bar.split_once("<title>").unwrap();
    let (hover, _) = hover.split_once("</title>").unwrap();
    let (_label, value) = hover.rsplit_once(": ").unwrap();
    value.to_owned()
}

/// The first bar's value as the chart writes it, or the refusal's code.
async fn first_value(app: &App, query: &str, y: &str) -> String {
    match app.called("render_chart", bars(query, y)).await {
        Called::Result {
            artifact: Some(id), ..
        } => first_hover(&stored(app, &id).await),
        Called::Result { output, .. } => output["error"].as_str().unwrap().into(),
        pending => panic!("{pending:?}"),
    }
}

#[tokio::test]
async fn a_chart_takes_three_model_calls_and_its_rows_never_reach_the_model() {
    let app = App::with_expenses().await;
    let total = json!({ "query": "SELECT SUM(amount) FROM transactions" });
    let chart = bars(&by_category("SUM(amount) AS total"), "total");
    app.model.then([
        calls("load_skill", json!({ "name": "expense-reporter" })),
        calls_all([("run_sql", total), ("render_chart", chart)]),
        says("You spent $48.22."),
        says("Later."),
        says("After a restart."),
    ]);
    let thread = app.thread().await;
    let log = app.chat(&thread, "Chart my spending").await;
    assert_eq!(app.model.requests().len(), 3);
    app.chat(&thread, "Thanks").await;
    let app = app.restart().await;
    app.chat(&thread, "Again").await;

    let chart = stored(&app, log.turn_exchanges()[2].artifact.unwrap()).await;
    let svg = chart.svg(Size::Wide, false);
    let requests = app.model.requests();
    assert_eq!(requests.len(), 5);
    assert_has(&requests[4], "The user sees the chart");
    for private in ["12.34", "30.21", "5.67", "<svg"] {
        assert_has(&svg, private);
        assert!(
            !json!(requests).to_string().contains(private),
            "{private} was sent"
        );
    }
    let titles = |svg: String| svg.matches("Where it went").count();
    assert_eq!(titles(chart.svg(Size::Wide, true)), titles(svg) + 1);
}

#[tokio::test]
async fn a_chart_asked_for_before_the_skill_is_read_is_not_drawn() {
    let app = App::with_expenses().await;
    let chart = bars(&by_category("SUM(amount) AS total"), "total");
    app.model
        .then([calls("render_chart", chart), says("One moment.")]);
    let log = app.chat(&app.thread().await, "Chart it").await;
    assert_eq!(log.turn_exchanges()[0].artifact, None);
    assert_has(app.model.last_request(), "Sentence, table or chart");
}

#[tokio::test]
async fn values_are_written_in_the_unit_that_the_query_computes() {
    let app = App::with_expenses().await;
    let whole = "(SELECT SUM(amount) FROM transactions)";
    for (selected, y, written) in [
        ("SUM(amount) AS total", "Total", "$12.34"),
        ("SUM(amount)", "SUM(amount)", "$12.34"),
        ("SUM(amount) AS amount", "amount", "$12.34"),
        ("SUM(amount) AS \"Total spent\"", "Total spent", "$12.34"),
        ("SUM(amount) / COUNT(*) AS per_visit", "per_visit", "$12.34"),
        ("SUM(amount) / 2 AS my_share", "my_share", "$6.17"),
        (
            "SUM(amount) AS total, COUNT(*) AS n, SUM(amount_minor) AS m",
            "total",
            "$12.34",
        ),
        ("SUM(t.amount_minor) / 100.0 AS total", "total", "$12.34"),
        (
            "SUM(CASE WHEN amount_minor > 0 THEN amount_minor END) / 100 total",
            "total",
            "$12.34",
        ),
        ("COUNT(*) AS total", "total", "1"),
        ("COUNT(amount) purchases", "purchases", "1"),
        ("SUM(amount > 1) AS big_count", "big_count", "1"),
        (
            "SUM(CASE WHEN amount > 10 THEN 1 ELSE 0 END) AS large",
            "large",
            "1",
        ),
        ("SUM(amount) AS total, COUNT(*) AS n", "total, n", "12.34"),
        ("SUM(original_amount) AS total", "total", "12.34"),
        (
            &format!("100.0 * SUM(amount) / {whole} AS part"),
            "part",
            "25.59%",
        ),
        (
            "SUM(amount) * 100 / SUM(SUM(amount)) OVER () AS pct",
            "pct",
            "25.59%",
        ),
        (&format!("SUM(amount) / {whole} AS part"), "part", "0.26"),
        ("SUM(amount_minor) AS total", "total", "minor_units"),
        ("SUM(amount_minor)", "SUM(amount_minor)", "minor_units"),
        ("amount_minor", "amount_minor", "minor_units"),
        (
            "SUM(amount_minor) total, SUM(amount_minor) / 100 AS other",
            "total",
            "minor_units",
        ),
        ("SUM(amount) / 100.0 AS total", "total", "minor_units"),
    ] {
        assert_eq!(
            first_value(&app, &by_category(selected), y).await,
            written,
            "{selected}"
        );
    }
    let minor = by_category("SUM(amount_minor) AS m");
    for (query, written) in [
        (
            format!("WITH s AS ({minor}) SELECT category, m AS total FROM s"),
            "minor_units",
        ),
        (
            format!("WITH s(category, total) AS ({minor}) SELECT * FROM s"),
            "minor_units",
        ),
        (
            format!("SELECT category, s.m / 100.0 AS total FROM ({minor}) s"),
            "$12.34",
        ),
        (
            format!("SELECT category, 100 * m / SUM(m) OVER () AS total FROM ({minor})"),
            "25.59%",
        ),
    ] {
        assert_eq!(first_value(&app, &query, "total").await, written, "{query}");
    }
}

#[tokio::test]
async fn minor_units_are_judged_by_the_home_currency() {
    for (currency, amount, scale, written) in [
        ("JPY", "1500", 1, "¥1,500"),
        ("KWD", "1.234", 1000, "KWD\u{a0}1.234"),
    ] {
        let app = App::new().await;
        app.log(json!([{ "amount": amount, "type": "expense", "currency": currency }]))
            .await;
        let divided = |by| by_category(&format!("SUM(amount_minor) / {by} AS total"));
        assert_eq!(first_value(&app, &divided(scale), "total").await, written);
        assert_eq!(
            first_value(&app, &divided(100), "total").await,
            "minor_units"
        );
    }
    let in_german = ChartArtifact {
        title: String::new(),
        query: String::new(),
        columns: vec!["category".into(), "total".into()],
        rows: vec![vec![json!("Rent"), json!(1234.5)]],
        spec: Spec {
            kind: Kind::Bar,
            x: "category".into(),
            y: "total".into(),
            series: None,
            title: None,
        },
        format: number_format(Currency::EUR, "de-DE"),
    };
    assert_eq!(first_hover(&in_german), "1.234,50\u{a0}€");
}

#[tokio::test]
async fn what_cannot_be_drawn_honestly_is_refused() {
    let app = App::with_expenses().await;
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) \
                   SELECT i AS category, i AS total FROM n";
    let none = "SELECT category, amount AS total FROM transactions WHERE payee = 'Markt'";
    for (query, code) in [
        (&*by_category("SUM(amount) AS spent"), "unknown_column"),
        (&by_category("payee AS total"), "not_numeric"),
        (none, "empty_result"),
        (endless, "too_many_rows"),
    ] {
        assert_eq!(first_value(&app, query, "total").await, code);
    }
    assert_has(
        &app.call("render_chart", bars(none, "total")).await["hint"],
        "payee 'Market'",
    );
}

#[tokio::test]
async fn a_planning_column_is_drawn_in_its_own_unit_whatever_it_is_called() {
    let app = App::new().await;
    let this_month = Month::of(app.user.today(app.ledger.store().clock()));
    let charges: Value = (1..=24)
        .map(|back| {
            let date = this_month.plus(-back).first();
            json!({ "amount": "9.50", "type": "expense", "payee": "Gym", "date": date })
        })
        .collect();
    app.log(charges).await;
    for (selected, y, written) in [
        ("charges", "charges", "24"),
        ("charges AS total_cost", "total_cost", "24"),
        ("latest_amount AS count", "count", "$9.50"),
        ("yearly_cost / 12 AS percent", "percent", "$9.50"),
        ("charges * latest_amount AS n", "n", "$228.00"),
    ] {
        let query = format!("SELECT category, {selected} FROM recurring");
        assert_eq!(first_value(&app, &query, y).await, written, "{selected}");
    }
}

#[tokio::test]
async fn numbers_typed_into_a_chart_are_money() {
    let app = App::with_expenses().await;
    let plan = "SELECT 'Rent' AS category, 900 AS total UNION ALL SELECT 'Food', 300";
    assert_eq!(first_value(&app, plan, "total").await, "$900.00");
}
