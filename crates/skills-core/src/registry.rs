//! Skills by name, and the catalog that advertises them to a model.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Invalid, Mode};
use crate::files::{self, Files, SKILL_FILE};
use crate::folder;
use crate::skill::Skill;

const CATALOG_HEADING: &str = "# Skills\n\
    Before work that a skill below covers, call load_skill with its name and follow it. \
    Judge by the kind of work, not the words used, even when the task looks easy. \
    Loading a skill approves nothing.";

/// Valid skills in name order. Clones share the skills.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    skills: BTreeMap<String, Arc<Skill>>,
}

/// A folder that should hold a skill.
struct SkillFolder {
    name: String,
    files: Result<Files, Invalid>,
}

impl Registry {
    /// Loads each folder in `dir` as a skill, or `dir` itself if it has a `SKILL.md`.
    ///
    /// The diagnostics are those of the skills that were refused. The others keep their warnings.
    pub fn from_dir(dir: &Path, mode: Mode) -> io::Result<(Registry, Vec<Diagnostic>)> {
        let name_the_folder = |error: io::Error| {
            let message = format!(
                "The skills folder {} cannot be read: {error}",
                dir.display()
            );
            io::Error::new(error.kind(), message)
        };
        let names = folder::names(dir).map_err(name_the_folder)?;
        if names.iter().any(|name| files::is_skill_file(name)) {
            let resolved = dir.canonicalize().map_err(name_the_folder)?;
            let name = dir.file_name().or(resolved.file_name()).unwrap_or_default();
            let only = SkillFolder {
                name: name.to_string_lossy().into_owned(),
                files: folder::read(dir),
            };
            return Ok(Self::load([only], mode));
        }
        let folders = names
            .into_iter()
            .filter(|name| !name.starts_with('.') && !dir.join(name).is_file())
            .map(|name| SkillFolder {
                files: folder::read(&dir.join(&name)),
                name,
            });
        Ok(Self::load(folders, mode))
    }

    /// Like [`Registry::from_dir`], for files in memory with paths such as `name/SKILL.md`.
    pub fn from_files(
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
        mode: Mode,
    ) -> (Registry, Vec<Diagnostic>) {
        let mut folders = BTreeMap::<String, Files>::new();
        for (path, content) in files {
            if let Some((folder, inner)) = path.split_once('/')
                && !folder.starts_with('.')
                && !files::is_litter(&path)
            {
                folders
                    .entry(folder.to_owned())
                    .or_default()
                    .insert(inner.to_owned(), content);
            }
        }
        let folders = folders.into_iter().map(|(name, files)| SkillFolder {
            name,
            files: Ok(files),
        });
        Self::load(folders, mode)
    }

    fn load(
        folders: impl IntoIterator<Item = SkillFolder>,
        mode: Mode,
    ) -> (Registry, Vec<Diagnostic>) {
        let mut registry = Registry::default();
        let mut diagnostics = Vec::new();
        for SkillFolder { name, files } in folders {
            let skill = files.and_then(|files| Skill::from_files(Some(&name), files, mode));
            if let Err(Invalid(problems)) = skill.and_then(|skill| registry.add(skill)) {
                for mut problem in problems {
                    problem.file = format!("{name}/{}", problem.file);
                    diagnostics.push(problem);
                }
            }
        }
        (registry, diagnostics)
    }

    fn add(&mut self, skill: Skill) -> Result<(), Invalid> {
        if self.skills.contains_key(&skill.name) {
            let problem = format!(
                "Another folder already holds a skill named `{}`.",
                skill.name
            );
            return Err(Invalid::file(SKILL_FILE, problem, "Rename one of the two."));
        }
        self.skills.insert(skill.name.clone(), Arc::new(skill));
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Skill>> {
        self.skills.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.skills.values()
    }

    pub fn len(&self) -> usize {
        self.skills.len()
    }

    pub fn is_empty(&self) -> bool {
        self.skills.is_empty()
    }

    /// This registry plus `extra`. A name that is already here keeps its skill.
    #[must_use]
    pub fn with(&self, extra: impl IntoIterator<Item = Arc<Skill>>) -> Registry {
        let mut skills = self.skills.clone();
        for skill in extra {
            skills.entry(skill.name.clone()).or_insert(skill);
        }
        Registry { skills }
    }

    /// `base`, followed by a catalog of names and descriptions if there are any skills.
    pub fn prompt(&self, base: &str) -> String {
        if self.is_empty() {
            return base.to_owned();
        }
        let lines: Vec<String> = self.iter().map(|skill| skill.catalog_line()).collect();
        format!("{base}\n\n{CATALOG_HEADING}\n{}", lines.join("\n"))
    }
}
