//! `bursar skills check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use skills_core::Mode;

use crate::Settings;
use crate::wiring::built_in_skills;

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
        let Self::Check { dir } = self;
        let (skills, refused) = built_in_skills(
            dir.or(settings.path("BURSAR_SKILLS_DIR")).as_deref(),
            Mode::Strict,
        )?;
        let mut problems: Vec<String> = refused.iter().map(ToString::to_string).collect();
        for skill in skills.iter() {
            match finance_tools::check_skill(skill) {
                Ok(()) => println!("ok  {}", skill.name),
                Err(problem) => problems.push(format!("{}/{problem}", skill.name)),
            }
            skill
                .warnings
                .iter()
                .for_each(|warning| eprintln!("note: {}: {warning}", skill.name));
        }
        if skills.is_empty() && problems.is_empty() {
            problems
                .push("There is no skill here. A skill is a folder with a SKILL.md in it.".into());
        }
        problems.iter().for_each(|problem| println!("{problem}"));
        Ok(if problems.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
