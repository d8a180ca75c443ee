//! Why a row has its category, payee and type.

use ledger::{Catalog, Locale, RuleId, Rules, Source, Transaction, TransactionType};

pub struct Reason {
    pub text: String,
    /// The rule that the text speaks of, if it still stands.
    pub rule: Option<RuleId>,
}

/// The category always has a reason. The payee and the type have one unless they are the bank's.
pub fn reasons_for(row: &Transaction, catalog: &Catalog, locale: &Locale) -> Vec<Reason> {
    let ruling = Rules::new(&catalog.rules).apply_to_stored(row);
    // A row records that a rule decided, but not which. It is the one that would decide so today.
    let by_rule = |what: &str, id: Option<RuleId>| {
        let rule = id.and_then(|id| catalog.rule(id));
        let text = match rule.map(|rule| rule.test_in_words(catalog, locale)) {
            Some(test) => format!("{what} by your rule for {test}."),
            None => format!("{what} by a rule that has since been changed or deleted."),
        };
        Reason { text, rule: id }
    };

    let mut reasons = Vec::new();
    if row.category_id.is_some() && row.sources.category == Source::Rule {
        let rule = ruling
            .category
            .filter(|(_, id)| Some(*id) == row.category_id);
        reasons.push(by_rule("Filed", rule.map(|(id, _)| id)));
    } else {
        reasons.extend(of_category(row).map(plain));
    }
    if row.sources.payee == Source::Rule {
        let rule = ruling.payee.filter(|(_, name)| *name == row.payee);
        reasons.push(by_rule("Named", rule.map(|(id, _)| id)));
    } else if row.sources.payee == Source::User && row.is_imported() {
        reasons.push(plain("You named the payee."));
    }
    if row.sources.kind == Source::Rule && !row.is_linked() {
        let rule = ruling.kind.filter(|(_, kind)| *kind == row.kind);
        let what = format!("Counted as {}", row.kind);
        reasons.push(by_rule(&what, rule.map(|(id, _)| id)));
    } else {
        reasons.extend(of_type(row).map(plain));
    }
    reasons
}

fn plain(text: &str) -> Reason {
    Reason {
        text: text.to_owned(),
        rule: None,
    }
}

fn of_category(row: &Transaction) -> Option<&'static str> {
    if row.kind == TransactionType::Transfer && !row.is_split() {
        return None;
    }
    let is_filed = row.category_id.is_some() || row.is_split();
    Some(match row.sources.category {
        _ if row.pays_back.is_some() => "It pays back a purchase, and lowers that spending.",
        Source::User if is_filed => "You filed this.",
        Source::User => "You left this uncategorized.",
        _ if !is_filed && row.is_imported() => {
            "Not filed: no rule, earlier choice or known merchant gives it a category."
        }
        _ if !is_filed => return None,
        Source::History if row.is_refund() => "Filed like your purchases from this payee.",
        Source::History => "Filed as you filed this payee before.",
        Source::Merchant => "Filed by the merchant, or the trade that the bank's text names.",
        Source::File => "Filed by the label in the statement.",
        Source::Rule | Source::Unknown => "Filed before Bursar recorded why.",
    })
}

fn of_type(row: &Transaction) -> Option<&'static str> {
    if row.is_linked() {
        return Some("A transfer, since it is linked to its other side.");
    }
    let is_transfer = row.kind == TransactionType::Transfer;
    match row.sources.kind {
        _ if row.pays_back.is_some() => None,
        Source::User if row.is_imported() => Some("You chose the type."),
        Source::History if is_transfer => Some("A transfer, as you made this payee's before."),
        Source::History if row.is_refund() => Some("A refund of an earlier purchase."),
        Source::File if is_transfer => Some("A transfer, by what the statement says."),
        Source::File if row.is_refund() => Some("A refund, by what the statement says."),
        _ => None,
    }
}
