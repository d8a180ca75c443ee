//! Reading a file with what the user has said about it, now or for an earlier file like it.

use statements::{Need, ReadError, Statement};

use crate::Result;
use crate::accounts::{self, Recognizer};
use crate::record::Answers;
use crate::{Options, Question, Upload};
use ledger::{Account, AccountKind, Currency};

pub(crate) struct Read {
    pub statement: Statement,
    pub answers: Answers,
}

/// What the reader takes from the account: the currency of a bare `$`, and whether it is a card.
#[derive(Clone, Copy, PartialEq)]
struct Hints {
    currency: Currency,
    kind: Option<AccountKind>,
}

pub(crate) fn read(
    upload: &Upload,
    options: &Options,
    recognizer: &Recognizer,
) -> Result<Result<Read, Question>> {
    let hints_for = |account: Option<&Account>| Hints {
        currency: (options.currency.or(account.map(|account| account.currency)))
            .unwrap_or(recognizer.catalog.home()),
        kind: (account.map(|account| account.kind).or(options.kind))
            .or_else(|| {
                Some(AccountKind::guess(
                    options.account.as_deref().unwrap_or(&upload.name),
                ))
            })
            .filter(|kind| *kind == AccountKind::Card),
    };
    let attempt = |answers: &Answers, hints: Hints| {
        let options = statements::Options {
            date_order: answers.date_order,
            positive_is: answers.positive_is,
            columns: answers.columns.clone(),
            currency: Some(hints.currency.code().into()),
            account_kind: hints.kind.map(accounts::to_file_kind),
        };
        statements::read(&upload.bytes, &options)
    };

    // The sign is held back at first, to learn whether the file settles it.
    let mut answers = Answers {
        date_order: options.date_order,
        columns: options.columns.clone(),
        ..Answers::default()
    };
    let first_hints = hints_for(recognizer.named());
    let mut outcome = attempt(&answers, first_hints);
    let (layout, part) = match &outcome {
        Ok(statement) => (statement.layout.clone(), statement.accounts.first()),
        Err(ReadError::Needs { layout, .. }) => (layout.clone(), None),
        Err(error) => return Err(error.clone().into()),
    };
    let account = recognizer.likely(&layout, part);
    let remembered = recognizer.remembered(&layout, account);
    let hints = hints_for(account);
    if hints != first_hints || (answers.columns.is_none() && remembered.columns.is_some()) {
        answers.columns = answers.columns.or(remembered.columns.clone());
        drop(outcome);
        outcome = attempt(&answers, hints);
    }

    // A remembered answer is used only where the file asks, so never against what it proves.
    loop {
        let before = answers.clone();
        match &outcome {
            Err(ReadError::Needs { questions, .. }) => {
                if questions
                    .iter()
                    .any(|question| question.need == Need::DateOrder)
                {
                    answers.date_order = answers.date_order.or(remembered.date_order);
                }
                if questions.iter().any(|question| question.need == Need::Sign) {
                    answers.positive_is = options.positive_is.or(remembered.positive_is);
                }
            }
            Ok(statement) if answers.positive_is.is_none() => {
                let has_balance = statement
                    .accounts
                    .iter()
                    .any(|part| part.closing_balance.is_some());
                let overruling = remembered
                    .positive_is
                    .filter(|_| remembered.overrules_sign && !has_balance);
                answers.positive_is = options.positive_is.or(overruling);
            }
            _ => {}
        }
        if answers == before {
            break;
        }
        let unaided = outcome.ok().map(|statement| first_amounts(&statement));
        outcome = attempt(&answers, hints);
        if let (Some(unaided), Ok(statement)) = (unaided, &outcome) {
            answers.overrules_sign = unaided != first_amounts(statement);
        }
    }
    match outcome {
        Ok(statement) => {
            // What this file did not need is kept for the next one.
            answers.date_order = statement
                .date_order
                .or(answers.date_order)
                .or(remembered.date_order);
            if answers.positive_is.is_none() {
                answers.positive_is = remembered.positive_is;
                answers.overrules_sign = remembered.overrules_sign;
            }
            Ok(Ok(Read { statement, answers }))
        }
        Err(error) => {
            let message = error.to_string();
            let ReadError::Needs {
                questions, table, ..
            } = error
            else {
                return Err(error.into());
            };
            let needs = questions.iter().map(|question| question.need).collect();
            Ok(Err(Question {
                needs,
                message,
                parts: questions,
                table: table.map(|table| *table),
            }))
        }
    }
}

fn first_amounts(statement: &Statement) -> Vec<statements::Decimal> {
    let amounts = statement
        .accounts
        .iter()
        .flat_map(|part| &part.rows)
        .map(|row| row.amount);
    amounts.filter(|amount| !amount.is_zero()).take(1).collect()
}
