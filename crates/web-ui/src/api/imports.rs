//! Importing a statement.

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Extension, Json, Router};
use finance_tools::open_statement;
use ledger::import::{Columns, DateOrder, Options, Outcome, PositiveIs};
use ledger::{AccountKind, Currency, Door};
use serde::Deserialize;
use store::User;
use utoipa::{OpenApi, ToSchema};

use super::Problem;
use crate::{App, Result};

pub fn routes() -> Router<App> {
    Router::new().route("/api/imports", post(import))
}

#[derive(OpenApi)]
#[openapi(paths(import))]
pub struct Docs;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Import {
    /// An id from `POST /api/files`.
    file: String,
    /// Created if new. Without it, the account is recognised from the file.
    account: Option<String>,
    #[schema(value_type = Option<String>, pattern = "^(checking|savings|card|cash|loan)$")]
    kind: Option<AccountKind>,
    /// An ISO 4217 code, for a file that names none.
    #[schema(value_type = Option<String>, example = "EUR")]
    currency: Option<Currency>,
    #[schema(value_type = Option<String>, pattern = "^(dmy|mdy)$")]
    date_order: Option<DateOrder>,
    #[schema(value_type = Option<String>, pattern = "^(spending|income)$")]
    positive_is: Option<PositiveIs>,
    /// The role of each column, in order. A wrong one is refused with the list of roles.
    #[schema(value_type = Option<Vec<String>>, example = json!(["date", "payee", "amount"]))]
    columns: Option<Columns>,
    #[serde(default)]
    /// Merge rows with matching ones that were logged by hand.
    merge: bool,
    #[serde(default)]
    /// Bring back rows that were imported before and then deleted.
    restore_deleted: bool,
    #[serde(default)]
    /// Whether to take each of the `offers` in a dry run's answer, by its key.
    choices: std::collections::BTreeMap<String, bool>,
    #[serde(default)]
    dry_run: bool,
}

/// Import an uploaded statement
#[utoipa::path(
    post, path = "/api/imports", tag = "files",
    responses(
        (status = 200, description = "As `bursar import --json` prints it", body = Object),
        (status = 422, description = "Nothing was imported. `needs`, if given, lists what to answer", body = Problem)
    )
)]
async fn import(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Json(request): Json<Import>,
) -> Result<(StatusCode, Json<Outcome>)> {
    let upload = open_statement(&app.store, user.id, &request.file).await?;
    let options = Options {
        account: request.account,
        kind: request.kind,
        currency: request.currency,
        date_order: request.date_order,
        positive_is: request.positive_is,
        columns: request.columns,
        merge: request.merge,
        restore_deleted: request.restore_deleted,
        choices: request.choices,
    };
    let outcome = match request.dry_run {
        true => app.ledger.preview_import(&user, &upload, &options).await?,
        false => {
            app.ledger
                .import(&user, &upload, &options, Door::Api)
                .await?
        }
    };
    let is_question = matches!(outcome, Outcome::Needs(_));
    Ok((
        if is_question {
            StatusCode::UNPROCESSABLE_ENTITY
        } else {
            StatusCode::OK
        },
        Json(outcome),
    ))
}
