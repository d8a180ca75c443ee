mod format;
mod reading;
mod registry;
mod tools;
mod upload;

use skills_core::{Diagnostic, Files, Invalid, Mode, Skill};

const NOTES: &str = "---\nname: notes\ndescription: Takes notes.\n---\nBe brief.\n";

fn files(entries: &[(&str, &str)]) -> Files {
    entries
        .iter()
        .map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()))
        .collect()
}

fn load(entries: &[(&str, &str)], mode: Mode) -> Result<Skill, Invalid> {
    Skill::from_files(Some("notes"), files(entries), mode)
}

fn skill_named(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\nThe body.\n")
}

/// There is one diagnostic, at `place`, that says `words` and offers a fix.
#[track_caller]
fn assert_says(diagnostics: &[Diagnostic], place: &str, words: &str) {
    let [diagnostic] = diagnostics else {
        panic!("wanted {words:?}, got {diagnostics:#?}")
    };
    let shown = diagnostic.to_string();
    assert!(
        shown.starts_with(place) && shown.contains(words),
        "wanted {place} {words}: {shown}"
    );
    assert!(!diagnostic.fix.is_empty());
}
