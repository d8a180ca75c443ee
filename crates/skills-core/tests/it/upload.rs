use std::io::{Cursor, Write};

use skills_core::limits::MAX_UPLOAD_BYTES;
use skills_core::{Mode, Skill};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::{NOTES, assert_says, load};

const MAX_FILES: usize = 1000;
const MAX_SKILL_BYTES: usize = 32 << 20;
const PLAIN: [(&str, &str); 2] = [("SKILL.md", NOTES), ("references/café.md", "Warm.")];

fn writer(entries: &[(&str, &str)]) -> ZipWriter<Cursor<Vec<u8>>> {
    let time = DateTime::from_date_and_time(2024, 5, 6, 7, 8, 10).unwrap();
    let options = SimpleFileOptions::default().last_modified_time(time);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in entries {
        let method = if text.len() > 1000 {
            CompressionMethod::Deflated
        } else {
            CompressionMethod::Stored
        };
        zip.start_file(path, options.compression_method(method))
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    writer(entries).finish().unwrap().into_inner()
}

fn replace(bytes: &mut [u8], from: &[u8], to: &[u8]) {
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        bytes[at..at + to.len()].copy_from_slice(to);
    }
}

/// Edits the general-purpose flags of every local and central header.
fn edit_flags(bytes: &mut [u8], edit: fn(u16) -> u16) {
    for start in 0..bytes.len() {
        let at = match bytes[start..] {
            [b'P', b'K', 3, 4, ..] => start + 6,
            [b'P', b'K', 1, 2, ..] => start + 8,
            _ => continue,
        };
        let flags = edit(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        bytes[at..at + 2].copy_from_slice(&flags.to_le_bytes());
    }
}

#[track_caller]
fn refused(bytes: &[u8], words: &str) {
    assert_says(&Skill::from_upload(bytes).unwrap_err().0, "", words);
}

#[test]
fn every_way_of_zipping_a_folder_gives_the_same_skill() {
    let mut macos = zip(&[
        ("notes/", ""),
        ("notes/references/cafe\u{301}.md", "Warm."),
        ("notes/.DS_Store", "x"),
        ("__MACOSX/notes/._SKILL.md", "x"),
        ("notes/SKILL.md", NOTES),
    ]);
    // macOS writes UTF-8 names without the flag that says so.
    edit_flags(&mut macos, |flags| flags & !(1 << 11));
    let windows = zip(&[
        PLAIN[1],
        ("references/Thumbs.db", "x"),
        PLAIN[0],
        (".git/HEAD", "x"),
    ]);
    let dotted = zip(&[
        ("./", ""),
        ("./SKILL.md", NOTES),
        ("./references/café.md", "Warm."),
    ]);
    for bytes in [macos, windows, dotted] {
        assert_eq!(Skill::from_upload(&bytes), load(&PLAIN, Mode::Strict));
    }
}

#[test]
fn a_repository_zip_gives_its_one_skill_and_says_what_was_left_out() {
    let mut repository = writer(&[
        ("kit-main/README.md", "Hello."),
        ("kit-main/skills/notes/SKILL.md", NOTES),
        ("kit-main/skills/notes/examples/SKILL.md", "A template."),
    ]);
    repository
        .add_symlink(
            "kit-main/AGENTS.md",
            "README.md",
            SimpleFileOptions::DEFAULT,
        )
        .unwrap();
    let skill = Skill::from_upload(repository.finish().unwrap().get_ref()).unwrap();
    assert_eq!(
        skill.bundled_files().collect::<Vec<_>>(),
        ["examples/SKILL.md"]
    );
    assert_says(
        &skill.warnings,
        "",
        "left out: `kit-main/README.md`, `kit-main/AGENTS.md`.",
    );
}

#[test]
fn an_upload_must_hold_exactly_one_skill() {
    refused(&zip(&[("README.md", "Hello.")]), "no SKILL.md");
    refused(&zip(&[]), "no SKILL.md");
    refused(
        &zip(&[("a/SKILL.md", NOTES), ("ab/SKILL.md", NOTES)]),
        "2 skills: `a/`, `ab/`",
    );
    refused(b"\x1f\x8b\x08\0\0", "neither a zip nor");
}

#[test]
fn unsafe_and_ambiguous_paths_are_refused_from_any_source() {
    for (path, words) in [
        ("../out.md", "`..`"),
        ("a/../../out.md", "`..`"),
        ("/out.md", "absolute"),
        ("C:/out.md", "absolute"),
        ("a\\b.md", "backslash"),
        ("a//b.md", "empty part"),
        ("a\nb.md", "control character"),
        ("skill.md", "only by case"),
        ("references/CAFÉ.md", "only by case"),
        ("References/other.md", "only by case"),
        ("references/cafe\u{301}.md", "used twice"),
        ("references", "used twice"),
        (&"a".repeat(513), "longer than 512"),
        (&("a/".repeat(12) + "b"), "12 levels"),
    ] {
        let entries = [PLAIN[0], PLAIN[1], (path, "x")];
        refused(&zip(&entries), words);
        assert_says(&load(&entries, Mode::Lenient).unwrap_err().0, "", words);
    }
    refused(
        &zip(&[("notes/SKILL.md", NOTES), ("../beside/", "")]),
        "`..`",
    );
}

#[test]
fn links_duplicates_encryption_and_damage_are_refused() {
    let mut linked = writer(&PLAIN);
    linked
        .add_symlink("alias.md", "SKILL.md", SimpleFileOptions::DEFAULT)
        .unwrap();
    refused(
        linked.finish().unwrap().get_ref(),
        "alias.md: This is a link",
    );

    let mut twice = zip(&[PLAIN[0], ("SKILL.xx", NOTES)]);
    replace(&mut twice, b"SKILL.xx", b"SKILL.md");
    refused(&twice, "used twice");

    let mut encrypted = zip(&PLAIN);
    edit_flags(&mut encrypted, |flags| flags | 1);
    refused(&encrypted, "without a password");

    let mut damaged = zip(&PLAIN);
    replace(&mut damaged, b"Warm.", b"Cold.");
    refused(&damaged, "cannot be read");
    refused(&zip(&PLAIN)[..100], "cannot be read");
}

#[test]
fn a_skill_at_the_limits_loads_and_one_past_them_is_refused() {
    let deepest = "a/".repeat(11);
    let paths: Vec<String> = (0..MAX_FILES)
        .map(|index| format!("{deepest}{index}"))
        .collect();
    let mut entries = vec![PLAIN[0]];
    entries.extend(paths.iter().map(|path| (path.as_str(), "")));
    refused(&zip(&entries), "more than 1000 files");
    let skill = Skill::from_upload(&zip(&entries[..MAX_FILES])).unwrap();
    assert_eq!(Skill::from_upload(&skill.pack()).unwrap().hash, skill.hash);

    let filler = "0".repeat(MAX_SKILL_BYTES - NOTES.len());
    let largest = load(&[PLAIN[0], ("a", &filler)], Mode::Strict).unwrap();
    assert_eq!(largest.size(), MAX_SKILL_BYTES);
    refused(
        &zip(&[PLAIN[0], ("b", "0"), ("a", &filler)]),
        "32 MiB unpacked",
    );
    refused(&vec![0; MAX_UPLOAD_BYTES + 1], "64 MiB");
}

#[test]
fn packing_is_repeatable_and_loses_nothing() {
    let skill = load(&PLAIN, Mode::Strict).unwrap();
    let packed = skill.pack();
    let reordered = Skill::from_upload(&zip(&[PLAIN[1], PLAIN[0]])).unwrap();
    assert_eq!(reordered.pack(), packed);
    assert_eq!(Skill::from_upload(&packed).unwrap(), skill);
    let archive = zip::ZipArchive::new(Cursor::new(packed)).unwrap();
    let names: Vec<_> = archive.file_names().map(Result::unwrap).collect();
    assert_eq!(names, ["notes/SKILL.md", "notes/references/café.md"]);
}

#[test]
fn the_hash_changes_with_any_path_or_content() {
    let hash = |file| load(&[PLAIN[0], file], Mode::Strict).unwrap().hash;
    let hashes = [("ab", "c"), ("a", "bc"), ("ab", "d"), ("ac", "c")].map(hash);
    assert!(hashes.iter().all(|hash| hash.len() == 64));
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), 4);
}

#[test]
fn scripts_that_no_tool_names_are_readable_and_said_never_to_run() {
    let skill = Skill::from_upload(&zip(&[
        PLAIN[0],
        (
            "tools.yaml",
            "- { name: count, description: Counts., script: count.js }",
        ),
        ("count.js", "export default () => 1"),
        ("scripts/fill.py", "print(1)"),
        ("scripts/run", "#!/bin/sh"),
    ]))
    .unwrap();
    assert_says(
        &skill.warnings,
        "",
        "never run: `scripts/fill.py`, `scripts/run`.",
    );
    assert_eq!(skill.text("scripts/fill.py").unwrap(), "print(1)");
}

#[test]
fn a_mangled_upload_either_round_trips_or_says_why_not() {
    let mut random = fastrand::Rng::with_seed(7);
    let originals = [zip(&PLAIN), NOTES.as_bytes().to_vec()];
    for round in 0..2000 {
        let mut bytes = originals[round % 2].clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes[at] = *random.choice(b"\0\xff\n\t :#-'\"[{&*!|>/.a").unwrap();
        }
        match Skill::from_upload(&bytes) {
            Ok(skill) => assert_eq!(Skill::from_upload(&skill.pack()).unwrap().hash, skill.hash),
            Err(invalid) => assert!(!invalid.0.is_empty()),
        }
    }
}
