//! One file on the Import page: its preview, its question, its problem or its receipt.

use askama::Template;
use importer::{Need, Offer, OfferKind, Options, Outcome, Preview, Role, TableView};
use ledger::{Account, AccountKind};

use super::form::{word, words};
use crate::page::Page;

const MAX_SKIPPED_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "import/file.html")]
pub struct FileView {
    pub page: Page,
    pub file: String,
    pub name: String,
    pub options: Options,
    /// `None` when there is a `problem`.
    pub outcome: Option<Outcome>,
    pub problem: Option<String>,
    pub notice: Option<&'static str>,
    pub table: Option<TableView>,
    pub accounts: Vec<Account>,
}

/// Something about the file that the user can say, and may be asked.
struct Setting {
    name: &'static str,
    label: &'static str,
    answers: &'static [(&'static str, &'static str)],
    given: String,
    question: Option<String>,
}

impl FileView {
    fn preview(&self) -> Option<&Preview> {
        match &self.outcome {
            Some(Outcome::Ready(preview)) => Some(preview),
            _ => None,
        }
    }

    fn change(&self) -> Option<i64> {
        self.preview()?.report.change
    }

    fn question(&self, need: Need) -> Option<String> {
        let Some(Outcome::Needs(question)) = &self.outcome else {
            return None;
        };
        question
            .parts
            .iter()
            .find(|part| part.need == need)
            .map(|part| part.message.clone())
    }

    fn settings(&self) -> [Setting; 2] {
        [
            Setting {
                name: "date_order",
                label: "Dates",
                answers: &[("dmy", "Day first"), ("mdy", "Month first")],
                given: word(&self.options.date_order),
                question: self.question(Need::DateOrder),
            },
            Setting {
                name: "positive_is",
                label: "Positive amounts",
                answers: &[
                    ("spending", "Positive is spending"),
                    ("income", "Positive is income"),
                ],
                given: word(&self.options.positive_is),
                question: self.question(Need::Sign),
            },
        ]
    }

    /// A file of rates has no account, and one that is no statement has nothing to correct.
    fn has_settings(&self) -> bool {
        match self.preview() {
            Some(preview) => !preview.report.accounts.is_empty(),
            None => self.outcome.is_some() || self.table.is_some() || self.may_be_currency(),
        }
    }

    fn may_be_currency(&self) -> bool {
        self.problem
            .as_ref()
            .is_some_and(|problem| problem.contains("currency"))
    }

    fn account_placeholder(&self) -> &str {
        match self
            .preview()
            .map(|preview| preview.report.accounts.as_slice())
        {
            Some([account]) => &account.name,
            _ => "Automatic",
        }
    }

    /// An existing account keeps its kind.
    fn asks_kind(&self) -> bool {
        self.preview()
            .is_none_or(|preview| preview.report.accounts.iter().any(|a| a.is_new))
    }

    fn is_role(&self, column: &usize, role: &Role) -> bool {
        let columns = self
            .options
            .columns
            .as_ref()
            .or(self.table.as_ref().map(|t| &t.columns));
        columns
            .and_then(|columns| columns.0.get(*column))
            .unwrap_or(&Role::Ignore)
            == role
    }

    fn offers(&self) -> Vec<(&'static str, Vec<&Offer>)> {
        let all = self
            .preview()
            .map_or(&[][..], |preview| &preview.report.offers);
        let group = |kind| {
            let title = match kind {
                OfferKind::Merge => "Merge with rows you logged",
                OfferKind::Duplicate => "Leave out as imported before",
                OfferKind::Transfer => "Link as transfers",
            };
            (
                title,
                all.iter()
                    .filter(|offer| offer.kind == kind)
                    .collect::<Vec<_>>(),
            )
        };
        OfferKind::ALL
            .into_iter()
            .map(group)
            .filter(|group| !group.1.is_empty())
            .collect()
    }
}
