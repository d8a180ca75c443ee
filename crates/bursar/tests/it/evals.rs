//! `bursar eval`. `eval_graders.rs` has each kind of check.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, says};

use crate::eval_support::{
    LEDGER, Report, draws, loads_reporter, logs, queries, queries_badly, scripted,
};
use crate::support::Install;

fn one_case(fields: &str) -> String {
    format!("{LEDGER}\ncases:\n  - {{ name: one, say: Go, {fields} }}\n")
}

/// So each case is read, its ledger and queries run, and no negative check stands alone.
#[tokio::test]
async fn a_model_that_does_nothing_fails_every_committed_case() {
    let model = ScriptedModel::responding(|_| says("Hello.")).await;
    let install = Install::new().await.with_model(&model);
    let report = Report::of(&install, &["--runs=1", "--jobs=4"]).await;
    let cases = report.cases();
    assert!(!report.succeeded);
    assert!(cases.len() >= 30);
    for case in cases {
        assert_eq!(case["runs"][0]["outcome"], "failed", "{case:#}");
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = root.join("evals").read_dir().unwrap();
    let skills = root.join("skills").read_dir().unwrap();
    for source in files.chain(skills) {
        let path = source.unwrap().path();
        let group = format!("{}: ", path.file_stem().unwrap().display());
        let has_cases = cases
            .iter()
            .any(|case| case["name"].as_str().unwrap().starts_with(&group));
        assert!(has_cases, "{group}no cases");
    }
}

#[tokio::test]
async fn a_pass_exits_zero_and_leaves_the_users_data_alone() {
    let install = Install::new().await;
    let data = install.folder().join("data");
    let temporary = install.folder().join("temporary");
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
    let mut script = vec![queries()];
    script.push(Reply::error(401, "invalid_api_key", "No."));
    script.extend(vec![queries_badly(); 3]);
    script.extend((1..=21).map(|amount| logs(&amount.to_string())));
    let cases = one_case("expect: [called: run_sql, not_called: render_chart]");
    let (install, _model) = scripted(&cases, script).await;
    let report = Report::of(&install, &["cases.yaml"]).await;
    assert!(!report.succeeded);
    assert_eq!(report.outcomes(), ["error", "failed", "failed"]);
    let providers_fault = report.runs()[0]["problems"][0].as_str().unwrap();
    assert!(providers_fault.contains("API key"));
    assert_eq!(
        report.runs()[2]["problems"],
        json!(["asked for more than 20 approvals"])
    );
}

#[tokio::test]
async fn the_table_tells_unaided_from_governed_and_traces_a_failure() {
    let unaided = vec![loads_reporter(), draws("bar"), says("Here.")];
    let governed = vec![draws("bar"), draws("bar"), says("Here.")];
    let failing = vec![says("No \u{1b}[2Jchart.")];
    let script = [unaided, governed, failing].concat();
    let (install, _model) = scripted(&one_case("expect: [called: render_chart]"), script).await;
    let output = install.try_run(&["eval", "cases.yaml"]).await;
    let printed = String::from_utf8(output.stdout).unwrap();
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
    let report = Report::of(&install, &["cases.yaml", "--runs=1"]).await;
    assert!(report.succeeded);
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
    let report = Report::of(&install, &["greeter", "--both", "--runs=1"]).await;
    assert!(report.succeeded);
    assert_eq!(report.outcomes(), ["passed", "failed"]);
    assert_eq!(
        report.runs()[1]["problems"],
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

#[tokio::test]
async fn ctrl_c_reports_the_runs_that_have_finished() {
    let script = vec![says("Done."), says("Never").hanging()];
    let (install, model) = scripted(&one_case("expect: [says: done]"), script).await;
    let mut command = install.command(&["eval", "cases.yaml", "--json", "--runs=2"]);
    let process = command.stdout(Stdio::piped()).spawn().unwrap();
    let second_run = async {
        while model.requests().len() < 2 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    let waiting = tokio::time::timeout(Duration::from_secs(60), second_run);
    waiting.await.unwrap();

    let kill = format!("kill -INT {}", process.id().unwrap());
    let mut shell = install.program("/bin/sh");
    assert!(shell.args(["-c", &kill]).status().await.unwrap().success());
    let output = process.wait_with_output().await.unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["interrupted"], true);
    assert_eq!(report["cases"][0]["runs"][0]["outcome"], "passed");
}
