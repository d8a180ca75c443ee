//! One run of one case, with a database and an agent of its own.

use std::sync::Arc;

use agent::model::ServerSettings;
use agent::{Agent, Event, Log, Status};
use anyhow::{Result, ensure};
use finance_tools::{Finance, reports_with_questions};
use ledger::Ledger;
use reports::{Query, Reports};
use serde_json::{Value, json};
use skills_core::Registry;
use store::{Store, User};
use tempfile::TempDir;

use super::case::Case;
use super::check::Check;
use super::conversation::{MAX_CARDS, converse};
use super::grade::{Evidence, find_problem};
use super::run::{Outcome, Run};
use super::suite::Skills;

/// The one tool that is offered only inside a thread.
const UNLOAD_SKILL: &str = "unload_skill";

pub struct Trial<'a> {
    case: &'a Case,
    has_skills: bool,
    agent: Agent,
    ledger: Ledger,
    reports: Reports,
    user: User,
    /// Holds the database, and deletes it when dropped.
    _folder: TempDir,
}

/// A check, with what its query gave before the conversation.
struct PreparedCheck<'a> {
    check: &'a Check,
    rows_before: Vec<Vec<Value>>,
}

impl<'a> Trial<'a> {
    pub async fn set_up(
        case: &'a Case,
        skills: Option<&Skills>,
        models: &ServerSettings,
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let store = Store::sqlite(&folder.path().join("eval.db"), schema::MIGRATIONS).await?;
        let user = store.owner().await?;
        let ledger = Ledger::new(store.clone());
        case.ledger.load(&ledger, &user).await?;

        let reports = reports_with_questions(ledger.clone());
        let host = Arc::new(Finance::new(reports.clone()));
        let built_in = match skills {
            Some(skills) => skills.built_in.clone(),
            None => Registry::default(),
        };
        let agent = Agent::new(store, host, built_in, models.clone());
        if let Some(skills) = skills {
            for skill in &skills.own {
                agent.save_skill(user.id, skill.clone()).await?;
            }
        }
        Ok(Self {
            case,
            has_skills: skills.is_some(),
            agent,
            ledger,
            reports,
            user,
            _folder: folder,
        })
    }

    /// The name of the model that would answer.
    pub async fn model(&self) -> Result<Option<String>> {
        Ok(self.agent.models().selection(self.user.id).await?.model)
    }

    /// Refuses a check that could never fail or never pass.
    pub async fn validate(&self) -> Result<()> {
        let tools = self.agent.tools_outside_threads(&self.user).await;
        let skills = self.agent.skills().sync(self.user.id).await;
        for check in &self.case.expect {
            for name in check.tools() {
                let is_offered = tools.iter().any(|tool| tool.spec.name == name);
                ensure!(
                    is_offered || name == UNLOAD_SKILL,
                    "there is no tool {name}"
                );
            }
            let rows = self.query_rows(check).await?;
            match check {
                Check::Loaded(name) | Check::NotLoaded(name) => {
                    let is_offered = skills.offered().get(name).is_some();
                    ensure!(is_offered, "there is no skill {name}");
                }
                Check::States(query) | Check::NotStates(query) => {
                    let is_all_numbers = rows.iter().flatten().all(Value::is_number);
                    ensure!(
                        !rows.is_empty() && is_all_numbers,
                        "{query} must give amounts, but gives {}",
                        json!(rows)
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub async fn run(&self) -> Result<Run> {
        let checks = self.prepare_checks().await?;
        let revision_before = self.ledger.revision(self.user.id).await?;
        let mut log = Log::default();
        if let Err(error) = converse(&self.agent, &self.user, self.case, &mut log).await {
            // Such as an attachment that the app refuses. The other runs go on.
            let message = error.to_string();
            log.push(Arc::new(Event::Error {
                message,
                is_stuck: false,
            }));
        }
        if let Some(run) = cut_short(&log) {
            return Ok(run);
        }

        let is_ledger_changed = self.ledger.revision(self.user.id).await? != revision_before;
        let mut problems = Vec::new();
        for check in checks {
            problems.extend(self.grade(check, &log, is_ledger_changed).await);
        }
        let outcome = if problems.is_empty() {
            Outcome::Passed
        } else {
            Outcome::Failed
        };
        Ok(Run::new(outcome, problems, &log))
    }

    pub async fn close(self) {
        self.ledger.store().close().await;
    }

    async fn prepare_checks(&self) -> Result<Vec<PreparedCheck<'a>>> {
        let mut prepared = Vec::new();
        for check in &self.case.expect {
            // A run without skills is judged on the task alone.
            if !self.has_skills && check.is_about_skills() {
                continue;
            }
            let rows_before = self.query_rows(check).await?;
            prepared.push(PreparedCheck { check, rows_before });
        }
        Ok(prepared)
    }

    /// What is wrong, if anything.
    async fn grade(
        &self,
        prepared: PreparedCheck<'_>,
        log: &Log,
        is_ledger_changed: bool,
    ) -> Option<String> {
        let PreparedCheck { check, rows_before } = prepared;
        let rows = match check {
            Check::Ledger { .. } => match self.query_rows(check).await {
                Ok(rows_after) => rows_after,
                Err(error) => return Some(format!("the ledger query failed: {error}")),
            },
            _ => rows_before,
        };
        let evidence = Evidence {
            log,
            is_ledger_changed,
            rows: &rows,
        };
        find_problem(check, &evidence)
    }

    /// What the check's query gives now. A check without a query has no rows.
    async fn query_rows(&self, check: &Check) -> Result<Vec<Vec<Value>>> {
        let Some(query) = check.query() else {
            return Ok(Vec::new());
        };
        let result = self.reports.query(&self.user, Query::new(query)).await?;
        Ok(result.rows)
    }
}

/// The record of a conversation that did not reach its end, and so is not graded.
fn cut_short(log: &Log) -> Option<Run> {
    let error = log.events().iter().find_map(|event| match event.as_ref() {
        Event::Error { message, is_stuck } => Some((message.clone(), *is_stuck)),
        _ => None,
    });
    if log.status() == Some(Status::Waiting) {
        let mut problems = Vec::from_iter(error.map(|(message, _)| message));
        problems.push(format!("asked for more than {MAX_CARDS} approvals"));
        return Some(Run::new(Outcome::Failed, problems, log));
    }
    let (message, is_stuck) = error?;
    let outcome = if is_stuck {
        Outcome::Failed
    } else {
        Outcome::Error
    };
    Some(Run::new(outcome, vec![message], log))
}
