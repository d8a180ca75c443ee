//! The Review page: questions about transfers and duplicates, to answer whole or pair by pair.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use importer::{Answer, Correction, QuestionKind, ReviewQuestion};
use ledger::text::counted;
use ledger::{Catalog, Transaction, TransactionId, TransactionType, UNCATEGORIZED};
use store::User;

use super::unfiled::{Skipped, unfiled_list};
use super::wording::{named, signed};
use crate::fields::Fields;
use crate::page::{Page, html};
use crate::pager::{Pager, Wanted};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

const PATH: &str = "/transactions/review";
const QUESTIONS_PER_PAGE: usize = 25;
const MAX_PAIRS_SHOWN: usize = 25;
const MAX_CORRECTIONS_SHOWN: usize = 500;

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show))
        .route("/transactions/review/count", get(count))
        .route("/transactions/review/answer", post(answer))
        .route("/transactions/review/dismiss", post(dismiss))
        .route("/transactions/{id}/merge/{other}", post(merge))
}

#[derive(Template)]
#[template(path = "transactions/review.html")]
struct ReviewPage {
    page: Page,
    catalog: Catalog,
    questions: Vec<ReviewQuestion>,
    pager: Pager,
    /// HTML.
    unfiled: String,
}

/// What the page says for one kind of question.
struct Words {
    title: &'static str,
    yes: &'static str,
    no: &'static str,
    /// What else an answer does.
    hint: &'static str,
}

fn words(question: &ReviewQuestion) -> Words {
    match question.kind {
        QuestionKind::Transfer => Words {
            title: "A transfer between your accounts?",
            yes: "Always link",
            no: "Never link",
            hint: "Your answer holds for later imports too.",
        },
        QuestionKind::Duplicate => Words {
            title: "The same payment twice?",
            yes: "Always merge",
            no: "Never merge",
            hint: "Merging keeps the bank’s date, with your payee, category, split and receipt. \
                   Your answer holds for later imports too.",
        },
        QuestionKind::Overlap => Words {
            title: "The same history twice?",
            yes: "Merge all",
            no: "Keep all",
            hint: "They count twice until you merge them. Merging keeps your payee, category, \
                   split and receipt from either row.",
        },
        QuestionKind::Corrections => Words {
            title: "Correct your earlier imports?",
            yes: "Correct all",
            no: "Leave them",
            hint: "Every payee, type and category that you chose stays. Afterwards, import your \
                   wallets’ and loans’ files again, for what only their columns show.",
        },
    }
}

/// Such as "14 pairs".
fn size(question: &ReviewQuestion) -> String {
    if question.kind == QuestionKind::Corrections {
        counted(question.row_count(), "row", "rows")
    } else {
        counted(question.row_count(), "pair", "pairs")
    }
}

/// Such as "Income → refund · renamed Amazon · Other → Shopping".
fn outcome(correction: &Correction, catalog: &Catalog) -> String {
    let Correction { before, after, .. } = correction;
    let mut changes = Vec::new();
    if correction.changes_type() {
        let was = match before.kind {
            TransactionType::Expense => "Spending",
            TransactionType::Income => "Income",
            TransactionType::Transfer => "Transfer",
        };
        let becomes = if after.is_linked() {
            "linked transfer"
        } else if after.is_refund() {
            "refund"
        } else if after.kind == TransactionType::Expense {
            "spending, as the loan shows no interest"
        } else if before.is_linked() {
            "unlinked"
        } else {
            "transfer"
        };
        changes.push(format!("{was} → {becomes}"));
    }
    if after.payee != before.payee {
        changes.push(format!("renamed {}", after.payee));
    }
    let was_filed = catalog.category_name(before.category_id);
    let is_filed = correction.category.as_deref().unwrap_or(UNCATEGORIZED);
    if after.kind != TransactionType::Transfer && is_filed != was_filed {
        changes.push(format!("{was_filed} → {is_filed}"));
    }
    changes.join(" · ")
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(wanted): Query<Wanted>,
    Query(skipped): Query<Skipped>,
) -> Result<Html<String>> {
    let all = importer::questions(&app.ledger, &page.user).await?;
    let pager = Pager::new(&page, PATH, wanted.page, QUESTIONS_PER_PAGE, all.len());
    let questions = all
        .into_iter()
        .skip(pager.skipped)
        .take(QUESTIONS_PER_PAGE)
        .collect();
    html(ReviewPage {
        unfiled: unfiled_list(&app, &page, skipped).await?,
        catalog: app.ledger.catalog(page.user.id).await?,
        page,
        questions,
        pager,
    })
}

/// The list asks for this once it is drawn, so that it never waits for the search for pairs.
async fn count(State(app): State<App>, Extension(user): Extension<User>) -> Result<Html<String>> {
    let questions = importer::questions(&app.ledger, &user).await?;
    Ok(Html(match questions.len() {
        0 => String::new(),
        count => count.to_string(),
    }))
}

async fn answer(State(app): State<App>, page: Page, Form(form): Form<Fields>) -> Result<Response> {
    let answer = match form.get("answer") {
        "yes" => Answer::Yes,
        "no" => Answer::No,
        _ => return Err(Error::refused("Answer yes or no.")),
    };
    let open = importer::questions(&app.ledger, &page.user).await?;
    let Some(question) = open.iter().find(|open| form.is("question", &open.id)) else {
        let message = "That question was answered or has changed. Look at it again.";
        return Err(Error::new(StatusCode::CONFLICT, message));
    };
    let mut draft = app.ledger.draft(&page.user).await?;
    let summary = question.answer(answer, &mut draft).await?;
    save_as(&app, &page.user, draft, summary).await
}

async fn dismiss(State(app): State<App>, page: Page, Form(form): Form<Fields>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    draft.dismiss(form.get("key"))?;
    save_as(&app, &page.user, draft, "Dismiss a suggested pair".into()).await
}

async fn merge(
    State(app): State<App>,
    page: Page,
    Path(pair): Path<[TransactionId; 2]>,
) -> Result<Response> {
    merge_pair(&app, &page.user, pair).await
}

pub async fn merge_pair(app: &App, user: &User, [a, b]: [TransactionId; 2]) -> Result<Response> {
    for id in [a, b] {
        stored::<Transaction>(app, user.id, id).await?;
    }
    let mut draft = app.ledger.draft(user).await?;
    let id = draft.merge(a, b).await?;
    let kept = draft.transaction(id).await?;
    let summary = format!("Merge two records of {}", named(&kept, draft.locale()));
    save_as(app, user, draft, summary).await
}
