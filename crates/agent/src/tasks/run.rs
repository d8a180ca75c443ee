//! What is kept of a task's runs: how each ended, and what it cost.

use sqlx::FromRow;

use crate::thread::event::{Event, Status, Usage};
use crate::thread::log::Log;

const MICROS_PER_DOLLAR: f64 = 1e6;

#[derive(Debug, Clone, Copy, Default, PartialEq, FromRow)]
pub struct Cost {
    /// In and out together.
    pub tokens: i64,
    pub(crate) micro_dollars: Option<i64>,
}

impl Cost {
    /// In US dollars. `None` if the model's price is not known.
    pub fn dollars(&self) -> Option<f64> {
        let micros = self.micro_dollars?;
        Some(micros as f64 / MICROS_PER_DOLLAR)
    }
}

impl From<Usage> for Cost {
    fn from(usage: Usage) -> Self {
        let in_micros = |dollars: f64| (dollars * MICROS_PER_DOLLAR).round() as i64;
        Self {
            tokens: (usage.input + usage.output) as i64,
            micro_dollars: usage.cost.map(in_micros),
        }
    }
}

#[derive(Debug)]
pub struct TaskRun {
    /// `None` once the user has deleted it.
    pub thread: Option<String>,
    pub started_at: i64,
    /// `None` while it lasts.
    pub status: Option<Status>,
    pub error: Option<String>,
    pub cost: Cost,
}

#[derive(Debug)]
pub struct History {
    /// The last few, newest first.
    pub latest: Vec<TaskRun>,
    /// Of all runs.
    pub count: i64,
    pub cost: Cost,
}

/// How a run ended.
pub struct Ending {
    pub status: Status,
    pub error: Option<String>,
    pub cost: Cost,
}

impl Ending {
    /// `None` while the thread's first run lasts. What the user does there later is not the task's.
    pub fn of(log: &Log) -> Option<Self> {
        let mut usages = Vec::new();
        let mut error = None;
        for event in log.events() {
            match &**event {
                Event::Reply(reply) => usages.push(reply.usage),
                // PostgreSQL cannot store a NUL in text.
                Event::Error { message, .. } => error = Some(message.replace('\0', " ")),
                Event::Done { status } => {
                    return Some(Self {
                        status: *status,
                        error,
                        cost: usages.into_iter().sum::<Usage>().into(),
                    });
                }
                _ => {}
            }
        }
        None
    }

    pub fn of_deleted_thread() -> Self {
        Self {
            status: Status::Stopped,
            error: None,
            cost: Cost::default(),
        }
    }
}
