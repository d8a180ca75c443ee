//! The flags of `bursar eval`, and the runs that they ask for.

use std::io::Write;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;

use agent::model::{SecretKey, ServerSettings};
use anyhow::{Context, Result};
use clap::Args;
use futures::{StreamExt, TryStreamExt, stream};

use super::case::Case;
use super::report::{CaseReport, Report};
use super::run::{Outcome, Run};
use super::suite::{Skills, Suite};
use super::trial::Trial;
use crate::settings::Settings;

#[derive(Args)]
pub struct Eval {
    /// Files of cases, or skill folders with an evals.yaml [default: the built-in cases]
    #[arg(value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,
    /// Run only the cases whose name contains this
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// How often to run each case
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroU16,
    /// How many runs go on at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroU16,
    /// Offer the model no skills
    #[arg(long)]
    without_skills: bool,
    /// Run each case with skills and without
    #[arg(long, conflicts_with = "without_skills")]
    both: bool,
    /// Print every run as JSON
    #[arg(long)]
    json: bool,
}

/// A case, with the skills on offer or without any.
struct Variant<'a> {
    case: &'a Case,
    skills: Option<&'a Skills>,
}

impl Eval {
    pub async fn run(self, settings: &Settings) -> Result<ExitCode> {
        let mut suite = Suite::load(&self.paths, settings)?;
        suite.keep_cases_named(self.case.as_deref().unwrap_or_default())?;
        let models = settings.models(settings.model_choice()?, SecretKey::random());

        // A mistake in the last case is found before the first has cost anything.
        let mut model = None;
        for case in &suite.cases {
            model = validate(case, &suite.skills, &models)
                .await
                .with_context(|| case.location.clone())?;
        }

        let cases = self.run_all(&self.variants(&suite), &models).await?;
        let report = Report {
            provider: models.choice.provider.facts().id,
            model,
            interrupted: cases.iter().any(|case| case.runs.len() < self.runs_each()),
            cases,
        };
        let text = if self.json {
            serde_json::to_string(&report)?
        } else {
            report.to_string()
        };
        writeln!(std::io::stdout(), "{}", text.trim_end())?;

        let is_all_acceptable = report.cases.iter().all(|case| self.is_acceptable(case));
        if is_all_acceptable && !report.interrupted {
            Ok(ExitCode::SUCCESS)
        } else {
            Ok(ExitCode::FAILURE)
        }
    }

    fn runs_each(&self) -> usize {
        self.runs.get().into()
    }

    fn variants<'a>(&self, suite: &'a Suite) -> Vec<Variant<'a>> {
        let mut variants = Vec::new();
        for case in &suite.cases {
            if !self.without_skills {
                let skills = Some(&suite.skills);
                variants.push(Variant { case, skills });
            }
            if self.without_skills || self.both {
                variants.push(Variant { case, skills: None });
            }
        }
        variants
    }

    /// One report for each variant. Ctrl-C ends it early, with the runs that are already paid for.
    async fn run_all(
        &self,
        variants: &[Variant<'_>],
        models: &ServerSettings,
    ) -> Result<Vec<CaseReport>> {
        let mut reports = Vec::new();
        // For each run to make, the index of its variant.
        let mut queue = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            reports.push(CaseReport {
                name: variant.case.name.clone(),
                has_skills: variant.skills.is_some(),
                runs: Vec::new(),
            });
            queue.extend(std::iter::repeat_n(index, self.runs_each()));
        }

        let total = queue.len();
        let finished_runs = stream::iter(queue)
            .map(async |index| {
                let run = run_once(&variants[index], models).await?;
                anyhow::Ok((index, run))
            })
            .buffer_unordered(self.jobs.get().into())
            .take_until(crate::signals::interruption()?);
        let mut finished_runs = pin!(finished_runs);
        let mut done = 0;
        while let Some((index, run)) = finished_runs.try_next().await? {
            done += 1;
            eprintln!("[{done}/{total}] {}", reports[index].verdict(&run));
            reports[index].runs.push(run);
        }
        Ok(reports)
    }

    fn is_acceptable(&self, case: &CaseReport) -> bool {
        if case.has_outcome(Outcome::Error) {
            return false;
        }
        // Beside runs with skills, those without are a baseline, and may fail.
        let is_baseline = self.both && !case.has_skills;
        is_baseline || !case.has_outcome(Outcome::Failed)
    }
}

/// Returns the name of the model that would answer.
async fn validate(case: &Case, skills: &Skills, models: &ServerSettings) -> Result<Option<String>> {
    let trial = Trial::set_up(case, Some(skills), models).await?;
    trial.validate().await?;
    let model = trial.model().await?;
    trial.close().await;
    Ok(model)
}

async fn run_once(variant: &Variant<'_>, models: &ServerSettings) -> Result<Run> {
    let trial = Trial::set_up(variant.case, variant.skills, models).await?;
    let run = trial.run().await?;
    trial.close().await;
    Ok(run)
}
