//! Finding the user's category for a starter category or a file's label.

use std::collections::{HashMap, HashSet};

use ledger::text::{MAX_NAME_CHARS, clip, fold, same_name, tidy};
use ledger::{CategoryId, Draft};
use merchants::{Category, Label};

use crate::error::Result;
use crate::wording::Wording;

/// People use a bank's word or two for their own categories, such as "Restaurants".
const MIN_BANKS_LABELS: usize = 3;

/// Creates in its draft the categories that are new.
pub(super) struct Categories<'a> {
    draft: &'a mut Draft,
    /// The category that each folded name, present or former, stood for before this import.
    /// `None` for one that the user deleted.
    own_names: HashMap<String, Option<CategoryId>>,
    by_name: HashMap<String, Option<CategoryId>>,
    by_starter: HashMap<Category, Option<CategoryId>>,
    /// What each of the file's labels means.
    labels: HashMap<String, Label>,
    /// Most of the file's labels are in a bank's words, so the others are likely a bank's too.
    has_banks_labels: bool,
    /// The file's group for each folded name. Only a new category takes it.
    groups: HashMap<String, String>,
}

impl<'a> Categories<'a> {
    pub fn new(
        draft: &'a mut Draft,
        file_labels: HashSet<&str>,
        groups: HashMap<String, String>,
    ) -> Self {
        let mut own_names = HashMap::new();
        for former in &draft.catalog().former_names {
            own_names.insert(fold(&former.name), former.category_id);
        }
        for category in &draft.catalog().categories {
            own_names.insert(fold(&category.name), Some(category.id));
        }
        let labels: HashMap<_, _> = file_labels
            .into_iter()
            .map(|name| (name.to_owned(), Label::of(name)))
            .collect();
        let known = labels.values().filter(|label| **label != Label::Unknown);
        let is_in_banks_words = |&(name, label): &(&String, &Label)| match label {
            Label::Means(category) => !same_name(name, category.name()),
            Label::Vague => true,
            Label::Unknown => false,
        };
        let has_banks_labels = known.count() * 2 > labels.len()
            && labels.iter().filter(is_in_banks_words).count() >= MIN_BANKS_LABELS;
        Self {
            draft,
            own_names,
            by_name: HashMap::new(),
            by_starter: HashMap::new(),
            labels,
            has_banks_labels,
            groups,
        }
    }

    /// By its name. A renamed Salary still is, but not Shopping for having Rewards merged into it.
    pub fn is_for_earnings(&self, id: Option<CategoryId>) -> bool {
        let catalog = self.draft.catalog();
        let names = || catalog.names_of_category(id);
        let says_earned = |name: &str| Wording::of(name).says_earned;
        let says_spent =
            |name: &str| matches!(Label::of(name), Label::Means(it) if it.is_purchase());
        says_earned(catalog.category_name(id))
            || (names().skip(1).any(says_earned) && !names().any(says_spent))
    }

    pub fn named(&mut self, name: &str) -> Result<Option<CategoryId>> {
        if let Some(id) = self.by_name.get(name) {
            return Ok(*id);
        }
        let id = self.own_or_new(&clip(&tidy(name), MAX_NAME_CHARS))?;
        self.by_name.insert(name.to_owned(), id);
        Ok(id)
    }

    /// The first of its names that the user has a category for, else the usual one.
    pub fn starter(&mut self, category: Option<Category>) -> Result<Option<CategoryId>> {
        let Some(category) = category else {
            return Ok(None);
        };
        if let Some(id) = self.by_starter.get(&category) {
            return Ok(*id);
        }
        let own = category
            .names()
            .find(|name| matches!(self.own_names.get(&fold(name)), Some(Some(_))));
        let id = self.own_or_new(own.unwrap_or(category.name()))?;
        self.by_starter.insert(category, id);
        Ok(id)
    }

    /// For a label that is no bank's vocabulary, in a file that the user seems to have labelled.
    pub fn own_label(&mut self, name: &str) -> Result<Option<CategoryId>> {
        let is_vocabulary = self
            .labels
            .get(name)
            .is_some_and(|label| *label != Label::Unknown);
        if self.has_banks_labels || is_vocabulary {
            return Ok(None);
        }
        self.named(name)
    }

    pub fn banks_label(&mut self, name: &str) -> Result<Option<CategoryId>> {
        match self.labels.get(name) {
            Some(Label::Vague) | None => Ok(None),
            Some(&Label::Means(category)) if !self.own_names.contains_key(&fold(name)) => {
                self.starter(Some(category))
            }
            Some(_) => self.named(name),
        }
    }

    fn own_or_new(&mut self, name: &str) -> Result<Option<CategoryId>> {
        let folded = fold(name);
        // Some apps also write "Group: Category", which earlier imports may have taken.
        let group = self.groups.get(&folded);
        let long_name = group.map(|group| fold(&format!("{group}: {name}")));
        let own = long_name.and_then(|long_name| self.own_names.get(&long_name));
        if let Some(id) = own.or_else(|| self.own_names.get(&folded)) {
            return Ok(*id);
        }
        let id = self.draft.category(name)?;
        if let Some((id, group)) = id.zip(self.groups.get(&folded)) {
            self.draft.set_group(id, group)?;
        }
        Ok(id)
    }
}
