//! Accounts and their balances.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::text::fold;
use ledger::{Account, AccountEdit, AccountKind, Currency, Locale, Money};
use reports::Query;
use store::User;

use crate::fields::{Fields, amount_or_zero, changed_meanwhile};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

/// `balance` fails a query only when a row's currency, not the account's own, lacks a rate.
const BALANCES: &str = "SELECT id, \
    CASE WHEN coalesce(missing_currency, currency) = currency THEN balance END, \
    CASE WHEN NOT rate_missing THEN home_balance END FROM accounts";
const BY_CURRENCY: &str = "SELECT original_currency, SUM(original_flow_minor) FROM transactions \
    WHERE account_id = :id GROUP BY 1";

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/accounts", get(show).post(add))
        .route(
            "/settings/accounts/{id}",
            get(form).post(edit).delete(delete),
        )
        .route("/settings/accounts/{id}/merge", post(merge))
}

struct Held {
    account: Account,
    balance: Money,
    unconverted: Vec<Money>,
    /// The balance in the home currency, for a foreign account.
    at_home: Option<Money>,
}

/// By name.
async fn accounts(app: &App, user: &User) -> Result<Vec<Held>> {
    let read = |snapshot: &reports::Snapshot| -> ledger::Result<_> {
        let (catalog, mut all) = (snapshot.catalog(), Vec::new());
        for row in snapshot.query(&Query::new(BALANCES))?.rows {
            let Some(account) = row[0].as_i64().and_then(|id| catalog.account(id)) else {
                continue;
            };
            let money =
                |index: usize, currency| Some(Money::from_major(row[index].as_f64()?, currency));
            let mut held = Held {
                balance: Money::new(account.opening_balance, account.currency),
                unconverted: Vec::new(),
                at_home: money(2, catalog.home()).filter(|_| account.currency != catalog.home()),
                account: account.clone(),
            };
            if let Some(balance) = money(1, account.currency) {
                held.balance = balance;
            } else {
                for sum in snapshot
                    .query(&Query::new(BY_CURRENCY).bind("id", account.id))?
                    .rows
                {
                    let currency: Currency = sum[0].as_str().unwrap_or_default().parse()?;
                    let minor = sum[1].as_i64().unwrap_or_default();
                    match currency == account.currency {
                        true => held.balance.minor += minor,
                        false => held.unconverted.push(Money::new(minor, currency)),
                    }
                }
            }
            all.push(held);
        }
        all.sort_by_cached_key(|held| fold(&held.account.name));
        Ok(all)
    };
    Ok(app.ledger.snapshot(user).await?.run(read).await??)
}

#[derive(Template)]
#[template(path = "settings/accounts.html")]
struct AccountsPage {
    page: Page,
    home: Currency,
    accounts: Vec<Held>,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let home = app.ledger.snapshot(&page.user).await?.catalog().home();
    html(AccountsPage {
        accounts: accounts(&app, &page.user).await?,
        home,
        page,
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let currency = form.get("currency").parse()?;
    let opening = amount_or_zero(form.get("opening_balance"), currency, draft.locale())?;
    let id = draft.create_account(form.get("name"), form.get("kind").parse()?, opening)?;
    let summary = format!("Add the account {}", draft.catalog().account_name(id));
    save_as(&app, &user, draft, summary).await
}

impl Held {
    fn take(all: &mut Vec<Self>, id: i64) -> Result<Self> {
        let at = all.iter().position(|held| held.account.id == id);
        Ok(all.remove(at.ok_or_else(|| Error::not_found("account"))?))
    }

    fn fields(&self, locale: &Locale) -> Fields {
        let Account {
            name,
            kind,
            currency,
            opening_balance,
            number,
            ..
        } = &self.account;
        Fields::of([
            ("name", name),
            ("kind", kind.as_str()),
            ("currency", currency.code()),
            ("number", number.as_deref().unwrap_or_default()),
            (
                "opening_balance",
                &locale.number(&Money::new(*opening_balance, *currency).decimal()),
            ),
            ("balance", &locale.number(&self.balance.decimal())),
        ])
    }
}

#[derive(Template)]
#[template(path = "settings/account.html")]
struct AccountForm {
    held: Held,
    fields: Fields,
    /// Those that it can be merged into.
    others: Vec<Held>,
}

async fn form(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    let mut others = accounts(&app, &page.user).await?;
    let held = Held::take(&mut others, id)?;
    others.retain(|other| other.account.currency == held.account.currency);
    html(AccountForm {
        fields: held.fields(&page.locale),
        held,
        others,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let held = Held::take(&mut accounts(&app, &user).await?, id)?;
    let (old, now) = (&held.account, held.fields(draft.locale()));
    if draft.catalog().account(id) != Some(old) {
        return Err(changed_meanwhile("account"));
    }
    let mut edits = form.edits(&now)?;
    let currency = edits
        .get("currency")
        .map_or(Ok(old.currency), |code| code.parse())?;
    let read = |text: &str| amount_or_zero(text, currency, draft.locale());
    let opening = match (edits.get("balance"), edits.get("opening_balance")) {
        (None, typed) => read(typed.map_or(now.get("opening_balance"), String::as_str))?,
        (Some(balance), None) if currency == old.currency => Money::new(
            old.opening_balance + read(balance)?.minor - held.balance.minor,
            currency,
        ),
        (Some(_), _) => {
            return Err(Error::refused(
                "The current balance follows from the opening balance and the currency. Change it \
                 on its own.",
            ));
        }
    };
    let edit = AccountEdit {
        name: edits.remove("name"),
        kind: edits
            .get("kind")
            .map(|kind| kind.parse::<AccountKind>())
            .transpose()?,
        currency: Some(currency),
        opening_balance: Some(opening.decimal()),
        number: edits.remove("number"),
    };
    draft.edit_account(id, &edit)?;
    save_as(
        &app,
        &user,
        draft,
        format!("Change the account {}", old.name),
    )
    .await
}

async fn merge(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    stored::<Account>(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let into = draft.existing_account(form.get("into"))?;
    let [from, to] = [id, into].map(|id| draft.catalog().account_name(id));
    let summary = format!("Merge the account {from} into {to}");
    draft.merge_accounts(id, into).await?;
    save_as(&app, &user, draft, summary).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    stored::<Account>(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let name = draft.catalog().account_name(id);
    let summary = format!("Delete the account {name} and its transactions");
    draft.delete_account(id, true).await?;
    save_as(&app, &user, draft, summary).await
}
