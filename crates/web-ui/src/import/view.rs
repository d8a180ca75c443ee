//! One file on the Import page: its preview, its question, its problem or its receipt.

use askama::Template;
use importer::{Need, Offer, OfferKind, Options, Outcome, Preview, Role, TableView};
use ledger::{Account, AccountKind, ChangeId};
use strum::VariantArray;

use super::form::{word, words};
use crate::page::Page;

const MAX_SKIPPED_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "import/file.html")]
pub struct FileView {
    pub page: Page,
    pub file: String,
    pub name: String,
    pub password: String,
    pub options: Options,
    pub outcome: importer::Result<Outcome>,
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
            Ok(Outcome::Ready(preview)) => Some(preview),
            _ => None,
        }
    }

    fn asks_password(&self) -> bool {
        self.outcome
            .as_ref()
            .is_err_and(importer::Error::wants_password)
    }

    fn change(&self) -> Option<ChangeId> {
        self.preview()?.report.change
    }

    fn question(&self, need: Need) -> Option<String> {
        let Ok(Outcome::Needs(question)) = &self.outcome else {
            return None;
        };
        question
            .parts
            .iter()
            .find(|part| part.need == need)
            .map(|part| part.message.clone())
    }

    fn settings(&self) -> Vec<Setting> {
        let mut settings = vec![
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
        ];
        let question = self.question(Need::Fees);
        if question.is_some() || self.options.fees.is_some() {
            settings.push(Setting {
                name: "fees",
                label: "Fees",
                answers: &[
                    ("included", "Fees are included"),
                    ("extra", "Fees are extra"),
                ],
                given: word(&self.options.fees),
                question,
            });
        }
        settings
    }

    /// A file of rates has no account, and one that is no statement has nothing to correct.
    fn has_settings(&self) -> bool {
        match &self.outcome {
            Ok(Outcome::Ready(preview)) => !preview.report.accounts.is_empty(),
            Ok(Outcome::Needs(_)) => true,
            // The fields hold the user's choices while they put a mistyped balance right.
            Err(problem) => {
                self.table.is_some() || problem.is_about_currency() || self.asks_balance()
            }
        }
    }

    fn account_placeholder(&self) -> &str {
        let accounts = self.preview().map(|preview| &preview.report.accounts[..]);
        match accounts {
            Some([only]) => &only.name,
            _ => "Automatic",
        }
    }

    /// An existing account keeps its kind.
    fn asks_kind(&self) -> bool {
        self.preview()
            .is_none_or(|preview| preview.report.accounts.iter().any(|account| account.is_new))
    }

    /// Also once it is answered, so that an answer that cannot be read can be put right.
    fn asks_balance(&self) -> bool {
        let Some(preview) = self.preview() else {
            return self.options.closing_balance.is_some();
        };
        let is_to_import = self.change().is_none() && !preview.changes.is_empty();
        is_to_import && matches!(&preview.report.accounts[..], [only] if !only.is_balance_known)
    }

    fn is_role(&self, column: &usize, role: &Role) -> bool {
        let detected = self.table.as_ref().map(|table| &table.columns);
        let columns = self.options.columns.as_ref().or(detected);
        let chosen = columns.and_then(|columns| columns.0.get(*column));
        chosen.unwrap_or(&Role::Ignore) == role
    }
}

/// The offers of one kind.
struct OfferGroup<'a> {
    title: &'static str,
    offers: Vec<&'a Offer>,
}

fn offer_groups(preview: &Preview) -> Vec<OfferGroup<'_>> {
    let group = |kind: OfferKind, title| {
        let offers = preview.report.offers.iter();
        OfferGroup {
            title,
            offers: offers.filter(|offer| offer.kind == kind).collect(),
        }
    };
    let mut groups = vec![
        group(OfferKind::Merge, "Merge with rows you logged"),
        group(OfferKind::Duplicate, "Leave out as imported before"),
        group(OfferKind::Transfer, "Link as transfers"),
    ];
    groups.retain(|group| !group.offers.is_empty());
    groups
}
