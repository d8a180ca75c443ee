//! One user's skills at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use skills_core::{Registry, Skill};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Switch {
    /// Loaded when the model or the user asks.
    #[default]
    OnDemand,
    AlwaysOn,
    Off,
}

impl Switch {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::OnDemand => "on-demand",
            Self::AlwaysOn => "always-on",
            Self::Off => "off",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        [Self::OnDemand, Self::AlwaysOn, Self::Off]
            .into_iter()
            .find(|switch| switch.as_str() == text)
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
        let on = all
            .iter()
            .filter(|skill| switches.get(&skill.name) != Some(&Switch::Off));
        Self {
            offered: Registry::default().with(on.cloned()),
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
    /// their content here; [`super::Skills::whole`] has the rest.
    pub fn own(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.own.values()
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.get(name).is_some()
    }

    pub fn switch(&self, name: &str) -> Switch {
        self.switches.get(name).copied().unwrap_or_default()
    }

    /// Only a built-in skill can bring the host's hidden tools.
    pub(crate) fn brought_by<'a>(&self, skill: &'a Skill) -> impl Iterator<Item = &'a str> {
        self.is_built_in(&skill.name)
            .then(|| skill.brings())
            .into_iter()
            .flatten()
    }
}
