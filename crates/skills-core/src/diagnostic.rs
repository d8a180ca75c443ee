//! Problems found in a skill, and whether each one refuses it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_DIAGNOSTICS;

/// How closely a skill must follow the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Any departure is an error, so the skill also works in other hosts.
    Strict,
    /// A departure whose meaning is clear is a warning.
    Lenient,
}

/// One problem, where it is, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Empty when the problem is with the skill as a whole.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    pub problem: String,
    pub fix: String,
}

impl Diagnostic {
    pub(crate) fn new(
        file: &str,
        line: Option<usize>,
        problem: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            file: file.to_owned(),
            line,
            problem: problem.into(),
            fix: fix.into(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            match self.line {
                Some(line) => write!(f, "{}:{line}: ", self.file)?,
                None => write!(f, "{}: ", self.file)?,
            }
        }
        write!(f, "{} {}", self.problem, self.fix)
    }
}

/// Why a skill was refused. Displays one problem a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", one_a_line(.0))]
pub struct Invalid(pub Vec<Diagnostic>);

fn one_a_line(diagnostics: &[Diagnostic]) -> String {
    let lines: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
    lines.join("\n")
}

impl Invalid {
    pub(crate) fn file(file: &str, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Diagnostic::new(file, None, problem, fix).into()
    }

    pub(crate) fn whole(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::file("", problem, fix)
    }
}

impl From<Diagnostic> for Invalid {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

/// Collects a skill's problems, so that an author sees them all at once.
pub(crate) struct Report {
    mode: Mode,
    /// The file that new diagnostics are about.
    pub file: String,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            file: String::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Refuses the skill in either mode.
    pub fn error(
        &mut self,
        line: impl Into<Option<usize>>,
        problem: impl Into<String>,
        fix: impl Into<String>,
    ) {
        let diagnostic = Diagnostic::new(&self.file, line.into(), problem, fix);
        push(&mut self.errors, diagnostic);
    }

    /// Refuses the skill in strict mode, and warns in lenient mode.
    pub fn tolerate(
        &mut self,
        line: impl Into<Option<usize>>,
        problem: impl Into<String>,
        fix: impl Into<String>,
    ) {
        let list = match self.mode {
            Mode::Strict => &mut self.errors,
            Mode::Lenient => &mut self.warnings,
        };
        push(list, Diagnostic::new(&self.file, line.into(), problem, fix));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn into_refusal(self) -> Invalid {
        Invalid(self.errors)
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings
    }
}

fn push(list: &mut Vec<Diagnostic>, diagnostic: Diagnostic) {
    if list.len() < MAX_DIAGNOSTICS {
        list.push(diagnostic);
    }
}
