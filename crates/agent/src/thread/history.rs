//! The one place where a log becomes what a model sees. It cannot reach artifacts.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use rig_core::message::{Message, UserContent};
use skills_core::{Registry, Skill};

use crate::skills::saving::outdated_saves;
use crate::thread::event::{Attachment, Event};
use crate::thread::log::Log;
use crate::thread::messages::Builder;
use crate::tool::spec::ToolSpec;

const DROPPED_TURNS: &str =
    "[Earlier messages were left out to fit the context window. Say so if you need them.]";

/// Everything besides the log that shapes a request.
pub struct Window<'a> {
    pub prompt: &'a str,
    pub tools: &'a [ToolSpec],
    pub skills: &'a Registry,
    /// For the latest user message.
    pub documents: &'a [UserContent],
    pub tokens: usize,
    pub today: Date,
}

/// The indexes in the log before which tool results, and whole turns, are left out.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub results_before: usize,
    pub turns_before: usize,
}

impl Cut {
    /// The latest cut. One that was made for a smaller window does not count. Nor does one whose
    /// run ended with no reply to it: the history may not have been what was too long.
    pub fn in_force(log: &Log, window: &Window) -> Self {
        let mut ended_unanswered = false;
        for event in log.events().iter().rev() {
            match **event {
                Event::Done { .. } => ended_unanswered = true,
                Event::Reply(_) => ended_unanswered = false,
                Event::Trimmed {
                    results_before,
                    turns_before,
                    window: tokens_then,
                } if tokens_then >= window.tokens && !ended_unanswered => {
                    return Self {
                        results_before,
                        turns_before,
                    };
                }
                _ => {}
            }
        }
        Self::default()
    }
}

pub struct History {
    pub messages: Vec<Message>,
    /// An estimate.
    pub tokens: usize,
    /// Identifies these messages. It is stored with the reply to them.
    pub prefix: String,
}

impl History {
    pub fn build(log: &Log, window: &Window) -> Self {
        Self::build_with(log, window, Cut::in_force(log, window))
    }

    pub fn build_with(log: &Log, window: &Window, cut: Cut) -> Self {
        let mut builder = Builder::new(window);
        let skills = skills_by_activation(log, window.skills);
        if cut.turns_before > 0 {
            builder.add_to_prefix(cut.turns_before.to_string());
            builder.add_user_text(DROPPED_TURNS.into());
            // A skill stays in force when the turn that loaded it is left out.
            for (_, skill) in skills.range(..cut.turns_before) {
                builder.add_skill(skill, None);
            }
        }

        let outdated = outdated_saves(log, window.skills);
        let latest_turn = log.turn_start();
        let retracted = retracted_events(log);
        for (index, event) in log.events().iter().enumerate().skip(cut.turns_before) {
            match &**event {
                Event::Note { text } => {
                    builder.end_step();
                    builder.add_user_text(format!("[{text}]"));
                }
                Event::Skill { call, .. } => {
                    if let Some(skill) = skills.get(&index) {
                        builder.add_skill(skill, call.filter(|_| !retracted.contains(&index)));
                    }
                }
                // Of a turn that was taken back, only the two above still hold.
                _ if retracted.contains(&index) => {}
                Event::User { text, today, files } => {
                    builder.end_step();
                    let earlier_day = Some(*today).filter(|day| *day != window.today);
                    builder.add_user_text(user_text(text, files, earlier_day));
                    if index == latest_turn {
                        builder.add_documents(window.documents);
                    }
                }
                // An unfinished reply is worth knowing of only if the user went on from it.
                Event::Reply(reply) if reply.partial => builder.set_partial_reply(Some(reply)),
                Event::Retried => builder.set_partial_reply(None),
                // Its turn is over, and it would only be a bad example.
                Event::Reply(reply) if reply.is_sent_back() && index < latest_turn => {}
                Event::Reply(reply) if reply.is_automatic => builder.start_automatic_calls(),
                Event::Reply(reply) => {
                    builder.end_step();
                    builder.add_reply(reply, |call| outdated.contains(&(index, call)));
                    if let Some(objection) = &reply.objection {
                        builder.add_to_prefix(format!("sent back {index}"));
                        builder.add_user_text(format!("[The user did not see that. {objection}]"));
                    }
                }
                Event::Result(result) => {
                    builder.add_result(result, window.skills, index < cut.results_before);
                }
                // These are for the user.
                Event::Approval { .. }
                | Event::Artifact { .. }
                | Event::Trimmed { .. }
                | Event::Error { .. }
                | Event::Retracted
                | Event::Done { .. } => {}
            }
        }
        builder.finish()
    }
}

fn retracted_events(log: &Log) -> HashSet<usize> {
    log.turns_newest_first()
        .filter(|turn| log.is_retracted(turn.clone()))
        .flatten()
        .collect()
}

/// The current text of each active skill, by the index of the event that activated it.
fn skills_by_activation<'a>(log: &Log, offered: &'a Registry) -> BTreeMap<usize, &'a Skill> {
    let mut skills = BTreeMap::new();
    for active in log.active_skills() {
        if let Some(skill) = offered.get(active.name) {
            skills.insert(active.since, &**skill);
        }
    }
    skills
}

/// Today's date is in the prompt and not here, where a small model takes it for part of the question.
fn user_text(text: &str, files: &[Attachment], earlier_day: Option<Date>) -> String {
    let sent = earlier_day.map(|day| format!("[Sent on {}]", day.strftime("%A %F")));
    let mut parts: Vec<&str> = sent.as_deref().into_iter().collect();
    parts.push(text);
    parts.extend(files.iter().map(|file| file.note.as_str()));
    parts.join("\n\n")
}
