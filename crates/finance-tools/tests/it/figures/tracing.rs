//! Where a figure is traced to, and how long that takes.

use std::time::Instant;

use agent::Log;
use finance_tools::figures::{Kind, Source, review, trace};
use serde_json::json;

use super::thread::Thread;

#[test]
fn a_reply_with_no_amount_stores_nothing() {
    assert!(review(&Log::default(), "I found 3 rows from 2026.").is_none());
}

#[test]
fn a_figure_names_its_place_and_the_row_that_its_line_mentions() {
    let mut thread = Thread::default();
    thread.user("Is $100 enough?");
    thread.totals(json!([["Café", 20], ["Gym", 20], ["Rent", 75.5]]));
    let text = "Gym: $20\nRent: $75.50, so $95.50; $100 leaves $24.50 after rent, or $3.";
    let cell = |row| {
        Some(Source::Result {
            reply: 1,
            call: 0,
            row: Some(row),
            column: Some(1),
            is_calculated: false,
        })
    };
    let of = |a: &str, b: &str| [a.to_owned(), b.to_owned()];
    thread.reply(
        json!({ "type": "text", "text": text }),
        review(&thread.log, text),
    );
    let found: Vec<_> = thread
        .last_figures()
        .into_iter()
        .map(|f| (&text[f.start..f.end], f.source))
        .collect();
    assert_eq!(
        found,
        [
            ("$20", cell(1)),
            ("$75.50", cell(2)),
            (
                "$95.50",
                Some(Source::Sum {
                    of: of("$75.50", "$20").into()
                })
            ),
            ("$100", Some(Source::User)),
            (
                "$24.50",
                Some(Source::Difference {
                    of: of("$100", "$75.50")
                })
            ),
            ("$3", None),
        ]
    );
}

#[test]
fn each_figure_has_its_kind_and_a_calculated_one_its_working() {
    let mut thread = Thread::default();
    thread.user("I can save 350 a month");
    thread.totals(json!([["Café", 21.5], ["Gym", 40], ["Rent", 700]]));
    let query = json!({ "query": "SELECT 350 * 1.0 / 7 * 3 AS total" });
    let output = json!({ "ok": true, "columns": ["total"], "rows": [[150]] });
    thread.call("run_sql", &query, &output, false);
    let text = "Café $21.50, Gym $40 and Rent $700 make $761.50.\nThat is $9,138 a year.\n\
        Of $350, keep $150, or $77.";
    let found: Vec<_> = trace(&thread.log, text)
        .iter()
        .skip(2)
        .map(|figure| (figure.kind(), figure.working()))
        .collect();
    let worked_out = |working: &str| (Kind::Calculated, Some(working.to_owned()));
    assert_eq!(
        found,
        [
            (Kind::Data, None),
            worked_out("$21.50 + $40 + $700"),
            worked_out("$761.50 × 12"),
            (Kind::Given, None),
            (Kind::Calculated, None),
            (Kind::Unsupported, None),
        ]
    );
}

fn long_thread() -> Thread {
    let mut thread = Thread::default();
    for turn in 0..1000 {
        thread.user("What did I spend by category?");
        thread.totals(
            (0..10)
                .map(|row| json!(["Dining", f64::from(turn * 10 + row) + 0.25]))
                .collect(),
        );
    }
    thread
}

#[test]
fn old_evidence_counts_only_to_the_cent() {
    let figures = trace(&long_thread().log, "Dining: $4.25, $17 and $9,999");
    let traced: Vec<_> = figures
        .iter()
        .map(|figure| figure.source.is_some())
        .collect();
    assert_eq!(traced, [true, false, true]);
}

#[test]
fn any_text_gives_ranges_that_are_in_order_and_hold_their_figures() {
    let pieces: Vec<&str> =
        "$ € 円 US R kr. k 1 23 456 0 . , ’ - − – / : % ( ) * ` | \n # = é \u{a0} \
        \u{1} USD cents about total \\ &euro; [ ] \n|a|b|\n|-|-|\n"
            .split(' ')
            .chain([" "; 4])
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: String = (0..24)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let mut thread = Thread::default();
        thread.user(&text);
        let mut end = 0;
        for figure in trace(&thread.log, &text) {
            assert!(
                figure.start >= end && text[figure.start..figure.end] == figure.text,
                "{text:?}"
            );
            end = figure.end;
        }
    }
}

#[test]
#[ignore = "a benchmark"]
fn time_in_a_thread_of_a_thousand_turns() {
    let thread = long_thread();
    for text in [
        "No amount in 2026.",
        "Dining was $9,999.25.",
        "Dining was $0.01.",
    ] {
        let time = |_| {
            let start = Instant::now();
            std::hint::black_box(review(&thread.log, text));
            start.elapsed()
        };
        let mut times: Vec<_> = (0..11).map(time).collect();
        times.sort();
        println!("{text:24} median {:?}", times[5]);
    }
}

#[test]
fn a_result_stored_before_its_table_gained_a_column_is_still_evidence() {
    let mut thread = Thread::default();
    thread.user("What are my balances?");
    let query = json!({ "query": "SELECT * FROM accounts" });
    let output = json!({
        "ok": true, "columns": ["id", "home_balance"], "rows": [[7, 12.5]], "currency": "USD"
    });
    thread.call("run_sql", &query, &output, false);
    let figures = trace(&thread.log, "$12.50, not $7");
    assert!(figures[0].source.is_some());
    assert_eq!(figures[1].source, None);
}

#[test]
fn the_marks_that_a_released_version_stored_are_read_back() {
    let released = r#"[
        {"text":"$5","start":0,"end":2,"source":{"result":{"reply":1,"call":0,"row":2,"column":1}}},
        {"text":"$6","start":3,"end":5,"source":"user"},
        {"text":"$11","start":6,"end":9,"source":{"sum":{"of":["$6","$5"]}}},
        {"text":"$1","start":10,"end":12,"source":{"difference":{"of":["$6","$5"]}}},
        {"text":"$9","start":13,"end":15}
    ]"#;
    let mut thread = Thread::default();
    let content = json!({ "type": "text", "text": "$5 $6 $11 $1 $9" });
    thread.reply(content, serde_json::from_str(released).unwrap());
    let expected: serde_json::Value = serde_json::from_str(released).unwrap();
    assert_eq!(json!(thread.last_figures()), expected);
}

/// Comparing every amount with every other would take this test hours.
#[test]
fn replies_of_twenty_thousand_amounts_are_traced() {
    let amounts = |dollars: std::ops::Range<usize>| -> String {
        dollars.map(|dollars| format!("${dollars}.25 ")).collect()
    };
    let mut thread = Thread::default();
    thread.user("List some amounts.");
    let invented = amounts(0..20_000);
    let text = json!({ "type": "text", "text": invented });
    thread.reply(text, review(&thread.log, &invented));
    // The first half only quotes that reply.
    thread.user(&amounts(15_000..25_000));

    let figures = trace(&thread.log, &amounts(5_000..25_000));
    let (quoted, given) = figures.split_at(15_000);
    assert!(quoted.iter().all(|it| it.source.is_none()));
    assert_eq!(given.len(), 5_000);
    assert!(given.iter().all(|it| it.source == Some(Source::User)));
}
