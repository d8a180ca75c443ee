//! Pass rates, calls and tokens for each case, and a trace of each case's first failure.

use std::fmt;

use agent::Usage;
use serde::Serialize;

use super::run::{Outcome, Run};
use crate::terminal::printable;

const TABLE_HEADER: &str = "  passed  rate  unaided  errors  calls  tools  tokens in    out  case";

#[derive(Serialize)]
pub struct Report {
    pub provider: &'static str,
    pub model: Option<String>,
    pub interrupted: bool,
    pub cases: Vec<CaseReport>,
}

/// The runs of one case, either with skills or without.
#[derive(Serialize)]
pub struct CaseReport {
    pub name: String,
    #[serde(rename = "skills")]
    pub has_skills: bool,
    pub runs: Vec<Run>,
}

impl CaseReport {
    pub fn has_outcome(&self, outcome: Outcome) -> bool {
        self.runs.iter().any(|run| run.outcome == outcome)
    }

    /// One line that says how a run of this case went.
    pub fn verdict(&self, run: &Run) -> String {
        let title = self.title();
        let problems = printable(&run.problems.join("; "));
        match run.outcome {
            Outcome::Passed => format!("pass  {title}"),
            Outcome::Failed => format!("FAIL  {title}: {problems}"),
            Outcome::Error => format!("ERROR {title}: {problems}"),
        }
    }

    fn title(&self) -> String {
        let name = printable(&self.name);
        if self.has_skills {
            name
        } else {
            format!("{name} (without skills)")
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_first_failures(out)?;
        self.write_table(out)?;
        let runs = self.cases.iter().flat_map(|case| &case.runs);
        let usage: Usage = runs.map(|run| run.usage).sum();
        if let Some(cost) = usage.cost {
            writeln!(out, "\nCost: about ${cost:.2}")?;
        }
        if self.interrupted {
            writeln!(out, "\nInterrupted: these are only the runs that finished.")?;
        }
        Ok(())
    }
}

impl Report {
    fn write_first_failures(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for case in &self.cases {
            let Some(failure) = case.runs.iter().find(|run| !run.has_passed()) else {
                continue;
            };
            writeln!(out, "{}", case.verdict(failure))?;
            for line in &failure.trace {
                writeln!(out, "    {}", printable(line))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_table(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let provider = self.provider;
        let model = self.model.as_deref().unwrap_or("no model named");
        writeln!(
            out,
            "{provider}, {model}. Calls and tokens are means for one run.\n"
        )?;
        writeln!(out, "{TABLE_HEADER}")?;

        let mut runs_with_skills = Vec::new();
        let mut runs_without_skills = Vec::new();
        for case in &self.cases {
            let runs: Vec<&Run> = case.runs.iter().collect();
            write_table_line(out, &case.title(), &runs)?;
            if case.has_skills {
                runs_with_skills.extend(runs);
            } else {
                runs_without_skills.extend(runs);
            }
        }
        write_table_line(out, "ALL", &runs_with_skills)?;
        write_table_line(out, "ALL (without skills)", &runs_without_skills)
    }
}

fn write_table_line(out: &mut fmt::Formatter, title: &str, runs: &[&Run]) -> fmt::Result {
    if runs.is_empty() {
        return Ok(());
    }
    let passed = count(runs, Run::has_passed);
    let score = format!("{passed}/{}", runs.len());
    let rate = 100 * passed / runs.len();
    let unaided = count(runs, |run| run.has_passed() && !run.governed);
    let errors = count(runs, |run| run.outcome == Outcome::Error);
    let calls = mean(runs, |run| run.model_calls as f64);
    let tools = mean(runs, |run| run.tool_calls as f64);
    let tokens_in = mean(runs, |run| run.usage.input as f64);
    let tokens_out = mean(runs, |run| run.usage.output as f64);
    writeln!(
        out,
        "{score:>8} {rate:>4}% {unaided:>8} {errors:>7} {calls:>6.1} {tools:>6.1} \
         {tokens_in:>10.0} {tokens_out:>6.0}  {title}"
    )
}

fn count(runs: &[&Run], condition: fn(&Run) -> bool) -> usize {
    runs.iter().filter(|run| condition(run)).count()
}

fn mean(runs: &[&Run], measure: fn(&Run) -> f64) -> f64 {
    let total: f64 = runs.iter().map(|run| measure(run)).sum();
    total / runs.len() as f64
}
