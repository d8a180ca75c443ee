//! Seeded random charts of every kind, size and magnitude.

use charts::{Kind, NumberFormat, Size, Style};
use fastrand::Rng;
use serde_json::json;

use crate::support::{Area, Drawing, KINDS, build, spec};

const WORDS: [&str; 9] = [
    "Rent",
    "Café",
    "WWWWWWWWWWWW",
    "食料品と日用品",
    "🍕🎉",
    "il",
    "&",
    "SQ *MARKET#0042",
    "Subscriptions",
];

fn phrase(rng: &mut Rng, most: usize) -> String {
    let words: Vec<_> = (0..rng.usize(0..=most))
        .map(|_| WORDS[rng.usize(..WORDS.len())])
        .collect();
    words.join(" ")
}

fn label(rng: &mut Rng, form: u8, n: i64) -> String {
    match form {
        0 => (jiff::civil::date(2019, 12, 20) + jiff::Span::new().days(n)).to_string(),
        1 => format!("{}-W{:02}", 2000 + n / 52, n % 52 + 1),
        2 => format!("{}-{:02}", 1990 + n / 12, n % 12 + 1),
        3 => format!("{}-Q{}", 1950 + n / 4, n % 4 + 1),
        4 => (1900 + n).to_string(),
        5 => format!("c{n}"),
        _ => format!("{} n{n}", phrase(rng, 6)),
    }
}

struct RandomChart {
    drawing: Drawing,
    /// In the order of its bars.
    values: Vec<f64>,
}

fn random_chart(seed: u64) -> RandomChart {
    let rng = &mut Rng::with_seed(seed);
    let kind = KINDS[rng.usize(..6)];
    let is_donut = kind == Kind::Donut;
    let most = if is_donut || rng.bool() { 8 } else { 60 };
    let series_count = if is_donut || rng.bool() {
        1
    } else {
        rng.usize(2..=8)
    };
    let names: Vec<_> = (0..series_count)
        .map(|n| format!("{} {n}", phrase(rng, 4)))
        .collect();
    let form = rng.u8(..8);
    let size = 10f64.powi(rng.i32(-4..=15));
    let offset = if is_donut {
        0.1
    } else {
        [0.0, 0.0, -0.3, -1.0, 500.0][rng.usize(..5)]
    };
    let stride = if form == 0 {
        [1, 5, 400][rng.usize(..3)]
    } else {
        rng.i64(1..=4)
    };

    let mut rows = Vec::new();
    let mut values = Vec::new();
    let mut n = rng.i64(0..50);
    for _ in 0..rng.usize(1..=most) {
        n += rng.i64(1..=stride);
        let label = label(rng, form, n);
        for name in &names {
            let value = (rng.f64() + offset) * size;
            rows.push(json!([label, value, name]));
            values.push(value);
        }
    }
    let mut spec = spec(
        &kind.to_string(),
        "x",
        "y",
        (series_count > 1).then_some("s"),
    );
    spec.title = Some(phrase(rng, 14));
    let (prefix, suffix, decimals) = [("$", "", 2), ("¥", "", 0), ("", " KWD", 3)][rng.usize(..3)];
    let style = Style {
        format: NumberFormat {
            prefix: prefix.into(),
            suffix: suffix.into(),
            decimals,
            ..NumberFormat::default()
        },
        size: if rng.bool() { Size::Wide } else { Size::Narrow },
        show_title: rng.bool(),
        standalone: rng.bool(),
    };
    let svg = build(&spec, &["x", "y", "s"], rows.into())
        .unwrap()
        .svg(&style);
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "seed {seed}");
    let drawing = Drawing::read(&svg);
    RandomChart { drawing, values }
}

fn overlap(a: &Area, b: &Area) -> bool {
    let share_columns = a.x < b.x + b.width && b.x < a.x + a.width;
    let share_rows = a.y < b.y + b.height && b.y < a.y + a.height;
    share_columns && share_rows
}

#[test]
fn nothing_leaves_the_canvas_and_no_text_touches_other_text_or_a_bar() {
    for seed in 0..1500 {
        let Drawing {
            width,
            height,
            texts,
            bars,
            ..
        } = random_chart(seed).drawing;
        for area in texts.iter().chain(&bars) {
            let inside = area.x >= 0.0
                && area.y >= 0.0
                && area.x + area.width <= width
                && area.y + area.height <= height;
            assert!(inside, "seed {seed}: {area:?}");
        }
        for (index, text) in texts.iter().enumerate() {
            let touched = texts[..index]
                .iter()
                .chain(&bars)
                .find(|other| overlap(text, other));
            assert!(
                touched.is_none(),
                "seed {seed}: {text:?} touches {touched:?}"
            );
        }
    }
}

#[test]
fn bar_lengths_are_proportional_to_values() {
    let mut checked = 0;
    for seed in 0..600 {
        let RandomChart { drawing, values } = random_chart(seed);
        let bars = drawing.bars;
        if bars.len() < 2 {
            continue;
        }
        assert_eq!(bars.len(), values.len(), "seed {seed}");
        let upright = bars.iter().all(|bar| bar.width == bars[0].width);
        let proportional = |length: fn(&Area) -> f64| {
            let pixels: f64 = bars.iter().map(length).sum();
            let per_unit = pixels / values.iter().map(|value| value.abs()).sum::<f64>();
            let right =
                |(bar, value): (&Area, &f64)| (length(bar) - value.abs() * per_unit).abs() < 0.05;
            pixels > 10.0 && bars.iter().zip(&values).all(right)
        };
        let heights_show_values = upright && proportional(|bar| bar.height);
        let widths_show_values = proportional(|bar| bar.width);
        assert!(heights_show_values || widths_show_values, "seed {seed}");
        checked += 1;
    }
    assert!(checked > 200);
}
