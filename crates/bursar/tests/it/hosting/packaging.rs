use std::path::{Path, PathBuf};

use crate::support::Install;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The text of every file under `path`.
pub fn sources(path: &Path) -> Vec<String> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![std::fs::read_to_string(path).unwrap()],
    }
}

#[test]
fn the_container_build_is_given_every_folder_that_is_compiled_in_except_the_skills() {
    let read = |name| std::fs::read_to_string(repository().join(name)).unwrap();
    let dockerfile = read("Dockerfile");
    let allowed = read(".dockerignore");
    let build_stage = dockerfile.split("cargo build").next().unwrap();
    let crates = repository().join("crates").read_dir().unwrap();
    let code: String = crates
        .flat_map(|folder| sources(&folder.unwrap().path().join("src")))
        .collect();
    let mut checked = 0;
    for folder in repository().read_dir().unwrap() {
        let name = folder.unwrap().file_name().into_string().unwrap();
        if code.contains(&format!("../../{name}")) {
            let is_copied = build_stage.contains(&format!("COPY {name} "));
            assert_eq!(
                is_copied,
                name != "skills",
                "{name} in the Dockerfile's build stage"
            );
            assert!(
                allowed.contains(&format!("!{name}\n")),
                "add !{name} to .dockerignore"
            );
            checked += 1;
        }
    }
    assert!(checked >= 3);
}

#[tokio::test]
async fn every_line_of_the_example_dotenv_is_valid_with_any_line_ending() {
    let example = include_str!("../../../../../.env.example").lines();
    let is_setting = |line: &&str| line.starts_with("BURSAR_") && line.contains('=');
    let settings = example
        .filter_map(|line| line.strip_prefix('#'))
        .filter(is_setting);
    let lines: Vec<&str> = ["# A comment"].into_iter().chain(settings).collect();
    let install = Install::new().await.with(
        "BURSAR_SKILLS_DIR",
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../skills"),
    );
    for ending in ["\n", "\r\n", "\r"] {
        install.write(".env", lines.join(ending));
        assert!(
            install
                .serve()
                .await
                .link
                .starts_with("https://money.example.org/"),
            "{ending:?}"
        );
    }
}
