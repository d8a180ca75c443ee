//! Prints a page of awkward charts, for checking changes by eye:
//! `cargo run -p charts --example gallery > gallery.html`.

use charts::{CSS, Chart, Kind, NumberFormat, Size, Spec, Style};
use serde_json::{Value, json};

const CATEGORIES: [&str; 8] = [
    "Rent",
    "Groceries",
    "Dining",
    "Transport",
    "Utilities",
    "Travel",
    "Health",
    "Subscriptions",
];
const AWKWARD: [&str; 5] = [
    "The Metropolitan Water and Sewerage Board, quarterly direct debit for the upstairs flat",
    "セブン-イレブン 渋谷駅前店 食料品と日用品",
    "🍕 Pizza night 🎉",
    "Продукты <b>&</b> more",
    "SQ *BLUE DOOR COFFEE #0042",
];

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut upto = |most: f64| (rng.f64() * most * 100.0).round() / 100.0;
    let day =
        |n: usize| (jiff::civil::date(2021, 3, 9) + jiff::Span::new().days(n as i64)).to_string();
    let month = |n: usize| format!("{}-{:02}", 2025 + (n + 6) / 12, (n + 6) % 12 + 1);
    let flow = |n: usize| ["Income", "Spending"][n % 2];
    let after_gap = |n: usize| if n > 4 { n + 2 } else { n };
    let mut balance = 52_000.0;

    println!("<!doctype html><html lang=en><meta charset=utf-8><title>Charts</title><style>{CSS}");
    println!("html {{ color-scheme: light dark; background: light-dark(#fff, #1a1f1e) }}");
    println!("div {{ display: inline-flex; gap: 24px; align-items: start; margin: 12px }}</style>");
    show("By category", Kind::Bar, 6, |n| {
        json!([CATEGORIES[n], 1850.0 / (n + 1) as f64])
    });
    show("Long labels", Kind::Bar, 5, |n| {
        json!([AWKWARD[n], upto(900.0) - 250.0])
    });
    show("Months with a gap", Kind::Bar, 10, |n| {
        json!([month(after_gap(n)), upto(3e3) - 900.0])
    });
    show("In and out", Kind::GroupedBar, 12, |n| {
        json!([month(n / 2), 2e3 + upto(3e3), flow(n)])
    });
    show("Grouped", Kind::GroupedBar, 10, |n| {
        json!([AWKWARD[n / 2], upto(90.0), flow(n)])
    });
    show("Stacked, with refunds", Kind::StackedBar, 64, |n| {
        json!([month(n / 8), upto(900.0) - 150.0, CATEGORIES[n % 8]])
    });
    show("Stacked rows", Kind::StackedBar, 15, |n| {
        json!([AWKWARD[n / 3], upto(900.0) - 250.0, CATEGORIES[n % 3]])
    });
    show("Lines with a gap", Kind::Line, 24, |n| {
        json!([month(after_gap(n / 2)), 2e3 + upto(3e3), flow(n)])
    });
    show("2,000 days", Kind::Area, 2000, |n| {
        balance += upto(4000.0) - 2040.0;
        json!([day(n), balance])
    });
    show("Irregular days", Kind::Line, 40, |n| {
        json!([day(n * 5 + n * n % 5), 9e4 + upto(900.0)])
    });
    show("Weeks", Kind::Area, 60, |n| {
        json!([format!("2026-W{:02}", n / 2 + 1), upto(70.0), flow(n)])
    });
    show("Daily bars", Kind::Bar, 2000, |n| {
        json!([day(n), upto(9.0).powi(3)])
    });
    show("Shares in ¥", Kind::Donut, 8, |n| {
        json!([CATEGORIES[n], 185_000 / (n + 1)])
    });
    show("Awkward shares", Kind::Donut, 5, |n| {
        json!([AWKWARD[n], 9e9 / 20f64.powi(n as i32)])
    });
    show("One slice", Kind::Donut, 1, |_| json!(["Dining", 12]));
    show("One point", Kind::Line, 1, |_| json!([day(0), 12]));
    show("Huge quarters in ¥", Kind::Bar, 4, |n| {
        json!([format!("2026-Q{}", n + 1), upto(4e13)])
    });
    show("Tiny", Kind::Line, 8, |n| {
        json!([CATEGORIES[n], upto(9.0) / 1e4])
    });
    show("Zeros", Kind::Bar, 3, |n| json!([2024 + n, 0]));
    show("All negative", Kind::Bar, 3, |n| {
        json!([CATEGORIES[n], -upto(500.0)])
    });
    show("Sixty payees", Kind::Bar, 60, |n| {
        json!([format!("Payee {n}"), 9e3 / (n + 1) as f64])
    });
}

/// Rows are `[x, y]` or `[x, y, series]`. A title that mentions ¥ is drawn in yen.
fn show(title: &str, kind: Kind, count: usize, row: impl FnMut(usize) -> Value) {
    let rows: Vec<Vec<Value>> =
        serde_json::from_value((0..count).map(row).collect()).expect("rows");
    let series = (rows[0].len() > 2).then(|| "series".into());
    let spec = Spec {
        kind,
        x: "x".into(),
        y: "y".into(),
        series,
        title: Some(title.into()),
    };
    let chart = Chart::new(&spec, &["x", "y", "series"].map(String::from), &rows).expect(title);
    let is_yen = title.contains('¥');
    let format = NumberFormat {
        prefix: if is_yen { "¥" } else { "$" }.into(),
        decimals: if is_yen { 0 } else { 2 },
        ..NumberFormat::default()
    };
    print!("<div>");
    for size in [Size::Wide, Size::Narrow] {
        let style = Style {
            format: format.clone(),
            size,
            ..Style::default()
        };
        print!("{}", chart.svg(&style));
    }
    println!("</div>");
}
