//! How each page, request and command grows with the ledger.

use serde_json::{Value, json};

use crate::measure::{body, command, figure, heading, median, memory, timed};
use crate::support::{Client, Install};
use crate::{files, model};

/// The most that one statement may hold.
const ROWS_PER_FILE: usize = 250_000;
const PAGES: [&str; 22] = [
    "/",
    "/overview",
    "/budgets",
    "/recurring",
    "/transactions",
    "/transactions?page=30",
    "/transactions?q=cafe",
    "/transactions?q=nowhere",
    "/transactions?category=Dining",
    "/transactions?account=Checking&type=expense",
    "/transactions/review",
    "/import",
    "/activity",
    "/approvals",
    "/skills",
    "/skills/debt-payoff",
    "/settings",
    "/settings/accounts",
    "/settings/categories",
    "/settings/rules",
    "/settings/rates",
    "/settings/data",
];

type Column = Vec<(String, String)>;

fn print(title: &str, sizes: &[usize], columns: &[Column]) {
    let names: Vec<String> = sizes.iter().map(|rows| format!("{rows} rows")).collect();
    heading(
        title,
        &["Work"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    );
    for (index, (work, _)) in columns[0].iter().enumerate() {
        println!(
            "| {work} | {} |",
            columns
                .iter()
                .map(|column| column[index].1.as_str())
                .collect::<Vec<_>>()
                .join(" | ")
        );
    }
}

fn with_peak((time, peak): (f64, f64)) -> String {
    format!("{} ({peak:.0} MiB)", figure(time))
}

pub async fn formats(seed: u64, sizes: &[usize]) {
    let mut columns = Vec::new();
    for &size in sizes {
        let (rows, mut column) = (files::rows(seed, size), Column::new());
        for (name, write) in files::FORMATS {
            let install = Install::new().await;
            install.run(&["token"]).await;
            let file = install.write("statement", write(&rows));
            column.push((
                name.into(),
                with_peak(
                    command(
                        &install,
                        &["import", file.to_str().unwrap(), "--account", "Checking"],
                    )
                    .await,
                ),
            ));
            assert_eq!(
                install.rows("SELECT COUNT(*) FROM transactions").await,
                json!([[size]]),
                "{name}"
            );
        }
        columns.push(column);
    }
    print("`bursar import` by format, ms", sizes, &columns);
}

pub async fn ledgers(seed: u64, sizes: &[usize]) {
    let mut columns = Vec::new();
    for &size in sizes {
        columns.push(ledger(seed, size).await);
    }
    print("By size of ledger, ms", sizes, &columns);
}

async fn upload(client: &Client, content: &[u8]) -> String {
    let saved: Value = body(
        client
            .upload("/api/files?name=statement.csv", content)
            .await,
    )
    .await
    .parse()
    .unwrap();
    saved["id"].as_str().unwrap().to_owned()
}

async fn ledger(seed: u64, size: usize) -> Column {
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    let statements: Vec<Vec<u8>> = files::rows(seed, size)
        .chunks(ROWS_PER_FILE)
        .map(files::csv)
        .collect();
    let mut column = imports(&install, &statements).await;
    let mut add = |work: &str, time: f64| column.push((work.into(), figure(time)));

    let server = install.serve().await;
    let (api, browser) = (
        install.client(&server, "owner").await,
        install.session(&server, "owner").await,
    );
    let query = async |sql: &str| body(api.post("/api/query", json!({ "query": sql })).await).await;
    add(
        "First query after start-up, which builds the sandbox",
        timed(query(model::BY_CATEGORY)).await.0,
    );
    let month = jiff::Timestamp::now().strftime("%Y-01").to_string();
    for category in ["Groceries", "Dining", "Transport"] {
        body(
            browser
                .form(
                    "/budgets",
                    &[
                        ("month", &month),
                        ("category", category),
                        ("amount", "400"),
                        ("rollover", "on"),
                    ],
                )
                .await,
        )
        .await;
    }
    query(model::BY_CATEGORY).await;
    add(
        "Totals by category",
        median(9, async || query(model::BY_CATEGORY).await).await,
    );
    let payees = "SELECT payee, SUM(amount) FROM transactions WHERE type = 'expense' GROUP BY 1 ORDER BY 2 DESC LIMIT 10";
    add("Top payees", median(9, async || query(payees).await).await);
    add(
        "A chat turn that draws a chart",
        median(9, async || {
            api.say(&api.new_thread().await, "@chart@").await
        })
        .await,
    );
    for page in PAGES {
        add(
            &format!("`GET {page}`"),
            median(9, async || browser.page(page).await).await,
        );
    }

    let log = async || {
        api.approve(api.say(&api.new_thread().await, "@log@").await.approval())
            .await
    };
    add("Log a row in chat and approve it", median(3, log).await);
    add(
        "First query after a write",
        timed(query(model::BY_CATEGORY)).await.0,
    );
    add(
        "Undo that row",
        timed(async { body(api.post("/api/undo", json!({})).await).await })
            .await
            .0,
    );
    add(
        "First `GET /overview` after a write",
        timed(browser.page("/overview")).await.0,
    );
    add(
        "Export CSV from Settings",
        timed(browser.page("/settings/export/csv")).await.0,
    );

    let skill = |version| {
        format!(
            "---\nname: timed\ndescription: Version {version}.\n---\n{}",
            "Do it well. ".repeat(400)
        )
    };
    add(
        "Upload a skill",
        median(9, async || {
            body(api.upload("/api/skills", skill(fastrand::u32(..))).await).await
        })
        .await,
    );
    add(
        "Sync a changed skill",
        timed(api.page("/api/skills")).await.0,
    );
    add(
        "Sync with nothing changed",
        median(9, async || api.page("/api/skills").await).await,
    );
    add(
        "The server's memory after all this, MiB",
        memory(&server, "VmRSS"),
    );

    let export = |format| ["export", "--format", format];
    for arguments in [
        ["sql", "--json", model::BY_CATEGORY],
        export("csv"),
        export("json"),
        export("journal"),
    ] {
        let shown = if arguments[0] == "sql" {
            "sql".into()
        } else {
            arguments.join(" ")
        };
        column.push((
            format!("`bursar {shown}`"),
            with_peak(command(&install, &arguments).await),
        ));
    }
    column
}

/// Imports by the API, undoes that, and leaves the same files imported by the Import page.
async fn imports(install: &Install, statements: &[Vec<u8>]) -> Column {
    let server = install.serve().await;
    let (api, browser) = (
        install.client(&server, "owner").await,
        install.session(&server, "owner").await,
    );
    let by_api = async || {
        for statement in statements {
            body(
                api.post(
                    "/api/imports",
                    json!({ "file": upload(&api, statement).await, "account": "Checking" }),
                )
                .await,
            )
            .await;
        }
    };
    let mut times = vec![("Upload and import by the API", timed(by_api()).await.0)];
    let undo = async || body(api.post("/api/undo", json!({})).await).await;
    times.push((
        "Undo the import",
        median(statements.len(), undo).await * statements.len() as f64,
    ));

    let (mut previewing, mut applying) = (0.0, 0.0);
    for statement in statements {
        let file = upload(&browser, statement).await;
        let submit = async |apply: &str| {
            body(
                browser
                    .form(
                        "/import",
                        &[("file", &file), ("account", "Checking"), ("apply", apply)],
                    )
                    .await,
            )
            .await
        };
        let (time, preview) = timed(submit("")).await;
        let fingerprint = preview
            .split(r#"name="apply" value=""#)
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        let (more, applied) = timed(submit(fingerprint)).await;
        assert!(applied.contains(r#"name="undo""#), "{applied}");
        (previewing, applying) = (previewing + time, applying + more);
    }
    times.extend([
        ("Import page: preview", previewing),
        ("Import page: apply", applying),
    ]);
    times.push(("Import the same file again", timed(by_api()).await.0));
    times
        .into_iter()
        .map(|(work, time)| (work.into(), figure(time)))
        .collect()
}
