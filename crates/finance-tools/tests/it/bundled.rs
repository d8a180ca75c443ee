use std::sync::Arc;

use serde_json::{Value, json};
use skills_core::{Mode, Skill};

use crate::support::*;

async fn upload(app: &App, tool: &str, script: &str) -> Result<(), String> {
    let files = [
        (
            "SKILL.md",
            "---\nname: mine\ndescription: A test\n---\nUse the tool.".to_owned(),
        ),
        (
            "tools.yaml",
            format!("- name: mine\n  description: A test\n  {tool}"),
        ),
        ("main.js", script.to_owned()),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text.into_bytes()));
    let skill = Skill::from_files(None, files.into(), Mode::Lenient).unwrap();
    app.agent
        .save_skill(app.user.id, Arc::new(skill))
        .await
        .map_err(|error| error.to_string())
}

/// Runs `body` as that of an async script tool.
async fn script(app: &App, body: &str) -> Value {
    let source = format!("export default async function (args, {{ query }}) {{ {body} }}");
    upload(app, "script: main.js", &source).await.unwrap();
    app.call("mine", json!({})).await
}

fn sql_tool(sql: &str) -> String {
    format!("parameters: {{ payee: {{ type: string }} }}\n  sql: {sql}")
}

#[tokio::test]
async fn a_sql_tool_binds_its_arguments_and_answers_as_run_sql_does() {
    let app = App::with_expenses().await;
    let sql = "SELECT amount FROM transactions WHERE payee = :payee";
    upload(&app, &sql_tool(sql), "").await.unwrap();
    let call = async |payee| app.call("mine", json!({ "payee": payee })).await;
    let direct = json!({ "query": sql.replace(":payee", "'Deli'") });
    assert_eq!(call("Deli").await, app.call("run_sql", direct).await);
    assert_eq!(call("x' OR '1' = '1").await["rows"], json!([]));
    assert_has(&call("Markt").await["hint"], "payee 'Market'");
    assert_refused(
        &app.call("mine", json!({})).await,
        "invalid_arguments",
        "`payee` is required",
    );
}

#[tokio::test]
async fn a_broken_tool_is_refused_when_its_skill_is_saved() {
    let app = App::new().await;
    let script_tool = || "script: main.js".to_owned();
    for (tool, source, problem) in [
        (
            sql_tool("SELECT :payee, :other"),
            "",
            "`other`, which is not a parameter",
        ),
        (
            sql_tool("SELECT 1 WHERE 'a' LIKE '%:payee%'"),
            "",
            "never uses the parameter `payee`",
        ),
        (
            sql_tool("DELETE FROM transactions WHERE payee = :payee"),
            "",
            "Only one SELECT",
        ),
        (script_tool(), "\nexport default function ( {", "main.js:2"),
        (
            script_tool(),
            "export const main = () => 1;",
            "export default",
        ),
        (
            script_tool(),
            "import * as os from 'os'; export default () => 1;",
            "could not load module",
        ),
        (
            script_tool(),
            "for (;;) {} export default () => 1;",
            "more than 1s",
        ),
    ] {
        let refusal = upload(&app, &tool, source).await.unwrap_err();
        assert_has(&refusal, "tools.yaml:1: mine: ");
        assert_has(&refusal, problem);
    }
}

#[tokio::test]
async fn a_script_gets_rows_as_objects_and_can_only_read() {
    let app = App::with_expenses().await;
    let body = "return { rows: await query('SELECT payee, amount FROM transactions WHERE amount > :least', { least: 20 }) }";
    assert_eq!(
        script(&app, body).await,
        json!({ "ok": true, "rows": [{ "payee": "Market", "amount": 30.21 }] })
    );
    assert_refused(
        &script(&app, "query('DELETE FROM transactions')").await,
        "script_failed",
        "Only one SELECT",
    );
    assert_refused(
        &script(&app, "return { ok: false, why: 'none' }").await,
        "script_failed",
        "none",
    );
    assert_refused(
        &script(&app, "throw 'no debts'").await,
        "script_failed",
        "no debts",
    );
    assert_refused(
        &script(&app, "await new Promise(() => {})").await,
        "script_failed",
        "nothing resolves",
    );
}

#[tokio::test]
async fn a_script_has_no_host_access_and_keeps_nothing_between_calls() {
    let app = App::new().await;
    let globals = "return ['fetch', 'require', 'process', 'std', 'os', 'setTimeout', 'Math'].filter(name => name in globalThis)";
    assert_eq!(script(&app, globals).await["result"], json!(["Math"]));
    assert_refused(
        &script(&app, "await import('std')").await,
        "script_failed",
        "could not load module",
    );
    script(
        &app,
        "return globalThis.calls = (globalThis.calls ?? 0) + 1",
    )
    .await;
    assert_eq!(app.call("mine", json!({})).await["result"], 1);
}

#[tokio::test]
async fn a_script_is_stopped_after_its_time_however_it_spends_it() {
    let app = App::new().await;
    for body in [
        "for (;;) try { for (;;) {} } catch {}",
        "for (;;) await 0",
        "new Array(2 ** 32 - 1).reverse()",
        "'a'.repeat(8e6).indexOf('a'.repeat(4e6) + 'b')",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
        "query('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n')",
    ] {
        assert_refused(&script(&app, body).await, "script_timeout", "1s");
    }
    assert_eq!(script(&app, "return 1").await["result"], 1);
}

#[tokio::test]
async fn a_script_is_held_to_its_memory_stack_and_sizes() {
    let app = App::new().await;
    let rows = "query('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20001) SELECT i FROM n')";
    for (body, code, part) in [
        (
            "new ArrayBuffer(33 << 20)",
            "script_out_of_memory",
            "32 MiB",
        ),
        (
            "const all = []; for (;;) all.push(new Uint8Array(1 << 16))",
            "script_out_of_memory",
            "32 MiB",
        ),
        (
            "const deeper = () => deeper() + 1; deeper()",
            "script_failed",
            "stack",
        ),
        ("JSON.parse('['.repeat(100000))", "script_failed", "stack"),
        (
            "return 'x'.repeat(20000)",
            "result_too_large",
            "16384 bytes",
        ),
        (rows, "script_failed", "20000 rows"),
    ] {
        assert_refused(&script(&app, body).await, code, part);
    }
    assert_eq!(
        script(&app, "return new ArrayBuffer(24 << 20).byteLength >> 20").await["result"],
        24
    );
}

fn debt(name: &str, balance: u32, apr: u32, minimum: u32) -> Value {
    json!({ "name": name, "balance": balance, "apr": apr, "minimum": minimum })
}

#[tokio::test]
async fn one_debt_is_paid_off_as_the_annuity_formula_says() {
    let app = App::new().await;
    for (balance, apr, payment) in [
        (5000.0, 19.9, 150.0),
        (250_000.0, 4.5, 1266.72),
        (800.0, 36.0, 25.0),
    ] {
        let rate: f64 = apr / 1200.0;
        let months = (-f64::ln(1.0 - rate * balance / payment) / rate.ln_1p()).ceil();
        let growth = (1.0 + rate).powf(months - 1.0);
        let last_payment = (balance * growth - payment * (growth - 1.0) / rate) * (1.0 + rate);
        let interest = payment * (months - 1.0) + last_payment - balance;

        let debts = json!([{ "name": "Loan", "balance": balance, "apr": apr, "minimum": payment }]);
        let plan = &app.call("compare_payoff", json!({ "debts": debts })).await["avalanche"];
        assert_eq!(plan["months"].as_f64(), Some(months));
        assert!(
            (plan["interest"].as_f64().unwrap() - interest).abs() < 0.006,
            "{plan} {interest}"
        );
    }
}

#[tokio::test]
async fn avalanche_costs_less_snowball_wins_sooner_and_a_hopeless_plan_says_so() {
    let app = App::new().await;
    let debts = [debt("Card", 6000, 24, 130), debt("Sofa", 1500, 5, 30)];
    let plans = app
        .call("compare_payoff", json!({ "debts": debts, "extra": 200 }))
        .await;
    let first = |plan: &str| &plans[plan]["order"][0]["name"];
    assert_eq!([first("avalanche"), first("snowball")], ["Card", "Sofa"]);
    assert!(plans["avalancheSaves"].as_f64().unwrap() > 0.0);

    let hopeless = app
        .call(
            "compare_payoff",
            json!({ "debts": [debt("Card", 6000, 24, 100)] }),
        )
        .await;
    assert_eq!(
        hopeless["avalanche"],
        json!({ "paidOff": false }),
        "{hopeless}"
    );

    let owed = json!({ "action": "create", "name": "Car", "kind": "loan", "openingBalance": -900 });
    app.change("edit_account", owed).await;
    assert_eq!(
        app.call("debt_accounts", json!({})).await["rows"],
        json!([[
            "Car", "loan", 900, "USD", 1, null, null, null, null, null, null
        ]])
    );
}
