//! Overload, on loopback and bounded. It panics on a lost write or a lost run.

use std::cell::Cell;
use std::io::{Cursor, Write};
use std::time::Duration;

use futures::future::join_all;
use reqwest::{Method, Response};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::measure::{largest, median, memory_mib, time_ms, timed};
use crate::requests::{body, query, try_query};
use crate::support::{Client, Events, Install, Server};
use crate::table::{figure, print_heading, print_row};
use crate::{files, generated, model};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
const MEMORY_CAP: usize = 1536 * MIB;
const PAUSE_BETWEEN_REQUESTS: Duration = Duration::from_millis(20);
const RUNAWAY: &str =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n";

pub async fn run(seed: u64) {
    print_heading(
        "Under stress",
        &["Case", "Outcome", "Server's memory after, MiB"],
    );
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    cap_memory(&server);
    let owner = install.client(&server, "owner").await;
    let guest = install.client(&server, "guest").await;
    let report = |case: &str, outcome: String| {
        print_row(&[case, &outcome, &format!("{:.0}", memory_mib(&server))]);
    };

    let outcome = limits_exceeded(&owner).await;
    report("Each limit exceeded", outcome);

    for round in ["500 open streams from a slow model", "The same again"] {
        let outcome = while_chatting(&guest, slow_streams(&owner)).await;
        report(round, outcome);
    }

    let outcome = many_users(&install, &server).await;
    report("50 users at once, each approving 10 rows", outcome);

    let outcome = while_chatting(&guest, runaway_queries(&owner)).await;
    report("Three runaway queries", outcome);

    let outcome = clients_that_stop_reading(&owner, &guest).await;
    report("20 clients stop reading 400 KB answers", outcome);

    let outcome = long_thread(&guest).await;
    report("1,000 turns in one thread", outcome);

    let statement = files::csv(&generated::transactions(seed, 200_000));
    let large_import = async {
        let response = try_import(&owner, "a.csv", statement).await;
        let imported: Value = body(response).await.parse().unwrap();
        assert_eq!(imported["added"], 200_000);
    };
    let outcome = while_chatting(&guest, large_import).await;
    report("An import of 200,000 rows", outcome);
}

fn cap_memory(server: &Server) {
    let status = std::process::Command::new("prlimit")
        .arg(format!("--pid={}", server.process.id().unwrap()))
        .arg(format!("--data={MEMORY_CAP}"))
        .status()
        .unwrap();
    assert!(status.success());
}

async fn try_import(client: &Client, name: &str, content: Vec<u8>) -> Response {
    let file = client.upload_file(name, content).await;
    client.post("/api/imports", json!({ "file": file })).await
}

/// How long another user waits for a query and for a chat turn while `load` runs.
async fn while_chatting(other_user: &Client, load: impl Future) -> String {
    let is_over = Cell::new(false);
    let queries = time_repeatedly(&is_over, async || {
        query(other_user, model::BY_CATEGORY).await;
    });
    let turns = time_repeatedly(&is_over, async || {
        let events = other_user.say_in_new_thread("Hello").await;
        assert_eq!(events.status(), "finished");
    });
    let load = async {
        let ms = time_ms(load).await;
        is_over.set(true);
        ms
    };
    let (query_times, turn_times, load_ms) = tokio::join!(queries, turns, load);
    format!(
        "Done in {:.1} s. Another user's query took {}, and their chat turn {}",
        load_ms / 1000.0,
        median_and_worst(query_times),
        median_and_worst(turn_times)
    )
}

/// The last request is awaited, not dropped: one that the load holds up until its end must count.
async fn time_repeatedly(is_over: &Cell<bool>, request: impl AsyncFn()) -> Vec<f64> {
    let mut times = Vec::new();
    while !is_over.get() {
        times.push(time_ms(request()).await);
        tokio::time::sleep(PAUSE_BETWEEN_REQUESTS).await;
    }
    times
}

fn median_and_worst(times: Vec<f64>) -> String {
    let worst = figure(largest(&times));
    format!("{} ms (worst {worst})", figure(median(times)))
}

async fn slow_streams(client: &Client) {
    let streams = (0..500).map(async |_| {
        let events = client.say_in_new_thread("@slow@").await;
        assert_eq!(events.status(), "finished");
    });
    join_all(streams).await;
}

async fn runaway_queries(client: &Client) {
    let queries = (0..3).map(async |_| {
        assert_eq!(try_query(client, RUNAWAY).await.status(), 422);
    });
    join_all(queries).await;
}

async fn many_users(install: &Install, server: &Server) -> String {
    let mut users = Vec::new();
    for number in 0..50 {
        users.push(install.client(server, &format!("user{number}")).await);
    }
    let ms = time_ms(join_all(users.iter().map(log_ten_rows))).await;
    format!("All 500 rows stored, in {:.1} s", ms / 1000.0)
}

async fn log_ten_rows(user: &Client) {
    let thread = user.new_thread().await;
    for _ in 0..10 {
        let proposed = user.say(&thread, "@log@").await;
        let approved = user.approve(proposed.approval()).await;
        assert_eq!(approved.status(), "finished");
    }
    let total = query(user, "SELECT SUM(amount) FROM transactions").await;
    assert!(total.contains("[[10]]"), "{total}");
}

async fn clients_that_stop_reading(owner: &Client, guest: &Client) -> String {
    let threads = join_all((0..20).map(|_| owner.new_thread())).await;
    let unread = join_all(threads.iter().map(|thread| owner.start(thread, "@long@"))).await;
    let all_finish = join_all(threads.iter().map(async |thread| {
        assert_eq!(owner.replay(thread).await.status(), "finished");
    }));
    let outcome = while_chatting(guest, all_finish).await;
    for response in unread {
        assert_eq!(Events::read(response).await.text().len(), 400_000);
    }
    outcome
}

async fn long_thread(client: &Client) -> String {
    let thread = client.new_thread().await;
    let mut times = Vec::new();
    for _ in 0..1000 {
        let turn = timed(client.say(&thread, "Hello")).await;
        assert_eq!(turn.value.status(), "finished");
        times.push(turn.ms);
    }
    let last_times = times.split_off(950);
    format!("The last 50 took {} ms each", figure(median(last_times)))
}

async fn limits_exceeded(client: &Client) -> String {
    let thread = client.new_thread().await;
    let long_message = "x".repeat(64 * KIB + 1);
    let large_picture = [b"\x89PNG\r\n\x1a\n".as_slice(), &vec![0; 20 * MIB]].concat();
    let many_rows = "Date,Payee,Amount\n".to_owned() + &"2026-01-13,Stall,-1.00\n".repeat(250_001);
    let long_skill = format!(
        "---\nname: long\ndescription: Long.\n---\n{}",
        "x".repeat(257 * KIB)
    );
    let skill_with_large_file = skill_archive(1, 33 * MIB);
    let skill_with_many_files = skill_archive(1001, 1);
    let long_query = format!("SELECT 1 {}", "-".repeat(65 * KIB));
    let times = [
        refusal_ms(client.start(&thread, &long_message)).await,
        refusal_ms(client.upload("/api/files?name=big.png", large_picture)).await,
        refusal_ms(try_import(client, "big.csv", many_rows.into_bytes())).await,
        refusal_ms(client.upload("/api/skills", long_skill)).await,
        refusal_ms(client.upload("/api/skills", skill_with_large_file)).await,
        refusal_ms(client.upload("/api/skills", skill_with_many_files)).await,
        refusal_ms(try_query(client, "SELECT randomblob(1e9)")).await,
        refusal_ms(try_query(client, &long_query)).await,
    ];

    // The server hangs up on this one unread, so the refusal may be lost.
    let huge_upload = client
        .request(Method::POST, "/api/files")
        .body(vec![b'x'; 64 * MIB + 1]);
    if let Ok(response) = huge_upload.send().await {
        assert_eq!(response.status(), 413);
    }
    format!("All refused, the slowest in {} ms", figure(largest(&times)))
}

/// Times a request that must be refused.
async fn refusal_ms(request: impl Future<Output = Response>) -> f64 {
    let refusal = timed(request).await;
    let status = refusal.value.status();
    let url = refusal.value.url();
    assert!(status.is_client_error(), "{url} gave {status}");
    refusal.ms
}

/// A valid skill, zipped with more files.
fn skill_archive(more_files: usize, bytes_each: usize) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8]| {
        let options = SimpleFileOptions::default();
        archive.start_file(name, options).unwrap();
        archive.write_all(content).unwrap();
    };
    for number in 0..more_files {
        add(&format!("{number}.txt"), &vec![b'x'; bytes_each]);
    }
    add("SKILL.md", b"---\nname: big\ndescription: Big.\n---\nBig.");
    archive.finish().unwrap().into_inner()
}
