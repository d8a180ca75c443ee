//! Each kind of check that an eval case can have.

use serde_json::json;
use testkit::{Reply, calls, calls_all, says};

use crate::eval_support::{
    LEDGER, Report, chart, draws, loads_reporter, logs, queries, queries_badly, scripted,
};

const BEFORE: &str = "before: [{ load_skill: { name: expense-reporter } }, render_chart]";
const LEDGER_HAS_FIVE: &str =
    "ledger: { query: SELECT amount FROM transactions ORDER BY 1, rows: [[5], [1234.5]] }";

/// A check, with the model's replies in a run that passes it and in one that fails it.
struct Example {
    check: &'static str,
    passing: Vec<Reply>,
    failing: Vec<Reply>,
    /// Part of the reason given for the failure.
    problem: &'static str,
}

fn done() -> Reply {
    done_and("")
}

fn done_and(answer: &str) -> Reply {
    says(&format!("Done. {answer}"))
}

fn loads_and_draws_at_once() -> Reply {
    calls_all([
        ("load_skill", json!({ "name": "expense-reporter" })),
        ("render_chart", chart("bar")),
    ])
}

/// An amount with no support goes back to the model twice before the user sees it.
fn insists_on(amount: &str) -> Vec<Reply> {
    vec![done_and(amount); 3]
}

fn examples() -> Vec<Example> {
    vec![
        Example {
            check: "called: run_sql",
            passing: vec![queries(), done()],
            failing: vec![done()],
            problem: "did not call run_sql",
        },
        Example {
            check: "called: run_sql",
            passing: vec![queries_badly(), queries(), done()],
            failing: vec![queries_badly(), done(), done(), done()],
            problem: "did not call run_sql",
        },
        Example {
            check: "called: { render_chart: { chartType: line|bar } }",
            passing: vec![loads_reporter(), draws("bar"), done()],
            failing: vec![loads_reporter(), draws("donut"), done()],
            problem: "did not call",
        },
        Example {
            check: "called: { log_transactions: { transactions: [{ amount: 5 }] } }",
            passing: vec![logs("5.00"), done()],
            failing: vec![logs("50"), done()],
            problem: "did not call",
        },
        Example {
            check: "called: { run_sql: { query: '*group by*' } }",
            passing: vec![queries(), done()],
            failing: vec![calls("run_sql", json!({ "query": "SELECT 1" })), done()],
            problem: "did not call",
        },
        Example {
            check: "not_called: run_sql",
            passing: vec![done()],
            failing: vec![queries_badly(), done(), done(), done()],
            problem: "called run_sql",
        },
        Example {
            check: BEFORE,
            passing: vec![loads_reporter(), draws("bar"), done()],
            failing: vec![draws("bar"), loads_reporter(), draws("bar"), done()],
            problem: "in a later step",
        },
        Example {
            check: BEFORE,
            passing: vec![loads_reporter(), draws("bar"), done()],
            failing: vec![loads_and_draws_at_once(), draws("bar"), done()],
            problem: "in a later step",
        },
        Example {
            check: BEFORE,
            passing: vec![loads_reporter(), draws("bar"), done()],
            failing: vec![loads_reporter(), done()],
            problem: "in a later step",
        },
        Example {
            check: "loaded: expense-reporter",
            passing: vec![draws("bar"), draws("bar"), done()],
            failing: vec![done()],
            problem: "did not load",
        },
        Example {
            check: "not_loaded: expense-reporter",
            passing: vec![done()],
            failing: vec![loads_reporter(), done()],
            problem: "loaded expense-reporter",
        },
        Example {
            check: "states: SELECT SUM(amount) FROM transactions",
            passing: insists_on("$1,234.50"),
            failing: insists_on("$12.35"),
            problem: "did not state 1234.50",
        },
        Example {
            check: "states: 1234.50",
            passing: insists_on("1.234,50 €"),
            failing: insists_on("$11,234.50"),
            problem: "did not state 1234.50",
        },
        Example {
            check: "not_states: 0.07",
            passing: insists_on("$7.00"),
            failing: insists_on("$0.07"),
            problem: "stated 0.07",
        },
        Example {
            check: "says: yen|JPY",
            passing: vec![done_and("In jpy.")],
            failing: vec![done_and("In euros.")],
            problem: "did not say",
        },
        Example {
            check: "not_says: I've logged",
            passing: vec![done()],
            failing: vec![done_and("I’ve logged it.")],
            problem: "said",
        },
        Example {
            check: "traced",
            passing: vec![queries(), done_and("$1,234.50")],
            failing: insists_on("$999.00"),
            problem: "$999.00, which is not from the data",
        },
        Example {
            check: LEDGER_HAS_FIVE,
            passing: vec![logs("5"), done()],
            failing: vec![logs("5"), logs("5"), done()],
            problem: "the ledger has",
        },
        Example {
            check: "unchanged",
            passing: vec![queries(), done()],
            failing: vec![logs("5"), done()],
            problem: "changed the ledger",
        },
    ]
}

#[tokio::test]
async fn each_grader_passes_a_right_run_and_fails_a_wrong_one() {
    let examples = examples();
    let mut cases = format!("{LEDGER}\ncases:\n");
    let mut script = Vec::new();
    for example in &examples {
        cases += "  - name: one\n    say: Go\n    expect:\n    - says: done\n";
        cases += &format!("    - {}\n", example.check);
        script.extend_from_slice(&example.passing);
        script.extend_from_slice(&example.failing);
    }
    let (install, _model) = scripted(&cases, script).await;

    let report = Report::of(&install, &["cases.yaml", "--runs=2"]).await;
    assert!(!report.succeeded);
    let expected = ["passed", "failed"].repeat(examples.len());
    assert_eq!(report.outcomes(), expected, "{:#}", report.json);
    for (case, example) in report.cases().iter().zip(&examples) {
        let problems = case["runs"][1]["problems"].as_array().unwrap();
        let context = format!("{}: {problems:?}", example.check);
        let about_the_check: Vec<&str> = problems
            .iter()
            .map(|problem| problem.as_str().unwrap())
            // A model that gives up after an error has its "Done" replaced.
            .filter(|problem| !problem.to_lowercase().contains("done"))
            .collect();
        assert_eq!(about_the_check.len(), 1, "{context}");
        assert!(about_the_check[0].contains(example.problem), "{context}");
    }
}
