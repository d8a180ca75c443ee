//! A row's category comes from the file, then the user's rules, then how they filed that payee
//! before, then the starter list.

use std::collections::{HashMap, HashSet};

use ledger::text::{MAX_NAME_CHARS, clip, fold, tidy};
use ledger::{AccountKind, CategoryId, Draft, Source, Transaction, TransactionType};

use super::habits::Habits;
use super::rules::Rules;
use crate::convert::FileLabels;
use crate::error::Result;
use crate::stored::Stored;
use crate::wording::Wording;

/// Creates in its draft the categories that are new.
pub(crate) struct Filer<'a> {
    draft: &'a mut Draft,
    rules: Rules,
    habits: Habits,
    /// The folded names of the categories that the user had before this import.
    own_categories: HashSet<String>,
    /// The categories that were looked up so far, by the file's name for them.
    file_categories: HashMap<String, Option<CategoryId>>,
    /// Likewise, by their usual name in the starter list.
    starter_categories: HashMap<&'static str, Option<CategoryId>>,
}

/// What is known of a row when its type and category are chosen.
struct Evidence<'a> {
    wording: Wording,
    /// The file's name for its category, or nothing.
    file_category: &'a str,
    /// Who wrote the file's labels.
    file_source: Source,
    rule_category: Option<CategoryId>,
    /// Empty if the starter list has no category for it.
    starter_names: &'static [&'static str],
}

impl<'a> Filer<'a> {
    pub fn new(draft: &'a mut Draft, stored: &Stored) -> Self {
        let catalog = draft.catalog();
        let rules = Rules::new(catalog);
        let habits = Habits::learn(catalog, stored, &rules);
        let categories = catalog.categories.iter();
        let own_categories = categories.map(|category| fold(&category.name)).collect();
        Self {
            draft,
            rules,
            habits,
            own_categories,
            file_categories: HashMap::new(),
            starter_categories: HashMap::new(),
        }
    }

    /// `row` comes with the type that its sign gives.
    pub fn file(
        &mut self,
        row: &mut Transaction,
        labels: &FileLabels,
        account: AccountKind,
    ) -> Result<()> {
        let ruling = if row.bank_text.is_empty() {
            self.rules.apply(&row.note)
        } else {
            self.rules.apply(&row.bank_text)
        };
        row.payee = ruling.payee;
        row.sources.payee = ruling.payee_source;
        row.sources.kind = Source::File;
        if row.is_split() {
            row.sources.category = labels.source;
            for (part, name) in row.parts.iter_mut().zip(&labels.categories) {
                part.category_id = self.file_category(name)?;
            }
            return Ok(());
        }

        let wording = Wording::of_row(row);
        let evidence = Evidence {
            wording,
            file_category: labels.categories.first().map_or("", String::as_str),
            file_source: labels.source,
            rule_category: ruling.category_id,
            starter_names: wording.starter_names(row.flow),
        };
        let is_invested = account == AccountKind::Investment && !wording.says_spent;
        let is_charge_of_loan = account == AccountKind::Loan && labels.is_income.is_some();
        let is_transfer = labels.is_transfer
            || (labels.names_holder && evidence.says_nothing_of_purpose())
            || is_invested
            || (evidence.shows_repayment(account, row.flow) && !is_charge_of_loan)
            || evidence.shows_own_transfer();
        if is_transfer || self.habits.is_transfer(row) {
            row.kind = TransactionType::Transfer;
            row.sources.kind = if is_transfer {
                Source::File
            } else {
                Source::History
            };
            return Ok(());
        }

        self.categorize(row, &evidence)?;
        if let Some(is_income) = labels.is_income {
            row.sources.kind = labels.source;
            row.kind = if is_income {
                TransactionType::Income
            } else {
                TransactionType::Expense
            };
        } else if evidence.shows_refund(account, row.flow) && !self.is_earnings(row, labels) {
            row.kind = TransactionType::Expense;
            let as_spending = Evidence {
                starter_names: wording.starter_names(-row.flow),
                ..evidence
            };
            self.categorize(row, &as_spending)?;
        }
        Ok(())
    }

    /// Whether the file or its category shows a filed row to be income, and so no refund.
    pub fn is_earnings(&self, row: &Transaction, labels: &FileLabels) -> bool {
        if row.kind != TransactionType::Income {
            return false;
        }
        let category = self.draft.catalog().category_name(row.category_id);
        labels.is_income.is_some() || Wording::of(category).says_earned
    }

    fn categorize(&mut self, row: &mut Transaction, evidence: &Evidence<'_>) -> Result<()> {
        let (category, source) = if let Some(id) = self.file_category(evidence.file_category)? {
            (id, evidence.file_source)
        } else if let Some(id) = evidence.rule_category {
            (id, Source::Rule)
        } else if let Some(id) = self.habits.category_for(row) {
            (id, Source::History)
        } else if let Some(id) = self.starter_category(evidence.starter_names)? {
            (id, Source::Merchant)
        } else {
            return Ok(());
        };
        row.category_id = Some(category);
        row.sources.category = source;
        Ok(())
    }

    fn file_category(&mut self, name: &str) -> Result<Option<CategoryId>> {
        if let Some(id) = self.file_categories.get(name) {
            return Ok(*id);
        }
        let id = self.draft.category(&clip(&tidy(name), MAX_NAME_CHARS))?;
        self.file_categories.insert(name.to_owned(), id);
        Ok(id)
    }

    /// The first of the names that the user has a category for, else the usual one.
    fn starter_category(&mut self, names: &[&'static str]) -> Result<Option<CategoryId>> {
        let Some(usual) = names.first() else {
            return Ok(None);
        };
        if let Some(id) = self.starter_categories.get(usual) {
            return Ok(*id);
        }
        let own = names
            .iter()
            .find(|name| self.own_categories.contains(&fold(name)));
        let id = self.draft.category(own.unwrap_or(usual))?;
        self.starter_categories.insert(usual, id);
        Ok(id)
    }
}

impl Evidence<'_> {
    /// Whether the row is either side of a payment to a card or a loan.
    fn shows_repayment(&self, account: AccountKind, flow: i64) -> bool {
        let is_unexplained_credit = flow > 0 && !self.wording.is_ordinary();
        match account {
            AccountKind::Card => {
                let is_labelled_payment =
                    is_unexplained_credit && Wording::of(self.file_category).says_payment;
                self.wording.repays_card(flow) || is_labelled_payment
            }
            AccountKind::Loan => is_unexplained_credit,
            _ => flow < 0 && self.wording.pays_card() && self.rule_category.is_none(),
        }
    }

    /// Whether it is money back, even with no purchase in the ledger. Nobody is paid into a card.
    fn shows_refund(&self, account: AccountKind, flow: i64) -> bool {
        let is_credit_on_card = account == AccountKind::Card && self.wording.may_be_refund();
        flow > 0 && (is_credit_on_card || self.wording.is_plain_refund())
    }

    /// Nothing makes it a fee, interest, cash or a purchase, for which some banks name the holder.
    fn says_nothing_of_purpose(&self) -> bool {
        let is_spent = self.wording.says_spent || self.wording.says_cash;
        self.rule_category.is_none() && !self.wording.is_ordinary() && !is_spent
    }

    /// Whether the money plainly moved between the user's own accounts.
    fn shows_own_transfer(&self) -> bool {
        let has_category = self.rule_category.is_some() || !self.starter_names.is_empty();
        let is_for_pot = self.wording.names_pot && !self.wording.says_spent;
        let text_says_so = (self.wording.says_own_transfer || is_for_pot) && !has_category;
        text_says_so || Wording::of(self.file_category).says_own_transfer
    }
}
