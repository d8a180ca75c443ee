use serde_json::json;

use crate::support::Install;

/// All that a command that must fail prints.
async fn failure(install: &Install, arguments: &[&str]) -> String {
    let output = install.try_run(arguments).await;
    assert_eq!(output.status.code(), Some(1), "{arguments:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[tokio::test]
async fn sample_data_is_one_undoable_change_of_one_user() {
    let install = Install::new().await;
    install.run(&["user", "add", "guest"]).await;
    install.run(&["sample-data"]).await;
    let rows = install
        .rows("SELECT COUNT(*) > 1000 FROM transactions")
        .await;
    assert_eq!(rows, json!([[1]]));
    let count = "SELECT COUNT(*) AS n FROM transactions";
    let guests = install
        .run(&["sql", count, "--json", "--user", "guest"])
        .await;
    assert_eq!(
        guests,
        r#"{"columns":["n"],"rows":[[0]],"truncated":false}"#
    );

    install.run(&["undo"]).await;
    let rows = install.rows("SELECT COUNT(*) FROM transactions").await;
    assert_eq!(rows, json!([[0]]));
    let message = failure(&install, &["undo"]).await;
    assert!(message.contains("nothing to undo"));
}

#[tokio::test]
async fn a_refused_query_or_unknown_user_exits_1() {
    let install = Install::new().await;
    let message = failure(&install, &["sql", "SELECT * FROM credentials"]).await;
    assert!(message.contains("transactions"));
    let message = failure(&install, &["sql", "SELECT 1", "--user", "nobody"]).await;
    assert!(message.contains("bursar user add nobody"));
}

#[tokio::test]
async fn a_missing_skills_folder_stops_the_server_and_a_broken_skill_does_not() {
    let install = Install::new().await.with("BURSAR_SKILLS_DIR", "my-skills");
    assert!(failure(&install, &["serve"]).await.contains("my-skills"));

    install.write(
        "my-skills/good/SKILL.md",
        "---\nname: good\ndescription: Works.\n---\nDo it well.\n",
    );
    install.run(&["skills", "check"]).await;
    install.write(
        "my-skills/bad/SKILL.md",
        "---\nname: bad\n---\nNo description.\n",
    );
    let message = failure(&install, &["skills", "check"]).await;
    assert!(message.contains("bad/SKILL.md"));
    let log = install.serve().await.log();
    assert!(
        log.contains("1 built-in skills: good") && log.contains("bad/SKILL.md"),
        "{log}"
    );
}

#[tokio::test]
async fn a_bad_address_for_local_models_stops_the_server_and_names_the_setting() {
    let install = Install::new().await;
    let install = install.with("BURSAR_LOCAL_MODEL_URLS", "the attic");
    let message = failure(&install, &[]).await;
    assert!(
        message.contains("BURSAR_LOCAL_MODEL_URLS must"),
        "{message}"
    );
}

#[tokio::test]
async fn a_dotenv_is_read_as_windows_saves_it_and_a_bad_line_is_not_echoed() {
    let install = Install::new().await;
    let text = "\u{feff}# Settings\r\nexport BURSAR_PUBLIC_URL = \"https://money.example.org\" # ours\r\nBURSAR_MODEL=\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.as_bytes(), &utf16] {
        install.write(".env", content);
        let printed = install.run(&["sign-in-link"]).await;
        assert!(printed.starts_with("https://money.example.org/sign-in/"));
    }

    install.write(
        ".env",
        "BURSAR_MODEL=small\nOPENAI_API_KEY=sk-invented key\n",
    );
    let message = failure(&install, &["token"]).await;
    assert!(
        message.contains("line 2") && !message.contains("sk-invented"),
        "{message}"
    );
}
