//! The tools that a skill starts with. Running them as it loads saves a call to the model.

use serde_json::json;

use crate::thread::event::{Event, Reply};
use crate::thread::log::Log;
use crate::tool::toolbox::Toolbox;

/// A reply that calls them, for the skills that were loaded since the latest reply.
pub fn starting_calls(log: &Log, toolbox: &Toolbox) -> Option<Reply> {
    let newest_first = log.events().iter().rev().map(|event| &**event);
    let since_reply = newest_first.take_while(|event| !matches!(event, Event::Reply(_)));
    let loaded = since_reply.filter_map(|event| match event {
        Event::Skill {
            name, active: true, ..
        } => toolbox.catalog.offered().get(name),
        _ => None,
    });
    let calls: Vec<_> = loaded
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
