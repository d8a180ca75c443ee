//! Approval cards: drawing them, deciding them, and undoing what they did.

use agent::{Approval, ApprovalStatus, Decision, Section};
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::{ChangeId, Origin};
use serde::Deserialize;
use store::User;
use utoipa::ToSchema;

use crate::cells::WrittenTable;
use crate::page::{Page, html};
use crate::reply::{announce, toast};
use crate::{App, Result, Routes};

/// Keeps the page's address short, and bounds the work that one can ask for.
const MAX_SHOWN: usize = 200;

pub fn routes() -> Routes {
    Routes::new()
        .route("/approvals", get(list).post(decide_all))
        .route("/approvals/{id}", get(one).post(decide))
        .route("/changes/{id}/undo", post(undo))
}

#[derive(Template)]
#[template(path = "card.html")]
pub struct CardView {
    pub approval: Approval,
    /// The ledger change that approving it made, or the redo that brought that back.
    change: Option<ChangeId>,
    is_undone: bool,
    locale: String,
}

/// What every tool that changes the ledger returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    change_id: ChangeId,
}

impl CardView {
    pub async fn new(app: &App, user: &User, approval: Approval) -> Result<Self> {
        let mut change = approval.receipt().map(|receipt: Receipt| receipt.change_id);
        let mut is_undone = false;
        if let Some(id) = change {
            let mut ledger = app.ledger.read(user.id).await?;
            match ledger.in_effect(&[id]).await?.remove(&id) {
                Some(latest) => change = Some(latest),
                None => is_undone = true,
            }
        }
        Ok(Self {
            approval,
            change,
            is_undone,
            locale: user.locale.clone(),
        })
    }

    fn outcome(&self) -> &'static str {
        match self.approval.status {
            ApprovalStatus::Pending => "Needs your approval",
            ApprovalStatus::Approved if self.is_undone => "Undone",
            ApprovalStatus::Approved => "Done",
            ApprovalStatus::Denied => "Denied",
            ApprovalStatus::Withdrawn => "Withdrawn, or joined to a later card",
            // It has a reason if the new preview was refused.
            ApprovalStatus::Stale if self.approval.reason().is_some() => "Out of date, so not done",
            ApprovalStatus::Stale => "Out of date, so previewed again further down",
            ApprovalStatus::Failed => "Not done",
        }
    }
}

#[derive(Template)]
#[template(path = "approvals.html")]
struct ApprovalsPage {
    page: Page,
    cards: Vec<CardView>,
}

impl ApprovalsPage {
    /// What the page's address becomes once a card is decided. It names the cards that are on the
    /// page, so that each stays in its place and says what became of it.
    fn address(&self) -> String {
        let cards = self.cards.iter().take(MAX_SHOWN);
        let ids: Vec<&str> = cards.map(|card| card.approval.id.as_str()).collect();
        format!("/approvals?shown={}", ids.join("+"))
    }
}

#[derive(Deserialize)]
struct Shown {
    /// Ids, separated by spaces.
    #[serde(default)]
    shown: String,
}

/// The cards that the page has shown, whatever became of them, and then any other that is pending.
async fn list(
    State(app): State<App>,
    page: Page,
    Query(Shown { shown }): Query<Shown>,
) -> Result<Html<String>> {
    let shown: Vec<&str> = shown.split_whitespace().take(MAX_SHOWN).collect();
    let mut approvals = Vec::new();
    for id in &shown {
        match app.agent.approval(page.user.id, id).await {
            Ok(approval) => approvals.push(approval),
            // Its chat has been deleted.
            Err(agent::Error::NotFound(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    let mut newer = app.agent.pending_approvals(page.user.id).await?;
    newer.retain(|approval| !shown.contains(&approval.id.as_str()));
    approvals.extend(newer);

    let mut cards = Vec::new();
    for approval in approvals {
        cards.push(CardView::new(&app, &page.user, approval).await?);
    }
    html(ApprovalsPage { page, cards })
}

async fn one(State(app): State<App>, page: Page, Path(id): Path<String>) -> Result<Html<String>> {
    let approval = app.agent.approval(page.user.id, &id).await?;
    html(ApprovalsPage {
        cards: vec![CardView::new(&app, &page.user, approval).await?],
        page,
    })
}

#[derive(Deserialize, ToSchema)]
pub struct Verdict {
    decision: Choice,
    /// Passed to the model with a denial.
    reason: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Approve,
    Deny,
}

impl From<Verdict> for Decision {
    fn from(verdict: Verdict) -> Self {
        match verdict.decision {
            Choice::Approve => Self::Approve,
            Choice::Deny => Self::Deny {
                reason: verdict.reason,
            },
        }
    }
}

async fn decide(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    Form(verdict): Form<Verdict>,
) -> Result<Response> {
    app.agent.decide(&user, &id, verdict.into()).await?;
    Ok(announce("decided"))
}

/// It names the cards that were on the page, so that it cannot decide one the user has not seen.
#[derive(Deserialize)]
struct Several {
    ids: String,
    decision: Choice,
}

async fn decide_all(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Several>,
) -> Result<Response> {
    let decision = Decision::from(Verdict {
        decision: form.decision,
        reason: None,
    });
    for id in form.ids.split_whitespace() {
        match app.agent.decide(&user, id, decision.clone()).await {
            Ok(_) | Err(agent::Error::AlreadyDecided) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(announce("decided"))
}

async fn undo(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<ChangeId>,
) -> Result<Response> {
    let applied = app.ledger.undo(user.id, id, Origin::Page).await?;
    Ok(toast(&applied.summary))
}
