//! Giving a new row its payee, type and category: from the file, then the user's rules, then how
//! they filed that payee before, then the starter list.

use std::collections::{HashMap, HashSet};

use ledger::{CategoryId, Filing, TransactionId};

use crate::Result;
use crate::convert::Extra;
use crate::stored::Stored;
use crate::wording::Wording;
use ledger::text::{MAX_LABEL_CHARS, MAX_NAME_CHARS, clip, fold, same_name, tidy};
use ledger::{AccountKind, Catalog, Draft, Rule, Transaction, TransactionType};

/// How many of the latest rows are searched for payees that the user renamed or made transfers.
const LEARN_FROM: usize = 20_000;

/// A payee has been filed under a category, most recently on a date.
pub(crate) struct Habit {
    payee: String,
    is_income: bool,
    category_id: CategoryId,
    date: jiff::civil::Date,
}

impl From<Filing> for Habit {
    fn from(filing: Filing) -> Self {
        Self {
            payee: filing.payee,
            is_income: filing.kind == TransactionType::Income,
            category_id: filing.category_id,
            date: filing.last_date,
        }
    }
}

/// The user's rules, the most particular first.
pub(crate) struct Rules(Vec<(String, Rule)>);

impl Rules {
    pub fn new(catalog: &Catalog) -> Self {
        let mut rules: Vec<_> = catalog
            .rules
            .iter()
            .map(|rule| (fold(&rule.pattern), rule.clone()))
            .collect();
        rules.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len()));
        Self(rules)
    }

    /// The payee's name, and the category that a rule gives it.
    pub fn apply(&self, bank_text: &str) -> (String, Option<CategoryId>) {
        let name = clip(&tidy(&statements::clean_payee(bank_text)), MAX_LABEL_CHARS);
        if self.0.is_empty() {
            return (name, None);
        }
        let text = fold(&format!("{name}\n{bank_text}"));
        let mut matching = self.0.iter().filter(|(pattern, _)| text.contains(pattern));
        let renamed = matching.clone().find_map(|(_, rule)| rule.payee.clone());
        (
            renamed.unwrap_or(name),
            matching.find_map(|(_, rule)| rule.category_id),
        )
    }
}

pub(crate) struct Filer {
    pub rules: Rules,
    /// By folded payee, and whether it is income.
    habits: HashMap<(String, bool), CategoryId>,
    /// Payees whose rows the user made transfers, and in which direction.
    transfers: HashSet<(String, i64)>,
    /// The folded names of the categories there were.
    own_names: HashSet<String>,
    categories: HashMap<String, Option<CategoryId>>,
    starters: HashMap<&'static str, Option<CategoryId>>,
    /// New rows that the file or their category shows to be income, and so no refund.
    pub earnings: HashSet<TransactionId>,
}

impl Filer {
    pub fn new(catalog: &Catalog, stored: &Stored) -> Self {
        let rules = Rules::new(catalog);
        let mut transfers = HashSet::new();
        let mut renamed = Vec::new();
        for row in stored
            .rows
            .iter()
            .rev()
            .filter(|row| !row.bank_text.is_empty())
            .take(LEARN_FROM)
        {
            let was = stored.imported_as.get(&row.id);
            if row.kind == TransactionType::Transfer {
                if row.counterpart_id.is_none() && was.is_some_and(|was| *was != row.kind) {
                    transfers.insert((fold(&rules.apply(&row.bank_text).0), row.flow.signum()));
                }
            } else if let Some(category_id) = row.category_id {
                let payee = rules.apply(&row.bank_text).0;
                if payee != row.payee {
                    let is_income = row.kind == TransactionType::Income;
                    renamed.push(Habit {
                        payee,
                        is_income,
                        category_id,
                        date: row.date,
                    });
                }
            }
        }
        // The latest counts, but the user's own choice outranks what the starter list gave.
        let mut ranked: Vec<&Habit> = stored.habits.iter().chain(&renamed).collect();
        ranked.sort_by_cached_key(|habit| {
            let starter =
                Wording::of(&habit.payee).starter_names(if habit.is_income { 1 } else { -1 });
            let name = catalog.category_name(Some(habit.category_id));
            (
                !starter.iter().any(|other| same_name(name, other)),
                &habit.date,
                habit.category_id,
            )
        });
        let habits = ranked
            .iter()
            .map(|h| ((fold(&h.payee), h.is_income), h.category_id))
            .collect();
        let own_names = catalog
            .categories
            .iter()
            .map(|category| fold(&category.name))
            .collect();
        Self {
            rules,
            habits,
            transfers,
            own_names,
            categories: HashMap::new(),
            starters: HashMap::new(),
            earnings: HashSet::new(),
        }
    }

    /// Categories that are new are created in `draft`.
    pub fn file(
        &mut self,
        draft: &mut Draft,
        row: &mut Transaction,
        account: AccountKind,
        extra: Extra,
    ) -> Result<()> {
        let text = if row.bank_text.is_empty() {
            &row.note
        } else {
            &row.bank_text
        };
        let (payee, by_rule) = self.rules.apply(text);
        row.payee = payee;
        let mut in_file = extra.categories.iter().map(Option::as_deref);
        if !row.parts.is_empty() {
            for (part, name) in row.parts.iter_mut().zip(in_file) {
                part.category_id = self.named(draft, name.unwrap_or_default())?;
            }
            return Ok(());
        }
        let in_file = in_file.next().flatten().unwrap_or_default();
        let (wording, payee) = (Wording::of_row(row), fold(&row.payee));
        let starter = wording.starter_names(row.flow);
        let is_repayment = match account {
            AccountKind::Card => {
                wording.repays_card(row.flow)
                    || (row.flow > 0 && !wording.is_ordinary() && Wording::of(in_file).payment)
            }
            AccountKind::Loan => row.flow > 0 && !wording.is_ordinary(),
            _ => row.flow < 0 && wording.pays_card() && by_rule.is_none(),
        };
        let is_own = (wording.own && starter.is_empty() && by_rule.is_none())
            || Wording::of(in_file).own
            || self.transfers.contains(&(payee.clone(), row.flow.signum()));
        row.kind = kind_of(row.flow, extra.is_transfer || is_repayment || is_own);
        if row.kind == TransactionType::Transfer {
            return Ok(());
        }
        let habit = self.habits.get(&(payee, row.flow > 0)).copied();
        row.category_id = match self.named(draft, in_file)?.or(by_rule).or(habit) {
            None => self.starter(draft, starter)?,
            chosen => chosen,
        };
        if let Some(is_income) = extra.is_income {
            row.kind = if is_income {
                TransactionType::Income
            } else {
                TransactionType::Expense
            };
        }
        if row.kind == TransactionType::Income
            && (extra.is_income.is_some()
                || Wording::of(draft.catalog().category_name(row.category_id)).earned)
        {
            self.earnings.insert(row.id);
        }
        Ok(())
    }

    /// The first of the names that the user has a category for, else the usual one.
    fn starter(&mut self, draft: &mut Draft, names: &[&'static str]) -> Result<Option<CategoryId>> {
        let Some(usual) = names.first() else {
            return Ok(None);
        };
        if let Some(id) = self.starters.get(usual) {
            return Ok(*id);
        }
        let own = names
            .iter()
            .find(|name| self.own_names.contains(&fold(name)));
        let id = draft.category(own.unwrap_or(usual))?;
        self.starters.insert(usual, id);
        Ok(id)
    }

    fn named(&mut self, draft: &mut Draft, name: &str) -> Result<Option<CategoryId>> {
        if let Some(id) = self.categories.get(name) {
            return Ok(*id);
        }
        let id = draft.category(&clip(&tidy(name), MAX_NAME_CHARS))?;
        self.categories.insert(name.to_owned(), id);
        Ok(id)
    }
}

pub(crate) fn kind_of(flow: i64, is_transfer: bool) -> TransactionType {
    match (is_transfer, flow > 0) {
        (true, _) => TransactionType::Transfer,
        (false, true) => TransactionType::Income,
        (false, false) => TransactionType::Expense,
    }
}
