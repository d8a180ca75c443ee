//! The figures that were recorded for the peer, Cameron, measured the same way for Bursar.

use std::time::{Duration, Instant};

use futures::future::join_all;
use testkit::ScriptedModel;

use crate::comparison::measured;
use crate::generated::{self, Transaction};
use crate::measure::{
    CommandCost, cpu_ms, database_kb, import_cost, largest, median, median_ms, memory_mib, time_ms,
    timed,
};
use crate::requests::{body, query};
use crate::support::{Browser, Client, Install, Server};
use crate::table::print_heading;
use crate::{files, model};

const TURNS: usize = 200;
const CONVERSATIONS: usize = 64;
const TURNS_PER_CONVERSATION: usize = 10;
const FINISHED: &str = r#"{"status":"finished"}"#;

/// A running server, and its owner.
struct Running<'a> {
    install: &'a Install,
    server: Server,
    owner: Client,
}

/// What one turn costs.
struct TurnCost {
    median_ms: f64,
    mean_cpu_ms: f64,
    mean_growth_kb: f64,
}

pub async fn run(seed: u64) {
    print_heading(
        "Against the peer",
        &["Work", "Cameron", "Bursar", "Better by", "Target"],
    );
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    import_csv(&install, &generated::transactions(seed, 1000)).await;
    start_up(&install).await;

    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    body(owner.get("/healthz").await).await;
    measured("Memory, idle", "MiB", memory_mib(&server))
        .peer(165.0)
        .print_with_target(25.0);

    let running = Running {
        install: &install,
        server,
        owner,
    };
    first_token(&running.owner, &model).await;
    turns_in_new_threads(&running).await;
    model_calls_for_chart(&running.owner, &model).await;
    many_conversations(&running.owner).await;
    long_thread(&running).await;
    measured("Memory after this load", "MiB", memory_mib(&running.server))
        .peer(408.0)
        .print_with_target(80.0);

    imports_and_totals(seed).await;
}

async fn import_csv(install: &Install, transactions: &[Transaction]) -> CommandCost {
    import_cost(install, "statement.csv", files::csv(transactions)).await
}

async fn new_threads(owner: &Client, count: usize) -> Vec<String> {
    join_all((0..count).map(|_| owner.new_thread())).await
}

/// The stream of one turn, unparsed, so that the client does little.
async fn raw_turn(owner: &Client, thread: &str, text: &str) -> String {
    body(owner.start(thread, text).await).await
}

/// Takes one turn in each thread.
async fn take_turns(running: &Running<'_>, threads: &[String], text: &str) -> TurnCost {
    let size_before = database_kb(running.install).await;
    let cpu_before = cpu_ms(&running.server);
    let mut times = Vec::new();
    for thread in threads {
        let turn = timed(raw_turn(&running.owner, thread, text)).await;
        let events = turn.value;
        let has_failed_call = events.contains(r#""ok":false"#);
        assert!(events.contains(FINISHED) && !has_failed_call, "{events}");
        times.push(turn.ms);
    }
    let count = threads.len() as f64;
    TurnCost {
        median_ms: median(times),
        mean_cpu_ms: (cpu_ms(&running.server) - cpu_before) / count,
        mean_growth_kb: (database_kb(running.install).await - size_before) / count,
    }
}

async fn start_up(install: &Install) {
    let start_and_ask = async || {
        let server = install.serve().await;
        let anonymous = Client::anonymous(&server.url);
        body(anonymous.get("/healthz").await).await
    };
    let time = median_ms(11, start_and_ask).await;
    measured("Start to first 200", "ms", time)
        .peer(1410.0)
        .print_with_target(50.0);
}

async fn first_token(owner: &Client, model: &ScriptedModel) {
    let mut waits = Vec::new();
    for thread in new_threads(owner, TURNS).await {
        let start = Instant::now();
        let mut response = owner.start(&thread, "Hello").await;
        loop {
            let chunk = response.chunk().await.unwrap().unwrap();
            if String::from_utf8_lossy(&chunk).contains("event: text") {
                break;
            }
        }
        waits.push(start.elapsed().as_secs_f64() * 1000.0);
        body(response).await;
    }
    measured("First token, new thread", "ms", median(waits))
        .peer(56.0)
        .print_with_target(4.0);

    let request_bytes = model.last_request().to_string().len();
    measured("First model request", "bytes", request_bytes as f64)
        .peer(17737.0)
        .print_with_target(8000.0);
}

async fn turns_in_new_threads(running: &Running<'_>) {
    let threads = new_threads(&running.owner, TURNS).await;
    let plain = take_turns(running, &threads, "Hello").await;
    measured("Plain turn of 200 chunks", "ms", plain.median_ms)
        .peer(73.0)
        .print_with_target(7.0);
    measured("Plain turn of 200 chunks", "CPU ms", plain.mean_cpu_ms)
        .peer(80.0)
        .print_with_target(4.0);
    let growth = plain.mean_growth_kb;
    measured("Database growth per turn, new thread", "KB", growth)
        .peer(7.0)
        .print_with_target(4.0);

    let threads = new_threads(&running.owner, TURNS).await;
    let with_sql = take_turns(running, &threads, "@sql@").await;
    measured("Schema, SQL, answer (1,000 rows)", "ms", with_sql.median_ms)
        .peer(117.0)
        .print_with_target(10.0);
}

async fn model_calls_for_chart(owner: &Client, model: &ScriptedModel) {
    let calls_before = model.headers().len();
    let events = owner.say_in_new_thread("@chart@").await;
    assert_eq!(events.each("artifact", "id").len(), 1);
    assert!(format!("{events:?}").contains("Bool(true)"));
    let calls = (model.headers().len() - calls_before) as f64;
    let work = "Model calls for a chart with quoted figures";
    measured(work, "count", calls)
        .peer(5.0)
        .print_with_target(3.0);
}

async fn many_conversations(owner: &Client) {
    let threads = new_threads(owner, CONVERSATIONS).await;
    let conversations = threads.iter().map(async |thread| {
        for _ in 0..TURNS_PER_CONVERSATION {
            let events = raw_turn(owner, thread, "Hello").await;
            assert!(events.contains(FINISHED));
        }
    });
    let seconds = time_ms(join_all(conversations)).await / 1000.0;
    let rate = (CONVERSATIONS * TURNS_PER_CONVERSATION) as f64 / seconds;
    measured("Turns with 64 conversations at once", "a second", rate)
        .peer(17.0)
        .print_with_target(350.0);
}

async fn long_thread(running: &Running<'_>) {
    let thread = running.owner.new_thread().await;
    take_turns(running, &vec![thread.clone(); TURNS], "Hello").await;
    open_in_browser(&running.server, &thread).await;
    // The browser must be gone before the next turns are timed.
    tokio::time::sleep(Duration::from_secs(1)).await;

    let cost = take_turns(running, &vec![thread; 30], "Hello").await;
    measured("Plain turn in that thread", "ms", cost.median_ms)
        .peer(376.0)
        .print_with_target(15.0);
    measured("Plain turn in that thread", "CPU ms", cost.mean_cpu_ms)
        .peer(468.0)
        .print_with_target(15.0);
    let growth = cost.mean_growth_kb;
    measured("Database growth per turn in that thread", "KB", growth)
        .peer(51.0)
        .print_with_target(4.0);
}

async fn open_in_browser(server: &Server, thread: &str) {
    const WAIT_FOR_PAINT: &str =
        "return new Promise(done => requestAnimationFrame(() => setTimeout(done)))";
    // The browser reports the size on the wire also for what it has cached.
    const ASSET_BYTES: &str = r"return performance.getEntriesByType('resource')
        .filter(resource => /\.(js|css)$/.test(resource.name))
        .reduce((sum, resource) => sum + resource.encodedBodySize, 0)";

    let browser = Browser::first_visit(server, "empty").await;
    let open = async || {
        browser.visit(&format!("/chat/{thread}")).await;
        browser.script(WAIT_FOR_PAINT).await
    };
    let time = median_ms(9, open).await;
    measured("Open a thread of 200 turns in Chromium", "ms", time)
        .peer(2285.0)
        .print_with_target(200.0);

    let bytes = browser.script(ASSET_BYTES).await.as_f64().unwrap();
    measured("JS and CSS on first load", "KB", bytes / 1000.0)
        .peer(702.0)
        .print_with_target(45.0);
}

async fn imports_and_totals(seed: u64) {
    let small = import_three_times(seed, 4_000).await;
    measured("Import 4000 CSV rows", "ms", small.median_ms)
        .peer(594.0)
        .print_with_target(60.0);

    let medium = import_three_times(seed, 20_000).await;
    measured("Import 20000 CSV rows", "ms", medium.median_ms).print_with_target(300.0);
    let time = slowest_totals_ms(&medium.first_install).await;
    measured("Totals by category or month, 20000 rows", "ms", time)
        .peer(6.0)
        .print_with_target(2.0);

    let large = import_three_times(seed, 200_000).await;
    measured("Import 200000 CSV rows", "ms", large.median_ms).print_with_target(3500.0);
    measured("Import 200000 CSV rows", "peak MiB", large.first_peak_mib).print_with_target(400.0);
    let time = slowest_totals_ms(&large.first_install).await;
    measured("Totals by category or month, 200000 rows", "ms", time)
        .peer(41.0)
        .print_with_target(20.0);
}

struct Imports {
    median_ms: f64,
    first_peak_mib: f64,
    first_install: Install,
}

/// Each time into a new installation.
async fn import_three_times(seed: u64, rows: usize) -> Imports {
    let transactions = generated::transactions(seed, rows);
    let mut installs = Vec::new();
    let mut costs = Vec::new();
    for _ in 0..3 {
        let install = Install::new().await;
        // Creates the database, which is not to be timed.
        install.run(&["token"]).await;
        costs.push(import_csv(&install, &transactions).await);
        installs.push(install);
    }
    Imports {
        median_ms: median(costs.iter().map(|cost| cost.ms).collect()),
        first_peak_mib: costs[0].peak_mib,
        first_install: installs.remove(0),
    }
}

async fn slowest_totals_ms(install: &Install) -> f64 {
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let mut times = Vec::new();
    for group in ["category", "month"] {
        for amount in ["amount", "amount_minor"] {
            let sql = format!(
                "SELECT {group}, SUM({amount}) FROM transactions WHERE type = 'expense' GROUP BY 1"
            );
            times.push(median_ms(21, async || query(&owner, &sql).await).await);
        }
    }
    largest(&times)
}
