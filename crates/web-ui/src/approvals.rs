//! Approval cards: drawing them, deciding them, and undoing what they did.

use agent::{Approval, ApprovalStatus, Decision, Section};
use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::Origin;
use serde::Deserialize;
use store::User;
use utoipa::ToSchema;

use crate::page::{Page, html};
use crate::reply::{announce, toast};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/approvals", get(pending).post(decide_all))
        .route("/approvals/{id}", get(one).post(decide))
        .route("/changes/{id}/undo", post(undo))
}

#[derive(Template)]
#[template(path = "card.html")]
pub struct CardView {
    pub approval: Approval,
    /// The ledger change that approving it made.
    change: Option<i64>,
    is_undone: bool,
    locale: String,
}

impl CardView {
    pub async fn new(app: &App, user: &User, approval: Approval) -> Result<Self> {
        let change = approval
            .receipt
            .as_ref()
            .and_then(|receipt| receipt["changeId"].as_i64());
        let is_undone = !app
            .ledger
            .undone(user.id, change.as_slice())
            .await?
            .is_empty();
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
            ApprovalStatus::Withdrawn => "Withdrawn, nothing changed",
            ApprovalStatus::Stale => "Out of date, so previewed again",
            ApprovalStatus::Failed => "Not done",
        }
    }

    /// Why it was denied or could not be done.
    fn reason(&self) -> Option<&str> {
        let field = if self.approval.status == ApprovalStatus::Denied {
            "reason"
        } else {
            "message"
        };
        self.approval
            .receipt
            .as_ref()
            .filter(|receipt| receipt["ok"] == false)?[field]
            .as_str()
    }

    fn column_class(name: &str) -> &'static str {
        let is_figure = [
            "amount",
            "total",
            "net",
            "count",
            "rows",
            "balance",
            "opening balance",
            "rate",
            "money in",
            "money out",
        ]
        .contains(&name.to_lowercase().as_str());
        if is_figure {
            "number"
        } else if name == "Date" {
            "nowrap"
        } else {
            ""
        }
    }
}

#[derive(Template)]
#[template(path = "approvals.html")]
struct ApprovalsPage {
    page: Page,
    cards: Vec<CardView>,
}

async fn pending(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let pending = app.agent.pending_approvals(page.user.id).await?;
    let cards = pending.into_iter().map(|approval| CardView {
        approval,
        change: None,
        is_undone: false,
        locale: page.user.locale.clone(),
    });
    html(ApprovalsPage {
        cards: cards.collect(),
        page,
    })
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
    Path(id): Path<i64>,
) -> Result<Response> {
    Ok(toast(
        &app.ledger.undo(user.id, id, Origin::Page).await?.summary,
    ))
}
