//! A call that saves a skill has the skill's text in its arguments, which go out of date with it.

use std::collections::{HashMap, HashSet};

use rig_core::message::ToolFunction;
use serde_json::json;
use skills_core::{Registry, Skill};

use crate::skills::tools::{OUTDATED, is_current_version, version};
use crate::thread::event::{Event, ToolResult};
use crate::thread::log::Log;
use crate::tool::output::Output;

/// What a host must call its tool that saves skills. The tool takes the skill's `name`, and
/// answers with [`saved_output`].
pub const SAVE_TOOL: &str = "save_skill";

pub fn saved_output(skill: &Skill) -> Output {
    Output::new(json!({
        "name": skill.name,
        "version": version(skill),
        "summary": format!("Saved the skill {}", skill.name),
    }))
}

/// Where a call is: its reply's index in the log, and its position in that reply.
pub type CallPosition = (usize, usize);

/// The calls that saved a skill which is no longer on offer as it was, and the failed or denied
/// attempts that led up to them.
pub fn outdated_saves(log: &Log, offered: &Registry) -> HashSet<CallPosition> {
    let mut outdated = HashSet::new();
    let mut is_next_save_outdated = HashMap::new();
    let mut saves: Vec<&ToolResult> = Vec::new();
    for (index, event) in log.events().iter().enumerate().rev() {
        match &**event {
            Event::Result(result) if result.ok && result.name == SAVE_TOOL => saves.push(result),
            Event::Reply(reply) => {
                for call in reply.calls().filter(|call| call.name == SAVE_TOOL) {
                    let name = call.arguments.get("name").and_then(|name| name.as_str());
                    let name = name.unwrap_or_default().trim();
                    if let Some(save) = saves.iter().find(|save| save.call == call.index) {
                        let is_current = is_current_version(&save.output(), offered);
                        is_next_save_outdated.insert(name, !is_current);
                    }
                    if is_next_save_outdated.get(name) == Some(&true) {
                        outdated.insert((index, call.index));
                    }
                }
                saves.clear();
            }
            _ => {}
        }
    }
    outdated
}

/// Keeps only the skill's name.
pub fn leave_out_text(call: &mut ToolFunction) {
    call.arguments.retain(|argument, _| argument == "name");
    call.arguments.insert("omitted".into(), OUTDATED.into());
    call.invalid_arguments = None;
}
