//! The processes that run skills' scripts, watched through /proc.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use skills_core::{Mode, Skill};
use testkit::{ScriptedModel, calls, says};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::support::{Client, Events, Install};

/// A new chat in which the model calls a script with this body.
async fn chat_calling(client: &Client, model: &ScriptedModel, body: &str) -> String {
    let files = [
        (
            "SKILL.md",
            "---\nname: mine\ndescription: A test\n---\nUse the tool.".to_owned(),
        ),
        (
            "tools.yaml",
            "- name: mine\n  description: A test\n  script: main.js".to_owned(),
        ),
        (
            "main.js",
            format!("export default function (args, {{ query }}) {{ {body} }}"),
        ),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text.into_bytes()));
    let skill = Skill::from_files(None, files.into(), Mode::Lenient).unwrap();
    assert!(
        client
            .upload("/api/skills", skill.pack())
            .await
            .status()
            .is_success()
    );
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

/// The /proc folder of the server's child, once its engine thread has started.
async fn engine_of(server: &Child) -> PathBuf {
    let parent = format!("PPid:\t{}\n", server.id().unwrap());
    let is_engine = |folder: &PathBuf| {
        let status = fs::read_to_string(folder.join("status")).unwrap_or_default();
        status.contains(&parent) && status.contains("Threads:\t2\n")
    };
    let find = || {
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|it| it.path())
            .find(is_engine)
    };
    eventually("the engine to start", find).await
}

async fn ends(engine: &Path) {
    let runs = || fs::read_to_string(engine.join("stat")).is_ok_and(|s| !s.contains(") Z "));
    eventually("the engine to end", || (!runs()).then_some(())).await;
}

#[tokio::test]
async fn a_stuck_script_ends_at_its_deadline_on_stop_and_with_the_server() {
    let model = ScriptedModel::start([]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let client = install.client(&server, "owner").await;
    let start = async || {
        let thread = chat_calling(&client, &model, "for (;;) Array(2 ** 32 - 1).reverse()").await;
        let stream = client.start(&thread, "/mine").await;
        (thread, stream, engine_of(&server.process).await)
    };

    let (_, stream, engine) = start().await;
    model.then([says("It failed.")]);
    assert_eq!(fs::read(engine.join("environ")).unwrap(), b"");
    Events::read(stream).await;
    assert!(model.last_request().to_string().contains("script_timeout"));
    ends(&engine).await;

    let (thread, stream, engine) = start().await;
    client
        .post(&format!("/api/threads/{thread}/stop"), json!({}))
        .await;
    assert_eq!(Events::read(stream).await.status(), "stopped");
    ends(&engine).await;

    let (_, _stream, engine) = start().await;
    server.kill().await;
    ends(&engine).await;
}

#[tokio::test]
async fn scripts_still_run_after_the_binary_is_replaced() {
    let model = ScriptedModel::start([]).await;
    let install = Install::new().await.with_model(&model);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = folder.path().join("bursar");
    fs::hard_link(env!("CARGO_BIN_EXE_bursar"), &binary).unwrap();
    let usual = install.command(&[]);
    let settings = usual
        .as_std()
        .get_envs()
        .filter_map(|(name, value)| Some((name, value?)));
    let mut command = Command::new(&binary);
    command
        .current_dir(install.folder())
        .env_clear()
        .envs(settings)
        .kill_on_drop(true);
    let mut server = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let greeting = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next_line()
        .await;
    let greeting = greeting.unwrap().unwrap();
    let url = greeting
        .rsplit(' ')
        .next()
        .unwrap()
        .split("/sign-in")
        .next()
        .unwrap();
    let token = format!("Bearer {}", install.run(&["token"]).await);
    let client = Client::new(url, "authorization", &token);

    fs::remove_file(&binary).unwrap();
    fs::write(&binary, "another version").unwrap();
    let thread = chat_calling(&client, &model, "return query('SELECT 111 * 111 AS n')[0]").await;
    model.then([says("Done.")]);
    client.say(&thread, "/mine").await;
    assert!(model.last_request().to_string().contains("12321"));
}
