//! The examples in the manual of the JSON API.

use tokio::process::Command;

use crate::support::Install;
use crate::support::text::each_between;

const MANUAL: &str = include_str!("../../../../docs/api.md");

/// In the manual, a comment that follows a command is what it prints.
#[tokio::test]
#[ignore = "needs curl and jq"]
async fn the_manuals_examples_print_what_it_says() {
    let examples = each_between(MANUAL, "```sh\n", "```");
    // The first only defines functions, and its comment explains one.
    let commands = examples[1..].concat();
    let expected: Vec<&str> = commands
        .lines()
        .filter_map(|line| line.strip_prefix("# "))
        .collect();
    let install = Install::new().await;
    let server = install.serve().await;

    let output = Command::new("bash")
        .args(["-euo", "pipefail", "-c", &examples.concat()])
        .current_dir(install.folder())
        .env_clear()
        .env("PATH", std::env::var("PATH").unwrap())
        .env("URL", &server.url)
        .env("TOKEN", install.run(&["token"]).await)
        .output()
        .await
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
    let chart = std::fs::read_to_string(install.folder().join("chart.svg")).unwrap();
    assert!(chart.contains("Dining"));
}
