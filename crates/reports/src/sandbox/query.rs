//! Takes one untrusted query to its result: here if it is small enough, or else in a child process.

use std::sync::Arc;
use std::time::Instant;

use jiff::civil::Date;
use ledger::{Catalog, LAST_DATE, RateTable};

use super::allowance::Allowance;
use super::caller::{Caller, Deadline};
use super::child::run_in_child;
use super::copy::LedgerCopy;
use super::state::Sandbox;
use super::statement::{Outcome, Task};
use crate::error::{Error, QueryError, Result};
use crate::query::{Query, QueryResult};
use crate::questions::WaitForQuestions;
use crate::source::Source;
use crate::tables::{DERIVED, QUESTIONS};

/// Checks that `sql` would be allowed and compiles, and returns the names of its parameters.
pub fn check_query(sql: &str) -> Result<Vec<String>> {
    let task = Task {
        only_compile: true,
        ..Task::new(Query::new(sql), LAST_DATE)?
    };
    let mut empty = LedgerCopy::build(&Catalog::default(), &RateTable::default(), [])?;
    let caller = Arc::<Caller>::default();
    caller.set_deadline(Some(Deadline::after(task.query.max_time)));
    match run(&mut empty, &task, &caller)? {
        Outcome::Compiled { parameters } => Ok(parameters),
        Outcome::Done(_) | Outcome::Needs(_) => unreachable!("it was only to be compiled"),
    }
}

impl Sandbox {
    pub fn query(
        &self,
        query: &Query,
        today: Date,
        caller: &Arc<Caller>,
        find_questions: &WaitForQuestions,
    ) -> Result<QueryResult> {
        let mut task = Task::new(query.clone(), today)?;
        let mut copy = self.copy();
        let mut deadline = Deadline::after(query.max_time);
        loop {
            task.unfilled = unfilled_tables(&copy, today);
            caller.set_deadline(Some(deadline));
            let outcome = run(&mut copy, &task, caller);
            // A deadline that was missed stays, so that the caller waits for no more work.
            if !matches!(outcome, Err(Error::Query(QueryError::TimedOut(_)))) {
                caller.set_deadline(None);
            }
            match outcome? {
                Outcome::Done(result) => return Ok(result),
                Outcome::Needs(names) => {
                    let filling_since = Instant::now();
                    self.fill(&mut copy, &names, today, find_questions)?;
                    deadline.started_at += filling_since.elapsed();
                }
                Outcome::Compiled { .. } => unreachable!("it was to be run"),
            }
        }
    }

    fn fill(
        &self,
        copy: &mut LedgerCopy,
        names: &[String],
        today: Date,
        find_questions: &WaitForQuestions,
    ) -> Result<()> {
        let is_needed = |table: &str| names.iter().any(|name| name == table);
        let mut questions = Vec::new();
        if is_needed(QUESTIONS.table.name) {
            questions = find_questions().map_err(Error::Questions)?;
        }
        Ok(copy.writing(|copy| {
            for derived in DERIVED.iter().filter(|it| is_needed(it.table.name)) {
                derived.fill(&Source {
                    questions: &questions,
                    ..self.source(copy, today)
                })?;
                copy.filled.insert(derived.table.name, today);
            }
            Ok(())
        })?)
    }
}

fn unfilled_tables(copy: &LedgerCopy, today: Date) -> Vec<String> {
    let names = DERIVED.iter().map(|derived| derived.table.name);
    let unfilled = names.filter(|name| copy.filled.get(name) != Some(&today));
    unfilled.map(str::to_owned).collect()
}

fn run(copy: &mut LedgerCopy, task: &Task, caller: &Arc<Caller>) -> Result<Outcome> {
    for allowance in Allowance::all(task.words, copy.transaction_count) {
        let connection = &mut copy.connection;
        match task.run(connection, &copy.watch, caller.clone(), Some(allowance)) {
            Err(QueryError::ValueTooLong) => {}
            Err(QueryError::TooMuchMemory) => break,
            outcome => return Ok(outcome?),
        }
    }
    run_in_child(copy, task, caller)
}
