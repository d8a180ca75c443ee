//! Answering a file's questions from the files of the ledger's other accounts.
//!
//! This is weaker than what the file proves or its own account remembers. So it is tried last, only
//! where those files all agree, and the report says so.

use ledger::{Account, AccountKind, Answers, Currency};
use statements::{DateOrder, FeesAre, Need, PositiveIs, ReadError};

use crate::context::Context;

pub(crate) struct Precedent<'a> {
    pub context: &'a Context,
    /// Files in another currency are from another country, which may write dates its own way.
    pub currency: Currency,
    /// One bank may sign its cards' rows one way and its other accounts' the other.
    pub is_card: bool,
}

impl Precedent<'_> {
    /// `answers` with one more of the reader's questions answered, and which that is.
    pub fn answer(&self, error: &ReadError, answers: &Answers) -> Option<(Need, Answers)> {
        let ReadError::Needs {
            questions, layout, ..
        } = error
        else {
            return None;
        };
        questions.iter().find_map(|question| {
            let mut more = answers.clone();
            match question.need {
                Need::DateOrder => more.date_order = more.date_order.or(self.date_order(layout)),
                Need::Sign => more.positive_is = more.positive_is.or(self.sign(layout)),
                Need::Columns if more.columns.is_none() => {
                    let alike = self.answers(Some(layout), |_| true);
                    more.columns = unanimous(alike.map(|it| it.columns.clone()));
                }
                Need::Columns => {}
                Need::Fees => {
                    let alike = self.answers(Some(layout), |_| true);
                    more.fees = more.fees.or(unanimous(alike.map(|it| it.fees)));
                }
            }
            (more != *answers).then_some((question.need, more))
        })
    }

    fn date_order(&self, layout: &str) -> Option<DateOrder> {
        let among = |layout| {
            let answers = self.answers(layout, |account| account.currency == self.currency);
            // A year that comes first says nothing about a day and a month that do.
            unanimous(answers.map(|it| it.date_order.filter(|order| *order != DateOrder::Ymd)))
        };
        among(Some(layout)).or_else(|| among(None))
    }

    fn sign(&self, layout: &str) -> Option<PositiveIs> {
        let is_alike = |account: &Account| (account.kind == AccountKind::Card) == self.is_card;
        let signs: Vec<_> = self
            .answers(Some(layout), is_alike)
            .map(|it| it.positive_is)
            .collect();
        // A file that needed no answer may have had the other sign.
        unanimous(signs.into_iter().map(Some)).flatten()
    }

    /// Those of the earlier files of this layout, or of any.
    fn answers(
        &self,
        layout: Option<&str>,
        is_alike: impl Fn(&Account) -> bool,
    ) -> impl Iterator<Item = &Answers> {
        self.context.earlier_parts().filter_map(move |earlier| {
            let contents = &earlier.import.contents;
            let account = self.context.catalog.account(earlier.part.account_id)?;
            let has_layout = layout.is_none_or(|layout| layout == contents.layout);
            (has_layout && is_alike(account)).then_some(&contents.answers)
        })
    }
}

/// What all those that have a value agree on.
fn unanimous<T: PartialEq>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values = values.flatten();
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

/// For the report of a file whose `need` was answered in this way.
pub(crate) fn warning(need: Need, answers: &Answers) -> String {
    let reading = match need {
        Need::DateOrder if answers.date_order == Some(DateOrder::Dmy) => "Dates are read day first",
        Need::DateOrder => "Dates are read month first",
        Need::Sign if answers.positive_is == Some(PositiveIs::Spending) => {
            "Positive amounts are read as spending"
        }
        Need::Sign => "Positive amounts are read as income",
        Need::Columns => "The columns are read",
        Need::Fees if answers.fees == Some(FeesAre::Extra) => "Fees are read as extra",
        Need::Fees => "Fees are read as included",
    };
    format!("{reading} as in your other files, since this one does not show it.")
}
