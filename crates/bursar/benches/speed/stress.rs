//! Overload, on loopback and bounded. It panics on a lost write or a lost run.

use std::cell::Cell;
use std::time::Duration;

use futures::future::join_all;
use serde_json::{Value, json};

use crate::measure::{body, figure, heading, memory, middle, timed};
use crate::support::{Client, Events, Install, Server};
use crate::{files, model};

const MEMORY_CAP: u64 = 1536 << 20;
const RUNAWAY: &str =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n";

pub async fn run(seed: u64) {
    heading(
        "Under stress",
        &["Case", "Outcome", "Server's memory after, MiB"],
    );
    let model = model::start().await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let limits = [
        format!("--pid={}", server.process.id().unwrap()),
        format!("--data={MEMORY_CAP}"),
    ];
    assert!(
        std::process::Command::new("prlimit")
            .args(limits)
            .status()
            .unwrap()
            .success()
    );
    let (owner, guest) = (
        install.client(&server, "owner").await,
        install.client(&server, "guest").await,
    );
    let report = |case: &str, outcome: String| {
        println!("| {case} | {outcome} | {:.0} |", memory(&server, "VmRSS"))
    };

    report("Each limit exceeded", limits_exceeded(&owner).await);
    for round in ["500 open streams from a slow model", "The same again"] {
        let streams = join_all((0..500).map(async |_| {
            assert_eq!(
                owner
                    .say(&owner.new_thread().await, "@slow@")
                    .await
                    .status(),
                "finished"
            )
        }));
        report(round, while_chatting(&guest, streams).await);
    }
    report(
        "50 users at once, each approving 10 rows",
        many_users(&install, &server).await,
    );
    let runaways = join_all((0..3).map(async |_| {
        assert_eq!(
            owner
                .post("/api/query", json!({ "query": RUNAWAY }))
                .await
                .status(),
            422
        )
    }));
    report(
        "Three runaway queries",
        while_chatting(&guest, runaways).await,
    );
    report(
        "20 clients stop reading 400 KB answers",
        deaf_clients(&owner, &guest).await,
    );
    report("1,000 turns in one thread", long_thread(&guest).await);

    let statement = files::csv(&files::rows(seed, 200_000));
    let import = async {
        let file: Value = body(owner.upload("/api/files?name=a.csv", statement).await)
            .await
            .parse()
            .unwrap();
        let report: Value = body(
            owner
                .post("/api/imports", json!({ "file": file["id"] }))
                .await,
        )
        .await
        .parse()
        .unwrap();
        assert_eq!(report["added"], 200_000);
    };
    report(
        "An import of 200,000 rows",
        while_chatting(&guest, import).await,
    );
}

/// How long another user waits for a read and for a chat turn while `load` runs.
async fn while_chatting<T>(other: &Client, load: impl Future<Output = T>) -> String {
    let (mut reads, mut turns) = (Vec::new(), Vec::new());
    // A request that the load holds up until its end must still be counted.
    let is_over = Cell::new(false);
    let repeat = async |times: &mut Vec<f64>, is_turn: bool| {
        while !is_over.get() {
            let once = async {
                if is_turn {
                    let events = other.say(&other.new_thread().await, "Hello").await;
                    assert_eq!(events.status(), "finished");
                } else {
                    let query = json!({ "query": model::BY_CATEGORY });
                    body(other.post("/api/query", query).await).await;
                }
            };
            times.push(timed(once).await.0);
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let load = async {
        let (time, _) = timed(load).await;
        is_over.set(true);
        time
    };
    let ((), (), time) = tokio::join!(repeat(&mut reads, false), repeat(&mut turns, true), load);
    let spread = |times: Vec<f64>| {
        format!(
            "{1} ms (worst {0})",
            figure(times.iter().copied().fold(0.0, f64::max)),
            figure(middle(times))
        )
    };
    format!(
        "Done in {:.1} s. Another user's query took {}, and their chat turn {}",
        time / 1000.0,
        spread(reads),
        spread(turns)
    )
}

async fn many_users(install: &Install, server: &Server) -> String {
    let mut users = Vec::new();
    for number in 0..50 {
        users.push(install.client(server, &format!("user{number}")).await);
    }
    let logging = users.iter().map(async |user| {
        let thread = user.new_thread().await;
        for _ in 0..10 {
            assert_eq!(
                user.approve(user.say(&thread, "@log@").await.approval())
                    .await
                    .status(),
                "finished"
            );
        }
        let total = body(
            user.post(
                "/api/query",
                json!({ "query": "SELECT SUM(amount) FROM transactions" }),
            )
            .await,
        )
        .await;
        assert!(total.contains("[[10]]"), "{total}");
    });
    format!(
        "All 500 rows stored, in {:.1} s",
        timed(join_all(logging)).await.0 / 1000.0
    )
}

async fn deaf_clients(owner: &Client, guest: &Client) -> String {
    let threads = join_all((0..20).map(|_| owner.new_thread())).await;
    let unread = join_all(threads.iter().map(|thread| owner.start(thread, "@long@"))).await;
    let finish = join_all(
        threads
            .iter()
            .map(async |thread| assert_eq!(owner.replay(thread).await.status(), "finished")),
    );
    let outcome = while_chatting(guest, finish).await;
    for response in unread {
        assert_eq!(Events::read(response).await.text().len(), 400_000);
    }
    outcome
}

async fn long_thread(client: &Client) -> String {
    let (thread, mut times) = (client.new_thread().await, Vec::new());
    for _ in 0..1000 {
        let (time, events) = timed(client.say(&thread, "Hello")).await;
        assert_eq!(events.status(), "finished");
        times.push(time);
    }
    format!(
        "The last 50 took {} ms each",
        figure(middle(times.split_off(950)))
    )
}

async fn limits_exceeded(client: &Client) -> String {
    let thread = client.new_thread().await;
    let query = async |sql: &str| client.post("/api/query", json!({ "query": sql })).await;
    let import = async |content: Vec<u8>| {
        let file: Value = body(client.upload("/api/files?name=big.csv", content).await)
            .await
            .parse()
            .unwrap();
        client
            .post("/api/imports", json!({ "file": file["id"] }))
            .await
    };
    let rows = [
        "Date,Payee,Amount\n",
        &"2026-01-13,Stall,-1.00\n".repeat(250_001),
    ]
    .concat();
    let picture = [b"\x89PNG\r\n\x1a\n".as_slice(), &vec![0; 20 << 20]].concat();
    let long_skill = format!(
        "---\nname: long\ndescription: Long.\n---\n{}",
        "x".repeat(257 << 10)
    );
    let (message, bomb, crowd) = (
        "x".repeat((64 << 10) + 1),
        archive(1, 33 << 20),
        archive(1001, 1),
    );
    let refusals = [
        timed(client.start(&thread, &message)).await,
        timed(client.upload("/api/files?name=big.png", picture)).await,
        timed(import(rows.into_bytes())).await,
        timed(client.upload("/api/skills", long_skill)).await,
        timed(client.upload("/api/skills", bomb)).await,
        timed(client.upload("/api/skills", crowd)).await,
        timed(query("SELECT randomblob(1e9)")).await,
        timed(query(&format!("SELECT 1 {}", "-".repeat(65 << 10)))).await,
    ];
    for (_, response) in &refusals {
        assert!(
            response.status().is_client_error(),
            "{} gave {}",
            response.url(),
            response.status()
        );
    }
    // The server hangs up on this one unread, so the refusal may be lost.
    let huge = client
        .request(reqwest::Method::POST, "/api/files")
        .body(vec![b'x'; (64 << 20) + 1])
        .send()
        .await;
    assert!(!huge.is_ok_and(|response| response.status() != 413));
    format!(
        "All refused, the slowest in {} ms",
        figure(refusals.iter().map(|refusal| refusal.0).fold(0.0, f64::max))
    )
}

/// A valid skill with this many more files, each of this many bytes.
fn archive(files: usize, bytes: usize) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let skill = (
        "SKILL.md".to_owned(),
        b"---\nname: big\ndescription: Big.\n---\nBig.".to_vec(),
    );
    for (name, content) in (0..files)
        .map(|number| (format!("{number}.txt"), vec![b'x'; bytes]))
        .chain([skill])
    {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut archive, &content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
