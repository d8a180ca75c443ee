//! One user's skills at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use skills_core::{Registry, Skill};
use strum::{EnumString, IntoStaticStr};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Switch {
    /// Loaded when the model or the user asks.
    #[default]
    OnDemand,
    AlwaysOn,
    Off,
}

impl Switch {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

pub struct Catalog {
    built_in: Registry,
    pub(super) own: BTreeMap<String, Arc<Skill>>,
    pub(super) switches: BTreeMap<String, Switch>,
    offered: Registry,
}

impl Catalog {
    pub(super) fn new(
        built_in: &Registry,
        own: BTreeMap<String, Arc<Skill>>,
        switches: BTreeMap<String, Switch>,
    ) -> Self {
        let all = built_in.with(own.values().cloned());
        let switched_on = all
            .iter()
            .filter(|skill| switches.get(&skill.name) != Some(&Switch::Off));
        Self {
            offered: Registry::default().with(switched_on.cloned()),
            built_in: built_in.clone(),
            own,
            switches,
        }
    }

    /// What the model can load. A built-in skill wins a name.
    pub fn offered(&self) -> &Registry {
        &self.offered
    }

    /// The user's uploads, also those switched off or hidden by a built-in one. Only scripts have
    /// their content here; `Skills::whole` has the rest.
    pub fn own(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.own.values()
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.get(name).is_some()
    }

    pub fn switch(&self, name: &str) -> Switch {
        self.switches.get(name).copied().unwrap_or_default()
    }

    /// The host's hidden tools that the skill brings. Only a built-in skill can bring any.
    pub(crate) fn brought_by<'a>(&self, skill: &'a Skill) -> Vec<&'a str> {
        if self.is_built_in(&skill.name) {
            skill.brings().collect()
        } else {
            Vec::new()
        }
    }

    /// The skills on offer that bring or bundle a tool of this name. A built-in skill wins a name.
    pub(crate) fn owners_of(&self, tool: &str) -> Vec<&Arc<Skill>> {
        let mut owners = Vec::new();
        for skill in self.offered.iter() {
            let brings_it = self.brought_by(skill).contains(&tool);
            let bundles_it = skill.tools.iter().any(|bundled| bundled.name == tool);
            if !brings_it && !bundles_it {
                continue;
            }
            if self.is_built_in(&skill.name) {
                return vec![skill];
            }
            owners.push(skill);
        }
        owners
    }

    /// The tools that do not run until the skill is loaded. Only a built-in skill can govern any.
    pub(crate) fn governed_by<'a>(&self, skill: &'a Skill) -> Vec<&'a str> {
        if self.is_built_in(&skill.name) {
            skill.governs().collect()
        } else {
            Vec::new()
        }
    }
}
