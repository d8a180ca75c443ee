//! Traced figures, measured on labelled answers.
//!
//! A case starts with `## name`, and its lines build a thread over the ledger below:
//! `home CODE`, `user TEXT`, `sql QUERY` (really run), `tool NAME ARGUMENTS RESULT`,
//! `approved NAME ARGUMENTS RESULT`, and `> ` for a line of an answer. In an answer,
//! `«+$5»` must be traced, `«-$5»` must be marked, and nothing else is an amount.

use std::collections::HashMap;
use std::ops::Range;

use agent::Log;
use finance_tools::figures::{review, trace};
use ledger::{Currency, Ledger, Money, NewTransaction, Origin, TransactionType};
use reports::{Query, Reports};
use serde_json::{Value, json};
use store::User;

use super::thread::Thread;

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

struct Label {
    range: Range<usize>,
    is_supported: bool,
}

fn take_labels(labelled: &str) -> (String, Vec<Label>) {
    let mut text = String::new();
    let mut labels = Vec::new();
    for piece in labelled.split('«') {
        let (label, rest) = piece.split_once('»').unwrap_or(("", piece));
        if let Some(amount) = label.get(1..) {
            labels.push(Label {
                range: text.len()..text.len() + amount.len(),
                is_supported: label.starts_with('+'),
            });
            text += amount;
        }
        text += rest;
    }
    (text, labels)
}

impl Score {
    /// Returns the answer without its labels.
    fn add(&mut self, case: &str, log: &Log, labelled: &str) -> String {
        let (text, labels) = take_labels(labelled);
        let mut figures = trace(log, &text);
        self.answers += 1;
        for Label {
            range,
            is_supported,
        } in labels
        {
            if is_supported {
                self.supported += 1;
            } else {
                self.unsupported += 1;
            }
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

/// A ledger of [`ROWS`] for each home currency that a case asks for.
struct Ledgers {
    reports: Reports,
    users: HashMap<String, User>,
}

impl Ledgers {
    /// What `run_sql` would return.
    async fn output(&mut self, home: &str, sql: &str) -> Value {
        if !self.users.contains_key(home) {
            let user = user_with_rows(self.reports.ledger(), home).await;
            self.users.insert(home.to_owned(), user);
        }
        match self.reports.query(&self.users[home], Query::new(sql)).await {
            Ok(result) => json!({
                "ok": true, "columns": result.columns, "rows": result.rows, "currency": home
            }),
            Err(error) => json!({ "ok": false, "message": format!("{error} in {sql}") }),
        }
    }
}

async fn score(cases: &str) -> Score {
    let database = testkit::TestDatabase::new().await;
    let store = database.open(schema::MIGRATIONS).await;
    store.clock().set("2026-03-01T12:00Z".parse().unwrap());
    let mut ledgers = Ledgers {
        reports: Reports::new(Ledger::new(store)),
        users: HashMap::new(),
    };
    let mut score = Score::default();
    for case in cases.split("\n## ").skip(1) {
        score_case(case, &mut ledgers, &mut score).await;
    }
    println!("{score:#?}");
    score
}

async fn score_case(case: &str, ledgers: &mut Ledgers, score: &mut Score) {
    let (name, body) = case.split_once('\n').unwrap();
    let mut lines = body
        .lines()
        .map(|line| line.split_once(' ').unwrap_or((line, "")))
        .peekable();
    let mut home = "USD";
    let mut thread = Thread::default();
    thread.user("A question");
    while let Some((kind, rest)) = lines.next() {
        match kind {
            "home" => home = rest,
            "user" => thread.user(rest),
            "sql" => {
                let output = ledgers.output(home, rest).await;
                assert!(
                    output["ok"] == true || name.contains("failed"),
                    "{name}: {output}"
                );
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
                let text = score.add(name, &thread.log, &answer.join("\n"));
                let review = review(&thread.log, &text);
                thread.reply(json!({ "type": "text", "text": text }), review);
            }
            _ => panic!("{name}: unknown line {kind:?}"),
        }
    }
}

#[tokio::test]
async fn the_tuning_answers_get_no_wrong_mark() {
    let score = score(include_str!("tuning.txt")).await;
    assert!(score.answers >= 80);
    assert_eq!(score.faults(), Vec::<&String>::new());
}

#[tokio::test]
async fn a_columns_unit_decides_whether_it_is_evidence_and_its_name_does_not() {
    let score = score(include_str!("units.txt")).await;
    assert_eq!(score.answers, 8);
    assert_eq!(score.faults(), Vec::<&String>::new());
}

#[tokio::test]
async fn right_arithmetic_is_traced_and_a_number_that_only_looks_the_same_is_not() {
    let score = score(include_str!("plans.txt")).await;
    assert!(score.answers >= 20);
    assert_eq!(score.faults(), Vec::<&String>::new());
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
    assert_eq!(counts, [0, 5, 1]);
}
