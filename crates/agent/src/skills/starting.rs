//! The tools that a skill starts with. Running them as it loads saves a call to the model.

use std::collections::BTreeSet;

use serde_json::json;

use crate::message::Message;
use crate::skills::tools::SkillTool;
use crate::thread::event::{Event, Reply};
use crate::thread::log::Log;
use crate::tool::toolbox::Toolbox;

/// A reply that calls them, for the skills that were asked for since the latest reply.
pub fn starting_calls(log: &Log, toolbox: &Toolbox) -> Option<Reply> {
    let newest_first = log.events().iter().rev().map(|event| &**event);
    let since_reply = newest_first.take_while(|event| !matches!(event, Event::Reply(_)));
    let names: BTreeSet<String> = since_reply.flat_map(skills_asked_for).collect();
    let calls: Vec<_> = names
        .iter()
        .filter_map(|name| toolbox.catalog.offered().get(name))
        .flat_map(|skill| {
            let is_own = |name: &&str| skill.tools.iter().any(|tool| tool.name == *name);
            skill.starts_with().filter(is_own)
        })
        .filter(|name| toolbox.is_read_only(name))
        .map(|name| (name, json!({})))
        .collect();
    if calls.is_empty() {
        return None;
    }
    let mut reply = Reply::calling(calls);
    reply.is_automatic = true;
    Some(reply)
}

/// One that is loaded already counts too: its earlier results may be out of date.
fn skills_asked_for(event: &Event) -> Vec<String> {
    match event {
        Event::Skill {
            name, active: true, ..
        } => vec![name.clone()],
        Event::User { text, .. } => Message::from(text.as_str()).named_skills(),
        Event::Result(result) if result.ok && result.name.parse() == Ok(SkillTool::Load) => {
            Vec::from_iter(result.output()["name"].as_str().map(str::to_owned))
        }
        _ => Vec::new(),
    }
}
