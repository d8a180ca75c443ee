use std::fs;
use std::path::Path;
use std::sync::Arc;

use skills_core::{Files, Mode, Registry, Skill};

use crate::{NOTES, assert_says, files, skill_named};

fn on_disk(files: &Files) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    dir
}

fn names(registry: &Registry) -> Vec<&str> {
    registry.iter().map(|skill| skill.name.as_str()).collect()
}

fn skill(name: &str, description: &str) -> Arc<Skill> {
    Skill::from_upload(skill_named(name, description).as_bytes())
        .unwrap()
        .into()
}

#[test]
fn a_broken_skill_gets_a_diagnostic_and_the_rest_load_in_name_order() {
    let files = files(&[
        ("notes/SKILL.md", NOTES),
        ("notes/deep/down/tone.md", "Warm."),
        ("notes/.DS_Store", "x"),
        ("broken/SKILL.md", &skill_named("broken", "")),
        ("atlas/SKILL.md", &skill_named("atlas", "Maps.")),
        ("README.md", "Not a skill."),
        (".github/workflow.yml", ""),
    ]);
    let from_disk = Registry::from_dir(on_disk(&files).path(), Mode::Strict).unwrap();
    for (registry, diagnostics) in [from_disk, Registry::from_files(files, Mode::Strict)] {
        assert_eq!(names(&registry), ["atlas", "notes"]);
        let bundled: Vec<_> = registry.get("notes").unwrap().bundled_files().collect();
        assert_eq!(bundled, ["deep/down/tone.md"]);
        assert_says(
            &diagnostics,
            "broken/SKILL.md:3: ",
            "`description` is empty",
        );
    }
}

#[test]
fn a_folder_without_a_skill_file_or_with_a_taken_name_is_reported() {
    let (_, diagnostics) = Registry::from_files(files(&[("notes/notes.md", NOTES)]), Mode::Lenient);
    assert_says(&diagnostics, "notes/SKILL.md: ", "missing");
    let twins = files(&[("notes/SKILL.md", NOTES), ("old/SKILL.md", NOTES)]);
    let (registry, diagnostics) = Registry::from_files(twins, Mode::Lenient);
    assert_eq!(registry.len(), 1);
    assert_says(&diagnostics, "old/SKILL.md: ", "already holds");
}

#[test]
fn a_folder_that_is_one_skill_loads() {
    let dir = on_disk(&files(&[
        ("notes/SKILL.md", NOTES),
        ("notes/references/tone.md", ""),
    ]));
    for path in ["notes", "notes/references/.."] {
        let (registry, diagnostics) =
            Registry::from_dir(&dir.path().join(path), Mode::Strict).unwrap();
        assert_eq!(names(&registry), ["notes"]);
        assert_eq!(diagnostics, []);
    }
}

#[test]
fn a_folder_that_cannot_be_listed_is_an_error_that_names_it() {
    let dir = on_disk(&files(&[("a-file", "")]));
    for name in ["absent", "a-file"] {
        let error = Registry::from_dir(&dir.path().join(name), Mode::Lenient).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_inside_a_skill_is_not_followed() {
    let dir = on_disk(&files(&[("notes/SKILL.md", NOTES), ("private.txt", "")]));
    std::os::unix::fs::symlink("../private.txt", dir.path().join("notes/link.txt")).unwrap();
    let (registry, diagnostics) = Registry::from_dir(dir.path(), Mode::Lenient).unwrap();
    assert!(registry.is_empty());
    assert_says(&diagnostics, "notes/link.txt: ", "link");
}

#[test]
fn an_existing_name_wins() {
    let built_in = Registry::default().with([skill("notes", "Ours.")]);
    let merged = built_in.with([skill("notes", "Theirs."), skill("atlas", "Maps.")]);
    assert_eq!(names(&merged), ["atlas", "notes"]);
    assert_eq!(merged.get("notes").unwrap().description, "Ours.");
}

#[test]
fn with_no_skills_the_prompt_is_the_base() {
    assert_eq!(Registry::default().prompt("Base.\n"), "Base.\n");
}

#[test]
fn the_catalog_is_short_wording_and_one_bounded_line_a_skill() {
    let skills = [
        skill("notes", "|\n  One.\n\n  # Two."),
        skill("atlas", &"é".repeat(2000)),
    ];
    let prompt = Registry::default().with(skills).prompt("Base.");
    let lines = format!("\n- atlas: {}…\n- notes: One. # Two.", "é".repeat(1023));
    let wording = prompt
        .strip_prefix("Base.")
        .unwrap()
        .strip_suffix(&lines)
        .unwrap();
    assert!(wording.len() < 350);
    for words in [
        "load_skill",
        "kind of work",
        "looks easy",
        "approves nothing",
    ] {
        assert!(wording.contains(words), "{words}");
    }
}

#[test]
fn twenty_unused_skills_cost_twenty_descriptions() {
    let prompt = |count: usize| {
        let skills = (0..count).map(|index| skill(&format!("s{index:02}"), "Does a thing."));
        Registry::default().with(skills).prompt("")
    };
    assert_eq!(
        prompt(21).len() - prompt(1).len(),
        20 * "\n- s00: Does a thing.".len()
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_published_skills_load_strictly_and_as_uploads() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/skills");
    let (registry, diagnostics) = Registry::from_dir(&dir, Mode::Strict).unwrap();
    assert_eq!(diagnostics, []);
    assert!(registry.get("brand-guidelines").is_some());
    let with_examples = registry.get("internal-comms").unwrap();
    assert!(with_examples.text("examples/faq-answers.md").is_ok());
    for skill in registry.iter() {
        assert_eq!(Skill::from_upload(&skill.pack()).unwrap(), **skill);
    }
}
