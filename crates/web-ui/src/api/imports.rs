//! Importing a statement.

use std::collections::BTreeMap;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use finance_tools::open_statement;
use importer::{Columns, DateOrder, FeesAre, Options, Outcome, PositiveIs};
use ledger::{AccountKind, Currency, Origin};
use serde::Deserialize;
use store::User;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::error::Problem;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().documented(routes!(import)).heavy()
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Import {
    /// An id from `POST /api/files`.
    file: String,
    /// For a PDF that has one. It is not kept.
    password: Option<String>,
    /// Created if new. Without it, the account is recognised from the file.
    account: Option<String>,
    #[schema(value_type = Option<String>, pattern = "^(checking|savings|card|cash|loan|wallet|investment)$")]
    kind: Option<AccountKind>,
    /// An ISO 4217 code, for a file that names none.
    #[schema(value_type = Option<String>, example = "EUR")]
    currency: Option<Currency>,
    #[schema(value_type = Option<String>, pattern = "^(dmy|mdy)$")]
    date_order: Option<DateOrder>,
    #[schema(value_type = Option<String>, pattern = "^(spending|income)$")]
    positive_is: Option<PositiveIs>,
    /// Whether the amounts have the fees that the file lists, where it cannot show that.
    #[schema(value_type = Option<String>, pattern = "^(included|extra)$")]
    fees: Option<FeesAre>,
    /// What the account held after the file's last row, used if its balance is otherwise unknown.
    /// It is written as in the user's locale, and money owed is negative.
    closing_balance: Option<String>,
    /// The role of each column, in order. A wrong one is refused with the list of roles.
    #[schema(value_type = Option<Vec<String>>, example = json!(["date", "payee", "amount"]))]
    columns: Option<Columns>,
    /// Merge rows with matching ones that were logged by hand.
    #[serde(default)]
    merge: bool,
    /// Bring back rows that were imported before and then deleted.
    #[serde(default)]
    restore_deleted: bool,
    /// Whether to take each of the `offers` in a dry run's answer, by its key.
    #[serde(default)]
    choices: BTreeMap<String, bool>,
    #[serde(default)]
    dry_run: bool,
}

impl Import {
    fn into_options(self) -> Options {
        Options {
            account: self.account,
            kind: self.kind,
            currency: self.currency,
            date_order: self.date_order,
            positive_is: self.positive_is,
            columns: self.columns,
            merge: self.merge,
            fees: self.fees,
            closing_balance: self.closing_balance,
            restore_deleted: self.restore_deleted,
            follow_other_files: false,
            choices: self.choices,
        }
    }
}

/// Import an uploaded statement
#[utoipa::path(
    post, path = "/api/imports", tag = "files",
    responses(
        (status = 200, description = "As `bursar import --json` prints it", body = Object),
        (
            status = 422,
            description = "Nothing was imported. `needs`, if given, lists what to answer",
            body = Problem
        )
    )
)]
async fn import(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Json(mut request): Json<Import>,
) -> Result<(StatusCode, Json<Outcome>)> {
    let mut upload = open_statement(&app.store, user.id, &request.file).await?;
    upload.password = request.password.take().unwrap_or_default();
    let is_dry_run = request.dry_run;
    let options = request.into_options();
    let outcome = if is_dry_run {
        importer::preview(&app.ledger, &user, &upload, &options).await?
    } else {
        importer::import(&app.ledger, &user, &upload, &options, Origin::Api).await?
    };
    let status = match outcome {
        Outcome::Needs(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Outcome::Ready(_) => StatusCode::OK,
    };
    Ok((status, Json(outcome)))
}
