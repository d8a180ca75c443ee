//! Pass rates, calls and tokens for each case, and a trace of each case's first failure.

use std::fmt;

use serde::Serialize;

use super::trial::{Outcome, Run};

#[derive(Serialize)]
pub struct Report {
    pub provider: &'static str,
    pub model: Option<String>,
    pub interrupted: bool,
    pub cases: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    name: String,
    pub skills: bool,
    runs: Vec<Run>,
}

impl Row {
    pub fn new(name: &str, skills: bool) -> Self {
        Self {
            name: name.into(),
            skills,
            runs: Vec::new(),
        }
    }

    /// Returns a line of progress.
    pub fn add(&mut self, run: Run) -> String {
        let line = self.verdict(&run);
        self.runs.push(run);
        line
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.runs
            .iter()
            .filter(|run| run.outcome == outcome)
            .count()
    }

    fn title(&self) -> String {
        format!(
            "{}{}",
            self.name,
            if self.skills { "" } else { " (without skills)" }
        )
    }

    fn verdict(&self, run: &Run) -> String {
        let (title, problems) = (self.title(), run.problems.join("; "));
        printable(&match run.outcome {
            Outcome::Passed => format!("pass  {title}"),
            Outcome::Failed => format!("FAIL  {title}: {problems}"),
            Outcome::Error => format!("ERROR {title}: {problems}"),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for row in &self.cases {
            if let Some(run) = row.runs.iter().find(|run| run.outcome != Outcome::Passed) {
                writeln!(out, "{}", row.verdict(run))?;
                run.trace
                    .iter()
                    .try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
                writeln!(out)?;
            }
        }
        let model = self.model.as_deref().unwrap_or("no model named");
        writeln!(
            out,
            "{}, {model}. Calls and tokens are means for one run.\n",
            self.provider
        )?;
        writeln!(
            out,
            "  passed  rate  unaided  errors  calls  tools  tokens in    out  case"
        )?;
        for row in &self.cases {
            write_line(out, row.runs.iter().collect(), &printable(&row.title()))?;
        }
        for (skills, title) in [(true, "ALL"), (false, "ALL (without skills)")] {
            let rows = self.cases.iter().filter(|row| row.skills == skills);
            write_line(out, rows.flat_map(|row| &row.runs).collect(), title)?;
        }
        let runs = self.cases.iter().flat_map(|row| &row.runs);
        if let Some(cost) = runs.map(|run| run.usage).sum::<agent::Usage>().cost {
            writeln!(out, "\nCost: about ${cost:.2}")?;
        }
        if self.interrupted {
            writeln!(out, "\nInterrupted: these are only the runs that finished.")?;
        }
        Ok(())
    }
}

fn write_line(out: &mut fmt::Formatter, runs: Vec<&Run>, title: &str) -> fmt::Result {
    if runs.is_empty() {
        return Ok(());
    }
    let count = |holds: fn(&Run) -> bool| runs.iter().filter(|run| holds(run)).count();
    let mean =
        |of: fn(&Run) -> f64| runs.iter().map(|run| of(run)).sum::<f64>() / runs.len() as f64;
    let passed = count(|run| run.outcome == Outcome::Passed);
    writeln!(
        out,
        "{:>8} {:>4}% {:>8} {:>7} {:>6.1} {:>6.1} {:>10.0} {:>6.0}  {title}",
        format!("{passed}/{}", runs.len()),
        100 * passed / runs.len(),
        count(|run| run.outcome == Outcome::Passed && !run.governed),
        count(|run| run.outcome == Outcome::Error),
        mean(|run| run.model_calls as f64),
        mean(|run| run.tool_calls as f64),
        mean(|run| run.usage.input as f64),
        mean(|run| run.usage.output as f64),
    )
}

/// A model's words must not be able to send escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
