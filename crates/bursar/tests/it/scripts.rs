//! The processes that run skills' scripts, watched through /proc.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};

use std::time::Duration;

use reqwest::Response;
use serde_json::json;
use skills_core::{Mode, Skill};
use testkit::{ScriptedModel, calls, says};

use tokio::process::Child;

use crate::support::{Client, Events, Install};

struct StuckScript {
    thread: String,
    stream: Response,
    /// Its process's folder in /proc.
    engine: PathBuf,
}

/// A new chat in which the model calls a script with this body.
async fn chat_calling(client: &Client, model: &ScriptedModel, body: &str) -> String {
    let instructions = "---\nname: mine\ndescription: A test\n---\nUse the tool.";
    let tools = "- name: mine\n  description: A test\n  script: main.js";
    let script = format!("export default function (args, {{ query }}) {{ {body} }}");
    let files = [
        ("SKILL.md".into(), instructions.into()),
        ("tools.yaml".into(), tools.into()),
        ("main.js".into(), script.into()),
    ];
    let skill = Skill::from_files(None, files.into(), Mode::Lenient).unwrap();
    let response = client.upload("/api/skills", skill.pack()).await;
    assert!(response.status().is_success());
    model.then([calls("mine", json!({}))]);
    client.new_thread().await
}

async fn eventually<T>(what: &str, check: impl Fn() -> Option<T>) -> T {
    for _ in 0..2000 {
        match check() {
            Some(found) => return found,
            None => tokio::time::sleep(Duration::from_millis(5)).await,
        }
    }
    panic!("waited in vain for {what}");
}

/// The /proc folder of the server's child, once the last of its three threads, the engine's, has started.
fn find_engine(server: &Child) -> Option<PathBuf> {
    let parent = format!("PPid:\t{}\n", server.id().unwrap());
    let is_engine = |folder: &PathBuf| {
        let status = fs::read_to_string(folder.join("status")).unwrap_or_default();
        status.contains(&parent) && status.contains("Threads:\t3\n")
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|process| process.path())
        .find(is_engine)
}

async fn ends(engine: &Path) {
    let has_ended = || match fs::read_to_string(engine.join("stat")) {
        // Z is the state of a process that has ended, until its parent notices.
        Ok(stat) => stat.contains(") Z "),
        Err(_) => true,
    };
    eventually("the engine to end", || has_ended().then_some(())).await;
}

#[tokio::test]
async fn a_stuck_script_ends_at_its_deadline_on_stop_and_with_the_server() {
    let model = ScriptedModel::start([]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    let start = async || {
        let thread = chat_calling(&client, &model, "for (;;) Array(2 ** 32 - 1).reverse()").await;
        // Checking the upload took an engine too.
        if let Some(checker) = find_engine(&server.process) {
            ends(&checker).await;
        }
        let stream = client.start(&thread, "/mine").await;
        let engine = eventually("the engine to start", || find_engine(&server.process)).await;
        StuckScript {
            thread,
            stream,
            engine,
        }
    };

    let timed_out = start().await;
    model.then([says("It failed.")]);
    let environment = fs::read_to_string(timed_out.engine.join("environ")).unwrap();
    assert_eq!(environment, "MIMALLOC_ARENA_EAGER_COMMIT=0\0");
    Events::read(timed_out.stream).await;
    assert!(model.last_request().to_string().contains("script_timeout"));
    ends(&timed_out.engine).await;

    let stopped = start().await;
    client.stop(&stopped.thread).await;
    assert_eq!(Events::read(stopped.stream).await.status(), "stopped");
    ends(&stopped.engine).await;

    let orphaned = start().await;
    server.kill().await;
    ends(&orphaned.engine).await;
}

#[tokio::test]
async fn scripts_still_run_after_the_binary_is_replaced() {
    let model = ScriptedModel::start([]).await;
    let install = Install::new().await.with_model(&model);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = folder.path().join("bursar");
    fs::hard_link(env!("CARGO_BIN_EXE_bursar"), &binary).unwrap();
    let server = install.serve_with(install.program(&binary)).await;
    let client = install.client(&server, "owner").await;

    fs::remove_file(&binary).unwrap();
    fs::write(&binary, "another version").unwrap();
    let thread = chat_calling(&client, &model, "return query('SELECT 111 * 111 AS n')[0]").await;
    model.then([says("Done.")]);
    client.say(&thread, "/mine").await;
    assert!(model.last_request().to_string().contains("12321"));
}
