//! One run of one case, with a database and an agent of its own.

use std::sync::Arc;

use agent::model::ServerSettings;
use agent::{Agent, Cursor, Decision, Event, Log, Message, Status, Usage};
use anyhow::{Result, ensure};
use finance_tools::Finance;
use futures::TryStreamExt;
use ledger::Ledger;
use ledger::text::clip;
use reports::{Query, Reports};
use serde::Serialize;
use serde_json::{Value, json};
use store::{Store, User};
use tempfile::TempDir;

use super::case::Case;
use super::check::{Check, Evidence};
use super::suite::Skills;

/// Each decision starts a new run, so the agent's own limit on steps cannot end such a loop.
const MAX_CARDS: usize = 20;
const MAX_TRACE_CHARS: usize = 600;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The provider or the app failed, so nothing was graded.
    Error,
}

#[derive(Serialize)]
pub struct Run {
    pub outcome: Outcome,
    pub problems: Vec<String>,
    /// The harness held a call back until the model had read a skill.
    pub governed: bool,
    pub model_calls: usize,
    pub tool_calls: usize,
    pub usage: Usage,
    pub trace: Vec<String>,
}

pub struct Trial<'a> {
    case: &'a Case,
    has_skills: bool,
    agent: Agent,
    ledger: Ledger,
    reports: Reports,
    user: User,
    _folder: TempDir,
}

impl<'a> Trial<'a> {
    pub async fn set_up(
        case: &'a Case,
        skills: Option<&Skills>,
        models: &ServerSettings,
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let store = Store::sqlite(&folder.path().join("eval.db"), schema::MIGRATIONS).await?;
        let (ledger, user) = (Ledger::new(store.clone()), store.owner().await?);
        case.ledger.load(&ledger, &user).await?;
        let reports = Reports::new(ledger.clone());
        let host = Arc::new(Finance::new(reports.clone()));
        let built_in = skills
            .map(|skills| skills.built_in.clone())
            .unwrap_or_default();
        let agent = Agent::new(store, host, built_in, models.clone());
        for skill in skills.iter().flat_map(|skills| &skills.own) {
            agent.save_skill(user.id, skill.clone()).await?;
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

    /// Refuses a check that could never fail or never pass. Returns the name of the model.
    pub async fn validate(self) -> Result<Option<String>> {
        let tools = self.agent.tools_outside_threads(&self.user).await;
        let catalog = self.agent.skills().sync(self.user.id).await;
        for check in &self.case.expect {
            for tool in check.tools().filter(|tool| *tool != "unload_skill") {
                ensure!(
                    tools.iter().any(|offered| offered.spec.name == tool),
                    "there is no tool {tool}"
                );
            }
            let rows = self.rows(check).await?;
            match check {
                Check::Loaded(skill) | Check::NotLoaded(skill) => {
                    ensure!(
                        catalog.offered().get(skill).is_some(),
                        "there is no skill {skill}"
                    );
                }
                Check::States(query) | Check::NotStates(query) => ensure!(
                    !rows.is_empty() && rows.iter().flatten().all(Value::is_number),
                    "{query} must give amounts, but gives {}",
                    json!(rows)
                ),
                _ => {}
            }
        }
        let model = self.agent.models().selection(self.user.id).await?.model;
        self.ledger.store().close().await;
        Ok(model)
    }

    async fn rows(&self, check: &Check) -> Result<Vec<Vec<Value>>> {
        let Some(query) = check.query() else {
            return Ok(Vec::new());
        };
        Ok(self
            .reports
            .query(&self.user, Query::new(query))
            .await?
            .rows)
    }

    pub async fn run(self) -> Result<Run> {
        let mut checks = Vec::new();
        for check in self
            .case
            .expect
            .iter()
            .filter(|it| self.has_skills || !it.is_about_skills())
        {
            checks.push((check, self.rows(check).await?));
        }
        let revision = self.ledger.revision(self.user.id).await?;
        let mut log = Log::default();
        // Such as an attachment that the app refuses. The other runs go on.
        if let Err(error) = self.converse(&mut log).await {
            log.push(
                Event::Error {
                    message: error.to_string(),
                }
                .into(),
            );
        }
        let is_changed = self.ledger.revision(self.user.id).await? != revision;

        let events = || log.events().iter().map(Arc::as_ref);
        let error = events().find_map(|event| match event {
            Event::Error { message } => Some(message.clone()),
            _ => None,
        });
        let (mut outcome, mut problems) = (Outcome::Failed, Vec::from_iter(error));
        if log.status() == Some(Status::Waiting) {
            problems.push(format!("asked for more than {MAX_CARDS} approvals"));
        } else if let Some(error) = problems.first() {
            // The agent begins with these words when it ends a run that goes in circles.
            if !error.starts_with("The model ") {
                outcome = Outcome::Error;
            }
        } else {
            for (check, rows_before) in checks {
                let rows = match check {
                    Check::Ledger { .. } => self.rows(check).await,
                    _ => Ok(rows_before),
                };
                problems.extend(match rows {
                    Ok(rows) => check.grade(Evidence {
                        log: &log,
                        is_changed,
                        rows: &rows,
                    }),
                    Err(error) => Some(format!("the ledger query failed: {error}")),
                });
            }
        }
        self.ledger.store().close().await;
        let results = || {
            log.exchanges(0..log.events().len())
                .into_iter()
                .map(|it| it.result)
        };
        Ok(Run {
            outcome: if problems.is_empty() {
                Outcome::Passed
            } else {
                outcome
            },
            problems,
            governed: results()
                .flatten()
                .any(|it| it.output()["error"] == "read_skill_first"),
            model_calls: events()
                .filter(|event| matches!(event, Event::Reply(_)))
                .count(),
            tool_calls: results().count(),
            usage: log.usage(),
            trace: events()
                .flat_map(trace)
                .map(|line| clip(&line, MAX_TRACE_CHARS))
                .collect(),
        })
    }

    /// Plays the user's part, until the messages run out or a run does not finish.
    async fn converse(&self, log: &mut Log) -> Result<()> {
        let Self {
            agent, user, case, ..
        } = self;
        let thread = agent.create_thread(user.id).await?;
        let mut files = Vec::new();
        if let Some((name, content)) = &case.attachment {
            files.push(agent.save_file(user.id, name, content.clone()).await?);
        }
        let mut denial = case.deny.clone().map(|reason| Decision::Deny {
            reason: Some(reason),
        });
        for text in &case.messages {
            let message = Message {
                text: text.clone(),
                files: std::mem::take(&mut files),
            };
            agent.send(user, &thread, message).await?;
            self.catch_up(&thread, log).await?;
            for _ in 0..MAX_CARDS {
                let Some(card) = agent.pending_approvals(user.id).await?.into_iter().next() else {
                    break;
                };
                agent
                    .decide(user, &card.id, denial.take().unwrap_or(Decision::Approve))
                    .await?;
                self.catch_up(&thread, log).await?;
            }
            if log.status() != Some(Status::Finished) {
                break;
            }
        }
        Ok(())
    }

    /// Adds to `log` until the run ends or waits.
    async fn catch_up(&self, thread: &str, log: &mut Log) -> Result<()> {
        let updates = self
            .agent
            .follow(self.user.id, thread, Cursor::at(log.events().len()));
        for update in updates.try_concat().await? {
            if let agent::Update::Event { event, .. } = update {
                log.push(event);
            }
        }
        Ok(())
    }
}

fn trace(event: &Event) -> Vec<String> {
    match event {
        Event::User { text, .. } => vec![format!("user: {text}")],
        Event::Reply(reply) => {
            let text = Some(reply.text()).filter(|text| !text.is_empty());
            let calls = reply
                .calls()
                .map(|it| format!("call: {} {}", it.name, json!(it.arguments)));
            text.map(|text| format!("model: {text}"))
                .into_iter()
                .chain(calls)
                .collect()
        }
        Event::Result(result) => vec![format!("result: {} {}", result.name, result.output())],
        Event::Approval { summary, .. } => vec![format!("card: {summary}")],
        _ => Vec::new(),
    }
}
