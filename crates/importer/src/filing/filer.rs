//! A row's category comes from the first of these that has one: the user's own label in the file,
//! their rules, how they filed that payee before, the merchant, and the bank's label.

use std::collections::{HashMap, HashSet};

use ledger::text::fold;
use ledger::{
    Account, AccountKind, CategoryId, Draft, Rules, Ruling, Source, Transaction, TransactionType,
    cleaned_text, merchant_of,
};
use merchants::Category;

use super::categories::Categories;
use super::habits::Habits;
use crate::convert::FileLabels;
use crate::error::Result;
use crate::stored::Stored;
use crate::wording::{Wording, trade_of};

pub(crate) struct Filer<'a> {
    categories: Categories<'a>,
    rules: Rules,
    habits: Habits,
    /// The file's payments include escrow, as only a mortgage's do.
    has_escrow: bool,
    /// The payees so far whose ends the bank cut off.
    cut_payees: HashSet<String>,
}

/// What is known of a row when its type and category are chosen.
struct Evidence<'a> {
    wording: Wording,
    /// The file's name for its category, or nothing.
    file_category: &'a str,
    /// Who wrote the file's labels.
    file_source: Source,
    rule_category: Option<CategoryId>,
    /// By the merchant, its code or the row's words.
    starter: Option<Category>,
    /// Only the note names a trade. That may be what the money is saved for.
    is_trade_in_note: bool,
}

impl<'a> Filer<'a> {
    /// `rows` are those of the file. Any other label is taken for the user's own.
    pub fn new<'r>(
        draft: &'a mut Draft,
        stored: &Stored,
        rows: impl Iterator<Item = (&'r Transaction, &'r FileLabels)>,
    ) -> Self {
        let rules = Rules::new(&draft.catalog().rules);
        let habits = Habits::learn(draft.catalog(), stored, &rules);
        let mut file_labels = HashSet::new();
        let mut has_escrow = false;
        let mut groups = HashMap::new();
        for (row, labels) in rows {
            file_labels.extend(labels.categories.iter().map(String::as_str));
            for (category, group) in &labels.groups {
                groups
                    .entry(fold(category))
                    .or_insert_with(|| group.clone());
            }
            has_escrow |= labels.is_implied
                && merchants::trade_in(&row.bank_text) == Some(Category::Mortgage);
        }
        file_labels.remove("");
        Self {
            categories: Categories::new(draft, file_labels, groups),
            rules,
            habits,
            has_escrow,
            cut_payees: HashSet::new(),
        }
    }

    /// `row` comes with the type that its sign gives.
    pub fn file(
        &mut self,
        row: &mut Transaction,
        labels: &FileLabels,
        account: &Account,
    ) -> Result<()> {
        let ruling = self.rules.apply(row);
        self.name(row, labels, &ruling);
        row.tags = row.tags.with_fitting(&ruling.tags);
        row.sources.kind = Source::File;
        if row.is_split() {
            row.sources.category = labels.source;
            for (part, name) in row.parts.iter_mut().zip(&labels.categories) {
                part.category_id = self.categories.named(name)?;
            }
            return Ok(());
        }

        let of_merchant = ruling
            .merchant
            .category
            .or_else(|| labels.merchant_category(&row.bank_text));
        let trade = of_merchant.or_else(|| trade_of(row, &ruling.merchant));
        let wording = Wording::of_row_at(row, trade);
        let mut starter = wording.category(trade, row.flow);
        let is_cost_of_loan = account.kind == AccountKind::Loan && labels.is_implied;
        if is_cost_of_loan && starter != Some(Category::Fees) {
            starter = Some(self.category_of_loan(account));
        }
        let account = account.kind;
        let evidence = Evidence {
            wording,
            file_category: labels.categories.first().map_or("", String::as_str),
            file_source: labels.source,
            rule_category: ruling.category.map(|(_, id)| id),
            starter,
            is_trade_in_note: of_merchant.is_none() && trade.is_some_and(Category::is_purchase),
        };
        if let Some((_, kind)) = ruling.kind
            && !evidence.is_typed_in_app(labels, kind)
        {
            row.kind = kind;
            row.sources.kind = Source::Rule;
            if kind == TransactionType::Transfer {
                return Ok(());
            }
            let starter = wording.category(trade, kind.sign() * row.flow.abs());
            return self.categorize(
                row,
                &Evidence {
                    starter,
                    ..evidence
                },
            );
        }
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
                starter: wording.category(trade, -row.flow),
                ..evidence
            };
            self.categorize(row, &as_spending)?;
        }
        Ok(())
    }

    pub fn into_cut_payees(self) -> HashSet<String> {
        self.cut_payees
    }

    /// Whether the file or its category shows a filed row to be income, and so no refund.
    pub fn is_earnings(&self, row: &Transaction, labels: &FileLabels) -> bool {
        if row.kind != TransactionType::Income {
            return false;
        }
        let label = labels.categories.first().map_or("", String::as_str);
        labels.is_income.is_some()
            || row.sources.kind == Source::Rule
            || self.categories.is_for_earnings(row.category_id)
            || Wording::of(label).says_earned
    }

    fn name(&mut self, row: &mut Transaction, labels: &FileLabels, ruling: &Ruling) {
        row.payee = ruling.name().to_owned();
        if ruling.payee.is_some() {
            row.sources.payee = Source::Rule;
            return;
        }
        row.sources.payee = Source::File;
        if ruling.merchant.is_cut_short {
            self.cut_payees.insert(row.payee.clone());
        }
        let is_named_in_app = labels.source == Source::User && !row.bank_text.is_empty();
        if is_named_in_app {
            row.payee = cleaned_text(&row.bank_text);
        }
    }

    fn categorize(&mut self, row: &mut Transaction, evidence: &Evidence<'_>) -> Result<()> {
        let label = evidence.file_category;
        let is_cut_short = self.cut_payees.contains(&row.payee);
        let (category, source) = if evidence.file_source == Source::User
            && let Some(id) = self.categories.named(label)?
        {
            (id, Source::User)
        } else if let Some(id) = evidence.rule_category {
            (id, Source::Rule)
        } else if let Some(id) = self.habits.category_for(row, is_cut_short) {
            (id, Source::History)
        } else if let Some(id) = self.categories.own_label(label)? {
            (id, Source::File)
        } else if let Some(id) = self.categories.starter(evidence.starter)? {
            (id, Source::Merchant)
        } else if let Some(id) = self.categories.banks_label(label)? {
            (id, Source::File)
        } else {
            return Ok(());
        };
        row.category_id = Some(category);
        row.sources.category = source;
        Ok(())
    }

    fn category_of_loan(&self, loan: &Account) -> Category {
        let by_name = merchant_of(&loan.name, loan.currency).category;
        if self.has_escrow || by_name == Some(Category::Mortgage) {
            Category::Mortgage
        } else {
            Category::Loans
        }
    }
}

impl Evidence<'_> {
    /// Whether the user's own labels in a finance app's export speak against a rule's type.
    fn is_typed_in_app(&self, labels: &FileLabels, rule_kind: TransactionType) -> bool {
        let would_lose_category =
            rule_kind == TransactionType::Transfer && !self.file_category.is_empty();
        labels.source == Source::User
            && (labels.is_transfer || labels.is_income.is_some() || would_lose_category)
    }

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
        let has_category = self.rule_category.is_some()
            || (self.starter.is_some() && self.wording.names_purpose() && !self.is_trade_in_note);
        let is_for_pot = self.wording.names_pot && !self.wording.says_spent;
        let text_says_so = (self.wording.says_own_transfer || is_for_pot) && !has_category;
        text_says_so || Wording::of(self.file_category).says_own_transfer
    }
}
