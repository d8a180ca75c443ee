//! Traced figures, measured on labelled answers.
//!
//! A case starts with `## name`, and its lines build a thread over the ledger below:
//! `home CODE`, `user TEXT`, `sql QUERY` (really run), `tool NAME ARGUMENTS RESULT`,
//! `approved NAME ARGUMENTS RESULT`, and `> ` for a line of an answer. In an answer,
//! `«+$5»` must be traced, `«-$5»` must be marked, and nothing else is an amount.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use agent::{Log, Review};
use finance_tools::figures::{Figure, Source, review, trace};
use ledger::{Currency, Ledger, Money, NewTransaction, Origin, TransactionType};
use reports::{Query, Reports};
use serde_json::{Value, json};
use store::User;

const ROWS: [(&str, &str, &str, &str); 14] = [
    ("2025-12-22", "Ramen Ya", "Travel", "1800"),
    ("2025-12-30", "House sale", "Income", "123456.78"),
    ("2026-01-01", "Oak Lettings", "Rent", "1234.56"),
    ("2026-01-05", "Trattoria", "Dining", "42.50"),
    ("2026-01-09", "Corner Cafe", "Dining", "4.50"),
    ("2026-01-12", "Fresh Mart", "Groceries", "130.25"),
    ("2026-01-15", "City Bus", "Transport", "7"),
    ("2026-01-31", "Acme", "Income", "3200"),
    ("2026-02-01", "Oak Lettings", "Rent", "1234.56"),
    ("2026-02-03", "Trattoria", "Dining", "12.50"),
    ("2026-02-10", "Fresh Mart", "Groceries", "98.40"),
    ("2026-02-14", "Shoe Barn", "Shopping", "80"),
    ("2026-02-20", "Shoe Barn", "Shopping", "-25"),
    ("2026-02-28", "Acme", "Income", "3200"),
];

async fn user_with_rows(ledger: &Ledger, home: &str) -> User {
    let user = ledger.store().add_user(home).await.unwrap();
    let mut draft = ledger.draft(&user).await.unwrap();
    let home: Currency = home.parse().unwrap();
    draft.set_home_currency(home).unwrap();
    let day = "2025-12-01".parse().unwrap();
    draft
        .set_rate(day, Currency::JPY, home, "0.0065".parse().unwrap())
        .await
        .unwrap();
    for (date, payee, category, amount) in ROWS {
        let currency = if category == "Travel" {
            Currency::JPY
        } else {
            home
        };
        let kind = if category == "Income" {
            TransactionType::Income
        } else {
            TransactionType::Expense
        };
        let row = NewTransaction {
            payee: payee.into(),
            category: category.into(),
            date: date.parse().ok(),
            ..NewTransaction::new(Money::parse(amount, currency).unwrap(), kind)
        };
        draft.log(&row).unwrap();
    }
    ledger
        .apply(user.id, &draft.finish(), Origin::Chat)
        .await
        .unwrap();
    user
}

/// Writes events as the agent stores them.
#[derive(Default)]
struct Thread(Log);

impl Thread {
    fn push(&mut self, event: Value) {
        self.0
            .push(Arc::new(serde_json::from_str(&event.to_string()).unwrap()));
    }

    fn user(&mut self, text: &str) {
        self.push(json!({ "user": { "text": text, "today": "2026-03-01" } }));
    }

    fn reply(&mut self, content: Value, review: Option<Review>) {
        let usage = json!({ "input": 0, "cached": 0, "output": 0 });
        let message = json!({ "content": [content] });
        self.push(json!({ "reply": {
            "format": 1, "message": message, "prefix": "", "usage": usage, "review": review
        } }));
    }

    fn call(&mut self, name: &str, arguments: &Value, output: &Value, is_gated: bool) {
        let function = json!({ "name": name, "arguments": arguments });
        self.reply(
            json!({ "type": "toolcall", "id": { "provider": "c" }, "function": function }),
            None,
        );
        if is_gated {
            self.push(json!({ "approval": { "id": "a", "call": 0, "summary": "" } }));
        }
        let ok = &output["ok"];
        self.push(
            json!({ "result": { "call": 0, "id": "c", "name": name, "ok": ok, "output": output } }),
        );
    }

    fn totals(&mut self, rows: Value) {
        let query = "SELECT category, SUM(amount) AS total FROM transactions GROUP BY 1";
        let output = json!({ "ok": true, "columns": ["category", "total"], "rows": rows, "currency": "USD" });
        self.call("run_sql", &json!({ "query": query }), &output, false);
    }
}

#[derive(Debug, Default, PartialEq)]
struct Score {
    answers: usize,
    supported: usize,
    unsupported: usize,
    /// A supported amount marked, or a number that is no amount marked.
    wrongly_marked: Vec<String>,
    /// An unsupported amount traced, or not seen.
    wrongly_unmarked: Vec<String>,
    /// A supported amount not seen, something else linked, or the wrong characters taken.
    wrong_links: Vec<String>,
}

impl Score {
    /// Returns the answer without its labels.
    fn add(&mut self, case: &str, log: &Log, labelled: &str) -> String {
        let (mut text, mut labels) = (String::new(), Vec::new());
        for piece in labelled.split('«') {
            let (label, rest) = piece.split_once('»').unwrap_or(("", piece));
            if let Some(amount) = label.get(1..) {
                labels.push((
                    text.len()..text.len() + amount.len(),
                    label.starts_with('+'),
                ));
                text += amount;
            }
            text += rest;
        }
        let mut figures = trace(log, &text);
        self.answers += 1;
        for (range, is_supported) in labels {
            *if is_supported {
                &mut self.supported
            } else {
                &mut self.unsupported
            } += 1;
            let at = figures
                .iter()
                .position(|f| f.start < range.end && range.start < f.end);
            let found = at.map(|at| figures.remove(at));
            let faults = match (is_supported, found.as_ref().map(|f| f.source.is_some())) {
                (true, Some(false)) => &mut self.wrongly_marked,
                (false, Some(true) | None) => &mut self.wrongly_unmarked,
                _ if found.is_some_and(|f| (f.start..f.end) == range) => continue,
                _ => &mut self.wrong_links,
            };
            faults.push(format!("{case}: {}", &text[range]));
        }
        for extra in figures {
            let faults = if extra.source.is_some() {
                &mut self.wrong_links
            } else {
                &mut self.wrongly_marked
            };
            faults.push(format!("{case}: {} is no amount", extra.text));
        }
        text
    }

    fn faults(&self) -> Vec<&String> {
        [
            &self.wrongly_marked,
            &self.wrongly_unmarked,
            &self.wrong_links,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

async fn score(cases: &str) -> Score {
    let database = testkit::TestDatabase::new().await;
    let ledger = Ledger::new(database.open(schema::MIGRATIONS).await);
    let reports = Reports::new(ledger.clone());
    let (mut users, mut score) = (HashMap::new(), Score::default());
    for case in cases.split("\n## ").skip(1) {
        let mut lines = case
            .lines()
            .map(|line| line.split_once(' ').unwrap_or((line, "")))
            .peekable();
        let (name, mut home, mut thread) = (case.lines().next().unwrap(), "USD", Thread::default());
        lines.next();
        thread.user("A question");
        while let Some((kind, rest)) = lines.next() {
            match kind {
                "home" => home = rest,
                "user" => thread.user(rest),
                "sql" => {
                    if !users.contains_key(home) {
                        users.insert(home, user_with_rows(&ledger, home).await);
                    }
                    let output = match reports.query(&users[home], Query::new(rest)).await {
                        Ok(r) => {
                            json!({ "ok": true, "columns": r.columns, "rows": r.rows, "currency": home })
                        }
                        Err(error) => {
                            assert!(name.contains("failed"), "{name}: {error}");
                            json!({ "ok": false, "message": format!("{error} in {rest}") })
                        }
                    };
                    thread.call("run_sql", &json!({ "query": rest }), &output, false);
                }
                "tool" | "approved" => {
                    let (tool, rest) = rest.split_once(' ').unwrap();
                    let values = serde_json::Deserializer::from_str(rest).into_iter();
                    let values: Vec<Value> = values.map(Result::unwrap).collect();
                    thread.call(tool, &values[0], &values[1], kind == "approved");
                }
                ">" => {
                    let mut answer = vec![rest];
                    while let Some((_, more)) = lines.next_if(|(kind, _)| *kind == ">") {
                        answer.push(more);
                    }
                    let text = score.add(name, &thread.0, &answer.join("\n"));
                    let review = review(&thread.0, &text);
                    thread.reply(json!({ "type": "text", "text": text }), review);
                }
                _ => panic!("{name}: unknown line {kind:?}"),
            }
        }
    }
    println!("{score:#?}");
    score
}

#[tokio::test]
async fn the_tuning_answers_get_no_wrong_mark() {
    let score = score(include_str!("tuning.txt")).await;
    assert!(score.answers >= 80);
    assert_eq!(score.faults(), Vec::<&String>::new());
}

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
        })
    };
    let of = |a: &str, b: &str| [a.to_owned(), b.to_owned()];
    let stored: Vec<Figure> = serde_json::from_value(json!(review(&thread.0, text))).unwrap();
    let found: Vec<_> = stored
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
                    of: of("$75.50", "$20")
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
    let figures = trace(&long_thread().0, "$4.25, $17 and $9,999");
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
        for figure in trace(&thread.0, &text) {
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
            std::hint::black_box(review(&thread.0, text));
            start.elapsed()
        };
        let mut times: Vec<_> = (0..11).map(time).collect();
        times.sort();
        println!("{text:24} median {:?}", times[5]);
    }
}

/// docs/figures.md reports these counts.
#[tokio::test]
async fn the_second_set_gets_the_wrong_marks_that_are_reported() {
    let score = score(include_str!("second.txt")).await;
    let counts = [
        score.wrongly_marked,
        score.wrongly_unmarked,
        score.wrong_links,
    ]
    .map(|f| f.len());
    assert_eq!(counts, [0, 6, 1]);
}
