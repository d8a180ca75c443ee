//! How each page, request and command grows with the ledger.

use serde_json::json;

use crate::measure::{
    CommandCost, command_cost, import_cost, median_ms, memory_mib, time_ms, timed,
};
use crate::requests::{body, query, undo};
use crate::support::text::between;
use crate::support::{Client, Install};
use crate::table::{figure, print_heading, print_row};
use crate::{files, generated, model};

/// The most that one statement may hold.
const ROWS_PER_FILE: usize = 250_000;
const TOP_PAYEES: &str = "SELECT payee, SUM(amount) FROM transactions WHERE type = 'expense' \
    GROUP BY 1 ORDER BY 2 DESC LIMIT 10";
const PAGES: [&str; 25] = [
    "/",
    "/overview",
    "/reports",
    "/reports?period=all&by=payee",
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
    "/settings/payees",
    "/settings/rules",
    "/settings/rates",
    "/settings/data",
];

/// What was measured for one size of ledger.
struct Column {
    size: usize,
    cells: Vec<Cell>,
}

struct Cell {
    work: String,
    text: String,
}

impl Column {
    fn new(size: usize) -> Self {
        Self {
            size,
            cells: Vec::new(),
        }
    }

    fn add(&mut self, work: &str, value: f64) {
        self.cells.push(Cell {
            work: work.to_owned(),
            text: figure(value),
        });
    }

    fn add_command(&mut self, work: &str, cost: CommandCost) {
        self.cells.push(Cell {
            work: work.to_owned(),
            text: format!("{} ({:.0} MiB)", figure(cost.ms), cost.peak_mib),
        });
    }
}

/// Every column has the same work in the same order.
fn print_table(title: &str, columns: &[Column]) {
    let names: Vec<String> = columns
        .iter()
        .map(|column| format!("{} rows", column.size))
        .collect();
    let mut header = vec!["Work"];
    header.extend(names.iter().map(String::as_str));
    print_heading(title, &header);

    for (index, cell) in columns[0].cells.iter().enumerate() {
        let mut row = vec![cell.work.as_str()];
        for column in columns {
            row.push(&column.cells[index].text);
        }
        print_row(&row);
    }
}

pub async fn formats(seed: u64, sizes: &[usize]) {
    let mut columns = Vec::new();
    for &size in sizes {
        let transactions = generated::transactions(seed, size);
        let mut column = Column::new(size);
        for (format, write) in files::FORMATS {
            let install = Install::new().await;
            // Creates the database, which is not to be timed.
            install.run(&["token"]).await;
            let cost = import_cost(&install, "statement", write(&transactions)).await;
            column.add_command(format, cost);
            let count = install.rows("SELECT COUNT(*) FROM transactions").await;
            assert_eq!(count, json!([[size]]), "{format}");
        }
        columns.push(column);
    }
    print_table("`bursar import` by format, ms", &columns);
}

pub async fn ledgers(seed: u64, sizes: &[usize]) {
    let mut columns = Vec::new();
    for &size in sizes {
        columns.push(measure_ledger(seed, size).await);
    }
    print_table("By size of ledger, ms", &columns);
}

async fn measure_ledger(seed: u64, size: usize) -> Column {
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    let statements: Vec<Vec<u8>> = generated::transactions(seed, size)
        .chunks(ROWS_PER_FILE)
        .map(files::csv)
        .collect();
    let mut column = Column::new(size);
    measure_imports(&mut column, &install, &statements).await;

    let server = install.serve().await;
    let api = install.client(&server, "owner").await;
    let browser = install.session(&server, "owner").await;
    let time = time_ms(query(&api, model::BY_CATEGORY)).await;
    column.add("First query after start-up, which builds the sandbox", time);

    set_budgets(&browser).await;
    measure_reads(&mut column, &api, &browser).await;
    measure_writes(&mut column, &api, &browser).await;
    let time = time_ms(browser.page("/settings/export/csv")).await;
    column.add("Export CSV from Settings", time);
    measure_skills(&mut column, &api).await;
    let memory = memory_mib(&server);
    column.add("The server's memory after all this, MiB", memory);

    measure_commands(&mut column, &install).await;
    column
}

/// Imports by the API, undoes that, and leaves the same files imported by the Import page.
async fn measure_imports(column: &mut Column, install: &Install, statements: &[Vec<u8>]) {
    let server = install.serve().await;
    let api = install.client(&server, "owner").await;
    let browser = install.session(&server, "owner").await;

    let time = time_ms(import_by_api(&api, statements)).await;
    column.add("Upload and import by the API", time);
    let time_for_each = median_ms(statements.len(), async || undo(&api).await).await;
    column.add("Undo the import", time_for_each * statements.len() as f64);

    let mut preview_ms = 0.0;
    let mut apply_ms = 0.0;
    for statement in statements {
        let file = browser
            .upload_file("statement.csv", statement.as_slice())
            .await;
        let preview = timed(submit_import_form(&browser, &file, "")).await;
        let fingerprint = between(&preview.value, r#"name="apply" value=""#, "\"");
        let applied = timed(submit_import_form(&browser, &file, fingerprint)).await;
        let page = applied.value;
        assert!(page.contains(r#"name="undo""#), "{page}");
        preview_ms += preview.ms;
        apply_ms += applied.ms;
    }
    column.add("Import page: preview", preview_ms);
    column.add("Import page: apply", apply_ms);

    let time = time_ms(import_by_api(&api, statements)).await;
    column.add("Import the same file again", time);
}

async fn import_by_api(api: &Client, statements: &[Vec<u8>]) {
    for statement in statements {
        let file = api.upload_file("statement.csv", statement.as_slice()).await;
        let request = json!({ "file": file, "account": "Checking" });
        body(api.post("/api/imports", request).await).await;
    }
}

/// Applies the preview that has this fingerprint. With an empty one, it only previews.
async fn submit_import_form(browser: &Client, file: &str, fingerprint: &str) -> String {
    let fields = [
        ("file", file),
        ("account", "Checking"),
        ("apply", fingerprint),
    ];
    body(browser.form("/import", &fields).await).await
}

async fn set_budgets(browser: &Client) {
    let january = jiff::Timestamp::now().strftime("%Y-01").to_string();
    for category in ["Groceries", "Dining", "Transport"] {
        let fields = [
            ("month", january.as_str()),
            ("category", category),
            ("amount", "400"),
            ("rollover", "on"),
        ];
        body(browser.form("/budgets", &fields).await).await;
    }
}

async fn measure_reads(column: &mut Column, api: &Client, browser: &Client) {
    // Brings the sandbox up to date, which is not to be timed.
    query(api, model::BY_CATEGORY).await;
    let time = median_ms(9, async || query(api, model::BY_CATEGORY).await).await;
    column.add("Totals by category", time);
    let time = median_ms(9, async || query(api, TOP_PAYEES).await).await;
    column.add("Top payees", time);
    let time = median_ms(9, async || api.say_in_new_thread("@chart@").await).await;
    column.add("A chat turn that draws a chart", time);
    for page in PAGES {
        let time = median_ms(9, async || browser.page(page).await).await;
        column.add(&format!("`GET {page}`"), time);
    }
}

async fn measure_writes(column: &mut Column, api: &Client, browser: &Client) {
    let log_and_approve = async || {
        let proposed = api.say_in_new_thread("@log@").await;
        api.approve(proposed.approval()).await
    };
    let time = median_ms(3, log_and_approve).await;
    column.add("Log a row in chat and approve it", time);
    let time = time_ms(query(api, model::BY_CATEGORY)).await;
    column.add("First query after a write", time);
    let time = time_ms(undo(api)).await;
    column.add("Undo that row", time);
    let time = time_ms(browser.page("/overview")).await;
    column.add("First `GET /overview` after a write", time);
}

async fn measure_skills(column: &mut Column, api: &Client) {
    let upload_new_version = async || {
        let version = fastrand::u32(..);
        let steps = "Do it well. ".repeat(400);
        let skill = format!("---\nname: timed\ndescription: Version {version}.\n---\n{steps}");
        body(api.upload("/api/skills", skill).await).await
    };
    let time = median_ms(9, upload_new_version).await;
    column.add("Upload a skill", time);
    let time = time_ms(api.page("/api/skills")).await;
    column.add("Sync a changed skill", time);
    let time = median_ms(9, async || api.page("/api/skills").await).await;
    column.add("Sync with nothing changed", time);
}

async fn measure_commands(column: &mut Column, install: &Install) {
    let cost = command_cost(install, &["sql", "--json", model::BY_CATEGORY]).await;
    column.add_command("`bursar sql`", cost);
    for format in ["csv", "json", "journal"] {
        let cost = command_cost(install, &["export", "--format", format]).await;
        column.add_command(&format!("`bursar export --format {format}`"), cost);
    }
}
