//! The figures that were recorded for the peer, Cameron, measured the same way for Bursar.

use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::json;
use testkit::ScriptedModel;

use crate::measure::{body, command, cpu, figure, heading, median, memory, middle, timed};
use crate::support::{Browser, Client, Install, Server};
use crate::{files, model};

const TURNS: usize = 200;
const CONVERSATIONS: usize = 64;

/// Less is better, unless the target is above the peer's figure.
fn row(work: &str, unit: &str, peer: Option<f64>, target: f64, ours: f64) {
    let more_is_better = peer.is_some_and(|peer| target > peer);
    let is_met = if more_is_better {
        ours >= target
    } else {
        ours <= target
    };
    let ratio = peer.map(|peer| {
        format!(
            "{}×",
            figure(if more_is_better {
                ours / peer
            } else {
                peer / ours
            })
        )
    });
    let (peer, verdict) = (
        peer.map(|peer| peer.to_string()),
        if is_met { "met" } else { "**missed**" },
    );
    println!(
        "| {work}, {unit} | {} | {} | {} | {target}, {verdict} |",
        peer.unwrap_or("n/a".into()),
        figure(ours),
        ratio.unwrap_or_default()
    );
}

pub async fn run(seed: u64) {
    heading(
        "Against the peer",
        &["Work", "Cameron", "Bursar", "Better by", "Target"],
    );
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    import(&install, &files::rows(seed, 1000)).await;
    let start = median(11, async || {
        let server = install.serve().await;
        body(
            Client::new(&server.url, "accept", "*/*")
                .get("/healthz")
                .await,
        )
        .await
    });
    row("Start to first 200", "ms", Some(1410.0), 50.0, start.await);
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    body(owner.get("/healthz").await).await;
    row(
        "Memory, idle",
        "MiB",
        Some(165.0),
        25.0,
        memory(&server, "VmRSS"),
    );

    short_threads(&install, &server, &owner, &model).await;
    long_thread(&install, &server, &owner).await;
    row(
        "Memory after this load",
        "MiB",
        Some(408.0),
        80.0,
        memory(&server, "VmRSS"),
    );
    imports_and_totals(seed).await;
}

async fn import(install: &Install, rows: &[files::Row]) -> (f64, f64) {
    let file = install.write("statement.csv", files::csv(rows));
    command(
        install,
        &["import", file.to_str().unwrap(), "--account", "Checking"],
    )
    .await
}

/// The median time, the server's mean CPU time and the database's mean growth in KB, for one turn in each thread.
async fn turns(
    install: &Install,
    server: &Server,
    owner: &Client,
    threads: &[String],
    text: &str,
) -> [f64; 3] {
    let (size, used, mut times) = (database_bytes(install).await, cpu(server), Vec::new());
    for thread in threads {
        let (time, events) = timed(async { body(owner.start(thread, text).await).await }).await;
        assert!(
            events.contains(r#"{"status":"finished"}"#) && !events.contains(r#""ok":false"#),
            "{events}"
        );
        times.push(time);
    }
    let count = threads.len() as f64;
    [
        middle(times),
        (cpu(server) - used) / count,
        (database_bytes(install).await - size) / count / 1000.0,
    ]
}

async fn database_bytes(install: &Install) -> f64 {
    let store = install.database.open(schema::MIGRATIONS).await;
    let size = match store.is_shared() {
        true => {
            "SELECT CAST(SUM(pg_total_relation_size(relid)) AS BIGINT) FROM pg_stat_user_tables WHERE schemaname = current_schema()"
        }
        false => "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    };
    sqlx::query_scalar::<_, i64>(size)
        .fetch_one(store.reader())
        .await
        .unwrap() as f64
}

async fn short_threads(install: &Install, server: &Server, owner: &Client, model: &ScriptedModel) {
    let new_threads = async |count| join_all((0..count).map(|_| owner.new_thread())).await;
    let mut waits = Vec::new();
    for thread in new_threads(TURNS).await {
        let start = Instant::now();
        let mut response = owner.start(&thread, "Hello").await;
        while !String::from_utf8_lossy(&response.chunk().await.unwrap().unwrap())
            .contains("event: text")
        {}
        waits.push(start.elapsed().as_secs_f64() * 1000.0);
        body(response).await;
    }
    row(
        "First token, new thread",
        "ms",
        Some(56.0),
        4.0,
        middle(waits),
    );
    row(
        "First model request",
        "bytes",
        Some(17737.0),
        8000.0,
        model.last_request().to_string().len() as f64,
    );

    let [time, used, growth] =
        turns(install, server, owner, &new_threads(TURNS).await, "Hello").await;
    row("Plain turn of 200 chunks", "ms", Some(73.0), 7.0, time);
    row("Plain turn of 200 chunks", "CPU ms", Some(80.0), 4.0, used);
    row(
        "Database growth per turn, new thread",
        "KB",
        Some(7.0),
        4.0,
        growth,
    );
    let [time, ..] = turns(install, server, owner, &new_threads(TURNS).await, "@sql@").await;
    row(
        "Schema, SQL, answer (1,000 rows)",
        "ms",
        Some(117.0),
        10.0,
        time,
    );

    let calls = model.headers().len();
    let chart = owner.say(&owner.new_thread().await, "@chart@").await;
    assert!(chart.each("artifact", "id").len() == 1 && format!("{chart:?}").contains("Bool(true)"));
    row(
        "Model calls for a chart with quoted figures",
        "count",
        Some(5.0),
        3.0,
        (model.headers().len() - calls) as f64,
    );

    let threads = new_threads(CONVERSATIONS).await;
    let talk = threads.iter().map(async |thread| {
        for _ in 0..10 {
            assert!(
                body(owner.start(thread, "Hello").await)
                    .await
                    .contains(r#"{"status":"finished"}"#)
            );
        }
    });
    let rate = (CONVERSATIONS * 10) as f64 * 1000.0 / timed(join_all(talk)).await.0;
    row(
        "Turns with 64 conversations at once",
        "a second",
        Some(17.0),
        350.0,
        rate,
    );
}

async fn long_thread(install: &Install, server: &Server, owner: &Client) {
    let thread = owner.new_thread().await;
    turns(
        install,
        server,
        owner,
        &vec![thread.clone(); TURNS],
        "Hello",
    )
    .await;
    let browser = Browser::first_visit(server, "empty").await;
    let open = median(9, async || {
        browser.visit(&format!("/chat/{thread}")).await;
        browser
            .script("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            .await
    });
    row(
        "Open a thread of 200 turns in Chromium",
        "ms",
        Some(2285.0),
        200.0,
        open.await,
    );
    // The browser reports the size on the wire also for what it has cached.
    let assets = "return performance.getEntriesByType('resource').filter(r => /\\.(js|css)$/.test(r.name)) \
        .reduce((sum, r) => sum + r.encodedBodySize, 0)";
    row(
        "JS and CSS on first load",
        "KB",
        Some(702.0),
        45.0,
        browser.script(assets).await.as_f64().unwrap() / 1000.0,
    );
    drop(browser);
    tokio::time::sleep(Duration::from_secs(1)).await;

    let [time, used, growth] = turns(install, server, owner, &vec![thread; 30], "Hello").await;
    row("Plain turn in that thread", "ms", Some(376.0), 15.0, time);
    row(
        "Plain turn in that thread",
        "CPU ms",
        Some(468.0),
        15.0,
        used,
    );
    row(
        "Database growth per turn in that thread",
        "KB",
        Some(51.0),
        4.0,
        growth,
    );
}

async fn imports_and_totals(seed: u64) {
    for (count, peer, target, totals) in [
        (4_000, Some(594.0), 60.0, None),
        (20_000, None, 300.0, Some((6.0, 2.0))),
        (200_000, None, 3500.0, Some((41.0, 20.0))),
    ] {
        let (rows, mut runs) = (files::rows(seed, count), Vec::new());
        for _ in 0..3 {
            let install = Install::new().await;
            install.run(&["token"]).await;
            runs.push((import(&install, &rows).await, install));
        }
        row(
            &format!("Import {count} CSV rows"),
            "ms",
            peer,
            target,
            middle(runs.iter().map(|run| run.0.0).collect()),
        );
        let ((_, peak), install) = &runs[0];
        if count == 200_000 {
            row(
                &format!("Import {count} CSV rows"),
                "peak MiB",
                None,
                400.0,
                *peak,
            );
        }
        let Some((peer, target)) = totals else {
            continue;
        };
        let server = install.serve().await;
        let (owner, mut slowest) = (install.client(&server, "owner").await, 0.0_f64);
        for (group, amount) in [
            ("category", "amount"),
            ("category", "amount_minor"),
            ("month", "amount"),
            ("month", "amount_minor"),
        ] {
            let query = json!({ "query": format!("SELECT {group}, SUM({amount}) FROM transactions WHERE type = 'expense' GROUP BY 1") });
            slowest = slowest.max(
                median(21, async || {
                    body(owner.post("/api/query", query.clone()).await).await
                })
                .await,
            );
        }
        row(
            &format!("Totals by category or month, {count} rows"),
            "ms",
            Some(peer),
            target,
            slowest,
        );
    }
}
