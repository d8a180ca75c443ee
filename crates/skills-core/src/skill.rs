//! A valid skill, and the ways to make and read one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Invalid, Mode, Report};
use crate::files::{self, Collector, Files, SKILL_FILE};
use crate::limits::{MAX_UPLOAD_BYTES, MIB};
use crate::text::{self, listed, quoted};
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

/// A stretch of a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub text: String,
    /// Where the next page starts, or `None` at the end of the file.
    pub next_offset: Option<usize>,
}

/// Why a file of a skill could not be read as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("The skill has no file {}. Its files are: {available}.", quoted(.path))]
    Missing { path: String, available: String },
    #[error("{} is not UTF-8 text, so it cannot be read.", quoted(.path))]
    Binary { path: String },
    #[error("Offset {offset} is past the end of the file, which has {length} bytes. Start at 0.")]
    PastEnd { offset: usize, length: usize },
}

impl Skill {
    /// Validates a skill's files. `folder` is the name of the folder they came from, if any.
    pub fn from_files(folder: Option<&str>, files: Files, mode: Mode) -> Result<Skill, Invalid> {
        let mut collector = Collector::default();
        for (path, content) in files
            .into_iter()
            .filter(|(path, _)| !files::is_litter(path))
        {
            collector.add(&path, content)?;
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

        let (manifest, mut warnings) = report.finish(manifest)?;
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

    /// Reads a zip that holds one skill at any depth, or a lone `SKILL.md`, leniently.
    pub fn from_upload(bytes: &[u8]) -> Result<Skill, Invalid> {
        if bytes.len() > MAX_UPLOAD_BYTES {
            let problem = format!("The upload is larger than {} MiB.", MAX_UPLOAD_BYTES / MIB);
            return Err(Invalid::whole(problem, "Zip only the skill's folder."));
        }
        if !bytes.starts_with(b"PK") {
            if text::decode(bytes).is_none() {
                let problem = "The upload is neither a zip nor UTF-8 text.";
                let fix = "Upload a zip of the skill's folder, or a SKILL.md saved as UTF-8.";
                return Err(Invalid::whole(problem, fix));
            }
            let files = Files::from([(SKILL_FILE.to_owned(), bytes.to_vec())]);
            return Self::from_files(None, files, Mode::Lenient);
        }
        let archive::Unpacked {
            folder,
            files,
            left_out,
        } = archive::unpack(bytes)?;
        let mut skill = Self::from_files(folder.as_deref(), files, Mode::Lenient)?;
        if !left_out.is_empty() {
            let paths = listed(left_out.iter().map(String::as_str));
            let problem = format!("Files outside the skill's folder were left out: {paths}.");
            let fix = "If the skill needs one, move it into the folder.";
            skill.warnings.push(Diagnostic::new("", None, problem, fix));
        }
        Ok(skill)
    }

    /// The host's tools that should wait until this skill is read: `metadata.governs`.
    pub fn governs(&self) -> impl Iterator<Item = &str> {
        self.metadata_names("governs")
    }

    /// The host's hidden tools that this skill offers while active: `metadata.brings`.
    pub fn brings(&self) -> impl Iterator<Item = &str> {
        self.metadata_names("brings")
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

    /// The whole of a text file. `path` may start with `./` or be in another case.
    pub fn text(&self, path: &str) -> Result<Cow<'_, str>, ReadError> {
        let (path, content) = files::find(&self.files, path).ok_or_else(|| ReadError::Missing {
            path: path.to_owned(),
            available: listed(self.files.keys().map(String::as_str)),
        })?;
        text::decode(content).ok_or_else(|| ReadError::Binary { path: path.clone() })
    }

    /// Up to `max_bytes` of [`Skill::text`] from byte `offset`, and at least one whole character.
    pub fn read_text(
        &self,
        path: &str,
        offset: usize,
        max_bytes: usize,
    ) -> Result<Page, ReadError> {
        let text = self.text(path)?;
        if offset > text.len() {
            return Err(ReadError::PastEnd {
                offset,
                length: text.len(),
            });
        }
        let start = text.floor_char_boundary(offset);
        let end = text.floor_char_boundary(start.saturating_add(max_bytes));
        let end = end.max(text.ceil_char_boundary(start + 1));
        Ok(Page {
            text: text[start..end].to_owned(),
            next_offset: (end < text.len()).then_some(end),
        })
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
    let scripts: Vec<&str> = files
        .iter()
        .filter(|(path, content)| {
            content.starts_with(b"#!") || files::has_extension(path, &EXTENSIONS)
        })
        .map(|(path, _)| path.as_str())
        .filter(|path| !is_tool(path))
        .collect();
    (!scripts.is_empty()).then(|| {
        let problem = format!(
            "These scripts can be read and are never run: {}.",
            listed(scripts)
        );
        let fix = "To run code, write it in JavaScript and name it in tools.yaml.";
        Diagnostic::new("", None, problem, fix)
    })
}
