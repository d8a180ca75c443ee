//! A valid skill, made from its files.

use std::collections::BTreeMap;

use crate::collector::Collector;
use crate::diagnostic::{Diagnostic, Invalid, Mode, Report};
use crate::files::{self, Files, SKILL_FILE};
use crate::limits::MAX_DESCRIPTION_CHARS;
use crate::text::{self, listed};
use crate::tools::{self, ToolDef, ToolKind};
use crate::{archive, manifest};

/// A skill's folder, validated and held in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Skill {
    /// The skill's identity, in Unicode form NFKC.
    pub name: String,
    pub description: String,
    /// The instructions below the frontmatter.
    pub body: String,
    pub license: Option<String>,
    pub compatibility: Option<String>,
    /// For display. It grants nothing.
    pub allowed_tools: Option<String>,
    pub metadata: BTreeMap<String, String>,
    pub tools: Vec<ToolDef>,
    /// Every file as it was given, `SKILL.md` included under that exact name.
    pub files: Files,
    /// Hex SHA-256 of the paths and contents, whatever the order and timestamps of a zip.
    pub hash: String,
    pub warnings: Vec<Diagnostic>,
}

impl Skill {
    /// Validates a skill's files. `folder` is the name of the folder they came from, if any.
    pub fn from_files(folder: Option<&str>, files: Files, mode: Mode) -> Result<Skill, Invalid> {
        let mut collector = Collector::default();
        for (path, content) in files {
            if !files::is_litter(&path) {
                collector.add(&path, content)?;
            }
        }
        let mut files = collector.files;

        let spelling = files
            .keys()
            .find(|path| files::is_skill_file(path))
            .cloned();
        let Some((spelling, source)) = spelling.and_then(|path| files.remove_entry(&path)) else {
            let fix = "Add one with a name, a description and instructions.";
            return Err(Invalid::file(SKILL_FILE, "The file is missing.", fix));
        };
        let mut report = Report::new(mode);
        report.file = spelling;
        if report.file != SKILL_FILE {
            report.tolerate(
                None,
                "Other hosts look only for `SKILL.md`.",
                "Rename the file.",
            );
        }
        let manifest = manifest::read(&source, folder, &mut report);
        files.insert(SKILL_FILE.to_owned(), source);
        let tools = tools::read(&files, &mut report);

        let manifest = match manifest {
            Some(manifest) if !report.has_errors() => manifest,
            _ => return Err(report.into_refusal()),
        };
        let mut warnings = report.into_warnings();
        warnings.extend(scripts_never_run(&files, &tools));
        Ok(Skill {
            name: manifest.name,
            description: manifest.description,
            body: manifest.body,
            license: manifest.license,
            compatibility: manifest.compatibility,
            allowed_tools: manifest.allowed_tools,
            metadata: manifest.metadata,
            tools,
            hash: files::hash(&files),
            files,
            warnings,
        })
    }

    /// The skill's line in the catalog: all that it costs until it is loaded.
    pub fn catalog_line(&self) -> String {
        let words: Vec<&str> = self.description.split_whitespace().collect();
        let description = text::shorten(&words.join(" "), MAX_DESCRIPTION_CHARS);
        format!("- {}: {description}", self.name)
    }

    /// The host's tools that should wait until this skill is read: `metadata.governs`.
    pub fn governs(&self) -> impl Iterator<Item = &str> {
        self.metadata_names("governs")
    }

    /// The host's hidden tools that this skill offers while active: `metadata.brings`.
    pub fn brings(&self) -> impl Iterator<Item = &str> {
        self.metadata_names("brings")
    }

    /// Its own tools that run when it is loaded, to save a step: `metadata.starts-with`.
    pub fn starts_with(&self) -> impl Iterator<Item = &str> {
        self.metadata_names("starts-with")
    }

    fn metadata_names(&self, key: &str) -> impl Iterator<Item = &str> {
        let names = self.metadata.get(key).map_or("", String::as_str);
        names.split(',').flat_map(str::split_whitespace)
    }

    /// Every path but `SKILL.md`, in order.
    pub fn bundled_files(&self) -> impl Iterator<Item = &str> {
        self.files
            .keys()
            .map(String::as_str)
            .filter(|path| *path != SKILL_FILE)
    }

    /// Bytes in all the files.
    pub fn size(&self) -> usize {
        self.files.values().map(Vec::len).sum()
    }

    /// A zip with the skill's name as its top folder. The same skill gives the same bytes.
    pub fn pack(&self) -> Vec<u8> {
        archive::pack(&self.name, &self.files).expect("validated files can be zipped in memory")
    }
}

fn scripts_never_run(files: &Files, tools: &[ToolDef]) -> Option<Diagnostic> {
    const EXTENSIONS: [&str; 15] = [
        "bash", "bat", "cjs", "cmd", "js", "lua", "mjs", "php", "pl", "ps1", "py", "r", "rb", "sh",
        "ts",
    ];
    let is_tool = |path: &str| {
        tools
            .iter()
            .any(|tool| matches!(&tool.kind, ToolKind::Script(script) if script == path))
    };
    let mut scripts = Vec::new();
    for (path, content) in files {
        let is_script = content.starts_with(b"#!") || files::has_extension(path, &EXTENSIONS);
        if is_script && !is_tool(path) {
            scripts.push(path.as_str());
        }
    }
    if scripts.is_empty() {
        return None;
    }
    let scripts = listed(scripts);
    let problem = format!("These scripts can be read and are never run: {scripts}.");
    let fix = "To run code, write it in JavaScript and name it in tools.yaml.";
    Some(Diagnostic::new("", None, problem, fix))
}
