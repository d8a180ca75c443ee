//! `list_tasks`, and `schedule_task`, which changes a task once the user has read what will run.

use agent::tasks::{Definition, Schedule, Task, TaskChange, Tasks};
use agent::{
    ApplyError, Card, GatedTool, Output, Proposal, ReadTool, Section, ToolContext, ToolError,
};
use ledger::text::clip;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use store::{Clock, Tx};

use crate::tools::arguments::{choice, given};
use crate::tools::failure::invalid;

/// Keeps the longest list within the size of a result.
const MAX_LISTED_CHARS: usize = 500;
const WHAT_A_RUN_IS: &str = "Each run is a new chat, and uses your model if one is connected. \
    A change that it proposes waits for your approval.";

pub(crate) struct ListTasks(pub Tasks);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct NoArguments {}

impl ReadTool for ListTasks {
    const NAME: &str = "list_tasks";
    const DESCRIPTION: &str = "List the user's scheduled tasks, and give their time zone.";
    type Arguments = NoArguments;

    async fn run(&self, context: &ToolContext, _: NoArguments) -> Result<Output, ToolError> {
        let tasks = self.0.list(context.user.id).await.map_err(refused)?;
        let tasks: Vec<Value> = tasks.iter().map(listed).collect();
        Ok(Output::new(
            json!({ "tasks": tasks, "timeZone": context.user.time_zone }),
        ))
    }
}

fn listed(task: &Task) -> Value {
    json!({
        "id": task.id,
        "prompt": clip(&task.definition.prompt, MAX_LISTED_CHARS),
        "schedule": task.definition.schedule.line(),
        "nextRun": task.due,
        "paused": task.is_paused(),
        "failuresInARow": task.failures,
    })
}

pub(crate) struct ScheduleTask {
    pub tasks: Tasks,
    pub clock: Clock,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arguments {
    /// create by default
    #[serde(default, deserialize_with = "choice")]
    action: Option<Action>,
    /// From list_tasks; not for create
    id: Option<String>,
    /// The message that starts each run. It may open with /skill-name
    prompt: Option<String>,
    /// Five-field cron, in the user's time zone
    schedule: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Create,
    Update,
    Pause,
    Resume,
    Delete,
}

#[derive(Serialize, Deserialize)]
struct Payload {
    change: TaskChange,
    summary: String,
    /// The task that the card was about, unless it is new.
    before: Option<Before>,
}

#[derive(Serialize, Deserialize)]
struct Before {
    id: String,
    definition: Definition,
}

impl GatedTool for ScheduleTask {
    const NAME: &str = "schedule_task";
    const DESCRIPTION: &str =
        "Create, update, pause, resume or delete a task that runs on a schedule.";
    type Arguments = Arguments;

    async fn preview(
        &self,
        context: &ToolContext,
        arguments: Arguments,
    ) -> Result<Proposal, ToolError> {
        let action = arguments.action.unwrap_or(Action::Create);
        let before = self.chosen_task(context, action, &arguments).await?;
        let old = before.as_ref().map(|before| &before.definition);
        let definition = match (action, old) {
            (Action::Pause | Action::Resume | Action::Delete, Some(old)) => old.clone(),
            _ => definition(context, arguments, old).await?,
        };
        if before.is_none() {
            let checking = self.tasks.check_new(context.user.id, &definition);
            checking.await.map_err(refused)?;
        }

        let id = before.as_ref().map_or(String::new(), |it| it.id.clone());
        let (verb, change) = match action {
            Action::Create => ("Schedule", TaskChange::Add(definition.clone())),
            Action::Update => {
                let definition = definition.clone();
                ("Change", TaskChange::Edit { id, definition })
            }
            Action::Pause => ("Pause", TaskChange::Pause { id }),
            Action::Resume => ("Resume", TaskChange::Resume { id }),
            Action::Delete => ("Delete", TaskChange::Delete { id }),
        };
        let summary = format!("{verb} the task “{}”", definition.name());
        let mut sections = sections(context, &definition, old);
        if matches!(action, Action::Create | Action::Update | Action::Resume) {
            let due = definition.first_due(self.clock.now(), &context.user.zone());
            let first_day = due.map_err(refused)?.date();
            let note = format!("It is next due on {first_day}. {WHAT_A_RUN_IS}");
            sections.push(Section::Note(note));
        }
        let payload = Payload {
            change,
            summary: summary.clone(),
            before,
        };
        Ok(Proposal {
            card: Card { summary, sections },
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let payload: Payload = serde_json::from_slice(&payload)
            .map_err(|error| ApplyError::Refused(ToolError::internal(error)))?;
        if let Some(before) = &payload.before {
            let now = self.tasks.lock_in(tx, context.user.id, &before.id).await;
            if now.map_err(not_applied)?.definition != before.definition {
                return Err(ApplyError::Stale);
            }
        }
        if let TaskChange::Add(definition) = &payload.change {
            let checking = self.tasks.check_new_in(tx, context.user.id, definition);
            checking.await.map_err(not_applied)?;
        }
        let applying = self.tasks.apply_in(tx, &context.user, payload.change);
        let id = applying.await.map_err(not_applied)?;
        Ok(Output::new(json!({ "id": id, "summary": payload.summary })))
    }
}

impl ScheduleTask {
    /// `None` for a new one.
    async fn chosen_task(
        &self,
        context: &ToolContext,
        action: Action,
        arguments: &Arguments,
    ) -> Result<Option<Before>, ToolError> {
        let user = context.user.id;
        match (action, given(arguments.id.clone())) {
            (Action::Create, None) => Ok(None),
            (Action::Create, Some(_)) => Err(invalid(
                "Send `action` with an `id`, or leave `id` out for a new task.",
            )),
            (_, None) => Err(invalid("Send the task's `id`, from list_tasks.")),
            (_, Some(id)) => {
                let mut tasks = self.tasks.list(user).await.map_err(refused)?.into_iter();
                let Some(task) = tasks.find(|task| task.id == id.trim()) else {
                    return Err(refused(agent::Error::NotFound("task")));
                };
                Ok(Some(Before {
                    id: task.id,
                    definition: task.definition,
                }))
            }
        }
    }
}

/// What is not given stays as it is in `old`.
async fn definition(
    context: &ToolContext,
    arguments: Arguments,
    old: Option<&Definition>,
) -> Result<Definition, ToolError> {
    let prompt = given(arguments.prompt).or(old.map(|old| old.prompt.clone()));
    let line = given(arguments.schedule).or(old.map(|old| old.schedule.line().to_owned()));
    let (Some(prompt), Some(line)) = (prompt, line) else {
        return Err(invalid("A new task needs `prompt` and `schedule`."));
    };
    let schedule = Schedule::parse(&line).map_err(refused)?;
    let skills = context.skills.sync(context.user.id).await;
    Definition::new(&prompt, schedule, &skills).map_err(refused)
}

fn sections(context: &ToolContext, new: &Definition, old: Option<&Definition>) -> Vec<Section> {
    let text = |title: &str, text: &str| Section::Text {
        title: title.to_owned(),
        text: text.to_owned(),
    };
    let mut when = format!("{} ({})", new.schedule.in_words(), context.user.time_zone);
    if let Some(old) = old.filter(|old| old.schedule != new.schedule) {
        when = format!("{} → {when}", old.schedule.in_words());
    }
    let mut sections = vec![text("When", &when), text("Prompt", &new.prompt)];
    if let Some(old) = old.filter(|old| old.prompt != new.prompt) {
        sections.push(text("In place of", &old.prompt));
    }
    sections
}

fn refused(error: agent::Error) -> ToolError {
    match error {
        agent::Error::Database(_) | agent::Error::Unreadable(_) => ToolError::internal(error),
        _ => ToolError::plain("invalid_arguments", error),
    }
}

fn not_applied(error: agent::Error) -> ApplyError {
    match error {
        agent::Error::Database(cause) => ApplyError::Database(cause),
        _ => ApplyError::Refused(refused(error)),
    }
}
