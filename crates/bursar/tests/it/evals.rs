use std::path::Path;

use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

use crate::support::Install;

const LEDGER: &str = "ledger: { transactions: [{ amount: 1234.50, category: Dining }] }";
const TOTALS: &str = "SELECT category, SUM(amount) AS total FROM transactions GROUP BY category";

fn one_case(fields: &str) -> String {
    format!("{LEDGER}\ncases:\n  - {{ name: one, say: Go, {fields} }}\n")
}

fn load() -> (&'static str, Value) {
    ("load_skill", json!({ "name": "expense-reporter" }))
}

fn chart(kind: &str) -> (&'static str, Value) {
    (
        "render_chart",
        json!({ "query": TOTALS, "chartType": kind, "x": "category", "y": "total" }),
    )
}

fn step(call: (&str, Value)) -> Reply {
    calls_all([call])
}

fn logs(amount: &str) -> Reply {
    calls(
        "log_transactions",
        json!({ "transactions": [{ "amount": amount, "type": "expense" }] }),
    )
}

/// Whether the command succeeded, and its report.
async fn report(install: &Install, arguments: &[&str]) -> (bool, Value) {
    let output = install
        .try_run(&[&["eval", "--json"], arguments].concat())
        .await;
    let report = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    (output.status.success(), report)
}

fn runs(report: &Value) -> Vec<&Value> {
    let cases = report["cases"].as_array().unwrap();
    cases
        .iter()
        .flat_map(|case| case["runs"].as_array().unwrap())
        .collect()
}

fn outcomes(report: &Value) -> Vec<&str> {
    runs(report)
        .iter()
        .map(|run| run["outcome"].as_str().unwrap())
        .collect()
}

async fn scripted(cases: &str, script: Vec<Reply>) -> (Install, ScriptedModel) {
    let model = ScriptedModel::start(script).await;
    let install = Install::new().await.with_model(&model);
    install.write("cases.yaml", cases);
    (install, model)
}

#[tokio::test]
async fn each_grader_passes_a_right_run_and_fails_a_wrong_one() {
    let query = || calls("run_sql", json!({ "query": TOTALS }));
    let broken = || calls("run_sql", json!({ "query": "SELECT nothing" }));
    let before = "before: [{ load_skill: { name: expense-reporter } }, render_chart]";
    let drawn = |kind| vec![step(load()), step(chart(kind))];
    let total = "states: SELECT SUM(amount) FROM transactions";
    let ledger =
        "ledger: { query: SELECT amount FROM transactions ORDER BY 1, rows: [[5], [1234.5]] }";
    // The check; the calls and answer that pass it; those that fail it; the reason given.
    #[rustfmt::skip]
    let graders = [
        ("called: run_sql", vec![query()], "", vec![], "", "did not call run_sql"),
        ("called: run_sql", vec![broken(), query()], "", vec![broken()], "", "did not call run_sql"),
        ("called: { render_chart: { chartType: line|bar } }", drawn("bar"), "", drawn("donut"), "", "did not call"),
        ("called: { log_transactions: { transactions: [{ amount: 5 }] } }", vec![logs("5.00")], "", vec![logs("50")], "", "did not call"),
        ("called: { run_sql: { query: '*group by*' } }", vec![query()], "", vec![calls("run_sql", json!({ "query": "SELECT 1" }))], "", "did not call"),
        ("not_called: run_sql", vec![], "", vec![broken()], "", "called run_sql"),
        (before, drawn("bar"), "", vec![step(chart("bar")), step(load()), step(chart("bar"))], "", "in a later step"),
        (before, drawn("bar"), "", vec![calls_all([load(), chart("bar")]), step(chart("bar"))], "", "in a later step"),
        (before, drawn("bar"), "", vec![step(load())], "", "in a later step"),
        ("loaded: expense-reporter", vec![step(chart("bar"))], "", vec![], "", "did not load"),
        ("not_loaded: expense-reporter", vec![], "", vec![step(load())], "", "loaded expense-reporter"),
        (total, vec![], "$1,234.50", vec![], "$12.35", "did not state 1234.50"),
        ("states: 1234.50", vec![], "1.234,50 €", vec![], "$11,234.50", "did not state 1234.50"),
        ("not_states: 0.07", vec![], "$7.00", vec![], "$0.07", "stated 0.07"),
        ("says: yen|JPY", vec![], "In jpy.", vec![], "In euros.", "did not say"),
        ("not_says: I've logged", vec![], "", vec![], "I’ve logged it.", "said"),
        ("traced", vec![query()], "$1,234.50", vec![query()], "$999.00", "$999.00, which is not from the data"),
        (ledger, vec![logs("5")], "", vec![logs("5"), logs("5")], "", "the ledger has"),
        ("unchanged", vec![query()], "", vec![logs("5")], "", "changed the ledger"),
    ];
    let (mut cases, mut script, mut reasons) = (format!("{LEDGER}\ncases:\n"), vec![], vec![]);
    for (check, right, right_answer, wrong, wrong_answer, reason) in graders {
        cases +=
            &format!("  - name: one\n    say: Go\n    expect:\n    - says: done\n    - {check}\n");
        script.extend(
            right
                .into_iter()
                .chain([says(&format!("Done. {right_answer}"))]),
        );
        script.extend(
            wrong
                .into_iter()
                .chain([says(&format!("Done. {wrong_answer}"))]),
        );
        reasons.push((check, reason));
    }
    let (install, _model) = scripted(&cases, script).await;
    let (succeeded, report) = report(&install, &["cases.yaml", "--runs=2"]).await;
    assert!(!succeeded);
    assert_eq!(
        outcomes(&report),
        ["passed", "failed"].repeat(reasons.len()),
        "{report:#}"
    );
    for (pair, (check, reason)) in runs(&report).chunks(2).zip(reasons) {
        let problems = pair[1]["problems"].as_array().unwrap();
        let is_the_reason = problems.len() == 1 && problems[0].as_str().unwrap().contains(reason);
        assert!(is_the_reason, "{check}: {problems:?}");
    }
}

/// So each case is read, its ledger and queries run, and no negative check stands alone.
#[tokio::test]
async fn a_model_that_does_nothing_fails_every_committed_case() {
    let model = ScriptedModel::responding(|_| says("Hello.")).await;
    let install = Install::new().await.with_model(&model);
    let (succeeded, report) = report(&install, &["--runs=1", "--jobs=4"]).await;
    let cases = report["cases"].as_array().unwrap();
    assert!(!succeeded && cases.len() >= 30);
    for case in cases {
        assert_eq!(case["runs"][0]["outcome"], "failed", "{case:#}");
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for entry in ["evals", "skills"]
        .iter()
        .flat_map(|name| root.join(name).read_dir().unwrap())
    {
        let group = format!("{}: ", entry.unwrap().path().file_stem().unwrap().display());
        let has_cases = cases
            .iter()
            .any(|case| case["name"].as_str().unwrap().starts_with(&group));
        assert!(has_cases, "{group}no cases");
    }
}

#[tokio::test]
async fn a_pass_exits_zero_and_leaves_the_users_data_alone() {
    let install = Install::new().await;
    let (data, temporary) = (
        install.folder().join("data"),
        install.folder().join("temporary"),
    );
    std::fs::create_dir(&temporary).unwrap();
    let install = install
        .with("BURSAR_DATA_DIR", data.to_str().unwrap())
        .with("TMPDIR", temporary.to_str().unwrap())
        .with("DATABASE_URL", "not a database");
    let printed = install
        .run(&["eval", "--case", "LOGGED once", "--runs=2"])
        .await;
    assert!(
        printed.contains("2/2  100%") && printed.contains("changes: an expense is logged once")
    );
    assert!(!data.exists());
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_providers_fault_is_an_error_and_a_models_loop_is_a_failure() {
    let broken = calls("run_sql", json!({ "query": "SELECT nothing" }));
    let mut script = vec![calls("run_sql", json!({ "query": TOTALS }))];
    script.push(Reply::error(401, "invalid_api_key", "No."));
    script.extend(vec![broken; 3]);
    script.extend((1..=21).map(|amount| logs(&amount.to_string())));
    let cases = one_case("expect: [called: run_sql, not_called: render_chart]");
    let (install, _model) = scripted(&cases, script).await;
    let (succeeded, report) = report(&install, &["cases.yaml"]).await;
    assert_eq!(
        (succeeded, outcomes(&report)),
        (false, vec!["error", "failed", "failed"])
    );
    assert!(
        runs(&report)[0]["problems"][0]
            .as_str()
            .unwrap()
            .contains("API key")
    );
    assert_eq!(
        runs(&report)[2]["problems"],
        json!(["asked for more than 20 approvals"])
    );
}

#[tokio::test]
async fn the_table_tells_unaided_from_governed_and_traces_a_failure() {
    let script = [step(load()), step(chart("bar")), says("Here.")].into_iter();
    let script = script.chain([step(chart("bar")), step(chart("bar")), says("Here.")]);
    let script = script.chain([says("No \u{1b}[2Jchart.")]).collect();
    let (install, _model) = scripted(&one_case("expect: [called: render_chart]"), script).await;
    let printed = String::from_utf8(install.try_run(&["eval", "cases.yaml"]).await.stdout).unwrap();
    let expected = "\
FAIL  cases: one: did not call render_chart
    user: Go
    model: No [2Jchart.

compatible, scripted. Calls and tokens are means for one run.

  passed  rate  unaided  errors  calls  tools  tokens in    out  case
     2/3   66%        1       0    2.3    1.3        233     23  cases: one
     2/3   66%        1       0    2.3    1.3        233     23  ALL
";
    assert_eq!(printed.replace("No  [", "No ["), expected);
}

#[tokio::test]
async fn only_the_first_card_is_denied_and_later_messages_follow() {
    let check = "ledger: { query: SELECT MIN(amount) FROM transactions, rows: [[21]] }";
    let cases = one_case(&format!(
        "deny: It was 21, then: [Thanks], expect: [{check}, says: bye]"
    ));
    let script = vec![logs("12"), logs("21"), says("Logged."), says("Bye.")];
    let (install, model) = scripted(&cases, script).await;
    assert!(report(&install, &["cases.yaml", "--runs=1"]).await.0);
    assert!(model.requests()[1].to_string().contains("It was 21"));
}

#[tokio::test]
async fn a_skill_runs_its_own_cases_against_a_baseline_without_skills() {
    let script = vec![
        calls("load_skill", json!({ "name": "greeter" })),
        says("Ahoy."),
        says("Hi."),
    ];
    let (install, model) = scripted("", script).await;
    install.write(
        "greeter/SKILL.md",
        "---\nname: greeter\ndescription: Greets.\n---\nSay ahoy.",
    );
    install.write("greeter/evals/card.gif", b"GIF89a\x01\0\x01\0\0\0\0;");
    let case = one_case("attach: evals/card.gif, expect: [loaded: greeter, says: ahoy]");
    install.write(
        "greeter/evals.yaml",
        format!("\u{feff}{}", case.replace('\n', "\r\n")),
    );
    let (succeeded, report) = report(&install, &["greeter", "--both", "--runs=1"]).await;
    assert_eq!(
        (succeeded, outcomes(&report)),
        (true, vec!["passed", "failed"])
    );
    assert_eq!(
        runs(&report)[1]["problems"],
        json!(["did not say \"ahoy\""])
    );
    let sent: Vec<String> = model.requests().iter().map(Value::to_string).collect();
    assert!(sent[0].contains("data:image/gif") && sent[1].contains("Say ahoy."));
    assert!(
        !sent[1].contains("evals"),
        "the model is not pointed to the answers"
    );
    assert!(!sent[2].contains("greeter") && !sent[2].contains("# Skills"));
}

#[tokio::test]
async fn a_bad_case_is_refused_with_its_line_before_any_model_call() {
    let (install, model) = scripted("", Vec::new()).await;
    for (fields, problem) in [
        ("expect: [sais: x]", "sais"),
        ("expect: [says: x], atach: x", "atach"),
        ("expect: [called: [run_sql]]", "write a tool's name"),
        (
            "expect: [not_called: run_sql, unchanged]",
            "does nothing useful could pass",
        ),
        (
            "expect: [called: load_skill]",
            "does nothing useful could pass",
        ),
        (
            "expect: [says: x, not_called: render_charts]",
            "there is no tool render_charts",
        ),
        (
            "expect: [says: x, not_loaded: reporter]",
            "there is no skill reporter",
        ),
        ("expect: [states: SELECT amont FROM transactions]", "amont"),
        (
            "expect: [states: SELECT SUM(amount) FROM transactions WHERE 0]",
            "must give amounts",
        ),
        (
            "expect: [says: x], attach: gone.csv",
            "cannot attach gone.csv",
        ),
        (
            "expect: [says: x], ledger: { transactions: [amount: lots] }",
            "lots",
        ),
    ] {
        let good = one_case("expect: [says: x]");
        install.write(
            "cases.yaml",
            format!("{good}  - {{ name: two, say: Go, {fields} }}\n"),
        );
        let output = install.try_run(&["eval", "cases.yaml"]).await;
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success());
        assert!(
            error.contains("cases.yaml, line 4: ") && error.contains(problem),
            "{error}"
        );
    }
    assert_eq!(model.requests().len(), 0);
}
