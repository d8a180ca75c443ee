//! What a task is.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use store::UserId;

use crate::error::{Error, Result};
use crate::message::Message;
use crate::skills::catalog::Catalog;
use crate::tasks::schedule::{Schedule, moment_of};
use crate::thread::threads::title_from;

pub const MAX_PROMPT_CHARS: usize = 2000;
/// A task is paused when this many runs in a row have failed.
pub const MAX_FAILURES: i64 = 3;

/// What the user says of a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Sent as the user's message, so it can open with `/skill`.
    pub prompt: String,
    pub schedule: Schedule,
}

impl Definition {
    /// Nobody watches a run, so what could not work is refused now.
    pub fn new(prompt: &str, schedule: Schedule, skills: &Catalog) -> Result<Self> {
        let prompt = prompt.trim().replace("\r\n", "\n");
        if prompt.is_empty() {
            return Err(Error::Refused("Say what the task should do.".into()));
        }
        if prompt.chars().count() > MAX_PROMPT_CHARS {
            return Err(Error::TooLarge(format!(
                "A task's prompt can be {MAX_PROMPT_CHARS} characters at most. \
                 Put longer instructions in a skill."
            )));
        }
        if prompt.contains('\0') {
            return Err(Error::Refused("Text cannot hold a NUL character.".into()));
        }
        let definition = Self { prompt, schedule };
        definition.check_skills(skills)?;
        Ok(definition)
    }

    /// Refuses if a skill that the prompt names is not on offer.
    pub(crate) fn check_skills(&self, skills: &Catalog) -> Result<()> {
        for name in Message::from(self.prompt.as_str()).named_skills() {
            if skills.offered().get(&name).is_none() {
                return Err(Error::Refused(format!(
                    "There is no skill called “{name}”, or it is switched off."
                )));
            }
        }
        Ok(())
    }

    /// The prompt's opening words. "/weekly-report" is "Weekly report".
    pub fn name(&self) -> String {
        let title = title_from(&self.prompt);
        let Some(command) = title.strip_prefix('/') else {
            return title;
        };
        let (skill, rest) = command.split_once(' ').unwrap_or((command, ""));
        let mut name = skill.trim_end_matches([',', ':', '.']).replace('-', " ");
        if let Some(initial) = name.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        if rest.is_empty() {
            name
        } else {
            format!("{name}: {rest}")
        }
    }

    /// The time on the user's clock of the first run after `now`.
    pub fn first_due(&self, now: Timestamp, zone: &TimeZone) -> Result<DateTime> {
        let due = self.schedule.next(now, zone);
        due.ok_or_else(|| Error::Refused("That schedule names a day that never comes.".into()))
    }
}

#[derive(Debug, Clone)]
pub struct Task {
    pub id: String,
    pub user: UserId,
    pub definition: Definition,
    /// The next run, on the user's clock. `None` while the task is paused.
    pub due: Option<DateTime>,
    /// How many runs in a row have failed.
    pub failures: i64,
}

impl Task {
    pub fn next_run(&self, zone: &TimeZone) -> Option<Timestamp> {
        self.due.map(|due| moment_of(due, zone))
    }

    pub fn is_paused(&self) -> bool {
        self.due.is_none()
    }

    pub fn is_paused_by_failures(&self) -> bool {
        self.is_paused() && self.failures >= MAX_FAILURES
    }
}
