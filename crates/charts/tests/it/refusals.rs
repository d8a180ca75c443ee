use charts::{Chart, ChartError, Kind, Style};
use serde_json::{Value, json};

use crate::support::{Drawing, KINDS, build, chart, spec};

fn series_in_legend(chart: &Chart) -> usize {
    Drawing::read(&chart.svg(&Style::default())).swatches
}

fn rows(count: i64, row: impl Fn(i64) -> Value) -> Value {
    (0..count).map(row).collect()
}

fn day(index: i64) -> String {
    (jiff::civil::date(2020, 1, 1) + jiff::Span::new().days(index)).to_string()
}

#[test]
fn each_refusal_has_a_code_and_holds_no_cell_value() {
    let category = |n| json!([format!("secret {n}"), 777]);
    let cases = [
        ("empty_result", "bar", json!([])),
        ("empty_result", "line", json!([["secret", null]])),
        ("not_numeric", "bar", json!([["a", 777], ["b", "secret"]])),
        ("not_numeric", "bar", json!([["secret", "NaN"]])),
        ("not_numeric", "bar", json!([["secret", "1,777"]])),
        ("value_too_large", "bar", json!([["secret", 7.77e200]])),
        (
            "duplicate_x",
            "bar",
            json!([["secret", 777], ["secret", 1]]),
        ),
        (
            "duplicate_x",
            "line",
            json!([["2020-01", 777, "secret"], ["2020-01", 1, "secret"]]),
        ),
        ("too_many_categories", "bar", rows(61, category)),
        (
            "too_many_points",
            "line",
            rows(2001, |n| json!([day(n), 777])),
        ),
        (
            "too_many_series",
            "bar",
            rows(9, |n| json!(["a", 777, format!("secret {n}")])),
        ),
        ("too_many_slices", "donut", rows(9, category)),
        (
            "donut_series",
            "donut",
            json!([["a", 777, "secret"], ["a", 1, "b"]]),
        ),
        (
            "negative_slices",
            "donut",
            json!([["secret", -777], ["b", 1]]),
        ),
        ("zero_slices", "donut", json!([["secret", 0]])),
    ];
    for (code, kind, rows) in cases {
        let error = chart(kind, rows).unwrap_err();
        assert_eq!(error.code(), code);
        let told = format!("{error} {error:?}");
        for cell in ["secret", "777", "2020"] {
            assert!(!told.contains(cell), "{told}");
        }
    }
}

#[test]
fn results_at_the_limits_are_drawn() {
    let categories = chart("bar", rows(60, |n| json!([format!("c{n}"), 1]))).unwrap();
    assert_eq!(categories.point_count(), 60);
    let days = chart("line", rows(16_000, |n| json!([day(n / 8), 1, n % 8]))).unwrap();
    assert_eq!(days.point_count(), 2000);
    assert_eq!(series_in_legend(&days), 8);
}

#[test]
fn an_unknown_column_is_answered_with_the_real_ones() {
    let spec = spec("bar", "month", "income, spent", None);
    let error = build(&spec, &["month", "income", "spending"], json!([])).unwrap_err();
    assert_eq!(error.code(), "unknown_column");
    assert!(error.to_string().contains("\"spent\""));
    assert!(error.to_string().contains("month, income, spending"));
}

#[test]
fn columns_match_in_any_case_and_y_may_list_several() {
    let columns = ["Month", "income", "round(spending, 2)", "saved"];
    let draw = |y, series| {
        build(
            &spec("bar", "MONTH", y, series),
            &columns,
            json!([["a", 1, "2.5", 3]]),
        )
    };
    let both = draw("Income, SAVED", None).unwrap();
    assert_eq!(both.kind(), Kind::GroupedBar);
    assert_eq!(series_in_legend(&both), 2);
    assert_eq!(both.title(), "Income, Saved by Month");
    assert_eq!(
        draw("round(spending, 2)", Some("")).unwrap().kind(),
        Kind::Bar
    );
    assert_eq!(draw("income", Some("month")).unwrap().kind(), Kind::Bar);
    assert_eq!(
        draw("income,saved", Some(columns[2])).unwrap_err(),
        ChartError::SeriesTwice
    );
}

#[test]
fn chart_types_are_read_as_models_spell_them() {
    for (name, kind) in [
        ("Column", Kind::Bar),
        ("horizontal_bar", Kind::Bar),
        ("groupedBar", Kind::GroupedBar),
        ("STACKED-COLUMN", Kind::StackedBar),
        ("line chart", Kind::Line),
        ("pie", Kind::Donut),
        ("Doughnut", Kind::Donut),
    ] {
        assert_eq!(serde_json::from_value::<Kind>(json!(name)).unwrap(), kind);
    }
    for kind in KINDS {
        assert_eq!(json!(kind), kind.to_string());
        assert_eq!(kind.to_string().parse(), Ok(kind));
    }
    assert_eq!("sankey".parse::<Kind>(), Err(ChartError::UnknownKind));
}
