//! `save_rule`.

use agent::{Section, ToolContext};
use ledger::text::counted;
use ledger::{AmountRange, Draft, Matching, NewRule, RuleMatch};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{Type, choice, money, parsed};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

/// How many of the payees that a rule matches its card names.
const MAX_PAYEES_NAMED: usize = 8;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SaveRule {
    /// Whole words of bank_text, such as AMZN for Amazon
    pattern: Option<String>,
    /// words unless given; payee for a payee's whole name; anywhere for part of a word
    matching: Option<String>,
    /// Only rows in this account
    account: Option<String>,
    /// Only money in, or out
    direction: Option<String>,
    /// Without a sign
    min_amount: Option<String>,
    max_amount: Option<String>,
    /// Of the amounts; the account's or the home currency unless given
    currency: Option<String>,
    category: Option<String>,
    /// A name to give the payee
    payee: Option<String>,
    #[serde(default, rename = "type", deserialize_with = "choice")]
    kind: Option<Type>,
    /// Tags to add
    tags: Option<Vec<String>>,
    /// Also change past rows, except what the user set on them
    apply_to_past: Option<bool>,
    /// Delete the rule with this pattern and these conditions
    delete: Option<bool>,
}

impl Change for SaveRule {
    const NAME: &str = "save_rule";
    const DESCRIPTION: &str = "Save, replace or delete a rule for future imports. \
        Rows already in the ledger stay as they are, unless applyToPast is true.";

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let deletes = self.delete == Some(true);
        let applies_to_past = self.apply_to_past == Some(true);
        let new = self.into_rule(&draft)?;
        if deletes {
            return delete(draft, &new);
        }

        let matches = draft.try_rule(&new).await?;
        let rule = draft.save_rule(&new)?;
        let test = rule.test_in_words(draft.catalog(), draft.locale());
        let mut summary = format!("Save the rule for {test}");
        if applies_to_past {
            let changed = draft.apply_rule(&rule).await?;
            let transactions = counted(changed, "transaction", "transactions");
            summary += &format!(", and apply it to {transactions}");
        }
        Ok(Plan {
            changes: draft.finish_as(summary),
            sections: vec![Section::Note(reach_in_words(&matches))],
        })
    }
}

impl SaveRule {
    fn into_rule(self, draft: &Draft) -> Result<NewRule, Failure> {
        let account = self.account.unwrap_or_default();
        let currency = parsed(self.currency)?.unwrap_or(draft.catalog().currency_for(&account));
        let min = money(self.min_amount, currency)?;
        let max = money(self.max_amount, currency)?;
        Ok(NewRule {
            pattern: self.pattern.unwrap_or_default(),
            matching: parsed(self.matching)?,
            account,
            direction: parsed(self.direction)?,
            amounts: AmountRange::between(min, max)?,
            category: self.category.unwrap_or_default(),
            payee: self.payee.unwrap_or_default(),
            kind: self.kind.map(Into::into),
            tags: self.tags.iter().flatten().collect(),
        })
    }
}

fn delete(mut draft: Draft, described: &NewRule) -> Result<Plan, Failure> {
    let for_payee = NewRule {
        matching: described.matching.or(Some(Matching::Payee)),
        ..described.clone()
    };
    let found = draft.rule_like(described)?.or(draft.rule_like(&for_payee)?);
    let Some(rule) = found.cloned() else {
        let message =
            "No rule has that pattern and those conditions. Look it up in the rules table.";
        return Err(invalid(message).into());
    };
    draft.delete_rule(rule.id)?;
    let test = rule.test_in_words(draft.catalog(), draft.locale());
    Ok(draft
        .finish_as(format!("Delete the rule for {test}"))
        .into())
}

/// Naming the payees shows when a rule is wider than meant.
fn reach_in_words(matches: &[RuleMatch]) -> String {
    if matches.is_empty() {
        return "It matches no transaction so far.".into();
    }
    let mut payees: Vec<&str> = matches.iter().map(|it| it.before.payee.as_str()).collect();
    payees.sort_unstable();
    payees.dedup();
    let others = payees.len().saturating_sub(MAX_PAYEES_NAMED);
    payees.truncate(MAX_PAYEES_NAMED);
    let mut names = payees.join(", ");
    if others > 0 {
        names += &format!(" and {others} more");
    }
    let transactions = counted(matches.len(), "transaction", "transactions");
    format!("It matches {transactions} so far: {names}.")
}
