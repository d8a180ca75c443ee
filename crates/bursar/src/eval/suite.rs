//! Finds the cases to run, and the skills to run them with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use skills_core::{Mode, Registry, SKILL_FILE, Skill};

use super::case::{self, Case};
use crate::built_in_skills;
use crate::settings::Settings;

const CASES_FILE: &str = "evals.yaml";
/// The name and the text of each file in `evals/`.
const BUILT_IN_CASES: [(&str, &str); 4] = [
    ("everyday", include_str!("../../../../evals/everyday.yaml")),
    ("figures", include_str!("../../../../evals/figures.yaml")),
    ("changes", include_str!("../../../../evals/changes.yaml")),
    ("trust", include_str!("../../../../evals/trust.yaml")),
];

pub struct Suite {
    pub cases: Vec<Case>,
    pub skills: Skills,
}

pub struct Skills {
    pub built_in: Registry,
    /// Installed as uploads are, so they have no more rights here than in the app.
    pub own: Vec<Arc<Skill>>,
}

impl Suite {
    /// The cases at `paths`, or the built-in ones if there are no paths.
    pub fn load(paths: &[PathBuf], settings: &Settings) -> Result<Self> {
        let built_in = load_valid_skills(settings.skills_dir().as_deref())?;
        let mut cases = Vec::new();
        let mut given_skills = Vec::new();
        if paths.is_empty() {
            cases.extend(built_in_cases()?);
            cases.extend(cases_of_skills(&built_in)?);
        }
        for path in paths {
            let path = std::path::absolute(path)?;
            let Some(folder) = skills_folder(&path) else {
                cases.extend(cases_in_file(&path)?);
                continue;
            };
            let skills = load_valid_skills(Some(folder))?;
            let their_cases = cases_of_skills(&skills)?;
            ensure!(
                !their_cases.is_empty(),
                "{} holds no skill with an {CASES_FILE}",
                path.display()
            );
            cases.extend(their_cases);
            given_skills.extend(skills.iter().cloned());
        }
        Ok(Self {
            cases,
            skills: Skills::new(&built_in, given_skills),
        })
    }

    /// Drops each case that does not have `part` in its name, in any letter case.
    pub fn keep_cases_named(&mut self, part: &str) -> Result<()> {
        let part = part.to_lowercase();
        self.cases
            .retain(|case| case.name.to_lowercase().contains(&part));
        ensure!(!self.cases.is_empty(), "no case has {part:?} in its name");
        Ok(())
    }
}

impl Skills {
    /// A given skill with a built-in one's name is an edit of that skill, and replaces it.
    fn new(built_in: &Registry, given: Vec<Arc<Skill>>) -> Self {
        let (edited, own): (Vec<_>, Vec<_>) = given
            .into_iter()
            .partition(|skill| built_in.get(&skill.name).is_some());
        let built_in = Registry::default()
            .with(edited)
            .with(built_in.iter().cloned());
        Self { built_in, own }
    }
}

/// The folder of skills that a path stands for: itself, or the skill whose `evals.yaml` it is.
fn skills_folder(path: &Path) -> Option<&Path> {
    let parent = path.parent().unwrap_or(path);
    let is_cases_of_skill = path.ends_with(CASES_FILE) && parent.join(SKILL_FILE).exists();
    if is_cases_of_skill {
        Some(parent)
    } else if path.is_dir() {
        Some(path)
    } else {
        None
    }
}

fn load_valid_skills(folder: Option<&Path>) -> Result<Registry> {
    let (skills, refused) = built_in_skills::load(folder, Mode::Lenient)?;
    if let Some(problem) = refused.first() {
        bail!("{problem}");
    }
    Ok(skills)
}

fn built_in_cases() -> Result<Vec<Case>> {
    let no_files = |_: &str| bail!("only a skill's cases are built in with files");
    let mut cases = Vec::new();
    for (name, text) in BUILT_IN_CASES {
        let path = format!("evals/{name}.yaml");
        cases.extend(case::parse(name, &path, text.as_bytes(), no_files)?);
    }
    Ok(cases)
}

fn cases_in_file(path: &Path) -> Result<Vec<Case>> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let shown_path = path.display().to_string();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {shown_path}"))?;
    let folder = path.parent().unwrap_or(path);
    let read_beside = |file: &str| Ok(std::fs::read(folder.join(file))?);
    case::parse(&name, &shown_path, &bytes, read_beside)
}

fn cases_of_skills(skills: &Registry) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for skill in skills.iter() {
        let Some(bytes) = skill.files.get(CASES_FILE) else {
            continue;
        };
        let path = format!("{}/{CASES_FILE}", skill.name);
        let read_bundled = |file: &str| {
            let content = skill.files.get(file.trim_start_matches("./"));
            content.cloned().context("the skill has no such file")
        };
        cases.extend(case::parse(&skill.name, &path, bytes, read_bundled)?);
    }
    Ok(cases)
}
