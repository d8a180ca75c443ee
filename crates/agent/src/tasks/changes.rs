//! What a user can do to their tasks, on a page, by a script or by an approved card.

use serde::{Deserialize, Serialize};
use store::{Store, Tx, User, UserId};

use crate::error::{Error, Result};
use crate::storage::tasks;
use crate::tasks::task::{Definition, Task};

pub const MAX_TASKS: usize = 20;

/// A card's payload may hold one, so those already stored must keep loading.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskChange {
    Add(Definition),
    Edit { id: String, definition: Definition },
    Pause { id: String },
    Resume { id: String },
    Delete { id: String },
}

/// Every user's tasks. Cheap to clone.
#[derive(Clone)]
pub struct Tasks {
    store: Store,
}

impl Tasks {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// Oldest first.
    pub async fn list(&self, user: UserId) -> Result<Vec<Task>> {
        tasks::of_user(self.store.reader(), user).await
    }

    pub async fn get(&self, user: UserId, id: &str) -> Result<Task> {
        tasks::find(self.store.reader(), user, id).await
    }

    /// Reads the task, which nobody else can then change before `tx` ends.
    pub async fn lock_in(&self, tx: &mut Tx, user: UserId, id: &str) -> Result<Task> {
        tasks::lock(tx, user, id).await
    }

    /// Refuses if the user can have no more tasks, or has this one. A person who asks twice, as
    /// from a second tab, does not mean to pay for each run twice.
    pub async fn check_new(&self, user: UserId, definition: &Definition) -> Result<()> {
        check_new(&self.list(user).await?, definition)
    }

    /// [`Self::check_new`] again, for a card that has waited.
    pub async fn check_new_in(
        &self,
        tx: &mut Tx,
        user: UserId,
        definition: &Definition,
    ) -> Result<()> {
        tasks::lock_all(tx, user).await?;
        check_new(&tasks::of_user(&mut **tx, user).await?, definition)
    }

    /// Returns the task's id.
    pub async fn apply(&self, user: &User, change: TaskChange) -> Result<String> {
        let mut tx = self.store.begin().await?;
        let id = self.apply_in(&mut tx, user, change).await?;
        tx.commit().await?;
        Ok(id)
    }

    pub async fn apply_in(&self, tx: &mut Tx, user: &User, change: TaskChange) -> Result<String> {
        let now = self.store.clock().now();
        let zone = user.zone();
        match change {
            TaskChange::Add(definition) => {
                let due = definition.first_due(now, &zone)?;
                tasks::lock_all(tx, user.id).await?;
                check_room(&tasks::of_user(&mut **tx, user.id).await?)?;
                tasks::insert(tx, user.id, &definition, due, now.as_millisecond()).await
            }
            TaskChange::Edit { id, definition } => {
                let due = definition.first_due(now, &zone)?;
                let mut task = tasks::lock(tx, user.id, &id).await?;
                if !task.is_paused() && definition.schedule != task.definition.schedule {
                    task.due = Some(due);
                }
                task.definition = definition;
                tasks::update(tx, &task).await?;
                Ok(id)
            }
            TaskChange::Pause { id } => {
                let mut task = tasks::lock(tx, user.id, &id).await?;
                task.due = None;
                tasks::update(tx, &task).await?;
                Ok(id)
            }
            TaskChange::Resume { id } => {
                let mut task = tasks::lock(tx, user.id, &id).await?;
                // What fell due during the pause is not made up for.
                if task.is_paused() {
                    task.due = Some(task.definition.first_due(now, &zone)?);
                    task.failures = 0;
                    tasks::update(tx, &task).await?;
                }
                Ok(id)
            }
            TaskChange::Delete { id } => {
                tasks::delete(tx, user.id, &id).await?;
                Ok(id)
            }
        }
    }
}

fn check_new(tasks: &[Task], definition: &Definition) -> Result<()> {
    if let Some(same) = tasks.iter().find(|task| task.definition == *definition) {
        let state = if same.is_paused() { ", paused" } else { "" };
        return Err(Error::Refused(format!(
            "You already have this task{state}."
        )));
    }
    check_room(tasks)
}

fn check_room(tasks: &[Task]) -> Result<()> {
    if tasks.len() >= MAX_TASKS {
        return Err(Error::Refused(format!(
            "You can have {MAX_TASKS} scheduled tasks at most. Delete one first."
        )));
    }
    Ok(())
}
