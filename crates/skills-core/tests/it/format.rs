use skills_core::limits::MAX_DEFINITION_BYTES;
use skills_core::{Mode, Skill};

use crate::{NOTES, assert_says, load, skill_named};

fn with_fields(fields: &str) -> String {
    NOTES.replace("\n---\n", &format!("\n{fields}\n---\n"))
}

fn strict(text: &str) -> Skill {
    load(&[("SKILL.md", text)], Mode::Strict).unwrap()
}

#[track_caller]
fn refused(text: &str, line: usize, words: &str) {
    for mode in [Mode::Strict, Mode::Lenient] {
        let invalid = load(&[("SKILL.md", text)], mode).unwrap_err();
        assert_says(&invalid.0, &format!("SKILL.md:{line}: "), words);
    }
}

/// Strict mode refuses with the message that lenient mode warns with.
#[track_caller]
fn tolerated(text: &str, line: usize, words: &str) -> Skill {
    let invalid = load(&[("SKILL.md", text)], Mode::Strict).unwrap_err();
    assert_says(&invalid.0, &format!("SKILL.md:{line}: "), words);
    let skill = load(&[("SKILL.md", text)], Mode::Lenient).unwrap();
    assert_eq!(skill.warnings, invalid.0);
    skill
}

#[test]
fn every_field_of_the_specification_is_read() {
    let skill = strict(
        "---\nname: notes\ndescription: >\n  Takes notes:\n  short ones.\nlicense: MIT\n\
         compatibility: Needs a pen\nallowed-tools: Bash(git:*) Read\nmetadata:\n  version: 1.10\n  \
         draft: no\n  2024: 007\n  governs: draw  erase\n  brings: sharpen\n---\n\n# Notes\n\n---\nEnd.\n",
    );
    assert_eq!(skill.description, "Takes notes: short ones.");
    assert_eq!(skill.body, "# Notes\n\n---\nEnd.");
    assert_eq!(skill.license.as_deref(), Some("MIT"));
    assert_eq!(skill.compatibility.as_deref(), Some("Needs a pen"));
    assert_eq!(skill.allowed_tools.as_deref(), Some("Bash(git:*) Read"));
    assert_eq!(
        ["version", "draft", "2024"].map(|key| &*skill.metadata[key]),
        ["1.10", "no", "007"]
    );
    assert_eq!(skill.governs().collect::<Vec<_>>(), ["draw", "erase"]);
    assert_eq!(skill.brings().collect::<Vec<_>>(), ["sharpen"]);
    assert_eq!(skill.warnings, []);
}

#[test]
fn names_may_be_in_any_script_and_are_normalised() {
    let longest = "é".repeat(64);
    for (written, name) in [
        ("a", "a"),
        ("1099", "1099"),
        ("家計簿-2", "家計簿-2"),
        ("ｎｏｔｅｓ", "notes"),
        ("cafe\u{301}", "café"),
        (&longest, &longest),
    ] {
        let files = crate::files(&[("SKILL.md", &skill_named(written, "Fine."))]);
        let skill = Skill::from_files(Some(written), files, Mode::Strict).unwrap();
        assert_eq!(skill.name, name);
    }
}

#[test]
fn a_bad_name_is_refused_with_the_nearest_good_one() {
    for name in [
        "My-Notes",
        "my notes",
        "my_notes",
        "my--notes",
        "-my-notes",
        "my-notes-",
        "my/notes",
    ] {
        refused(&skill_named(name, "Fine."), 2, "Write `name: my-notes`.");
    }
    refused(&skill_named(&"a".repeat(65), "Fine."), 2, "longer than 64");
}

#[test]
fn a_missing_part_is_refused_at_its_line() {
    refused("", 1, "does not start with frontmatter");
    refused("# Notes\n", 1, "does not start with frontmatter");
    refused("---\nname: notes\n", 1, "never ends");
    refused("---\n- notes\n---\nBody", 1, "not a set of keys");
    refused("---\ndescription: Fine.\n---\nBody", 1, "`name` is missing");
    refused("---\nname: notes\n---\nBody", 1, "`description` is missing");
    refused(&skill_named("notes", ""), 3, "`description` is empty");
    refused(&skill_named("[a, b]", "Fine."), 2, "`name` is not text");
    refused(&NOTES.replace("Be brief.", " \n"), 4, "no instructions");
    assert_says(
        &load(&[], Mode::Lenient).unwrap_err().0,
        "SKILL.md: ",
        "missing",
    );
}

#[test]
fn broken_yaml_is_refused_at_its_line() {
    refused(&with_fields("name: again"), 4, "duplicate");
    refused(&with_fields("metadata:\n  a: b\n c: d"), 6, "not valid");
}

#[test]
fn all_problems_are_reported_at_once_up_to_a_bound() {
    let invalid = load(&[("SKILL.md", "---\nname: Notes\n---\n")], Mode::Strict).unwrap_err();
    assert_eq!(invalid.to_string().lines().count(), 3, "{invalid}");
    let keys: String = (0..200).map(|index| format!("key{index}: x\n")).collect();
    let invalid = load(&[("SKILL.md", &with_fields(&keys))], Mode::Strict).unwrap_err();
    assert_eq!(invalid.0.len(), 50);
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let text = "---\nname: notes\ndescription: Café notes.\n---\nOne.\nTwo.\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', " \n")
            .replace("One. ", "One.")
            .into_bytes(),
    ] {
        let skill = Skill::from_upload(&bytes).unwrap();
        assert_eq!(skill.description, "Café notes.");
        assert_eq!(skill.body, "One.\nTwo.");
        assert_eq!(skill.warnings, []);
    }
}

#[test]
fn another_encoding_is_refused_and_never_garbled() {
    let files = [(
        "SKILL.md".to_owned(),
        [NOTES.as_bytes(), b"caf\xe9"].concat(),
    )]
    .into();
    assert_says(
        &Skill::from_files(None, files, Mode::Lenient).unwrap_err().0,
        "SKILL.md",
        "UTF-8",
    );
}

#[test]
fn an_unquoted_description_is_read_as_its_author_meant_it() {
    for description in [
        "Use when: it's time for notes",
        "Post notes to #general daily",
        "\"Notes\" and more",
        "[Draft] Takes notes",
        "[Describe it]",
        "**Always** take notes",
        "`notes` for short",
        "Use for these:",
        "!important notes",
    ] {
        let skill = tolerated(&skill_named("notes", description), 3, "Put quotes around");
        assert_eq!(skill.description, description);
    }
    for folded in [
        "Takes notes.\n  Use when: asked",
        "\n  Takes notes. Use when: asked",
    ] {
        let skill = tolerated(&skill_named("notes", folded), 3, "Put quotes around");
        assert_eq!(skill.description, "Takes notes. Use when: asked");
    }
}

#[test]
fn valid_yaml_keeps_its_meaning() {
    for (written, description) in [
        ("Notes # a comment", "Notes"),
        ("\"Post: to #general\"", "Post: to #general"),
        (
            "Notes on C# and https://example.com",
            "Notes on C# and https://example.com",
        ),
        ("|\n  One: #1\n  ---\n  Two", "One: #1\n---\nTwo"),
    ] {
        assert_eq!(
            strict(&skill_named("notes", written)).description,
            description
        );
    }
    let skill = strict(&with_fields(
        "license: &terms MIT\nmetadata: { terms: *terms }",
    ));
    assert_eq!(skill.metadata["terms"], "MIT");
}

#[test]
fn departures_with_a_clear_meaning_load_leniently_and_fail_strictly() {
    tolerated(
        &with_fields("model:\n  - any"),
        4,
        "`model` is not a known key",
    );
    tolerated(&format!("\n\n{NOTES}"), 1, "does not start the file");
    let fenced = tolerated(
        &format!("```markdown\n{NOTES}```\n"),
        1,
        "does not start the file",
    );
    assert_eq!(fenced.body, "Be brief.");
    tolerated(&with_fields("metadata: none"), 4, "not a set of keys");
    assert_eq!(
        tolerated(&skill_named("memo", "Fine."), 2, "folder to `memo`").name,
        "memo"
    );

    let skill = tolerated(&with_fields("allowed-tools: [Read, Grep]"), 4, "not text");
    assert_eq!(skill.allowed_tools.as_deref(), Some("Read Grep"));
    let skill = tolerated(
        &with_fields("metadata:\n  governs:\n    - a\n    - b"),
        5,
        "not text",
    );
    assert_eq!(skill.governs().collect::<Vec<_>>(), ["a", "b"]);
    let skill = tolerated(
        &with_fields("metadata:\n  host: { pin: true }"),
        5,
        "not text",
    );
    assert_eq!(skill.metadata["host"], r#"{"pin":true}"#);
}

#[test]
fn another_hosts_key_loads_even_when_it_is_not_yaml() {
    let skill = Skill::from_upload(with_fields("argument-hint: [from] [to]").as_bytes()).unwrap();
    let lines: Vec<_> = skill.warnings.iter().map(|warning| warning.line).collect();
    assert_eq!(lines, [Some(4), Some(4)]);
}

#[test]
fn lengths_are_counted_in_characters() {
    strict(&skill_named("notes", &"é".repeat(1024)));
    tolerated(
        &skill_named("notes", &"é".repeat(1025)),
        3,
        "1025 characters",
    );
    strict(&with_fields(&format!("compatibility: {}", "é".repeat(500))));
    tolerated(
        &with_fields(&format!("compatibility: {}", "é".repeat(501))),
        4,
        "501 characters",
    );
    tolerated(&with_fields("compatibility: ''"), 4, "0 characters");
}

#[test]
fn a_lowercase_skill_file_is_renamed() {
    assert_says(
        &load(&[("skill.md", NOTES)], Mode::Strict).unwrap_err().0,
        "skill.md: ",
        "Rename",
    );
    let skill = load(&[("skill.md", NOTES)], Mode::Lenient).unwrap();
    assert_eq!(skill.files.keys().collect::<Vec<_>>(), ["SKILL.md"]);
    assert_eq!(skill.hash, strict(NOTES).hash);
}

#[test]
fn the_skill_file_has_a_size_limit() {
    let full = NOTES.to_owned() + &"x".repeat(MAX_DEFINITION_BYTES - NOTES.len());
    strict(&full);
    let invalid = Skill::from_upload((full + "x").as_bytes()).unwrap_err();
    assert_says(&invalid.0, "SKILL.md: ", "256 KiB");
}

#[test]
fn aliases_and_nesting_cannot_blow_up() {
    let mut many = "metadata:\n  a0: &a0 [x, x, x, x, x, x, x, x]".to_owned();
    for level in 1..10 {
        many += &format!(
            "\n  a{level}: &a{level} [{}]",
            format!("*a{}, ", level - 1).repeat(8)
        );
    }
    let long = format!(
        "license: &a {}\nmetadata:\n  b: [{}]",
        "x".repeat(100_000),
        "*a, ".repeat(90)
    );
    let deep = format!("metadata: {}{}", "[".repeat(100), "]".repeat(100));
    for fields in [many, long, deep] {
        let invalid = Skill::from_upload(with_fields(&fields).as_bytes()).unwrap_err();
        assert_says(&invalid.0, "SKILL.md", "too large or too deeply nested");
    }
}
