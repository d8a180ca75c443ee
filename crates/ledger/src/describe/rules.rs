//! A rule's test in words.

use crate::catalog::Catalog;
use crate::money::Locale;
use crate::rows::{AmountRange, FlowDirection, Matching, Rule};

impl Rule {
    /// Such as `payee “Kiosk”, money out, up to $5.00`.
    pub fn test_in_words(&self, catalog: &Catalog, locale: &Locale) -> String {
        let pattern = &self.pattern;
        let text = (!pattern.is_empty()).then(|| match self.matching {
            Matching::Words => format!("“{pattern}”"),
            Matching::Payee => format!("payee “{pattern}”"),
            Matching::Anywhere => format!("“{pattern}” even inside a word"),
        });
        let direction = self.direction.map(|direction| match direction {
            FlowDirection::Out => "money out".to_owned(),
            FlowDirection::In => "money in".to_owned(),
        });
        let amounts = self.amounts.map(|range| range.in_words(locale));
        let account = self.account_id.map(|id| catalog.account_name(id));
        let account = account.map(|name| format!("account {name}"));
        let conditions = [text, direction, amounts, account].into_iter().flatten();
        conditions.collect::<Vec<_>>().join(", ")
    }
}

impl AmountRange {
    fn in_words(self, locale: &Locale) -> String {
        let least = self.least().map(|amount| locale.money(amount));
        let most = self.most().map(|amount| locale.money(amount));
        match (least, most) {
            (Some(least), Some(most)) if least == most => format!("exactly {least}"),
            (Some(least), Some(most)) => format!("{least} to {most}"),
            (Some(least), None) => format!("{least} or more"),
            (None, Some(most)) => format!("up to {most}"),
            (None, None) => "any amount".to_owned(),
        }
    }
}
