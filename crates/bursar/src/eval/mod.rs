//! `bursar eval`: cases, written as data, put to the real agent and graded by code.

mod case;
mod check;
mod report;
mod setup;
mod suite;
mod trial;

use std::io::Write;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;

use agent::model::{SecretKey, ServerSettings};
use anyhow::{Context, Result, ensure};
use clap::Args;
use futures::{StreamExt, TryStreamExt, stream};

use crate::Settings;
use report::{Report, Row};
use suite::Suite;
use trial::{Outcome, Trial};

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

impl Eval {
    pub async fn run(self, settings: &Settings) -> Result<ExitCode> {
        let mut suite = Suite::load(&self.paths, settings)?;
        let wanted = self.case.unwrap_or_default().to_lowercase();
        suite
            .cases
            .retain(|case| case.name.to_lowercase().contains(&wanted));
        ensure!(
            !suite.cases.is_empty(),
            "no case has {wanted:?} in its name"
        );
        let models = ServerSettings {
            keys: settings.provider_keys(),
            ..ServerSettings::new(settings.model()?, SecretKey::random())
        };

        // A mistake in the last case is found before the first has cost anything.
        let mut model = None;
        for case in &suite.cases {
            let trial = Trial::set_up(case, Some(&suite.skills), &models).await;
            let checked = async { trial?.validate().await }.await;
            model = checked.with_context(|| case.place.clone())?;
        }

        let modes = if self.both {
            vec![true, false]
        } else {
            vec![!self.without_skills]
        };
        let plan: Vec<_> = suite
            .cases
            .iter()
            .flat_map(|case| modes.iter().map(move |on| (case, *on)))
            .collect();
        let mut rows: Vec<Row> = plan
            .iter()
            .map(|(case, on)| Row::new(&case.name, *on))
            .collect();
        let runs = usize::from(self.runs.get());
        let total = plan.len() * runs;
        let finished = stream::iter(0..total).map(async |number| {
            let (case, with_skills) = plan[number / runs];
            let trial = Trial::set_up(case, with_skills.then_some(&suite.skills), &models).await?;
            anyhow::Ok((number / runs, trial.run().await?))
        });
        // Ctrl-C keeps the runs that are already paid for.
        let mut finished = std::pin::pin!(
            finished
                .buffer_unordered(self.jobs.get().into())
                .take_until(tokio::signal::ctrl_c())
        );
        let mut done = 0;
        while let Some((row, run)) = finished.try_next().await? {
            done += 1;
            eprintln!("[{done}/{total}] {}", rows[row].add(run));
        }

        // Beside runs with skills, those without are a baseline, and may fail.
        let is_good = rows.iter().all(|row| {
            let is_baseline = self.both && !row.skills;
            row.count(Outcome::Error) == 0 && (is_baseline || row.count(Outcome::Failed) == 0)
        });
        let provider = models.choice.provider.facts().id;
        let report = Report {
            provider,
            model,
            interrupted: done < total,
            cases: rows,
        };
        let text = if self.json {
            serde_json::to_string(&report)?
        } else {
            report.to_string()
        };
        writeln!(std::io::stdout(), "{}", text.trim_end())?;
        Ok(if is_good && !report.interrupted {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
