use charts::{CSS, Kind, NumberFormat, Style};
use serde_json::json;

use crate::support::{Drawing, KINDS, build, chart, dollars, draw, spec};

#[test]
fn ticks_are_round_and_bars_carry_their_figures() {
    let drawing = draw("bar", json!([["Dining", 12], ["Groceries", 30], [null, 5]]));
    assert_eq!(
        drawing.words(),
        "$0|$5|$10|$15|$20|$25|$30|$12.00|$30.00|$5.00|Dining|Groceries|(none)"
    );
    assert_eq!(
        drawing.hovers,
        ["Dining: $12.00", "Groceries: $30.00", "(none): $5.00"]
    );
    let large = draw("bar", json!([["a", 1_900_000], ["b", -400_000]])).words();
    assert!(
        large.starts_with("−$0.5M|$0|$0.5M|$1M|$1.5M|$2M|"),
        "{large}"
    );
}

#[test]
fn values_are_written_in_the_given_format() {
    let plain = NumberFormat::default();
    let yen = NumberFormat {
        prefix: "¥".into(),
        ..plain.clone()
    };
    let euros = NumberFormat {
        suffix: " €".into(),
        decimals: 2,
        group_separator: ".".into(),
        decimal_separator: ",".into(),
        ..plain.clone()
    };
    for (format, value, written) in [
        (&euros, -1234567.5, "−1.234.567,50 €"),
        (&euros, 0.1 + 0.2, "0,30 €"),
        (&euros, 0.00042, "0,00042 €"),
        (&euros, -1e-13, "0,00 €"),
        (&yen, 1234.5, "¥1,235"),
        (&plain, 1200.0, "1,200"),
        (&plain, 2.5, "2.5"),
    ] {
        let style = Style {
            format: format.clone(),
            ..Style::default()
        };
        let svg = chart("bar", json!([["a", value]])).unwrap().svg(&style);
        assert_eq!(Drawing::read(&svg).hovers, [format!("a: {written}")]);
    }
}

#[test]
fn bars_lie_down_when_labels_are_long() {
    let long = "A very long name for a shop that sells a great many different things";
    let bars = draw("bar", json!([[long, 1], ["b", 2]])).bars;
    assert_eq!(bars[0].x, bars[1].x);
    assert_eq!(bars[0].height, bars[1].height);
    assert_eq!(bars[0].text, format!("{long}: $1.00"));
}

#[test]
fn negative_values_stack_below_zero_and_the_figure_is_the_net() {
    let rows = json!([
        ["x", 10, "a"],
        ["x", -4, "b"],
        ["x", 5, "c"],
        ["x", -2, "d"]
    ]);
    let drawing = draw("stacked_bar", rows);
    let [a, b, c, d] = &drawing.bars[..] else {
        panic!("expected four bars")
    };
    for (upper, lower) in [(c, a), (a, b), (b, d)] {
        assert!((upper.y + upper.height - lower.y).abs() < 0.02);
    }
    assert!(drawing.words().contains("|net $9.00|"));
}

#[test]
fn a_donut_gives_shares_and_their_total() {
    let drawing = draw("donut", json!([["a", 75], ["b", 24.99], ["c", 0.01]]));
    assert_eq!(
        drawing.words(),
        "a|$75.00|75.0%|b|$24.99|25.0%|c|$0.01|<0.1%|Total|$100.00"
    );
}

#[test]
fn every_point_of_a_dense_line_has_its_value_on_hover() {
    let rows = (0..200).map(|n| json!([1950 + n, n])).collect();
    let hovers = draw("line", rows).hovers;
    assert_eq!(hovers.len(), 200);
    assert_eq!(hovers[199], "2149: $199.00");
}

#[test]
fn hostile_labels_stay_text() {
    let markup = r#""></title><script>alert('x')</script>&amp;]]><a id="a" style="b"#;
    let hostile = format!("{markup}\u{0}\u{1b}\u{ffff}\u{202e}");
    for kind in KINDS {
        let series = (kind != Kind::Donut).then_some("s");
        let mut spec = spec(&kind.to_string(), "x", "y", series);
        spec.title = Some(hostile.clone());
        let chart = build(&spec, &["x", "y", "s"], json!([[hostile, 1, hostile]])).unwrap();
        let format = NumberFormat {
            suffix: hostile.clone(),
            ..NumberFormat::default()
        };
        let svg = chart.svg(&Style {
            format,
            ..Style::default()
        });

        let document = roxmltree::Document::parse(&svg).unwrap();
        assert_eq!(
            document.root_element().attribute("aria-label"),
            Some(markup)
        );
        for node in document.descendants().filter(|node| node.is_element()) {
            let drawn = [
                "svg", "title", "g", "text", "rect", "line", "path", "circle",
            ];
            assert!(drawn.contains(&node.tag_name().name()), "{node:?}");
            assert!(!node.has_attribute("id") && !node.has_attribute("style"));
        }
        assert!(Drawing::read(&svg).hovers[0].starts_with(&format!("{markup}: 1{markup}")));
    }
}

#[test]
fn a_standalone_file_embeds_a_dark_colour_for_everything_it_draws() {
    let chart = chart("bar", (0..8).map(|n| json!(["a", 1, n])).collect()).unwrap();
    assert!(!chart.svg(&dollars()).contains("<style"));
    let svg = chart.svg(&Style {
        standalone: true,
        ..dollars()
    });
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some(CSS)));
    let rules = CSS.split_whitespace().collect::<Vec<_>>().join(" ");
    for node in document
        .descendants()
        .filter(|node| node.has_attribute("color"))
    {
        let class = node.attribute("class").unwrap().rsplit(' ').next().unwrap();
        assert!(rules.contains(&format!(".{class} {{ color: #")), "{class}");
    }
}
