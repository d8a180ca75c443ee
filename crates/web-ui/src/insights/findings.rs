//! What is worth a look, in words.

use reports::insights::{Finding, FindingKind, Month, Total};

use super::links::{category_link, group_link, ids_link};
use crate::page::Page;

pub struct Note {
    pub label: &'static str,
    /// The class of the label's badge.
    pub tone: &'static str,
    pub subject: String,
    pub text: String,
    pub link: String,
}

impl Note {
    pub fn new(finding: &Finding, page: &Page) -> Self {
        Self {
            label: label(&finding.kind),
            tone: tone(&finding.kind),
            subject: finding.subject.clone(),
            text: text(finding, page),
            link: link(finding),
        }
    }
}

fn label(kind: &FindingKind) -> &'static str {
    match kind {
        FindingKind::DoubleCharge => "Possible double charge",
        FindingKind::PriceRise => "Price rise",
        FindingKind::OverBudget => "Over budget",
        FindingKind::BudgetAtRisk => "Budget at risk",
        FindingKind::UnusualSpending => "Unusual spending",
    }
}

fn tone(kind: &FindingKind) -> &'static str {
    match kind {
        FindingKind::DoubleCharge | FindingKind::OverBudget => "bad",
        FindingKind::PriceRise | FindingKind::BudgetAtRisk => "warning",
        FindingKind::UnusualSpending => "",
    }
}

fn text(finding: &Finding, page: &Page) -> String {
    let amount = page.in_words(&finding.amount);
    let compared_with = page.in_words(&finding.compared_with);
    let date = page.date(finding.date);
    match finding.kind {
        FindingKind::DoubleCharge => format!("{amount} twice, the second on {date}"),
        FindingKind::PriceRise => format!("Up from {compared_with} to {amount} on {date}"),
        FindingKind::OverBudget => {
            let over = page.in_words(&excess(&finding.amount, &finding.compared_with));
            let began_overspent = finding.compared_with.money.minor < 0;
            if began_overspent {
                format!("{over} over, counting what rolled over")
            } else {
                format!("{over} over, with {amount} spent")
            }
        }
        FindingKind::BudgetAtRisk => format!("Heading for {amount}, against {compared_with}"),
        FindingKind::UnusualSpending => {
            let month = Month::of(finding.date).name();
            format!("{amount} in {month}; a typical month is {compared_with}")
        }
    }
}

fn link(finding: &Finding) -> String {
    let days = Month::of(finding.date).days();
    if finding.is_of_group {
        group_link(&finding.subject, &days)
    } else if finding.ids.is_empty() {
        category_link(&finding.subject, &days)
    } else {
        ids_link(&finding.ids)
    }
}

pub fn excess(spent: &Total, available: &Total) -> Total {
    spent.clone() - available
}
