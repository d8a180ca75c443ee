//! Finding the rules that match a row, and which of them decides what.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use merchants::Merchant;

use super::payees::{MerchantCache, cleaned_text, whole_name};
use super::ruling::Ruling;
use super::words::{Patterns, spellings};
use crate::ids::RuleId;
use crate::rows::{Matching, Rule, Transaction, TransactionType};
use crate::text::fold;

/// Rules, indexed by their texts. Each `usize` is an index into `rules`.
pub struct Rules {
    /// Those with the most conditions first, then those with the longest text.
    rules: Vec<Rule>,
    anywhere: Patterns,
    words: Patterns,
    without_text: Vec<usize>,
    /// By the folded name.
    by_payee: HashMap<String, Vec<usize>>,
    /// The keys of `by_payee`, to complete a name that the bank cut short.
    payees: BTreeSet<String>,
    merchants: MerchantCache,
}

/// The rules that match one row. In each list, the first that has an action is the strongest.
struct Matches<'a> {
    by_text: Vec<&'a Rule>,
    by_payee: Vec<&'a Rule>,
}

impl Rules {
    pub fn new(rules: &[Rule]) -> Self {
        let mut rules = rules.to_vec();
        rules.sort_by_cached_key(|rule| {
            Reverse((rule.condition_count(), fold(&rule.pattern).len()))
        });
        let mut anywhere = Patterns::new();
        let mut words = Patterns::new();
        let mut without_text = Vec::new();
        let mut by_payee: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, rule) in rules.iter().enumerate() {
            match rule.matching {
                _ if rule.pattern.is_empty() => without_text.push(index),
                Matching::Anywhere => anywhere.insert(&fold(&rule.pattern), index),
                Matching::Words => {
                    for spelling in spellings(&rule.pattern) {
                        words.insert(&spelling, index);
                    }
                }
                Matching::Payee => by_payee.entry(fold(&rule.pattern)).or_default().push(index),
            }
        }
        Self {
            rules,
            anywhere,
            words,
            without_text,
            payees: by_payee.keys().cloned().collect(),
            by_payee,
            merchants: MerchantCache::default(),
        }
    }

    pub(crate) fn get(&self, id: RuleId) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// As an import sees the row: what it is called now does not count.
    pub fn apply(&self, row: &Transaction) -> Ruling {
        self.ruling(row, None)
    }

    /// As [`apply`](Self::apply), with the rules for the payee that the row has now.
    pub fn apply_to_stored(&self, row: &Transaction) -> Ruling {
        self.ruling(row, Some(&row.payee))
    }

    fn ruling(&self, row: &Transaction, present_name: Option<&str>) -> Ruling {
        let text = text_of(row);
        let merchant = self.merchants.get(text, row.currency);
        let mut names = Vec::from_iter(present_name.map(fold));
        names.extend(self.names_of(&merchant, text));
        let mut matches = Matches {
            by_text: self.matching_text(text, row),
            by_payee: self.matching_payees(&names, row),
        };

        let naming = matches.strongest(|rule| rule.payee.is_some());
        if let Some(new_name) = naming.and_then(|rule| rule.payee.as_deref()) {
            names.insert(0, fold(new_name));
            matches.by_payee = self.matching_payees(&names, row);
        }
        let filing = matches.strongest(|rule| rule.category_id.is_some());
        let typing = matches.strongest(|rule| rule.kind.is_some());
        // A transfer has no category, so the stronger of the two rules has its way.
        let makes_transfer = |rule: &Rule| rule.kind == Some(TransactionType::Transfer);
        let (filing, typing) = if !typing.is_some_and(makes_transfer) {
            (filing, typing)
        } else if matches
            .strongest(|rule| makes_transfer(rule) || rule.category_id.is_some())
            .is_some_and(makes_transfer)
        {
            (None, typing)
        } else {
            (filing, None)
        };

        let all = matches.by_text.iter().chain(&matches.by_payee);
        Ruling {
            merchant,
            tags: all.clone().flat_map(|rule| rule.tags.iter()).collect(),
            matched: all.map(|rule| rule.id).collect(),
            payee: naming.and_then(|rule| Some((rule.id, rule.payee.clone()?))),
            category: filing.and_then(|rule| Some((rule.id, rule.category_id?))),
            kind: typing.and_then(|rule| Some((rule.id, rule.kind?))),
        }
    }

    /// The folded names under which an import may have stored the row.
    fn names_of(&self, merchant: &Merchant, text: &str) -> Vec<String> {
        if self.by_payee.is_empty() {
            return Vec::new();
        }
        let name = fold(&merchant.name);
        let completed = whole_name(&name, &self.payees).filter(|_| merchant.is_cut_short);
        let completed = completed.map(str::to_owned);
        let mut names = vec![name];
        names.extend(completed);
        names.push(fold(&cleaned_text(text)));
        names
    }

    fn matching_text(&self, text: &str, row: &Transaction) -> Vec<&Rule> {
        let mut found = self.without_text.clone();
        if !self.anywhere.is_empty() {
            let both_forms = fold(&format!("{}\n{text}", cleaned_text(text)));
            found.extend(self.anywhere.find_in(&both_forms));
        }
        if !self.words.is_empty() {
            for spelling in spellings(text) {
                found.extend(self.words.find_in(&spelling));
            }
        }
        found.sort_unstable();
        found.dedup();
        self.admitting(found.iter(), row)
    }

    fn matching_payees(&self, names: &[String], row: &Transaction) -> Vec<&Rule> {
        let found = names.iter().filter_map(|name| self.by_payee.get(name));
        let mut rules = self.admitting(found.flatten(), row);
        rules.sort_by_key(|rule| Reverse(rule.condition_count()));
        rules
    }

    fn admitting<'i>(
        &self,
        indexes: impl Iterator<Item = &'i usize>,
        row: &Transaction,
    ) -> Vec<&Rule> {
        let rules = indexes.map(|&index| &self.rules[index]);
        rules.filter(|rule| rule.admits(row)).collect()
    }
}

impl<'a> Matches<'a> {
    /// A payee's name and a bank's words cannot be compared by length, so the newer rule wins.
    fn strongest(&self, has_action: impl Fn(&Rule) -> bool) -> Option<&'a Rule> {
        let first = |rules: &[&'a Rule]| rules.iter().copied().find(|rule| has_action(rule));
        let finalists = first(&self.by_text)
            .into_iter()
            .chain(first(&self.by_payee));
        finalists.max_by_key(|rule| (rule.condition_count(), !rule.pattern.is_empty(), rule.id))
    }
}

/// A typed row has only its payee, and some statements only a note.
fn text_of(row: &Transaction) -> &str {
    if !row.bank_text.is_empty() {
        &row.bank_text
    } else if row.is_imported() || row.payee.is_empty() {
        &row.note
    } else {
        &row.payee
    }
}
