//! Reading a file with what the user has said about it, now or for an earlier file like it.

use ledger::text::{MAX_LABEL_CHARS, clip, tidy};
use ledger::{Account, AccountKind, Answers, Currency};
use sha2::{Digest, Sha256};
use statements::{AccountStatement, Decimal, MAX_ROWS, Need, ReadError, Statement};
use unicode_normalization::UnicodeNormalization;

use crate::accounts::likely_account;
use crate::context::Context;
use crate::error::Result;
use crate::input::{Options, ReadStatement, SourceFile};
use crate::precedent::{self, Precedent};
use crate::report::Question;
use crate::upload::Upload;

pub(crate) enum Reading {
    Read(ReadStatement),
    Ask(Question),
}

/// What came of reading a file once.
type Attempt = Result<Statement, ReadError>;

/// What is taken from the account where a file is silent.
#[derive(Clone, Copy)]
struct Hints {
    /// For amounts that are bare, or have a sign such as `$` that several currencies share.
    currency: Currency,
    /// Neither the user nor the account gave it.
    is_currency_guessed: bool,
    is_card: bool,
}

impl Hints {
    fn new(context: &Context, account: Option<&Account>, file_name: &str) -> Self {
        let options = &context.options;
        let accounts_currency = account.map(|account| account.currency);
        let currency = options.currency.or(accounts_currency);
        let known_kind = account.map(|account| account.kind).or(options.kind);
        let name = options.account.as_deref().unwrap_or(file_name);
        let kind = known_kind.unwrap_or_else(|| AccountKind::guess(name));
        Self {
            currency: currency.unwrap_or(context.catalog.home()),
            is_currency_guessed: currency.is_none(),
            is_card: kind == AccountKind::Card,
        }
    }

    fn account_kind(self) -> Option<statements::AccountKind> {
        self.is_card.then_some(statements::AccountKind::Card)
    }
}

/// The file shows its account, and the account tells how to read the file. So it may take several
/// readings.
pub(crate) fn read_upload(context: &Context, upload: &Upload) -> Result<Reading> {
    let options = &context.options;
    let file = SourceFile {
        name: tidy_file_name(&upload.name),
        sha256: hex::encode(Sha256::digest(&*upload.bytes)),
        file_id: None,
    };

    // The sign is held back at first, to learn whether the file settles it.
    let mut answers = Answers {
        date_order: options.date_order,
        columns: options.columns.clone(),
        ..Answers::default()
    };
    let first_hints = Hints::new(context, context.named_account(), &upload.name);
    let mut attempt = read_once(upload, &answers, first_hints);
    let (layout, first_part) = match &attempt {
        Ok(statement) => (&statement.layout, statement.accounts.first()),
        Err(ReadError::Needs { layout, .. }) => (layout, None),
        Err(error) => return Err(error.clone().into()),
    };

    let account = likely_account(context, &file, layout, first_part);
    let remembered = remembered_answers(context, &file, layout, account);
    let hints = Hints::new(context, account, &upload.name);
    let uses_remembered_columns = answers.columns.is_none() && remembered.columns.is_some();
    if uses_remembered_columns {
        answers.columns = remembered.columns.clone();
    }
    let is_foreign =
        |part: &AccountStatement| part.currency.as_deref() != Some(hints.currency.code());
    let has_better_hints = hints.currency != first_hints.currency
        || hints.is_card != first_hints.is_card
        || (hints.is_currency_guessed != first_hints.is_currency_guessed
            && first_part.is_some_and(is_foreign));
    if uses_remembered_columns || has_better_hints {
        // A statement may be large, so two are never held at once.
        drop(attempt);
        attempt = read_once(upload, &answers, hints);
    }

    let precedent = Precedent {
        context,
        currency: hints.currency,
        is_card: hints.is_card,
    };
    let mut by_precedent = Vec::new();
    loop {
        if let Some(more) = more_answers(&attempt, &answers, options, &remembered) {
            answers = more;
        } else if options.follow_other_files
            && let Err(error) = &attempt
            && let Some((need, more)) = precedent.answer(error, &answers)
        {
            answers = more;
            by_precedent.push(need);
        } else {
            break;
        }
        let amount_before = attempt.ok().map(|statement| first_amount(&statement));
        attempt = read_once(upload, &answers, hints);
        if let (Some(amount_before), Ok(statement)) = (amount_before, &attempt) {
            answers.overrules_sign = amount_before != first_amount(statement);
        }
    }

    if !by_precedent.is_empty() {
        attempt = checked_precedent(attempt, &by_precedent, upload, &answers, hints);
    }

    match attempt {
        Ok(statement) => Ok(Reading::Read(ReadStatement {
            file,
            answers: answers_to_keep(&statement, answers, &remembered),
            layout: statement.layout,
            parts: statement.accounts,
            skipped: statement.skipped,
            warnings: statement.warnings,
            proof: statement.proof,
            table: statement.table,
        })),
        Err(error) => Ok(Reading::Ask(question_in(error)?)),
    }
}

/// Adds a warning for each answer that came from other accounts' files. If the file turns out to be
/// unlike those, it asks after all.
fn checked_precedent(
    attempt: Attempt,
    needs: &[Need],
    upload: &Upload,
    answers: &Answers,
    hints: Hints,
) -> Attempt {
    let is_local =
        |part: &AccountStatement| part.currency.as_deref() == Some(hints.currency.code());
    match attempt {
        Ok(mut statement)
            if !needs.contains(&Need::DateOrder) || statement.accounts.iter().any(is_local) =>
        {
            let warnings = needs.iter().map(|need| precedent::warning(*need, answers));
            statement.warnings.extend(warnings);
            Ok(statement)
        }
        Err(ReadError::Needs { .. }) => attempt,
        _ => {
            let mut own = answers.clone();
            for need in needs {
                match need {
                    Need::DateOrder => own.date_order = None,
                    Need::Sign => own.positive_is = None,
                    Need::Columns => own.columns = None,
                    Need::Fees => own.fees = None,
                }
            }
            read_once(upload, &own, hints)
        }
    }
}

/// Gives a statement that a caller has read what reading a file would have given it.
pub(crate) fn complete(context: &Context, mut statement: ReadStatement) -> Result<ReadStatement> {
    statement.parts.retain(|part| !part.rows.is_empty());
    let row_count: usize = statement.parts.iter().map(|part| part.rows.len()).sum();
    if row_count == 0 {
        return Err(ReadError::NoTransactions.into());
    }
    if row_count > MAX_ROWS {
        return Err(ReadError::TooManyRows.into());
    }
    statement.file.name = tidy_file_name(&statement.file.name);

    let first_part = statement.parts.first();
    let account = likely_account(context, &statement.file, &statement.layout, first_part);
    let hints = Hints::new(context, account, &statement.file.name);
    for part in &mut statement.parts {
        part.kind = part.kind.or(hints.account_kind());
        part.currency
            .get_or_insert_with(|| hints.currency.code().into());
        // An accent can be written in two ways, and both must give the digest that a file gives.
        for row in &mut part.rows {
            row.payee = row.payee.nfc().collect();
            row.note = row.note.nfc().collect();
        }
    }
    Ok(statement)
}

fn tidy_file_name(name: &str) -> String {
    clip(&tidy(name), MAX_LABEL_CHARS)
}

fn read_once(upload: &Upload, answers: &Answers, hints: Hints) -> Attempt {
    let options = statements::Options {
        date_order: answers.date_order,
        positive_is: answers.positive_is,
        columns: answers.columns.clone(),
        fees: answers.fees,
        currency: Some(hints.currency.code().into()),
        is_currency_guessed: hints.is_currency_guessed,
        account_kind: hints.account_kind(),
    };
    upload.read(&options)
}

/// The answers given for this very file, else the latest for its layout and account.
fn remembered_answers(
    context: &Context,
    file: &SourceFile,
    layout: &str,
    account: Option<&Account>,
) -> Answers {
    let Some(account) = account else {
        return Answers::default();
    };
    let latest_first = || {
        context.earlier_parts().rev().filter(|earlier| {
            earlier.import.contents.layout == layout && earlier.part.account_id == account.id
        })
    };
    let of_this_file = latest_first().find(|earlier| earlier.import.sha256 == file.sha256);
    match of_this_file.or_else(|| latest_first().next()) {
        Some(earlier) => earlier.import.contents.answers.clone(),
        None => Answers::default(),
    }
}

/// The answers for another reading, unless there are none to add. A remembered answer is never
/// used against what the file proves.
fn more_answers(
    attempt: &Attempt,
    answers: &Answers,
    options: &Options,
    remembered: &Answers,
) -> Option<Answers> {
    let mut more = answers.clone();
    match attempt {
        Err(ReadError::Needs { questions, .. }) => {
            let asks = |need| questions.iter().any(|question| question.need == need);
            if asks(Need::DateOrder) {
                more.date_order = answers.date_order.or(remembered.date_order);
            }
            if asks(Need::Fees) {
                more.fees = options.fees.or(remembered.fees);
            }
            if asks(Need::Sign) {
                more.positive_is = options.positive_is.or(remembered.positive_is);
            }
        }
        Ok(statement) if answers.positive_is.is_none() => {
            let mut parts = statement.accounts.iter();
            let balance_proves_sign = parts.any(|part| part.closing_balance.is_some());
            more.positive_is = options.positive_is;
            if remembered.overrules_sign && !balance_proves_sign {
                more.positive_is = options.positive_is.or(remembered.positive_is);
            }
        }
        _ => {}
    }
    (more != *answers).then_some(more)
}

/// Comparing this between two readings tells whether the sign was turned round.
fn first_amount(statement: &Statement) -> Option<Decimal> {
    let rows = statement.accounts.iter().flat_map(|part| &part.rows);
    rows.map(|row| row.amount).find(|amount| !amount.is_zero())
}

/// What this file did not need is kept for the next one.
fn answers_to_keep(statement: &Statement, mut used: Answers, remembered: &Answers) -> Answers {
    let proven_order = statement.date_order;
    used.date_order = proven_order.or(used.date_order).or(remembered.date_order);
    used.fees = used.fees.or(remembered.fees);
    if used.positive_is.is_none() {
        used.positive_is = remembered.positive_is;
        used.overrules_sign = remembered.overrules_sign;
    }
    used
}

/// An error that no answer can settle is given back.
fn question_in(error: ReadError) -> Result<Question, ReadError> {
    let message = error.to_string();
    match error {
        ReadError::Needs {
            questions, table, ..
        } => Ok(Question {
            needs: questions.iter().map(|question| question.need).collect(),
            message,
            parts: questions,
            table: table.map(|table| *table),
        }),
        other => Err(other),
    }
}
