use serde_json::{Value, json};

use crate::support::draw;

fn ones(labels: &[&str]) -> Value {
    labels.iter().map(|label| json!([label, 1])).collect()
}

#[test]
fn periods_are_sorted_and_a_missing_one_leaves_a_gap() {
    // Each is in time order, with one period missing before the last.
    for [a, b, c] in [
        ["2024-02-27", "2024-02-28", "2024-03-01"],
        ["2025-12-22", "2025-12-29", "2026-01-12"],
        ["2020-W52", "2020-W53", "2021-W02"],
        ["2025-W52", "2026-W00", "2026-W02"],
        ["2025-11", "2025-12", "2026-02"],
        ["2026-01-01", "2026-02-01", "2026-04-01"],
        ["2026-01-31", "2026-02-28", "2026-04-30"],
        ["2025-Q3", "2025-Q4", "2026-Q2"],
        ["2023", "2024", "2026"],
    ] {
        let bars = draw("bar", ones(&[c, a, b])).bars;
        let order: Vec<_> = bars
            .iter()
            .map(|bar| bar.text.replace(": $1.00", ""))
            .collect();
        assert_eq!(order, [a, b, c]);
        let ratio = (bars[2].x - bars[1].x) / (bars[1].x - bars[0].x);
        assert!((ratio - 2.0).abs() < 0.01, "{a}: {ratio}");
    }
}

#[test]
fn a_line_breaks_at_a_missing_month_or_a_null() {
    assert_eq!(
        draw("line", ones(&["2026-01", "2026-02", "2026-04", "2026-05"])).line_pieces,
        2
    );
    let years = json!([[2020, 1], [2021, 1], [2022, null], [2023, 1], [2024, 1]]);
    assert_eq!(draw("area", years).line_pieces, 2);
}

#[test]
fn irregular_days_make_one_line_until_a_long_silence() {
    let mut days = vec![
        "2026-01-02",
        "2026-01-03",
        "2026-01-07",
        "2026-01-19",
        "2026-01-21",
    ];
    assert_eq!(draw("line", ones(&days)).line_pieces, 1);
    days.extend(["2026-09-01", "2026-09-03", "2026-09-04"]);
    assert_eq!(draw("line", ones(&days)).line_pieces, 2);
}

#[test]
fn ticks_name_calendar_periods_and_each_year_once() {
    for (labels, ticks) in [
        (["2025-11", "2026-02"], "|Nov|Dec|Jan|Feb|2025|2026"),
        (["2025-Q4", "2026-Q2"], "|Q4|Q1|Q2|2025|2026"),
        (
            ["2025-12-31", "2026-01-02"],
            "|31 Dec|1 Jan|2 Jan|2025|2026",
        ),
        (
            ["2016-06-15", "2020-06-16"],
            "|Jan|Jul|Jan|2016|2017|2018|2019|2020",
        ),
    ] {
        let words = draw("line", ones(&labels)).words();
        assert!(words.ends_with(ticks), "{words}");
    }
}

#[test]
fn labels_that_are_not_all_one_kind_of_date_keep_the_order_of_the_query() {
    for other in ["Total", "2026", "2026-13"] {
        let hovers = draw("bar", ones(&["2026-02", "2026-01", other])).hovers;
        assert_eq!(hovers[..2], ["2026-02: $1.00", "2026-01: $1.00"]);
    }
}
