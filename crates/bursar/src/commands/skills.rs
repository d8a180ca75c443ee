//! `bursar skills check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use skills_core::Mode;

use crate::built_in_skills;
use crate::settings::Settings;

#[derive(Subcommand)]
pub enum SkillsCommand {
    /// Validate skills strictly; exits 1 on any problem
    Check {
        /// One skill, or a folder of skills [default: the built-in ones]
        dir: Option<PathBuf>,
    },
}

impl SkillsCommand {
    pub fn run(self, settings: &Settings) -> Result<ExitCode> {
        match self {
            Self::Check { dir } => check(dir.or(settings.skills_dir()).as_deref()),
        }
    }
}

fn check(folder: Option<&Path>) -> Result<ExitCode> {
    let (skills, refused) = built_in_skills::load(folder, Mode::Strict)?;
    let mut problems: Vec<String> = refused.iter().map(ToString::to_string).collect();
    for skill in skills.iter() {
        match finance_tools::check_skill(skill) {
            Ok(()) => println!("ok  {}", skill.name),
            Err(problem) => problems.push(format!("{}/{problem}", skill.name)),
        }
        for warning in &skill.warnings {
            eprintln!("note: {}: {warning}", skill.name);
        }
    }
    if skills.is_empty() && problems.is_empty() {
        problems.push("There is no skill here. A skill is a folder with a SKILL.md in it.".into());
    }

    for problem in &problems {
        println!("{problem}");
    }
    if problems.is_empty() {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::FAILURE)
    }
}
