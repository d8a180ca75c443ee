//! Finds the cases to run, and the skills to run them with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use skills_core::{Mode, Registry, SKILL_FILE, Skill};

use super::case::{Case, parse};
use crate::Settings;
use crate::wiring::built_in_skills;

const CASES_FILE: &str = "evals.yaml";
const BUILT_IN_CASES: [(&str, &str); 3] = [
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
    pub fn load(paths: &[PathBuf], settings: &Settings) -> Result<Self> {
        let built_in = valid_skills(settings.path("BURSAR_SKILLS_DIR").as_deref())?;
        let (mut cases, mut given) = (Vec::new(), Vec::new());
        if paths.is_empty() {
            for (name, text) in BUILT_IN_CASES {
                let no_files = |_: &str| bail!("only a skill's cases are built in with files");
                cases.extend(parse(
                    name,
                    &format!("evals/{name}.yaml"),
                    text.as_bytes(),
                    no_files,
                )?);
            }
            cases.extend(carried_by(&built_in)?);
        }
        for path in paths {
            let path = &std::path::absolute(path)?;
            let parent = path.parent().unwrap_or(path);
            let is_in_skill = path.ends_with(CASES_FILE) && parent.join(SKILL_FILE).exists();
            if path.is_dir() || is_in_skill {
                let skills = valid_skills(Some(if is_in_skill { parent } else { path }))?;
                let carried = carried_by(&skills)?;
                ensure!(
                    !carried.is_empty(),
                    "{} holds no skill with an {CASES_FILE}",
                    path.display()
                );
                cases.extend(carried);
                given.extend(skills.iter().cloned());
            } else {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                let shown = path.display().to_string();
                let bytes = std::fs::read(path).with_context(|| format!("cannot read {shown}"))?;
                let beside = |file: &str| Ok(std::fs::read(parent.join(file))?);
                cases.extend(parse(&name, &shown, &bytes, beside)?);
            }
        }
        // A folder with a built-in skill's name is an edit of that skill.
        let (edited, own): (Vec<_>, _) = given
            .into_iter()
            .partition(|skill| built_in.get(&skill.name).is_some());
        let built_in = Registry::default()
            .with(edited)
            .with(built_in.iter().cloned());
        Ok(Self {
            cases,
            skills: Skills { built_in, own },
        })
    }
}

fn valid_skills(folder: Option<&Path>) -> Result<Registry> {
    let (skills, refused) = built_in_skills(folder, Mode::Lenient)?;
    match refused.first() {
        Some(problem) => bail!("{problem}"),
        None => Ok(skills),
    }
}

fn carried_by(skills: &Registry) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for skill in skills.iter() {
        let Some(bytes) = skill.files.get(CASES_FILE) else {
            continue;
        };
        let bundled = |file: &str| {
            let content = skill.files.get(file.trim_start_matches("./"));
            content.cloned().context("the skill has no such file")
        };
        cases.extend(parse(
            &skill.name,
            &format!("{}/{CASES_FILE}", skill.name),
            bytes,
            bundled,
        )?);
    }
    Ok(cases)
}
