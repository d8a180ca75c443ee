//! What the agent is given: the prompt, the tools and the user's lasting facts.

use agent::tasks::Tasks;
use agent::{Attached, File, Host, Log, Objection, OfflineStep, Reply, Review, Tool, ToolContext};
use async_trait::async_trait;
use ledger::Ledger;
use reports::Reports;
use skills_core::{Skill, ToolDef};
use store::{Store, User, UserId};

use crate::tools::change::{Change, Gated};
use crate::tools::{
    budgets, bundled, chart, edits, import, log, memory, receipts, save_skill, schema, sql, tasks,
};
use crate::{attachments, figures, notes, objection, offline, undone};

/// Cheap to clone.
#[derive(Clone)]
pub struct Finance {
    pub store: Store,
    pub ledger: Ledger,
    pub reports: Reports,
}

impl Finance {
    pub fn new(reports: Reports) -> Self {
        Self {
            store: reports.ledger().store().clone(),
            ledger: reports.ledger().clone(),
            reports,
        }
    }

    fn gated<C: Change>(&self) -> Tool {
        Tool::gated(Gated::<C>::new(self.reports.clone()))
    }
}

#[async_trait]
impl Host for Finance {
    fn prompt(&self) -> &str {
        include_str!("prompt.txt").trim_ascii_end()
    }

    fn core_tools(&self) -> Vec<Tool> {
        vec![
            Tool::read(schema::DescribeSchema(self.reports.clone())),
            Tool::read(sql::RunSql(self.reports.clone())),
            Tool::read(chart::RenderChart(self.reports.clone())),
            Tool::gated(log::LogTransactions {
                ledger: self.ledger.clone(),
            }),
            self.gated::<memory::Remember>(),
        ]
    }

    fn hidden_tools(&self) -> Vec<Tool> {
        vec![
            self.gated::<edits::EditTransactions>(),
            self.gated::<edits::SplitTransactions>(),
            self.gated::<edits::LinkTransfers>(),
            self.gated::<edits::PayBack>(),
            self.gated::<edits::DeleteTransactions>(),
            self.gated::<edits::CategorizePayees>(),
            self.gated::<edits::TidyUp>(),
            self.gated::<edits::EditCategory>(),
            self.gated::<edits::GroupCategories>(),
            self.gated::<edits::EditAccount>(),
            self.gated::<edits::RecordBalances>(),
            self.gated::<edits::CloseAccount>(),
            self.gated::<edits::AddRecurring>(),
            self.gated::<edits::CorrectRecurring>(),
            self.gated::<edits::SetRate>(),
            self.gated::<edits::SaveRule>(),
            self.gated::<edits::AnswerQuestion>(),
            Tool::gated(import::ImportStatement {
                heavy_work: self.reports.heavy_work().clone(),
                ledger: self.ledger.clone(),
            }),
            self.gated::<budgets::SetBudgets>(),
            Tool::gated(receipts::LogDocument {
                heavy_work: self.reports.heavy_work().clone(),
                ledger: self.ledger.clone(),
            }),
            Tool::gated(save_skill::SaveSkill {
                heavy_work: self.reports.heavy_work().clone(),
            }),
            Tool::read(tasks::ListTasks(Tasks::new(self.store.clone()))),
            Tool::gated(tasks::ScheduleTask {
                tasks: Tasks::new(self.store.clone()),
                clock: self.store.clock().clone(),
            }),
        ]
    }

    fn bundled_tool(&self, skill: &Skill, tool: &ToolDef) -> Option<Tool> {
        bundled::tool(&self.reports, skill, tool)
    }

    fn check_skill(&self, skill: &Skill) -> Result<(), String> {
        bundled::check_skill(skill)
    }

    async fn attach(&self, context: &ToolContext, file: &File) -> Result<Attached, String> {
        // Only a statement is read here, which is heavy work.
        let _turn = if file.is_document() {
            None
        } else {
            Some(self.reports.heavy_work().turn(context.user.id).await)
        };
        attachments::introduce(&self.ledger, &context.user, file).await
    }

    async fn notes(&self, user: &User) -> Result<String, String> {
        notes::about(&self.reports, user).await.map_err(not_started)
    }

    async fn news(&self, user: &User, log: &Log) -> Result<Vec<String>, String> {
        let news = undone::news(&self.ledger, user.id, log).await;
        news.map_err(not_started)
    }

    async fn files_in_use(&self, user: UserId) -> Result<Vec<String>, String> {
        let attached = async {
            let mut ids = self.ledger.read(user).await?.attached_files().await?;
            if let Some(mut set_aside) = self.ledger.read_set_aside(user).await? {
                ids.extend(set_aside.attached_files().await?);
            }
            ledger::Result::<_>::Ok(ids)
        };
        attached.await.map_err(|error| error.to_string())
    }

    fn review(&self, log: &Log, text: &str) -> Option<Review> {
        figures::review(log, text)
    }

    fn objection(&self, prompt: &str, log: &Log, answer: &Reply) -> Option<Objection> {
        objection::to_answer(prompt, log, answer)
    }

    async fn offline(&self, context: &ToolContext, log: &Log) -> OfflineStep {
        offline::step(&self.reports, context, log).await
    }
}

fn not_started(error: impl std::fmt::Display) -> String {
    tracing::error!(%error, "could not read the ledger for a chat");
    "The database could not be reached, so the answer was not started.".into()
}
